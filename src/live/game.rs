//! What a game must do to be played live. Recording, rewinding and debugging use nothing else.

use std::{any::Any, fmt::Debug};

use super::{Breakpoint, Controller};
use crate::{
    game::{Action, Call, Error, Name, State},
    planner::Actors,
    project::{Project, Waker},
    wording::Conduct,
};

pub trait LiveGame: Any {
    fn time(&self) -> f64;

    /// Steps a second, at the usual speed.
    fn rate(&self) -> f32;

    /// Plays one step, and says whether there was one to play. It calls [`Controller::decide`] at
    /// each moment of choice, and whenever [`Controller::has_orders`]. A snapshot that is given the
    /// same decisions must go the same way.
    fn step(&mut self, controller: &mut Controller) -> Result<bool, Error>;

    /// As the piloted side knows it.
    fn state(&self) -> State;

    /// Those to whom the author may give actions.
    fn actors(&self) -> Vec<Name>;

    fn snapshot(&self) -> Box<dyn LiveGame>;

    /// Says why the author cannot give an action, if they cannot.
    fn check(&self, _: &Action) -> Result<(), Error> {
        Ok(())
    }

    /// `None` while it goes on.
    fn ending(&self) -> Option<GameEnding> {
        None
    }

    /// The characters that play by themselves beside the piloted side, each with its title.
    fn others(&self) -> Vec<(Name, String)> {
        Vec::new()
    }

    /// Why one of the [others](Self::others) does what it does.
    fn conduct_of(&self, _: &Name) -> Option<Conduct> {
        None
    }

    /// The link, if the game is played in a program of its own. Its past can then be looked at, but
    /// not changed.
    fn remote(&self) -> Option<&dyn Remote> {
        None
    }
}

pub trait Remote {
    /// Whom to tell when the game has sent something.
    fn wake_with(&self, waker: Waker);

    /// What the author should know of the connection.
    fn notice(&self) -> Option<String>;

    /// What the game is told in every answer from now on.
    fn set_mode(&self, mode: RemoteMode);

    /// Lets the connection's thread answer as this controller would, up to a breakpoint. The lines
    /// that it answers must still be played here.
    fn delegate(&self, controller: &Controller, breakpoints: &[Breakpoint]);

    /// Makes further lines wait for the window.
    fn withdraw(&self);

    /// Whether some lines have been answered and not yet played.
    fn is_ahead(&self) -> bool;

    /// The next game on the same port, once this one has left and that one has spoken.
    fn relaunched(&self) -> Option<StartedGame>;

    /// Has a step play nothing, once, when the next line is a tick of this time or later.
    fn stop_before(&self, time: Option<f64>);

    /// Whether it shows the state of that tick, which is still to be answered.
    fn is_stopped(&self) -> bool;
}

/// What the window is doing with a remote game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemoteMode {
    Recording,
    Running,
    /// The author has asked for one step.
    Paused,
    TakenOver,
}

impl RemoteMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Recording => "recording",
            Self::Running => "running",
            Self::Paused => "paused",
            Self::TakenOver => "taken_over",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameEnding {
    Won,
    Drawn,
    Lost,
    /// In a game that nobody wins.
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayMode {
    Demonstrate,
    Rehearse,
}

/// The settings with which a game starts, such as its level and its opponent.
pub trait Setup: Any + Debug {
    fn title(&self) -> String;

    /// Ends the sentence "Played in the IDE" in a trace's header.
    fn about(&self) -> String;

    fn start(&self, project: &Project, purpose: PlayMode) -> Result<StartedGame, Error>;

    /// Whether demonstrating and rehearsing have this one set-up, as they have one port.
    fn is_shared(&self) -> bool {
        false
    }

    /// A game that only shows how it begins, if one can be started for that.
    fn preview(&self, project: &Project, purpose: PlayMode) -> Option<Result<StartedGame, Error>> {
        Some(self.start(project, purpose))
    }
}

pub struct StartedGame {
    pub game: Box<dyn LiveGame>,
    /// The actors that a library plays. A remote game names them itself.
    pub actors: Actors,
    /// With `None`, the library's top goal.
    pub goal: Option<Call>,
    /// For the library's planner.
    pub seed: u64,
}
