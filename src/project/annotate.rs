//! What the author can do to the goals of actions, as edits.

use std::collections::{BTreeMap, BTreeSet};

use super::{Document, Edit};
use crate::{
    game::{Call, Game},
    trace::{ActionId, Annotation, Shown, Status, Trace},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Add(Call),
    Remove(Call),
    /// Gives the actions that have the first goal the second in its place.
    Replace(Call, Call),
    Accept(Call),
    AcceptAll,
    Reject(Call),
}

impl Change {
    /// Completes "Undo ...".
    pub fn label(&self) -> String {
        match self {
            Self::Add(goal) => format!("add {}", goal.name),
            Self::Remove(goal) => format!("remove {}", goal.name),
            Self::Replace(goal, _) => format!("change {}", goal.name),
            Self::Accept(goal) => format!("accept {}", goal.name),
            Self::AcceptAll => "accept all suggestions".into(),
            Self::Reject(goal) => format!("reject {}", goal.name),
        }
    }

    /// The edit that makes this change to some actions of a trace.
    pub fn edit(&self, game: &Game, trace: &Document<Trace>, actions: &BTreeSet<ActionId>) -> Edit {
        let root = game.root_goal();
        rewrite(trace, |shown| {
            if actions.contains(&shown.id) {
                self.make(shown);
                // The order settles which of two equal intervals is the outer one.
                shown.annotations.sort_by_key(|annotation| Some(&annotation.goal) != root.as_ref());
            }
        })
    }

    fn make(&self, shown: &mut Shown) {
        let status = |goal: &Call| shown.annotations.iter().find(|it| it.goal == *goal).map(|it| it.status);
        match self {
            Self::Add(goal) => shown.annotate(goal.clone(), Status::Authored),
            Self::Remove(goal) => shown.annotations.retain(|it| it.goal != *goal),
            Self::Replace(old, new) => {
                match status(old) {
                    Some(Status::Authored) if old != new => shown.annotations.retain(|it| it.goal != *old),
                    // Rejected, or it would be proposed again.
                    Some(Status::Suggested) => shown.annotate(old.clone(), Status::Rejected),
                    _ => return,
                }
                shown.annotate(new.clone(), Status::Authored);
            }
            Self::Accept(goal) if status(goal).is_some() => shown.annotate(goal.clone(), Status::Authored),
            Self::Reject(goal) if status(goal) == Some(Status::Suggested) => {
                shown.annotate(goal.clone(), Status::Rejected);
            }
            Self::AcceptAll => {
                let suggested = shown.annotations.iter_mut().filter(|it| it.status == Status::Suggested);
                suggested.for_each(|annotation| annotation.status = Status::Authored);
            }
            Self::Accept(_) | Self::Reject(_) => {}
        }
    }
}

/// The edit that brings in the suggestions made on a copy of a trace. Whatever the author has said of a goal stands,
/// even if it was said while the suggestions were being made.
pub fn take_suggestions(trace: &Document<Trace>, copy: &Trace) -> Edit {
    let proposed: BTreeMap<_, _> = copy.actions().map(|(_, shown)| (shown.id, shown)).collect();
    rewrite(trace, |shown| {
        shown.annotations.retain(|annotation| annotation.status != Status::Suggested);
        for goal in proposed.get(&shown.id).into_iter().flat_map(|other| other.with_status(Status::Suggested)) {
            if shown.annotations.iter().all(|annotation| annotation.goal != *goal) {
                shown.annotations.push(Annotation { goal: goal.clone(), status: Status::Suggested });
            }
        }
    })
}

fn rewrite(trace: &Document<Trace>, change: impl Fn(&mut Shown)) -> Edit {
    let changed = trace.content.actions().filter_map(|(_, before)| {
        let mut after = before.clone();
        change(&mut after);
        (after.annotations != before.annotations).then_some((after.id, after.annotations))
    });
    Edit::Annotations { trace: trace.path.clone(), actions: changed.collect() }
}
