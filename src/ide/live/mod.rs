//! Games that are played in the window, against the clock.
//!
//! A [`LiveGame`] only steps and draws itself, and asks a [`Pilot`] what its side does. [`Live`] holds the two, and
//! adds the clock, the recording, the breakpoints and the past, which are thus the same for every game.

mod breakpoint;
mod built_in;
mod call_form;
mod controls;
mod correction;
mod debug;
mod game;
mod history;
mod intent;
mod keyboard;
mod lead_up;
mod outside;
mod pilot;
mod play;
mod rewind;
pub mod rts;
mod session;
mod take;

use std::{path::PathBuf, sync::Arc};

use egui::{Key, Modifiers};

pub use breakpoint::Breakpoint;
pub use call_form::CallForm;
pub use debug::Debug;
pub use game::{Controls, Ending, Gauge, LiveGame, Purpose, Remote, Setup, Start};
pub use history::Alter;
pub use intent::Declared;
pub use keyboard::Keyboard;
pub use pilot::Pilot;
pub use play::Play;
pub use rts::{Opponent, RtsSetup};
pub use session::{Live, SPEEDS};
pub use take::Take;

use self::history::Input;
use super::{
    App,
    command::Binding,
    model::{Model, Workspace},
    parts::Part,
};
use crate::{
    game::{Error, Name, State},
    project::Project,
};

pub const PART: Part = Part { bindings, refresh, advance: App::advance_games, pause, ..Part::NONE };

pub struct Games {
    /// The game that they are of.
    game: Name,
    /// By purpose.
    setups: [Terms; 2],
    pub demonstration: Option<Live>,
    /// What the demonstration was to be called, and the trace that it has left.
    name: String,
    pub kept: Option<PathBuf>,
    pub run: Option<Live>,
    /// The library that plays the run.
    library: Option<PathBuf>,
    pub breakpoints: Vec<Breakpoint>,
    /// Whether a take pauses when an actor falls idle, so that the author has time to think.
    pub awaits_orders: bool,
}

/// A set-up, and how its game begins.
struct Terms {
    setup: Arc<dyn Setup>,
    preview: Option<Result<Live, Error>>,
    /// The project's revision when the preview was made.
    revision: Option<u64>,
}

impl Terms {
    fn new(setup: Arc<dyn Setup>) -> Self {
        Self { setup, preview: None, revision: None }
    }
}

impl Games {
    /// They are set up by the model's first refresh.
    pub fn new() -> Self {
        let terms = || Terms::new(Arc::new(outside::OutsideSetup::default()));
        let (game, demonstration, name, kept, run, library, breakpoints, awaits_orders) =
            Default::default();
        Self {
            game,
            setups: [terms(), terms()],
            demonstration,
            name,
            kept,
            run,
            library,
            breakpoints,
            awaits_orders,
        }
    }

    /// The name of the trace that is being recorded.
    pub fn recording(&self) -> Option<&str> {
        let takes = [&self.demonstration, &self.run]
            .into_iter()
            .flatten()
            .filter_map(|live| live.take.as_ref());
        takes.map(|take| take.trace.name.as_str()).next()
    }
}

fn pause(model: &mut Model) {
    if let Some(live) = model.live_mut() {
        live.paused = true;
    }
}

/// Follows the project: its game, its levels, and edits to the library that is playing.
fn refresh(model: &mut Model) {
    let (purpose, shown) = (model.purpose(), model.workspace.shows_game());
    let Model { project, games, selection, .. } = model;
    if games.game != project.game().name {
        (games.game, games.demonstration, games.run, games.breakpoints) =
            (project.game().name.clone(), None, None, Vec::new());
        for purpose in [Purpose::Demonstrate, Purpose::Rehearse] {
            let terms = &mut games.setups[purpose as usize];
            match built_in::setup(project, purpose) {
                Ok(setup) => *terms = Terms::new(setup),
                Err(error) => (terms.preview, games.game) = (Some(Err(error)), Name::default()),
            }
        }
    }
    let terms = &mut games.setups[purpose as usize];
    let is_stale = terms.revision.is_none_or(|revision| shown && revision != project.revision());
    if is_stale && let Some(start) = terms.setup.preview(project, purpose) {
        terms.preview =
            Some(start.map(|start| Live::new(start.game, project.game().clone(), None)));
        terms.revision = Some(project.revision());
    }
    games.run.take_if(|run| run.take.is_none() && games.library != selection.library);
    let library = games.library.as_ref().and_then(|path| project.library(path));
    for live in [&mut games.demonstration, &mut games.run].into_iter().flatten() {
        live.follow(project, library.map(|library| &library.content));
    }
}

