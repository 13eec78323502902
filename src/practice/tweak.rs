//! A small change that can be tried together with others, and a library with some of them made.

use std::{collections::BTreeMap, sync::Arc};

use super::sites::{self, NumberChange};
use crate::library::{Behavior, Change, Edit, Id, Library, Report, Step};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tweak {
    /// In the steps of one behavior.
    Numbers {
        behavior: Id,
        changes: Vec<NumberChange>,
    },
    Edits(Vec<Edit>),
}

/// A library as it would be stored, without its demonstrations, and as it plays.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub stored: Library,
    pub played: Arc<Library>,
}

impl Tweak {
    pub fn edit(behavior: &Behavior, step: Option<&Step>, change: Change) -> Self {
        Self::Edits(vec![Edit::new(behavior.id, step.map(|step| step.id), change)])
    }

    /// Each behavior that it changes, with the step. `None` is the behavior as a whole.
    pub fn places(&self) -> Vec<(Id, Option<Id>)> {
        match self {
            Self::Numbers { behavior, changes } => {
                changes.iter().map(|change| (*behavior, Some(change.step))).collect()
            }
            Self::Edits(edits) => {
                edits.iter().filter_map(|it| Some((it.behavior?, it.step))).collect()
            }
        }
    }

    pub fn behaviors(&self) -> impl Iterator<Item = Id> {
        self.places().into_iter().map(|(behavior, _)| behavior)
    }

    /// Whether it puts other behaviors in the place of some.
    pub fn replaces_behaviors(&self) -> bool {
        let writes = |edit: &Edit| matches!(edit.change, Change::Write { .. });
        matches!(self, Self::Edits(edits) if edits.iter().any(writes))
    }

    pub fn is_switch(&self) -> bool {
        matches!(self, Self::Edits(edits) if edits.iter().all(|it| matches!(it.change, Change::Flag(..))))
    }

    /// Whether one would undo the other, or leave it nothing to change.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Numbers { changes: a, .. }, Self::Numbers { changes: b, .. }) => {
                a.iter().any(|a| b.iter().any(|b| a.is_of_same_number(b)))
            }
            // Other behaviors may call other goals, and so hide what any tweak does.
            _ if self.replaces_behaviors() || other.replaces_behaviors() => true,
            _ => self.places().iter().any(|place| other.places().contains(place)),
        }
    }
}

impl Variant {
    pub fn of(library: &Library) -> Self {
        let (cases, states, report) = (Vec::new(), BTreeMap::new(), Report::default());
        Self::new(Library { cases, states, report, ..library.clone() })
    }

    fn new(stored: Library) -> Self {
        Self { played: Arc::new(stored.for_shipping()), stored }
    }

    pub fn behavior(&self, id: Id) -> Option<&Behavior> {
        self.played.behaviors.iter().find(|behavior| behavior.id == id)
    }

    pub fn step(&self, id: Id) -> Option<&Step> {
        self.played.behaviors.iter().find_map(|behavior| behavior.step(id))
    }

    /// `None` if the result could not run.
    pub fn edited(&self, edits: &[Edit]) -> Option<Self> {
        let mut stored = self.stored.clone();
        stored.make_practised(edits).ok().map(|()| Self::new(stored))
    }

    /// The edits that make these tweaks, none of which conflict.
    pub fn edits_for<'a>(&self, tweaks: impl IntoIterator<Item = &'a Tweak>) -> Vec<Edit> {
        let (mut numbers, mut edits) = (BTreeMap::<_, Vec<&NumberChange>>::new(), Vec::new());
        for tweak in tweaks {
            match tweak {
                Tweak::Edits(own) => edits.extend_from_slice(own),
                Tweak::Numbers { behavior, changes } => {
                    for change in changes {
                        numbers.entry((*behavior, change.step)).or_default().push(change);
                    }
                }
            }
        }
        for ((behavior, id), changes) in numbers {
            let own = self.step(id).map(|step| sites::changed(&self.played.game, step, &changes));
            edits.extend(own.into_iter().flatten().map(|it| Edit::new(behavior, Some(id), it)));
        }
        edits
    }
}
