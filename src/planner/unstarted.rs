//! Why the steps that an actor could do are not starting.

use super::{
    ConditionKind, ExplainedParameter, Shortfall, Status, StepObstacle, UnstartedStep,
    act::StepRef,
    adapt::{Blocker, StepArgs},
    assignments::JobLink,
    strongest,
    tree::{Attempt, GoalNode, Phase},
    visitor::TreeVisitor,
};
use crate::{
    game::{Call, Context, Entity, Param},
    library::{Performer, Task},
};

/// How many subgoals deep a step is tried out, to find what keeps it from starting.
const MOST_TRIAL_DEPTH: usize = 4;

impl<'a> TreeVisitor<'a> {
    /// The steps of a live goal and of those beneath it.
    pub fn unstarted(
        &mut self,
        link: JobLink,
        node: &GoalNode,
        actor: &'a Entity,
    ) -> Vec<UnstartedStep> {
        self.unstarted_within(link, node, actor, MOST_TRIAL_DEPTH)
    }

    fn unstarted_within(
        &mut self,
        link: JobLink,
        node: &GoalNode,
        actor: &'a Entity,
        trials: usize,
    ) -> Vec<UnstartedStep> {
        let Some(attempt) = &node.attempt else { return Vec::new() };
        let (behavior, mut found) = (&self.library.behaviors[attempt.behavior_index], Vec::new());
        self.path.push(link);
        self.goals.push((node.goal.clone(), node.actor.clone()));
        for (index, (step, run)) in behavior.source.steps.iter().zip(&attempt.steps).enumerate() {
            let own =
                run.jobs.iter().find(|job| job.actor.as_ref().is_none_or(|id| *id == actor.id));
            match own.filter(|job| {
                job.actor.is_none() || self.shared.assignments.holds(&actor.id, job.ticket)
            }) {
                Some(job) => found.extend(job.node().map_or(Vec::new(), |it| {
                    self.unstarted_within(JobLink::of(behavior, index, job), it, actor, trials)
                })),
                None if self.could_do(node, &step.by, actor) => {
                    found.push(self.examine(
                        node,
                        attempt,
                        StepRef { behavior, index, step },
                        actor,
                        trials,
                    ));
                }
                None => {}
            }
        }
        self.goals.pop();
        self.path.pop();
        found
    }

    fn could_do(&self, node: &GoalNode, by: &Performer, actor: &Entity) -> bool {
        match by {
            Performer::Anyone | Performer::Team => true,
            Performer::Kinds(kinds) => kinds.contains(&actor.kind),
            Performer::Described(description) => {
                let context = self.own_context(node);
                context
                    .entity(&context.eval(description))
                    .is_some_and(|described| described.id == actor.id)
            }
        }
    }

    fn examine(
        &mut self,
        node: &GoalNode,
        attempt: &Attempt,
        step_ref: StepRef<'a>,
        actor: &'a Entity,
        trials: usize,
    ) -> UnstartedStep {
        let (library, step) = (&*self.library.source, step_ref.step);
        let performer = (step.by != Performer::Team).then_some(actor);
        let snapshot = self.take_snapshot(node, performer);
        let (context, params) =
            (snapshot.context(library), step.task.params(self.game).unwrap_or_default());
        // As many of the arguments as can be found.
        let mut args = StepArgs::new();
        self.find_arguments(&context, step_ref, performer, &mut args);
        let (checks, lesson) =
            (snapshot.checks(library, step, &args), snapshot.lesson(library, step, &node.goal));
        let fails =
            |kind: ConditionKind| checks.iter().any(|check| check.kind == kind && !check.passed);
        let link = JobLink::to(step_ref.behavior, step_ref.index, 0, performer.is_some());
        let mut within = Vec::new();
        let obstacle =
            self.out_of_turn(node, attempt, step_ref, actor).unwrap_or_else(|| {
                match self.adapt(node, step_ref, performer, 0) {
                    Err(Blocker::GuardFails) => StepObstacle::Guard,
                    Err(Blocker::NothingFits) => StepObstacle::NothingFits(
                        params.get(args.len()).map(|param| param.name.clone()).unwrap_or_default(),
                    ),
                    Err(Blocker::AlreadyMet) => StepObstacle::Needless,
                    Err(Blocker::NotAllowed) if fails(ConditionKind::Allowed) => {
                        StepObstacle::NotAllowed
                    }
                    Err(Blocker::NotAllowed) if fails(ConditionKind::Affordable) => {
                        StepObstacle::CannotPay
                    }
                    Err(Blocker::NotAllowed) => StepObstacle::FailedLately,
                    Ok(_) if performer.is_some() && !self.can_take(actor, link) => {
                        StepObstacle::Busy
                    }
                    Ok(_)
                        if let Some(gathering) = self.gathering(node, attempt, step_ref, actor) =>
                    {
                        gathering
                    }
                    Ok(_) if step.chance.is_some() => StepObstacle::Chance,
                    Ok(adapted) if matches!(step.task, Task::Goal(_)) => {
                        let obstacle;
                        (obstacle, within) =
                            self.try_out(node, link, adapted.into_call(), actor, trials);
                        obstacle
                    }
                    Ok(_) => StepObstacle::Ready,
                }
            });
        let unfound =
            step.args.get(args.len()).filter(|_| matches!(obstacle, StepObstacle::NothingFits(_)));
        let context = Context { chosen: Param::chosen(params, &args), ..context };
        UnstartedStep {
            shortfall: unfound.map(|arg| Shortfall::of(&context, &step.task, &arg.description)),
            goal: Call::clone(&node.goal),
            behavior: step_ref.behavior.source.id,
            step: step.id,
            statement: strongest::statement(step),
            obstacle,
            parameters: ExplainedParameter::all(library, step, &args, lesson.as_ref()),
            checks,
            nearest_moment: lesson,
            within,
        }
    }

