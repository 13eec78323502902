//! Acting on cues: latent behaviors, and changes of role.

use super::{
    Beat, BehaviorObstacle, StartCause,
    character::{Circumstances, PendingCue},
    idle::Until,
    tick::TroupeTick,
};
use crate::{
    cast::compiled::{CompiledChange, CompiledCue, CompiledRoleBehavior, CueResponse},
    game::{ParamType, expr::Bound},
};

impl TroupeTick<'_> {
    /// A change of role waits for latent behaviors to finish, and then goes before any that are
    /// still to begin.
    pub fn respond(&mut self, me: usize) {
        let (role, now, patience) = (self.role(me), self.now, self.compiled.patience);
        let response = |pending: &PendingCue| role.cues[pending.cue as usize].response;
        let character = &mut self.troupe.characters[me];
        character
            .pending
            .retain(|it| matches!(response(it), CueResponse::Change(_)) || now - it.at <= patience);
        if !character.is_free()
            || self.change_role(me, |pending, change| change.urgent || pending.at < now)
        {
            return;
        }
        let mut waiting = std::mem::take(&mut self.troupe.characters[me].pending);
        waiting.sort_by_key(|pending| match response(pending) {
            CueResponse::Behavior(behavior) => std::cmp::Reverse(role.behaviors[behavior].rank),
            CueResponse::Change(_) => std::cmp::Reverse(0),
        });
        waiting.retain(|pending| match response(pending) {
            CueResponse::Behavior(behavior) => !self.answer(me, behavior, pending),
            CueResponse::Change(_) => true,
        });
        // A behavior that finished at once may have set off more.
        waiting.append(&mut self.troupe.characters[me].pending);
        waiting.shrink_to_fit();
        self.troupe.characters[me].pending = waiting;
        self.change_role(me, |_, _| true);
    }

    /// Whether a cue could be acted on at all, now or once the character is free.
    pub fn can_answer(&self, me: usize, cue: &CompiledCue) -> bool {
        match cue.response {
            CueResponse::Behavior(behavior) => {
                self.troupe.characters[me].cooldown_end(behavior, self.now).is_none()
            }
            CueResponse::Change(_) => true,
        }
    }

    /// Returns whether the cue is dealt with. One that finds no partner waits for one, and holds
    /// nothing up.
    fn answer(&mut self, me: usize, index: usize, pending: &PendingCue) -> bool {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let behavior = &role.behaviors[index];
        let is_under_way = character.stack.iter().any(|frame| {
            let [begun, new] =
                [frame.circumstances.as_deref(), Some(&pending.circumstances)].map(firing_key);
            frame.behavior as usize == index && begun == new
        });
        if is_under_way || character.cooldown_end(index, self.now).is_some() {
            return true;
        }
        if behavior.goals.is_empty() && behavior.written.topic.is_none() && behavior.limit.is_none()
        {
            if self.holds(me, behavior.condition.as_ref(), Some(&pending.circumstances)) {
                self.apply_effects_only(me, index);
            }
            return true;
        }
        character.gives_way_to(behavior.rank)
            && self.begin(me, index, StartCause::Cue(pending.cue), pending.circumstances.clone())
                != Err(BehaviorObstacle::NoPartner)
    }

    fn change_role(
        &mut self,
        me: usize,
        is_due: impl Fn(&PendingCue, &CompiledChange) -> bool,
    ) -> bool {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let due = character.pending.iter().find_map(|pending| {
            let CueResponse::Change(change) = role.cues[pending.cue as usize].response else {
                return None;
            };
            let change = &role.changes[change];
            let is_free = change.urgent || character.gives_way_to(CompiledRoleBehavior::LATENT);
            (is_free && is_due(pending, change)).then(|| (change, pending.circumstances.clone()))
        });
        let Some((change, circumstances)) = due else { return false };
        let next = &self.compiled.roles[change.role].written;
        let mut options = Vec::new();
        for (name, formula) in &change.options {
            let kind = next.option(name).map_or(ParamType::Entity, |option| option.kind);
            options.extend(
                self.value(me, formula, kind, Some(&circumstances))
                    .map(|it| Bound::new(name, kind, &it)),
            );
        }
        self.abandon_all(me);
        self.take_role(me, change.role, options);
        true
    }

    pub fn take_role(&mut self, me: usize, index: usize, options: Vec<Bound>) {
        let (old, new, now) = (self.role(me), &self.compiled.roles[index], self.now);
        let character = &mut self.troupe.characters[me];
        let motives = new.written.motives.iter().map(|motive| {
            let before = old.written.motives.iter().position(|known| known.name == motive.name);
            before.map_or(motive.start, |before| character.motive(old, before, now))
        });
        character.motives = motives.collect();
        (character.role, character.role_since, character.motives_at) = (index as u32, now, now);
        (character.true_cues, character.pending, character.cooldowns, character.choice) =
            Default::default();
        character.options.truncate(character.given as usize);
        character.options.retain(|kept| options.iter().all(|set| set.name != kept.name));
        character.options.extend(options);
        character.given = character.options.len() as u32;
        self.fill_defaults(me);
        self.report(me, Beat::Role, &new.written.name, None, None);
    }

    /// Works out the defaults that are still unset, such as the nearest of something that it did
    /// not know of.
    pub fn fill_defaults(&mut self, me: usize) {
        let role = self.role(me);
        for (option, default) in role.written.options.iter().zip(&role.defaults) {
            if let Some(default) = default
                .as_ref()
                .filter(|_| self.troupe.characters[me].option(&option.name).is_none())
                && let Some(value) = self.value(me, default, option.kind, None)
            {
                self.troupe.characters[me].options.push(Bound::new(
                    &option.name,
                    option.kind,
                    &value,
                ));
            }
        }
        let character = &mut self.troupe.characters[me];
        character.options.shrink_to_fit();
        character.find_unusable_options(role);
        self.troupe.idle_caches[me].cues_until = Until::default();
    }
}

/// What tells one firing of a cue from another.
fn firing_key(circumstances: Option<&Circumstances>) -> (Option<&crate::game::Name>, &[Bound]) {
    circumstances.map_or((None, &[]), |it| (it.who.as_text(), &it.event))
}
