//! Reads one step.

use super::statement::meanings;
use crate::{
    game::{
        Expr, Game, Name, Value, did_you_mean,
        expr::{Parsed, Parser},
    },
    library::{
        Argument, Evidence, Flag, GuardEnd, Id, Performer, Step, Task,
        validate::{group_problem, range_problem},
    },
};

/// A parsed step whose `after` numbers have not been resolved to ids yet.
pub(super) struct Numbered {
    pub step: Step,
    pub number: Option<String>,
    /// The numbers that it follows, each with its offset.
    pub after: Vec<(usize, String)>,
}

pub(super) fn step(parser: &mut Parser<'_>, game: &Game, version: u32, id: Id) -> Parsed<Numbered> {
    let number = if parser.sees(1, ".") { parser.digits().map(String::from) } else { None };
    if number.is_some() {
        parser.need(".")?;
    }
    let mut step = Step::new(id, Task::Wait(0.0), []);
    timing(parser, &mut step)?;
    if version == 1 && step.stops() {
        step.guard_end = GuardEnd::Yields;
    }
    call(parser, game, &mut step)?;
    let offset = parser.offset();
    if parser.eat("by") {
        step.by = performer(parser)?;
    }
    if step.by == Performer::Team && matches!(step.task, Task::Action(_)) {
        return Err((
            offset,
            format!("{} is an action, which needs one actor and not the team", step.task.name()),
        ));
    }
    if parser.eat("unless") {
        step.unless = Some(parser.expression()?);
    }
    let mut after = Vec::new();
    while parser.eat(",") {
        let endings = [
            ("retargeting", Flag::Retarget),
            ("yielding", Flag::Yields),
            ("stopping", Flag::Stops),
            ("waiting", Flag::Waits),
        ];
        if let Some((_, flag)) = endings.into_iter().find(|(word, _)| parser.eat(word)) {
            step.set_flag(flag, true);
            continue;
        }
        if parser.sees(0, "in") {
            group(parser, &mut step)?;
            continue;
        }
        parser.need("after").map_err(|_| {
            parser.expected("after, retargeting, yielding, stopping, waiting or \"in groups of\"")
        })?;
        let mut more = true;
        while more {
            after.push((
                parser.offset(),
                parser.digits().ok_or_else(|| parser.expected("a step's number"))?.into(),
            ));
            more = parser.eat("and");
        }
    }
    Ok(Numbered { step, number, after })
}

fn group(parser: &mut Parser<'_>, step: &mut Step) -> Parsed<()> {
    let start = parser.offset();
    ["in", "groups", "of"].into_iter().try_for_each(|word| parser.need(word))?;
    let expected = parser.expected("a whole number of actors, as in: in groups of 3");
    step.group = Some(parser.digits().and_then(|digits| digits.parse().ok()).ok_or(expected)?);
    group_problem(step).map_or(Ok(()), |cause| Err((start, cause.into())))
}

/// All that stands before the call.
fn timing(parser: &mut Parser<'_>, step: &mut Step) -> Parsed<()> {
    step.otherwise = parser.eat("otherwise");
    let modes = [("repeat", true, false), ("interrupt", true, true), ("urgently", false, true)];
    if let Some((_, repeat, interrupt)) = modes.into_iter().find(|(word, ..)| parser.eat(word)) {
        step.set_flag(Flag::Repeat, repeat);
        step.interrupt = interrupt;
    }
    let word = ["if", "when", "while"].into_iter().find(|word| parser.eat(word));
    if let Some(word) = word {
        step.guard = Some(parser.expression()?);
        step.set_flag(Flag::Waits, word == "when");
        step.set_flag(Flag::Stops, word == "while");
    }
    if if word.is_some() { parser.eat(",") } else { parser.sees(1, "%") } {
        let offset = parser.offset();
        let digits =
            parser.digits().ok_or_else(|| parser.expected("a chance, as in 40% of the time"))?;
        ["%", "of", "the", "time"].into_iter().try_for_each(|word| parser.need(word))?;
        let chance = format!("{digits}e-2").parse().ok().filter(|chance: &f64| *chance <= 1.0);
        step.chance = Some(chance.ok_or((offset, "a chance is from 0% to 100%".to_string()))?);
    }
    if word.is_some() || step.chance.is_some() {
        parser.need(":")?;
    }
    step.set_flag(Flag::Tentative, parser.eat("try"));
    Ok(())
}