impl Live {
    fn follow(&mut self, project: &Project, library: Option<&Arc<crate::library::Library>>) {
        let pilot = &self.present.pilot;
        let game = Some(project.game()).filter(|game| !Arc::ptr_eq(game, &pilot.game));
        let library = library.filter(|new| {
            pilot.planner().is_some_and(|planner| !Arc::ptr_eq(planner.library(), new))
        });
        for input in game
            .cloned()
            .map(Input::Definition)
            .into_iter()
            .chain(library.cloned().map(Input::Library))
        {
            if let Err(error) = self.input(input) {
                self.halt = Some(breakpoint::Halt {
                    words: format!("The edit does not apply to this run: {error}"),
                    actor: None,
                });
            }
        }
    }
}

fn bindings(model: &Model) -> Vec<Binding> {
    let (live, run) = (model.live().is_some(), model.games.run.as_ref());
    let (watching, correcting) =
        (run.is_some_and(|it| it.take.is_none()), run.is_some_and(|it| it.take.is_some()));
    let asked = run.and_then(|run| run.asked_actor());
    let both = [
        Binding::new("Pause or play", Play::TogglePause).key(Key::Space),
        Binding::new("Step", Play::Step).key(Key::Period),
        Binding::new("Slower", Play::Faster(-1)).key(Key::OpenBracket),
        Binding::new("Faster", Play::Faster(1)).key(Key::CloseBracket),
        Binding::new(if correcting { "Hand back" } else { "Finish" }, Play::Finish)
            .keys(Modifiers::COMMAND, Key::Enter),
    ];
    let debugging = [
        Binding::new("Run", Play::Run)
            .keys(Modifiers::COMMAND, Key::R)
            .when(model.reading.is_some()),
        Binding::new("Step back", Debug::StepBack).key(Key::Comma).when(watching),
        Binding::new("Return to the present", Debug::Present).key(Key::End).when(watching),
        Binding::new("Take over", Debug::TakeOver(asked.cloned())).key(Key::T).when(watching),
        Binding::new("Break on any failure", Debug::Break(Breakpoint::Failure)),
    ];
    let both = both
        .map(|binding| binding.when(live).within(&[Workspace::Demonstrate, Workspace::Rehearse]));
    both.into_iter()
        .chain(debugging.map(|binding| binding.within(&[Workspace::Rehearse])))
        .collect()
}

impl Model {
    pub fn purpose(&self) -> Purpose {
        if self.workspace == Workspace::Rehearse { Purpose::Rehearse } else { Purpose::Demonstrate }
    }

    pub fn setup(&self) -> &Arc<dyn Setup> {
        &self.games.setups[self.purpose() as usize].setup
    }

    /// The set-up for a purpose, whose preview is to be made again.
    pub fn renew_setup(&mut self, purpose: Purpose) -> &Arc<dyn Setup> {
        let terms = &mut self.games.setups[purpose as usize];
        terms.revision = None;
        &terms.setup
    }

    fn set_setup(&mut self, setup: Arc<dyn Setup>) {
        self.games.setups[self.purpose() as usize] = Terms::new(setup);
    }

    /// The game as it is set up, before its first step.
    pub fn preview(&self) -> Option<Result<&Live, &Error>> {
        self.games.setups[self.purpose() as usize].preview.as_ref().map(Result::as_ref)
    }

    pub fn opening_state(&self) -> Option<&State> {
        Some(&self.preview()?.ok()?.sight.state)
    }

    /// The game in the workspace that is shown.
    pub fn live(&self) -> Option<&Live> {
        match self.workspace {
            Workspace::Demonstrate => self.games.demonstration.as_ref(),
            Workspace::Rehearse => self.games.run.as_ref(),
            _ => None,
        }
    }

    pub fn live_mut(&mut self) -> Option<&mut Live> {
        match self.workspace {
            Workspace::Demonstrate => self.games.demonstration.as_mut(),
            Workspace::Rehearse => self.games.run.as_mut(),
            _ => None,
        }
    }
}
