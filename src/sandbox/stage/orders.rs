//! Giving a character an action, and calling it off.

use super::{
    CharacterId, Stage,
    action::{ResolvedAction, call_of},
    thing::Place,
};
use crate::game::{Action, Call, Error};

impl Stage {
    /// Says why an action would be refused, if it would.
    pub fn check(&self, action: &Action) -> Result<(), Error> {
        self.read(self.actor(action)?, &call_of(action)?).map(drop)
    }

    /// Gives an action, which replaces the actor's last and begins at the next step. One that is
    /// refused replaces it too, and is reported as ended.
    pub fn act(&mut self, action: &Action) -> Result<(), Error> {
        self.order(self.actor(action)?, action)
    }

    /// As [`Self::act`], for a caller that has looked the actor up.
    pub fn order(&mut self, who: CharacterId, action: &Action) -> Result<(), Error> {
        self.give(who, call_of(action), &[])
    }

    pub(super) fn give(
        &mut self,
        who: CharacterId,
        call: Result<Call, Error>,
        goals: &[Call],
    ) -> Result<(), Error> {
        match call.and_then(|call| Ok((self.read(who, &call)?, call))) {
            Ok((action, call)) => {
                self.note_action(who, &action, &call, goals);
                self.person_mut(who).order = Some(action);
                Ok(())
            }
            Err(error) => {
                self.stop(who);
                self.person_mut(who).mind.end(false);
                Err(error)
            }
        }
    }

    /// Drops a character's action, which is not reported as ended.
    pub fn stop(&mut self, who: CharacterId) {
        self.person_mut(who).order = None;
        self.drop_task(who);
    }

    /// Lets go of the key that a character has down, if it has one. That is reported as the
    /// action's end.
    pub fn release(&mut self, who: CharacterId) {
        let person = self.person(who);
        if let Some(ResolvedAction::Key(_)) =
            person.order.as_ref().or(person.task.as_ref().map(|task| &task.action))
        {
            self.stop(who);
            self.person_mut(who).mind.end(true);
        }
    }

    fn actor(&self, action: &Action) -> Result<CharacterId, Error> {
        let who = self.find(&action.actor).and_then(|thing| self.character(thing));
        who.map_or_else(|| self.require_character(&action.actor), Ok)
    }

    fn read(&self, who: CharacterId, call: &Call) -> Result<ResolvedAction, Error> {
        let person = self.person(who);
        let refuse = |why: String| Error::new(format!("{} {why}", self.title(self.id(who))));
        if !self.is_able(who) {
            return Err(refuse(
                if self.body(who).cell().is_some() { "is down" } else { "is offstage" }.into(),
            ));
        }
        let action = ResolvedAction::read(call, |id| match self.find(id) {
            Some(thing) if person.mind.knows(thing).is_some() => {
                Ok((thing, self.thing(thing).kind))
            }
            Some(_) => Err(refuse(format!("has not seen or heard of {}", self.title(id)))),
            None => Err(Error::new(format!("the scene has no {id}"))),
        })?;
        match action {
            ResolvedAction::Give { item, .. }
                if self.thing(item).place != Place::In(person.thing) =>
            {
                Err(refuse(format!("does not have {}", self.title(&self.thing(item).entity.id))))
            }
            ResolvedAction::Give { to: other, .. } | ResolvedAction::Strike(other)
                if other == person.thing =>
            {
                Err(refuse("can do that only to someone else".into()))
            }
            action => Ok(action),
        }
    }
}
