//! Lifts walking by keys to orders. The keys up to a press that did something, or up to touching
//! something, become one order, which Playact later carries out by pathfinding.

mod arrivals;
mod contacts;
mod obstacles;
mod skills;

use std::collections::{BTreeMap, BTreeSet};

use self::arrivals::{Arrival, TargetCandidate};
use super::{can_walk, track::Track};
use crate::{
    game::{
        ActionType, Call, Ended, Game, Name, ParamType, Value,
        controls::{Lattice, Skill, Stance, Vector},
    },
    learn::{correct::first_entry, share},
    trace::{ActionEnding, ActionId, ActionSpan, Entry, ShownAction, Trace},
};

/// Walking is lifted where at least this share of it led straight to something.
const MIN_DIRECT_SHARE: f64 = 0.45;
/// It also requires that the actor moved in the direction of its keys in this share of the frames.
const MIN_FOLLOWING_KEYS: f64 = 0.75;
/// Walking in the open is not lifted if another key was down for this share of the way.
const ON_THE_WAY: f64 = 0.1;

/// A trace in which walking is replaced by orders.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifted {
    pub trace: Trace,
    /// For each of those orders, the actions of the original that it stands for. It has the goals
    /// of the last.
    pub keys: BTreeMap<ActionId, Vec<ActionId>>,
}

impl Lifted {
    /// The trace to learn from. If the recording of `original` was stopped in the middle of a walk
    /// for an ongoing goal, that walk is cut off. It has no order, and would be learned as a wait.
    pub(in crate::learn) fn into_lesson(mut self, game: &Game, original: &Trace) -> Trace {
        let entries = &mut self.trace.entries;
        let is_eventful = |it: &Entry| !(it.actions.is_empty() && it.tick.ended.is_empty());
        let done = entries.iter().rposition(is_eventful).unwrap_or(entries.len());
        let is_unfinished = |span: &ActionSpan<'_>| {
            let innermost = span.shown.goals().last().cloned().or_else(|| game.root_goal());
            span.end > done
                && is_move(game, &span.shown.action.name)
                && innermost.and_then(|it| game.goal(&it.name)).is_some_and(|it| it.ongoing)
        };
        let has_ended = entries.get(done).is_some_and(|it| it.actions.is_empty());
        if can_walk(game) && has_ended && original.spans_in(game).iter().any(is_unfinished) {
            entries.truncate(done + 1);
        }
        self.trace
    }
}

/// One order, with the keys that it stands for.
struct LiftedOrder {
    call: Call,
    start: usize,
    end: usize,
    /// Indices into the track's presses. Never empty.
    keys: Vec<usize>,
    /// Its target is an entity, or the actor stopped there. Any movement ends somewhere, so other
    /// orders are no evidence of purpose.
    is_deliberate: bool,
}

