//! The keys that the author has down. A game may keep one until it is let go, or end it after each
//! tick.

use std::borrow::Cow;

use crate::{
    game::{Action, Ended, Name, Tick},
    live::Controller,
};

#[derive(Clone)]
pub(super) struct HeldKey {
    action: Action,
    /// Once it is up, the game is still to be told.
    pub is_down: bool,
}

impl Controller {
    /// Replaces what the actor is doing, until it is released.
    pub(in crate::live) fn press(&mut self, action: Action) {
        self.give(action.clone());
        self.keys.insert(action.actor.clone(), HeldKey { action, is_down: true });
    }

    /// The actors that have a key down.
    pub(in crate::live) fn holding_keys(&self) -> Vec<Name> {
        self.keys.iter().filter(|(_, key)| key.is_down).map(|(actor, _)| actor.clone()).collect()
    }

    pub(in crate::live) fn release(&mut self, actor: &Name) {
        if let Some(key) = self.keys.get_mut(actor) {
            key.is_down = false;
        }
    }

    /// Ends the keys that are up. Gives their actors, and the tick as if the game had reported
    /// those ends.
    pub(super) fn end_released<'a>(&mut self, tick: &'a Tick) -> (Vec<Name>, Cow<'a, Tick>) {
        let (mut released, mut tick) = (Vec::new(), Cow::Borrowed(tick));
        self.keys.retain(|actor, key| {
            // A tap between two ticks still lasts for one.
            if self.orders.contains(&key.action) {
                return true;
            }
            let is_own = |it: &&Ended| {
                it.actor == *actor && it.only.as_ref().is_none_or(|it| *it == key.action.name)
            };
            if let Some(ended) = tick.ended.iter().find(is_own) {
                return key.is_down && ended.ok;
            }
            if !key.is_down && self.doing.get(actor).is_some_and(|shown| shown.action == key.action)
            {
                tick.to_mut().ended.push(Ended::new(actor, true));
                released.push(actor.clone());
            }
            key.is_down && tick.state.entity(actor).is_some()
        });
        (released, tick)
    }

    /// Gives again the keys that the game has ended and that are still down.
    pub(super) fn repeat_keys(&mut self) {
        let ended =
            self.keys.values().filter(|key| key.is_down && self.doing(&key.action.actor).is_none());
        self.orders.extend(ended.map(|key| key.action.clone()).collect::<Vec<_>>());
    }
}
