//! The author's changes, kept apart from what learning makes again.
//!
//! Every way of editing says how the behaviors are to run, and `diff` works out the edits that make
//! the learned ones run so. `apply` makes the edits, and `inherit` carries them over to a library
//! that was learned again, after `recognise` has found what was renamed in between, and `regroup`
//! what has split or merged.

mod answers;
mod apply;
mod controls;
mod diff;
mod inherit;
mod names;
mod recognise;
mod regroup;
mod rename;
mod words;

pub use words::EditNotation;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use apply::Revision;
pub use names::{Named, NamedKind};
pub use rename::Renames;

use super::{Behavior, Flag, Id, Library, Performer, Setting, Step, Task};
use crate::game::{Error, Expr, Metric, Name, json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Edits {
    /// Oldest first. One that finds no place is kept, and applies again if its place comes back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Edit>,
    /// The edited behaviors and steps that learning no longer makes, by which to know them again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lost: Vec<Behavior>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Edit {
    /// `None` for a change to the library as a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behavior: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Id>,
    pub change: Change,
    /// Practice found it, and so may change it again. The author's own edits it leaves alone.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub practised: bool,
}

/// `below` is all that stood above something new, nearest first. It goes below the first of those that is still there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Change {
    // To the library.
    Nearest {
        learned: Metric,
        wanted: Metric,
    },
    /// A part of the controls. `None` is its absence.
    Control {
        learned: Option<Box<Setting>>,
        wanted: Option<Box<Setting>>,
    },
    /// The learned behaviors stand in this order.
    Arrange(Vec<Id>),
    CaseOff {
        case: Id,
        shown: String,
    },
    /// The author's name for a place, a group or a condition.
    Term(Named),
    // To a behavior or a step.
    Remove,
    Note(String),
    // To a behavior. With `in_sequence`, its steps run from top to bottom whatever order is learned
    // later.
    Write {
        behavior: Box<Behavior>,
        below: Vec<Id>,
    },
    Name(String),
    Precondition(Option<Expr>),
    Alive(Option<Expr>),
    Suits(Option<Expr>),
    Team(bool),
    EndsEarly(bool),
    Order {
        steps: Vec<Id>,
        in_sequence: bool,
    },
    InSequence,
    // To a step.
    Add {
        step: Box<Step>,
        below: Vec<Id>,
        in_sequence: bool,
    },
    Description {
        #[serde(rename = "place")]
        index: usize,
        to: Expr,
    },
    Alias {
        #[serde(rename = "place")]
        index: usize,
        to: Option<Name>,
    },
    Pause(f64),
    /// A pause whose length is drawn. It takes the place of a `Pause`, and the other way round.
    PauseRange {
        shortest: f64,
        longest: f64,
    },
    Actor(Performer),
    Guard(Option<Expr>),
    Unless(Option<Expr>),
    Chance(Option<f64>),
    Group(Option<u32>),
    Flag(Flag, bool),
    After(Vec<Id>),
}

impl Edits {
    /// Whether each of the earlier edits is still here, or has been replaced by another of the same
    /// thing.
    pub fn cover(&self, earlier: &Self) -> bool {
        earlier.changes.iter().all(|old| self.changes.iter().any(|new| new.replaces(old)))
    }

    /// In a word, what the author has done to a behavior's heading or to a step. Empty if nothing.
    pub fn mark(&self, behavior: Id, step: Option<Id>) -> &'static str {
        let own =
            self.changes.iter().filter(|edit| (edit.behavior, edit.step) == (Some(behavior), step));
        own.fold("", |mark, edit| match edit.change {
            _ if edit.practised && mark.is_empty() => "practised",
            _ if edit.practised => mark,
            Change::Write { .. } => "written",
            Change::Add { .. } => "added",
            Change::Note(_) => mark,
            _ if matches!(mark, "" | "practised") => "edited",
            _ => mark,
        })
    }
}

impl Edit {
    /// A change to a step, or with `None`, to the behavior itself.
    pub fn new(behavior: Id, step: Option<Id>, change: Change) -> Self {
        Self { behavior: Some(behavior), step, change, practised: false }
    }

    fn of_library(change: Change) -> Self {
        Self { behavior: None, step: None, change, practised: false }
    }

    /// Whether both set the same thing, so that the later replaces the earlier.
    fn replaces(&self, other: &Self) -> bool {
        (self.behavior, self.step) == (other.behavior, other.step)
            && match (&self.change, &other.change) {
                (Change::Description { index: a, .. }, Change::Description { index: b, .. })
                | (Change::Alias { index: a, .. }, Change::Alias { index: b, .. }) => a == b,
                (
                    Change::Pause(_) | Change::PauseRange { .. },
                    Change::Pause(_) | Change::PauseRange { .. },
                ) => true,
                (a @ Change::Control { .. }, b) => {
                    a.control().is_some() && a.control() == b.control()
                }
                (Change::Flag(a, _), Change::Flag(b, _)) => a == b,
                (Change::Term(a), Change::Term(b)) => a.name == b.name,
                (Change::CaseOff { case: a, .. }, Change::CaseOff { case: b, .. }) => a == b,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            }
    }

