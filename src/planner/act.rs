//! The pass that starts steps.

use rand::RngExt;
use smallvec::SmallVec;

use super::{
    PlannerEventKind, Status,
    adapt::{Adapted, Blocker},
    assignments::JobLink,
    compiled::{Callee, CompiledBehavior},
    group::GroupMembers,
    tree::{GoalFailure, GoalNode, Job, Phase, StepRun, Work},
    visitor::TreeVisitor,
};
use crate::{
    game::{Call, Doing, Entity, Name, expr::Bound},
    library::{Performer, Step, Task},
};

/// Goals within goals. Recursion that goes deeper is taken to have no end.
pub(super) const MOST_DEPTH: usize = 200;
/// Up to this many of a step's jobs are searched more quickly than an actor's owner is found.
const FEW_JOBS: usize = 16;

/// `None` is the team.
pub(super) type ActorCandidates<'a> = SmallVec<[Option<&'a Entity>; 32]>;

/// An actor (`None` for the team), and the step with the arguments that it would have for that
/// actor.
pub(super) type Offer<'a> = (Option<&'a Entity>, Adapted<'a>);
pub(super) type Offers<'a> = SmallVec<[Offer<'a>; 2]>;

/// A step, with the behavior that it belongs to and its index there.
#[derive(Clone, Copy)]
pub(super) struct StepRef<'a> {
    pub behavior: &'a CompiledBehavior,
    pub index: usize,
    pub step: &'a Step,
}

impl<'a> TreeVisitor<'a> {
    /// Retrieves a behavior for a goal that has none, and starts those of its steps that can start.
    pub fn act(&mut self, node: &mut GoalNode) {
        if node.attempt.is_none() {
            self.retrieve(node);
        }
        // Taken out so that steps can read the goal's parameters while they change the attempt.
        let Some(mut attempt) = node.attempt.take() else { return };
        let behavior = &self.library.behaviors[attempt.behavior_index];
        let step_refs = || {
            behavior.source.steps.iter().enumerate().map(|(index, step)| StepRef {
                behavior,
                index,
                step,
            })
        };
        let written_waits = self.written_waits;
        self.forget_absent(node, &mut attempt.members);
        // Once a tick, or a rule whose guard is made false by its own start would stop and start
        // without end.
        let is_first_pass = self.first_pass;
        for step_ref in step_refs().filter(|step_ref| step_ref.step.stops() && is_first_pass) {
            attempt.acted |= self.stop_jobs_whose_guard_fails(
                node,
                step_ref,
                &mut attempt.steps[step_ref.index],
            );
        }
        for step_ref in
            step_refs().filter(|step_ref| behavior.continuous[step_ref.index] && is_first_pass)
        {
            attempt.acted |=
                self.update_continuous_jobs(node, step_ref, &mut attempt.steps[step_ref.index]);
        }
        for step_ref in step_refs().filter(|step_ref| step_ref.step.yields()) {
            self.mark_yielding_jobs(node, step_ref, &attempt.steps[step_ref.index]);
        }
        for step_ref in step_refs() {
            let ready = attempt.is_turn_of(behavior, step_ref.index, node);
            let replaced = step_ref.step.otherwise && attempt.is_replaced(behavior, step_ref.index);
            let run = &mut attempt.steps[step_ref.index];
            self.continue_jobs(node, step_ref, run);
            if !ready || run.phase.is_over() || (!step_ref.step.repeats() && !run.jobs.is_empty()) {
                continue;
            }
            if replaced {
                (run.phase, self.changed) = (Phase::Replaced, true);
                continue;
            }
            let before = run.phase;
            self.offer(node, step_ref, run, &mut attempt.members);
            self.changed |= run.phase != before && run.phase != Phase::Pending;
            if !run.jobs.is_empty() || run.phase == Phase::Done {
                attempt.end_loops_before(behavior, step_ref.index);
            }
        }
        let idle = attempt.steps.iter().all(|run| run.jobs.is_empty());
        let waiting = step_refs().any(|step_ref| {
            step_ref.step.waits && attempt.steps[step_ref.index].phase == Phase::Pending
        });
        let holds_actor = self.path.last().is_some_and(|link| link.solo);
        attempt.stalled = if idle && holds_actor && !waiting {
            attempt.stalled + u32::from(self.first_pass)
        } else {
            0
        };
        self.needs_next_tick |= attempt.stalled > 0;
        if self.library.has_patience {
            self.note_written_wait(node, &mut attempt, written_waits);
        }
        node.attempt = Some(attempt);
    }

