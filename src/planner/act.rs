//! The pass that starts steps.

use rand::RngExt;
use smallvec::SmallVec;

use super::{
    EventKind, Status,
    adapt::{Adapted, Hindrance},
    crew::Link,
    group::Members,
    playbook::{Callee, Play},
    tree::{Failure, Job, Node, Phase, StepRun, Work},
    world::World,
};
use crate::{
    game::{Call, Doing, Entity, Name, expr::Bound},
    library::{Performer, Step, Task},
};

/// Goals within goals. Recursion that goes deeper is taken to have no end.
pub(super) const MOST_DEPTH: usize = 200;

/// `None` is the team.
pub(super) type Candidates<'a> = SmallVec<[Option<&'a Entity>; 32]>;

/// A step as it would start for one candidate.
pub(super) type Offer<'a> = (Option<&'a Entity>, Adapted<'a>);
pub(super) type Offers<'a> = SmallVec<[Offer<'a>; 2]>;

/// A step with its place in its behavior.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub play: &'a Play,
    pub place: usize,
    pub step: &'a Step,
}

impl<'a> World<'a> {
    pub fn act(&mut self, node: &mut Node) {
        if node.attempt.is_none() {
            self.retrieve(node);
        }
        // Taken out so that steps can read the goal's parameters while they change the attempt.
        let Some(mut attempt) = node.attempt.take() else { return };
        let play = &self.playbook.plays[attempt.play];
        let turns = || {
            play.behavior.steps.iter().enumerate().map(|(place, step)| Turn { play, place, step })
        };
        let written_waits = self.written_waits;
        self.forget_absent(node, &mut attempt.members);
        // Once a tick, or a rule whose guard is made false by its own start would stop and start without end.
        let is_first_pass = self.first_pass;
        for turn in turns().filter(|turn| turn.step.stops && is_first_pass) {
            attempt.acted |= self.stop_lapsed(node, turn, &mut attempt.steps[turn.place]);
        }
        for turn in turns().filter(|turn| play.continuous[turn.place] && is_first_pass) {
            attempt.acted |= self.decide_anew(node, turn, &mut attempt.steps[turn.place]);
        }
        for turn in turns().filter(|turn| turn.step.yields) {
            self.review(node, turn, &attempt.steps[turn.place]);
        }
        for turn in turns() {
            let ready = attempt.is_turn_of(play, turn.place, node);
            let replaced = turn.step.otherwise && attempt.is_replaced(play, turn.place);
            let run = &mut attempt.steps[turn.place];
            self.carry_on(node, turn, run);
            if !ready || run.phase.is_over() || (!turn.step.repeat && !run.jobs.is_empty()) {
                continue;
            }
            if replaced {
                (run.phase, self.changed) = (Phase::Replaced, true);
                continue;
            }
            let before = run.phase;
            self.offer(node, turn, run, &mut attempt.members);
            self.changed |= run.phase != before && run.phase != Phase::Pending;
            if !run.jobs.is_empty() || run.phase == Phase::Done {
                attempt.end_loops_before(play, turn.place);
            }
        }
        let idle = attempt.steps.iter().all(|run| run.jobs.is_empty());
        let waiting = turns()
            .any(|turn| turn.step.waits && attempt.steps[turn.place].phase == Phase::Pending);
        let holds_actor = self.path.last().is_some_and(|link| link.solo);
        attempt.stalled = if idle && holds_actor && !waiting {
            attempt.stalled + u32::from(self.first_pass)
        } else {
            0
        };
        self.restless |= attempt.stalled > 0;
        if self.playbook.has_patience {
            self.note_written_wait(node, &mut attempt, written_waits);
        }
        node.attempt = Some(attempt);
    }

    /// Ends the jobs whose guard no longer holds, and says whether there were any.
    fn stop_lapsed(&mut self, node: &Node, turn: Turn<'a>, run: &mut StepRun) -> bool {
        self.stop_unless(turn, run, |world, job| {
            world.guard_holds(
                node,
                turn,
                job.actor.as_ref().and_then(|id| world.actor(id)),
                &job.call,
            )
        })
    }

