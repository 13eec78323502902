//! Parses a script. An error discards only its own statement, so that one pass reports them all.

use std::{borrow::Cow, ops::Range};

use super::{
    VERSION, read_controls,
    read_step::{self, Numbered},
    split::{Block, Statement, split},
    statement::heading,
};
use crate::{
    game::{
        Error, Expr, Game, Metric, Name, Value, did_you_mean,
        expr::{Parsed, Parser},
        limits,
    },
    library::{Behavior, Id, Setting},
};

/// Limits the problems reported, since finding the line of each takes a pass over the text.
const MAX_PROBLEMS: usize = 200;

/// What could be read of a script. Its ids are provisional until [`Script::pair_with`] gives it a
/// library's.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// What `nearest` measures, if the first line is there to say.
    pub nearest: Option<Metric>,
    /// `None` if it has no line about them.
    pub controls: Option<Vec<Setting>>,
    pub behaviors: Vec<ParsedBehavior>,
    /// In the order of the text.
    pub problems: Vec<ScriptProblem>,
}

/// A behavior, and where in the text its heading and each of its steps stand, in bytes.
#[derive(Clone, Debug)]
pub struct ParsedBehavior {
    pub behavior: Behavior,
    pub heading: Range<usize>,
    pub steps: Vec<Range<usize>>,
}

/// An error in a script, with its location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptProblem {
    /// In bytes.
    pub span: Range<usize>,
    /// Both count from 1.
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl ScriptProblem {
    pub fn to_error(&self) -> Error {
        Error::new(&self.cause).at(format!("line {}, column {}", self.line, self.column))
    }
}

/// Parses a script against a game. Errors are collected in [`Script::problems`].
pub fn read(text: &str, game: &Game) -> Script {
    if text.len() > limits::DOCUMENT.max {
        let problem =
            ScriptProblem { span: 0..0, line: 1, column: 1, cause: limits::DOCUMENT.cause() };
        return Script { problems: vec![problem], ..Script::default() };
    }
    let (code, blocks) = split(text);
    let mut reader = Reader {
        text,
        code: &code,
        game: Cow::Borrowed(game),
        version: VERSION,
        script: Script::default(),
    };
    let mut game = Cow::Borrowed(game);
    for (index, block) in blocks.iter().enumerate() {
        match &block.heading {
            Some(heading) if index > limits::BEHAVIORS.max => {
                reader.report(heading.span.start, limits::BEHAVIORS.cause());
                break;
            }
            Some(heading) if block.body.len() > limits::STEPS.max => {
                reader.report(heading.span.start, limits::STEPS.cause());
            }
            Some(heading) => reader.behavior(&game, heading, &block.body),
            None => {
                reader.preamble(block);
                game = reader.game.clone();
            }
        }
    }
    reader.script.problems.sort_by_key(|problem| problem.span.start);
    reader.script
}

/// The game that a script's first line names.
pub fn game_of(text: &str) -> Option<Name> {
    limits::DOCUMENT.check(text.len()).ok()?;
    let (code, blocks) = split(text);
    let mut parser = Parser::new(&code[blocks.first()?.body.first()?.span.clone()]).ok()?;
    (parser.eat("script") && parser.digits().is_some() && parser.eat("for"))
        .then(|| parser.name("").ok())?
}

struct Reader<'a> {
    text: &'a str,
    /// The text without its comments.
    code: &'a str,
    /// With the script's own skills, once those are read.
    game: Cow<'a, Game>,
    /// What the first line says, or without one, the newest.
    version: u32,
    script: Script,
}

