//! Works out the edits that make the learned behaviors run as the author wants.

use super::{
    Change, Edit,
    apply::{arrange, change_heading, change_step, edited},
};
use crate::{
    game::Error,
    library::{Behavior, Flag, Id, Library, Step, Task, validate::behavior_problems},
};

impl Library {
    /// Makes these the behaviors that run. Those with a learned one's id are edits of it, and the
    /// others are the author's own. If any could not run, nothing changes.
    pub fn revise(&mut self, wanted: &[Behavior]) -> Result<(), Vec<Error>> {
        let problems = wanted.iter().flat_map(|behavior| {
            behavior_problems(behavior, &self.game)
                .into_iter()
                .map(|it| it.at(format!("behavior {}", behavior.goal)))
        });
        let problems: Vec<Error> = problems.collect();
        if !problems.is_empty() {
            return Err(problems);
        }
        let (mut new, unapplied) = (self.differences(wanted), self.revision().unapplied);
        let mut changes = Vec::new();
        for (index, old) in self.edits.changes.iter().enumerate() {
            let stays = || {
                unapplied.iter().any(|(it, _)| *it == index) || self.is_still_wanted(old, wanted)
            };
            match new.iter().position(|edit| edit.replaces(old)) {
                Some(replaced) => {
                    let edit = new.remove(replaced);
                    let practised = old.practised && old.change == edit.change;
                    changes.push(Edit { practised, ..edit });
                }
                None => changes.extend(stays().then(|| old.clone())),
            }
        }
        self.edits.changes = [changes, new].concat();
        self.edits.forget_unedited();
        Ok(())
    }

    /// Changes one behavior as it runs.
    pub fn revise_one(
        &mut self,
        id: Id,
        change: impl FnOnce(&mut Behavior),
    ) -> Result<(), Vec<Error>> {
        let mut wanted = self.edited_behaviors();
        let gone = || vec![Error::new("that behavior is no longer in the library")];
        change(wanted.iter_mut().find(|behavior| behavior.id == id).ok_or_else(gone)?);
        self.revise(&wanted)
    }

    /// Makes one change to a behavior as it runs, whether that was learned or written.
    pub fn make(&mut self, edit: &Edit) -> Result<(), Vec<Error>> {
        let mut wanted = self.edited_behaviors();
        match (&edit.change, edit.behavior) {
            (Change::Write { behavior, .. }, _) => wanted.push((**behavior).clone()),
            (Change::Remove, Some(id)) if edit.step.is_none() => {
                wanted.retain(|behavior| behavior.id != id)
            }
            (_, id) => {
                return self.revise_one(id.unwrap_or_default(), |behavior| {
                    *behavior = edited(behavior, &[edit])
                });
            }
        }
        self.revise(&wanted)
    }

    /// Makes the edits that practice found, and marks what they add as such. If any cannot be made,
    /// nothing changes.
    pub fn make_practised(&mut self, edits: &[Edit]) -> Result<(), Vec<Error>> {
        let before = self.edits.clone();
        if let Err(problems) = edits.iter().try_for_each(|edit| self.make(edit)) {
            self.edits = before;
            return Err(problems);
        }
        for edit in self.edits.changes.iter_mut().filter(|edit| !before.changes.contains(edit)) {
            edit.practised = true;
        }
        Ok(())
    }

    fn differences(&self, wanted: &[Behavior]) -> Vec<Edit> {
        let learned: Vec<&Behavior> =
            self.behaviors.iter().filter(|learned| self.is_taught(learned)).collect();
        let ids: Vec<Id> = wanted.iter().map(|behavior| behavior.id).collect();
        let order =
            reordered(&learned.iter().map(|behavior| behavior.id).collect::<Vec<_>>(), &ids);
        let mut edits = Vec::from_iter(order.map(|order| Edit::of_library(Change::Arrange(order))));
        let of = |behavior: &Behavior, change| Edit::new(behavior.id, None, change);
        edits.extend(
            learned.iter().filter(|it| !ids.contains(&it.id)).map(|it| of(it, Change::Remove)),
        );
        for (index, behavior) in wanted.iter().enumerate() {
            match learned.iter().find(|learned| learned.id == behavior.id) {
                Some(learned) => edits.extend(of_behavior(learned, behavior)),
                None => {
                    let below = ids[..index].iter().rev().copied().collect();
                    let mut written = Box::new(Behavior { patience: None, ..behavior.clone() });
                    for step in &mut written.steps {
                        step.precedents.clear();
                    }
                    edits.push(of(behavior, Change::Write { behavior: written, below }));
                }
            }
        }
        edits
    }

