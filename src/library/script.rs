//! A library as text that a designer can read. Every rule that runs is in it.
//!
//! Steps that run once stand in the order in which they run. Standing rules stand most urgent first.

use std::fmt::Write;

use super::{Argument, Behavior, Evidence, Id, Library, Performer, Step, Task};
use crate::game::{Game, Metric, Value, expr::Word};

pub const WIDTH: usize = 100;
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

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.comment.as_str(), self.code.trim()) {
            ("", _) => f.write_str(&self.code),
            (comment, "") => write!(f, "{}# {comment}", self.code),
            (comment, _) => {
                let column = COMMENT_COLUMN.min(WIDTH.saturating_sub(width(comment) + 4));
                write!(f, "{:column$}  # {comment}", self.code)
            }
        }
    }
}

pub fn text(library: &Library) -> String {
    lines(library).iter().fold(String::new(), |mut text, line| {
        let _ = writeln!(text, "{line}");
        text
    })
}

pub fn lines(library: &Library) -> Vec<Line> {
    let behaviors = library.edited_behaviors();
    let note = |comment: &str| Line { comment: comment.into(), ..Line::default() };
    let mut lines = Vec::new();
    if behaviors.is_empty() {
        lines.push(note("No behaviors: annotate some actions with goals, or ask for suggestions."));
    } else if library.nearest == Metric::Straight {
        lines.push(note("nearest is measured in a straight line"));
    }
    for behavior in &behaviors {
        if !lines.is_empty() {
            lines.push(Line::default());
        }
        lines.extend(
            behavior_lines(library, behavior).into_iter().map(|line| Line { behavior: Some(behavior.id), ..line }),
        );
    }
    lines
}

/// As `Deliver(item)`.
pub fn heading(game: &Game, behavior: &Behavior) -> String {
    let params = game.goal(&behavior.goal).map_or(&[][..], |goal| &goal.params);
    let params: Vec<String> = params.iter().map(|param| Word(&param.name).to_string()).collect();
    format!("{}({})", Word(&behavior.goal), params.join(", "))
}

/// As `Drop(the depot where colour == item.colour)`.
pub fn call(step: &Step) -> String {
    let argument = |arg: &Argument| match &arg.alias {
        Some(alias) => format!("{} as {}", arg.description, Word(alias)),
        None => arg.description.to_string(),
    };
    match &step.task {
        Task::Wait(time) => format!("Wait({})", Value::Number(*time)),
        task => format!("{}({})", Word(task.name()), step.args.iter().map(argument).collect::<Vec<_>>().join(", ")),
    }
}

/// A step on one line, without its place in the order.
pub fn statement(step: &Step) -> String {
    let mut text = String::new();
    if step.repeat || step.interrupt {
        text += match (step.repeat, step.interrupt) {
            (true, true) => "interrupt ",
            (true, false) => "repeat ",
            (false, _) => "urgently ",
        };
    }
    let word = if step.yields {
        "while"
    } else if step.waits {
        "when"
    } else {
        "if"
    };
    let chance = step.chance.map(|chance| format!("{:.0}% of the time", chance * 100.0));
    let conditions: Vec<String> = step.guard.iter().map(|guard| format!("{word} {guard}")).chain(chance).collect();
    if !conditions.is_empty() {
        text += &(conditions.join(", ") + ": ");
    }
    if step.tentative {
        text += "try ";
    }
    text += &call(step);
    match &step.by {
        Performer::Anyone => {}
        Performer::Kinds(kinds) => {
            let kinds: Vec<String> = kinds.iter().map(|kind| Word(kind).to_string()).collect();
            text += &format!(" by {} {}", if step.repeat { "each" } else { "one" }, kinds.join(" or "));
        }
        Performer::Described(actor) => text += &format!(" by ({actor})"),
        Performer::Team => text += " by the team",
    }
    step.unless.iter().for_each(|purpose| text += &format!(" unless {purpose}"));
    if step.retarget { text + ", retargeting" } else { text }
}