impl Reader<'_> {
    /// Reports a problem at the word at this offset, or at the end of a statement, at the letter
    /// before.
    fn report(&mut self, offset: usize, cause: String) {
        if self.script.problems.len() == MAX_PROBLEMS {
            return;
        }
        let (before, rest) = self.text.split_at(offset);
        let word = rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        let span = match rest.chars().next().filter(|letter| !letter.is_whitespace()) {
            Some(letter) => offset..offset + word.max(letter.len_utf8()),
            None => offset - before.chars().next_back().map_or(0, char::len_utf8)..offset,
        };
        let column =
            before.chars().rev().take_while(|letter| !matches!(letter, '\n' | '\r')).count() + 1;
        let line = self.code[..offset].matches('\n').count() + 1;
        self.script.problems.push(ScriptProblem { span, line, column, cause });
    }

    /// Reads the whole of a statement, or reports why not.
    fn statement<T>(
        &mut self,
        statement: &Statement,
        read: impl FnOnce(&mut Parser<'_>) -> Parsed<T>,
    ) -> Option<T> {
        let code = &self.code[statement.span.clone()];
        let whole = |mut parser: Parser<'_>| {
            let read = read(&mut parser)?;
            if parser.is_done() {
                return Ok(read);
            }
            let begins_a_line =
                code[..parser.offset()].trim_end_matches([' ', '\t']).ends_with('\n');
            let hint =
                "the end of the line above, which this one continues since it is indented further";
            Err(parser.expected(if begins_a_line { hint } else { "the end of the line" }))
        };
        let refuse = |(offset, cause)| self.report(statement.span.start + offset, cause);
        Parser::new(code).and_then(whole).map_err(refuse).ok()
    }

    fn preamble(&mut self, block: &Block) {
        let (game, mut settings) = (self.game.clone(), None::<Vec<_>>);
        for (index, statement) in block.body.iter().enumerate() {
            let label = self.code[statement.span.clone()]
                .split(|it: char| it.is_whitespace() || it == ':')
                .next()
                .unwrap_or_default();
            if read_controls::LABELS.contains(&label) {
                let own = self
                    .statement(statement, |parser| read_controls::line(parser, &game))
                    .into_iter()
                    .flatten();
                settings
                    .get_or_insert_default()
                    .extend(own.map(|(at, it)| (statement.span.start + at, it)));
                continue;
            }
            let first = self.statement(statement, |parser| {
                if index > 0 || !parser.eat("script") {
                    return Err(parser.expected(&format!(
                        "a behavior, as in: behavior Goal(parameters); or a line of the controls: {}",
                        read_controls::LABELS.join(", ")
                    )));
                }
                first_line(parser, &game)
            });
            if let Some((version, nearest)) = first {
                (self.version, self.script.nearest) = (version, Some(nearest));
            }
        }
        self.script.controls = settings.map(|settings| self.controls(settings));
    }

    /// Gathers each action's moves, and gives the game the settings that fit it.
    fn controls(&mut self, written: Vec<(usize, Setting)>) -> Vec<Setting> {
        let mut settings: Vec<(usize, Setting)> = Vec::new();
        for (offset, setting) in written {
            let subject = setting.subject();
            match (settings.iter_mut().find(|(_, known)| known.subject() == subject), setting) {
                (Some((_, Setting::Moves { moves, .. })), Setting::Moves { moves: more, .. }) => {
                    moves.extend(more)
                }
                (Some(_), _) => self.report(offset, "the controls say this twice".into()),
                (None, setting) => settings.push((offset, setting)),
            }
            if settings.len() > limits::SETTINGS.max {
                self.report(offset, limits::SETTINGS.cause());
                return Vec::new();
            }
        }
        // Skills are applied first, since a channel may name one.
        settings.sort_by_key(|(_, setting)| !matches!(setting, Setting::Skill(_)));
        for (offset, setting) in &settings {
            let subject = setting.subject();
            if subject.read(&self.game).as_ref() != Some(setting) {
                match subject.checked(&self.game, Some(setting)) {
                    Ok(game) => self.game = Cow::Owned(game),
                    Err(error) => self.report(*offset, error.cause().to_string()),
                }
            }
        }
        // A skill whose line could not be read is not taken for one that was removed.
        if self.script.problems.is_empty() {
            let is_written = |name: &Name| {
                settings.iter().any(|it| matches!(&it.1, Setting::Skill(it) if it.name == *name))
            };
            self.game
                .to_mut()
                .actions
                .retain(|action| action.skill.is_none() || is_written(&action.name));
        }
        settings.into_iter().map(|(_, setting)| setting).collect()
    }

    fn behavior(&mut self, game: &Game, heading: &Statement, body: &[Statement]) {
        let (version, number) = (self.version, self.script.behaviors.len());
        let behavior = self.statement(heading, |parser| read_heading(parser, game));
        let (mut steps, mut unread) = (Vec::new(), String::new());
        for (index, statement) in body.iter().enumerate() {
            let code = &self.code[statement.span.clone()];
            if code.split_whitespace().eq(["do", "nothing"]) {
                continue;
            }
            let id = Id::of(format_args!("line {number} {index}"));
            match self.statement(statement, |parser| read_step::step(parser, game, version, id)) {
                Some(numbered) => steps.push((statement, numbered)),
                None => unread += code,
            }
        }
        let Some(mut behavior) = behavior else { return };
        let above = if self.script.behaviors.is_empty() { self.opening_note() } else { Vec::new() };
        behavior.id = Id::of(format_args!("line {number}"));
        behavior.note = [above, heading.note.clone()].concat().join("\n");
        self.order(&mut steps, unread.is_empty());
        for (statement, numbered) in &mut steps {
            numbered.step.note = statement.note.join("\n");
            behavior.steps.push(numbered.step.clone());
        }
        let names: Vec<Name> = behavior.names(game).into_iter().map(|param| param.name).collect();
        let own = [&behavior.suits, &behavior.precondition, &behavior.alive].into_iter().flatten();
        for expr in own {
            self.check_names(heading, expr, &names, &unread);
        }
        for (statement, numbered) in &steps {
            for expr in numbered.step.expressions() {
                self.check_names(statement, expr, &names, &unread);
            }
        }
        if petgraph::algo::is_cyclic_directed(&behavior.order()) {
            self.report(heading.span.start, "its steps wait for one another in a circle".into());
        }
        let steps = steps.iter().map(|(statement, _)| statement.span.clone()).collect();
        self.script.behaviors.push(ParsedBehavior {
            behavior,
            heading: heading.span.clone(),
            steps,
        });
    }

    /// Comments at the first line, which go to the first behavior so that they are kept.
    fn opening_note(&self) -> Vec<String> {
        split(self.text)
            .1
            .iter()
            .take(1)
            .flat_map(|block| &block.body)
            .flat_map(|line| line.note.clone())
            .collect()
    }

    /// A step with a number follows those that it names. Without one, it follows the last step
    /// above that runs once.
    fn order(&mut self, steps: &mut [(&Statement, Numbered)], all_read: bool) {
        let numbers: Vec<(Option<String>, Id)> =
            steps.iter().map(|(_, it)| (it.number.clone(), it.step.id)).collect();
        let mut last_once = None;
        for (index, (statement, Numbered { step, number, after })) in steps.iter_mut().enumerate() {
            if let Some(number) =
                number.as_ref().filter(|_| numbers[..index].iter().any(|(it, _)| it == number))
            {
                self.report(
                    statement.span.start,
                    format!("a step above has the number {number} too"),
                );
            }
            let implied = if step.repeats() { None } else { last_once.replace(step.id) };
            step.after.extend(implied.filter(|_| number.is_none() && after.is_empty()));
            for (offset, wanted) in after.iter() {
                match numbers.iter().find(|(number, _)| number.as_ref() == Some(wanted)) {
                    Some((_, id)) if !step.after.contains(id) => step.after.push(*id),
                    None if all_read => {
                        self.report(
                            statement.span.start + offset,
                            format!("no step here has the number {wanted}"),
                        );
                    }
                    _ => {}
                }
            }
        }
    }

    /// Reports the unknown names in an expression, except those that a step which failed to parse
    /// (`unread`) may define.
    fn check_names(&mut self, statement: &Statement, expr: &Expr, names: &[Name], unread: &str) {
        for name in
            expr.unknown_names(names).iter().filter(|name| !unread.contains(&format!("as {name}")))
        {
            let code = &self.code[statement.span.clone()];
            let in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
            let stands_alone = |offset: &usize| {
                !code[..*offset].ends_with(in_word)
                    && !code[offset + name.len()..].starts_with(char::is_alphanumeric)
            };
            let offset =
                code.match_indices(name.as_str()).map(|(offset, _)| offset).find(stands_alone);
            let hint = did_you_mean(name, names.iter().map(Name::as_str).chain(["actor"]));
            let (offset, cause) = (
                statement.span.start + offset.unwrap_or(0),
                format!("{name} is not a parameter; {hint}"),
            );
            if !self
                .script
                .problems
                .iter()
                .any(|known| known.span.start == offset && known.cause == cause)
            {
                self.report(offset, cause);
            }
        }
    }
}

