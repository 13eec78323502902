//! All that the author can ask for. Views, menus and keys send commands, and change nothing
//! themselves.

mod binding;

use std::{cell::RefCell, path::PathBuf, rc::Rc};

pub use super::{
    model::{Select, SelectMode},
    play::PlayCommand,
};
pub use binding::{Binding, Menu, keys_text};

use super::{
    annotation::AnnotationCommand,
    context::CommandContext,
    learning::{Learn, Suggest},
    pins::PinCommand,
    play::DebugCommand,
    scenes::SceneCommand,
    tables::TableCommand,
    timeline::TimelineCommand,
    workspace::{Event, Request, Workspace, WorkspaceId, recipient},
};
use crate::{
    export::Format,
    game::{Error, Game, GoalType, Name},
    project::Keep,
    sandbox::rts::Side,
    trace::Link,
};

/// The shell carries out all but the last two variants itself.
#[derive(Clone)]
pub enum Command {
    Ask(DialogKind),
    OpenProject(PathBuf),
    NewProject {
        folder: PathBuf,
        game: crate::project::folder::NewProjectGame,
    },
    Reload,
    /// A file or folder from outside, of any kind that Playact reads.
    ImportDropped(PathBuf),
    CancelJob(u64),
    DismissError,
    OpenSample,
    Quit,
    Palette,
    ToggleTheme,
    /// Scales the window up or down by this many steps, or with 0 back to the default.
    Rescale(isize),
    /// Brings the panel of this title to the front.
    ShowPanel(&'static str),
    ResetPanels,
    /// Zooms the timeline in by this factor, around the playhead.
    ZoomTimeline(f64),
    /// Starts a lesson of the guide, or with `None` closes the guide.
    Guide(Option<Lesson>),
    Notify(Event),
    Shared(SharedCommand),
    /// Made from a [`Request`].
    ToWorkspace(Rc<Delivery>),
}

type Delivery = dyn Fn(&mut [Box<dyn Workspace>], &mut CommandContext<'_>) -> Result<(), Error>;

impl Command {
    /// A command that calls `handle` with the workspace of type `W`.
    pub fn to_workspace<W: Workspace>(
        handle: impl Fn(&mut W, &mut CommandContext<'_>) -> Result<(), Error> + 'static,
    ) -> Self {
        Self::ToWorkspace(Rc::new(move |all, cx| handle(recipient(all)?, cx)))
    }
}

impl<R: Request> From<R> for Command {
    fn from(request: R) -> Self {
        Self::to_workspace(move |workspace, cx| request.clone().carry_out(workspace, cx))
    }
}

impl From<DialogKind> for Command {
    fn from(topic: DialogKind) -> Self {
        Self::Ask(topic)
    }
}

impl From<Event> for Command {
    fn from(event: Event) -> Self {
        Self::Notify(event)
    }
}

macro_rules! shared_commands {
    ($($variant:ident($family:ty),)*) => {
        /// A command to a shared part, which any workspace may send.
        #[derive(Clone)]
        pub enum SharedCommand {
            $($variant($family),)*
        }

        $(impl From<$family> for SharedCommand {
            fn from(command: $family) -> Self {
                Self::$variant(command)
            }
        }

        impl From<$family> for Command {
            fn from(command: $family) -> Self {
                Self::Shared(command.into())
            }
        })*
    };
}

shared_commands! {
    Show(WorkspaceId),
    Select(Select),
    Edit(ProjectCommand),
    Work(JobCommand),
    Play(PlayCommand),
    Debug(DebugCommand),
    Annotate(AnnotationCommand),
    Timeline(TimelineCommand),
    Suggest(Suggest),
    Learn(Learn),
    Pins(PinCommand),
    Scene(SceneCommand),
    Table(TableCommand),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lesson {
    #[default]
    First,
    Keys,
}

/// What a dialog is about.
#[derive(Clone, Debug)]
pub enum DialogKind {
    NewProject,
    OpenProject,
    OpenMap,
    Import(Option<PathBuf>),
    /// A goal of the author's, or a new one.
    Goal(Option<Name>),
    Controls,
    Learn,
    Export,
    SavePicture,
    History,
    Keys,
    Manual,
    /// One of the project's files.
    Rename(PathBuf),
}

/// A change to the project.
#[derive(Clone, Debug)]
pub enum ProjectCommand {
    /// Overrides how two intervals relate, or with `None` leaves it to the trace again.
    Link {
        first: usize,
        second: usize,
        link: Option<Link>,
    },
    Goal {
        old: Option<Name>,
        new: Option<GoalType>,
    },
    /// The game, with what the author has stated of its actions and controls.
    Controls(Box<Game>),
    /// Gives one of the project's files this name, and has the other files follow.
    Rename(PathBuf, String),
    Duplicate(PathBuf),
    DuplicateGoal(Name),
    RemoveTrace(PathBuf),
    RemoveLibrary(PathBuf),
    /// A map, a scene, or any other file that the project keeps as text.
    RemoveText(PathBuf),
    Undo,
    Redo,
    /// Undoes this many edits if the number is negative, and redoes them if it is positive.
    Travel(isize),
    SaveAgain,
    /// Restores the work that was unsaved when Playact last stopped.
    Recover,
    DiscardRecovery,
    /// Chooses a version of a file that was also changed outside the window.
    SettleConflict(PathBuf, Keep),
}

/// What is done in a background job.
#[derive(Clone, Debug)]
pub enum JobCommand {
    Import { replay: PathBuf, side: Side },
    Export { format: Format, path: PathBuf },
    SavePicture(PathBuf),
}

/// The commands of this frame.
#[derive(Default)]
pub struct Outbox(RefCell<Vec<Command>>);

impl Outbox {
    pub fn send(&self, command: impl Into<Command>) {
        self.0.borrow_mut().push(command.into());
    }

    /// Sends the command if the control was clicked.
    pub fn on(&self, response: egui::Response, command: impl Into<Command>) {
        if response.clicked() {
            self.send(command);
        }
    }

    pub fn take(&self) -> Vec<Command> {
        self.0.take()
    }
}
