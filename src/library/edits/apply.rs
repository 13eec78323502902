//! Applies the author's edits to the learned behaviors.

use super::{Change, Edit};
use crate::{
    game::Game,
    library::{Behavior, Evidence, Flag, Id, Library, Step, Task, validate::behavior_problems},
};

/// The result of applying a library's edits.
#[derive(Clone, Debug, Default)]
pub struct Revision {
    /// The behaviors as they run.
    pub behaviors: Vec<Behavior>,
    /// The edits that could not be applied, as indices into the changes, each with the reason.
    pub unapplied: Vec<(usize, String)>,
}

impl Library {
    pub fn revision(&self) -> Revision {
        let (mut revision, changes) = (Revision::default(), &self.edits.changes);
        for learned in self.behaviors.iter().filter(|learned| self.is_taught(learned)) {
            let own: Vec<(usize, &Edit)> = changes
                .iter()
                .enumerate()
                .filter(|(_, edit)| edit.behavior == Some(learned.id))
                .collect();
            if !own.iter().any(|(_, edit)| edit.step.is_none() && edit.change == Change::Remove) {
                revision.behaviors.push(validly_edited(
                    learned,
                    own,
                    &self.game,
                    &mut revision.unapplied,
                ));
            }
        }
        let mut written = Vec::new();
        for (index, edit) in changes.iter().enumerate() {
            let why = match &edit.change {
                Change::Arrange(ids) => {
                    arrange(&mut revision.behaviors, ids, |behavior| behavior.id);
                    None
                }
                Change::Write { behavior, below } => {
                    let problem = behavior_problems(behavior, &self.game).into_iter().next();
                    written.extend(problem.is_none().then_some((&**behavior, below)));
                    problem.map(|problem| problem.to_string())
                }
                Change::Control { .. } => self.control_problem(&edit.change),
                Change::CaseOff { case, .. } => {
                    self.case(*case).is_none().then(|| "no trace has that case now".into())
                }
                _ => {
                    let is_gone =
                        edit.behavior.is_some_and(|id| self.behaviors.iter().all(|it| it.id != id));
                    is_gone.then(|| "that behavior is no longer learned".into())
                }
            };
            revision.unapplied.extend(why.map(|why| (index, why)));
        }
        insert(&mut revision.behaviors, written, |behavior| behavior.id);
        revision.unapplied.sort();
        revision
    }
}

/// The behavior with every edit that applies and leaves it valid. The others are added to
/// `unapplied`.
fn validly_edited(
    learned: &Behavior,
    mut edits: Vec<(usize, &Edit)>,
    game: &Game,
    unapplied: &mut Vec<(usize, String)>,
) -> Behavior {
    if edits.is_empty() {
        return learned.clone();
    }
    let with = |edits: &[(usize, &Edit)]| {
        edited(learned, &edits.iter().map(|(_, edit)| *edit).collect::<Vec<_>>())
    };
    let known_problems = behavior_problems(learned, game).len();
    let problem = |edits: &[(usize, &Edit)]| {
        behavior_problems(&with(edits), game).into_iter().nth(known_problems)
    };
    if problem(&edits).is_some() {
        // Edits are retried in any order, since one can need a later one, as a guard needs the step
        // that defines its alias.
        let mut left = std::mem::take(&mut edits);
        let joined = |made: &[_], edit| [made, &[edit]].concat();
        while let Some(next) =
            left.iter().position(|edit| problem(&joined(&edits, *edit)).is_none())
        {
            edits.push(left.remove(next));
        }
        unapplied
            .extend(left.iter().filter_map(|edit| {
                Some((edit.0, problem(&joined(&edits, *edit))?.cause().into()))
            }));
    }
    let adds = |id: &Id| {
        edits.iter().any(|(_, it)| it.step == Some(*id) && matches!(it.change, Change::Add { .. }))
    };
    let is_there = |id: &&Id| learned.step(**id).is_some() || adds(id);
    for (index, edit) in &edits {
        let args = edit.step.and_then(|id| learned.step(id)).map_or(0, |step| step.args.len());
        let why = match &edit.change {
            _ if !edit.step.iter().all(|id| is_there(&id)) => "that step is no longer learned",
            Change::Description { index, .. } | Change::Alias { index, .. } if *index >= args => {
                "the step no longer has that argument"
            }
            Change::Order { steps, .. } if steps.iter().filter(is_there).count() < 2 => {
                "those steps are no longer learned"
            }
            Change::After(steps) if !steps.iter().all(|id| is_there(&id)) => {
                "a step that it follows is gone"
            }
            _ => continue,
        };
        unapplied.push((*index, why.into()));
    }
    with(&edits)
}

