//! What a game offers, to be played in the window. Recording, rewinding and debugging are built on this alone.

use std::{any::Any, fmt::Debug};

use egui::Ui;
use lucide_icons::Icon;

use super::{Live, Pilot, controls::GeneralControls};
use crate::{
    game::{Action, Call, Error, Name, State},
    ide::{
        command::Desk,
        picture::{Board, Scene},
        theme::Tokens,
    },
    planner::Actors,
    project::{Project, Waker},
};

pub trait LiveGame: Any {
    fn time(&self) -> f64;

    /// Steps a second, at the usual speed.
    fn rate(&self) -> f32;

    /// Plays one step, and says whether there was one to play. It calls [`Pilot::decide`] at each moment of choice,
    /// and whenever [`Pilot::has_orders`]. A snapshot that is given the same decisions must go the same way.
    fn step(&mut self, pilot: &mut Pilot) -> Result<bool, Error>;

    /// As the piloted side knows it.
    fn state(&self) -> State;

    /// Those to whom the author may give actions.
    fn actors(&self) -> Vec<Name>;

    fn snapshot(&self) -> Box<dyn LiveGame>;

    /// The picture, a `share` of the way from the step before. Without one, a schematic of the state is shown.
    fn scene(&self, share: f32, tokens: &Tokens) -> Option<Scene>;

    /// Says why the author cannot give an action, if they cannot.
    fn check(&self, _: &Action) -> Result<(), Error> {
        Ok(())
    }

    /// `None` while it goes on.
    fn ending(&self) -> Option<Ending> {
        None
    }

    fn controls(&self) -> Box<dyn Controls> {
        Box::new(GeneralControls::default())
    }

    /// The figures beside the clock. The first is the time.
    fn gauges(&self, _: &Pilot) -> Vec<Gauge> {
        vec![Gauge { icon: Icon::Clock, name: "Time", value: self.time() }]
    }

    /// The link, if the game is played in a program of its own. Its past can then be looked at, but not changed.
    fn remote(&self) -> Option<&dyn Remote> {
        None
    }
}

pub trait Remote {
    /// Whom to tell when the game has sent something.
    fn wake_with(&self, waker: Waker);

    /// What the author should know of the connection.
    fn notice(&self) -> Option<String>;
}

pub struct Gauge {
    pub icon: Icon,
    pub name: &'static str,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    Drawn,
    Lost,
    /// In a game that nobody wins.
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Demonstrate,
    Rehearse,
}

/// The terms on which a game starts.
pub trait Setup: Any + Debug {
    fn title(&self) -> String;

    /// Ends the sentence "Played in the IDE" in a trace's header.
    fn about(&self) -> String;

    /// Its fields, which send [`super::Play::Setup`] with any change.
    fn form(&self, ui: &mut Ui, desk: Desk<'_>, purpose: Purpose);

    fn start(&self, project: &Project, purpose: Purpose) -> Result<Start, Error>;

    /// A game that only shows how it begins, if one can be started for that.
    fn preview(&self, project: &Project, purpose: Purpose) -> Option<Result<Start, Error>> {
        Some(self.start(project, purpose))
    }
}

pub struct Start {
    pub game: Box<dyn LiveGame>,
    /// Whom a library plays. A remote game says that itself.
    pub actors: Actors,
    /// Left out, the library's top goal.
    pub goal: Option<Call>,
    /// For the library's planner.
    pub seed: u64,
}

/// How the author gives actions, while demonstrating or taking over.
pub trait Controls {
    /// Takes the clicks on the board, and adds its marks to the scene.
    fn point(&mut self, ui: &Ui, desk: Desk<'_>, live: &Live, board: &Board, scene: &mut Scene);

    /// Its sections of the inspector.
    fn panel(&mut self, ui: &mut Ui, desk: Desk<'_>, live: &Live);

    /// What the author can do just now, in a line.
    fn prompt(&self, live: &Live) -> String;

    /// The actors in hand, for whom a goal is declared. With none, it is declared for all.
    fn selected(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Takes in hand the actor that the author was asking about.
    fn select(&mut self, _actor: &Name) {}
}
