//! Notices that a behavior has stood still for longer than its patience. [`super::fallback`] then
//! forces a step.

use serde::{Deserialize, Serialize};

use super::{
    Status,
    assignments::JobLink,
    compiled::CompiledLibrary,
    tree::{Attempt, GoalNode, Job, Phase, Work},
    visitor::TreeVisitor,
};
use crate::library::Situation;

/// What an attempt remembers of standing still.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Stall {
    /// The time since which nothing has been under way.
    since: Option<f64>,
    /// The steps that were forced, each once, the latest last.
    forced: Vec<ForcedStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct ForcedStep {
    #[serde(rename = "place")]
    index: usize,
    situation: Situation,
    failed: bool,
    /// Some step has started by itself since.
    helped: bool,
}

impl Stall {
    pub fn note_forced(&mut self, index: usize, situation: Situation) {
        self.since = None;
        self.forced.retain(|earlier| earlier.index != index);
        self.forced.push(ForcedStep { index, situation, failed: false, helped: false });
    }

    pub fn note_failure(&mut self, index: usize) {
        if let Some(step) = self.forced.iter_mut().find(|step| step.index == index) {
            step.failed = true;
        }
    }

    /// `None` unless forcing this step did no good. The number is greater the more recently that
    /// was.
    pub fn last_in_vain(&self, index: usize, present: &Situation) -> Option<usize> {
        let was_in_vain =
            |step: &ForcedStep| step.failed || !step.helped || step.situation == *present;
        self.forced.iter().position(|step| step.index == index && was_in_vain(step))
    }
}

impl Attempt {
    pub fn stop_stall_clock(&mut self) {
        if let Some(stall) = &mut self.stall {
            stall.since = None;
        }
    }

    /// The first time at which it has stood still for longer than its patience.
    fn deadline(&self, library: &CompiledLibrary) -> Option<f64> {
        let patience = library.behaviors[self.behavior_index].patience?;
        Some((self.stall.as_ref()?.since? + patience).next_up())
    }

    /// An attempt fails after many idle ticks. This resets that count wherever a fall-back is still
    /// to come.
    fn defer_giving_up(&mut self, library: &CompiledLibrary) {
        let steps = &library.behaviors[self.behavior_index].source.steps;
        for (step, run) in steps.iter().zip(&mut self.steps) {
            if step.precedents.is_empty() || run.phase.is_over() {
                continue;
            }
            self.stalled = 0;
            for job in &mut run.jobs {
                if let Work::Goal(child) = &mut job.work
                    && let Some(attempt) = &mut child.attempt
                    && library.behaviors[attempt.behavior_index].patience.is_none()
                {
                    attempt.defer_giving_up(library);
                }
            }
        }
    }
}

impl GoalNode {
    /// When the first fall-back at or beneath it that is later than `now` is due.
    pub fn next_fallback(&self, library: &CompiledLibrary, now: f64) -> Option<f64> {
        let attempt = self.attempt.as_ref()?;
        let mut first = attempt.deadline(library).filter(|deadline| *deadline > now);
        for run in &attempt.steps {
            for job in &run.jobs {
                if let Some(due) = job.node().and_then(|node| node.next_fallback(library, now)) {
                    first = Some(first.map_or(due, |first| first.min(due)));
                }
            }
        }
        first
    }

    /// Time in which a goal's actor is away is no stall.
    fn stop_stall_clocks(&mut self) {
        let Some(attempt) = &mut self.attempt else { return };
        attempt.stop_stall_clock();
        for job in attempt.steps.iter_mut().flat_map(|run| &mut run.jobs) {
            if let Work::Goal(child) = &mut job.work {
                child.stop_stall_clocks();
            }
        }
    }
}

impl TreeVisitor<'_> {
    /// Notes whether a behavior, or a subgoal of it, waits at a `when` that may not be forced.
    /// `before` is what `written_waits` was before its steps were gone through, so that a subgoal
    /// that could not be begun counts too.
    pub fn note_written_wait(&mut self, node: &GoalNode, attempt: &mut Attempt, before: usize) {
        let behavior = &self.library.behaviors[attempt.behavior_index];
        for (index, (step, run)) in behavior.source.steps.iter().zip(&attempt.steps).enumerate() {
            let is_written_wait = step.waits && !step.repeats() && step.precedents.is_empty();
            if is_written_wait && run.phase == Phase::Pending && run.jobs.is_empty() {
                self.written_waits += usize::from(attempt.is_turn_of(behavior, index, node));
            }
        }
        attempt.at_written_wait = self.written_waits > before;
    }

    /// Goes over a tree that is at rest, innermost goals first, and falls back wherever that is
    /// due.
    pub fn check_stalls(&mut self, node: &mut GoalNode) {
        let Some(attempt) = node.attempt.as_mut().filter(|_| node.status == Status::Running) else {
            return;
        };
        let behavior = &self.library.behaviors[attempt.behavior_index];
        for (index, run) in attempt.steps.iter_mut().enumerate() {
            for job in &mut run.jobs {
                let (link, has_actor) =
                    (JobLink::of(behavior, index, job), self.has_its_actor(job));
                match &mut job.work {
                    Work::Goal(child) if has_actor => self.within(link, child, Self::check_stalls),
                    Work::Goal(child) => child.stop_stall_clocks(),
                    _ => {}
                }
            }
        }
        if behavior.patience.is_some() {
            self.check_stall(node);
        }
    }

    fn check_stall(&mut self, node: &mut GoalNode) {
        let is_still = !node.is_busy() && !self.is_taken_over(node);
        let goes_by_itself =
            node.jobs().any(|job| job.forced.is_none() && job.node().is_none_or(GoalNode::is_busy));
        let Some(attempt) = &mut node.attempt else { return };
        for step in attempt.stall.iter_mut().flat_map(|stall| &mut stall.forced) {
            step.helped |= goes_by_itself;
        }
        if !is_still || attempt.at_written_wait {
            return attempt.stop_stall_clock();
        }
        let since = *attempt.stall.get_or_insert_default().since.get_or_insert(self.now);
        if attempt.deadline(self.library).is_some_and(|deadline| self.now < deadline) {
            attempt.defer_giving_up(self.library);
            self.needs_next_tick = true;
        } else {
            // If no step can be forced, the fall-back stays due, and is tried again whenever
            // something changes.
            self.fall_back(node, self.now - since, false);
        }
    }

    pub fn has_its_actor(&self, job: &Job) -> bool {
        job.actor.as_ref().is_none_or(|actor| self.shared.assignments.holds(actor, job.ticket))
    }

    /// Whether the author is giving orders to one of a goal's actors, which is not standing still.
    fn is_taken_over(&self, node: &GoalNode) -> bool {
        let is_own =
            |id| node.actor.as_ref().map_or_else(|| self.actor(id).is_some(), |own| own == id);
        self.shared.assignments.reserved().any(is_own)
    }
}
