//! All that the author can ask for. Views and keys send commands, and only `dispatch` acts on them.

use std::{cell::RefCell, collections::BTreeSet, path::PathBuf};

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::{
    model::{Model, Opponent, Workspace},
    picture::Gallery,
};
use crate::{
    exchange::export::Format,
    game::{GoalType, Name},
    library::Id,
    project::annotate::Change,
    sandbox::rts::{Order, Side, UnitId},
    trace::{ActionId, Link},
};

#[derive(Clone, Debug)]
pub enum Command {
    Show(Workspace),
    Ask(Topic),
    OpenProject(PathBuf),
    NewProject {
        folder: PathBuf,
        game_file: Option<PathBuf>,
    },
    Reload,
    /// A file or folder from outside, of any kind that Playact reads.
    TakeIn(PathBuf),
    CancelJob(u64),
    DismissError,
    ToggleTheme,
    /// Whatever needs an open project.
    Select(Select),
    Edit(Edit),
    Play(Play),
    Start(Work),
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
    Learn,
    Export,
    SavePicture,
    Keys,
}

#[derive(Clone, Debug)]
pub enum Select {
    Game(Name),
    Trace(PathBuf),
    Library(PathBuf),
    Action(ActionId, Reach),
    /// The action so many rows on.
    NextAction(isize, Reach),
    Actions(Vec<ActionId>),
    AllActions,
    Interval(usize),
    /// The moment of the trace at a time.
    Time(f64),
    Behavior(Id),
    Step(Id),
    /// A step, and one of the moments that taught it.
    Source {
        step: Id,
        source: usize,
    },
}

/// What a click does to the actions that were selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Only,
    Toggle,
    Range,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Annotate(Change, BTreeSet<ActionId>),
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
    RemoveTrace(PathBuf),
    RemoveLibrary(PathBuf),
    Undo,
    Redo,
    SaveAgain,
}

/// For the game in the workspace that is shown.
#[derive(Clone, Debug)]
pub enum Play {
    /// A built-in map's name, or a map file.
    Map(PathBuf),
    Opponent(Opponent),
    Side(Side),
    Record {
        name: String,
    },
    Run,
    Order(UnitId, Order),
    TogglePause,
    Step,
    /// One of the speeds, by its place.
    Speed(usize),
    Faster(isize),
    /// Ends a recording and turns to annotating it, or ends a run.
    Finish,
    /// Clears the board of a game that is over.
    Clear,
}

/// What is done in a background job.
#[derive(Clone, Debug)]
pub enum Work {
    Import {
        replay: PathBuf,
        side: Side,
    },
    Suggest,
    Learn {
        traces: Vec<PathBuf>,
        suggest: bool,
        library: PathBuf,
    },
    Export {
        format: Format,
        path: PathBuf,
    },
    SavePicture(PathBuf),
    /// Plays the library on every map, from both sides.
    Rehearse,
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

commands_from!(Workspace => Show, Topic => Ask, Select => Select, Edit => Edit, Play => Play, Work => Start);

impl Reach {
    pub fn of(modifiers: Modifiers) -> Self {
        match modifiers {
            Modifiers { shift: true, .. } => Self::Range,
            Modifiers { command: true, .. } => Self::Toggle,
            _ => Self::Only,
        }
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
    /// No dialog or text field has the keyboard.
    pub has_keys: bool,
}

pub struct Binding {
    pub keys: KeyboardShortcut,
    pub label: &'static str,
    pub command: Command,
    /// Where it works; everywhere if empty.
    pub workspaces: &'static [Workspace],
}

/// The keys that send commands. Of two that differ only by Shift, the one with it comes first.
pub fn bindings() -> Vec<Binding> {
    use Workspace::{Annotate, Behaviors, Demonstrate, Rehearse};
    let (plain, shift, ctrl) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
    let (all, games): (&[_], &[_]) = (&[], &[Demonstrate, Rehearse]);
    let bind = |workspaces, modifiers, key, label, command| Binding {
        keys: KeyboardShortcut::new(modifiers, key),
        label,
        command,
        workspaces,
    };
    vec![
        bind(all, ctrl, Key::Num1, "Demonstrate", Demonstrate.into()),
        bind(all, ctrl, Key::Num2, "Annotate", Annotate.into()),
        bind(all, ctrl, Key::Num3, "Behaviors", Behaviors.into()),
        bind(all, ctrl, Key::Num4, "Rehearse", Rehearse.into()),
        bind(all, ctrl, Key::N, "New project", Topic::NewProject.into()),
        bind(all, ctrl, Key::O, "Open project", Topic::OpenProject.into()),
        bind(all, plain, Key::F5, "Reload from disk", Command::Reload),
        bind(all, ctrl, Key::I, "Import a replay", Topic::Import(None).into()),
        bind(all, ctrl, Key::L, "Learn", Topic::Learn.into()),
        bind(all, ctrl, Key::E, "Export", Topic::Export.into()),
        bind(all, ctrl | shift, Key::Z, "Redo", Edit::Redo.into()),
        bind(all, ctrl, Key::Z, "Undo", Edit::Undo.into()),
        bind(all, plain, Key::F1, "Keys", Topic::Keys.into()),
        bind(games, plain, Key::Space, "Pause or play", Play::TogglePause.into()),
        bind(games, plain, Key::Period, "Step one cycle", Play::Step.into()),
        bind(games, plain, Key::OpenBracket, "Slower", Play::Faster(-1).into()),
        bind(games, plain, Key::CloseBracket, "Faster", Play::Faster(1).into()),
        bind(games, ctrl, Key::Enter, "Finish", Play::Finish.into()),
        bind(&[Annotate], shift, Key::ArrowDown, "Select downwards", Select::NextAction(1, Reach::Range).into()),
        bind(&[Annotate], shift, Key::ArrowUp, "Select upwards", Select::NextAction(-1, Reach::Range).into()),
        bind(&[Annotate], plain, Key::ArrowDown, "Next action", Select::NextAction(1, Reach::Only).into()),
        bind(&[Annotate], plain, Key::ArrowUp, "Previous action", Select::NextAction(-1, Reach::Only).into()),
        bind(&[Annotate], ctrl, Key::A, "Select all actions", Select::AllActions.into()),
        bind(&[Annotate], ctrl, Key::G, "Suggest goals", Work::Suggest.into()),
    ]
}

/// Sends the commands of the keys that were pressed.
pub fn read_keys(ctx: &Context, workspace: Option<Workspace>, out: &Outbox) {
    for Binding { keys, command, workspaces, .. } in bindings() {
        let applies = workspaces.is_empty() || workspace.is_some_and(|shown| workspaces.contains(&shown));
        if applies {
            let presses = ctx.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key));
            (0..presses).for_each(|_| out.send(command.clone()));
        }
    }
}
