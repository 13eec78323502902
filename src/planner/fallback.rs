//! Forces a step of a behavior that has stalled: the one that was shown in the situation most like
//! the present.

use std::fmt;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    Status,
    act::{ActorCandidates, StepRef},
    adapt::Adapted,
    assignments::JobLink,
    tree::{Attempt, GoalNode, Phase, StepRun, Work},
    visitor::TreeVisitor,
};
use crate::{
    game::{Call, Context, Entity, Expr, Name},
    library::{Situation, Task, script},
};

/// A step that was started without its learned guard, because its behavior had stood still for too
/// long.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fallback {
    /// `None` for a subgoal that was given to the team.
    pub actor: Option<Name>,
    /// The goal whose behavior has the step, such as `Deliver(e7)`.
    pub goal: String,
    /// The step as the script has it.
    pub step: String,
}

/// Why a job was forced. It prints as a clause for the author.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Forced {
    /// For how long nothing had been under way, in the game's unit of time.
    pub stalled_for: f64,
    /// How like the present the step's nearest precedent was, from 0 to 1.
    pub similarity: f64,
    /// The descriptions that were used in place of those that picked out nothing.
    pub relaxed: Vec<Expr>,
}

impl fmt::Display for Forced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (time, percent) =
            ((self.stalled_for * 100.0).round() / 100.0, (self.similarity * 100.0).round());
        write!(
            f,
            "it was forced as a fall-back, because no step could start for a time of {time}"
        )?;
        write!(f, " and it was shown in a situation {percent}% like this one")?;
        for description in &self.relaxed {
            write!(f, "; nothing fitted its description, so it took {description}")?;
        }
        Ok(())
    }
}

/// A step that might be forced, for one actor or the team.
struct ForcibleStep<'a> {
    step_ref: StepRef<'a>,
    actor: Option<&'a Entity>,
    method: ForceMethod<'a>,
    situation: Situation,
    similarity: f64,
    last_in_vain: Option<usize>,
}

enum ForceMethod<'a> {
    /// With the descriptions that had to be relaxed.
    Start(Adapted<'a>, Vec<Expr>),
    /// The step's job at this index is a subgoal that stands still, and has no patience of its own.
    Descend(usize),
}

impl ForceMethod<'_> {
    fn distance(&self) -> f64 {
        match self {
            Self::Start(adapted, _) => adapted.distance,
            Self::Descend(_) => 0.0,
        }
    }
}

impl<'a> TreeVisitor<'a> {
    /// Forces the best step that can start, and says whether there was one. `is_new` is for a
    /// subgoal that is being begun by a forced step.
    pub fn fall_back(&mut self, node: &mut GoalNode, stalled_for: f64, is_new: bool) -> bool {
        // Taken out so that steps can read the goal's parameters while they change the attempt.
        let Some(mut attempt) = node.attempt.take_if(|attempt| !attempt.at_written_wait) else {
            return false;
        };
        // The generator is advanced only if a step starts. Otherwise a fall-back that finds nothing
        // would keep later ticks from being skipped.
        let seed = self.shared.random.clone().random();
        let mut candidates = self.fallback_candidates(node, &attempt, is_new, seed).into_iter();
        let has_forced = candidates
            .any(|candidate| self.force(node, &mut attempt, candidate, stalled_for, seed));
        if has_forced {
            self.shared.random.random::<u64>();
        }
        node.attempt = Some(attempt);
        has_forced
    }