/// The version, and what `nearest` measures.
fn first_line(parser: &mut Parser<'_>, game: &Game) -> Parsed<(u32, Metric)> {
    let offset = parser.offset();
    let version = match parser.digits().and_then(|digits| digits.parse::<u32>().ok()) {
        Some(version @ 1..=VERSION) => parser.need("for").map(|()| version)?,
        Some(newer @ 1..) => {
            let cause = format!(
                "version {newer} is newer than this Playact, which reads up to version {VERSION}"
            );
            return Err((offset, cause + "; update Playact"));
        }
        _ => {
            return Err((
                offset,
                format!("expected a version, as in: script {VERSION} for {}", game.name),
            ));
        }
    };
    let (offset, name) = (parser.offset(), parser.name("the game's name")?);
    if name != game.name {
        return Err((
            offset,
            format!("this is a script for {name}, and the game is {}", game.name),
        ));
    }
    if !parser.eat(",") {
        return Ok((version, Metric::Steps));
    }
    "nearest in a straight line"
        .split(' ')
        .try_for_each(|word| parser.need(word))
        .map(|()| (version, Metric::Straight))
}

fn read_heading(parser: &mut Parser<'_>, game: &Game) -> Parsed<Behavior> {
    parser.name("behavior")?;
    let (offset, name) = (parser.offset(), parser.name("a goal")?);
    let Some(goal) = game.goal(&name) else {
        let hint = did_you_mean(&name, game.goals.iter().map(|goal| goal.name.as_str()));
        return Err((offset, format!("{} has no goal called {name}; {hint}", game.name)));
    };
    let mut behavior = Behavior { goal: name, ..Behavior::default() };
    let has_its_params = parser.eat("(")
        && goal.params.iter().enumerate().all(|(index, param)| {
            (index == 0 || parser.eat(",")) && parser.name("").is_ok_and(|name| name == param.name)
        })
        && parser.eat(")");
    if !has_its_params {
        return Err((
            offset,
            format!("write it as {}, as the game does", heading(game, &behavior)),
        ));
    }
    if parser.eat("called") {
        let offset = parser.offset();
        let Ok(Value::Text(name)) = parser.value() else {
            return Err((offset, "expected a name in quotes".into()));
        };
        behavior.name = name.to_string();
    }
    loop {
        let offset = parser.offset();
        let condition = match ["preferred", "if", "while", "as", ","]
            .into_iter()
            .find(|word| parser.eat(word))
        {
            Some("preferred") => parser.need("if").map(|()| &mut behavior.suits)?,
            Some("if") => &mut behavior.precondition,
            Some("while") => &mut behavior.alive,
            Some(word) => {
                let (flag, words) = match word {
                    "as" => (&mut behavior.team, "a team"),
                    _ => (&mut behavior.ends_early, "over when its steps are"),
                };
                *flag = words.split(' ').try_for_each(|word| parser.need(word)).map(|()| true)?;
                continue;
            }
            None => break,
        };
        if condition.replace(parser.expression()?).is_some() {
            return Err((
                offset,
                "it has such a condition already; join the two with \"and\"".into(),
            ));
        }
    }
    // A colon is allowed, since authors may add one out of habit from other languages.
    parser.eat(":");
    Ok(behavior)
}
