//! Follows the state that all characters share: what changed in it, and what is near a place.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::game::{Entity, Metric, Name, Point, State};

/// In a state with no more entities than this, looking at each is faster than a grid.
const FEW: usize = 64;

pub(super) type Found<'a> = SmallVec<[&'a Entity; 8]>;

type Cell = [i32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Chart {
    state: State,
    /// The places in the state's list that changed in this tick. `None` if entities came or went.
    changed: Option<FixedBitSet>,
    /// By place, once there is a grid.
    spots: Vec<Option<Point>>,
    /// Each is made when it is first needed, and kept for as long as nothing comes or goes.
    grids: Vec<Grid>,
}

#[derive(Clone, Debug)]
struct Grid {
    side: f64,
    cells: FxHashMap<Cell, SmallVec<[u32; 4]>>,
    /// Where something changed in this tick.
    stirred: FxHashSet<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub centre: Point,
    pub reach: f64,
}

impl Circle {
    #[inline]
    pub fn holds(self, place: Point) -> bool {
        Metric::Straight.between(place, self.centre) <= self.reach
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
    pub fn search<'a>(self, state: &'a State, kind: Option<&Name>) -> Found<'a> {
        state
            .of_kind(kind)
            .filter(|entity| entity.position.is_some_and(|place| self.holds(place)))
            .collect()
    }
}

impl Chart {
    pub fn follow(&mut self, state: &State) {
        let before = std::mem::replace(&mut self.state, state.clone());
        if !state.shares_cast_with(&before) {
            (self.changed, self.spots, self.grids) = Default::default();
            return;
        }
        let changed = self.changed.insert(FixedBitSet::with_capacity(state.entities().len()));
        let pairs = before.entities().iter().zip(state.entities()).enumerate();
        changed.extend(
            pairs
                .filter(|(_, (old, new))| !std::sync::Arc::ptr_eq(old, new))
                .map(|(place, _)| place),
        );
        for grid in &mut self.grids {
            grid.stirred.clear();
        }
        for place in changed.ones().filter(|_| !self.grids.is_empty()).collect::<Vec<_>>() {
            let new = state.entities()[place].position;
            let old = std::mem::replace(&mut self.spots[place], new);
            for grid in &mut self.grids {
                grid.shift(place as u32, old, new);
            }
        }
    }

    /// Whether, since the tick before, nothing came or went, and nothing changed at these places or in these circles.
    #[inline]
    pub fn is_calm(
        &self,
        mut places: impl Iterator<Item = usize>,
        mut circles: impl Iterator<Item = Circle>,
    ) -> bool {
        let Some(changed) = &self.changed else { return false };
        let is_still =
            |circle: Circle| match self.grids.iter().find(|grid| grid.side == circle.side()) {
                Some(grid) if circle.reach.is_normal() => {
                    !circle.cells().any(|cell| grid.stirred.contains(&cell))
                }
                _ => changed.is_clear(),
            };
        !places.any(|place| changed.contains(place)) && circles.all(is_still)
    }

    /// The entities of a kind in a circle, in the order of `state`, which is the one that was followed last.
    pub fn search<'a>(
        &mut self,
        state: &'a State,
        kind: Option<&Name>,
        circle: Circle,
    ) -> Found<'a> {
        if state.entities().len() <= FEW || !circle.side().is_normal() {
            return circle.search(state, kind);
        }
        let grid = self.grid(circle.side());
        let near = circle
            .cells()
            .filter_map(|cell| self.grids[grid].cells.get(&cell))
            .flatten()
            .map(|it| *it as usize);
        let mut places: SmallVec<[usize; 8]> =
            near.filter(|it| self.spots[*it].is_some_and(|it| circle.holds(it))).collect();
        places.sort_unstable();
        let entities = places.into_iter().map(|place| &*state.entities()[place]);
        entities.filter(|entity| kind.is_none_or(|kind| entity.kind == *kind)).collect()
    }

    fn grid(&mut self, side: f64) -> usize {
        self.grids.iter().position(|grid| grid.side == side).unwrap_or_else(|| {
            if self.grids.is_empty() {
                self.spots = self.state.entities().iter().map(|entity| entity.position).collect();
            }
            let mut grid =
                Grid { side, cells: FxHashMap::default(), stirred: FxHashSet::default() };
            for (place, spot) in
                (0..).zip(&self.spots).filter_map(|(place, spot)| Some((place, (*spot)?)))
            {
                grid.cells.entry(cell(spot, side)).or_default().push(place);
            }
            self.grids.push(grid);
            self.grids.len() - 1
        })
    }
}

impl Grid {
    fn shift(&mut self, place: u32, from: Option<Point>, to: Option<Point>) {
        let [from, to] = [from, to].map(|spot| spot.map(|spot| cell(spot, self.side)));
        self.stirred.extend(to);
        if from == to {
            return;
        }
        if let Some((from, places)) = from.and_then(|from| Some((from, self.cells.get_mut(&from)?)))
        {
            places.retain(|other| *other != place);
            if places.is_empty() {
                self.cells.remove(&from);
            }
            self.stirred.insert(from);
        }
        if let Some(to) = to {
            self.cells.entry(to).or_default().push(place);
        }
    }
}

#[inline]
fn cell(place: Point, side: f64) -> Cell {
    [(place.x / side).floor() as i32, (place.y / side).floor() as i32]
}
