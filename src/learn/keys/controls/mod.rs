//! Works out whether a game is played with keys, which of them go together, and what each does to
//! the actor.

mod aim;
mod channels;
mod grid;
mod open;
mod stick;
mod unshown;

use std::collections::BTreeSet;

use super::track::{Track, is_plain};
use crate::{
    game::{
        Call, Entity, Game, Name, ParamType, Value,
        controls::{Controls, Movement},
    },
    learn::{correlation, distinct, quantile, sample_evenly, share},
    trace::{ActionEnding, Trace},
};

/// A game is played with keys where they make at least this share of what was given.
const KEYED_SHARE: f64 = 0.3;
/// A number with more values than this is a stick's axis, and text with more is no input.
pub(super) const MAX_VALUES: usize = 5;
/// Effects are estimated from about this many entries at most.
const MAX_FRAMES: usize = 6000;
/// Fewer entries than this say nothing about controls.
const MIN_FRAMES: usize = 8;

/// A track and one of its entries, other than the last.
type TrackFrame<'a> = (&'a Track<'a>, usize);

/// The game with channels, with what its inputs do, and with the actions that move the actor marked
/// as held. `None` if these traces were not played with keys.
pub(super) fn learned(stated: &Game, traces: &[&Trace]) -> Option<Game> {
    let may_be_key =
        |name: &Name| stated.action(name).is_some_and(|it| is_plain(it) && it.held != Some(false));
    let shown =
        || traces.iter().flat_map(|trace| trace.actions()).map(|(_, shown)| &shown.action.name);
    let is_stated_move =
        |name: &Name| may_be_key(name) && stated.controls.moves.iter().any(|it| it.action == *name);
    let is_stated = shown()
        .any(|name| is_stated_move(name) || stated.action(name).is_some_and(|it| it.is_key()));
    if !is_stated && share(shown(), may_be_key) < KEYED_SHARE {
        return None;
    }
    let mut game = channels::with_channels(stated, traces);
    let tracks: Vec<Track<'_>> = traces.iter().flat_map(|trace| Track::all(&game, trace)).collect();
    let frames: Vec<TrackFrame<'_>> =
        tracks.iter().flat_map(|it| it.active().map(move |entry| (it, entry))).collect();
    let frames: Vec<TrackFrame<'_>> = sample_evenly(&frames, MAX_FRAMES).copied().collect();
    let inputs = inputs(&game, &tracks, may_be_key);
    let mut controls = match grid::cell_width(&frames).or(stated.controls.cell) {
        _ if frames.len() < MIN_FRAMES => Controls::default(),
        Some(width) => grid::controls(&frames, &inputs, width),
        None => stick::controls(&game, &frames, &inputs)
            .unwrap_or_else(|| open::controls(&frames, &inputs)),
    };
    // A key that never changed anything, as against a wall, counts as untried.
    let is_untried = |name: &Name| {
        let mut given = frames
            .iter()
            .filter(|(track, entry)| track.held(*entry).any(|press| press.call.name == *name));
        may_be_key(name)
            && given.all(|(track, entry)| {
                track.state(*entry).entities() == track.state(entry + 1).entities()
            })
    };
    unshown::guess(&game, &mut controls.moves, is_untried);
    controls.heading.iter_mut().for_each(unshown::add_opposite_words);
    let speeds =
        frames.iter().filter_map(|(track, entry)| track.velocity(*entry)).map(|it| it.length());
    let speed = quantile(speeds.filter(|speed| *speed > 0.0).collect(), 0.75);
    let speed = rounded(
        controls.cell.zip(step_time(&tracks)).map_or(speed, |(cell, time)| speed.min(cell / time)),
        3,
    );
    let learned = Game { controls: Controls { speed, ..controls }, ..Game::default() };
    game = game.with_controls_of(&learned);

    let moves = &game.controls.moves;
    let is_move = |name: &Name| moves.iter().any(|it| it.action == *name);
    let is_all_plain = shown().all(may_be_key);
    // Beside orders, a single action that moves the actor may be an order too.
    let moves_about = (is_all_plain || moves.len() >= 2) && share(shown(), is_move) >= KEYED_SHARE;
    let is_reactive =
        || is_all_plain && is_brief(&tracks, |_| true) && has_continuous_values(&tracks);
    if !(is_stated || moves_about || is_reactive()) {
        return None;
    }
    let moving: BTreeSet<Name> = moves.iter().map(|it| it.action.clone()).collect();
    for action in game.actions.iter_mut().filter(|action| moving.contains(&action.name)) {
        action.held.get_or_insert(true);
    }
    Some(game)
}

/// The time from one step to the next at full speed. On a grid, an actor may be in its new cell at
/// once and then have to wait.
fn step_time(tracks: &[Track<'_>]) -> Option<f64> {
    let mut gaps = Vec::new();
    for track in tracks {
        let steps =
            track.active().filter(|entry| track.position(*entry) != track.position(entry + 1));
        let times: Vec<f64> = steps.map(|entry| track.time(entry + 1)).collect();
        gaps.extend(times.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0));
    }
    (!gaps.is_empty()).then(|| quantile(gaps, 0.1))
}

