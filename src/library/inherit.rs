//! Carries the author's edits and the record of outcomes over to a library that was learned again.

use std::collections::BTreeMap;

use super::{Behavior, Edits, Id, Library, Outcome, Step};

impl Library {
    /// Takes over from an earlier library what learning does not make again.
    pub fn inherit(&mut self, earlier: &Self) {
        let heirs = self.heirs(earlier);
        let heir = |id: &Id| *heirs.get(id).unwrap_or(id);
        self.edits = Edits {
            switched_off: earlier.edits.switched_off.iter().map(heir).collect(),
            guards: earlier.edits.guards.iter().map(|(step, guard)| (heir(step), guard.clone())).collect(),
        };
        let renamed = |outcome: &Outcome| Outcome { behavior: heir(&outcome.behavior), ..outcome.clone() };
        self.outcomes = earlier.outcomes.iter().map(renamed).collect();
    }

    /// The new ids of behaviors and steps. A behavior is named after one of its cases, so it can get another id when
    /// traces are added, removed or reordered. It is then known by the cases that it keeps.
    fn heirs(&self, earlier: &Self) -> BTreeMap<Id, Id> {
        let has = |library: &Self, id: Id| library.behaviors.iter().any(|behavior| behavior.id == id);
        let mut heirs = BTreeMap::new();
        for old in earlier.behaviors.iter().filter(|old| !has(self, old.id)) {
            let shares_a_case = |new: &&Behavior| new.cases.iter().any(|case| old.cases.contains(case));
            let Some(new) = only(self.behaviors.iter().filter(|new| !has(earlier, new.id)).filter(shares_a_case))
            else {
                continue;
            };
            heirs.insert(old.id, new.id);
            heirs.extend(old.steps.iter().filter_map(|step| Some((step.id, same_step(step, new)?.id))));
        }
        heirs
    }
}

/// The step that the same action taught, or else the one that reads the same.
fn same_step<'a>(old: &Step, behavior: &'a Behavior) -> Option<&'a Step> {
    let alike = || behavior.steps.iter().filter(|new| new.task == old.task);
    let shares_a_source = |new: &&Step| {
        new.sources.iter().any(|a| old.sources.iter().any(|b| a.trace == b.trace && a.action == b.action))
    };
    let reads_the_same = |new: &&Step| new.expressions().eq(old.expressions());
    only(alike().filter(shares_a_source)).or_else(|| only(alike().filter(reads_the_same)))
}

/// Where there are several, an edit lies unused rather than change the wrong one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