    /// Gives each job on a key its present arguments, or ends it if it would not start now. Says whether any ended.
    fn decide_anew(&mut self, node: &Node, turn: Turn<'a>, run: &mut StepRun) -> bool {
        self.stop_unless(turn, run, |world, job| {
            let Some(actor) = job.actor.as_ref().and_then(|id| world.actor(id)) else {
                return true;
            };
            let Ok(adapted) = world.adapt(node, turn, Some(actor), 0) else { return false };
            if job.call.args != *adapted.args && world.shared.crew.holds(&actor.id, job.ticket) {
                job.call.args = adapted.args.into_vec();
                world.shared.crew.revise(&actor.id, turn.play.channels[turn.place], &job.call);
            }
            true
        })
    }

    /// The step of a job that does not go on counts as carried out.
    fn stop_unless(
        &mut self,
        turn: Turn<'a>,
        run: &mut StepRun,
        mut goes_on: impl FnMut(&mut Self, &mut Job) -> bool,
    ) -> bool {
        let before = run.jobs.len();
        run.jobs.retain_mut(|job| {
            let goes_on = goes_on(self, job);
            if !goes_on {
                let ids = [turn.play.behavior.id, turn.step.id];
                self.note_step(EventKind::StepSucceeded, ids, job.actor.as_ref(), &job.call, None);
                self.shared.crew.dismiss(job.ticket, true);
            }
            goes_on
        });
        let any_stopped = run.jobs.len() < before;
        if any_stopped {
            (run.phase, self.changed) =
                (if turn.step.repeat { Phase::Pending } else { Phase::Done }, true);
        }
        any_stopped
    }

    /// Opens to other steps the actors of jobs whose reason has lapsed.
    fn review(&mut self, node: &Node, turn: Turn<'a>, run: &StepRun) {
        for job in &run.jobs {
            if let Some(actor) = job.actor.as_ref().and_then(|id| self.actor(id)) {
                let lapsed = !self.still_wanted(node, turn, actor, &job.call);
                self.shared.crew.set_yielded(&actor.id, job.ticket, lapsed);
            }
        }
    }

