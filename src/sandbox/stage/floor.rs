//! The ground plan, which never changes while a scene plays, and the way across it.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Kind, Piece};
use crate::game::{Terrain, limits};

pub type Cell = [i32; 2];

/// Nothing lies at or beyond this many cells from the corner.
pub const LONGEST_SIDE: i32 = limits::SCENE_SIDE.max as i32;

/// A search for a way gives up after this many cells.
const MAX_VISITS: usize = 200_000;

const AROUND: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Area {
    pub at: Cell,
    pub size: [i32; 2],
}

impl Area {
    pub fn of(cell: Cell) -> Self {
        Self { at: cell, size: [1, 1] }
    }

    /// Whether it has cells, and all of them are where a scene can be.
    pub fn is_valid(self) -> bool {
        (0..2).all(|axis| {
            (0..LONGEST_SIDE).contains(&self.at[axis])
                && (1..=LONGEST_SIDE - self.at[axis]).contains(&self.size[axis])
        })
    }

    pub fn centre(self) -> Cell {
        [0, 1].map(|axis| self.at[axis] + (self.size[axis] - 1) / 2)
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.gap(cell) == [0, 0]
    }

    /// How far a cell lies outside, along each axis.
    pub fn gap(self, cell: Cell) -> [i32; 2] {
        [0, 1].map(|axis| {
            (self.at[axis] - cell[axis])
                .max(cell[axis] - (self.at[axis] + self.size[axis] - 1))
                .max(0)
        })
    }

    /// Whether a cell is within so many cells of it. A reach of 1 takes in the corners.
    pub fn reaches(self, cell: Cell, reach: i32) -> bool {
        let [across, down] = self.gap(cell);
        across * across + down * down <= reach * reach + reach
    }

    #[must_use]
    pub fn grown(self, by: i32) -> Self {
        Self { at: self.at.map(|at| at - by), size: self.size.map(|size| size + 2 * by) }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.size[1])
            .flat_map(move |y| (0..self.size[0]).map(move |x| [self.at[0] + x, self.at[1] + y]))
    }
}

/// What lies at one cell. Doors and rooms are given by their indices in the scene's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ground {
    #[default]
    Wall,
    Door(u32),
    Floor {
        room: u32,
        solid: bool,
    },
}

#[derive(Debug, Default)]
pub(super) struct Floor {
    size: [i32; 2],
    cells: Vec<Ground>,
}

impl Floor {
    /// Builds the floor plan, and calls `misplaced` with each piece that does not fit and the
    /// reason.
    pub fn lay(pieces: &[Piece], mut misplaced: impl FnMut(usize, String)) -> Self {
        let placed = |wanted: fn(Kind) -> bool| {
            let all = (0u32..).zip(pieces).filter(move |(_, piece)| wanted(piece.kind));
            all.filter_map(|(index, piece)| {
                Some((index, piece, piece.area().filter(|area| area.is_valid())?))
            })
        };
        let rooms = || placed(|kind| kind == Kind::Room);
        let size = [0, 1].map(|axis| {
            rooms().map(|(.., area)| area.at[axis] + area.size[axis] + 1).max().unwrap_or(0)
        });
        let mut floor = Self { size, cells: vec![Ground::Wall; (size[0] * size[1]) as usize] };
        for (room, _, area) in rooms() {
            match area.cells().find_map(|cell| floor.room(cell)) {
                Some(other) => misplaced(
                    room as usize,
                    format!("it overlaps the room {}", pieces[other as usize].id),
                ),
                None => {
                    for cell in area.cells() {
                        floor.set(cell, Ground::Floor { room, solid: false });
                    }
                }
            }
        }
        for (door, _, Area { at, .. }) in placed(|kind| kind == Kind::Door) {
            match floor.ground(at) {
                Ground::Door(other) => {
                    misplaced(door as usize, format!("{} is there too", pieces[other as usize].id))
                }
                Ground::Wall if floor.sides(at).is_some() => floor.set(at, Ground::Door(door)),
                _ => misplaced(
                    door as usize,
                    format!("{at:?} is not in a wall, one cell thick, between two rooms"),
                ),
            }
        }
        for (index, piece, area) in placed(Kind::is_furniture) {
            let room = floor
                .room(area.at)
                .filter(|room| area.cells().all(|cell| floor.room(cell) == Some(*room)));
            match room {
                None => misplaced(
                    index as usize,
                    format!("at {:?} it does not stand within one room", area.at),
                ),
                Some(_) if !piece.is_solid() => {}
                Some(room) => match area.cells().find(|cell| !floor.is_clear(*cell)) {
                    Some(cell) => {
                        misplaced(index as usize, format!("other furniture stands at {cell:?}"))
                    }
                    None => {
                        for cell in area.cells() {
                            floor.set(cell, Ground::Floor { room, solid: true });
                        }
                    }
                },
            }
        }
        floor
    }