    /// Whether to keep an earlier edit that makes no difference at present: learning gives the same
    /// result, or what it changes is not running.
    fn is_still_wanted(&self, edit: &Edit, wanted: &[Behavior]) -> bool {
        let Some(id) = edit.behavior else { return !matches!(edit.change, Change::Arrange(_)) };
        let Some(behavior) = wanted.iter().find(|behavior| behavior.id == id) else {
            return !matches!(edit.change, Change::Write { .. });
        };
        let mut changed = behavior.clone();
        match (
            &edit.change,
            edit.step.map(|id| changed.steps.iter_mut().find(|step| step.id == id)),
        ) {
            (Change::Remove | Change::Add { .. } | Change::After(_), _) => return false,
            (Change::InSequence, _) => changed.put_in_sequence(),
            (Change::Order { steps, in_sequence }, _) => {
                arrange(&mut changed.steps, steps, |step| step.id);
                if *in_sequence {
                    changed.put_in_sequence();
                }
            }
            (change, Some(step)) => {
                if let Some(step) = step {
                    change_step(step, change);
                }
            }
            (change, None) => change_heading(&mut changed, change),
        }
        changed == *behavior
    }
}

/// The ids that both lists have, in the order of `wanted`. `None` if `learned` has them in that
/// order too.
fn reordered(learned: &[Id], wanted: &[Id]) -> Option<Vec<Id>> {
    let kept: Vec<Id> = wanted.iter().copied().filter(|id| learned.contains(id)).collect();
    (!learned.iter().filter(|id| kept.contains(id)).eq(&kept)).then_some(kept)
}

fn of_behavior(learned: &Behavior, wanted: &Behavior) -> Vec<Edit> {
    let of = |step: Option<Id>, change| Edit::new(learned.id, step, change);
    let ids = |behavior: &Behavior| behavior.steps.iter().map(|step| step.id).collect::<Vec<_>>();
    let in_sequence = wanted.is_in_sequence();
    let order =
        reordered(&ids(learned), &ids(wanted)).map(|steps| Change::Order { steps, in_sequence });
    let own = unlike(heading_settings(learned), heading_settings(wanted)).chain(order);
    let mut edits: Vec<Edit> = own.map(|change| of(None, change)).collect();
    let removed = learned.steps.iter().filter(|step| wanted.step(step.id).is_none());
    edits.extend(removed.map(|step| of(Some(step.id), Change::Remove)));
    for (index, step) in wanted.steps.iter().enumerate() {
        match learned.step(step.id) {
            Some(old) => edits.extend(
                unlike(step_settings(old), step_settings(step)).map(|it| of(Some(step.id), it)),
            ),
            None => {
                let below = wanted.steps[..index].iter().rev().map(|step| step.id).collect();
                let added =
                    Box::new(Step { after: Vec::new(), precedents: Vec::new(), ..step.clone() });
                edits.push(of(Some(step.id), Change::Add { step: added, below, in_sequence }));
            }
        }
    }
    let so_far = edited(learned, &edits.iter().collect::<Vec<_>>());
    if in_sequence {
        edits.extend((!so_far.is_in_sequence()).then(|| of(None, Change::InSequence)));
    } else {
        let misordered = wanted
            .steps
            .iter()
            .zip(&so_far.steps)
            .filter(|(step, so_far)| step.after != so_far.after);
        edits.extend(
            misordered.map(|(step, _)| of(Some(step.id), Change::After(step.after.clone()))),
        );
    }
    edits
}

fn unlike(learned: Vec<Change>, wanted: Vec<Change>) -> impl Iterator<Item = Change> {
    wanted.into_iter().filter(move |setting| !learned.contains(setting))
}

/// The changes that would give any behavior this one's heading.
fn heading_settings(behavior: &Behavior) -> Vec<Change> {
    vec![
        Change::Name(behavior.name.clone()),
        Change::Note(behavior.note.clone()),
        Change::Precondition(behavior.precondition.clone()),
        Change::Alive(behavior.alive.clone()),
        Change::Suits(behavior.suits.clone()),
        Change::Team(behavior.team),
        Change::EndsEarly(behavior.ends_early),
    ]
}

fn step_settings(step: &Step) -> Vec<Change> {
    let mut settings = vec![
        Change::Note(step.note.clone()),
        Change::Actor(step.by.clone()),
        Change::Guard(step.guard.clone()),
        Change::Unless(step.unless.clone()),
        Change::Chance(step.chance),
        Change::Group(step.group),
    ];
    for (index, arg) in step.args.iter().enumerate() {
        settings.push(Change::Description { index, to: arg.description.clone() });
        settings.push(Change::Alias { index, to: arg.alias.clone() });
    }
    if let Task::Wait(shortest) = step.task {
        settings.push(
            step.longest.map_or(Change::Pause(shortest), |longest| Change::PauseRange {
                shortest,
                longest,
            }),
        );
    }
    settings.extend(Flag::ALL.map(|flag| Change::Flag(flag, step.flag(flag))));
    settings
}
