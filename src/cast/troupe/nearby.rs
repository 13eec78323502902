//! Finds what is near a place without looking at all of a large state.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::game::{Entity, Metric, Name, Point, State};

/// In a state with no more entities than this, looking at each is faster than a grid.
const FEW: usize = 64;

pub(super) type Found<'a> = SmallVec<[&'a Entity; 8]>;

/// Grids over the state that all characters share, each made when it is first needed.
pub(super) struct Nearby<'a> {
    common: &'a State,
    grids: Vec<Grid<'a>>,
}

struct Grid<'a> {
    kind: Option<Name>,
    side: f64,
    /// For each cell, its last entry.
    cells: FxHashMap<[i32; 2], u32>,
    /// Each with the entry before it in its cell.
    entries: Vec<(&'a Entity, Point, Option<u32>)>,
}

impl<'a> Nearby<'a> {
    pub fn new(common: &'a State) -> Self {
        Self { common, grids: Vec::new() }
    }

    /// The entities of a kind that are no farther than `reach` in a straight line, in the state's order.
    #[inline]
    pub fn within(&mut self, state: &'a State, kind: Option<&Name>, centre: Point, reach: f64) -> Found<'a> {
        let is_near = |place: Point| Metric::Straight.between(place, centre) <= reach;
        if state.entities().len() <= FEW || !std::ptr::eq(state, self.common) || !reach.is_normal() {
            return state.of_kind(kind).filter(|entity| entity.position.is_some_and(is_near)).collect();
        }
        // Cells at least as wide as the search, which therefore touches four at most.
        let grid = self.grid(kind, (2.0 * reach.abs()).log2().ceil().exp2());
        let corner = |sign: f64| cell(Point::new(centre.x + sign * reach, centre.y + sign * reach), grid.side);
        let (low, high) = (corner(-1.0), corner(1.0));
        let mut places = SmallVec::<[u32; 8]>::new();
        for cell in (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y])) {
            let chain = std::iter::successors(grid.cells.get(&cell).copied(), |at| grid.entries[*at as usize].2);
            places.extend(chain.filter(|at| is_near(grid.entries[*at as usize].1)));
        }
        places.sort_unstable();
        places.into_iter().map(|at| grid.entries[at as usize].0).collect()
    }

    fn grid(&mut self, kind: Option<&Name>, side: f64) -> &Grid<'a> {
        let known = self.grids.iter().position(|grid| grid.side == side && grid.kind.as_ref() == kind);
        let place = known.unwrap_or_else(|| {
            let mut grid = Grid { kind: kind.cloned(), side, cells: FxHashMap::default(), entries: Vec::new() };
            for (entity, place) in self.common.of_kind(kind).filter_map(|entity| Some((entity, entity.position?))) {
                let before = grid.cells.insert(cell(place, side), grid.entries.len() as u32);
                grid.entries.push((entity, place, before));
            }
            self.grids.push(grid);
            self.grids.len() - 1
        });
        &self.grids[place]
    }
}

fn cell(place: Point, side: f64) -> [i32; 2] {
    [(place.x / side).floor() as i32, (place.y / side).floor() as i32]
}