    fn gathering(
        &mut self,
        node: &GoalNode,
        attempt: &Attempt,
        step_ref: StepRef<'a>,
        actor: &Entity,
    ) -> Option<StepObstacle> {
        let size =
            step_ref.step.group.filter(|_| !attempt.members.has(step_ref.index, Some(actor)))?;
        let ready = self.ready_newcomers(node, attempt, step_ref);
        (ready < size as usize).then_some(StepObstacle::Gathering { size, ready })
    }

    /// What stands in a step's way whatever the state is.
    fn out_of_turn(
        &self,
        node: &GoalNode,
        attempt: &Attempt,
        step_ref: StepRef<'a>,
        actor: &Entity,
    ) -> Option<StepObstacle> {
        let (run, behavior) = (&attempt.steps[step_ref.index], step_ref.behavior);
        let awaited = behavior.after[step_ref.index]
            .iter()
            .filter(|earlier| !attempt.lets_pass(behavior, **earlier, node));
        let awaited: Vec<_> = awaited.map(|earlier| behavior.source.steps[*earlier].id).collect();
        let holder = run
            .jobs
            .first()
            .and_then(|job| job.actor.as_ref())
            .filter(|_| !step_ref.step.repeats());
        let lead = node
            .lead
            .as_ref()
            .filter(|lead| step_ref.step.by != Performer::Team && self.actor(lead).is_some());
        match run.phase {
            Phase::Done => Some(StepObstacle::Done),
            Phase::Skipped => Some(StepObstacle::Skipped),
            Phase::Replaced => Some(StepObstacle::Replaced),
            _ if !awaited.is_empty() => Some(StepObstacle::Follows(awaited)),
            _ => holder
                .or(lead)
                .filter(|other| **other != actor.id)
                .map(|other| StepObstacle::GivenTo(other.clone())),
        }
    }

    /// Begins a subgoal, sees what comes of it, and takes that back.
    fn try_out(
        &mut self,
        parent: &GoalNode,
        link: JobLink,
        goal: Call,
        actor: &'a Entity,
        trials: usize,
    ) -> (StepObstacle, Vec<UnstartedStep>) {
        let before = (self.shared.clone(), self.spent.clone());
        let link = JobLink { ticket: self.shared.ticket(), ..link };
        let mut child = GoalNode::new(
            self.library,
            goal,
            link.solo.then(|| actor.id.clone()).or(parent.actor.clone()),
        );
        self.within(link, &mut child, Self::run);
        let outcome = if child.is_busy() && child.status == Status::Running {
            (StepObstacle::Ready, Vec::new())
        } else if child.attempt.is_none() && child.tried.is_empty() {
            (StepObstacle::NoBehavior, Vec::new())
        } else {
            let within = trials
                .checked_sub(1)
                .map(|trials| self.unstarted_within(link, &child, actor, trials));
            (StepObstacle::NothingToDo, within.unwrap_or_default())
        };
        (*self.shared, *self.spent) = before;
        outcome
    }
}
