//! The functions that adapt a demonstrated position to the current level: `inward`, `between` and
//! `free`.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{
    Context,
    reads::{EVERYONE, POSITION, PRESENCE, TERRAIN},
};
use crate::game::{Metric, Point, State};

/// Bounds the search for a free cell, on open ground as on a very large map.
const MAX_CELLS: usize = 20_000;
/// The cost, in steps from the wanted cell, of each free neighbour that a cell lacks.
const CRAMPED_PENALTY: f64 = 0.75;

type Cells = FxHashSet<[i32; 2]>;

/// As [`inward_signs`], and tells the tracker what that reads.
pub(super) fn inward(context: &Context<'_>, from: Point) -> [f64; 2] {
    context.note(EVERYONE, TERRAIN);
    if context.state.terrain().size.is_none() {
        for part in [PRESENCE, POSITION] {
            context.note(EVERYONE, part);
        }
    }
    inward_signs(context.state, from)
}

/// For each axis, the sign that leads from `from` toward the middle of the world.
pub fn inward_signs(state: &State, from: Point) -> [f64; 2] {
    let middle = match state.terrain().size {
        Some([width, height]) => {
            Point::new((f64::from(width) - 1.0) / 2.0, (f64::from(height) - 1.0) / 2.0)
        }
        None => {
            let points: Vec<Point> =
                state.of_kind(None).filter_map(|entity| entity.position).collect();
            let mean = |axis: fn(&Point) -> f64| {
                points.iter().map(axis).sum::<f64>() / points.len().max(1) as f64
            };
            Point::new(mean(|point| point.x), mean(|point| point.y))
        }
    };
    [from.x <= middle.x, from.y <= middle.y].map(|ahead| if ahead { 1.0 } else { -1.0 })
}

/// The point `share` of the way from `a` to `b`. It is rounded to a cell if both are cells.
pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    let whole = a.is_whole() && b.is_whole();
    let mix =
        |a: f64, b: f64| if whole { (a + (b - a) * share).round() } else { a + (b - a) * share };
    Point { x: mix(a.x, b.x), y: mix(a.y, b.y), z: mix(a.z, b.z) }
}

fn neighbours([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [
        [x, y.saturating_sub(1)],
        [x.saturating_add(1), y],
        [x, y.saturating_add(1)],
        [x.saturating_sub(1), y],
    ]
}

/// The cells that other entities stand on, or that a teammate's action is heading for.
fn taken(context: &Context<'_>) -> Cells {
    let others = context
        .each(None, Some(POSITION))
        .filter(|entity| context.actor.is_none_or(|actor| actor.id != entity.id));
    let promised =
        context.teammates().flat_map(|mate| &mate.action.args).filter_map(|arg| arg.as_point());
    others.filter_map(|entity| entity.position).chain(promised).map(Point::cell).collect()
}

/// How many of a cell's four neighbours are free; `None` if it is not free itself.
pub fn free_neighbours(context: &Context<'_>, cell: [i32; 2]) -> Option<usize> {
    room(context.state, &taken(context), cell)
}

fn room(state: &State, taken: &Cells, cell: [i32; 2]) -> Option<usize> {
    let is_free = |cell: &[i32; 2]| state.terrain().is_open(*cell) && !taken.contains(cell);
    is_free(&cell).then(|| neighbours(cell).iter().filter(|cell| is_free(cell)).count())
}

/// The best free cell that the actor can walk to. A cell costs its distance from `wanted`, plus a
/// penalty if it has fewer than `wanted_room` free neighbours.
pub(super) fn free(context: &Context<'_>, wanted: Point, wanted_room: f64) -> Option<Point> {
    context.note(EVERYONE, TERRAIN);
    let search =
        FreeCellSearch { state: context.state, taken: taken(context), wanted, wanted_room };
    let (least, unwalled) = search.run(None)?;
    match context
        .actor
        .and_then(|actor| actor.position)
        .filter(|_| !context.state.terrain().blocked.is_empty())
    {
        Some(actor) => search
            .run(Some(Walk { from: actor, least, otherwise: unwalled }))
            .map(|(_, point)| point),
        None => Some(unwalled),
    }
}

struct FreeCellSearch<'a> {
    state: &'a State,
    taken: Cells,
    wanted: Point,
    wanted_room: f64,
}

/// A second search, which starts from the actor and does not cross walls.
#[derive(Clone, Copy)]
struct Walk {
    from: Point,
    /// The cost of the best cell when walls are ignored, which is a lower bound.
    least: f64,
    /// That cell. It is the answer if this search hits [`MAX_CELLS`] before it gets near.
    otherwise: Point,
}

impl FreeCellSearch<'_> {
    /// Searches breadth first for the best cell, and returns it with its cost. Without `walk` it
    /// starts at the wanted cell and ignores walls.
    fn run(&self, walk: Option<Walk>) -> Option<(f64, Point)> {
        let (terrain, wanted) = (self.state.terrain(), self.wanted);
        let mut start = walk.map_or(wanted, |walk| walk.from).cell();
        if let Some([width, height]) = terrain.size {
            start = [start[0].clamp(0, width.max(1) - 1), start[1].clamp(0, height.max(1) - 1)];
        }
        let (mut seen, mut queue) = (Cells::from_iter([start]), VecDeque::from([start]));
        let mut best: Option<(f64, Point)> = None;
        while let Some(cell) = queue.pop_front() {
            let point = Point { z: wanted.z, ..Point::new(cell[0], cell[1]) };
            let away = Metric::Steps.between(point, wanted);
            let is_final = |least: f64| {
                walk.map_or(least == 0.0 || away > least + 1.0, |walk| least <= walk.least)
            };
            if seen.len() > MAX_CELLS || best.is_some_and(|(least, _)| is_final(least)) {
                break;
            }
            if best.is_none_or(|(least, _)| away < least)
                && let Some(room) = room(self.state, &self.taken, cell)
            {
                let cost = away + CRAMPED_PENALTY * (self.wanted_room - room as f64).max(0.0);
                best = best.filter(|(least, _)| *least <= cost).or(Some((cost, point)));
            }
            for next in neighbours(cell) {
                if !seen.contains(&next) && (walk.is_none() || terrain.is_open(next)) {
                    seen.insert(next);
                    queue.push_back(next);
                }
            }
        }
        let is_cut_short =
            seen.len() > MAX_CELLS && !neighbours(wanted.cell()).iter().any(|it| seen.contains(it));
        walk.filter(|_| is_cut_short).map(|walk| (walk.least, walk.otherwise)).or(best)
    }
}
