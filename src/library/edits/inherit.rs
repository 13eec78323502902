//! Carries the author's edits and the record of outcomes over to a library that was learned again.
//!
//! Ids are made from what was shown first, so further traces can give a behavior or a step another id, or its id to
//! another. A behavior is therefore known by the cases that it keeps, and a step by the actions that taught it.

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
        let mut ancestors = earlier.ancestors();
        let pairs = self.behavior_heirs(&earlier, &ancestors);
        let (own, mut heirs) = (self.ids(), BTreeMap::new());
        let mut taken = &own | &earlier.ids();
        let mut apart = |id: Id| if own.contains(&id) { Id::fresh(&mut taken) } else { id };
        for (old, new) in ancestors.iter_mut().zip(pairs) {
            let new = new.map(|new| &self.behaviors[new]);
            let heir = new.map_or_else(|| apart(old.id), |new| new.id);
            let steps = new.map_or_else(|| vec![None; old.steps.len()], |new| step_heirs(old, new));
            heirs.insert(std::mem::replace(&mut old.id, heir), heir);
            let mut found = steps.into_iter();
            old.steps.retain_mut(|step| {
                let found = found.next().flatten();
                let heir = found.unwrap_or_else(|| apart(step.id));
                heirs.insert(std::mem::replace(&mut step.id, heir), heir);
                found.is_none()
            });
        }
        let heir = |id: Id| heirs.get(&id).copied().unwrap_or(id);
        self.edits = Edits { changes: earlier.edits.changes.clone(), lost: ancestors };
        for edit in &mut self.edits.changes {
            for id in edit.ids_mut() {
                *id = heir(*id);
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
            .map(|it| Outcome { behavior: heir(it.behavior), ..it.clone() })
            .collect();
    }

    /// The id that an earlier library's behavior or step has in this one, if it was learned again.
    pub fn heir(&self, earlier: &Self, id: Id) -> Option<Id> {
        let place =
            earlier.behaviors.iter().position(|old| old.id == id || old.step(id).is_some())?;
        let (old, new) = (
            &earlier.behaviors[place],
            &self.behaviors[self.behavior_heirs(earlier, &earlier.behaviors)[place]?],
        );
        old.steps
            .iter()
            .position(|step| step.id == id)
            .map_or(Some(new.id), |step| step_heirs(old, new)[step])
    }

    /// For each of an earlier library's behaviors, its place among this one's.
    pub(super) fn behavior_heirs(
        &self,
        earlier: &Self,
        behaviors: &[Behavior],
    ) -> Vec<Option<usize>> {
        best_pairs(behaviors, &self.behaviors, |(_, old), (_, new)| {
            let shared = new.cases.iter().filter(|case| old.cases.contains(case)).count();
            let is_sole = |library: &Self| library.behaviors_for(&old.goal).count() <= 1;
            // A way that was removed says nothing of one that was shown afresh.
            let succeeds = is_sole(self) && is_sole(earlier) && !earlier.has_removed(old.id);
            (old.goal == new.goal && (shared > 0 || old.id == new.id || succeeds))
                .then_some((shared, old.id == new.id))
        })
    }

    /// All that edits can be about: the learned behaviors, and the behaviors and steps that were lost before.
    pub(super) fn ancestors(&self) -> Vec<Behavior> {
        let mut ancestors = self.behaviors.clone();
        for lost in &self.edits.lost {
            match ancestors.iter_mut().find(|behavior| behavior.id == lost.id) {
                Some(behavior) => behavior.steps.extend(lost.steps.iter().cloned()),
                None => ancestors.push(lost.clone()),
            }
        }
        ancestors
    }

    pub(super) fn has_removed(&self, behavior: Id) -> bool {
        self.edits
            .changes
            .iter()
            .any(|it| (it.behavior, it.step, &it.change) == (Some(behavior), None, &Change::Remove))
    }
}

impl Edits {
    /// Keeps of what was lost only what some edit is about.
    pub(super) fn forget_unedited(&mut self) {
        let Self { changes, lost } = self;
        lost.retain_mut(|behavior| {
            let own = || changes.iter().filter(|edit| edit.behavior == Some(behavior.id));
            let spoken: Vec<Id> = own()
                .cloned()
                .flat_map(|mut edit| edit.ids_mut().into_iter().map(|id| *id).collect::<Vec<_>>())
                .collect();
            behavior.steps.retain(|step| spoken.contains(&step.id));
            for step in &mut behavior.steps {
                step.precedents.clear();
            }
            behavior.situations.clear();
            behavior.questions.clear();
            !spoken.is_empty()
        });
    }
}

/// For each old step, the one that the same actions taught, or else that reads the same or is alone of its task.
pub(super) fn step_heirs(old: &Behavior, new: &Behavior) -> Vec<Option<Id>> {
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
    pairs.into_iter().map(|place| Some(new.steps[place?].id)).collect()
}

/// Whether they differ in a fixed word, and so are about different things.
fn contradict(a: &Step, b: &Step) -> bool {
    use crate::game::{Expr::Const, Value::Text};
    let mut pairs = a.args.iter().zip(&b.args).map(|(a, b)| (&a.description, &b.description));
    pairs.any(|pair| matches!(pair, (Const(Text(a)), Const(Text(b))) if a != b))
}
