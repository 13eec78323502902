//! The pass that takes in what happened.

use super::{
    PlannerEventKind, Status,
    assignments::JobLink,
    compiled::CompiledBehavior,
    tree::{Attempt, GoalFailure, GoalNode, Job, Phase, Work},
    visitor::TreeVisitor,
};
use crate::library::Step;

/// How often in a row a step may fail before its behavior does, where the goal has no other
/// behavior to turn to.
const MOST_FAILURES: u32 = 3;
/// The same for standing rules, which have other entities to turn to.
const MOST_RULE_FAILURES: u32 = 12;
/// How often a behavior is begun again when its steps are done and its goal is not met.
const MOST_ROUNDS: u32 = 50;
/// For how many ticks an actor stays with a goal that gives it nothing to do.
const MOST_IDLE_TICKS: u32 = 500;

enum JobStatus {
    Running,
    Succeeded,
    Failed(GoalFailure),
    /// Its actor was taken from it, or is gone.
    Dropped,
}

impl JobStatus {
    fn event(&self) -> Option<(PlannerEventKind, Option<&str>)> {
        match self {
            Self::Succeeded => Some((PlannerEventKind::StepSucceeded, None)),
            Self::Failed(failure) => Some((PlannerEventKind::StepFailed, Some(&failure.why))),
            Self::Running | Self::Dropped => None,
        }
    }
}

