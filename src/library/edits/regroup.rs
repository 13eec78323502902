//! Regroups an earlier library's behaviors as a later one has them, where one has split or two have
//! merged.
//!
//! An edit was made for all the cases of its behavior, so it goes wherever those go.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Edit, inherit::step_successors};
use crate::library::{Behavior, Id, Library, Step};

impl Library {
    /// Splits and merges the edited behaviors to match `later`, so that edits can then be inherited
    /// one to one.
    pub(super) fn regroup_as(&mut self, later: &Self) {
        let successors = later.behavior_successors(self, &self.predecessors());
        let mut taken = &self.ids() | &later.ids();
        let olds = self.behaviors.clone();
        let predecessor =
            |new: usize| successors.iter().position(|successor| *successor == Some(new));
        for (index, old) in olds.iter().enumerate() {
            if self.edits_of(old.id).next().is_none() {
                continue;
            }
            if let Some(successor) = successors[index] {
                let is_part = |new: &usize| {
                    predecessor(*new).is_none()
                        && nearest(&later.behaviors[*new], &olds) == Some(index)
                };
                let parts: Vec<_> = (0..later.behaviors.len())
                    .filter(is_part)
                    .map(|new| &later.behaviors[new])
                    .collect();
                self.split(old, &later.behaviors[successor], &parts, &mut taken);
            } else if let Some(new) = nearest(old, &later.behaviors)
                && let Some(other) = predecessor(new).filter(|other| *other < olds.len())
            {
                self.merge(old, other, &later.behaviors[new]);
            }
        }
    }

    fn edits_of(&self, behavior: Id) -> impl Iterator<Item = &Edit> {
        self.edits.changes.iter().filter(move |edit| edit.behavior == Some(behavior))
    }

    /// Adds a copy of `old`, with its edits, for each part that has split off from its successor.
    fn split(
        &mut self,
        old: &Behavior,
        successor: &Behavior,
        parts: &[&Behavior],
        taken: &mut BTreeSet<Id>,
    ) {
        let edits: Vec<Edit> = self.edits_of(old.id).cloned().collect();
        let added = edits
            .iter()
            .filter(|edit| matches!(edit.change, Change::Add { .. }))
            .filter_map(|edit| edit.step);
        let (in_successor, mut moved) = (step_map(old, successor), BTreeSet::<Id>::new());
        for part in parts {
            let in_part = step_map(old, part);
            moved.extend(in_part.keys().filter(|id| !in_successor.contains_key(id)));
            let own = in_part.into_keys().chain(added.clone()).chain([old.id]);
            let ids: BTreeMap<Id, Id> = own.map(|id| (id, Id::fresh(taken))).collect();
            let steps = old
                .steps
                .iter()
                .filter_map(|step| Some(Step { id: *ids.get(&step.id)?, ..step.clone() }));
            let cases = shared_cases(old, part).collect();
            self.behaviors.push(Behavior {
                id: ids[&old.id],
                steps: steps.collect(),
                cases,
                ..old.clone()
            });
            // The name is not copied, since it identifies one behavior.
            let copied = edits.iter().filter(|edit| !matches!(edit.change, Change::Name(_)));
            self.edits
                .changes
                .extend(copied.filter_map(|edit| edit.translated(|id| ids.get(&id).copied())));
            for edit in &mut self.edits.changes {
                if let Change::Arrange(order) = &mut edit.change
                    && let Some(index) = order.iter().position(|id| *id == old.id)
                {
                    order.insert(index + 1, ids[&old.id]);
                }
            }
        }
        let stays = |edit: Edit| match edit.behavior == Some(old.id) && !moved.is_empty() {
            true => edit.translated(|id| (!moved.contains(&id)).then_some(id)),
            false => Some(edit),
        };
        self.edits.changes =
            std::mem::take(&mut self.edits.changes).into_iter().filter_map(stays).collect();
    }

