//! Finds the keys that were down together, which must be on different channels.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{Game, Name},
    learn::keys::track::is_plain,
    trace::Trace,
};

/// Keys that overlapped less often than this may have been a slip that the second key corrected.
const MIN_OVERLAPS: usize = 2;

/// Puts each key on a channel with none of the keys that it overlapped. A game that names its own
/// channels is left as it is.
pub(super) fn with_channels(stated: &Game, traces: &[&Trace]) -> Game {
    let mut game = stated.clone();
    if stated.actions.iter().any(|action| action.channel.is_some()) {
        return game;
    }
    let mut overlaps: BTreeMap<[&Name; 2], usize> = BTreeMap::new();
    for pair in traces.iter().flat_map(|trace| overlaps_in(trace)) {
        *overlaps.entry(pair).or_default() += 1;
    }
    let overlap = |a: &Name, b: &Name| {
        overlaps.get(&[a.min(b), a.max(b)]).is_some_and(|it| *it >= MIN_OVERLAPS)
    };
    let mut channels: Vec<Vec<&Name>> = Vec::new();
    for name in stated.actions.iter().filter(|action| is_plain(action)).map(|action| &action.name) {
        // The keys of one channel are usually listed together, so the latest channel is tried
        // first.
        match channels
            .iter_mut()
            .rev()
            .find(|channel| channel.iter().all(|other| !overlap(name, other)))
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

/// The pairs of one actor's actions that were given in one entry, or of which the first was ended
/// by name after the second had begun.
fn overlaps_in(trace: &Trace) -> Vec<[&Name; 2]> {
    let mut pairs = Vec::new();
    // For each actor, the keys that are down, each with the keys that were pressed after it.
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
        for (index, action) in entry.actions.iter().map(|shown| &shown.action).enumerate() {
            let together = entry.actions[..index].iter().map(|shown| &shown.action);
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