/// The inputs that might move the actor, as movements with no effect yet: each action without
/// parameters, each value of a parameter that has few, and each number that has many.
fn inputs(game: &Game, tracks: &[Track<'_>], may_be_key: impl Fn(&Name) -> bool) -> Vec<Movement> {
    let mut inputs = Vec::new();
    for action in game.actions.iter().filter(|action| may_be_key(&action.name)) {
        let calls = || {
            tracks
                .iter()
                .flat_map(|it| &it.presses)
                .map(|it| &it.call)
                .filter(|it| it.name == action.name)
        };
        let whole = Movement { action: action.name.clone(), ..Movement::default() };
        for (index, param) in action.params.iter().enumerate().filter(|_| calls().next().is_some())
        {
            let own = Movement { param: Some(param.name.clone()), ..whole.clone() };
            match few_values(calls().map(|call| &call.args[index])) {
                Some(values) => inputs.extend(
                    values.into_iter().map(|it| Movement { value: Some(it), ..own.clone() }),
                ),
                None => inputs.extend((param.kind == ParamType::Number).then_some(own)),
            }
        }
        inputs.extend(action.params.is_empty().then_some(whole));
    }
    inputs
}

/// The distinct values, numbers rising, unless there are more than a few.
pub(super) fn few_values<'a>(values: impl Iterator<Item = &'a Value>) -> Option<Vec<Value>> {
    let mut few: Vec<Value> = Vec::new();
    for value in values {
        if !few.contains(value) {
            few.push(value.clone());
        }
        if few.len() > MAX_VALUES {
            return None;
        }
    }
    few.sort_by(|a, b| a.as_number().unwrap_or(0.0).total_cmp(&b.as_number().unwrap_or(0.0)));
    Some(few)
}

/// The amount of an input in a call: 1 or 0 for a key, or an axis's value.
pub(super) fn amount(input: &Movement, call: &Call, shown: &crate::game::Action) -> f64 {
    match (input.param.as_ref().and_then(|param| shown.args.value(param)), &input.value) {
        _ if call.name != input.action => 0.0,
        (Some(given), Some(value)) => f64::from(given == value),
        (Some(given), None) => given.as_number().unwrap_or(0.0),
        (None, _) => f64::from(input.param.is_none()),
    }
}

/// The amount of an input at an entry.
pub(super) fn amount_in(input: &Movement, track: &Track<'_>, entry: usize) -> f64 {
    track.held(entry).map(|press| amount(input, &press.call, &press.shown.action)).sum()
}

/// Whether many of these actions last for one entry, or until the next replaces them, as keys do.
/// An order runs until it is done.
pub(super) fn is_brief(tracks: &[Track<'_>], counts: impl Fn(&Name) -> bool) -> bool {
    let presses =
        tracks.iter().flat_map(|track| &track.presses).filter(|press| counts(&press.call.name));
    share(presses, |it| it.end == it.start + 1 || matches!(it.ending, ActionEnding::Replaced(_)))
        >= KEYED_SHARE
}

/// Whether some number of an entity's rises and falls by small steps, as in a simulation of bodies.
fn has_continuous_values(tracks: &[Track<'_>]) -> bool {
    const MIN_VALUES: usize = 20;
    let watched = tracks.iter().take(8).flat_map(|track| {
        let others = track.others(track.active().start).take(8).map(|entity| &entity.id);
        [track.actor].into_iter().chain(others).map(move |id| (track, id))
    });
    watched.into_iter().any(|(track, id)| {
        let numbers = |entity: &Entity| -> Vec<f64> {
            let own = entity
                .attributes
                .values()
                .iter()
                .map(|value| value.as_number().unwrap_or(f64::NAN));
            entity.position.iter().flat_map(|it| [it.x, it.y]).chain(own).collect()
        };
        let entities =
            track.active().take(MAX_FRAMES).filter_map(|entry| track.state(entry).entity(id));
        let rows: Vec<Vec<f64>> = entities.map(numbers).collect();
        (0..rows.first().map_or(0, Vec::len)).any(|column| {
            let series: Vec<f64> = rows.iter().filter_map(|row| row.get(column).copied()).collect();
            let falls = share(series.windows(2), |pair| pair[1] < pair[0]);
            let rises = share(series.windows(2), |pair| pair[1] > pair[0]);
            falls.min(rises) > 0.04
                && correlation(&series, &series[1..]) > 0.7
                && distinct(series.iter().take(100).chain(sample_evenly(&series, 100))).len()
                    >= MIN_VALUES
        })
    })
}

/// To so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits.saturating_sub(1)).parse::<f64>().unwrap_or(number) + 0.0
}

/// From -180 to 180.
fn wrapped(degrees: f64) -> f64 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}
