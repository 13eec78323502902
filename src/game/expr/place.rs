//! Positions: carrying one over from the level where it was shown to the level at hand.

use std::collections::{HashSet, VecDeque};

use super::Context;
use crate::game::{Metric, Point, State};

/// Bounds the search for a free cell, on open ground as on a very large map.
const MOST_CELLS: usize = 20_000;
/// How many steps from the wanted cell one missing open neighbour is worth.
const CRAMPED: f64 = 0.75;

/// For each axis, the sign that leads from `from` toward the middle of the world.
pub fn inward_signs(state: &State, from: Point) -> [f64; 2] {
    let middle = match state.terrain().size {
        Some([width, height]) => Point::new(f64::from(width - 1) / 2.0, f64::from(height - 1) / 2.0),
        None => {
            let points: Vec<Point> = state.of_kind(None).filter_map(|entity| entity.position).collect();
            let mean = |axis: fn(&Point) -> f64| points.iter().map(axis).sum::<f64>() / points.len().max(1) as f64;
            Point::new(mean(|point| point.x), mean(|point| point.y))
        }
    };
    [from.x <= middle.x, from.y <= middle.y].map(|ahead| if ahead { 1.0 } else { -1.0 })
}

/// Between two cells lies a cell.
pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    let whole = a.is_whole() && b.is_whole();
    let mix = |a: f64, b: f64| if whole { (a + (b - a) * share).round() } else { a + (b - a) * share };
    Point { x: mix(a.x, b.x), y: mix(a.y, b.y), z: mix(a.z, b.z) }
}

fn neighbours([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [[x, y.saturating_sub(1)], [x.saturating_add(1), y], [x, y.saturating_add(1)], [x.saturating_sub(1), y]]
}

/// The cells that others stand on, or that a team-mate's action is bound for.
fn taken(context: &Context<'_>) -> HashSet<[i32; 2]> {
    let others = context.state.of_kind(None).filter(|entity| context.actor.is_none_or(|actor| actor.id != entity.id));
    let promised = context.mates().flat_map(|mate| &mate.action.args).filter_map(|arg| arg.as_point());
    others.filter_map(|entity| entity.position).chain(promised).map(Point::cell).collect()
}

/// How many of a cell's four neighbours are free; `None` if it is not free itself.
pub fn elbow_room(context: &Context<'_>, cell: [i32; 2]) -> Option<usize> {
    room(context.state, &taken(context), cell)
}

fn room(state: &State, taken: &HashSet<[i32; 2]>, cell: [i32; 2]) -> Option<usize> {
    let is_free = |cell: &[i32; 2]| state.terrain().is_open(*cell) && !taken.contains(cell);
    is_free(&cell).then(|| neighbours(cell).iter().filter(|cell| is_free(cell)).count())
}

/// The free cell that best combines lying near `wanted` with having `wanted_room` free neighbours, among those that
/// walls do not keep the actor from.
pub(super) fn free(context: &Context<'_>, wanted: Point, wanted_room: f64) -> Option<Point> {
    let walled = !context.state.terrain().blocked.is_empty();
    spread(context, context.actor.and_then(|actor| actor.position).filter(|_| walled), wanted, wanted_room)
}

fn spread(context: &Context<'_>, actor: Option<Point>, wanted: Point, wanted_room: f64) -> Option<Point> {
    let (state, taken) = (context.state, taken(context));
    let mut start = actor.unwrap_or(wanted).cell();
    if let Some([width, height]) = state.terrain().size {
        start = [start[0].min(width - 1).max(0), start[1].min(height - 1).max(0)];
    }
    // Spreading from the actor stays on its side of the walls. Otherwise it spreads from the wanted cell, and can
    // stop as soon as no farther cell could win.
    let from_actor = actor.is_some();
    let (mut seen, mut queue) = (HashSet::from([start]), VecDeque::from([start]));
    let mut best: Option<(f64, Point)> = None;
    while let Some(cell) = queue.pop_front() {
        let point = Point { z: wanted.z, ..Point::new(cell[0], cell[1]) };
        let away = Metric::Steps.between(point, wanted);
        if seen.len() > MOST_CELLS || best.is_some_and(|(least, _)| least == 0.0 || (!from_actor && away > least + 1.0))
        {
            break;
        }
        if best.is_none_or(|(least, _)| away < least)
            && let Some(room) = room(state, &taken, cell)
        {
            let misfit = away + CRAMPED * (wanted_room - room as f64).max(0.0);
            best = best.filter(|(least, _)| *least <= misfit).or(Some((misfit, point)));
        }
        let passable = |cell: &[i32; 2]| !from_actor || state.terrain().is_open(*cell);
        queue.extend(neighbours(cell).into_iter().filter(|cell| passable(cell) && seen.insert(*cell)));
    }
    // The bound ended the search before it got there.
    if from_actor && seen.len() > MOST_CELLS && !neighbours(wanted.cell()).iter().any(|cell| seen.contains(cell)) {
        return spread(context, None, wanted, wanted_room);
    }
    best.map(|(_, point)| point)
}
