//! A library as text that a designer can read and edit. Every rule that runs is in it, and [`read`]
//! gives them back.
//!
//! Steps that run once stand in the order in which they run. Standing rules stand most urgent
//! first.

mod controls;
mod pairing;
mod read;
mod read_controls;
mod read_step;
mod split;
mod statement;
mod wrap;

pub use controls::setting;
use std::collections::BTreeSet;

pub use read::{ParsedBehavior, Script, ScriptProblem, game_of, read};
pub use statement::{call, full_heading, heading, percent, performer, statement};

use self::statement::ordered_statements;
use super::{Behavior, Evidence, Id, Library, Setting, Step};
use crate::game::{
    Error, Metric,
    expr::{Word, is_unprintable},
};

/// The version of the script language, which the first line gives. In version 1, a step's `while`
/// meant `if` and `yielding`.
const VERSION: u32 = 2;
const LEFT_OUT: &str = "Left out: ";
const CORRECTED: &str = "corrected in ";
const LEARNING: &str = "of learning ";
const NO_BEHAVIORS: &str =
    "No behaviors: annotate some actions with goals, or ask for suggestions.";
pub const WIDTH: usize = 100;
const MIN_WIDTH: usize = 40;
const COMMENT_COLUMN: usize = 60;

/// One line of the script, and what it shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// With its indentation.
    pub code: String,
    /// Without its `#`.
    pub comment: String,
    pub behavior: Option<Id>,
    pub step: Option<Id>,
}

impl Line {
    fn within(&self, columns: usize) -> String {
        // A line break in a name or a note is replaced, or what follows it could be read as a step.
        match (self.comment.replace(is_unprintable, " ").as_str(), self.code.trim()) {
            ("", _) => self.code.clone(),
            (comment, "") => format!("{}# {comment}", self.code),
            (comment, _) => {
                let column = COMMENT_COLUMN.min(columns.saturating_sub(width(comment) + 4));
                format!("{:column$}  # {comment}", self.code)
            }
        }
    }
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.within(WIDTH))
    }
}

/// The library's script, [`WIDTH`] columns wide.
pub fn text(library: &Library) -> String {
    text_within(library, WIDTH)
}

/// The script for saving to a file. Its first line has a hash of what was learned, for
/// [`check_learning`].
pub fn file_text(library: &Library) -> String {
    let mut lines = lines(library);
    lines[0].comment.extend(learning(library).map(|id| format!("{LEARNING}{id}")));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Refuses a script that was printed before the library was learned again and came out otherwise.
/// Applying it would put the older steps back, as if the author had typed them.
pub fn check_learning(text: &str, library: &Library) -> Result<(), Error> {
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let printed = first_line
        .rsplit_once(&format!("# {LEARNING}"))
        .and_then(|(_, id)| id.trim().parse::<Id>().ok());
    if printed.zip(learning(library)).is_none_or(|(printed, now)| printed == now) {
        return Ok(());
    }
    let cause = "the library has learned other steps since this was printed, which it would undo; make your changes \
                 in a script that is printed anew, or delete this line's comment to apply it even so";
    Err(Error::new(cause).at("line 1"))
}

/// A hash of the learned steps and controls, without the edits. `None` for a library without
/// demonstrations.
fn learning(library: &Library) -> Option<Id> {
    let code = |it| {
        [vec![full_heading(&library.game, it)], ordered_statements(&library.game, it)]
            .concat()
            .join("\n")
    };
    let parts = || {
        library
            .behaviors
            .iter()
            .map(code)
            .chain(library.learned_controls().into_iter().map(|it| setting(&it)))
    };
    (!library.cases.is_empty()).then(|| Id::of(parts().collect::<Vec<_>>().join("\n")))
}

pub fn lines(library: &Library) -> Vec<Line> {
    lines_within(library, WIDTH)
}

/// The same script, broken into lines of about this many columns.
pub fn text_within(library: &Library, columns: usize) -> String {
    let columns = columns.max(MIN_WIDTH);
    lines_within(library, columns).iter().map(|line| line.within(columns) + "\n").collect()
}

fn lines_within(library: &Library, columns: usize) -> Vec<Line> {
    let behaviors = library.edited_behaviors();
    let metric =
        if library.nearest == Metric::Straight { ", nearest in a straight line" } else { "" };
    let mut lines = wrapped(
        columns,
        "",
        &format!("script {VERSION} for {}{metric}", Word(&library.game.name)),
        String::new(),
    );
    lines.extend(control_lines(library, columns));
    if behaviors.is_empty() {
        lines.extend(notes("", NO_BEHAVIORS));
    }
    let mut asked = BTreeSet::new();
    for behavior in &behaviors {
        lines.push(Line::default());
        lines.extend(
            behavior_lines(library, behavior, columns, &mut asked)
                .into_iter()
                .map(|line| Line { behavior: Some(behavior.id), ..line }),
        );
    }
    lines
}

fn control_lines(library: &Library, columns: usize) -> Vec<Line> {
    let edited: Vec<_> =
        library.edits.changes.iter().filter_map(|edit| edit.change.control()).collect();
    let mut lines = Vec::new();
    for (code, own) in controls::statements(&Setting::all(&library.game)) {
        let mark = if own.iter().any(|setting| edited.contains(&setting.subject())) {
            "edited"
        } else {
            ""
        };
        lines.extend(wrapped(columns, "", &code, mark.into()));
    }
    // A script that says nothing of the controls leaves them alone.
    if lines.is_empty() && !edited.is_empty() {
        lines = wrapped(columns, "", "keys: none", "edited".into());
    }
    lines
}

/// A question that is among those `asked` above is not printed again.
fn behavior_lines<'a>(
    library: &Library,
    behavior: &'a Behavior,
    columns: usize,
    asked: &mut BTreeSet<&'a str>,
) -> Vec<Line> {
    let mut lines = notes("", &behavior.note);
    lines.extend(wrapped(
        columns,
        "",
        &full_heading(&library.game, behavior),
        record(library, behavior),
    ));
    for (step, code) in behavior.steps.iter().zip(ordered_statements(&library.game, behavior)) {
        let mut own = notes("  ", &step.note);
        let remarks = [library.edits.mark(behavior.id, Some(step.id)).to_string(), evidence(step)];
        own.extend(wrapped(columns, "  ", &code, joined(remarks)));
        for question in
            behavior.questions.iter().filter(|it| it.step == step.id && asked.insert(&it.advice))
        {
            let advice = question.advice.replace(is_unprintable, " ");
            let parts = wrap::prose(&advice, columns - 6).into_iter().map(String::from);
            own.extend(parts.map(|comment| Line {
                code: "    ".into(),
                comment,
                ..Line::default()
            }));
        }
        lines.extend(own.into_iter().map(|line| Line { step: Some(step.id), ..line }));
    }
    if behavior.steps.is_empty() {
        lines.push(Line { code: "  do nothing".into(), ..Line::default() });
    }
    for (name, times) in &behavior.left_out {
        let comment =
            format!("{LEFT_OUT}{} ({times} shown), for which no pattern was found.", Word(name));
        lines.push(Line { code: "  ".into(), comment, ..Line::default() });
    }
    lines
}