    /// The id of every behavior and step that it refers to.
    fn ids_mut(&mut self) -> Vec<&mut Id> {
        let others = match &mut self.change {
            Change::Arrange(ids) | Change::After(ids) | Change::Order { steps: ids, .. } => {
                &mut ids[..]
            }
            Change::Write { below, .. } | Change::Add { below, .. } => below,
            _ => &mut [],
        };
        self.behavior.iter_mut().chain(&mut self.step).chain(others).collect()
    }
}

impl Library {
    /// Takes back the edit at this index among the changes.
    pub fn revert(&mut self, index: usize) -> Option<Edit> {
        let edit = (index < self.edits.changes.len()).then(|| self.edits.changes.remove(index))?;
        if let Change::Nearest { learned, .. } = edit.change {
            self.nearest = learned;
        }
        self.revert_control(&edit.change);
        self.edits.forget_unedited();
        Some(edit)
    }

    /// Sets what `nearest` measures.
    pub fn measure_nearest(&mut self, wanted: Metric) {
        if wanted == self.nearest {
            return;
        }
        let earlier = self
            .edits
            .changes
            .iter()
            .position(|edit| matches!(edit.change, Change::Nearest { .. }));
        earlier.map(|index| self.revert(index));
        let learned = std::mem::replace(&mut self.nearest, wanted);
        self.edits.changes.extend(
            (learned != wanted).then(|| Edit::of_library(Change::Nearest { learned, wanted })),
        );
    }

    /// The cases that learning is to pass over.
    pub fn cases_off(&self) -> BTreeSet<Id> {
        let case = |edit: &Edit| {
            if let Change::CaseOff { case, .. } = edit.change { Some(case) } else { None }
        };
        self.edits.changes.iter().filter_map(case).collect()
    }

    /// A behavior stops running as soon as all its cases are off. Any other change takes learning
    /// again.
    pub fn switch_case(&mut self, id: Id, on: bool) -> Result<(), Error> {
        let shown = self.case(id).map(ToString::to_string);
        if shown.is_none() && !self.cases_off().contains(&id) {
            return Err(Error::new(format!("the library has no case {id}")));
        }
        let edit = Edit::of_library(Change::CaseOff { case: id, shown: shown.unwrap_or_default() });
        if on {
            self.edits.changes.retain(|other| !other.replaces(&edit));
        } else if !self.cases_off().contains(&id) {
            self.edits.changes.push(edit);
        }
        Ok(())
    }

    /// Whether a learned behavior has a case that is on, or never had any.
    pub(super) fn is_taught(&self, behavior: &Behavior) -> bool {
        let off = self.cases_off();
        behavior.cases.is_empty() || behavior.cases.iter().any(|case| !off.contains(case))
    }

    /// Those that are learned, were learned once, or were written.
    fn known_behaviors(&self) -> impl Iterator<Item = &Behavior> {
        let written = self.edits.changes.iter().filter_map(|edit| match &edit.change {
            Change::Write { behavior, .. } => Some(&**behavior),
            _ => None,
        });
        self.behaviors.iter().chain(&self.edits.lost).chain(written)
    }

    /// The ids of all behaviors and steps, with those that only edits know.
    pub fn ids(&self) -> BTreeSet<Id> {
        let behaviors = self.known_behaviors();
        let ids = behaviors
            .flat_map(|behavior| behavior.steps.iter().map(|step| step.id).chain([behavior.id]));
        ids.chain(self.edits.changes.iter().flat_map(|edit| edit.step)).collect()
    }
}

/// Whether one step can be the other, edited.
pub(super) fn same_task(a: &Step, b: &Step) -> bool {
    a.args.len() == b.args.len()
        && (a.task == b.task || matches!((&a.task, &b.task), (Task::Wait(_), Task::Wait(_))))
}

/// Greedy matching: for each of `left`, the index of its partner in `right`. The best pairs are
/// made first, and none without a score.
pub(super) fn best_pairs<A, B, S: Ord>(
    left: &[A],
    right: &[B],
    score: impl Fn((usize, &A), (usize, &B)) -> Option<S>,
) -> Vec<Option<usize>> {
    let mut scored = Vec::new();
    for a in left.iter().enumerate() {
        scored.extend(right.iter().enumerate().filter_map(|b| Some((score(a, b)?, a.0, b.0))));
    }
    scored.sort_by(|a, b| b.0.cmp(&a.0));
    let (mut partners, mut taken) = (vec![None; left.len()], vec![false; right.len()]);
    for (_, a, b) in scored {
        if partners[a].is_none() && !taken[b] {
            (partners[a], taken[b]) = (Some(b), true);
        }
    }
    partners
}
