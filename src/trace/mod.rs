//! Demonstrations: what was done, in which state, and for which goals.

mod annotation;
mod file;
mod fog;
mod interner;
mod line;
mod loading;
mod original;
mod reader;
mod revision;
mod spans;
mod thinning;
mod writer;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use annotation::{Annotation, Link, Override, Seam, Status};
pub use file::FORMAT;
pub use interner::AttributeInterner;
pub use loading::{LineCount, LoadedTrace, Loader};
pub use original::{Lines, Original, Source};
pub use reader::EntryReader;
pub use revision::{Amendment, Revision};
pub use spans::{ActionEnding, ActionSpan};
pub use thinning::Thinner;
pub use writer::EntryWriter;

use crate::game::{Action, Call, Entity, Error, Game, Name, Tick, json::Object};

/// One demonstration: a sequence of states, the actions that were given in each, and the goals that
/// those served.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The file's name without its extension, by which cases refer to the trace. It is not stored
    /// in the file.
    pub name: String,
    pub header: Header,
    pub entries: Vec<Entry>,
    /// The numbers of the blank or unreadable lines in its file, rising, so that errors can name
    /// the right line.
    pub skipped_lines: Vec<usize>,
    pub original: Original,
}

/// The first line of a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Header {
    /// The game's name.
    pub game: Name,
    /// Where the demonstration came from, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// Whatever else the game wrote, kept as it is.
    #[serde(flatten)]
    pub other: Object,
}

/// Marks a trace as a stretch in which the author took over from a running behavior.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, expecting = "a correction: an object with \"order\"")]
pub struct Correction {
    /// A correction wins over those with a lower number.
    pub order: u64,
    /// When the author took over. Earlier entries are the run that led up to it. `None` is the first entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    /// Who was taken over. Empty is the whole side.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actors: Vec<Name>,
    /// The goal that the run pursued, if not the library's top goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Call>,
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    pub other: Object,
}

/// One moment. Without actions, it is one at which the demonstrator chose to do nothing new.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// Its state is the one in which the actions were chosen.
    pub tick: Tick,
    pub actions: Vec<ShownAction>,
    /// A screenshot, relative to the trace's file.
    pub image: Option<String>,
    pub unused: Option<Box<UnusedFields>>,
}

/// The fields of an entry's line that Playact does not use. They are written back unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnusedFields {
    pub entry: Object,
    pub state: Object,
    /// By actor.
    pub ended: BTreeMap<(Name, Option<Name>), Object>,
}

/// An action that was demonstrated, with the goals that it served.
#[derive(Clone, Debug, PartialEq)]
pub struct ShownAction {
    pub id: ActionId,
    pub action: Action,
    /// Outermost first.
    pub annotations: Vec<Annotation>,
    /// The fields that Playact does not use.
    pub unused: Option<Box<Object>>,
}

/// Names an action within its trace, whatever is added to or taken from the trace later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct ActionId(pub u32);

impl<'de> Deserialize<'de> for ActionId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let refuse = || {
            serde::de::Error::custom(format!(
                "an action's id is a whole number from 0, and {number} is not"
            ))
        };
        Some(Self(number as u32)).filter(|id| f64::from(id.0) == number).ok_or_else(refuse)
    }
}

impl ShownAction {
    pub fn new(id: ActionId, action: Action) -> Self {
        Self { id, action, annotations: Vec::new(), unused: None }
    }

    /// The goals that the author wrote or accepted.
    pub fn goals(&self) -> impl Iterator<Item = &Call> {
        self.with_status(Status::Authored)
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Call> {
        self.annotations
            .iter()
            .filter(move |annotation| annotation.status == status)
            .map(|annotation| &annotation.goal)
    }

    pub fn annotation(&self, goal: &Call) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.goal == *goal)
    }

    /// Gives a goal this status, adding the goal if the action does not have it.
    pub fn annotate(&mut self, goal: Call, status: Status) {
        match self.annotations.iter_mut().find(|annotation| annotation.goal == goal) {
            Some(annotation) => annotation.status = status,
            None => self.annotations.push(Annotation::new(goal, status)),
        }
    }
}

