//! The half of each game's adapter that needs a window: its drawing, its controls and its set-up
//! form.

mod outside;
pub mod rts;
pub mod stage;

use std::{path::Path, sync::Arc};

use egui::Ui;
use lucide_icons::Icon;

use super::{
    context::{CommandContext, ViewContext},
    picture::{Board, Drawing},
    play::{GeneralControls, LiveView},
    theme::Tokens,
};
use crate::{
    adapter::{GameAdapter, OutsideAdapter, RtsAdapter, StageAdapter},
    game::{Error, Name, State},
    ide::command::Command,
    live::{LiveSession, PlayMode, Setup, outside::OutsideSetup},
    project::Project,
};

/// The defaults serve any game: it connects to the window, and is drawn as a schematic.
pub trait WindowAdapter: GameAdapter {
    /// How a game is set up until the author says otherwise.
    fn default_setup(&self, _: &Project, _: PlayMode) -> Result<Arc<dyn SetupForm>, Error> {
        Ok(Arc::new(OutsideSetup::default()))
    }

    /// The picture of a recorded state. Without one, a schematic is shown.
    fn draw_state(&self, _: &State, _: &Tokens) -> Option<Drawing> {
        None
    }

    /// The picture of a running game, which may move between two steps.
    fn draw_live(&self, _: &LiveSession, _: &Tokens) -> Option<Drawing> {
        None
    }

    fn controls(&self) -> Box<dyn Controls> {
        Box::new(GeneralControls::default())
    }

    /// The figures beside the clock. The first is the time.
    fn gauges(&self, live: &LiveSession) -> Vec<Gauge> {
        vec![Gauge { icon: Icon::Clock, name: "Time", value: live.time() }]
    }

    /// Runs before each frame, to start any job that the game's set-up needs.
    fn prepare(&self, _: &mut CommandContext<'_>) {}

    /// If the game would take long to start, prepares it in a job and returns true. The job ends by
    /// sending the command that `again` makes.
    fn defer_start(&self, _: &mut CommandContext<'_>, _again: DeferredStart) -> bool {
        false
    }
}

/// Makes the command that starts a game. A command itself cannot be sent to another thread.
pub type DeferredStart = Box<dyn FnOnce() -> Command + Send>;

/// The adapter of the game with this name.
pub fn of(game: &str) -> &'static dyn WindowAdapter {
    let built_in: [&dyn WindowAdapter; 2] = [&RtsAdapter, &StageAdapter];
    built_in.into_iter().find(|adapter| adapter.name() == Some(game)).unwrap_or(&OutsideAdapter)
}

/// A set-up that the author can change in the inspector.
pub trait SetupForm: Setup {
    /// Shows its fields, which send `PlayCommand::Setup` with any change.
    fn form(&self, ui: &mut Ui, cx: ViewContext<'_>, purpose: PlayMode);

    /// The same set-up after a file was renamed. `None` if it stays as it is.
    fn following(&self, _: &Project, _old: &Path, _new: &Path) -> Option<Arc<dyn SetupForm>> {
        None
    }
}

/// A figure beside the clock.
pub struct Gauge {
    pub icon: Icon,
    pub name: &'static str,
    pub value: f64,
}

/// How the author gives actions, while demonstrating or taking over.
pub trait Controls {
    /// Takes the clicks on the board, and adds its marks to the scene.
    fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    );

    /// Its sections of the inspector.
    fn panel(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView);

    /// What the author can do just now, in a line.
    fn prompt(&self, live: &LiveView) -> String;

    /// The selected actors, for whom a goal is declared. With none, it is declared for all.
    fn selected(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Selects the actor that the author was asking about.
    fn select(&mut self, _actor: &Name) {}
}
