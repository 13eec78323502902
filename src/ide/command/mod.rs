//! All that the author can ask for. Views and keys send commands, and only `dispatch` acts on them.

mod bindings;

use std::{cell::RefCell, path::PathBuf, rc::Rc};

pub use bindings::{Binding, Menu, bindings, read_keys};

use super::{
    App,
    dispatch::Finished,
    model::{Model, Workspace},
    picture::Gallery,
};
pub use super::{
    live::Play,
    model::{Reach, Select},
};
use crate::{
    export::Format,
    game::{Error, Game, GoalType, Name},
    project::Job,
    sandbox::rts::Side,
    trace::Link,
};

/// A family of commands that one part of the IDE defines and carries out.
pub trait Request: Clone + 'static {
    fn carry_out(self, app: &mut App) -> Result<(), Error>;
}

type Deed = Rc<dyn Fn(&mut App) -> Result<(), Error>>;

#[derive(Clone)]
pub enum Command {
    Show(Workspace),
    Ask(Topic),
    OpenProject(PathBuf),
    NewProject {
        folder: PathBuf,
        game: crate::project::folder::Start,
    },
    Reload,
    /// A file or folder from outside, of any kind that Playact reads.
    TakeIn(PathBuf),
    CancelJob(u64),
    DismissError,
    OpenSample,
    Quit,
    Palette,
    ToggleTheme,
    /// So many sizes up or down, or with 0 to the usual one.
    Rescale(isize),
    /// Brings the panel of this title to the front.
    ShowPanel(&'static str),
    ResetPanels,
    /// Whatever needs an open project.
    Select(Select),
    Edit(Edit),
    Start(Work),
    Request(Deed),
}

/// What a dialog is about.
#[derive(Clone, Debug)]
pub enum Topic {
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
}

#[derive(Clone, Debug)]
pub enum Edit {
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
    RemoveTrace(PathBuf),
    RemoveLibrary(PathBuf),
    /// A map, a scene, or any other file that the project keeps as text.
    RemoveText(PathBuf),
    Undo,
    Redo,
    /// Undoes so many edits, or redoes them if the number is positive.
    Travel(isize),
    SaveAgain,
}

/// What is done in a background job.
#[derive(Clone, Debug)]
pub enum Work {
    Import { replay: PathBuf, side: Side },
    Export { format: Format, path: PathBuf },
    SavePicture(PathBuf),
}

macro_rules! commands_from {
    ($($family:ident => $variant:ident),*) => {
        $(impl From<$family> for Command {
            fn from(command: $family) -> Self {
                Self::$variant(command)
            }
        })*
    };
}

commands_from!(Workspace => Show, Topic => Ask, Select => Select, Edit => Edit, Work => Start);

impl<R: Request> From<R> for Command {
    fn from(request: R) -> Self {
        Self::Request(Rc::new(move |app| request.clone().carry_out(app)))
    }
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

/// What a view is given: the model to read, and the way to ask for a change.
#[derive(Clone, Copy)]
pub struct Desk<'a> {
    pub model: &'a Model,
    pub gallery: &'a Gallery,
    pub out: &'a Outbox,
    pub jobs: &'a [Job<Finished>],
    /// No dialog or text field has the keyboard.
    pub has_keys: bool,
}
