//! Chooses a behavior for a goal.
//!
//! The goal's behaviors are narrowed in four steps: to those that are untried and may begin, to
//! those that are most preferred here, to those with the best [score](super::score), and by a
//! seeded random choice. Each is looked at in turn, since a goal has tens of behaviors at most.

use rand::RngExt;
use smallvec::SmallVec;

use super::{
    PlannerEventKind, Status,
    compiled::CompiledBehavior,
    group::GroupMembers,
    tree::{Attempt, GoalFailure, GoalNode, StepRun},
    visitor::TreeVisitor,
};
use crate::{game::Context, library::Situation};

/// Scores within this share of the best tie with it.
const TIE: f64 = 0.02;

/// Some of a goal's behaviors, each with its index in the compiled library.
type Shortlist<'a> = SmallVec<[(usize, &'a CompiledBehavior); 4]>;

impl<'a> TreeVisitor<'a> {
    /// The behaviors that could be tried next.
    fn untried(&self, node: &GoalNode) -> Shortlist<'a> {
        let context = self.own_context(node);
        let actor = context.actor.filter(|_| node.actor.is_some());
        let current = node.attempt.as_ref().map(|attempt| attempt.behavior_index);
        let forced = self.forced.filter(|_| self.path.len() == 1);
        let mut shortlist = Shortlist::new();
        for &index in self.library.behaviors_for(&node.goal.name) {
            let behavior = &self.library.behaviors[index];
            if current != Some(index)
                && !node.tried.contains(&index)
                && forced.is_none_or(|id| behavior.source.id == id)
                && behavior.is_for(actor)
                && behavior.entry.as_ref().is_none_or(|condition| context.holds(condition))
            {
                shortlist.push((index, behavior));
            }
        }
        shortlist
    }

    pub fn has_untried(&self, node: &GoalNode) -> bool {
        !self.untried(node).is_empty()
    }

    /// The index of the best untried behavior, with the situation if its outcome is to be kept.
    fn best_untried(&mut self, node: &GoalNode) -> Option<(usize, Option<Situation>)> {
        let mut shortlist = self.untried(node);
        if shortlist.is_empty() {
            return None;
        }
        let context = self.own_context(node);
        if shortlist.len() > 1 {
            keep_most_preferred(&mut shortlist, &context);
        }
        let has_choice = shortlist.len() > 1;
        let keeps_outcome = self.shared.outcomes.is_some() && (has_choice || self.path.len() == 1);
        let is_scored =
            has_choice && shortlist.iter().any(|(_, behavior)| behavior.has_experience());
        let situation = (keeps_outcome || is_scored).then(|| Situation::of(&context));
        if let Some(situation) = situation.as_ref().filter(|_| is_scored) {
            keep_best_scoring(&mut shortlist, situation);
        }
        let chosen = if has_choice {
            pick_by_demonstrations(&shortlist, self.shared.random.random())?
        } else {
            shortlist.first()?.0
        };
        Some((chosen, situation.filter(|_| keeps_outcome)))
    }

    /// Begins the best untried behavior, or fails the goal if there is none.
    pub fn retrieve(&mut self, node: &mut GoalNode) {
        let Some((index, situation)) = self.best_untried(node) else {
            node.failure.get_or_insert_with(|| {
                GoalFailure::new(format!("no behavior fits {}", node.goal)).into()
            });
            (node.status, self.changed) = (Status::Failed, true);
            return self.note_goal(PlannerEventKind::GoalFailed, node);
        };
        let behavior = &self.library.behaviors[index].source;
        node.attempt = Some(Attempt {
            behavior_index: index,
            steps: vec![StepRun::default(); behavior.steps.len()].into(),
            situation: situation.map(|situation| Box::new((behavior.id, situation))),
            acted: false,
            failures_in_a_row: 0,
            stalled: 0,
            members: GroupMembers::default(),
            stall: None,
            at_written_wait: false,
            snapshot: self.snapshot_if_watched(node, None),
        });
        self.note_goal(PlannerEventKind::GoalStarted, node);
        self.changed |= behavior.steps.is_empty();
    }
}

fn keep_most_preferred(shortlist: &mut Shortlist<'_>, context: &Context<'_>) {
    let preferences: SmallVec<[_; 4]> =
        shortlist.iter().map(|(_, behavior)| behavior.preference(context)).collect();
    let best = preferences.iter().max();
    let mut preferences = preferences.iter();
    shortlist.retain(|_| preferences.next() == best);
}

/// Keeps the behavior with the best score, and those that tie with it.
fn keep_best_scoring(shortlist: &mut Shortlist<'_>, situation: &Situation) {
    // Outcomes were recorded in order to settle the choice, so they do, however narrowly.
    let has_outcomes = shortlist.iter().any(|(_, behavior)| !behavior.outcomes.is_empty());
    let margin = if has_outcomes { 0.0 } else { TIE };
    let scores: SmallVec<[f64; 4]> =
        shortlist.iter().map(|(_, behavior)| behavior.experience(situation).score()).collect();
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let mut scores = scores.iter();
    shortlist.retain(|_| scores.next().is_some_and(|score| *score >= best - margin * best));
}

/// Picks a behavior with a chance in proportion to its demonstrations. `random` is from 0 to 1.
fn pick_by_demonstrations(shortlist: &Shortlist<'_>, random: f64) -> Option<usize> {
    let weight = |behavior: &CompiledBehavior| behavior.source.demonstrations.max(1) as f64;
    let mut left = random * shortlist.iter().map(|(_, behavior)| weight(behavior)).sum::<f64>();
    for (index, behavior) in shortlist {
        left -= weight(behavior);
        if left < 0.0 {
            return Some(*index);
        }
    }
    shortlist.last().map(|(index, _)| *index)
}