    /// Best first.
    fn fallback_candidates(
        &mut self,
        node: &GoalNode,
        attempt: &Attempt,
        is_new: bool,
        seed: u64,
    ) -> Vec<ForcibleStep<'a>> {
        let behavior = &self.library.behaviors[attempt.behavior_index];
        // A behavior that skips all its steps each time that it is begun is as stalled as one that
        // waits.
        let is_ongoing = self.library.goal(&node.goal.name).is_some_and(|goal| goal.ongoing);
        let begins_again =
            (is_new || (is_ongoing && behavior.is_routine())) && attempt.is_over(behavior);
        let mut candidates = Vec::new();
        for (index, (step, run)) in behavior.source.steps.iter().zip(&attempt.steps).enumerate() {
            let is_open = !run.phase.is_over() || (begins_again && run.phase == Phase::Skipped);
            if step.precedents.is_empty() || !is_open || !attempt.is_turn_of(behavior, index, node)
            {
                continue;
            }
            let step_ref = StepRef { behavior, index, step };
            for (actor, method) in self.force_methods(node, step_ref, run, seed) {
                let situation = self.situation(node, actor);
                let similarity =
                    step.precedents.iter().map(|it| it.similarity(&situation)).fold(0.0, f64::max);
                let last_in_vain =
                    attempt.stall.as_ref().and_then(|stall| stall.last_in_vain(index, &situation));
                candidates.push(ForcibleStep {
                    step_ref,
                    actor,
                    method,
                    situation,
                    similarity,
                    last_in_vain,
                });
            }
        }
        candidates.sort_by(|a, b| {
            let by_record =
                a.last_in_vain.cmp(&b.last_in_vain).then(b.similarity.total_cmp(&a.similarity));
            by_record
                .then(a.step_ref.index.cmp(&b.step_ref.index))
                .then(a.method.distance().total_cmp(&b.method.distance()))
        });
        candidates
    }

    fn force_methods(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        run: &StepRun,
        seed: u64,
    ) -> Vec<(Option<&'a Entity>, ForceMethod<'a>)> {
        let mut methods = Vec::new();
        for (index, job) in run.jobs.iter().enumerate().filter(|(_, job)| self.has_its_actor(job)) {
            let attempt = job
                .node()
                .filter(|child| child.status == Status::Running)
                .and_then(|it| it.attempt.as_ref());
            if attempt.is_some_and(|attempt| {
                self.library.behaviors[attempt.behavior_index].patience.is_none()
            }) {
                methods.push((
                    job.actor.as_ref().and_then(|id| self.actor(id)),
                    ForceMethod::Descend(index),
                ));
            }
        }
        let mut actors = ActorCandidates::new();
        if step_ref.step.repeats() || run.jobs.is_empty() {
            self.find_candidates(node, step_ref, run, &mut actors);
        }
        for actor in actors {
            if let Some((adapted, relaxed)) = self.adapt_relaxed(node, step_ref, actor, seed) {
                methods.push((actor, ForceMethod::Start(adapted, relaxed)));
            }
        }
        methods
    }

    /// As precedents have it: with the goal's own parameters, and without the names that steps have
    /// given.
    fn situation(&self, node: &GoalNode, actor: Option<&Entity>) -> Situation {
        let params = &node.params[..node.goal.args.len().min(node.params.len())];
        Situation::of(&Context { params, ..self.step_context(node, actor) })
    }

    fn force(
        &mut self,
        node: &mut GoalNode,
        attempt: &mut Attempt,
        candidate: ForcibleStep<'a>,
        stalled_for: f64,
        seed: u64,
    ) -> bool {
        let ForcibleStep { step_ref, actor, method, situation, similarity, .. } = candidate;
        let run = &mut attempt.steps[step_ref.index];
        let forced = |relaxed| Forced { stalled_for, similarity, relaxed };
        let has_started = match method {
            ForceMethod::Start(adapted, relaxed) => {
                self.start_forced(node, step_ref, run, (actor, adapted), forced(relaxed))
            }
            ForceMethod::Descend(index) => {
                let job = &mut run.jobs[index];
                let link = JobLink::of(step_ref.behavior, step_ref.index, job);
                let Work::Goal(child) = &mut job.work else { return false };
                self.within(link, child, |visitor, child| {
                    visitor.fall_back(child, stalled_for, false)
                })
            }
        };
        if !has_started {
            return false;
        }
        if step_ref.step.group.is_some() {
            // A group that is too small still goes together.
            for (actor, method) in self.force_methods(node, step_ref, run, seed) {
                if matches!(method, ForceMethod::Start(..))
                    && let Some((adapted, relaxed)) =
                        self.adapt_relaxed(node, step_ref, actor, seed)
                {
                    self.start_forced(node, step_ref, run, (actor, adapted), forced(relaxed));
                }
            }
            attempt.members.admit(step_ref.index, run);
        }
        run.phase = Phase::Pending;
        attempt.end_loops_before(step_ref.behavior, step_ref.index);
        attempt.stalled = 0;
        attempt.stall.get_or_insert_default().note_forced(step_ref.index, situation);
        true
    }

    fn start_forced(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
        (actor, adapted): (Option<&'a Entity>, Adapted<'a>),
        forced: Forced,
    ) -> bool {
        let noted = self.shared.fallbacks.len();
        let job = self.launch_with(node, step_ref, actor, adapted, |visitor, node, link, call| {
            match step_ref.step.task {
                Task::Goal(_) => visitor.expand_forced(node, link, actor, call, forced.stalled_for),
                _ => visitor.begin(node, step_ref, link, actor, call),
            }
        });
        let Some(mut job) = job else { return false };
        let (goal, step) = (node.goal.to_string(), script::statement(step_ref.step));
        // Before those of its subgoal.
        self.shared.fallbacks.insert(noted, Fallback { actor: job.actor.clone(), goal, step });
        job.forced = Some(Box::new(forced));
        run.add_job(job);
        true
    }

    /// Begins a subgoal, and forces a step of it too if none can start.
    fn expand_forced(
        &mut self,
        parent: &GoalNode,
        link: JobLink,
        actor: Option<&Entity>,
        goal: &Call,
        stalled_for: f64,
    ) -> Option<Work> {
        let actor = actor.map(|actor| &actor.id).or(parent.actor.as_ref());
        let mut child = GoalNode::new(self.library, goal.clone(), actor.cloned());
        if self.endless(&child).is_some() {
            return None;
        }
        self.expansions_left -= 1;
        // It is not settled, which would end it if all its steps were passed over.
        let has_started = self.within(link, &mut child, |visitor, child| {
            visitor.act(child);
            child.is_busy() || visitor.fall_back(child, stalled_for, true)
        });
        has_started.then(|| Work::Goal(Box::new(child)))
    }
}