    /// Goes on with a step's jobs: changes their targets, resumes those that were interrupted, and descends.
    fn carry_on(&mut self, node: &mut Node, turn: Turn<'a>, run: &mut StepRun) {
        for job in &mut run.jobs {
            let link = Link::of(turn.play, turn.place, job);
            if let Some(actor) = job.actor.as_ref().and_then(|id| self.actor(id)) {
                if self.shared.crew.holds(&actor.id, job.ticket) {
                    if let Some(better) = self.retargeted(node, turn, actor, job) {
                        *job = better;
                        continue;
                    }
                } else if job.node().is_some_and(Node::has_progress) && self.can_take(actor, link) {
                    self.shared.crew.assign(&actor.id, [&self.path[..], &[link]].concat(), None);
                } else {
                    self.changed |= !job.node().is_some_and(Node::has_progress);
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
        node: &mut Node,
        turn: Turn<'a>,
        actor: &'a Entity,
        job: &Job,
    ) -> Option<Job> {
        if !turn.step.retarget || !self.first_pass {
            return None;
        }
        // A procedure that is half done, as with something in hand, is seen through.
        let attempt = job.node().and_then(|goal| goal.attempt.as_ref());
        let is_half_done =
            attempt.is_some_and(|it| it.steps.iter().any(|run| run.phase == Phase::Done));
        if is_half_done || !self.has_other_target(node, turn, actor, &job.call) {
            return None;
        }
        let adapted = self.adapt(node, turn, Some(actor), 0).ok()?;
        self.launch(node, turn, Some(actor), adapted)
    }

    pub fn can_take(&mut self, actor: &Entity, link: Link) -> bool {
        self.path.push(link);
        let available = self.shared.crew.is_available(&actor.id, &self.path);
        self.path.pop();
        available
    }

    /// Lists those who could be given the step now.
    pub fn find_candidates(
        &mut self,
        node: &Node,
        turn: Turn<'a>,
        run: &StepRun,
        found: &mut Candidates<'a>,
    ) {
        let Turn { place, step, .. } = turn;
        let only = match (&step.by, &node.actor) {
            (Performer::Team, _) => return found.extend(run.jobs.is_empty().then_some(None)),
            (Performer::Described(description), _) => {
                let context = self.own_context(node);
                Some(context.entity(&context.eval(description)).and_then(|it| self.actor(&it.id)))
            }
            (_, Some(own)) => Some(self.actor(own)),
            (_, None) => node.lead.as_ref().and_then(|lead| self.actor(lead)).map(Some),
        };
        for actor in only.as_ref().map_or(self.actors, Option::as_slice) {
            if !matches!(&step.by, Performer::Kinds(kinds) if !kinds.contains(&actor.kind))
                && self.can_take(actor, Link::to(turn.play, place, 0, true))
                && !run.jobs.iter().any(|job| job.actor.as_ref() == Some(&actor.id))
            {
                found.push(Some(*actor));
            }
        }
    }

    /// Starts the step for whoever can start it: a rule for all of them, any other step for the best.
    fn offer(&mut self, node: &mut Node, turn: Turn<'a>, run: &mut StepRun, members: &mut Members) {
        let step = turn.step;
        let (mut offers, mut hindrance) = (Offers::new(), None);
        let mut candidates = Candidates::new();
        self.find_candidates(node, turn, run, &mut candidates);
        // A draw ends a lull, so there is none for a step that has no cause to start.
        let draws = (step.chance.is_some() || step.is_random())
            && candidates.iter().any(|actor| self.may_be_wanted(node, turn, *actor));
        let luck = if draws { self.shared.random.random() } else { 0 };
        for actor in candidates.iter().copied() {
            match self.adapt(node, turn, actor, luck) {
                Ok(adapted) => offers.push((actor, adapted)),
                Err(why) => hindrance = hindrance.max(Some(why)),
            }
        }
        // The idle before the busy, and then whoever is nearest to the work.
        let is_busy = |actor: Option<&Entity>| {
            actor.is_some_and(|actor| self.shared.crew.doing(&actor.id).is_some())
        };
        offers.sort_by(|(a, first), (b, second)| {
            is_busy(*a).cmp(&is_busy(*b)).then(first.distance.total_cmp(&second.distance))
        });
        let newcomers = if step.group.is_some() {
            members.split_off_newcomers(turn.place, &mut offers)
        } else {
            Vec::new()
        };
        for (order, (actor, adapted)) in offers.drain(..).enumerate() {
            // Those before may have taken the target, the stock or the need.
            let fresh = if order == 0 {
                Ok(adapted)
            } else {
                self.adapt(node, turn, actor, luck.rotate_left(order as u32))
            };
            let Ok(adapted) = fresh else { continue };
            if self.loses_draw(step) {
                hindrance = hindrance.max(Some(Hindrance::Unwanted));
                if step.repeat { continue } else { break }
            }
            match self.launch(node, turn, actor, adapted) {
                Some(job) => run.jobs.push(job),
                None => hindrance = hindrance.max(Some(Hindrance::Hindered)),
            }
            if !step.repeat && !run.jobs.is_empty() {
                break;
            }
        }
        if !newcomers.is_empty() {
            match self.launch_group(node, turn, run, newcomers, luck) {
                Ok(()) => members.admit(turn.place, run),
                Err(why) => hindrance = hindrance.max(Some(why)),
            }
        }
        run.phase = match hindrance {
            _ if !run.jobs.is_empty() => Phase::Pending,
            None | Some(Hindrance::Hindered) => Phase::Pending,
            Some(_) if step.repeat => Phase::Resting,
            Some(Hindrance::Lacking) => Phase::Lacking,
            Some(Hindrance::Unwanted) if step.waits => Phase::Pending,
            Some(Hindrance::Unwanted | Hindrance::Needless) => Phase::Skipped,
        };
    }

    /// Whether a step that is taken only some of the time is passed over now.
    pub fn loses_draw(&mut self, step: &Step) -> bool {
        let loses = step.chance.is_some_and(|chance| self.shared.random.random::<f64>() >= chance);
        self.restless |= loses;
        loses
    }

    /// Makes a job of an adapted step. There is none if it is one actor's subgoal and gives that actor nothing to do.
    pub fn launch(
        &mut self,
        node: &mut Node,
        turn: Turn<'a>,
        actor: Option<&'a Entity>,
        adapted: Adapted<'a>,
    ) -> Option<Job> {
        self.launch_with(node, turn, actor, adapted, |world, node, link, call| {
            world.begin(node, turn, link, actor, call)
        })
    }

    /// As [`Self::launch`], with another way to begin the work.
    pub fn launch_with(
        &mut self,
        node: &mut Node,
        turn: Turn<'a>,
        actor: Option<&'a Entity>,
        adapted: Adapted<'a>,
        begin: impl FnOnce(&mut Self, &Node, Link, &Call) -> Option<Work>,
    ) -> Option<Job> {
        let (ticket, launches, callee) = (self.shared.ticket(), self.launches, adapted.callee);
        let call = adapted.into_call();
        let link = Link::to(turn.play, turn.place, ticket, actor.is_some());
        let id = actor.map(|actor| actor.id.clone());
        let (behavior, sight, noted) =
            (&turn.play.behavior, self.sight(node, actor), self.shared.journal.fresh.len());
        self.note_step(
            EventKind::StepStarted,
            [behavior.id, turn.step.id],
            id.as_ref(),
            &call,
            None,
        );
        let Some(work) = begin(self, node, link, &call) else {
            self.shared.journal.fresh.truncate(noted);
            self.launches = launches;
            return None;
        };
        self.launches += 1;
        if node.actor.is_none() && !behavior.team && behavior.steps.iter().all(|step| !step.repeat)
        {
            node.lead.clone_from(&id);
        }
        for ((arg, param), value) in turn.step.args.iter().zip(callee.params()).zip(&call.args) {
            if let Some(alias) = &arg.alias {
                node.params.retain(|bound| bound.name != *alias);
                node.params.push(Bound::new(alias, param.kind, value));
            }
        }
        Some(Job { ticket, actor: id, call, work, forced: None, sight })
    }

    pub fn begin(
        &mut self,
        node: &Node,
        turn: Turn<'a>,
        link: Link,
        actor: Option<&Entity>,
        call: &Call,
    ) -> Option<Work> {
        let id = actor.map(|actor| &actor.id);
        Some(match &turn.step.task {
            Task::Action(_) => {
                self.issue(node, turn, actor?, link, call);
                Work::Action
            }
            Task::Wait(time) => {
                if let Some(id) = &id {
                    self.shared.crew.assign(id, [&self.path[..], &[link]].concat(), None);
                }
                self.restless = true;
                Work::Wait { until: self.now + self.pause_length(*time, turn.step.longest) }
            }
            Task::Goal(_) => Work::Goal(Box::new(self.expand(node, turn, link, id, call)?)),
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

    fn issue(&mut self, node: &Node, turn: Turn<'a>, actor: &Entity, link: Link, action: &Call) {
        if let Some(Callee::Action(known)) = self.playbook.callee(turn.play, turn.place)
            && !self.shared.crew.is_under_way(&actor.id, &action.name, &action.args)
        {
            let cost = self.context(node, Some(actor)).cost_with(known, &action.args);
            self.spent.extend(cost.map(|(stock, amount)| (stock.clone(), amount)));
        }
        let own_goals = self.goals.iter().zip(&self.path).filter(|(_, link)| link.solo);
        let goals = own_goals.map(|((goal, _), _)| Call::clone(goal)).collect();
        let doing = Doing { actor: actor.id.clone(), action: action.clone(), goals };
        self.shared.crew.assign(&actor.id, [&self.path[..], &[link]].concat(), Some(doing));
    }

    fn expand(
        &mut self,
        parent: &Node,
        turn: Turn<'a>,
        link: Link,
        actor: Option<&Name>,
        goal: &Call,
    ) -> Option<Node> {
        let mut child =
            Node::new(self.playbook, goal.clone(), actor.or(parent.actor.as_ref()).cloned());
        if let Some(why) = self.endless(&child) {
            (child.status, child.failure) = (Status::Failed, Some(Failure { why, hopeless: true }));
            self.note_goal(EventKind::GoalFailed, &child);
        } else {
            self.expansions_left -= 1;
            self.within(link, &mut child, Self::run);
        }
        match child.status {
            Status::Succeeded if turn.step.repeat => return None,
            Status::Succeeded | Status::Failed => self.changed = true,
            Status::Running if child.is_busy() => {}
            Status::Running if turn.step.repeat || actor.is_some() => return None,
            Status::Running => {}
        }
        Some(child)
    }

    pub fn endless(&self, child: &Node) -> Option<String> {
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
