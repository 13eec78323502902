//! A* on the grid. A step changes the estimate of a whole path by 0 or 2, so two stacks do a heap's work.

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

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    search: u32,
    length: i32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    cell: Cell,
    length: i32,
    first: Option<Direction>,
}

/// Keeps its tables from one search to the next, so that a search allocates and clears nothing.
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    visits: Vec<Visit>,
    search: u32,
    best: Vec<Node>,
    worse: Vec<Node>,
}

impl Pathfinder {
    /// The way from a cell to any within `range` of `goal`. Both cells must be in the map.
    pub fn route(&mut self, world: &World, from: Cell, goal: Cell, range: i32, crowd: Crowd<'_>) -> Route {
        let ground = &**world.ground();
        self.search = self.search.wrapping_add(1);
        if self.visits.len() != ground.slots() || self.search == 0 {
            (self.visits, self.search) = (vec![Visit::default(); ground.slots()], 1);
        }
        let search = self.search;
        let (blocking, closed) = match crowd {
            Crowd::Avoid(cells) => (u8::MAX, cells),
            Crowd::Ignore => (obstacle::WALL | obstacle::FIXTURE, &[][..]),
        };
        for cell in closed.iter().chain([&from]) {
            self.visits[ground.slot(*cell)] = Visit { search, length: 0 };
        }
        let mut nearest = Node { cell: from, length: 0, first: None };
        self.best.clear();
        self.worse.clear();
        self.best.push(nearest);
        loop {
            let Some(node) = self.best.pop() else {
                if self.worse.is_empty() {
                    return Route { first: nearest.first, length: nearest.length, arrives: false };
                }
                std::mem::swap(&mut self.best, &mut self.worse);
                continue;
            };
            if node.length > self.visits[ground.slot(node.cell)].length {
                continue;
            }
            if node.cell.reaches(goal, range) {
                return Route { first: node.first, length: node.length, arrives: true };
            }
            let away = node.cell.steps_to(goal);
            if away < nearest.cell.steps_to(goal) {
                nearest = node;
            }
            for direction in Direction::ALL {
                let (cell, length) = (node.cell.toward(direction), node.length + 1);
                let slot = ground.slot(cell);
                let visit = &mut self.visits[slot];
                if world.obstacles[slot] & blocking == 0 && (visit.search != search || length < visit.length) {
                    *visit = Visit { search, length };
                    let stack = if cell.steps_to(goal) < away { &mut self.best } else { &mut self.worse };
                    stack.push(Node { cell, length, first: node.first.or(Some(direction)) });
                }
            }
        }
    }
}