fn call(parser: &mut Parser<'_>, game: &Game, step: &mut Step) -> Parsed<()> {
    let keyword = ["action", "goal", "pause"]
        .into_iter()
        .find(|word| !parser.sees(1, "(") && parser.eat(word));
    let offset = parser.offset();
    if parser.sees(0, "behavior") && !parser.sees(1, "(") {
        return Err((offset, "a behavior starts at the left margin".into()));
    }
    let name = parser.name("an action or a goal")?;
    step.task = task(game, &name, keyword).map_err(|cause| (offset, cause))?;
    parser.need("(")?;
    if matches!(step.task, Task::Wait(_)) {
        return pause(parser, step);
    }
    while !parser.eat(")") {
        if !step.args.is_empty() && !parser.eat(",") {
            return Err(parser.expected("\",\" or \")\""));
        }
        let description = parser.expression()?;
        let alias = if parser.eat("as") { Some(parser.name("a name for it")?) } else { None };
        step.args.push(Argument { description, alias, evidence: Evidence::default() });
    }
    let params = step.task.params(game).unwrap_or_default();
    if params.len() == step.args.len() {
        return Ok(());
    }
    let names: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
    Err((
        offset,
        format!("write it as {name}({}); it is given {}", names.join(", "), step.args.len()),
    ))
}

/// What follows `Wait(`.
fn pause(parser: &mut Parser<'_>, step: &mut Step) -> Parsed<()> {
    let time = |parser: &mut Parser<'_>| match (parser.offset(), parser.value()) {
        (_, Ok(Value::Number(number))) if number >= 0.0 => Ok(number),
        (offset, _) => {
            Err((offset, "expected how long to wait, as in Wait(10) or Wait(20 to 60)".to_string()))
        }
    };
    let offset = parser.offset();
    step.task = Task::Wait(time(parser)?);
    if parser.eat("to") {
        step.longest = Some(time(parser)?);
    }
    range_problem(step).map_or_else(|| parser.need(")"), |cause| Err((offset, cause.into())))
}

fn task(game: &Game, name: &Name, keyword: Option<&str>) -> Result<Task, String> {
    let mut tasks =
        if keyword == Some("pause") { vec![Task::Wait(0.0)] } else { meanings(game, name) };
    tasks.retain(|task| match keyword {
        Some("action") => matches!(task, Task::Action(_)),
        Some("goal") => task.goal().is_some(),
        _ => true,
    });
    match &tasks[..] {
        [task] => Ok(task.clone()),
        [] => {
            let known =
                game.actions.iter().map(|it| &it.name).chain(game.goals.iter().map(|it| &it.name));
            let hint = did_you_mean(name, known.map(Name::as_str));
            Err(format!(
                "{} has no {} called {name}; {hint}",
                game.name,
                keyword.unwrap_or("action or goal")
            ))
        }
        _ => Err(format!(
            "{name} is both an action and a goal; write \"action\" or \"goal\" before it"
        )),
    }
}

fn performer(parser: &mut Parser<'_>) -> Parsed<Performer> {
    if parser.eat("(") {
        let actor: Expr = parser.expression()?;
        return parser.need(")").map(|()| Performer::Described(actor));
    }
    let words = ["the", "anyone", "nobody", "one", "each"];
    match words.into_iter().find(|word| parser.eat(word)) {
        Some("the") => parser.need("team").map(|()| Performer::Team),
        Some("anyone") => Ok(Performer::Anyone),
        Some("nobody") => Ok(Performer::Kinds(Vec::new())),
        Some(_) => {
            let mut kinds = vec![parser.name("a kind")?];
            while parser.eat("or") {
                kinds.push(parser.name("a kind")?);
            }
            Ok(Performer::Kinds(kinds))
        }
        None => Err(parser.expected(
            "\"one\" or \"each\" and a kind, \"the team\", or a description in brackets",
        )),
    }
}
