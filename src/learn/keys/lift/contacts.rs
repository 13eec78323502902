//! Arrivals without a press: touching something, meeting a goal by getting there, and the end of a
//! goal's keys.

use std::collections::BTreeMap;

use super::{
    arrivals::{Arrival, TargetCandidate, TrackContext, salience},
    is_move,
};
use crate::{
    game::{
        Entity, Name, Record, Value,
        controls::{Stance, Vector},
    },
    learn::{keys::track::Press, share},
};

/// A kind of change is caused by touching if at least this share of such changes came at a touch.
const OF_TOUCHING: f64 = 0.7;
/// Something that moves was walked to if the actor mostly headed for it in this many frames before.
const APPROACH: usize = 12;

/// A kind of change from one entry to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum StateSign<'a> {
    /// Of the actor or the globals.
    Own(&'a Name),
    /// Of an entity of this kind. Without an attribute, it vanished.
    Other(&'a Name, Option<&'a Name>),
}

pub(super) fn of(walk: &TrackContext<'_>) -> Vec<Arrival> {
    let (game, track) = (walk.game, walk.track);
    let is_walked = |entry: &usize| track.held(*entry).all(|press| is_move(game, &press.call.name));
    let frames: Vec<usize> = track.active().filter(is_walked).collect();
    // For each sign, how often it came at a touch, and how often at all.
    let (mut counts, mut touches) = (BTreeMap::<StateSign<'_>, [usize; 2]>::new(), Vec::new());
    for entry in frames.iter().copied() {
        let touched = touched(walk, entry);
        for (sign, entity) in signs(walk, entry) {
            let touched =
                touched.iter().find(|(it, _)| entity.is_none_or(|entity| entity.id == it.id));
            let count = counts.entry(sign.clone()).or_default();
            *count = [count[0] + usize::from(touched.is_some()), count[1] + 1];
            touches.extend(touched.map(|touched| (entry, sign, *touched)));
        }
    }
    touches.retain(|(_, sign, _)| counts[sign][0] as f64 >= OF_TOUCHING * counts[sign][1] as f64);
    touches.sort_by_key(|(entry, sign, _)| (*entry, matches!(sign, StateSign::Own(_))));
    // A change that repeats while the actor stays, such as charging, is one arrival.
    touches.dedup_by(|later, earlier| {
        let is_same =
            later.0 == earlier.0 || (later.0 == earlier.0 + 1 && later.2.0.id == earlier.2.0.id);
        earlier.0 = if is_same && later.2.0.id != earlier.2.0.id { later.0 } else { earlier.0 };
        is_same
    });
    let mut arrivals = BTreeMap::new();
    for (entry, _, (entity, distance)) in
        touches.into_iter().filter(|(entry, _, it)| was_approached(walk, it.0, *entry))
    {
        let (stance, target) = (Stance::Within(distance), Some(entity.id.clone().into()));
        arrivals.insert(
            entry + 1,
            vec![TargetCandidate { stance, target, salience: salience::CHANGED }],
        );
    }
    for entry in frames {
        let Some(key) = track.held(entry).last().or_else(|| last_before(walk, entry)) else {
            continue;
        };
        let is_over = key.end.min(track.last()) == entry + 1 && ends_its_goals(walk, key);
        if is_over || walk.met_by(key, entry, entry + 1).next().is_some() {
            arrivals.entry(entry + 1).or_insert_with(|| walk.stops(entry + 1, key));
        }
    }
    arrivals
        .into_iter()
        .map(|(at, stops)| Arrival { at, press: None, shows: false, candidates: Vec::new(), stops })
        .collect()
}

fn last_before<'a>(walk: &TrackContext<'a>, entry: usize) -> Option<&'a Press<'a>> {
    let presses = &walk.track.presses;
    presses[..presses.partition_point(|it| it.start <= entry)]
        .last()
        .filter(|it| is_move(walk.game, &it.call.name))
}