impl TreeVisitor<'_> {
    /// Takes in what happened to a goal and all beneath it.
    ///
    /// With `finishes_action`, a goal that is met stays until its actor's action ends: a rule that
    /// asks for one more load would otherwise take the actor off the haul after each.
    pub fn settle(&mut self, node: &mut GoalNode, finishes_action: bool) {
        if node.status != Status::Running {
            return;
        }
        let failure =
            node.attempt.as_mut().and_then(|attempt| self.settle_jobs(attempt, finishes_action));
        let goal = self.library.goal(&node.goal.name);
        let ongoing = goal.is_some_and(|goal| goal.ongoing);
        let success = goal.and_then(|goal| goal.success.as_ref()).filter(|_| !ongoing);
        if success.is_some_and(|success| self.own_context(node).holds(success))
            && !(finishes_action && node.is_busy())
        {
            return self.succeed(node);
        }
        let Some(attempt) = &node.attempt else { return };
        let behavior = &self.library.behaviors[attempt.behavior_index];
        if let Some(failure) = self.fatal_failure(node, attempt, behavior, failure) {
            return self.give_up(node, failure);
        }
        if !attempt.is_over(behavior) {
            return;
        }
        let has_rules = behavior.source.steps.iter().any(|step| step.repeats())
            && !(ongoing && behavior.is_routine());
        match (ongoing, success.is_none() || behavior.source.ends_early) {
            (false, true) => self.succeed(node),
            _ if has_rules => {}
            (true, _) => self.begin_again(node),
            (false, false)
                if attempt.acted && node.rounds < MOST_ROUNDS && !self.has_untried(node) =>
            {
                node.rounds += 1;
                self.begin_again(node);
            }
            (false, false) => self.give_up(
                node,
                GoalFailure::new(format!("the steps of {} did not meet it", node.goal)),
            ),
        }
    }

    /// Settles every job, and returns the last failure among them with whether its step was a rule.
    fn settle_jobs(
        &mut self,
        attempt: &mut Attempt,
        finishes_action: bool,
    ) -> Option<(GoalFailure, bool)> {
        let mut failure = None;
        let behavior = &self.library.behaviors[attempt.behavior_index];

        for (index, (step, run)) in behavior.source.steps.iter().zip(&mut attempt.steps).enumerate()
        {
            if run.jobs.is_empty() {
                continue;
            }
            run.jobs.retain_mut(|job| {
                let job_status =
                    self.job_status(JobLink::of(behavior, index, job), step, job, finishes_action);
                if let Some((kind, why)) = job_status.event() {
                    self.note_step(
                        kind,
                        [behavior.source.id, step.id],
                        job.actor.as_ref(),
                        &job.call,
                        why,
                    );
                }
                if let (JobStatus::Failed(_), Some(_), Some(stall)) =
                    (&job_status, &job.forced, &mut attempt.stall)
                {
                    stall.note_failure(index);
                }
                // What is done for an entity is pointless once that goal is met. Other actions go
                // on, as was shown.
                let cancel = !matches!(job_status, JobStatus::Succeeded)
                    || job.node().is_some_and(GoalNode::concerns_an_entity);
                match job_status {
                    JobStatus::Running => return true,
                    JobStatus::Dropped => {}
                    JobStatus::Succeeded => {
                        self.backoff.note(job.actor.as_ref(), &job.call, true);
                        (attempt.acted, attempt.failures_in_a_row) = (true, 0);
                        run.phase = if step.repeats() { Phase::Pending } else { Phase::Done };
                    }
                    JobStatus::Failed(_) if step.is_tentative() => run.phase = Phase::Done,
                    JobStatus::Failed(why) => {
                        self.backoff.note(job.actor.as_ref(), &job.call, false);
                        attempt.failures_in_a_row = attempt.failures_in_a_row.saturating_add(1);
                        failure = Some((why, step.repeats()));
                    }
                }
                self.shared.assignments.dismiss(job.ticket, cancel);
                false
            });
        }
        failure
    }

    fn job_status(
        &mut self,
        link: JobLink,
        step: &Step,
        job: &mut Job,
        finishes_action: bool,
    ) -> JobStatus {
        let held = self.has_its_actor(job);
        match &mut job.work {
            Work::Goal(node) => {
                let finishes_action =
                    finishes_action || (step.repeats() && link.solo && !node.concerns_an_entity());
                self.within(link, node, |visitor, node| visitor.settle(node, finishes_action));
                let present = job.actor.as_ref().is_none_or(|actor| self.actor(actor).is_some());
                match node.status {
                    Status::Succeeded => JobStatus::Succeeded,
                    Status::Failed => JobStatus::Failed(
                        node.failure.take().map_or_else(|| GoalFailure::new("it failed"), |it| *it),
                    ),
                    // An interrupted goal that got somewhere is taken up again where it was.
                    Status::Running if present && (held || node.has_progress()) => {
                        JobStatus::Running
                    }
                    Status::Running => JobStatus::Dropped,
                }
            }
            Work::Stored => JobStatus::Dropped,
            _ if !held => JobStatus::Dropped,
            Work::Wait { until } => {
                self.needs_next_tick = true;
                if self.now >= *until { JobStatus::Succeeded } else { JobStatus::Running }
            }
            // A key that nothing keeps down is down for one tick.
            Work::Action if link.continuous && !step.repeats() && !step.stops() => {
                self.needs_next_tick = true;
                let is_down = |actor| {
                    self.shared.assignments.on(link.channel).is_under_way(
                        actor,
                        &job.call.name,
                        &job.call.args,
                    )
                };
                if job.actor.as_ref().is_some_and(is_down) {
                    JobStatus::Succeeded
                } else {
                    JobStatus::Running
                }
            }
            Work::Action => {
                match job
                    .actor
                    .as_ref()
                    .and_then(|actor| self.shared.assignments.on(link.channel).result(actor))
                {
                    Some(true) => JobStatus::Succeeded,
                    Some(false) => {
                        JobStatus::Failed(GoalFailure::new(format!("{} failed", job.call)))
                    }
                    None => JobStatus::Running,
                }
            }
        }
    }

    /// Why the behavior cannot go on, if it cannot.
    fn fatal_failure(
        &self,
        node: &GoalNode,
        attempt: &Attempt,
        behavior: &CompiledBehavior,
        failure: Option<(GoalFailure, bool)>,
    ) -> Option<GoalFailure> {
        if let Some(alive) =
            behavior.source.alive.as_ref().filter(|alive| !self.own_context(node).holds(alive))
        {
            return Some(GoalFailure::new(format!("{alive} stopped holding during {}", node.goal)));
        }
        let idle = !node.is_busy();
        let subjects = node.params.iter().take(node.goal.args.len()).filter(|bound| bound.entity);
        if idle
            && attempt.steps.iter().any(|run| run.phase == Phase::Lacking)
            && let Some(gone) = subjects
                .filter_map(|bound| bound.value.as_text())
                .find(|id| self.own_context(node).with_id(id).is_none())
        {
            return Some(GoalFailure::new(format!("{gone} is gone, and {} is not met", node.goal)));
        }
        if let Some((failure, by_rule)) = failure {
            let fatal = match (by_rule, self.has_untried(node)) {
                (false, untried) => {
                    untried || failure.hopeless || attempt.failures_in_a_row >= MOST_FAILURES
                }
                (true, true) => {
                    idle && (failure.hopeless || attempt.failures_in_a_row >= MOST_FAILURES)
                }
                (true, false) => {
                    idle && (failure.hopeless || node.actor.is_some())
                        && attempt.failures_in_a_row >= MOST_RULE_FAILURES
                }
            };
            return fatal.then_some(failure);
        }
        let mut steps = behavior.source.steps.iter().zip(&attempt.steps);
        let lacking = steps
            .find(|(step, run)| !step.repeats() && run.phase == Phase::Lacking)
            .map(|(step, _)| step);
        match lacking {
            Some(step) if idle && (self.has_untried(node) || attempt.stalled > MOST_IDLE_TICKS) => {
                Some(GoalFailure::new(format!(
                    "nothing here fits {}",
                    crate::library::script::call(step)
                )))
            }
            _ => (attempt.stalled > MOST_IDLE_TICKS)
                .then(|| GoalFailure::new(format!("no step of {} could start", node.goal))),
        }
    }

    fn succeed(&mut self, node: &mut GoalNode) {
        self.record_outcome(node, 1.0);
        node.status = Status::Succeeded;
        self.note_goal(PlannerEventKind::GoalSucceeded, node);
    }

    /// Ends the behavior, so that the next best is tried.
    fn give_up(&mut self, node: &mut GoalNode, failure: GoalFailure) {
        self.record_outcome(node, 0.0);
        for job in node.jobs() {
            self.shared.assignments.dismiss(job.ticket, true);
        }
        (node.failure, node.lead) = (Some(failure.into()), None);
        self.note_goal(PlannerEventKind::BehaviorFailed, node);
        node.tried.extend(node.attempt.take().map(|attempt| attempt.behavior_index));
        if !self.has_untried(node) {
            node.status = Status::Failed;
            self.note_goal(PlannerEventKind::GoalFailed, node);
        }
    }

    fn begin_again(&mut self, node: &mut GoalNode) {
        let Some(attempt) = &mut node.attempt else { return };
        // A behavior whose steps were all skipped gets its next turn in the next tick.
        if attempt.acted || self.first_pass {
            for run in &mut attempt.steps {
                run.phase = Phase::Pending;
            }
            attempt.acted = false;
        }
    }

    fn record_outcome(&mut self, node: &mut GoalNode, score: f64) {
        let outcome = node.attempt.as_mut().and_then(|attempt| attempt.outcome(score));
        if let Some(outcomes) = &mut self.shared.outcomes {
            outcomes.extend(outcome.clone());
        }
    }
}

