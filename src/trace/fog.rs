//! A trace of a game with fog, as its player knew it.

use std::borrow::Cow;

use super::Trace;
use crate::game::{Game, fog::Memory};

impl Trace {
    /// The trace with the states that a planner would have been given. A game that writes its own
    /// traces puts in them only what was in sight.
    pub fn recalled(&self, game: &Game) -> Cow<'_, Self> {
        if game.fog.is_none() {
            return Cow::Borrowed(self);
        }
        let (mut trace, mut memory) = (self.clone(), Memory::default());
        for tick in trace.entries.iter_mut().map(|entry| &mut entry.tick) {
            tick.state = memory.recall(game, tick.time, tick.state.clone());
        }
        Cow::Owned(trace)
    }
}