    fn index(&self, [x, y]: Cell) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (y * self.size[0] + x) as usize)
    }

    fn set(&mut self, cell: Cell, ground: Ground) {
        if let Some(index) = self.index(cell) {
            self.cells[index] = ground;
        }
    }

    pub fn ground(&self, cell: Cell) -> Ground {
        self.index(cell).map_or(Ground::Wall, |index| self.cells[index])
    }

    pub fn room(&self, cell: Cell) -> Option<u32> {
        if let Ground::Floor { room, .. } = self.ground(cell) { Some(room) } else { None }
    }

    /// Floor with no furniture on it.
    pub fn is_clear(&self, cell: Cell) -> bool {
        matches!(self.ground(cell), Ground::Floor { solid: false, .. })
    }

    /// The two rooms that a door at this cell would join.
    pub fn sides(&self, [x, y]: Cell) -> Option<[u32; 2]> {
        let across =
            |[dx, dy]: Cell| Some([self.room([x - dx, y - dy])?, self.room([x + dx, y + dy])?]);
        across([1, 0]).or_else(|| across([0, 1]))
    }

    /// Furniture and the walls that touch a room. The emptiness beyond is left out, since it can be
    /// vast.
    pub fn terrain(&self, pieces: &[Piece]) -> Terrain {
        let rooms = pieces.iter().filter(|piece| piece.kind == Kind::Room).filter_map(Piece::area);
        let blocks = |cell: &Cell| {
            matches!(self.ground(*cell), Ground::Wall | Ground::Floor { solid: true, .. })
        };
        let cells =
            rooms.flat_map(|area| area.grown(1).cells()).filter(|cell| self.index(*cell).is_some());
        Terrain { size: Some(self.size), blocked: cells.filter(blocks).collect() }
    }

    /// The shortest way to a cell within `near` that `is_goal`, last step first. It cuts no corner.
    pub fn route(
        &self,
        from: Cell,
        near: Area,
        is_goal: impl Fn(Cell) -> bool,
        passes: impl Fn(u32) -> bool,
    ) -> Option<Vec<Cell>> {
        let estimate = |cell: Cell| {
            let [across, down] = near.gap(cell);
            10 * across.max(down) + 4 * across.min(down)
        };
        let mut reached = FxHashMap::from_iter([(from, (0, from))]);
        let mut open = BinaryHeap::from([(Reverse(estimate(from)), 0, from)]);
        while let Some((_, cost, cell)) = open.pop().filter(|_| reached.len() < MAX_VISITS) {
            if is_goal(cell) {
                let back = std::iter::successors(Some(cell), |cell| {
                    reached.get(cell).map(|(_, before)| *before)
                });
                return Some(back.take_while(|cell| *cell != from).collect());
            }
            for [dx, dy] in AROUND {
                let (next, slanted) = ([cell[0] + dx, cell[1] + dy], dx != 0 && dy != 0);
                let can = match self.ground(next) {
                    Ground::Floor { solid: false, .. } => {
                        !slanted
                            || (self.is_clear([next[0], cell[1]])
                                && self.is_clear([cell[0], next[1]]))
                    }
                    Ground::Door(door) => !slanted && passes(door),
                    _ => false,
                };
                let cost = cost + if slanted { 14 } else { 10 };
                if can && reached.get(&next).is_none_or(|(known, _)| cost < *known) {
                    reached.insert(next, (cost, cell));
                    open.push((Reverse(cost + estimate(next)), cost, next));
                }
            }
        }
        None
    }
}
