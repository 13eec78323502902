//! Regroups an earlier library's behaviors as a later one has them, where one has split or two have merged.
//!
//! An edit was made for all the cases of its behavior, so it goes wherever those go.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Edit, inherit::step_heirs};
use crate::library::{Behavior, Id, Library, Step};

impl Library {
    /// Afterwards each edited part of a behavior has a behavior of its own to hand its edits on from.
    pub(super) fn regroup_as(&mut self, later: &Self) {
        let heirs = later.behavior_heirs(self, &self.ancestors());
        let mut taken = &self.ids() | &later.ids();
        let olds = self.behaviors.clone();
        let ancestor = |new: usize| heirs.iter().position(|heir| *heir == Some(new));
        for (place, old) in olds.iter().enumerate() {
            if self.edits_of(old.id).next().is_none() {
                continue;
            }
            if let Some(heir) = heirs[place] {
                let is_part = |new: &usize| {
                    ancestor(*new).is_none()
                        && nearest(&later.behaviors[*new], &olds) == Some(place)
                };
                let parts: Vec<_> = (0..later.behaviors.len())
                    .filter(is_part)
                    .map(|new| &later.behaviors[new])
                    .collect();
                self.split(old, &later.behaviors[heir], &parts, &mut taken);
            } else if let Some(new) = nearest(old, &later.behaviors)
                && let Some(other) = ancestor(new).filter(|other| *other < olds.len())
            {
                self.merge(old, other, &later.behaviors[new]);
            }
        }
    }

    fn edits_of(&self, behavior: Id) -> impl Iterator<Item = &Edit> {
        self.edits.changes.iter().filter(move |edit| edit.behavior == Some(behavior))
    }

    /// Adds a copy of `old`, with its edits, for each part that has split off from its heir.
    fn split(
        &mut self,
        old: &Behavior,
        heir: &Behavior,
        parts: &[&Behavior],
        taken: &mut BTreeSet<Id>,
    ) {
        let edits: Vec<Edit> = self.edits_of(old.id).cloned().collect();
        let added = edits
            .iter()
            .filter(|edit| matches!(edit.change, Change::Add { .. }))
            .filter_map(|edit| edit.step);
        let (in_heir, mut moved) = (step_map(old, heir), BTreeSet::<Id>::new());
        for part in parts {
            let in_part = step_map(old, part);
            moved.extend(in_part.keys().filter(|id| !in_heir.contains_key(id)));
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
            // A name tells one behavior from another.
            let copied = edits.iter().filter(|edit| !matches!(edit.change, Change::Name(_)));
            self.edits
                .changes
                .extend(copied.filter_map(|edit| edit.translated(|id| ids.get(&id).copied())));
            for edit in &mut self.edits.changes {
                if let Change::Arrange(order) = &mut edit.change
                    && let Some(place) = order.iter().position(|id| *id == old.id)
                {
                    order.insert(place + 1, ids[&old.id]);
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

    /// Gives the edits of `old`'s steps to the behavior at `other`, with which it has become `new`, and drops those
    /// that both have. The rest are left to be reported.
    fn merge(&mut self, old: &Behavior, other: usize, new: &Behavior) {
        if self.has_removed(old.id) && !self.has_removed(self.behaviors[other].id) {
            return;
        }
        let (kept, theirs) = (self.behaviors[other].id, step_map(&self.behaviors[other], new));
        let mut ids = BTreeMap::from([(old.id, kept)]);
        for (own, heir) in step_map(old, new) {
            let twin =
                theirs.iter().find(|(_, their_heir)| **their_heir == heir).map(|(twin, _)| *twin);
            if twin.is_none() {
                self.behaviors[other].steps.extend(old.step(own).cloned());
                let holder = self.behaviors.iter_mut().filter(|it| it.id == old.id);
                for holder in holder {
                    holder.steps.retain(|step| step.id != own);
                }
            }
            ids.insert(own, twin.unwrap_or(own));
        }
        let added = |id: Id| self.edits_of(id).filter_map(Edit::added_step);
        for step in added(old.id) {
            let twin = added(kept).find(|twin| Step { id: step.id, ..(*twin).clone() } == *step);
            ids.extend(twin.map(|twin| (step.id, twin.id)));
        }
        let existing: Vec<Edit> = self.edits_of(kept).cloned().collect();
        self.edits.changes.retain_mut(|edit| {
            let is_own = edit.behavior == Some(old.id);
            let Some(copy) = edit.translated(|id| ids.get(&id).copied()).filter(|_| is_own) else {
                return true;
            };
            match existing.iter().find(|rival| rival.rivals(&copy)) {
                Some(rival) => return copy != *rival && copy.added_step().is_none(),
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
        Some(Self { behavior, step, change })
    }
}

fn shared_cases<'a>(a: &'a Behavior, b: &'a Behavior) -> impl Iterator<Item = Id> + 'a {
    a.cases.iter().copied().filter(|case| a.goal == b.goal && b.cases.contains(case))
}

/// The place of the one among `others` that has most of a behavior's cases.
fn nearest(behavior: &Behavior, others: &[Behavior]) -> Option<usize> {
    let shared = others.iter().map(|other| shared_cases(behavior, other).count()).enumerate();
    shared.filter(|(_, count)| *count > 0).max_by_key(|(_, count)| *count).map(|(place, _)| place)
}

/// From the ids of the old steps to those of their heirs.
fn step_map(old: &Behavior, new: &Behavior) -> BTreeMap<Id, Id> {
    old.steps
        .iter()
        .zip(step_heirs(old, new))
        .filter_map(|(step, heir)| Some((step.id, heir?)))
        .collect()
}
