//! The cues that no event sets off: ranges, timers and conditions.

use smallvec::SmallVec;

use super::{
    character::Circumstances,
    chart::{Circle, Found},
    round::Round,
};
use crate::{
    cast::repertoire::{Alert, Term, Trigger},
    game::Name,
};

/// A timer is looked at from this share of its time on, so that rounding cannot make it late.
const NEARLY: f64 = 1.0 - 1e-9;

impl<'a> Round<'a> {
    #[inline]
    pub fn watch(&mut self, me: usize) {
        let (role, state) = (self.role(me), &self.views[me].state);
        if self.troupe.lulls[me].spares_cues(state, self.now) {
            return role
                .restless
                .iter()
                .for_each(|place| self.look_at(me, *place, &role.alerts[*place]));
        }
        let character = &self.troupe.characters[me];
        let read = character
            .options
            .iter()
            .filter(|option| option.entity && role.anchored.contains(&option.name));
        let ids = read
            .filter(|option| !character.blanks.contains(&option.name))
            .filter_map(|it| it.value.as_text());
        self.troupe.lulls[me].anchor(state, ids);
        for (place, alert) in role.alerts.iter().enumerate() {
            self.look_at(me, place, alert);
        }
    }

    #[inline]
    fn look_at(&mut self, me: usize, place: usize, alert: &'a Alert) {
        if self.troupe.characters[me].blank_among(&alert.needs).is_some() {
            return;
        }
        let (condition, since) = (alert.condition.as_ref(), self.troupe.characters[me].role_since);
        self.troupe.lulls[me].alert |= !alert.steady;
        match &alert.trigger {
            Trigger::Said(_) | Trigger::Event(_) | Trigger::Finished(_) => {}
            Trigger::Condition => {
                self.follow(me, place, self.holds(me, condition, None).then_some(None).as_slice())
            }
            Trigger::After(time) => {
                let time = self.amount(me, time).unwrap_or(f64::MAX);
                let is_due = self.now - since >= time;
                if !is_due {
                    self.troupe.lulls[me].end_cues_by(since + time * NEARLY);
                }
                self.follow(
                    me,
                    place,
                    (is_due && self.holds(me, condition, None)).then_some(None).as_slice(),
                );
            }
            Trigger::Every(time) => {
                let Some(time) = self.amount(me, time).filter(|time| *time > 0.0) else { return };
                let [before, now] =
                    [self.before, self.now].map(|until| ((until - since).max(0.0) / time).floor());
                self.troupe.lulls[me].end_cues_by(since + (now + 1.0) * time * NEARLY);
                if now > before && self.holds(me, condition, None) {
                    self.fire(me, place, Circumstances::default());
                }
            }
            Trigger::Range { place: centre, within, who } => {
                let circle = self.circle(me, place, centre, within);
                let near =
                    circle.and_then(|circle| self.inside(me, alert, circle, centre, who.as_ref()));
                // Its condition may come to hold of someone who does not move.
                self.troupe.lulls[me].alert |=
                    circle.is_none() || near.as_ref().is_some_and(|near| !near.is_empty());
                let mut fitting = SmallVec::<[_; 4]>::new();
                for entity in near.iter().flatten() {
                    let circumstances =
                        Circumstances { who: entity.id.clone().into(), ..Circumstances::default() };
                    fitting.extend(
                        self.holds(me, condition, Some(&circumstances)).then_some(Some(&entity.id)),
                    );
                }
                self.follow(me, place, &fitting);
            }
        }
    }

    #[inline]
    fn circle(&mut self, me: usize, place: usize, centre: &Term, within: &Term) -> Option<Circle> {
        let known =
            self.troupe.lulls[me].circles.iter().find(|(alert, _)| *alert as usize == place);
        if let Some((_, circle)) = known {
            return Some(*circle);
        }
        let circle = Circle {
            centre: self
                .eval(me, centre, (None, 0), |context, centre| context.position(&centre))?,
            reach: self.amount(me, within)?,
        };
        if centre.steady && within.steady {
            self.troupe.lulls[me].circles.push((place as u32, circle));
        }
        Some(circle)
    }

    /// Unless the cue names one, neither the character itself nor what stands at the centre counts.
    #[inline]
    fn inside(
        &mut self,
        me: usize,
        alert: &Alert,
        circle: Circle,
        hub: &Term,
        who: Option<&Term>,
    ) -> Option<Found<'a>> {
        let (state, body) = (&self.views[me].state, self.body(me)?);
        let id_of = |round: &Self, term| {
            round.eval(me, term, (None, 0), |it, who| Some(it.entity(&who)?.id.clone()))
        };
        if let Some(who) = who {
            let entity = state.entity(&id_of(self, who)?)?;
            return circle.holds(entity.position?).then(|| Found::from_elem(entity, 1));
        }
        let mut near = self.search(me, alert.written.kind.as_ref(), circle);
        near.retain(|entity| {
            let is_hub = entity.position == Some(circle.centre)
                && id_of(self, hub).is_some_and(|id| id == entity.id);
            !std::ptr::eq(*entity, body) && !is_hub
        });
        Some(near)
    }

    /// Fires a cue for each for whom it holds now and did not before. One that lapses while it waits is dropped.
    #[inline]
    fn follow(&mut self, me: usize, place: usize, now: &[Option<&Name>]) {
        let character = &mut self.troupe.characters[me];
        if now.is_empty() && character.holding.is_empty() {
            return;
        }
        let lapsed =
            |alert: u32, who: Option<&Name>| alert as usize == place && !now.contains(&who);
        character.holding.retain(|(alert, who)| !lapsed(*alert, who.as_ref()));
        character
            .pending
            .retain(|pending| !lapsed(pending.alert, pending.circumstances.who.as_text()));
        for who in now {
            let holding = &mut self.troupe.characters[me].holding;
            if !holding
                .iter()
                .any(|(alert, known)| *alert as usize == place && known.as_ref() == *who)
            {
                holding.reserve_exact(1);
                holding.push((place as u32, who.cloned()));
                self.fire(
                    me,
                    place,
                    Circumstances { who: who.cloned().into(), ..Circumstances::default() },
                );
            }
        }
    }
}
