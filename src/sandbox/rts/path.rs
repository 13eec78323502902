//! A* on the grid. A step toward the goal leaves the estimate of a whole path as it is, and any
//! other raises it by 2. So a stack does a heap's work, and the other steps are only looked at once
//! it is empty, which in most searches is never.

use super::{Cell, Direction, World, world::obstacle};

/// How a search treats units that can move, and the cells that they are moving to.
#[derive(Clone, Copy, Debug)]
pub enum Crowd<'a> {
    /// As walls, and these further cells too.
    Avoid(&'a [Cell]),
    /// As if they will have left in time.
    Ignore,
}

/// A shortest way to a goal or, where there is none, to the reachable cell that is nearest to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// `None` if the route ends where it starts.
    pub first: Option<Direction>,
    pub length: i32,
    /// Whether it ends within range of the goal.
    pub arrives: bool,
}

/// The length of the shortest known path to a cell in the low half, and in the high half a stamp
/// that falls with each search. A value left by an earlier search is thus greater than any current
/// one, so the table never needs clearing.
type Visit = u64;

#[derive(Clone, Copy, Debug)]
struct Node {
    cell: Cell,
    slot: u32,
    length: u32,
    first: Option<Direction>,
}

impl Node {
    fn route(self, arrives: bool) -> Route {
        Route { first: self.first, length: self.length as i32, arrives }
    }
}

/// Keeps its tables from one search to the next, so that a search allocates and clears nothing.
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    visits: Vec<Visit>,
    stamp: u32,
    /// The nodes with the least estimate.
    best: Vec<Node>,
    /// Those from which only the steps toward the goal have been taken.
    expanded: Vec<Node>,
}

impl Pathfinder {
    /// The way from a cell to any within `range` of `goal`. Both cells must be in the map.
    pub fn route(
        &mut self,
        world: &World,
        from: Cell,
        goal: Cell,
        range: i32,
        crowd: Crowd<'_>,
    ) -> Route {
        let ground = &**world.ground();
        if self.visits.len() != ground.slots() || self.stamp == 0 {
            (self.visits, self.stamp) = (vec![Visit::MAX; ground.slots()], u32::MAX);
        }
        self.stamp -= 1;
        let (stamp, row) = (Visit::from(self.stamp) << 32, ground.slot(Cell::new(-1, 0)));
        let (blocking, closed) = match crowd {
            Crowd::Avoid(cells) => (u8::MAX, cells),
            Crowd::Ignore => (obstacle::WALL | obstacle::FIXTURE, &[][..]),
        };
        let (visits, best, expanded) = (&mut self.visits[..], &mut self.best, &mut self.expanded);
        let obstacles = &world.obstacles[..visits.len()];
        for cell in closed.iter().chain([&from]) {
            visits[ground.slot(*cell)] = stamp;
        }
        let step = |visits: &mut [Visit], node: Node, way: Direction| {
            let slot = match way {
                Direction::Up => node.slot as usize - row,
                Direction::Right => node.slot as usize + 1,
                Direction::Down => node.slot as usize + row,
                Direction::Left => node.slot as usize - 1,
            };
            let (length, first) = (node.length + 1, node.first.or(Some(way)));
            let visit = stamp | Visit::from(length);
            (visit < visits[slot] && obstacles[slot] & blocking == 0).then(|| {
                visits[slot] = visit;
                Node { cell: node.cell.toward(way), slot: slot as u32, length, first }
            })
        };
        let mut node = Node { cell: from, slot: ground.slot(from) as u32, length: 0, first: None };
        let mut nearest = (node, from.steps_to(goal));
        best.clear();
        expanded.clear();
        loop {
            let away = node.cell.steps_to(goal);
            if away <= 2 * range && node.cell.reaches(goal, range) {
                return node.route(true);
            }
            if away < nearest.1 {
                nearest = (node, away);
            }
            expanded.push(node);
            // The last step toward the goal would be the top of `best`, and is taken without going
            // through it.
            let mut ahead = None;
            for (way, is_toward) in ways(node.cell, goal) {
                if is_toward
                    && let Some(next) = step(visits, node, way)
                    && let Some(earlier) = ahead.replace(next)
                {
                    best.push(earlier);
                }
            }
            if ahead.is_none() && best.is_empty() {
                for node in expanded.drain(..) {
                    for (way, is_toward) in ways(node.cell, goal) {
                        if !is_toward && let Some(next) = step(visits, node, way) {
                            best.push(next);
                        }
                    }
                }
            }
            match ahead.or_else(|| best.pop()) {
                Some(next) => node = next,
                None => return nearest.0.route(false),
            }
        }
    }
}

/// Each direction, and whether it leads toward the goal.
#[inline]
fn ways(cell: Cell, goal: Cell) -> [(Direction, bool); 4] {
    [
        (Direction::Up, goal.y < cell.y),
        (Direction::Right, goal.x > cell.x),
        (Direction::Down, goal.y > cell.y),
        (Direction::Left, goal.x < cell.x),
    ]
}
