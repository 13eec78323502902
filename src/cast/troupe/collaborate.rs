//! Finding a partner, and taking turns with it.
//!
//! Both sides agree in one step or not at all, so nobody holds one character while asking for
//! another. A character waits only for a partner that has the turn, or that is at something of a
//! higher rank; ranks cannot rise for ever, so the waiting forms no circle. Beyond that, nobody
//! waits for longer than the cast's patience.

use super::{
    character::{Circumstances, StackFrame},
    spatial::Circle,
    tick::TroupeTick,
};
use crate::{
    cast::compiled::CompiledRoleBehavior,
    game::{Entity, Metric},
};

/// A character that has agreed, with the behavior that it answers by.
pub(super) struct PartnerMatch {
    pub partner: usize,
    pub behavior: usize,
}

impl<'a> TroupeTick<'a> {
    /// The nearest who makes eye contact, is willing, and meets the conditions of both.
    pub fn find_partner(
        &mut self,
        me: usize,
        behavior: &CompiledRoleBehavior,
        cued: &Circumstances,
    ) -> Option<PartnerMatch> {
        let (body, state) = (self.body(me)?, &self.views[me].state);
        let reach = behavior.within.as_ref().and_then(|within| self.amount(me, within));
        let seen = match body.position.zip(reach) {
            Some((centre, reach)) => self.search(me, None, Circle { centre, reach }),
            None => state.of_kind(None).collect(),
        };
        let is_other = |entity: &'a Entity| {
            Some((*self.troupe.index_by_actor.get(&entity.id)? as usize, entity))
        };
        let mut others: Vec<_> =
            seen.into_iter().filter_map(is_other).filter(|(other, _)| *other != me).collect();
        others.sort_by(|(_, a), (_, b)| apart(body, a).total_cmp(&apart(body, b)));
        others.into_iter().find_map(|(partner, entity)| {
            let answer = self
                .answer_of(partner, me, behavior)
                .filter(|_| self.have_eye_contact(me, partner))?;
            let fits = |condition| {
                self.holds(
                    me,
                    Some(condition),
                    Some(&Circumstances { partner: Some(entity.id.clone()), ..cued.clone() }),
                )
            };
            behavior
                .condition
                .as_ref()
                .is_none_or(fits)
                .then_some(PartnerMatch { partner, behavior: answer })
        })
    }

    /// Each knows where the other is now, and not only where it was last seen.
    fn have_eye_contact(&self, me: usize, other: usize) -> bool {
        let sees = |looker: usize, seen: usize| {
            let Some(body) = self.body(seen) else { return false };
            std::ptr::eq(self.views[looker], self.views[seen])
                || self.views[looker]
                    .state
                    .entity(&body.id)
                    .is_some_and(|known| known.position == body.position)
        };
        sees(me, other) && sees(other, me)
    }

    /// The behavior with which `me` would answer this proposal.
    fn answer_of(
        &self,
        me: usize,
        initiator: usize,
        proposal: &CompiledRoleBehavior,
    ) -> Option<usize> {
        let character = &self.troupe.characters[me];
        // A character that was just interrupted refuses ambient collaboration. Otherwise small talk
        // could keep it from ever finishing a goal.
        let is_recovering = |top: &StackFrame| {
            top.interrupted_at.is_some()
                || top.resumed_at.is_some_and(|at| self.now - at < self.compiled.patience)
        };
        if !character.is_free()
            || !character.gives_way_to(proposal.rank)
            || (proposal.rank < CompiledRoleBehavior::LATENT
                && character.stack.last().is_some_and(is_recovering))
        {
            return None;
        }
        let (body, other) = (self.body(me)?, self.body(initiator)?);
        self.role(me).behaviors.iter().enumerate().position(|(index, answer)| {
            let willing = |condition| {
                let circumstances =
                    Circumstances { partner: Some(other.id.clone()), ..Circumstances::default() };
                self.holds(me, Some(condition), Some(&circumstances))
            };
            answer.written.reactive
                && answer.written.topic == proposal.written.topic
                && character.first_unusable(&answer.needs).is_none()
                && character.cooldown_end(index, self.now).is_none()
                && answer
                    .within
                    .as_ref()
                    .and_then(|it| self.amount(me, it))
                    .is_none_or(|it| apart(body, other) <= it)
                && answer.condition.as_ref().is_none_or(willing)
        })
    }

    /// The other side of a collaboration: the partner, and the level of its frame.
    pub fn counterpart(&self, frame: &StackFrame) -> Option<(usize, usize)> {
        let partner = frame.partnership?.partner as usize;
        Some((partner, self.troupe.characters[partner].level_of(frame.rank)?))
    }

    /// Whether it may pursue its next goal. Nobody gets more than one turn ahead.
    pub fn has_the_turn(&self, frame: &StackFrame) -> bool {
        let Some((partner, level)) = self.counterpart(frame) else { return true };
        let theirs = self.troupe.characters[partner].stack[level].turn;
        frame.turn + u32::from(frame.partnership.is_some_and(|partnership| partnership.follows))
            <= theirs
    }

    /// Frees both sides of each other, and returns the other side.
    pub fn end_partnership(&mut self, me: usize, level: usize) -> Option<(usize, usize)> {
        let (partner, theirs) = self.counterpart(&self.troupe.characters[me].stack[level])?;
        self.troupe.characters[me].stack[level].partnership = None;
        self.troupe.characters[partner].stack[theirs].partnership = None;
        for side in [me, partner] {
            self.touch(side);
        }
        Some((partner, theirs))
    }
}

/// In a world without positions, everyone is at hand.
fn apart(a: &Entity, b: &Entity) -> f64 {
    a.position.zip(b.position).map_or(0.0, |(a, b)| Metric::Straight.between(a, b))
}