fn notes(indent: &str, note: &str) -> Vec<Line> {
    note.lines()
        .map(|comment| Line { code: indent.into(), comment: comment.into(), ..Line::default() })
        .collect()
}

fn joined(remarks: impl IntoIterator<Item = String>) -> String {
    remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join(", ")
}

/// Where a behavior came from, and how it has fared.
fn record(library: &Library, behavior: &Behavior) -> String {
    let shown = match behavior.demonstrations {
        0 => String::new(),
        1 => "1 demonstration".into(),
        several => format!("{several} demonstrations"),
    };
    let outcomes = library.outcomes.iter().filter(|outcome| outcome.behavior == behavior.id);
    let total =
        outcomes.map(|it| (it.score, f64::from(it.runs))).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
    let scored =
        total.map_or_else(String::new, |(score, runs)| format!("scored {score} of {runs}"));
    joined([library.edits.mark(behavior.id, None).into(), shown, scored])
}

/// The comment with a step's counts: those of its guard, then those of its least supported
/// description if any are against.
fn evidence(step: &Step) -> String {
    let show = |Evidence { support, against }| format!("{support} for, {against} against");
    let doubtful = step.args.iter().map(|arg| arg.evidence).max_by_key(|evidence| evidence.against);
    match doubtful.filter(|evidence| evidence.against > 0) {
        _ if !step.corrections.is_empty() => {
            format!(
                "{CORRECTED}{}",
                joined(step.corrections.iter().map(|trace| trace.replace(is_unprintable, " ")))
            )
        }
        _ if step.evidence == Evidence::default() => String::new(),
        Some(choice) => format!("{}; choice {}", show(step.evidence), show(choice)),
        None => show(step.evidence),
    }
}

/// The part of a comment that the author wrote, without the part that printing generates.
fn authors_part(comment: &str) -> Option<&str> {
    const WORDS: [&str; 10] = [
        "edited",
        "added",
        "written",
        "demonstration",
        "demonstrations",
        "scored",
        "of",
        "for",
        "against",
        "choice",
    ];
    let is_gap = |letter: char| letter.is_whitespace() || ",;".contains(letter);
    let words = || comment.split(is_gap).filter(|word| !word.is_empty());
    let printed: Vec<&str> =
        words().take_while(|word| WORDS.contains(word) || word.parse::<f64>().is_ok()).collect();
    let plain = words().collect::<Vec<_>>().join(" ");
    let starts = [LEFT_OUT, CORRECTED, LEARNING, "No behaviors: "];
    if printed.len() == words().count()
        || starts.iter().any(|start| plain.trim_start_matches("edited ").starts_with(start))
    {
        return None;
    }
    // The author may have typed on after it.
    let end = printed
        .iter()
        .rposition(|word| matches!(*word, "against" | "demonstration" | "demonstrations"));
    let before = &printed[..end.filter(|end| *end > 0).map_or(0, |end| end + 1)];
    Some(before.iter().fold(comment, |rest, word| {
        rest.strip_prefix(word).unwrap_or(rest).trim_start_matches(is_gap)
    }))
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn wrapped(columns: usize, indent: &str, code: &str, comment: String) -> Vec<Line> {
    let deeper = format!("{indent}    ");
    // The comment is shortened if that keeps it off a line of its own.
    let short = comment.replace(", 0 against", "");
    let beside = if short.is_empty() { 0 } else { width(&short) + 4 };
    let parts = wrap::code(code, [columns - indent.len(), columns - deeper.len()], beside);
    let indents = [indent].into_iter().chain(std::iter::repeat(deeper.as_str()));
    let mut lines: Vec<Line> = indents
        .zip(parts)
        .map(|(indent, part)| Line { code: format!("{indent}{part}"), ..Line::default() })
        .collect();
    let fits = |line: &Line, comment: &str| {
        comment.is_empty() || width(&line.code) + width(comment) + 4 <= columns
    };
    let comment = if lines.iter().any(|line| fits(line, &comment)) { comment } else { short };
    match lines.iter_mut().rev().find(|line| fits(line, &comment)) {
        Some(line) => line.comment = comment,
        None => lines.push(Line { code: deeper, comment, ..Line::default() }),
    }
    lines
}
