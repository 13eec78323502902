//! A cache of the positions of each kind, in contiguous arrays. When many actors each search all
//! entities of a kind in one state, reading positions from the entities would take most of the
//! time.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use super::{Context, reads::POSITION};
use crate::game::{Entity, Name, Point, controls::Vector};

/// With fewer entities than this in the state, nothing is gained.
pub(super) const MIN_ENTITIES: usize = 128;

/// The positions of the kinds that have been searched so far. It is valid for one state only.
#[derive(Debug, Default)]
pub struct PositionCache(RefCell<Vec<(Option<Name>, Rc<KindPositions>)>>);

/// The entities of one kind that have a position, in the state's order.
#[derive(Debug)]
pub(super) struct KindPositions {
    pub points: Vec<Point>,
    /// Their indices among the state's entities.
    indices: Vec<usize>,
    velocities: OnceCell<Vec<Vector>>,
}

impl<'a> Context<'a> {
    /// The cached positions of a kind, or `None` if there is no cache or the state is too small to
    /// gain from it.
    pub(super) fn members(&self, kind: Option<&Name>) -> Option<Rc<KindPositions>> {
        let mut known = self
            .position_cache
            .filter(|_| self.state.entity_count() >= MIN_ENTITIES)?
            .0
            .borrow_mut();
        drop(self.each(kind, Some(POSITION)));
        if let Some((_, members)) = known.iter().find(|(own, _)| own.as_ref() == kind) {
            return Some(members.clone());
        }
        let own = self
            .state
            .entities()
            .iter()
            .enumerate()
            .filter(|(_, it)| kind.is_none_or(|kind| *kind == it.kind));
        let (indices, points) =
            own.filter_map(|(index, entity)| Some((index, entity.position?))).unzip();
        let members = Rc::new(KindPositions { points, indices, velocities: OnceCell::new() });
        known.push((kind.cloned(), members.clone()));
        Some(members)
    }
}

impl KindPositions {
    pub fn entity<'a>(&self, context: &Context<'a>, index: usize) -> &'a Entity {
        &context.state.entities()[self.indices[index]]
    }

    pub fn velocities(&self, context: &Context<'_>) -> &[Vector] {
        self.velocities.get_or_init(|| {
            (0..self.points.len()).map(|it| context.velocity(self.entity(context, it))).collect()
        })
    }

    /// The index of the nearest entity that `admit` accepts; ties go to the first. `distance` may
    /// be any measure that rises with the true distance.
    #[inline]
    pub fn nearest(
        &self,
        distance: impl Fn(Point) -> f64,
        mut admit: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let (mut least, mut best) = (f64::INFINITY, None);
        for (index, point) in self.points.iter().enumerate() {
            let own = distance(*point);
            if own < least && admit(index) {
                (least, best) = (own, Some(index));
            }
        }
        best
    }
}