/// The game with a skill for each way in which these tracks approached things. `None` if the
/// movement had another purpose, such as evading or balancing.
pub(super) fn with_skills(game: &Game, tracks: &[Track<'_>]) -> Option<Game> {
    let moves = &game.controls.moves;
    // One key leaves no choice of way, so the other keys must have done more than was found.
    let has_one_way = game.controls.cell.is_none() && matches!(&moves[..], [it] if !it.is_axis());
    if moves.iter().all(|it| it.by == [0.0; 2]) || has_one_way || !follows_keys(game, tracks) {
        return None;
    }
    let arrivals: Vec<Vec<Arrival>> =
        tracks.iter().map(|track| arrivals::of(game, track)).collect();
    let mut game = game.clone();
    skills::add(&mut game, tracks, &arrivals);
    let orders: Vec<Vec<LiftedOrder>> =
        tracks.iter().zip(&arrivals).map(|(track, own)| orders(&game, track, own)).collect();
    let (mut direct, mut walked) = (0, 0);
    for (track, orders) in
        tracks.iter().zip(&orders).filter(|(track, _)| track.trace.header.correction.is_none())
    {
        walked += cells(&game, track, 0..track.last()).len().saturating_sub(1);
        let telling = orders.iter().filter(|order| order.is_deliberate);
        direct += telling
            .map(|order| steps_without_loops(cells(&game, track, order.start..order.end)))
            .sum::<usize>();
    }
    let is_aimless =
        (direct as f64) < MIN_DIRECT_SHARE * walked as f64 && !has_walking_orders(&game);
    if is_aimless || (game.controls.cell.is_none() && acts_while_walking(&game, tracks)) {
        return None;
    }
    let obstacles = obstacles::of(&game, tracks, &orders);
    let unstated: Vec<_> =
        obstacles.into_iter().filter(|it| game.controls.obstacle(&it.kind).is_none()).collect();
    game.controls.obstacles.extend(unstated);
    Some(game)
}

/// Replaces a trace's walking by orders. `None` unless the game has walking skills and the trace
/// has keys that move an actor.
pub fn lift(game: &Game, trace: &Trace) -> Option<Lifted> {
    let has_moves = || trace.actions().any(|(_, shown)| is_move(game, &shown.action.name));
    if !(can_walk(game) && has_moves()) {
        return None;
    }
    let (mut lifted, mut kept) =
        (Lifted { trace: trace.clone(), keys: BTreeMap::new() }, trace.entries.len());
    let mut spare =
        trace.actions().map(|(_, shown)| shown.id.0.saturating_add(1)).max().unwrap_or(0)..;
    for track in Track::all(game, trace).iter().filter(|track| is_walked(game, track)) {
        for entry in &mut lifted.trace.entries {
            entry.actions.retain(|shown| shown.action.actor != *track.actor);
            entry.tick.ended.retain(|ended| ended.actor != *track.actor);
        }
        let mut used = BTreeSet::new();
        let orders = orders(game, track, &arrivals::of(game, track));
        let done = orders.last().map_or(0, |order| order.end).max(first_entry(trace));
        if trace.header.correction.is_some()
            && track.presses.last().is_some_and(|press| press.end > done)
        {
            // An unfinished walk at the end is cut off, so that it is not learned as a wait.
            kept = kept.min(done + usize::from(done > first_entry(trace)));
        }
        for (index, order) in orders.iter().enumerate() {
            let keys: Vec<ActionId> =
                order.keys.iter().map(|key| track.presses[*key].shown.id).collect();
            let last = &track.presses[order.keys[order.keys.len() - 1]];
            // One held key may span several orders, and each needs an id of its own.
            let id = keys
                .iter()
                .rev()
                .copied()
                .find(|id| used.insert(*id))
                .or_else(|| spare.next().map(ActionId))?;
            let shown = ShownAction {
                id,
                action: game.action_for(track.actor, &order.call),
                ..last.shown.clone()
            };
            lifted.trace.entries[order.start].actions.push(shown);
            let is_own = order.call.name == last.call.name;
            let is_replaced = orders.get(index + 1).is_some_and(|next| next.start < order.end)
                || (is_own
                    && !matches!(last.ending, ActionEnding::Finished | ActionEnding::Failed));
            if let Some(entry) = lifted.trace.entries.get_mut(order.end).filter(|_| !is_replaced) {
                entry
                    .tick
                    .ended
                    .push(Ended::new(track.actor, !is_own || last.ending != ActionEnding::Failed));
            }
            lifted.keys.extend((!is_own).then_some((id, keys)));
        }
    }
    lifted.trace.entries.truncate(kept);
    Some(lifted)
}

/// Whether the game is on a grid and has orders that take a position. Its walking is then lifted
/// however aimless it looks.
fn has_walking_orders(game: &Game) -> bool {
    let is_order = |it: &ActionType| {
        it.skill.is_none() && it.params.iter().any(|it| it.kind == ParamType::Position)
    };
    game.controls.cell.is_some() && game.actions.iter().any(is_order)
}

/// Whether another key is often down during walks in the open, as in firing on the run. Steering
/// can run beside such a key, and an order cannot.
fn acts_while_walking(game: &Game, tracks: &[Track<'_>]) -> bool {
    let follows_a_walk = |name: &Name| {
        game.actions
            .iter()
            .any(|it| matches!(&it.skill, Some(Skill::Go { then: Some(then), .. }) if then == name))
    };
    let is_more = |name: &Name| game.channel_of(name).is_some() && !is_move(game, name);
    let frames = tracks.iter().flat_map(|track| {
        track.active().map(|entry| track.held(entry).map(|press| &press.call.name))
    });
    let walking = frames.filter(|held| held.clone().any(|name| is_move(game, name)));
    let is_open = tracks.iter().all(|track| track.state(0).terrain().blocked.is_empty());
    let down = |counts: &dyn Fn(&Name) -> bool| share(walking.clone(), |mut held| held.any(counts));
    // A key for what is reached is also down as a walk ends, but not for most of the way.
    is_open
        && (down(&|it| is_more(it) && !follows_a_walk(it)) >= ON_THE_WAY || down(&is_more) > 0.5)
}

pub(super) fn is_walked(game: &Game, track: &Track<'_>) -> bool {
    track.presses.iter().any(|press| is_move(game, &press.call.name))
}

fn is_move(game: &Game, action: &Name) -> bool {
    game.controls.moves.iter().any(|it| it.action == *action)
}

fn follows_keys(game: &Game, tracks: &[Track<'_>]) -> bool {
    let frames = tracks.iter().flat_map(|track| track.active().map(move |entry| (track, entry)));
    let agreement = frames.filter_map(|(track, entry)| {
        let heading = game.controls.heading_of(track.entity(entry)?);
        let pushes = game
            .controls
            .moves
            .iter()
            .map(|it| it.direction(heading) * super::controls::amount_in(it, track, entry));
        let (push, moved) = (pushes.sum::<Vector>(), track.displacement(entry)?);
        (moved != Vector::ZERO && push != Vector::ZERO).then(|| push.dot(moved))
    });
    share(agreement, |along| along > 0.0) >= MIN_FOLLOWING_KEYS
}

/// The distance that the actor usually covers from one entry to the next.
fn stride(game: &Game, track: &Track<'_>) -> f64 {
    let steps = || {
        track
            .active()
            .filter_map(|entry| track.displacement(entry))
            .map(Vector::length)
            .filter(|it| *it > 0.0)
    };
    game.controls.cell.unwrap_or_else(|| crate::learn::median(steps().collect()))
}

/// The cells that the actor passed, which off a grid are a few strides wide.
fn cells(game: &Game, track: &Track<'_>, entries: std::ops::Range<usize>) -> Vec<[i32; 2]> {
    let tick_length = track.time(1) - track.time(0);
    let width = game
        .controls
        .cell
        .unwrap_or((3.0 * game.controls.speed * tick_length).max(f64::MIN_POSITIVE));
    let lattice = Lattice::through(
        track.position(entries.start).filter(|_| game.controls.cell.is_some()).unwrap_or_default(),
        width,
    );
    let mut cells: Vec<_> = (entries.start..=entries.end)
        .filter_map(|it| track.position(it))
        .map(|it| lattice.cell(it))
        .collect();
    cells.dedup();
    cells
}

fn steps_without_loops(cells: Vec<[i32; 2]>) -> usize {
    let last: BTreeMap<[i32; 2], usize> = cells.iter().copied().zip(0..).collect();
    std::iter::successors(Some(0), |index| cells.get(*index).map(|cell| last[cell] + 1))
        .count()
        .saturating_sub(2)
}

/// The skill that approaches a target in this stance, and then gives `then`.
fn skill_for<'a>(
    game: &'a Game,
    candidate: &TargetCandidate,
    then: Option<&Name>,
) -> Option<&'a ActionType> {
    game.actions.iter().find(|action| {
        let Some(Skill::Go { stance, then: own, .. }) = &action.skill else { return false };
        let takes_position =
            action.params.first().is_some_and(|param| param.kind == ParamType::Position);
        let stands_so = match (stance, candidate.stance) {
            (Stance::Within(reach), Stance::Within(distance)) => {
                game.controls.cell.is_none() || then.is_none() || distance <= *reach
            }
            (stance, other) => *stance == other,
        };
        own.as_ref() == then
            && stands_so
            && takes_position == candidate.target.as_ref().is_some_and(|it| it.as_point().is_some())
    })
}

/// Cuts a track into orders: one for each walk that ends in an arrival, and one for each press that
/// needs no walk.
fn orders(game: &Game, track: &Track<'_>, arrivals: &[Arrival]) -> Vec<LiftedOrder> {
    let (mut orders, mut free) = (Vec::new(), 0);
    let taken_over = first_entry(track.trace);
    for arrival in arrivals {
        // In a correction, the walk before the take-over was the library's and not the author's.
        if arrival.at > taken_over {
            free = taken_over.max(free);
        }
        let press = arrival.press.map(|press| &track.presses[press]);
        let skill = |then: Option<&Name>, candidates: &[TargetCandidate]| {
            let suited =
                candidates.iter().filter_map(|it| Some((skill_for(game, it, then)?, it.clone())));
            suited.rev().max_by_key(|(_, candidate)| candidate.salience)
        };
        let with_press = press.and_then(|press| skill(Some(&press.call.name), &arrival.candidates));
        let is_plain_walk = with_press.is_none();
        if let Some((skill, candidate)) = with_press.or_else(|| skill(None, &arrival.stops)) {
            let exists = |entry: &usize| {
                candidate
                    .target
                    .as_ref()
                    .and_then(Value::as_text)
                    .is_none_or(|id| track.state(*entry).entity(id).is_some())
            };
            let is_walking =
                |entry: &usize| track.held(*entry).any(|it| is_move(game, &it.call.name));
            let start = (free..arrival.at).filter(is_walking).find(exists).unwrap_or(arrival.at);
            let own_press = press.filter(|_| !is_plain_walk);
            let end = own_press.map_or(arrival.at, |press| press.end);
            let before = track.presses.partition_point(|it| it.start < arrival.at);
            let mut keys: Vec<usize> =
                (0..before).rev().take_while(|it| track.presses[*it].end > free).collect();
            keys.reverse();
            keys.extend(arrival.press.filter(|_| !is_plain_walk));
            let has_moved =
                || (start..end).any(|entry| track.position(entry) != track.position(end));
            if start < end && !keys.is_empty() && (own_press.is_some() || has_moved()) {
                let args = candidate
                    .target
                    .iter()
                    .chain(own_press.iter().flat_map(|it| &it.call.args))
                    .cloned()
                    .collect();
                let is_position =
                    candidate.target.as_ref().is_some_and(|target| target.as_point().is_some());
                let is_deliberate = !is_position || !is_walking(&arrival.at);
                orders.push(LiftedOrder {
                    call: Call::new(&skill.name, args),
                    start,
                    end,
                    keys,
                    is_deliberate,
                });
                free = end;
            }
        }
        if let Some((index, press)) = arrival.press.zip(press).filter(|_| is_plain_walk) {
            let (start, end) = (press.start, press.end);
            orders.push(LiftedOrder {
                call: press.call.clone(),
                start,
                end,
                keys: vec![index],
                is_deliberate: false,
            });
            free = end;
        }
    }
    orders
}
