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
    let mut counts: BTreeMap<[&Name; 2], usize> = BTreeMap::new();
    for [a, b] in overlaps(traces) {
        *counts.entry([a.min(b), a.max(b)]).or_default() += 1;
    }
    let overlap = |a: &Name, b: &Name| {
        counts.get(&[a.min(b), a.max(b)]).is_some_and(|it| *it >= MIN_OVERLAPS)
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

/// A key that has not been released, and what its actor has done since pressing it.
#[derive(Default)]
struct OpenPress<'a> {
    pressed: Vec<&'a Name>,
    /// Those of them that have also been released by name.
    released: Vec<&'a Name>,
}

/// The pairs of one actor's keys that were down together, once for each time. That shows when they
/// were given in one entry, or the first was released by name after the second had begun. It also
/// shows when the second was released by name and the first never was, unless the first is a key
/// that is replaced without a report.
fn overlaps<'a>(traces: &[&'a Trace]) -> Vec<[&'a Name; 2]> {
    let (mut pairs, mut unreleased, mut replaced) = (Vec::new(), Vec::new(), BTreeSet::new());
    for trace in traces {
        let mut down: BTreeMap<&Name, BTreeMap<&Name, OpenPress<'_>>> = BTreeMap::new();
        for entry in &trace.entries {
            for ended in &entry.tick.ended {
                let own = down.entry(&ended.actor).or_default();
                let Some(key) = &ended.only else {
                    unreleased.extend(std::mem::take(own));
                    continue;
                };
                let later = own.remove(key).into_iter().flat_map(|press| press.pressed);
                pairs.extend(later.map(|other| [key, other]));
                for earlier in own.values_mut().filter(|it| it.pressed.last() == Some(&key)) {
                    earlier.released.push(key);
                }
            }
            for (index, action) in entry.actions.iter().map(|shown| &shown.action).enumerate() {
                let together = entry.actions[..index].iter().map(|shown| &shown.action);
                let others = together.filter(|it| it.actor == action.actor);
                pairs.extend(others.map(|other| [&other.name, &action.name]));
                let own = down.entry(&action.actor).or_default();
                if own.remove(&action.name).is_some_and(|press| !press.pressed.is_empty()) {
                    replaced.insert(&action.name);
                }
                for earlier in own.values_mut() {
                    earlier.pressed.push(&action.name);
                }
                own.insert(&action.name, OpenPress::default());
            }
        }
        unreleased.extend(down.into_values().flatten());
    }
    for (key, press) in unreleased.into_iter().filter(|(key, _)| !replaced.contains(key)) {
        pairs.extend(press.released.into_iter().map(|other| [key, other]));
    }
    pairs
}
