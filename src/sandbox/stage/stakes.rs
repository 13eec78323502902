//! Winning and losing, in a scene that has something to reach or someone who catches intruders.

use super::{CharacterId, EventKind, Kind, Stage};

/// A character's attribute: it catches whoever comes nearer than so many cells.
pub const CATCH_RADIUS: &str = "catch_radius";
/// Any thing's attribute: whoever stands right beside it has won.
pub const REACH_TO_WIN: &str = "reach_to_win";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SceneOutcome {
    Reached,
    Caught,
}

impl Stage {
    /// `None` while the scene goes on for this character.
    pub fn outcome(&self, who: CharacterId) -> Option<SceneOutcome> {
        let person = self.person(who);
        if person.is_caught && !self.is_able(who) {
            return Some(SceneOutcome::Caught);
        }
        let (here, room) = (self.body(who).cell()?, self.room_of(person.thing)?);
        let is_reached = |thing: &u32| {
            let it = self.thing(*thing);
            let area = || {
                if it.kind.moves() { it.cell().map(super::Area::of) } else { self.area_of(*thing) }
            };
            it.is(&self.shared.keys.reach_to_win)
                && *thing != person.thing
                && (it.kind == Kind::Room
                    || area().is_some_and(|area| area.gap(here).iter().sum::<i32>() <= 1))
        };
        let has_arrived = person.stride.end <= self.time;
        (has_arrived && self.thing(room).holds.iter().chain([&room]).any(is_reached))
            .then_some(SceneOutcome::Reached)
    }

    fn catch_radius(&self, who: CharacterId) -> Option<f32> {
        self.body(who).value(&self.shared.keys.catch_radius).as_number().map(|radius| radius as f32)
    }

    /// Distances are between where people are drawn, so that the picture shows what counts.
    pub(super) fn catch_intruders(&mut self) {
        for guard in self.shared.clone().guards.iter().copied() {
            let Some(radius) = self.catch_radius(guard).filter(|_| self.is_able(guard)) else {
                continue;
            };
            let is_caught = |other: &CharacterId| {
                let spots = self.drawn_position(guard, 1.0).zip(self.drawn_position(*other, 1.0));
                self.is_able(*other)
                    && self.catch_radius(*other).is_none()
                    && spots.is_some_and(|(a, b)| {
                        (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) < radius * radius
                    })
            };
            for intruder in self.company(guard).filter(is_caught).collect::<Vec<_>>() {
                self.report(EventKind::Caught, guard, None, Some(self.person(intruder).thing));
                self.person_mut(intruder).is_caught = true;
                self.set_health(intruder, 0.0);
            }
        }
    }
}