    /// Moves the edits of `old`'s steps to the behavior at index `other`, with which it has merged
    /// into `new`, and drops duplicates. The rest are left to be reported.
    fn merge(&mut self, old: &Behavior, other: usize, new: &Behavior) {
        if self.has_removed(old.id) && !self.has_removed(self.behaviors[other].id) {
            return;
        }
        let (kept, theirs) = (self.behaviors[other].id, step_map(&self.behaviors[other], new));
        let mut ids = BTreeMap::from([(old.id, kept)]);
        for (own, successor) in step_map(old, new) {
            let duplicate = theirs
                .iter()
                .find(|(_, their_successor)| **their_successor == successor)
                .map(|(duplicate, _)| *duplicate);
            if duplicate.is_none() {
                self.behaviors[other].steps.extend(old.step(own).cloned());
                let holder = self.behaviors.iter_mut().filter(|it| it.id == old.id);
                for holder in holder {
                    holder.steps.retain(|step| step.id != own);
                }
            }
            ids.insert(own, duplicate.unwrap_or(own));
        }
        let added = |id: Id| self.edits_of(id).filter_map(Edit::added_step);
        for step in added(old.id) {
            let duplicate =
                added(kept).find(|duplicate| Step { id: step.id, ..(*duplicate).clone() } == *step);
            ids.extend(duplicate.map(|duplicate| (step.id, duplicate.id)));
        }
        let existing: Vec<Edit> = self.edits_of(kept).cloned().collect();
        self.edits.changes.retain_mut(|edit| {
            let is_own = edit.behavior == Some(old.id);
            let Some(copy) = edit.translated(|id| ids.get(&id).copied()).filter(|_| is_own) else {
                return true;
            };
            match existing.iter().find(|replaced| replaced.replaces(&copy)) {
                Some(replaced) => return copy != *replaced && copy.added_step().is_none(),
                None if copy.step.is_some() => *edit = copy,
                None => {}
            }
            true
        });
    }
}

impl Edit {
    fn added_step(&self) -> Option<&Step> {
        if let Change::Add { step, .. } = &self.change { Some(step) } else { None }
    }

    /// The same edit of a behavior and steps that have other ids, without the steps that have none.
    fn translated(&self, id: impl Fn(Id) -> Option<Id>) -> Option<Self> {
        let (behavior, mut change) = (Some(id(self.behavior?)?), self.change.clone());
        let step = if let Some(step) = self.step { Some(id(step)?) } else { None };
        if let Change::After(ids)
        | Change::Order { steps: ids, .. }
        | Change::Add { below: ids, .. } = &mut change
        {
            *ids = ids.iter().copied().filter_map(&id).collect();
        }
        match &mut change {
            Change::Add { step: added, .. } => added.id = step?,
            Change::Order { steps, in_sequence } if steps.len() < 2 => {
                change = in_sequence.then_some(Change::InSequence)?;
            }
            _ => {}
        }
        Some(Self { behavior, step, change, practised: self.practised })
    }
}

fn shared_cases<'a>(a: &'a Behavior, b: &'a Behavior) -> impl Iterator<Item = Id> + 'a {
    a.cases.iter().copied().filter(|case| a.goal == b.goal && b.cases.contains(case))
}

/// The index of the one among `others` that shares the most cases with a behavior.
fn nearest(behavior: &Behavior, others: &[Behavior]) -> Option<usize> {
    let shared = others.iter().map(|other| shared_cases(behavior, other).count()).enumerate();
    shared.filter(|(_, count)| *count > 0).max_by_key(|(_, count)| *count).map(|(index, _)| index)
}

/// Maps the ids of the old steps to those of their successors.
fn step_map(old: &Behavior, new: &Behavior) -> BTreeMap<Id, Id> {
    old.steps
        .iter()
        .zip(step_successors(old, new))
        .filter_map(|(step, successor)| Some((step.id, successor?)))
        .collect()
}
