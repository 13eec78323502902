use smallvec::SmallVec;

use crate::sandbox::rts::{Cell, Direction, Ground, World};

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct DirectionSet(u8);

impl DirectionSet {
    pub fn has(self, way: Direction) -> bool {
        self.0 & 1 << way as u8 != 0
    }
}

/// A breadth-first search from one cell that finds all first steps of the shortest paths to others.
/// One search thus tests a step against any number of goals, however a bot breaks its ties. It
/// expands no further than those goals need.
pub(super) struct PathSearch<'a> {
    world: &'a World,
    is_open: fn(&World, Cell) -> bool,
    /// Row by row: zero, or else the cell's rank above four bits of [`DirectionSet`]. The start's
    /// rank is 1.
    cells: Vec<u32>,
    /// The cells that were reached last, and their rank.
    front: Vec<Cell>,
    rank: u32,
    spare: Vec<Cell>,
}

const WAY_BITS: u32 = 4;
const WAYS: u32 = (1 << WAY_BITS) - 1;
const TAKEN: u32 = u32::MAX;

impl<'a> PathSearch<'a> {
    /// Over the open cells that are not `taken`.
    pub fn from(
        start: Cell,
        world: &'a World,
        is_open: fn(&World, Cell) -> bool,
        taken: &[Cell],
    ) -> Self {
        let ground = world.ground();
        let mut cells = vec![0; (ground.width() * ground.height()) as usize];
        for cell in taken.iter().filter(|cell| ground.contains(**cell)) {
            cells[index_of(ground, *cell)] = TAKEN;
        }
        cells[index_of(ground, start)] = 1 << WAY_BITS;
        Self { world, is_open, cells, front: vec![start], rank: 1, spare: Vec::new() }
    }

    fn spread(&mut self) {
        let (ground, rank) = (self.world.ground(), self.rank + 1);
        std::mem::swap(&mut self.front, &mut self.spare);
        for cell in self.spare.drain(..) {
            let ways = self.cells[index_of(ground, cell)] & WAYS;
            for way in Direction::ALL.into_iter().filter(|way| ground.contains(cell.toward(*way))) {
                let (next, ways) =
                    (cell.toward(way), if self.rank == 1 { 1 << way as u8 } else { ways });
                let known = &mut self.cells[index_of(ground, next)];
                if *known >> WAY_BITS == rank {
                    *known |= ways;
                } else if *known == 0 && (self.is_open)(self.world, next) {
                    *known = rank << WAY_BITS | ways;
                    self.front.push(next);
                }
            }
        }
        self.rank = rank;
    }

    /// The first steps of the shortest paths to within range of a goal; `None` if there is no path.
    pub fn ways_to(&mut self, goal: Cell, range: i32) -> Option<DirectionSet> {
        let ground = self.world.ground();
        let [low, high] =
            [-range, range].map(|by| ground.clamp(Cell::new(goal.x + by, goal.y + by)));
        let around = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)));
        let may_be_reached = |cell: &Cell| match self.cells[index_of(ground, *cell)] {
            0 => (self.is_open)(self.world, *cell),
            known => known != TAKEN,
        };
        let ends = around.filter(|cell| cell.reaches(goal, range)).filter(may_be_reached);
        let ends: SmallVec<[usize; 32]> = ends.map(|cell| index_of(ground, cell)).collect();
        while !ends.is_empty()
            && !self.front.is_empty()
            && ends.iter().all(|end| self.cells[*end] == 0)
        {
            self.spread();
        }
        let reached = ends.iter().map(|end| self.cells[*end]).filter(|known| *known != 0);
        let least = reached.clone().min()? >> WAY_BITS;
        let ways = reached
            .filter(|known| known >> WAY_BITS == least)
            .fold(0, |all, known| all | (known & WAYS));
        Some(DirectionSet(ways as u8))
    }
}

fn index_of(ground: &Ground, cell: Cell) -> usize {
    (cell.y * ground.width() + cell.x) as usize
}
