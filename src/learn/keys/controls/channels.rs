//! Finds the keys that were down together, which must be on different channels.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{Game, Name},
    learn::keys::track::is_plain,
    trace::Trace,
};

/// Keys that met less often than this may have been a slip of the hand, which the second put right.
const FEWEST_MEETINGS: usize = 2;

/// Each key is put on the first channel that has none of those with which it was down. A game that names channels
/// itself is left as it is.
pub(super) fn with_channels(stated: &Game, traces: &[&Trace]) -> Game {
    let mut game = stated.clone();
    if stated.actions.iter().any(|action| action.channel.is_some()) {
        return game;
    }
    let mut meetings: BTreeMap<[&Name; 2], usize> = BTreeMap::new();
    for pair in traces.iter().flat_map(|trace| meetings_in(trace)) {
        *meetings.entry(pair).or_default() += 1;
    }
    let have_met = |a: &Name, b: &Name| {
        meetings.get(&[a.min(b), a.max(b)]).is_some_and(|it| *it >= FEWEST_MEETINGS)
    };
    let mut channels: Vec<Vec<&Name>> = Vec::new();
    for name in stated.actions.iter().filter(|action| is_plain(action)).map(|action| &action.name) {
        // The keys of one channel are usually listed together, so the latest channel is tried first.
        match channels
            .iter_mut()
            .rev()
            .find(|channel| channel.iter().all(|other| !have_met(name, other)))
        {
            Some(channel) => channel.push(name),
            None => channels.push(vec![name]),
        }
    }
    for action in game.actions.iter_mut().filter(|_| channels.len() > 1) {
        action.channel =
            channels.iter().find(|it| it.contains(&&action.name)).map(|channel| channel[0].clone());
    }
    game
}

/// The pairs of one actor's actions that were given in one entry, or of which the first was ended by name after the
/// second had begun.
fn meetings_in(trace: &Trace) -> Vec<[&Name; 2]> {
    let mut pairs = Vec::new();
    // For each actor, what it was given since it last had nothing, and what was given after each of those.
    let mut down: BTreeMap<&Name, BTreeMap<&Name, BTreeSet<&Name>>> = BTreeMap::new();
    for entry in &trace.entries {
        for ended in &entry.tick.ended {
            let Some(only) = &ended.only else {
                down.remove(&ended.actor);
                continue;
            };
            let later = down.get_mut(&ended.actor).and_then(|own| own.remove(only));
            pairs.extend(
                later.into_iter().flatten().map(|other| [only.min(other), only.max(other)]),
            );
        }
        for (place, action) in entry.actions.iter().map(|shown| &shown.action).enumerate() {
            let together = entry.actions[..place].iter().map(|shown| &shown.action);
            let others = together
                .filter(|it| it.actor == action.actor && it.name != action.name)
                .map(|it| &it.name);
            pairs.extend(others.map(|other| [other.min(&action.name), other.max(&action.name)]));
            let own = down.entry(&action.actor).or_default();
            for later in own.values_mut() {
                later.insert(&action.name);
            }
            own.insert(&action.name, BTreeSet::new());
        }
    }
    pairs
}