/// Whether the next press lacks one of this one's goals. The end of a trace does not end an ongoing
/// goal.
fn ends_its_goals(walk: &TrackContext<'_>, key: &Press<'_>) -> bool {
    let presses = &walk.track.presses;
    // A press at the last entry has no recorded effect, and is ignored.
    match presses
        .get(presses.partition_point(|it| it.start < key.end))
        .filter(|it| it.start < walk.track.last())
    {
        Some(next) => key.shown.goals().any(|goal| next.shown.goals().all(|other| other != goal)),
        // An actor that was fleeing had no destination.
        None if super::obstacles::has_fled(walk.game, walk.track) => false,
        None => {
            let innermost = key.shown.goals().last().cloned().or_else(|| walk.game.root_goal());
            innermost.and_then(|goal| walk.game.goal(&goal.name)).is_some_and(|goal| !goal.ongoing)
        }
    }
}

/// What the actor reached by its step from this entry, nearest first, with how near it came.
fn touched<'a>(walk: &TrackContext<'a>, entry: usize) -> Vec<(&'a Entity, f64)> {
    let (track, on_a_grid) = (walk.track, walk.game.controls.cell.is_some());
    let Some(there) = track.position(entry + 1) else { return Vec::new() };
    let mut around = walk.around(entry);
    for (entity, distance) in &mut around {
        *distance = entity.position.map_or(*distance, |it| Vector::between(there, it).length());
    }
    around.retain(|(_, distance)| !on_a_grid || *distance == 0.0);
    around.sort_by(|a, b| a.1.total_cmp(&b.1));
    around
}

/// The changes after this entry, each with the entity that changed, or `None` for the actor and the
/// globals.
fn signs<'a>(walk: &TrackContext<'a>, entry: usize) -> Vec<(StateSign<'a>, Option<&'a Entity>)> {
    let (track, after) = (walk.track, walk.track.state(entry + 1));
    // A text attribute of the actor more often names its location than something that it gained.
    let is_word = |value: &Value| value.as_text().is_some_and(|id| after.entity(id).is_none());
    let changed = |old: &'a Record, new: &'a Record| {
        new.iter().filter(|(name, value)| old.value(name) != Some(value))
    };
    let actors = track.entity(entry).zip(track.entity(entry + 1));
    let own = actors.into_iter().flat_map(|(old, new)| changed(&old.attributes, &new.attributes));
    let own = own
        .filter(|(_, value)| !is_word(value))
        .chain(changed(track.state(entry).globals(), after.globals()));
    let mut signs: Vec<_> = own.map(|(name, _)| (StateSign::Own(name), None)).collect();
    for old in track.state(entry).changed_since(after).filter(|entity| entity.id != *track.actor) {
        let names: Vec<Option<&Name>> = match after.entity(&old.id) {
            Some(new) => {
                changed(&old.attributes, &new.attributes).map(|(name, _)| Some(name)).collect()
            }
            None => vec![None],
        };
        signs.extend(names.into_iter().map(|name| (StateSign::Other(&old.kind, name), Some(old))));
    }
    signs
}

/// Something that stays put can only have been walked to. Something that moves may have come by
/// itself.
fn was_approached(walk: &TrackContext<'_>, entity: &Entity, entry: usize) -> bool {
    let track = walk.track;
    let before = entry.saturating_sub(APPROACH)..=entry;
    let position = |entry: usize| track.state(entry).entity(&entity.id)?.position;
    let heads_for_it = |entry: usize| {
        let along = || {
            Some(
                Vector::between(track.position(entry)?, position(entry)?)
                    .unit()
                    .dot(track.displacement(entry)?.unit()),
            )
        };
        along().is_some_and(|along| along > 0.5)
    };
    before.clone().filter_map(position).all(|it| Some(it) == entity.position)
        || share(before, heads_for_it) > 0.5
}