/// The behavior with all the edits that apply, without checking that the result is valid.
pub(super) fn edited(learned: &Behavior, edits: &[&Edit]) -> Behavior {
    let (mut behavior, mut sequence, mut added) =
        (learned.clone(), learned.is_in_sequence(), Vec::new());
    // These two flags decide which others a step can have, so they are set first.
    let (first, rest): (Vec<&Edit>, Vec<&Edit>) = edits
        .iter()
        .partition(|edit| matches!(edit.change, Change::Flag(Flag::Repeat | Flag::Stops, _)));
    for edit in first.into_iter().chain(rest) {
        match (&edit.change, edit.step) {
            (Change::Remove, Some(step)) => behavior.remove_step(step),
            (Change::InSequence, _) => sequence = true,
            (Change::Order { steps, in_sequence }, _) => {
                arrange(&mut behavior.steps, steps, |step| step.id);
                sequence |= in_sequence;
            }
            (Change::Add { step, below, in_sequence }, _) => {
                added.push((&**step, below));
                sequence |= in_sequence;
            }
            (change, None) => change_heading(&mut behavior, change),
            (change, Some(id)) => {
                for step in behavior.steps.iter_mut().filter(|step| step.id == id) {
                    change_step(step, change);
                }
            }
        }
    }
    insert(&mut behavior.steps, added, |step| step.id);
    if sequence {
        behavior.put_in_sequence();
    }
    for edit in edits {
        if let Change::After(earlier) = &edit.change
            && earlier.iter().all(|id| behavior.step(*id).is_some())
            && let Some(step) = behavior.steps.iter_mut().find(|step| Some(step.id) == edit.step)
        {
            step.after.clone_from(earlier);
        }
    }
    let Behavior { questions, steps, .. } = &mut behavior;
    questions.retain(|question| {
        let args =
            |step: &Step| step.args.iter().map(|arg| arg.description.clone()).collect::<Vec<_>>();
        let was = learned.step(question.step);
        steps.iter().find(|step| step.id == question.step).map(args) == was.map(args)
            && !was.is_some_and(|was| edits.iter().any(|edit| question.is_settled_by(edit, was)))
    });
    behavior
}

pub(super) fn change_heading(behavior: &mut Behavior, change: &Change) {
    match change.clone() {
        Change::Name(name) => behavior.name = name,
        Change::Note(note) => behavior.note = note,
        Change::Precondition(condition) => behavior.precondition = condition,
        Change::Alive(condition) => behavior.alive = condition,
        Change::Suits(condition) => behavior.suits = condition,
        Change::Team(team) => behavior.team = team,
        Change::EndsEarly(early) => behavior.ends_early = early,
        _ => {}
    }
}

/// Applies a change to a step. The evidence for a guard or a description is cleared when that is
/// replaced.
pub(super) fn change_step(step: &mut Step, change: &Change) {
    if is_overruled_by_forcing(change) {
        step.precedents.clear();
    }
    match change.clone() {
        Change::Note(note) => step.note = note,
        Change::Description { index, to } => {
            if let Some(arg) = step.args.get_mut(index).filter(|arg| arg.description != to) {
                (arg.description, arg.evidence) = (to, Evidence::default());
            }
        }
        Change::Alias { index, to } => {
            if let Some(arg) = step.args.get_mut(index) {
                arg.alias.clone_from(&to);
            }
        }
        Change::Pause(time) if matches!(step.task, Task::Wait(_)) => {
            (step.task, step.longest) = (Task::Wait(time), None)
        }
        Change::PauseRange { shortest, longest } if matches!(step.task, Task::Wait(_)) => {
            (step.task, step.longest) = (Task::Wait(shortest), Some(longest));
        }
        Change::Actor(by) => step.by = by,
        Change::Guard(guard) if guard != step.guard => {
            (step.guard, step.evidence) = (guard, Evidence::default())
        }
        Change::Unless(purpose) => step.unless = purpose,
        Change::Chance(chance) => step.chance = chance,
        Change::Group(size) => step.group = size,
        // Only a rule has a group.
        Change::Flag(flag, on) => step.set_flag(flag, on),
        _ => {}
    }
}

/// Whether the stall fallback would ignore what this change sets. Such a step is never forced, so
/// that the author's edit holds.
fn is_overruled_by_forcing(change: &Change) -> bool {
    matches!(
        change,
        Change::Guard(_)
            | Change::Description { .. }
            | Change::Chance(_)
            | Change::Group(_)
            | Change::Flag(Flag::Waits | Flag::Stops | Flag::Yields, _)
    )
}

/// Reorders the items that `order` names among their own positions. The others stay where they are.
pub(super) fn arrange<T: Clone>(items: &mut [T], order: &[Id], id: fn(&T) -> Id) {
    let rank = |item: &T| order.iter().position(|named| *named == id(item));
    let mut named: Vec<T> = items.iter().filter(|item| rank(item).is_some()).cloned().collect();
    named.sort_by_key(rank);
    for (slot, item) in items.iter_mut().filter(|item| rank(item).is_some()).zip(named) {
        *slot = item;
    }
}

fn insert<T: Clone>(items: &mut Vec<T>, mut new: Vec<(&T, &Vec<Id>)>, id: fn(&T) -> Id) {
    new.sort_by_key(|(_, below)| below.len());
    for (item, below) in new {
        let above = below.iter().find_map(|above| items.iter().position(|item| id(item) == *above));
        items.insert(above.map_or(0, |index| index + 1), item.clone());
    }
}
