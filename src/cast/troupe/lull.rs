//! What lets a character pass most ticks without being looked at. None of it is saved, or changes a decision.
//!
//! States share the entities that did not change. So a formula that reads only the character's options stays as it
//! was for as long as the state lists the very same entities for them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::chart::{Chart, Circle};
use crate::game::{Entity, Name, State, Tick};

/// Kept apart from its character, so that a tick reads little memory for those who doze.
#[derive(Clone, Debug, Default)]
pub(super) struct Lull {
    /// Before this time its top behavior needs no thought, unless its action ends.
    pub behavior_until: Option<f64>,
    /// Before this time its steady cues stay as they are, if the anchors do.
    pub cues_until: Option<f64>,
    /// Something else needs it in the next tick, such as a cue that is not steady.
    pub alert: bool,
    /// Its stack has been moved on in this tick, perhaps by its partner.
    pub touched: bool,
    /// Its action has ended in this tick, and it has yet to go on from that.
    pub action_ended: bool,
    /// Where its own entity is in the list of the state that it goes by.
    pub body: Option<u32>,
    /// The entities of the view of its own that it last went by.
    view: Option<Arc<[Arc<Entity>]>>,
    /// The entities that its steady formulas read, each with its place in the state's list.
    anchors: SmallVec<[(usize, Arc<Entity>); 2]>,
    /// For each range whose place and distance are steady, by the cue's place.
    pub circles: SmallVec<[(u32, Circle); 1]>,
}

impl Lull {
    /// Whether the character can be passed over in this tick. `own` is its own view, if it has one.
    #[inline]
    pub fn lasts(&self, now: f64, own: Option<&Tick>, chart: &Chart) -> bool {
        let is_early = [self.behavior_until, self.cues_until]
            .iter()
            .all(|until| until.is_some_and(|it| now < it));
        let is_unchanged = || match (own, &self.view) {
            (Some(own), Some(last)) => {
                own.ended.is_empty() && own.events.is_empty() && Arc::ptr_eq(own.state.list(), last)
            }
            (None, None) => chart
                .is_calm(self.anchors.iter().map(|it| it.0), self.circles.iter().map(|it| it.1)),
            _ => false,
        };
        is_early && !self.alert && is_unchanged()
    }

    /// Finds the character in its state, which mostly lists it where the last one did.
    #[inline]
    pub fn wake(&mut self, id: &Name, state: &State, is_own: bool) {
        let listed = self.body.and_then(|place| state.entities().get(place as usize));
        if listed.is_none_or(|entity| entity.id != *id) {
            self.body = state.place_of(id).map(|place| place as u32);
        }
        if !is_own || self.view.as_ref().is_none_or(|last| !Arc::ptr_eq(last, state.list())) {
            self.view = is_own.then(|| state.list().clone());
        }
        self.alert = false;
    }

    #[inline]
    pub fn spares_cues(&self, state: &State, now: f64) -> bool {
        let is_same = |(place, entity): &(usize, Arc<Entity>)| {
            state.entities().get(*place).is_some_and(|listed| Arc::ptr_eq(listed, entity))
        };
        self.cues_until.is_some_and(|until| now < until) && self.anchors.iter().all(is_same)
    }

    /// Begins a lull for the cues, unless one of these entities is not there to hold on to.
    pub fn anchor<'a>(&mut self, state: &State, ids: impl Iterator<Item = &'a Name>) {
        let anchor = |id| state.place_of(id).map(|place| (place, state.entities()[place].clone()));
        let anchors: Option<_> = ids.map(anchor).collect();
        self.cues_until = anchors.is_some().then_some(f64::MAX);
        self.anchors = anchors.unwrap_or_default();
        self.circles.clear();
    }

    pub fn end_cues_by(&mut self, time: f64) {
        self.cues_until = self.cues_until.map(|until| until.min(time));
    }
}
