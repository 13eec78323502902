//! A* on the grid. A step changes the estimate of a whole path by 0 or 2, so two stacks do a heap's
//! work.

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
    best: Vec<Node>,
    worse: Vec<Node>,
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
        let (visits, best, worse) = (&mut self.visits[..], &mut self.best, &mut self.worse);
        let obstacles = &world.obstacles[..visits.len()];
        for cell in closed.iter().chain([&from]) {
            visits[ground.slot(*cell)] = stamp;
        }
        let mut node = Node { cell: from, length: 0, first: None };
        let mut nearest = (node, from.steps_to(goal));
        best.clear();
        worse.clear();
        loop {
            let (cell, slot) = (node.cell, ground.slot(node.cell));
            let visit = stamp | Visit::from(node.length);
            // The last step toward the goal would be the top of `best`, and is taken without going
            // through it.
            let mut ahead = None;
            if visit <= visits[slot] {
                let away = cell.steps_to(goal);
                if away <= 2 * range && cell.reaches(goal, range) {
                    return node.route(true);
                }
                if away < nearest.1 {
                    nearest = (node, away);
                }
                let ways = [
                    (Direction::Up, slot - row, goal.y < cell.y),
                    (Direction::Right, slot + 1, goal.x > cell.x),
                    (Direction::Down, slot + row, goal.y > cell.y),
                    (Direction::Left, slot - 1, goal.x < cell.x),
                ];
                for (way, slot, is_toward) in ways {
                    if visit + 1 < visits[slot] && obstacles[slot] & blocking == 0 {
                        visits[slot] = visit + 1;
                        let next = Node {
                            cell: cell.toward(way),
                            length: node.length + 1,
                            first: node.first.or(Some(way)),
                        };
                        if !is_toward {
                            worse.push(next);
                        } else if let Some(earlier) = ahead.replace(next) {
                            best.push(earlier);
                        }
                    }
                }
            }
            if ahead.is_none() && best.is_empty() {
                std::mem::swap(best, worse);
            }
            match ahead.or_else(|| best.pop()) {
                Some(next) => node = next,
                None => return nearest.0.route(false),
            }
        }
    }
}