impl Trace {
    pub fn new(name: impl Into<String>, game: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            header: Header { game: game.into(), ..Header::default() },
            ..Self::default()
        }
    }

    /// The order that makes a new correction newer than any among these.
    pub fn next_correction<'a>(traces: impl IntoIterator<Item = &'a Self>) -> u64 {
        let orders =
            traces.into_iter().filter_map(|trace| Some(trace.header.correction.as_ref()?.order));
        orders.max().map_or(1, |last| last.saturating_add(1))
    }

    /// Every action in order, with the index of its entry.
    pub fn actions(&self) -> impl Iterator<Item = (usize, &ShownAction)> + Clone {
        self.entries
            .iter()
            .enumerate()
            .flat_map(|(index, entry)| entry.actions.iter().map(move |shown| (index, shown)))
    }

    pub fn actions_mut(&mut self) -> impl Iterator<Item = &mut ShownAction> {
        self.entries.iter_mut().flat_map(|entry| &mut entry.actions)
    }

    /// The last entry at or before a time, or else the first.
    pub fn entry_at(&self, time: f64) -> usize {
        self.entries.partition_point(|entry| entry.tick.time <= time).saturating_sub(1)
    }

    /// The entries that cover a range of time: from the one at or before its start to the last
    /// within it.
    pub fn entries_of(&self, time: &std::ops::Range<f64>) -> std::ops::Range<usize> {
        let at_start = self.entries.partition_point(|entry| entry.tick.time < time.start);
        at_start.min(self.entry_at(time.start))..self.entry_at(time.end) + 1
    }

    /// Whether it is so long that going through all of it would stall a frame.
    pub fn is_long(&self) -> bool {
        let entities = self.entries.last().map_or(0, |entry| entry.tick.state.entity_count());
        self.entries.len() * (entities + 20) > 50_000
    }

    /// Whether it was recorded from a game, not imported from a table, and yet no entity has a
    /// position.
    pub fn lacks_positions(&self) -> bool {
        let mut entities =
            self.actions().flat_map(|(entry, _)| self.entries[entry].tick.state.of_kind(None));
        let first = entities.clone().next();
        first.is_some_and(|it| it.kind != Entity::UNKNOWN_KIND)
            && entities.all(|entity| entity.position.is_none())
    }

    /// The number of the line in its file that holds an entry.
    pub fn line_of(&self, entry: usize) -> usize {
        // A binary search, since a file may have a blank line after every entry.
        let (mut passed, mut most) = (0, self.skipped_lines.len());
        while passed < most {
            let middle = passed.midpoint(most);
            if self.skipped_lines[middle] <= entry + 2 + middle {
                passed = middle + 1
            } else {
                most = middle
            }
        }
        entry + 2 + passed
    }

    /// Every goal and argument that does not fit the game. Actions that the game does not have are
    /// left to [`Self::retired_actions`].
    pub fn problems(&self, game: &Game) -> Vec<Error> {
        if self.header.game != game.name {
            let cause =
                format!("this is a trace of {}, and the game is {}", self.header.game, game.name);
            return vec![Error::new(cause).at("line 1")];
        }
        let mut problems = Vec::new();
        for (index, shown) in self.actions() {
            let (tick, action) = (&self.entries[index].tick, &shown.action);
            let mut report = |error: Error| {
                problems.push(error.at(format!(
                    "line {} (time {}), {} by {}",
                    self.line_of(index),
                    tick.time,
                    action.name,
                    action.actor
                )));
            };
            if tick.state.entity(&action.actor).is_none() {
                report(Error::new(format!("the state has no entity {}", action.actor)));
            }
            if game.action(&action.name).is_some() {
                game.conform_action(action).err().into_iter().for_each(&mut report);
            }
            shown.goals().filter_map(|goal| game.conform_goal(goal).err()).for_each(report);
        }
        problems
    }

    /// The names of the demonstrated actions that the game does not have. Learning skips them, so
    /// that removing an action from a game does not spoil its traces.
    pub fn retired_actions(&self, game: &Game) -> Vec<Name> {
        let names = self
            .actions()
            .map(|(_, shown)| &shown.action.name)
            .filter(|name| game.action(name).is_none());
        names.cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Gives ids their one form (`7` becomes `"7"`) in every goal that fits the game, so that equal
    /// goals compare equal.
    pub fn conform(&mut self, game: &Game) {
        for annotation in self.actions_mut().flat_map(|shown| &mut shown.annotations) {
            if let Ok(goal) = game.conform_goal(&annotation.goal) {
                annotation.goal = goal;
            }
        }
    }
}