    /// Ends the jobs whose guard no longer holds, and says whether there were any.
    fn stop_jobs_whose_guard_fails(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
    ) -> bool {
        self.stop_unless(step_ref, run, |visitor, job| {
            visitor.guard_holds(
                node,
                step_ref,
                job.actor.as_ref().and_then(|id| visitor.actor(id)),
                &job.call,
            )
        })
    }

    /// Gives each job on a key its present arguments, or ends it if it would not start now. Says
    /// whether any ended.
    fn update_continuous_jobs(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
    ) -> bool {
        self.stop_unless(step_ref, run, |visitor, job| {
            let Some(actor) = job.actor.as_ref().and_then(|id| visitor.actor(id)) else {
                return true;
            };
            let Ok(adapted) = visitor.adapt(node, step_ref, Some(actor), 0) else { return false };
            if job.call.args != *adapted.args
                && visitor.shared.assignments.holds(&actor.id, job.ticket)
            {
                job.call.args = adapted.args.into_vec();
                visitor.shared.assignments.revise(
                    &actor.id,
                    step_ref.behavior.channels[step_ref.index],
                    &job.call,
                );
            }
            true
        })
    }

    /// Ends the jobs for which `goes_on` is false, which count as having succeeded. Says whether
    /// there were any.
    fn stop_unless(
        &mut self,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
        mut goes_on: impl FnMut(&mut Self, &mut Job) -> bool,
    ) -> bool {
        let before = run.jobs.len();
        run.jobs.retain_mut(|job| {
            let goes_on = goes_on(self, job);
            if !goes_on {
                let ids = [step_ref.behavior.source.id, step_ref.step.id];
                self.note_step(
                    PlannerEventKind::StepSucceeded,
                    ids,
                    job.actor.as_ref(),
                    &job.call,
                    None,
                );
                self.shared.assignments.dismiss(job.ticket, true);
            }
            goes_on
        });
        let any_stopped = run.jobs.len() < before;
        if any_stopped {
            (run.phase, self.changed) =
                (if step_ref.step.repeats() { Phase::Pending } else { Phase::Done }, true);
        }
        any_stopped
    }

    /// Lets other steps take the actors of those jobs that would not be started now.
    fn mark_yielding_jobs(&mut self, node: &GoalNode, step_ref: StepRef<'a>, run: &StepRun) {
        for job in &run.jobs {
            if let Some(actor) = job.actor.as_ref().and_then(|id| self.actor(id)) {
                let lapsed = !self.still_wanted(node, step_ref, actor, &job.call);
                self.shared.assignments.set_yielded(&actor.id, job.ticket, lapsed);
            }
        }
    }

    /// Goes on with a step's jobs: changes their targets, resumes those that were interrupted, and
    /// descends.
    fn continue_jobs(&mut self, node: &mut GoalNode, step_ref: StepRef<'a>, run: &mut StepRun) {
        for job in &mut run.jobs {
            let link = JobLink::of(step_ref.behavior, step_ref.index, job);
            if let Some(actor) = job.actor.as_ref().and_then(|id| self.actor(id)) {
                if self.shared.assignments.holds(&actor.id, job.ticket) {
                    if let Some(better) = self.retargeted(node, step_ref, actor, job) {
                        *job = better;
                        continue;
                    }
                } else if job.node().is_some_and(GoalNode::has_progress)
                    && self.can_take(actor, link)
                {
                    self.shared.assignments.assign(
                        &actor.id,
                        [&self.path[..], &[link]].concat(),
                        None,
                    );
                } else {
                    self.changed |= !job.node().is_some_and(GoalNode::has_progress);
                    continue;
                }
            }
            if let Work::Goal(child) = &mut job.work {
                self.within(link, child, Self::act);
            }
        }
    }

