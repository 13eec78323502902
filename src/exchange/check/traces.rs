use std::{collections::HashSet, path::Path};

use super::Report;
use crate::{
    game::{Call, Error, Game, Name, Param, ParamType, limits},
    project::Reach,
    trace::{Entry, EntryReader, MOST_PROBLEMS, Trace},
};

/// A line that is blank or cannot be read becomes an empty entry, so that each entry's place gives its line.
pub(super) fn read(name: &str, text: &str, report: &mut Report) -> Result<Trace, Error> {
    let breaks = |end: u8| text.bytes().rev().skip(2).filter(|byte| *byte == end).count();
    limits::ENTRIES.check(breaks(b'\n').max(breaks(b'\r')))?;
    let text = &text.replace('\r', if text.contains('\n') { " " } else { "\n" });
    let header = text.lines().position(|line| !line.trim().is_empty()).unwrap_or(0);
    let (mut trace, _) =
        Trace::salvage(name, text.lines().nth(header).unwrap_or_default()).or_else(|_| Trace::salvage(name, text))?;
    let (mut reader, mut bad_lines, blank) = (EntryReader::default(), 0, Entry::default());
    for (index, line) in text.lines().enumerate().skip(1) {
        let entry = if index <= header || line.trim().is_empty() { Ok(blank.clone()) } else { reader.read(line) };
        bad_lines += usize::from(entry.is_err());
        if bad_lines > MOST_PROBLEMS {
            return Err(Error::new("too many lines cannot be read, so the rest is not checked"));
        }
        let unreadable = |error: &Error| report.errors([error.clone().at(format!("line {}", index + 1))]);
        trace.entries.push(entry.inspect_err(unreadable).unwrap_or_default());
    }
    Ok(trace)
}

pub(super) fn check(trace: &Trace, game: Option<&Game>, path: &Path, report: &mut Report) {
    let fitting = game.filter(|game| game.name == trace.header.game);
    report.errors(game.into_iter().flat_map(|game| trace.problems(game)));
    report.errors(unknown_entities(trace, fitting));
    if game.is_none() {
        let cause = format!("its actions and goals are not checked without the game file of {}", trace.header.game);
        report.warn(Error::new(cause));
    }
    for name in fitting.into_iter().flat_map(|game| trace.retired_actions(game)) {
        let entries: Vec<usize> = trace.actions().filter(|(_, it)| it.action.name == name).map(|(at, _)| at).collect();
        let cause =
            format!("the game has no action called {name}, so learning passes over it ({} in all)", entries.len());
        report.warn(Error::new(cause).at(line(entries.first().copied().unwrap_or(0))));
    }
    if trace.actions().next().is_none() {
        report.warn(Error::new("it has no actions, and so teaches nothing"));
    } else if trace.actions().all(|(_, shown)| shown.goals().next().is_none()) {
        report.warn(Error::new(
            "no action has a goal, so it teaches nothing until it is annotated or learned with --suggest",
        ));
    }
    images(trace, &Reach::of(path), report);
}

/// Names the first that is refused and the first that is missing.
fn images(trace: &Trace, reach: &Reach, report: &mut Report) {
    let (mut refused, mut missing) = (Vec::new(), Vec::new());
    for (index, entry) in trace.entries.iter().enumerate() {
        let Some(image) = &entry.image else { continue };
        match reach.find(image) {
            Ok(path) if path.is_file() => {}
            Ok(_) => missing.push((index, format!("the image {image} is missing"))),
            Err(error) => refused.push((index, error.cause().to_string())),
        }
    }
    let first = |faults: &[(usize, String)]| {
        faults.first().map(|(index, cause)| Error::new(format!("{cause} ({} in all)", faults.len())).at(line(*index)))
    };
    report.errors(first(&refused));
    first(&missing).into_iter().for_each(|warning| report.warn(warning));
}

fn line(entry: usize) -> String {
    format!("line {}", entry + 2)
}

/// Ids that no state has. One that is only out of sight at the moment is sound.
fn unknown_entities(trace: &Trace, game: Option<&Game>) -> Vec<Error> {
    let entities = trace.entries.iter().flat_map(|entry| entry.tick.state.of_kind(None));
    let known: HashSet<&Name> = entities.map(|entity| &entity.id).collect();
    let mut errors = Vec::new();
    for (index, entry) in trace.entries.iter().enumerate() {
        let ended = entry.tick.ended.iter().map(|ended| ("\"ended\"".to_string(), ended.actor.clone()));
        let calls = game.into_iter().flat_map(|game| entry_calls(entry, game));
        let arguments = calls.flat_map(|(call, params)| {
            let entities = params.iter().zip(&call.args).filter(|(param, _)| param.kind == ParamType::Entity);
            entities.filter_map(|(_, id)| Some((call.to_string(), id.as_text()?.clone()))).collect::<Vec<_>>()
        });
        for (place, id) in ended.chain(arguments).filter(|(_, id)| !known.contains(id)) {
            errors.push(Error::new(format!("no state of the trace has an entity {id}")).at(place).at(line(index)));
        }
    }
    errors
}

/// An entry's actions and goals that fit the game, each with its parameters.
fn entry_calls<'a>(entry: &'a Entry, game: &'a Game) -> impl Iterator<Item = (Call, &'a [Param])> {
    entry.actions.iter().flat_map(move |shown| {
        let action = game.conform_action(&shown.action).ok().zip(game.action(&shown.action.name).map(|it| &*it.params));
        let goals =
            shown.goals().filter_map(|goal| Some((game.conform_goal(goal).ok()?, &*game.goal(&goal.name)?.params)));
        action.into_iter().chain(goals)
    })
}
