//! Acting on cues: latent behaviors, and changes of role.

use super::{
    Beat, Cause, Obstacle,
    character::{Circumstances, Pending},
    round::Round,
};
use crate::{
    cast::repertoire::{Alert, Response, Routine, Shift},
    game::{ParamType, expr::Bound},
};

impl Round<'_> {
    /// A change of role waits for latent behaviors to finish, and then goes before any that are still to begin.
    pub fn respond(&mut self, me: usize) {
        let (role, now, patience) = (self.role(me), self.now, self.repertoire.patience);
        let response = |pending: &Pending| role.alerts[pending.alert as usize].response;
        let character = &mut self.troupe.characters[me];
        character
            .pending
            .retain(|it| matches!(response(it), Response::Shift(_)) || now - it.at <= patience);
        if !character.is_free()
            || self.change_role(me, |pending, shift| shift.urgent || pending.at < now)
        {
            return;
        }
        let mut waiting = std::mem::take(&mut self.troupe.characters[me].pending);
        waiting.sort_by_key(|pending| match response(pending) {
            Response::Routine(routine) => std::cmp::Reverse(role.routines[routine].rank),
            Response::Shift(_) => std::cmp::Reverse(0),
        });
        waiting.retain(|pending| match response(pending) {
            Response::Routine(routine) => !self.answer(me, routine, pending),
            Response::Shift(_) => true,
        });
        // A behavior that finished at once may have set off more.
        waiting.append(&mut self.troupe.characters[me].pending);
        waiting.shrink_to_fit();
        self.troupe.characters[me].pending = waiting;
        self.change_role(me, |_, _| true);
    }

    /// Whether a cue could be acted on at all, now or once the character is free.
    pub fn can_answer(&self, me: usize, alert: &Alert) -> bool {
        match alert.response {
            Response::Routine(routine) => {
                self.troupe.characters[me].cools_until(routine, self.now).is_none()
            }
            Response::Shift(_) => true,
        }
    }

    /// Returns whether the cue is dealt with. One that finds no partner waits for one, and holds nothing up.
    fn answer(&mut self, me: usize, place: usize, pending: &Pending) -> bool {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let routine = &role.routines[place];
        let is_under_way = character.stack.iter().any(|frame| {
            let [begun, new] =
                [frame.circumstances.as_deref(), Some(&pending.circumstances)].map(occasion);
            frame.routine as usize == place && begun == new
        });
        if is_under_way || character.cools_until(place, self.now).is_some() {
            return true;
        }
        if routine.goals.is_empty() && routine.written.topic.is_none() && routine.limit.is_none() {
            if self.holds(me, routine.condition.as_ref(), Some(&pending.circumstances)) {
                self.feel(me, place);
            }
            return true;
        }
        character.gives_way_to(routine.rank)
            && self.begin(me, place, Cause::Cue(pending.alert), pending.circumstances.clone())
                != Err(Obstacle::NoPartner)
    }

    fn change_role(&mut self, me: usize, is_due: impl Fn(&Pending, &Shift) -> bool) -> bool {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let due = character.pending.iter().find_map(|pending| {
            let Response::Shift(shift) = role.alerts[pending.alert as usize].response else {
                return None;
            };
            let shift = &role.shifts[shift];
            let is_free = shift.urgent || character.gives_way_to(Routine::LATENT);
            (is_free && is_due(pending, shift)).then(|| (shift, pending.circumstances.clone()))
        });
        let Some((shift, circumstances)) = due else { return false };
        let next = &self.repertoire.roles[shift.role].written;
        let mut options = Vec::new();
        for (name, term) in &shift.options {
            let kind = next.option(name).map_or(ParamType::Entity, |option| option.kind);
            options.extend(
                self.value(me, term, kind, Some(&circumstances))
                    .map(|it| Bound::new(name, kind, &it)),
            );
        }
        self.abandon_all(me);
        self.take_role(me, shift.role, options);
        true
    }

    pub fn take_role(&mut self, me: usize, place: usize, options: Vec<Bound>) {
        let (old, new, now) = (self.role(me), &self.repertoire.roles[place], self.now);
        let character = &mut self.troupe.characters[me];
        let motives = new.written.motives.iter().map(|motive| {
            let before = old.written.motives.iter().position(|known| known.name == motive.name);
            before.map_or(motive.start, |before| character.motive(old, before, now))
        });
        character.motives = motives.collect();
        (character.role, character.role_since, character.motives_at) = (place as u32, now, now);
        (character.holding, character.pending, character.cooling, character.choice) =
            Default::default();
        character.options.truncate(character.given as usize);
        character.options.retain(|kept| options.iter().all(|set| set.name != kept.name));
        character.options.extend(options);
        character.given = character.options.len() as u32;
        self.fill_defaults(me);
        self.report(me, Beat::Role, &new.written.name, None, None);
    }

    /// Works out the defaults that are still unset, such as the nearest of something that it did not know of.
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
        character.find_blanks(role);
        self.troupe.lulls[me].cues_until = None;
    }
}

/// What tells one firing of a cue from another.
fn occasion(circumstances: Option<&Circumstances>) -> (Option<&crate::game::Name>, &[Bound]) {
    circumstances.map_or((None, &[]), |it| (it.who.as_text(), &it.event))
}
