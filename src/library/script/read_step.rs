//! Reads one step.

use super::statement::meanings;
use crate::{
    game::{
        Expr, Game, Name, Value, did_you_mean,
        expr::{Parsed, Parser},
    },
    library::{Argument, Evidence, Flag, Id, Performer, Step, Task},
};

/// A step before the numbers in it are known to be other steps'.
pub(super) struct Numbered {
    pub step: Step,
    pub number: Option<String>,
    /// The numbers that it follows, each with its offset.
    pub after: Vec<(usize, String)>,
}

pub(super) fn step(parser: &mut Parser<'_>, game: &Game, id: Id) -> Parsed<Numbered> {
    let number = if parser.sees(1, ".") { parser.digits().map(String::from) } else { None };
    if number.is_some() {
        parser.need(".")?;
    }
    let mut step = Step::new(id, Task::Wait(0.0), []);
    timing(parser, &mut step)?;
    call(parser, game, &mut step)?;
    let offset = parser.offset();
    if parser.eat("by") {
        step.by = performer(parser)?;
    }
    if step.by == Performer::Team && matches!(step.task, Task::Action(_)) {
        return Err((offset, format!("{} is an action, which needs one actor and not the team", step.task.name())));
    }
    if parser.eat("unless") {
        step.unless = Some(parser.expression()?);
    }
    let mut after = Vec::new();
    while parser.eat(",") {
        let endings = [("retargeting", Flag::Retarget), ("yielding", Flag::Yields), ("waiting", Flag::Waits)];
        if let Some((_, flag)) = endings.into_iter().find(|(word, _)| parser.eat(word)) {
            *step.flag_mut(flag) = true;
            continue;
        }
        parser.need("after").map_err(|_| parser.expected("after, retargeting, yielding or waiting"))?;
        let mut more = true;
        while more {
            after.push((parser.offset(), parser.digits().ok_or_else(|| parser.expected("a step's number"))?.into()));
            more = parser.eat("and");
        }
    }
    Ok(Numbered { step, number, after })
}

/// All that stands before the call.
fn timing(parser: &mut Parser<'_>, step: &mut Step) -> Parsed<()> {
    step.otherwise = parser.eat("otherwise");
    let manners = [("repeat", true, false), ("interrupt", true, true), ("urgently", false, true)];
    if let Some((_, repeat, interrupt)) = manners.into_iter().find(|(word, ..)| parser.eat(word)) {
        (step.repeat, step.interrupt) = (repeat, interrupt);
    }
    let word = ["if", "when", "while"].into_iter().find(|word| parser.eat(word));
    if let Some(word) = word {
        (step.guard, step.waits, step.yields) = (Some(parser.expression()?), word == "when", word == "while");
    }
    if if word.is_some() { parser.eat(",") } else { parser.sees(1, "%") } {
        let offset = parser.offset();
        let digits = parser.digits().ok_or_else(|| parser.expected("a chance, as in 40% of the time"))?;
        ["%", "of", "the", "time"].into_iter().try_for_each(|word| parser.need(word))?;
        let chance = format!("{digits}e-2").parse().ok().filter(|chance: &f64| *chance <= 1.0);
        step.chance = Some(chance.ok_or((offset, "a chance is from 0% to 100%".to_string()))?);
    }
    if word.is_some() || step.chance.is_some() {
        parser.need(":")?;
    }
    step.tentative = parser.eat("try");
    Ok(())
}

fn call(parser: &mut Parser<'_>, game: &Game, step: &mut Step) -> Parsed<()> {
    let sort = ["action", "goal", "pause"].into_iter().find(|word| !parser.sees(1, "(") && parser.eat(word));
    let offset = parser.offset();
    if parser.sees(0, "behavior") && !parser.sees(1, "(") {
        return Err((offset, "a behavior starts at the left margin".into()));
    }
    let name = parser.name("an action or a goal")?;
    step.task = task(game, &name, sort).map_err(|cause| (offset, cause))?;
    parser.need("(")?;
    if let Task::Wait(time) = &mut step.task {
        let offset = parser.offset();
        *time = match parser.value() {
            Ok(Value::Number(number)) if number >= 0.0 => number,
            _ => return Err((offset, "expected how long to wait, as in Wait(10)".into())),
        };
        return parser.need(")");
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
    Err((offset, format!("write it as {name}({}); it is given {}", names.join(", "), step.args.len())))
}

fn task(game: &Game, name: &Name, sort: Option<&str>) -> Result<Task, String> {
    let mut tasks = if sort == Some("pause") { vec![Task::Wait(0.0)] } else { meanings(game, name) };
    tasks.retain(|task| match sort {
        Some("action") => matches!(task, Task::Action(_)),
        Some("goal") => task.goal().is_some(),
        _ => true,
    });
    match &tasks[..] {
        [task] => Ok(task.clone()),
        [] => {
            let known = game.actions.iter().map(|it| &it.name).chain(game.goals.iter().map(|it| &it.name));
            let hint = did_you_mean(name, known.map(Name::as_str));
            Err(format!("{} has no {} called {name}; {hint}", game.name, sort.unwrap_or("action or goal")))
        }
        _ => Err(format!("{name} is both an action and a goal; write \"action\" or \"goal\" before it")),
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
        None => Err(parser.expected("\"one\" or \"each\" and a kind, \"the team\", or a description in brackets")),
    }
}
