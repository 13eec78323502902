//! The running games in the window, which Demonstrate and Rehearse share: their set-ups, their
//! commands, their board and their controls. The games themselves are in [`crate::live`].

pub mod board;
mod call_form;
mod commands;
mod control_panel;
mod controls;
mod correction;
mod debug;
mod keyboard;
mod live_view;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Key, Modifiers};

pub use call_form::CallForm;
pub use commands::{PlayCommand, advance};
pub use control_panel::ControlPanel;
pub use controls::GeneralControls;
pub use debug::DebugCommand;
pub use live_view::LiveView;

use super::{
    command::Binding,
    games::{self, SetupForm},
    model::Model,
    workspace::WorkspaceId,
};
use crate::{
    game::{Error, Name, State},
    library::Library,
    live::{Breakpoint, LiveSession, PlayMode, Setup, outside::OutsideSetup},
};

pub struct LiveGames {
    /// The name of the game for which these were set up.
    game: Name,
    /// Indexed by [`PlayMode`].
    setups: [PreparedSetup; 2],
    pub demonstration: Option<LiveView>,
    /// The name that the author gave the demonstration. `kept` is the trace that it has left.
    name: String,
    pub kept: Option<PathBuf>,
    pub run: Option<LiveView>,
    /// The library that plays the run.
    library: Option<PathBuf>,
    pub breakpoints: Vec<Breakpoint>,
    /// That library as it was before the last correction was handed back.
    pub before_correction: Option<Arc<Library>>,
    /// Whether a take pauses when an actor falls idle, so that the author has time to think.
    pub awaits_orders: bool,
}

/// A set-up, and how its game begins.
struct PreparedSetup {
    setup: Arc<dyn SetupForm>,
    preview: Option<Result<LiveView, Error>>,
    /// The project's revision when the preview was made.
    revision: Option<u64>,
}

impl PreparedSetup {
    fn new(setup: Arc<dyn SetupForm>) -> Self {
        Self { setup, preview: None, revision: None }
    }
}