    fn retargeted(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        actor: &'a Entity,
        job: &Job,
    ) -> Option<Job> {
        if !step_ref.step.retarget || !self.first_pass {
            return None;
        }
        // A procedure that is half done, as with something in hand, is seen through.
        let attempt = job.node().and_then(|goal| goal.attempt.as_ref());
        let is_half_done =
            attempt.is_some_and(|it| it.steps.iter().any(|run| run.phase == Phase::Done));
        if is_half_done || !self.has_other_target(node, step_ref, actor, &job.call) {
            return None;
        }
        let adapted = self.adapt(node, step_ref, Some(actor), 0).ok()?;
        self.launch(node, step_ref, Some(actor), adapted)
    }

    /// Whether the job that `link` stands for is urgent enough to have this actor.
    pub fn can_take(&mut self, actor: &Entity, link: JobLink) -> bool {
        self.path.push(link);
        let available = self.shared.assignments.is_available(&actor.id, &self.path);
        self.path.pop();
        available
    }

    /// Whether an actor has no job of this step, and may be taken for one.
    fn is_free_for(&mut self, actor: &Entity, step_ref: StepRef<'a>, run: &StepRun) -> bool {
        let has_job = || run.jobs.iter().any(|job| job.actor.as_ref() == Some(&actor.id));
        let link = JobLink::to(step_ref.behavior, step_ref.index, 0, true);
        // Searching the jobs is the cheaper test only while they are few.
        if run.jobs.len() <= FEW_JOBS && has_job() {
            return false;
        }
        self.can_take(actor, link) && (run.jobs.len() <= FEW_JOBS || !has_job())
    }

    /// Lists those who could be given the step now.
    pub fn find_candidates(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        run: &StepRun,
        found: &mut ActorCandidates<'a>,
    ) {
        let step = step_ref.step;
        let only = match (&step.by, &node.actor) {
            (Performer::Team, _) => {
                return found.extend(run.jobs.is_empty().then_some(None));
            }
            (Performer::Described(description), _) => {
                let context = self.own_context(node);
                Some(context.entity(&context.eval(description)).and_then(|it| self.actor(&it.id)))
            }
            (_, Some(own)) => Some(self.actor(own)),
            (_, None) => node.lead.as_ref().and_then(|lead| self.actor(lead)).map(Some),
        };
        for actor in only.as_ref().map_or(self.actors, Option::as_slice) {
            if !matches!(&step.by, Performer::Kinds(kinds) if !kinds.contains(&actor.kind))
                && self.is_free_for(actor, step_ref, run)
            {
                found.push(Some(*actor));
            }
        }
    }

    /// Starts the step for whoever can start it: a rule for all of them, any other step for the
    /// best.
    fn offer(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
        members: &mut GroupMembers,
    ) {
        let mut candidates = ActorCandidates::new();
        self.find_candidates(node, step_ref, run, &mut candidates);
        if candidates.is_empty() {
            run.phase = Phase::Pending;
        } else {
            self.offer_to(&candidates, node, step_ref, run, members);
        }
    }

