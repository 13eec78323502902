//! How the window waits for an outside game to connect.

use std::rc::Rc;

use super::{OutsideGame, connection::Connection};
use crate::{
    game::Error,
    live::{PlayMode, Setup, StartedGame},
    planner::Actors,
    project::Project,
};

/// The lines that are answered in a second, at the usual speed.
const UNPACED_RATE: f32 = 2000.0;

pub const PACED_RATE: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutsideSetup {
    /// 0 picks a free one.
    pub port: u16,
    /// Answers are delayed, for a game that has no clock of its own.
    pub paced: bool,
}

impl Default for OutsideSetup {
    fn default() -> Self {
        Self { port: 7000, paced: false }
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
        let connection = Rc::new(Connection::listen(self.port, purpose == PlayMode::Rehearse)?);
        let ((cursor, session, last, actors), rate) =
            (Default::default(), if self.paced { PACED_RATE } else { UNPACED_RATE });
        let game = Box::new(OutsideGame { connection, cursor, session, last, actors, rate });
        Ok(StartedGame { game, actors: Actors::These(Vec::new()), goal: None, seed: 0 })
    }

    fn preview(&self, _: &Project, _: PlayMode) -> Option<Result<StartedGame, Error>> {
        None
    }
}
