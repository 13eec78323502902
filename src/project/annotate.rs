//! What the author can do to the goals of actions, as edits.

use std::collections::{BTreeMap, BTreeSet};

use super::{Document, Edit};
use crate::{
    game::{Call, Game},
    trace::{ActionId, Revision, Seam, ShownAction, Status, Trace},
};

/// A change to the goal annotations of some actions.
#[derive(Clone, Debug, PartialEq)]
pub enum AnnotationChange {
    Add(Call),
    Remove(Call),
    /// Gives the actions that have the first goal the second in its place.
    Replace(Call, Call),
    Accept(Call),
    AcceptAll,
    Reject(Call),
    /// Sets whether the actions start a new interval of the goal, or continue the last.
    Seam(Call, Seam),
    /// Lists the first goal before the second, which makes it the outer of two equal intervals.
    Above(Call, Call),
}

impl AnnotationChange {
    /// Completes "Undo ...".
    pub fn label(&self) -> String {
        match self {
            Self::Add(goal) => format!("add {}", goal.name),
            Self::Remove(goal) => format!("remove {}", goal.name),
            Self::Replace(goal, _) => format!("change {}", goal.name),
            Self::Accept(goal) => format!("accept {}", goal.name),
            Self::AcceptAll => "accept all suggestions".into(),
            Self::Reject(goal) => format!("reject {}", goal.name),
            Self::Seam(goal, Seam::Begins) => format!("split {}", goal.name),
            Self::Seam(goal, _) => format!("merge {}", goal.name),
            Self::Above(goal, _) => format!("raise {}", goal.name),
        }
    }

    fn make(&self, shown: &mut ShownAction) {
        let status = |goal: &Call| shown.annotation(goal).map(|it| it.status);
        match self {
            Self::Add(goal) => shown.annotate(goal.clone(), Status::Authored),
            Self::Remove(goal) => shown.annotations.retain(|it| it.goal != *goal),
            Self::Replace(old, new) => {
                let seam = shown.annotation(old).map(|it| it.seam).unwrap_or_default();
                match status(old) {
                    Some(Status::Authored) if old != new => {
                        shown.annotations.retain(|it| it.goal != *old)
                    }
                    // Rejected, or it would be proposed again.
                    Some(Status::Suggested) => shown.annotate(old.clone(), Status::Rejected),
                    _ => return,
                }
                shown.annotate(new.clone(), Status::Authored);
                Self::Seam(new.clone(), seam).make(shown);
            }
            Self::Accept(goal) if status(goal).is_some() => {
                shown.annotate(goal.clone(), Status::Authored)
            }
            Self::Reject(goal) if status(goal) == Some(Status::Suggested) => {
                shown.annotate(goal.clone(), Status::Rejected);
            }
            Self::AcceptAll => {
                let suggested =
                    shown.annotations.iter_mut().filter(|it| it.status == Status::Suggested);
                for annotation in suggested {
                    annotation.status = Status::Authored;
                }
            }
            Self::Seam(goal, seam) => {
                for it in shown.annotations.iter_mut().filter(|it| it.goal == *goal) {
                    it.seam = *seam;
                }
            }
            Self::Above(outer, inner) => {
                let index_of =
                    |goal: &Call| shown.annotations.iter().position(|it| it.goal == *goal);
                if let (Some(from), Some(to)) = (index_of(outer), index_of(inner))
                    && to < from
                {
                    shown.annotations[to..=from].rotate_right(1);
                }
            }
            Self::Accept(_) | Self::Reject(_) => {}
        }
    }
}

/// The revision that applies these changes in order, each to its own actions.
pub fn revision(
    game: &Game,
    trace: &Trace,
    changes: &[(AnnotationChange, BTreeSet<ActionId>)],
) -> Revision {
    let root = game.root_goal();
    let is_changed =
        |shown: &ShownAction| changes.iter().any(|(_, actions)| actions.contains(&shown.id));
    rewrite(trace, is_changed, |shown| {
        let id = shown.id;
        for (change, _) in changes.iter().filter(|(_, actions)| actions.contains(&id)) {
            change.make(shown);
        }
        // The order settles which of two equal intervals is the outer one.
        shown.annotations.sort_by_key(|annotation| Some(&annotation.goal) != root.as_ref());
    })
}

/// The edit that brings in the suggestions made on a copy of a trace. Whatever the author has said
/// of a goal stands, even if it was said while the suggestions were being made.
pub fn take_suggestions(trace: &Document<Trace>, copy: &Trace) -> Edit {
    Edit::Revise { trace: trace.path.clone(), revision: suggesting(&trace.content, copy) }
}

/// The same as a revision, which can be worked out on any thread.
pub fn suggesting(trace: &Trace, copy: &Trace) -> Revision {
    let proposed: BTreeMap<_, _> = copy.actions().map(|(_, shown)| (shown.id, shown)).collect();
    let take = |shown: &mut ShownAction| {
        shown.annotations.retain(|annotation| annotation.status != Status::Suggested);
        for goal in proposed
            .get(&shown.id)
            .into_iter()
            .flat_map(|other| other.with_status(Status::Suggested))
        {
            if shown.annotation(goal).is_none() {
                shown.annotate(goal.clone(), Status::Suggested);
            }
        }
    };
    rewrite(trace, |_| true, take)
}

fn rewrite(
    trace: &Trace,
    is_changed: impl Fn(&ShownAction) -> bool,
    change: impl Fn(&mut ShownAction),
) -> Revision {
    let mut revision = Revision::default();
    for (entry, before) in trace.actions().filter(|(_, shown)| is_changed(shown)) {
        let mut after = before.clone();
        change(&mut after);
        if after.annotations != before.annotations {
            revision.annotate(entry, after.id, after.annotations);
        }
    }
    revision
}

/// Drops something large on another thread. It waits a little first, so that the UI thread is not
/// the last owner of any shared part.
pub fn discard(large: impl Send + 'static) {
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        drop(large);
    });
}
