//! An index of the state that all characters share: which entities changed in this tick, and which
//! are near a point.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::game::{Entity, Metric, Name, Point, State};

/// In a state with no more entities than this, looking at each is faster than a grid.
const FEW: usize = 64;

pub(super) type NearbyEntities<'a> = SmallVec<[&'a Entity; 8]>;

type Cell = [i32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct SpatialIndex {
    state: State,
    /// The indices of the entities that changed in this tick. `None` if entities came or went.
    changed: Option<FixedBitSet>,
    /// Each entity's position, by its index. Empty until there is a grid.
    positions: Vec<Option<Point>>,
    /// Each is made when it is first needed, and kept for as long as nothing comes or goes.
    grids: Vec<CellGrid>,
}

#[derive(Clone, Debug)]
struct CellGrid {
    side: f64,
    cells: FxHashMap<Cell, SmallVec<[u32; 4]>>,
    /// Where something changed in this tick.
    changed_cells: FxHashSet<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub centre: Point,
    pub reach: f64,
}

impl Circle {
    #[inline]
    pub fn holds(self, position: Point) -> bool {
        Metric::Straight.between(position, self.centre) <= self.reach
    }

    /// A power of two that is at least its width, so that it touches four cells at most.
    #[inline]
    fn side(self) -> f64 {
        const EXPONENT: u64 = 0x7ff << 52;
        4.0 * f64::from_bits(self.reach.to_bits() & EXPONENT)
    }

    #[inline]
    fn cells(self) -> impl Iterator<Item = Cell> {
        let corner =
            |by: f64| cell(Point::new(self.centre.x + by, self.centre.y + by), self.side());
        let (low, high) = (corner(-self.reach), corner(self.reach));
        (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |y| [x, y]))
    }

    /// By looking at every entity of the kind.
    #[inline]
    pub fn search<'a>(self, state: &'a State, kind: Option<&Name>) -> NearbyEntities<'a> {
        let mut near = NearbyEntities::new();
        for entity in state.of_kind(kind) {
            if entity.position.is_some_and(|position| self.holds(position)) {
                near.push(entity);
            }
        }
        near
    }
}

impl SpatialIndex {
    pub fn follow(&mut self, state: &State) {
        let before = std::mem::replace(&mut self.state, state.clone());
        if !state.has_same_members_as(&before) {
            (self.changed, self.positions, self.grids) = Default::default();
            return;
        }
        let changed = self.changed.insert(FixedBitSet::with_capacity(state.entities().len()));
        let pairs = before.entities().iter().zip(state.entities()).enumerate();
        changed.extend(
            pairs
                .filter(|(_, (old, new))| !std::sync::Arc::ptr_eq(old, new))
                .map(|(index, _)| index),
        );
        for grid in &mut self.grids {
            grid.changed_cells.clear();
        }
        for index in changed.ones().filter(|_| !self.grids.is_empty()).collect::<Vec<_>>() {
            let new = state.entities()[index].position;
            let old = std::mem::replace(&mut self.positions[index], new);
            for grid in &mut self.grids {
                grid.move_entity(index as u32, old, new);
            }
        }
    }

    /// Whether, since the tick before, nothing came or went, and nothing changed at these indices
    /// or in these circles.
    #[inline]
    pub fn is_unchanged(
        &self,
        mut indices: impl Iterator<Item = usize>,
        mut circles: impl Iterator<Item = Circle>,
    ) -> bool {
        let Some(changed) = &self.changed else { return false };
        let is_still =
            |circle: Circle| match self.grids.iter().find(|grid| grid.side == circle.side()) {
                Some(grid) if circle.reach.is_normal() => {
                    !circle.cells().any(|cell| grid.changed_cells.contains(&cell))
                }
                _ => changed.is_clear(),
            };
        !indices.any(|index| changed.contains(index)) && circles.all(is_still)
    }

    /// The entities of a kind in a circle, in the order of `state`, which is the one that was
    /// followed last.
    pub fn search<'a>(
        &mut self,
        state: &'a State,
        kind: Option<&Name>,
        circle: Circle,
    ) -> NearbyEntities<'a> {
        if state.entities().len() <= FEW || !circle.side().is_normal() {
            return circle.search(state, kind);
        }
        let grid = self.grid(circle.side());
        let near = circle
            .cells()
            .filter_map(|cell| self.grids[grid].cells.get(&cell))
            .flatten()
            .map(|it| *it as usize);
        let mut indices: SmallVec<[usize; 8]> =
            near.filter(|it| self.positions[*it].is_some_and(|it| circle.holds(it))).collect();
        indices.sort_unstable();
        let entities = indices.into_iter().map(|index| &*state.entities()[index]);
        entities.filter(|entity| kind.is_none_or(|kind| entity.kind == *kind)).collect()
    }

    fn grid(&mut self, side: f64) -> usize {
        self.grids.iter().position(|grid| grid.side == side).unwrap_or_else(|| {
            if self.grids.is_empty() {
                self.positions =
                    self.state.entities().iter().map(|entity| entity.position).collect();
            }
            let mut grid =
                CellGrid { side, cells: FxHashMap::default(), changed_cells: FxHashSet::default() };
            for (index, position) in (0..)
                .zip(&self.positions)
                .filter_map(|(index, position)| Some((index, (*position)?)))
            {
                grid.cells.entry(cell(position, side)).or_default().push(index);
            }
            self.grids.push(grid);
            self.grids.len() - 1
        })
    }
}

impl CellGrid {
    fn move_entity(&mut self, index: u32, from: Option<Point>, to: Option<Point>) {
        let [from, to] =
            [from, to].map(|position| position.map(|position| cell(position, self.side)));
        self.changed_cells.extend(to);
        if from == to {
            return;
        }
        if let Some((from, indices)) =
            from.and_then(|from| Some((from, self.cells.get_mut(&from)?)))
        {
            indices.retain(|other| *other != index);
            if indices.is_empty() {
                self.cells.remove(&from);
            }
            self.changed_cells.insert(from);
        }
        if let Some(to) = to {
            self.cells.entry(to).or_default().push(index);
        }
    }
}

#[inline]
fn cell(position: Point, side: f64) -> Cell {
    [(position.x / side).floor() as i32, (position.y / side).floor() as i32]
}
