//! How the window waits for an outside game to connect.

use std::any::Any;

use super::{OutsideGame, connection::Connection, listener::Listener};
use crate::{
    game::Error,
    live::{PlayMode, Setup, StartedGame},
    project::Project,
};

/// The Godot add-on looks for the window here. 7000 would not do, since macOS listens there.
const DEFAULT_PORT: u16 = 7529;

pub const PACED_RATE: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutsideSetup {
    /// 0 picks a free one.
    pub port: u16,
    /// Answers are delayed, for a game that has no clock of its own.
    pub paced: bool,
    /// The game must ask for a level, and is given this one.
    pub level: Option<u64>,
}

impl Default for OutsideSetup {
    fn default() -> Self {
        Self { port: DEFAULT_PORT, paced: false, level: None }
    }
}

impl OutsideSetup {
    /// The default, for the set-up of a built-in game.
    pub fn of(setup: &dyn Setup) -> Self {
        (setup as &dyn Any).downcast_ref().copied().unwrap_or_default()
    }
}

impl Setup for OutsideSetup {
    fn title(&self) -> String {
        "Your own game".into()
    }

    fn about(&self) -> String {
        "over the line protocol".into()
    }

    fn start(&self, _: &Project, purpose: PlayMode) -> Result<StartedGame, Error> {
        let connection = Connection::open(Listener::bind(self.port)?, purpose)?;
        Ok(OutsideGame::start(connection, self.paced, self.level))
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn preview(&self, _: &Project, _: PlayMode) -> Option<Result<StartedGame, Error>> {
        None
    }
}