impl Attempt {
    /// Whether all the steps that this one follows let it start.
    #[inline]
    pub fn is_turn_of(&self, behavior: &CompiledBehavior, index: usize, node: &GoalNode) -> bool {
        behavior.after[index].iter().all(|earlier| self.lets_pass(behavior, *earlier, node))
    }

    /// Ends the `repeat` steps that this one follows. They do not start again once it has begun.
    pub fn end_loops_before(&mut self, behavior: &CompiledBehavior, index: usize) {
        for earlier in behavior.after[index]
            .iter()
            .filter(|earlier| behavior.source.steps[**earlier].repeats())
        {
            self.steps[*earlier].phase = Phase::Done;
        }
    }

    /// Whether the steps after this one may start.
    pub fn lets_pass(&self, behavior: &CompiledBehavior, index: usize, node: &GoalNode) -> bool {
        // A team does not wait for a subgoal about something that this level does not have.
        let is_moot = node.actor.is_none()
            && self.steps[index].phase == Phase::Lacking
            && behavior.source.steps[index].task.goal().is_some();
        is_moot || self.has_passed(behavior, index)
    }

    fn has_passed(&self, behavior: &CompiledBehavior, index: usize) -> bool {
        let run = &self.steps[index];
        match run.phase {
            Phase::Done | Phase::Skipped | Phase::Replaced => true,
            _ if behavior.ongoing[index] => !run.jobs.is_empty(),
            Phase::Resting => run.jobs.is_empty(),
            Phase::Pending | Phase::Lacking => false,
        }
    }

    /// Whether a step that this one follows was carried out, or gave way to one that was.
    pub fn is_replaced(&self, behavior: &CompiledBehavior, index: usize) -> bool {
        let is_once = |index: usize| !behavior.source.steps[index].repeats();
        let was_taken = |it: &usize| {
            is_once(*it) && matches!(self.steps[*it].phase, Phase::Done | Phase::Replaced)
        };
        is_once(index) && behavior.after[index].iter().any(was_taken)
    }

    pub fn is_over(&self, behavior: &CompiledBehavior) -> bool {
        let only_ongoing =
            !behavior.ongoing.is_empty() && behavior.ongoing.iter().all(|ongoing| *ongoing);
        !only_ongoing && (0..self.steps.len()).all(|index| self.has_passed(behavior, index))
    }
}