fn behavior_lines(library: &Library, behavior: &Behavior) -> Vec<Line> {
    let mut code = format!("behavior {}", heading(&library.game, behavior));
    for (word, condition) in
        [("preferred if", &behavior.suits), ("if", &behavior.precondition), ("while", &behavior.alive)]
    {
        condition.iter().for_each(|condition| code += &format!(" {word} {condition}"));
    }
    if behavior.team && behavior.steps.iter().all(|step| !step.repeat) {
        code += " as a team";
    }
    if behavior.ends_early {
        code += ", over when its steps are";
    }
    let mut comment =
        format!("{} demonstration{}", behavior.demonstrations, if behavior.demonstrations == 1 { "" } else { "s" });
    let record = library.outcomes.iter().filter(|outcome| outcome.behavior == behavior.id);
    if let Some((score, runs)) =
        record.map(|outcome| (outcome.score, f64::from(outcome.runs))).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    {
        comment += &format!(", scored {score} of {runs}");
    }
    let mut lines = wrapped("", &code, comment);
    for (step, code) in behavior.steps.iter().zip(ordered_statements(behavior)) {
        let mut own = wrapped("  ", &code, evidence(step));
        for question in behavior.questions.iter().filter(|question| question.step == step.id) {
            let parts = broken(&question.advice, WIDTH - 6, WIDTH - 6);
            own.extend(parts.into_iter().map(|comment| Line { code: "    ".into(), comment, ..Line::default() }));
        }
        lines.extend(own.into_iter().map(|line| Line { step: Some(step.id), ..line }));
    }
    for (name, times) in &behavior.left_out {
        let comment = format!("Left out: {} ({times} shown), for which no pattern was found.", Word(name));
        lines.push(Line { code: "  ".into(), comment, ..Line::default() });
    }
    lines
}

/// A step that runs once follows the last such step above it, and a rule follows nothing. Where a behavior's order is
/// any other, its steps are numbered and each says which it follows.
fn ordered_statements(behavior: &Behavior) -> Vec<String> {
    let mut last_once = None;
    let plain = behavior.steps.iter().all(|step| {
        let implied = if step.repeat { None } else { last_once.replace(step.id) };
        step.after == Vec::from_iter(implied)
    });
    let number = |id: &Id| behavior.steps.iter().position(|step| step.id == *id).map(|place| (place + 1).to_string());
    let numbered = |(place, step): (usize, &Step)| {
        let after: Vec<String> = step.after.iter().filter_map(number).collect();
        let after = if after.is_empty() { String::new() } else { format!(", after {}", after.join(" and ")) };
        format!("{}. {}{after}", place + 1, statement(step))
    };
    if plain {
        behavior.steps.iter().map(statement).collect()
    } else {
        behavior.steps.iter().enumerate().map(numbered).collect()
    }
}

/// The step's timing, then its least supported description where that says something else.
fn evidence(step: &Step) -> String {
    let show = |Evidence { support, against }| format!("{support} for, {against} against");
    let doubtful = step.args.iter().map(|arg| arg.evidence).max_by_key(|evidence| evidence.against);
    match doubtful.filter(|evidence| evidence.against > 0) {
        _ if step.evidence == Evidence::default() => String::new(),
        Some(choice) => format!("{}; choice {}", show(step.evidence), show(choice)),
        None => show(step.evidence),
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn wrapped(indent: &str, code: &str, comment: String) -> Vec<Line> {
    let deeper = format!("{indent}    ");
    let parts = broken(code, WIDTH - indent.len(), WIDTH - deeper.len());
    let indents = [indent].into_iter().chain(std::iter::repeat(deeper.as_str()));
    let mut lines: Vec<Line> =
        indents.zip(parts).map(|(indent, part)| Line { code: format!("{indent}{part}"), ..Line::default() }).collect();
    match lines.iter_mut().rev().find(|line| comment.is_empty() || width(&line.code) + width(&comment) + 4 <= WIDTH) {
        Some(line) => line.comment = comment,
        None => lines.push(Line { code: deeper, comment, ..Line::default() }),
    }
    lines
}

/// Breaks text at spaces outside quotes: after a guard if that is in reach, and else as late as it can.
fn broken(text: &str, first_width: usize, later_width: usize) -> Vec<String> {
    let (mut parts, mut rest, mut room) = (Vec::new(), text, first_width);
    while width(rest) > room {
        let (mut quote, mut escaped, mut spaces) = (None, false, Vec::new());
        for (column, (offset, letter)) in rest.char_indices().enumerate() {
            match (quote, letter) {
                _ if escaped => escaped = false,
                (Some(_), '\\') => escaped = true,
                (Some(open), _) if open == letter => quote = None,
                (None, '"' | '`') => quote = Some(letter),
                (None, ' ') if column <= room || spaces.is_empty() => spaces.push(offset),
                _ => {}
            }
        }
        let after_guard = spaces.iter().rev().find(|offset| rest[..**offset].ends_with(':'));
        let Some(&offset) = after_guard.or(spaces.last()) else { break };
        parts.push(rest[..offset].to_string());
        (rest, room) = (&rest[offset + 1..], later_width);
    }
    parts.push(rest.into());
    parts
}