impl LiveGames {
    /// The set-ups are placeholders until the model's first refresh.
    pub fn new() -> Self {
        let terms = || PreparedSetup::new(Arc::new(OutsideSetup::default()));
        let (game, demonstration, name, kept, run, library, breakpoints, awaits_orders) =
            Default::default();
        Self {
            before_correction: None,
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

/// Follows the project: its game, its levels, and edits to the library that is playing.
pub fn refresh(model: &mut Model) {
    let (purpose, shown) = (model.purpose(), model.workspace.shows_game());
    let Model { project, games, selection, .. } = model;
    if games.game != project.game().name {
        (games.game, games.demonstration, games.run, games.breakpoints) =
            (project.game().name.clone(), None, None, Vec::new());
        for purpose in [PlayMode::Demonstrate, PlayMode::Rehearse] {
            let terms = &mut games.setups[purpose as usize];
            match games::of(&games.game).default_setup(project, purpose) {
                Ok(setup) => *terms = PreparedSetup::new(setup),
                Err(error) => (terms.preview, games.game) = (Some(Err(error)), Name::default()),
            }
        }
    }
    let terms = &mut games.setups[purpose as usize];
    let is_stale = terms.revision.is_none_or(|revision| shown && revision != project.revision());
    if is_stale && let Some(start) = terms.setup.preview(project, purpose) {
        terms.preview = Some(
            start.map(|start| LiveSession::new(start.game, project.game().clone(), None).into()),
        );
        terms.revision = Some(project.revision());
    }
    games.run.take_if(|run| run.take.is_none() && games.library != selection.library);
    games.before_correction.take_if(|_| games.library != selection.library);
    let library = games.library.as_ref().and_then(|path| project.library(path));
    for live in [&mut games.demonstration, &mut games.run].into_iter().flatten() {
        live.follow(project, library.map(|library| &library.content));
    }
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let (live, run) = (model.live().is_some(), model.games.run.as_ref());
    let (watching, correcting) =
        (run.is_some_and(|it| it.take.is_none()), run.is_some_and(|it| it.take.is_some()));
    let asked = run.and_then(|run| run.asked_actor());
    let both = [
        Binding::new("Pause or play", PlayCommand::TogglePause).key(Key::Space),
        Binding::new("Step", PlayCommand::Step).key(Key::Period),
        Binding::new("Slower", PlayCommand::Faster(-1)).key(Key::OpenBracket),
        Binding::new("Faster", PlayCommand::Faster(1)).key(Key::CloseBracket),
        Binding::new(if correcting { "Hand back" } else { "Finish" }, PlayCommand::Finish)
            .keys(Modifiers::COMMAND, Key::Enter),
    ];
    let debugging = [
        Binding::new("Run", PlayCommand::Run)
            .keys(Modifiers::COMMAND, Key::R)
            .when(model.library_index.is_some()),
        Binding::new("Step back", DebugCommand::StepBack).key(Key::Comma).when(watching),
        Binding::new("Return to the present", DebugCommand::Present).key(Key::End).when(watching),
        Binding::new("Take over", DebugCommand::TakeOver(asked.cloned()))
            .key(Key::T)
            .when(watching),
        Binding::new("Break on any failure", DebugCommand::Break(Breakpoint::Failure)),
    ];
    let demonstration = model.games.demonstration.as_ref().filter(|it| it.records_undoably());
    let rewinding = [
        Binding::new(
            "Rewind a second",
            demonstration.map_or(PlayCommand::Rewind(0.0), |it| it.rewinding_a_second()),
        )
        .key(Key::Comma),
        Binding::new("Return to the present", PlayCommand::Rewind(f64::INFINITY)).key(Key::End),
    ];
    let rewinding = rewinding
        .map(|binding| binding.when(demonstration.is_some()).within(&[WorkspaceId::DEMONSTRATE]));
    let both = both.map(|binding| {
        binding.when(live).within(&[WorkspaceId::DEMONSTRATE, WorkspaceId::REHEARSE])
    });
    both.into_iter()
        .chain(rewinding)
        .chain(debugging.map(|binding| binding.within(&[WorkspaceId::REHEARSE])))
        .collect()
}

impl Model {
    pub fn purpose(&self) -> PlayMode {
        if self.workspace == WorkspaceId::REHEARSE {
            PlayMode::Rehearse
        } else {
            PlayMode::Demonstrate
        }
    }

    pub fn setup(&self) -> &Arc<dyn SetupForm> {
        &self.games.setups[self.purpose() as usize].setup
    }

    /// The set-up of Rehearse, whichever workspace is shown.
    pub fn run_setup(&self) -> &dyn Setup {
        &*self.games.setups[PlayMode::Rehearse as usize].setup
    }

    /// Gives the set-up for a mode, and marks its preview as out of date.
    pub fn renew_setup(&mut self, purpose: PlayMode) -> &Arc<dyn SetupForm> {
        let terms = &mut self.games.setups[purpose as usize];
        terms.revision = None;
        &terms.setup
    }

    /// Has the set-ups follow a file that was renamed.
    pub fn follow_renamed_level(&mut self, old: &Path, new: &Path) {
        for prepared in &mut self.games.setups {
            if let Some(setup) = prepared.setup.following(&self.project, old, new) {
                *prepared = PreparedSetup::new(setup);
            }
        }
        for path in self.games.library.iter_mut().chain(&mut self.games.kept) {
            if path == old {
                *path = new.into();
            }
        }
    }

    pub fn set_setup(&mut self, setup: Arc<dyn SetupForm>) {
        if setup.is_shared() {
            self.games.setups = [(); 2].map(|()| PreparedSetup::new(setup.clone()));
        } else {
            self.games.setups[self.purpose() as usize] = PreparedSetup::new(setup);
        }
    }

    /// The game as it is set up, before its first step.
    pub fn preview(&self) -> Option<Result<&LiveView, &Error>> {
        self.games.setups[self.purpose() as usize].preview.as_ref().map(Result::as_ref)
    }

    pub fn opening_state(&self) -> Option<&State> {
        Some(&self.preview()?.ok()?.summary.state)
    }

    /// The game in the workspace that is shown.
    pub fn live(&self) -> Option<&LiveView> {
        match self.workspace {
            WorkspaceId::DEMONSTRATE => self.games.demonstration.as_ref(),
            WorkspaceId::REHEARSE => self.games.run.as_ref(),
            _ => None,
        }
    }

    pub fn live_mut(&mut self) -> Option<&mut LiveView> {
        match self.workspace {
            WorkspaceId::DEMONSTRATE => self.games.demonstration.as_mut(),
            WorkspaceId::REHEARSE => self.games.run.as_mut(),
            _ => None,
        }
    }
}
