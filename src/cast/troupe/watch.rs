//! The cues that no event sets off: ranges, timers and conditions.

use smallvec::SmallVec;

use super::{
    character::Circumstances,
    idle::NEARLY,
    spatial::{Circle, NearbyEntities},
    tick::TroupeTick,
};
use crate::{
    cast::compiled::{CompiledCue, CompiledFormula, CueTrigger},
    game::{Entity, Name},
};

impl<'a> TroupeTick<'a> {
    #[inline]
    pub fn watch(&mut self, me: usize) {
        let (role, state) = (self.role(me), &self.views[me].state);
        if self.troupe.idle_caches[me].can_skip_cues(state, self.now) {
            for &index in &role.polled_cues {
                self.check_cue(me, index, &role.cues[index]);
            }
            return;
        }
        let character = &self.troupe.characters[me];
        let read = character
            .options
            .iter()
            .filter(|option| option.entity && role.watched_options.contains(&option.name));
        let ids = read
            .filter(|option| !character.unusable_options.contains(&option.name))
            .filter_map(|it| it.value.as_text());
        self.troupe.idle_caches[me].watch_entities(state, ids);
        for (index, cue) in role.cues.iter().enumerate() {
            self.check_cue(me, index, cue);
        }
    }

    #[inline]
    fn check_cue(&mut self, me: usize, index: usize, cue: &'a CompiledCue) {
        if self.troupe.characters[me].first_unusable(&cue.needs).is_some() {
            return;
        }
        let (condition, since) = (cue.condition.as_ref(), self.troupe.characters[me].role_since);
        self.troupe.idle_caches[me].must_wake |= !cue.cacheable;
        match &cue.trigger {
            CueTrigger::Said(_) | CueTrigger::Event(_) | CueTrigger::Finished(_) => {}
            CueTrigger::Condition => self.update_true_cues(
                me,
                index,
                self.holds(me, condition, None).then_some(None).as_slice(),
            ),
            CueTrigger::After(time) => {
                let time = self.amount(me, time).unwrap_or(f64::MAX);
                let is_due = self.now - since >= time;
                if !is_due {
                    self.troupe.idle_caches[me].end_cues_by(since + time * NEARLY);
                }
                self.update_true_cues(
                    me,
                    index,
                    (is_due && self.holds(me, condition, None)).then_some(None).as_slice(),
                );
            }
            CueTrigger::Every(time) => {
                let Some(time) = self.amount(me, time).filter(|time| *time > 0.0) else { return };
                let [before, now] =
                    [self.before, self.now].map(|until| ((until - since).max(0.0) / time).floor());
                self.troupe.idle_caches[me].end_cues_by(since + (now + 1.0) * time * NEARLY);
                if now > before && self.holds(me, condition, None) {
                    self.fire(me, index, Circumstances::default());
                }
            }
            CueTrigger::Range { centre, within, who } => {
                let circle = self.circle(me, index, centre, within);
                let near =
                    circle.and_then(|circle| self.inside(me, cue, circle, centre, who.as_ref()));
                // Its condition may come to hold of someone who does not move. In a view of its own,
                // a change to any entity wakes the character anyway.
                let is_watched = !std::ptr::eq(self.views[me], self.common)
                    && condition.is_none_or(|condition| condition.about_it.is_some());
                self.troupe.idle_caches[me].must_wake |= circle.is_none()
                    || (!is_watched && near.as_ref().is_some_and(|near| !near.is_empty()));
                let mut fitting = SmallVec::<[_; 4]>::new();
                for entity in near.as_deref().unwrap_or_default() {
                    if self.holds_of(me, condition, entity) {
                        fitting.push(Some(&entity.id));
                    }
                }
                self.update_true_cues(me, index, &fitting);
            }
        }
    }

    #[inline]
    fn holds_of(&self, me: usize, condition: Option<&CompiledFormula>, who: &Entity) -> bool {
        if let Some(about_it) = condition.and_then(|condition| condition.about_it.as_ref()) {
            return self.context(me).eval_on(about_it, who).holds();
        }
        let circumstances =
            Circumstances { who: who.id.clone().into(), ..Circumstances::default() };
        self.holds(me, condition, Some(&circumstances))
    }

    #[inline]
    fn circle(
        &mut self,
        me: usize,
        index: usize,
        centre: &CompiledFormula,
        within: &CompiledFormula,
    ) -> Option<Circle> {
        let known =
            self.troupe.idle_caches[me].circles.iter().find(|(cue, _)| *cue as usize == index);
        if let Some((_, circle)) = known {
            return Some(*circle);
        }
        let circle = Circle {
            centre: self
                .eval(me, centre, (None, 0), |context, centre| context.position(&centre))?,
            reach: self.amount(me, within)?,
        };
        if centre.cacheable && within.cacheable {
            self.troupe.idle_caches[me].circles.push((index as u32, circle));
        }
        Some(circle)
    }

    /// Unless the cue names one, neither the character itself nor what stands at the centre counts.
    #[inline]
    fn inside(
        &mut self,
        me: usize,
        cue: &CompiledCue,
        circle: Circle,
        centre: &CompiledFormula,
        who: Option<&CompiledFormula>,
    ) -> Option<NearbyEntities<'a>> {
        let (state, body) = (&self.views[me].state, self.body(me)?);
        let id_of = |tick: &Self, formula| {
            tick.eval(me, formula, (None, 0), |it, who| Some(it.entity(&who)?.id.clone()))
        };
        if let Some(who) = who {
            let entity = state.entity(&id_of(self, who)?)?;
            return circle.holds(entity.position?).then(|| NearbyEntities::from_elem(entity, 1));
        }
        let mut near = self.search(me, cue.written.kind.as_ref(), circle);
        near.retain(|entity| {
            let is_centre = entity.position == Some(circle.centre)
                && id_of(self, centre).is_some_and(|id| id == entity.id);
            !std::ptr::eq(*entity, body) && !is_centre
        });
        Some(near)
    }

    /// Fires a cue for each for whom it holds now and did not before. One that lapses while it
    /// waits is dropped.
    #[inline]
    fn update_true_cues(&mut self, me: usize, index: usize, now: &[Option<&Name>]) {
        let character = &mut self.troupe.characters[me];
        if now.is_empty() && character.true_cues.is_empty() {
            return;
        }
        let lapsed = |cue: u32, who: Option<&Name>| cue as usize == index && !now.contains(&who);
        character.true_cues.retain(|(cue, who)| !lapsed(*cue, who.as_ref()));
        character
            .pending
            .retain(|pending| !lapsed(pending.cue, pending.circumstances.who.as_text()));
        for who in now {
            let true_cues = &mut self.troupe.characters[me].true_cues;
            if !true_cues
                .iter()
                .any(|(cue, known)| *cue as usize == index && known.as_ref() == *who)
            {
                true_cues.reserve_exact(1);
                true_cues.push((index as u32, who.cloned()));
                self.fire(
                    me,
                    index,
                    Circumstances { who: who.cloned().into(), ..Circumstances::default() },
                );
            }
        }
    }
}
