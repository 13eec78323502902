//! Carries the author's edits and the record of outcomes over to a library that was learned again.
//!
//! Ids are hashed from what was shown first, so further traces can change a behavior's or a step's
//! id, or give that id to another. A behavior is therefore matched by its cases, and a step by the
//! actions that taught it.

use std::collections::BTreeMap;

use super::{Change, Edits, best_pairs, same_task};
use crate::library::{Behavior, Id, Library, Moment, Outcome, Step};

impl Library {
    /// Takes over from an earlier library what learning does not make again.
    pub fn inherit(&mut self, earlier: &Self) {
        if earlier.edits.changes.is_empty() && earlier.outcomes.is_empty() {
            (self.edits, self.outcomes) = Default::default();
            return;
        }
        let mut earlier = earlier.in_terms_of(self);
        earlier.regroup_as(self);
        let mut predecessors = earlier.predecessors();
        let pairs = self.behavior_successors(&earlier, &predecessors);
        let (own, mut successors) = (self.ids(), BTreeMap::new());
        let mut taken = &own | &earlier.ids();
        let mut apart = |id: Id| if own.contains(&id) { Id::fresh(&mut taken) } else { id };
        for (old, new) in predecessors.iter_mut().zip(pairs) {
            let new = new.map(|new| &self.behaviors[new]);
            let successor = new.map_or_else(|| apart(old.id), |new| new.id);
            let steps =
                new.map_or_else(|| vec![None; old.steps.len()], |new| step_successors(old, new));
            successors.insert(std::mem::replace(&mut old.id, successor), successor);
            let mut found = steps.into_iter();
            old.steps.retain_mut(|step| {
                let found = found.next().flatten();
                let successor = found.unwrap_or_else(|| apart(step.id));
                successors.insert(std::mem::replace(&mut step.id, successor), successor);
                found.is_none()
            });
        }
        let successor = |id: Id| successors.get(&id).copied().unwrap_or(id);
        self.edits = Edits { changes: earlier.edits.changes.clone(), lost: predecessors };
        for edit in &mut self.edits.changes {
            for id in edit.ids_mut() {
                *id = successor(*id);
            }
            if let Change::Nearest { learned, wanted } = &mut edit.change {
                *learned = std::mem::replace(&mut self.nearest, *wanted);
            }
        }
        self.inherit_controls();
        self.edits.lost.retain(|lost| !lost.steps.is_empty() || !own.contains(&lost.id));
        self.edits.forget_unedited();
        self.outcomes = earlier
            .outcomes
            .iter()
            .map(|it| Outcome { behavior: successor(it.behavior), ..it.clone() })
            .collect();
    }

    /// The id that an earlier library's behavior or step has in this one, if it was learned again.
    pub fn successor(&self, earlier: &Self, id: Id) -> Option<Id> {
        let index =
            earlier.behaviors.iter().position(|old| old.id == id || old.step(id).is_some())?;
        let (old, new) = (
            &earlier.behaviors[index],
            &self.behaviors[self.behavior_successors(earlier, &earlier.behaviors)[index]?],
        );
        old.steps
            .iter()
            .position(|step| step.id == id)
            .map_or(Some(new.id), |step| step_successors(old, new)[step])
    }

    /// For each of an earlier library's behaviors, the index of its successor in this one.
    pub(super) fn behavior_successors(
        &self,
        earlier: &Self,
        behaviors: &[Behavior],
    ) -> Vec<Option<usize>> {
        best_pairs(behaviors, &self.behaviors, |(_, old), (_, new)| {
            let shared = new.cases.iter().filter(|case| old.cases.contains(case)).count();
            let is_sole = |library: &Self| library.behaviors_for(&old.goal).count() <= 1;
            // A removal must not carry over to a behavior that was demonstrated afresh.
            let succeeds = is_sole(self) && is_sole(earlier) && !earlier.has_removed(old.id);
            (old.goal == new.goal && (shared > 0 || old.id == new.id || succeeds))
                .then_some((shared, old.id == new.id))
        })
    }

    /// All that edits can be about: the learned behaviors, and the behaviors and steps that were
    /// lost before.
    pub(super) fn predecessors(&self) -> Vec<Behavior> {
        let mut predecessors = self.behaviors.clone();
        for lost in &self.edits.lost {
            match predecessors.iter_mut().find(|behavior| behavior.id == lost.id) {
                Some(behavior) => behavior.steps.extend(lost.steps.iter().cloned()),
                None => predecessors.push(lost.clone()),
            }
        }
        predecessors
    }

    pub(super) fn has_removed(&self, behavior: Id) -> bool {
        self.edits
            .changes
            .iter()
            .any(|it| (it.behavior, it.step, &it.change) == (Some(behavior), None, &Change::Remove))
    }
}

impl Edits {
    /// Drops the lost behaviors and steps that no edit refers to.
    pub(super) fn forget_unedited(&mut self) {
        let Self { changes, lost } = self;
        lost.retain_mut(|behavior| {
            let own = || changes.iter().filter(|edit| edit.behavior == Some(behavior.id));
            let referenced: Vec<Id> = own()
                .cloned()
                .flat_map(|mut edit| edit.ids_mut().into_iter().map(|id| *id).collect::<Vec<_>>())
                .collect();
            behavior.steps.retain(|step| referenced.contains(&step.id));
            for step in &mut behavior.steps {
                step.precedents.clear();
            }
            behavior.situations.clear();
            behavior.questions.clear();
            !referenced.is_empty()
        });
    }
}

/// For each old step, the id of the new one that the same actions taught. Failing that, of one with
/// the same arguments, or the only one with its task.
pub(super) fn step_successors(old: &Behavior, new: &Behavior) -> Vec<Option<Id>> {
    let pairs = best_pairs(&old.steps, &new.steps, |(_, was), (_, is)| {
        let taught =
            |a: &&Moment| was.sources.iter().any(|b| (&a.trace, a.action) == (&b.trace, b.action));
        let shared = is.sources.iter().filter(taught).count();
        let same_args =
            was.args.iter().map(|it| &it.description).eq(is.args.iter().map(|it| &it.description));
        let is_alone =
            |steps: &[Step]| steps.iter().filter(|step| same_task(step, was)).count() == 1;
        let alone = is_alone(&old.steps) && is_alone(&new.steps) && !contradict(was, is);
        (same_task(was, is) && (shared > 0 || same_args || alone)).then_some((
            shared,
            same_args,
            was.by == is.by,
            was.id == is.id,
        ))
    });
    pairs.into_iter().map(|index| Some(new.steps[index?].id)).collect()
}

/// Whether they differ in a fixed word, and so are about different things.
fn contradict(a: &Step, b: &Step) -> bool {
    use crate::game::{Expr::Const, Value::Text};
    let mut pairs = a.args.iter().zip(&b.args).map(|(a, b)| (&a.description, &b.description));
    pairs.any(|pair| matches!(pair, (Const(Text(a)), Const(Text(b))) if a != b))
}
