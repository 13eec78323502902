use std::path::Path;

use rustc_hash::FxHashSet;

use super::Report;
use crate::{
    game::{Call, DistinctErrors, Error, Game, Name, Param, ParamType, State},
    project::PathScope,
    trace::{Entry, LoadedTrace, Trace},
};

pub const NO_POSITIONS: &str = "no entity has a position, so distance plays no part; a position is \"x\" and \"y\", or \"position\"";

/// Tells of the lines that could not be read.
pub(super) fn read(loaded: LoadedTrace, report: &mut Report) -> Trace {
    report.errors(loaded.problems);
    if let Some(cut) = loaded.cut {
        report.warn(cut);
    }
    loaded.trace
}

pub(super) fn check(trace: &Trace, game: Option<&Game>, path: &Path, report: &mut Report) {
    let fitting = game.filter(|game| game.name == trace.header.game);
    report
        .errors(DistinctErrors::once_each(game.into_iter().flat_map(|game| trace.problems(game))));
    report.errors(DistinctErrors::once_each(unknown_entities(trace, fitting)));
    if trace.lacks_positions() {
        report.note(NO_POSITIONS.into());
    }
    if game.is_none() {
        let cause = format!(
            "its actions and goals are not checked without the game file of {}",
            trace.header.game
        );
        report.warn(Error::new(cause));
    }
    for name in fitting.into_iter().flat_map(|game| trace.retired_actions(game)) {
        let entries: Vec<usize> =
            trace.actions().filter(|(_, it)| it.action.name == name).map(|(at, _)| at).collect();
        let cause = format!(
            "the game has no action called {name}, so learning passes over it ({} in all)",
            entries.len()
        );
        report.warn(Error::new(cause).at(line(trace, entries.first().copied().unwrap_or(0))));
    }
    let mut ends = trace
        .entries
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.tick.ended.iter().map(move |it| (at, it)));
    if let Some((at, error)) =
        fitting.and_then(|game| ends.find_map(|(at, it)| Some((at, it.check(game).err()?))))
    {
        report.warn(error.at(line(trace, at)));
    }
    if trace.actions().next().is_none() {
        report.warn(Error::new("it has no actions, and so teaches nothing"));
    } else if trace.actions().all(|(_, shown)| shown.goals().next().is_none()) {
        report.warn(Error::new(
            "no action has a goal, so it teaches nothing until it is annotated or learned with --suggest",
        ));
    }
    images(trace, &PathScope::of(path), report);
}

/// Names the first that is refused and the first that is missing.
fn images(trace: &Trace, reach: &PathScope, report: &mut Report) {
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
        faults.first().map(|(index, cause)| {
            Error::new(format!("{cause} ({} in all)", faults.len())).at(line(trace, *index))
        })
    };
    report.errors(first(&refused));
    if let Some(warning) = first(&missing) {
        report.warn(warning);
    }
}

fn line(trace: &Trace, entry: usize) -> String {
    format!("line {}", trace.line_of(entry))
}

/// Ids that no state has. One that is only out of sight at the moment is sound.
fn unknown_entities(trace: &Trace, game: Option<&Game>) -> Vec<Error> {
    let (nothing, mut known) = (State::default(), FxHashSet::<&Name>::default());
    let mut before = &nothing;
    for state in trace.entries.iter().map(|entry| &entry.tick.state) {
        if !state.has_same_members_as(before) {
            known
                .extend(state.difference(before).changed.into_iter().map(|(_, entity)| &entity.id));
        }
        before = state;
    }
    let mut errors = Vec::new();
    for (index, entry) in trace.entries.iter().enumerate() {
        let ended =
            entry.tick.ended.iter().map(|ended| ("\"ended\"".to_string(), ended.actor.clone()));
        let calls = game.into_iter().flat_map(|game| entry_calls(entry, game));
        let arguments = calls.flat_map(|(call, params)| {
            let entities =
                params.iter().zip(&call.args).filter(|(param, _)| param.kind == ParamType::Entity);
            entities
                .filter_map(|(_, id)| Some((call.to_string(), id.as_text()?.clone())))
                .collect::<Vec<_>>()
        });
        for (location, id) in ended.chain(arguments).filter(|(_, id)| !known.contains(id)) {
            errors.push(
                Error::new(format!("no state of the trace has an entity {id}"))
                    .at(location)
                    .at(line(trace, index)),
            );
        }
    }
    errors
}

/// An entry's actions and goals that fit the game, each with its parameters.
fn entry_calls<'a>(entry: &'a Entry, game: &'a Game) -> impl Iterator<Item = (Call, &'a [Param])> {
    entry.actions.iter().flat_map(move |shown| {
        let action = game
            .conform_action(&shown.action)
            .ok()
            .zip(game.action(&shown.action.name).map(|it| &*it.params));
        let goals = shown.goals().filter_map(|goal| {
            Some((game.conform_goal(goal).ok()?, &*game.goal(&goal.name)?.params))
        });
        action.into_iter().chain(goals)
    })
}
