//! A running game, with what only the window keeps about it.

use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
};

use crate::{
    ide::{
        command::{Command, PlayCommand},
        games::{self, Controls, Gauge, WindowAdapter},
        picture::{Drawing, schematic},
        theme::Tokens,
    },
    live::LiveSession,
};

/// It dereferences to its session.
pub struct LiveView {
    session: LiveSession,
    /// In a cell, since a view changes what is selected in them while it only reads the model.
    pub controls: RefCell<Box<dyn Controls>>,
    /// Commands that wait until the past has been replayed, so that no frame has to.
    pub(super) deferred: Vec<Command>,
}

impl From<LiveSession> for LiveView {
    fn from(session: LiveSession) -> Self {
        let controls = RefCell::new(adapter_of(&session).controls());
        Self { session, controls, deferred: Vec::new() }
    }
}

fn adapter_of(session: &LiveSession) -> &'static dyn WindowAdapter {
    games::of(&session.controller().definition().name)
}

impl LiveView {
    pub fn scene(&self, tokens: &Tokens) -> Drawing {
        adapter_of(self).draw_live(self, tokens).unwrap_or_else(|| {
            // The library has learned which attribute is the heading.
            let learned = self.controller().planner().map(|planner| &planner.library().game);
            let learned = learned.filter(|game| game.controls.heading.is_some());
            let game = learned.unwrap_or(self.controller().definition());
            schematic::scene(game, &self.summary.state, &self.labels, tokens)
        })
    }

    pub fn gauges(&self) -> Vec<Gauge> {
        adapter_of(self).gauges(self)
    }

    /// While the past is being replayed, keeps a command until that is done. Says whether it did.
    pub fn defer(&mut self, command: impl Into<Command>) -> bool {
        let is_seeking = self.is_seeking();
        if is_seeking {
            self.deferred.push(command.into());
        }
        is_seeking
    }

    /// The command that shows a demonstration as it was a second of play before.
    pub fn rewinding_a_second(&self) -> PlayCommand {
        PlayCommand::Rewind(self.time() - f64::from(self.game().rate()))
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }
}

impl Deref for LiveView {
    type Target = LiveSession;

    fn deref(&self) -> &LiveSession {
        &self.session
    }
}

impl DerefMut for LiveView {
    fn deref_mut(&mut self) -> &mut LiveSession {
        &mut self.session
    }
}