    // Most steps have no candidate in most ticks, and should not pay for this one's stack frame.
    #[inline(never)]
    fn offer_to(
        &mut self,
        candidates: &[Option<&'a Entity>],
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
        members: &mut GroupMembers,
    ) {
        let step = step_ref.step;
        let (mut offers, mut blocker) = (Offers::new(), None);
        // Drawing a random number keeps the next tick from being skipped, so none is drawn for a
        // step whose guard fails anyway.
        let is_random = (step.chance.is_some() || step.is_random())
            && candidates.iter().any(|actor| self.may_be_wanted(node, step_ref, *actor));
        let seed = if is_random { self.shared.random.random() } else { 0 };
        for actor in candidates.iter().copied() {
            match self.adapt(node, step_ref, actor, seed) {
                Ok(adapted) => offers.push((actor, adapted)),
                Err(why) => blocker = blocker.max(Some(why)),
            }
        }
        // The idle before the busy, and then whoever is nearest to the work.
        let is_busy = |actor: Option<&Entity>| {
            actor.is_some_and(|actor| self.shared.assignments.doing(&actor.id).is_some())
        };
        offers.sort_by(|(a, first), (b, second)| {
            is_busy(*a).cmp(&is_busy(*b)).then(first.distance.total_cmp(&second.distance))
        });
        let newcomers = if step.group.is_some() {
            members.split_off_newcomers(step_ref.index, &mut offers)
        } else {
            Vec::new()
        };
        for (order, (actor, adapted)) in offers.drain(..).enumerate() {
            // Those before may have taken the target, the stock or the need.
            let fresh = if order == 0 {
                Ok(adapted)
            } else {
                self.adapt(node, step_ref, actor, seed.rotate_left(order as u32))
            };
            let Ok(adapted) = fresh else { continue };
            if self.is_skipped_by_chance(step) {
                blocker = blocker.max(Some(Blocker::GuardFails));
                if step.repeats() { continue } else { break }
            }
            match self.launch(node, step_ref, actor, adapted) {
                Some(job) => run.add_job(job),
                None => blocker = blocker.max(Some(Blocker::NotAllowed)),
            }
            if !step.repeats() && !run.jobs.is_empty() {
                break;
            }
        }
        if !newcomers.is_empty() {
            match self.launch_group(node, step_ref, run, newcomers, seed) {
                Ok(()) => members.admit(step_ref.index, run),
                Err(why) => blocker = blocker.max(Some(why)),
            }
        }
        run.phase = match blocker {
            _ if !run.jobs.is_empty() => Phase::Pending,
            None | Some(Blocker::NotAllowed) => Phase::Pending,
            Some(_) if step.repeats() => Phase::Resting,
            Some(Blocker::NothingFits) => Phase::Lacking,
            Some(Blocker::GuardFails) if step.waits => Phase::Pending,
            Some(Blocker::GuardFails | Blocker::AlreadyMet) => Phase::Skipped,
        };
    }

    /// Makes the random choice for a step that is taken only some of the time.
    pub fn is_skipped_by_chance(&mut self, step: &Step) -> bool {
        let loses = step.chance.is_some_and(|chance| self.shared.random.random::<f64>() >= chance);
        self.needs_next_tick |= loses;
        loses
    }

    /// Makes a job of an adapted step. There is none if it is one actor's subgoal and gives that
    /// actor nothing to do.
    pub fn launch(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        actor: Option<&'a Entity>,
        adapted: Adapted<'a>,
    ) -> Option<Job> {
        self.launch_with(node, step_ref, actor, adapted, |visitor, node, link, call| {
            visitor.begin(node, step_ref, link, actor, call)
        })
    }

    /// As [`Self::launch`], with another way to begin the work.
    pub fn launch_with(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        actor: Option<&'a Entity>,
        adapted: Adapted<'a>,
        begin: impl FnOnce(&mut Self, &GoalNode, JobLink, &Call) -> Option<Work>,
    ) -> Option<Job> {
        let (ticket, launches, callee) = (self.shared.ticket(), self.launches, adapted.callee);
        let call = adapted.into_call();
        let link = JobLink::to(step_ref.behavior, step_ref.index, ticket, actor.is_some());
        let id = actor.map(|actor| actor.id.clone());
        let (behavior, snapshot, noted) = (
            &step_ref.behavior.source,
            self.snapshot_if_watched(node, actor),
            self.shared.log.this_tick.len(),
        );
        self.note_step(
            PlannerEventKind::StepStarted,
            [behavior.id, step_ref.step.id],
            id.as_ref(),
            &call,
            None,
        );
        let Some(work) = begin(self, node, link, &call) else {
            self.shared.log.this_tick.truncate(noted);
            self.launches = launches;
            return None;
        };
        self.launches += 1;
        if node.actor.is_none()
            && !behavior.team
            && behavior.steps.iter().all(|step| !step.repeats())
        {
            node.lead.clone_from(&id);
        }
        for ((arg, param), value) in step_ref.step.args.iter().zip(callee.params()).zip(&call.args)
        {
            if let Some(alias) = &arg.alias {
                node.params.retain(|bound| bound.name != *alias);
                node.params.push(Bound::new(alias, param.kind, value));
            }
        }
        Some(Job { ticket, actor: id, call, work, forced: None, snapshot })
    }

    /// Issues the action, starts the pause or expands the subgoal that a step calls.
    pub fn begin(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        link: JobLink,
        actor: Option<&Entity>,
        call: &Call,
    ) -> Option<Work> {
        let id = actor.map(|actor| &actor.id);
        Some(match &step_ref.step.task {
            Task::Action(_) => {
                self.issue(node, step_ref, actor?, link, call);
                Work::Action
            }
            Task::Wait(time) => {
                if let Some(id) = &id {
                    self.shared.assignments.assign(id, [&self.path[..], &[link]].concat(), None);
                }
                self.needs_next_tick = true;
                Work::Wait { until: self.now + self.pause_length(*time, step_ref.step.longest) }
            }
            Task::Goal(_) => Work::Goal(Box::new(self.expand(node, step_ref, link, id, call)?)),
        })
    }

    fn pause_length(&mut self, shortest: f64, longest: Option<f64>) -> f64 {
        let Some(longest) = longest.filter(|longest| *longest > shortest) else { return shortest };
        let share: f64 = self.shared.random.random();
        if shortest.fract() == 0.0 && longest.fract() == 0.0 {
            (shortest + (share * (longest - shortest + 1.0)).floor()).min(longest)
        } else {
            shortest + share * (longest - shortest)
        }
    }

    fn issue(
        &mut self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        actor: &Entity,
        link: JobLink,
        action: &Call,
    ) {
        if let Some(Callee::Action(known)) = self.library.callee(step_ref.behavior, step_ref.index)
            && !self.shared.assignments.is_under_way(&actor.id, &action.name, &action.args)
        {
            let cost = self.context(node, Some(actor)).cost_with(known, &action.args);
            self.spent.extend(cost.map(|(stock, amount)| (stock.clone(), amount)));
        }
        let own_goals = self.goals.iter().zip(&self.path).filter(|(_, link)| link.solo);
        let goals = own_goals.map(|((goal, _), _)| Call::clone(goal)).collect();
        let doing = Doing { actor: actor.id.clone(), action: action.clone(), goals };
        self.shared.assignments.assign(&actor.id, [&self.path[..], &[link]].concat(), Some(doing));
    }

    /// Runs a new subgoal as far as it goes. `None` if it turns out to have nothing to do.
    fn expand(
        &mut self,
        parent: &GoalNode,
        step_ref: StepRef<'a>,
        link: JobLink,
        actor: Option<&Name>,
        goal: &Call,
    ) -> Option<GoalNode> {
        let mut child =
            GoalNode::new(self.library, goal.clone(), actor.or(parent.actor.as_ref()).cloned());
        if let Some(why) = self.endless(&child) {
            (child.status, child.failure) =
                (Status::Failed, Some(GoalFailure { why, hopeless: true }.into()));
            self.note_goal(PlannerEventKind::GoalFailed, &child);
        } else {
            self.expansions_left -= 1;
            self.within(link, &mut child, Self::run);
        }
        match child.status {
            Status::Succeeded if step_ref.step.repeats() => return None,
            Status::Succeeded | Status::Failed => self.changed = true,
            Status::Running if child.is_busy() => {}
            Status::Running if step_ref.step.repeats() || actor.is_some() => return None,
            Status::Running => {}
        }
        Some(child)
    }

    /// Why beginning this subgoal would recurse without end, if it would.
    pub fn endless(&self, child: &GoalNode) -> Option<String> {
        if let Some(level) =
            self.goals.iter().position(|(goal, actor)| *goal == child.goal && *actor == child.actor)
        {
            let circle: Vec<String> =
                self.goals[level..].iter().map(|(goal, _)| goal.to_string()).collect();
            return Some(format!(
                "the recursion cannot end: {} needs {} again",
                circle.join(" needs "),
                child.goal
            ));
        }
        (self.goals.len() >= MOST_DEPTH || self.expansions_left == 0).then(|| {
            format!(
                "the recursion does not end: {} is {} goals deep and leads to no action",
                child.goal,
                self.goals.len()
            )
        })
    }
}
