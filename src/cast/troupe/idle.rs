//! Lets most ticks skip most characters. None of it is saved, or changes a decision.
//!
//! States share the entities that did not change. So a formula that reads only the character's
//! options keeps its value for as long as the state lists the very same entities for them.

use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::spatial::{Circle, SpatialIndex};
use crate::game::{Entity, Name, State, Tick};

/// A time up to which something can be skipped. By default nothing can.
#[derive(Clone, Copy, Debug)]
pub(super) struct Until(pub f64);

impl Default for Until {
    fn default() -> Self {
        Self(f64::NEG_INFINITY)
    }
}

impl Until {
    #[inline]
    pub fn is_after(self, now: f64) -> bool {
        now < self.0
    }
}

/// A timer is looked at from this share of its time on, so that rounding cannot make it late.
pub(super) const NEARLY: f64 = 1.0 - 1e-9;

/// What must change before a character needs an update. It is kept apart from the character, so
/// that skipping one reads little memory.
#[derive(Clone, Debug, Default)]
pub(super) struct IdleCache {
    /// Before this time its top behavior needs no update, unless its action ends.
    pub behavior_until: Until,
    /// Before this time its cacheable cues stay as they are, if the watched entities do.
    pub cues_until: Until,
    /// Something else needs it in the next tick, such as a cue that cannot be cached.
    pub must_wake: bool,
    /// Its stack has been moved on in this tick, perhaps by its partner.
    pub touched: bool,
    /// Its action has ended in this tick, and it has yet to go on from that.
    pub action_ended: bool,
    /// Where its own entity is in the list of the state that it goes by.
    pub body: Option<u32>,
    /// The entities of the view of its own that it last went by. Only the address is compared,
    /// so it is weak, and keeps no outdated entity alive.
    view: Option<Weak<[Arc<Entity>]>>,
    /// The entities that its cacheable formulas read, each with its index in the state.
    watched: SmallVec<[(usize, Arc<Entity>); 2]>,
    /// The circle of each range cue whose centre and radius are cacheable, with the cue's index.
    pub circles: SmallVec<[(u32, Circle); 1]>,
}

impl IdleCache {
    /// Whether the character can be passed over in this tick. `own` is its own view, if it has one.
    #[inline]
    pub fn can_skip(&self, now: f64, own: Option<&Tick>, spatial: &SpatialIndex) -> bool {
        let is_early = self.behavior_until.is_after(now) && self.cues_until.is_after(now);
        let is_unchanged = || match (own, &self.view) {
            (Some(own), Some(last)) => {
                own.ended.is_empty() && own.events.is_empty() && is_list_of(last, &own.state)
            }
            (None, None) => spatial.is_unchanged(
                self.watched.iter().map(|it| it.0),
                self.circles.iter().map(|it| it.1),
            ),
            _ => false,
        };
        is_early && !self.must_wake && is_unchanged()
    }

    /// Finds the character in its state, which mostly lists it where the last one did.
    #[inline]
    pub fn wake(&mut self, id: &Name, state: &State, is_own: bool) {
        self.must_wake = false;
        if is_own && self.view.as_ref().is_some_and(|last| is_list_of(last, state)) {
            return;
        }
        let listed = self.body.and_then(|index| state.entities().get(index as usize));
        if listed.is_none_or(|entity| entity.id != *id) {
            self.body = state.index_of(id).map(|index| index as u32);
        }
        self.view = is_own.then(|| Arc::downgrade(state.list()));
    }

    #[inline]
    pub fn can_skip_cues(&self, state: &State, now: f64) -> bool {
        let is_same = |(index, entity): &(usize, Arc<Entity>)| {
            state.entities().get(*index).is_some_and(|listed| Arc::ptr_eq(listed, entity))
        };
        self.cues_until.is_after(now) && self.watched.iter().all(is_same)
    }

    /// Lets the cues be skipped while these entities stay the same. If the state lacks one, they
    /// cannot be.
    pub fn watch_entities<'a>(&mut self, state: &State, ids: impl Iterator<Item = &'a Name>) {
        let watch_entities =
            |id| state.index_of(id).map(|index| (index, state.entities()[index].clone()));
        let watched: Option<_> = ids.map(watch_entities).collect();
        self.cues_until = watched.as_ref().map_or_else(Until::default, |_| Until(f64::MAX));
        self.watched = watched.unwrap_or_default();
        self.circles.clear();
    }

    pub fn end_cues_by(&mut self, time: f64) {
        self.cues_until.0 = self.cues_until.0.min(time);
    }
}

#[inline]
fn is_list_of(list: &Weak<[Arc<Entity>]>, state: &State) -> bool {
    std::ptr::addr_eq(list.as_ptr(), Arc::as_ptr(state.list()))
}
