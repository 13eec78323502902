//! What a workspace is: one tab of the window, with its own state, panels and commands.

use std::{
    any::Any,
    path::{Path, PathBuf},
};

use egui::Ui;
use lucide_icons::Icon;

use super::{
    command::{Binding, Command},
    context::{CommandContext, ViewContext},
    model::Model,
};
use crate::{
    adapter::GameAdapter,
    game::{Call, Error},
    library::{ExpressionSlot, Id},
};

/// The shell calls on every workspace, shown or not, except where a method says otherwise.
pub trait Workspace: Any {
    fn tab(&self) -> WorkspaceTab;

    /// Lays out the middle of the window, while it is shown.
    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>);

    /// Lays out the inspector, while it is shown. The shell scrolls it.
    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>);

    /// Further panels that the author can dock anywhere, each with its title and its usual
    /// location. The shell itself lays out those called [`TIMELINE`] and [`PINS`].
    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[]
    }

    fn panel(&mut self, _title: &str, _: &mut Ui, _: ViewContext<'_>) {}

    /// The share of the height that the panels below the centre take, until the author drags them.
    fn share_below(&self) -> f32 {
        0.29
    }

    /// Its named commands, for the menus, the palette and the keys.
    fn bindings(&self, _: &Model) -> Vec<Binding> {
        Vec::new()
    }

    /// Brings its state up to date with the model, after each command and each job.
    fn refresh(&mut self, _: &Model) {}

    /// Runs before each frame, with the seconds since the last. It may start jobs.
    fn advance(&mut self, _: &mut CommandContext<'_>, _seconds: f32) {}

    fn on_event(&mut self, _: &Event, _: &mut Model) {}

    /// Lists the files that it edits, in the project panel.
    fn list_files(&self, _: &mut Ui, _: ViewContext<'_>) {}

    /// The command that shows one of the project's files, if it edits files of that kind.
    fn open_file(&self, _: &Path) -> Option<Command> {
        None
    }

    /// The command that imports a file which was dropped on the window, if it takes that kind.
    fn import_file(&self, _: &Path, _: &Model) -> Option<Command> {
        None
    }
}

pub const TIMELINE: &str = "Timeline";
pub const PINS: &str = "Pins";

/// How a workspace appears in the top bar.
#[derive(Clone, Copy)]
pub struct WorkspaceTab {
    pub id: WorkspaceId,
    pub icon: Icon,
    /// Whether the workspace is of use for a game.
    pub is_available: fn(&dyn GameAdapter) -> bool,
}

impl WorkspaceTab {
    /// For a workspace that serves every game.
    pub fn new(id: WorkspaceId, icon: Icon) -> Self {
        Self { id, icon, is_available: |_| true }
    }

    pub fn label(self) -> (Icon, &'static str) {
        (self.icon, self.id.name)
    }
}

/// Names a workspace, and gives no access to it. Sent as a command, it shows that workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkspaceId {
    /// The label of its tab, and the key of its layout in the settings.
    pub name: &'static str,
    content: Content,
}

/// What the shared timeline shows while a workspace is in front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Trace,
    Game,
    Neither,
}

/// The constants are the workspaces that other parts link to. Any other keeps its id to itself.
impl WorkspaceId {
    pub const DEMONSTRATE: Self = Self { name: "Demonstrate", content: Content::Game };
    pub const ANNOTATE: Self = Self { name: "Annotate", content: Content::Trace };
    pub const BEHAVIORS: Self = Self { name: "Behaviors", content: Content::Trace };
    pub const REHEARSE: Self = Self { name: "Rehearse", content: Content::Game };
    pub const SCENES: Self = Self::new("Scenes");
    pub const CAST: Self = Self::new("Cast");

    pub const fn new(name: &'static str) -> Self {
        Self { name, content: Content::Neither }
    }

    /// Whether it shows the selected trace.
    pub fn shows_trace(self) -> bool {
        self.content == Content::Trace
    }

    /// Whether it shows a game as it is played.
    pub fn shows_game(self) -> bool {
        self.content == Content::Game
    }
}

/// Where a panel is until the author moves it. Panels in one location are tabs of one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelLocation {
    /// To the right of the centre, with this share of their width.
    Beside(f32),
    Below,
    WithInspector,
}

/// What a shared part tells every workspace, without knowing which of them listens.
#[derive(Clone, Debug)]
pub enum Event {
    /// The author has opened a dialog or another workspace, so whatever is playing should pause.
    FocusLost,
    /// The selected actions are to get this goal, and its null arguments are still to be given.
    GoalIncomplete(Call),
    /// The author wants to replace this goal of the selected actions.
    GoalChangeRequested(Call),
    GoalsSuggested,
    /// The author wants to change this part of a step.
    PartChosen(Id, ExpressionSlot),
    SceneOpened,
    FileRenamed {
        old: PathBuf,
        new: PathBuf,
    },
}

/// A command to one workspace. Its type is private to that workspace's folder, so only the
/// workspace itself can send it.
pub trait Request: Clone + 'static {
    type Workspace: Workspace;

    fn carry_out(
        self,
        workspace: &mut Self::Workspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error>;
}

/// The workspace of type `W`, to which a request or a job's result is to be delivered.
pub fn recipient<W: Workspace>(all: &mut [Box<dyn Workspace>]) -> Result<&mut W, Error> {
    let found =
        all.iter_mut().find_map(|workspace| (&mut **workspace as &mut dyn Any).downcast_mut());
    found.ok_or_else(|| Error::new(format!("{} is not registered", std::any::type_name::<W>())))
}
