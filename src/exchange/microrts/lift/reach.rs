use std::collections::VecDeque;

use crate::sandbox::rts::{Cell, Direction, Ground};

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ways(u8);

impl Ways {
    pub fn has(self, way: Direction) -> bool {
        self.0 & 1 << way as u8 != 0
    }
}

/// From one cell to every other: how far it is, and all the first steps of the shortest paths. One search thus tests a
/// step against any number of goals, whichever way a bot breaks its ties.
pub(super) struct Reach<'a> {
    ground: &'a Ground,
    /// Row by row.
    cells: Vec<Option<(i32, Ways)>>,
}

impl<'a> Reach<'a> {
    pub fn from(start: Cell, ground: &'a Ground, is_open: impl Fn(Cell) -> bool) -> Self {
        let place = |cell: Cell| (cell.y * ground.width() + cell.x) as usize;
        let mut cells = vec![None; (ground.width() * ground.height()) as usize];
        cells[place(start)] = Some((0, Ways::default()));
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            let Some((length, ways)) = cells[place(cell)] else { continue };
            for way in Direction::ALL.into_iter().filter(|way| ground.contains(cell.toward(*way))) {
                let (next, ways) = (cell.toward(way), if length == 0 { Ways(1 << way as u8) } else { ways });
                match &mut cells[place(next)] {
                    Some((known, others)) if *known == length + 1 => others.0 |= ways.0,
                    unseen @ None if is_open(next) => {
                        *unseen = Some((length + 1, ways));
                        queue.push_back(next);
                    }
                    _ => {}
                }
            }
        }
        Self { ground, cells }
    }

    /// The first steps of the shortest paths to within range of a goal; `None` if there is no path.
    pub fn ways_to(&self, goal: Cell, range: i32) -> Option<Ways> {
        let [low, high] = [-range, range].map(|by| self.ground.clamp(Cell::new(goal.x + by, goal.y + by)));
        let around = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)));
        let reached = around
            .filter(|cell| cell.reaches(goal, range))
            .filter_map(|cell| self.cells[(cell.y * self.ground.width() + cell.x) as usize]);
        let least = reached.clone().map(|(length, _)| length).min()?;
        Some(Ways(reached.filter(|(length, _)| *length == least).fold(0, |all, (_, ways)| all | ways.0)))
    }
}
