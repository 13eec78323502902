//! Games that are played in the window, against the clock.

mod demonstration;
mod game;
mod play;
mod setup;

use std::path::PathBuf;

use egui::{Key, Modifiers};

pub use demonstration::Demonstration;
pub use game::{Live, SPEEDS};
pub use play::Play;
pub use setup::{Opponent, Setup};

use super::{
    App,
    command::Binding,
    model::{Lanes, Model, Workspace},
    parts::Part,
};
use crate::{
    exchange::microrts::{BUILT_IN_MAPS, load_map},
    game::Error,
    project::Project,
    sandbox::rts::Script,
};

pub const PART: Part = Part { bindings, advance: App::advance, pause, ..Part::NONE };

pub struct Games {
    /// For demonstrating, and for rehearsing.
    setups: [Setup; 2],
    pub demonstration: Option<Demonstration>,
    pub run: Option<Live>,
}

impl Games {
    pub fn new() -> Result<Self, Error> {
        let setup = |map: usize| {
            let (map, opponent) = (load_map(BUILT_IN_MAPS[map].0)?, Opponent::Script(Script::Passive));
            Ok::<_, Error>(Setup { map, opponent, side: 0 })
        };
        Ok(Self { setups: [setup(0)?, setup(1)?], demonstration: None, run: None })
    }

    /// The name of the trace that is being recorded.
    pub fn recording(&self) -> Option<&str> {
        self.demonstration.as_ref().filter(|game| game.is_recording()).map(|game| game.live.trace.name.as_str())
    }
}

/// Whether the project's game can be demonstrated and rehearsed in the window.
pub fn can_play(project: &Project) -> bool {
    project.is_rts()
}

fn pause(model: &mut Model) {
    model.live_mut().into_iter().for_each(|live| live.paused = true);
}

fn bindings(_: &Model) -> Vec<Binding> {
    let all = [
        Binding::new("Pause or play", Play::TogglePause).key(Key::Space),
        Binding::new("Step one cycle", Play::Step).key(Key::Period),
        Binding::new("Slower", Play::Faster(-1)).key(Key::OpenBracket),
        Binding::new("Faster", Play::Faster(1)).key(Key::CloseBracket),
        Binding::new("Finish", Play::Finish).keys(Modifiers::COMMAND, Key::Enter),
    ];
    all.map(|binding| binding.within(&[Workspace::Demonstrate, Workspace::Rehearse])).into()
}

impl Model {
    pub fn setup(&self) -> &Setup {
        &self.games.setups[usize::from(self.workspace == Workspace::Rehearse)]
    }

    pub fn setup_mut(&mut self) -> &mut Setup {
        &mut self.games.setups[usize::from(self.workspace == Workspace::Rehearse)]
    }

    /// The built-in maps by name, and the project's by path.
    pub fn maps(&self) -> impl Iterator<Item = PathBuf> {
        BUILT_IN_MAPS.iter().map(|(name, _)| name.into()).chain(self.project.maps().map(PathBuf::from))
    }

    /// The game in the workspace that is shown.
    pub fn live(&self) -> Option<&Live> {
        match self.workspace {
            Workspace::Demonstrate => self.games.demonstration.as_ref().map(|demonstration| &demonstration.live),
            Workspace::Rehearse => self.games.run.as_ref(),
            _ => None,
        }
    }

    pub fn live_mut(&mut self) -> Option<&mut Live> {
        match self.workspace {
            Workspace::Demonstrate => self.games.demonstration.as_mut().map(|demonstration| &mut demonstration.live),
            Workspace::Rehearse => self.games.run.as_mut(),
            _ => None,
        }
    }
}
