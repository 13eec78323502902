//! How the window waits for an outside game to connect.

use std::rc::Rc;

use super::{Outside, link::Link};
use crate::{
    game::Error,
    live::{Purpose, Setup, Start},
    planner::Actors,
    project::Project,
};

/// The lines that are answered in a second, at the usual speed.
const UNHELD: f32 = 2000.0;

pub const HELD: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutsideSetup {
    /// 0 picks a free one.
    pub port: u16,
    /// Answers are held back, for a game that has no clock of its own.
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

    fn start(&self, _: &Project, purpose: Purpose) -> Result<Start, Error> {
        let link = Rc::new(Link::listen(self.port, purpose == Purpose::Rehearse)?);
        let ((cursor, session, last, actors), rate) =
            (Default::default(), if self.paced { HELD } else { UNHELD });
        let game = Box::new(Outside { link, cursor, session, last, actors, rate });
        Ok(Start { game, actors: Actors::These(Vec::new()), goal: None, seed: 0 })
    }

    fn preview(&self, _: &Project, _: Purpose) -> Option<Result<Start, Error>> {
        None
    }
}
