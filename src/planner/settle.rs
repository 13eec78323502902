//! The pass that takes in what happened.

use super::{
    EventKind, Status,
    crew::Link,
    playbook::Play,
    tree::{Attempt, Failure, Job, Node, Phase, Work},
    world::World,
};
use crate::library::Step;

/// How often in a row a step may fail before its behavior does, where the goal has no other behavior to turn to.
const MOST_SETBACKS: u32 = 3;
/// The same for standing rules, which have other entities to turn to.
const MOST_RULE_SETBACKS: u32 = 12;
/// How often a behavior is begun again when its steps are done and its goal is not met.
const MOST_ROUNDS: u32 = 50;
/// For how many ticks an actor stays with a goal that gives it nothing to do.
const PATIENCE: u32 = 500;

enum Fate {
    Running,
    Worked,
    Failed(Failure),
    /// Its actor was taken from it, or is gone.
    Dropped,
}

impl Fate {
    fn event(&self) -> Option<(EventKind, Option<&str>)> {
        match self {
            Self::Worked => Some((EventKind::StepSucceeded, None)),
            Self::Failed(failure) => Some((EventKind::StepFailed, Some(&failure.why))),
            Self::Running | Self::Dropped => None,
        }
    }
}

impl World<'_> {
    /// With `lingers`, a goal that is met stays until its actor's action ends: a rule that asks for one more load
    /// would otherwise take the actor off the haul after each.
    pub fn settle(&mut self, node: &mut Node, lingers: bool) {
        if node.status != Status::Running {
            return;
        }
        let failure = node.attempt.as_mut().and_then(|attempt| self.settle_jobs(attempt, lingers));
        let goal = self.playbook.goal(&node.goal.name);
        let ongoing = goal.is_some_and(|goal| goal.ongoing);
        let success = goal.and_then(|goal| goal.success.as_ref()).filter(|_| !ongoing);
        if success.is_some_and(|success| self.own_context(node).holds(success))
            && !(lingers && node.is_busy())
        {
            return self.succeed(node);
        }
        let Some(attempt) = &node.attempt else { return };
        let play = &self.playbook.plays[attempt.play];
        if let Some(failure) = self.fatal(node, attempt, play, failure) {
            return self.give_up(node, failure);
        }
        if !attempt.is_over(play) {
            return;
        }
        let has_rules =
            play.behavior.steps.iter().any(|step| step.repeat) && !(ongoing && play.is_routine());
        match (ongoing, success.is_none() || play.behavior.ends_early) {
            (false, true) => self.succeed(node),
            _ if has_rules => {}
            (true, _) => self.begin_again(node),
            (false, false)
                if attempt.acted && node.rounds < MOST_ROUNDS && !self.has_untried(node) =>
            {
                node.rounds += 1;
                self.begin_again(node);
            }
            (false, false) => self
                .give_up(node, Failure::new(format!("the steps of {} did not meet it", node.goal))),
        }
    }

    /// Settles every job, and returns the last failure among them with whether its step was a rule.
    fn settle_jobs(&mut self, attempt: &mut Attempt, lingers: bool) -> Option<(Failure, bool)> {
        let mut failure = None;
        let play = &self.playbook.plays[attempt.play];
        let behavior = &play.behavior;
        for (place, (step, run)) in behavior.steps.iter().zip(&mut attempt.steps).enumerate() {
            run.jobs.retain_mut(|job| {
                let fate = self.fate(Link::of(play, place, job), step, job, lingers);
                if let Some((kind, why)) = fate.event() {
                    self.note_step(
                        kind,
                        [behavior.id, step.id],
                        job.actor.as_ref(),
                        &job.call,
                        why,
                    );
                }
                if let (Fate::Failed(_), Some(_), Some(stall)) =
                    (&fate, &job.forced, &mut attempt.stall)
                {
                    stall.note_failure(place);
                }
                // What is done for an entity is pointless once that goal is met. Other actions go on, as was shown.
                let cancel = !matches!(fate, Fate::Worked)
                    || job.node().is_some_and(Node::concerns_an_entity);
                match fate {
                    Fate::Running => return true,
                    Fate::Dropped => {}
                    Fate::Worked => {
                        self.shunned.note(job.actor.as_ref(), &job.call, true);
                        (attempt.acted, attempt.setbacks) = (true, 0);
                        run.phase = if step.repeat { Phase::Pending } else { Phase::Done };
                    }
                    Fate::Failed(_) if step.tentative && !step.repeat => run.phase = Phase::Done,
                    Fate::Failed(why) => {
                        self.shunned.note(job.actor.as_ref(), &job.call, false);
                        attempt.setbacks = attempt.setbacks.saturating_add(1);
                        failure = Some((why, step.repeat));
                    }
                }
                self.shared.crew.dismiss(job.ticket, cancel);
                false
            });
        }
        failure
    }

    fn fate(&mut self, link: Link, step: &Step, job: &mut Job, lingers: bool) -> Fate {
        let held = self.has_its_actor(job);
        match &mut job.work {
            Work::Goal(node) => {
                let lingers = lingers || (step.repeat && link.solo && !node.concerns_an_entity());
                self.within(link, node, |world, node| world.settle(node, lingers));
                let present = job.actor.as_ref().is_none_or(|actor| self.actor(actor).is_some());
                match node.status {
                    Status::Succeeded => Fate::Worked,
                    Status::Failed => Fate::Failed(
                        node.failure.take().unwrap_or_else(|| Failure::new("it failed")),
                    ),
                    // An interrupted goal that got somewhere is taken up again where it was.
                    Status::Running if present && (held || node.has_progress()) => Fate::Running,
                    Status::Running => Fate::Dropped,
                }
            }
            Work::Stored => Fate::Dropped,
            _ if !held => Fate::Dropped,
            Work::Wait { until } => {
                self.restless = true;
                if self.now >= *until { Fate::Worked } else { Fate::Running }
            }
            // A key that nothing keeps down is down for one tick.
            Work::Action if link.continuous && !step.repeat && !step.stops => {
                self.restless = true;
                let is_down = |actor| {
                    self.shared.crew.on(link.channel).is_under_way(
                        actor,
                        &job.call.name,
                        &job.call.args,
                    )
                };
                if job.actor.as_ref().is_some_and(is_down) { Fate::Worked } else { Fate::Running }
            }
            Work::Action => {
                match job
                    .actor
                    .as_ref()
                    .and_then(|actor| self.shared.crew.on(link.channel).result(actor))
                {
                    Some(true) => Fate::Worked,
                    Some(false) => Fate::Failed(Failure::new(format!("{} failed", job.call))),
                    None => Fate::Running,
                }
            }
        }
    }

    /// Why the behavior cannot go on, if it cannot.
    fn fatal(
        &self,
        node: &Node,
        attempt: &Attempt,
        play: &Play,
        failure: Option<(Failure, bool)>,
    ) -> Option<Failure> {
        if let Some(alive) =
            play.behavior.alive.as_ref().filter(|alive| !self.own_context(node).holds(alive))
        {
            return Some(Failure::new(format!("{alive} stopped holding during {}", node.goal)));
        }
        let idle = !node.is_busy();
        let subjects = node.params.iter().take(node.goal.args.len()).filter(|bound| bound.entity);
        if idle
            && attempt.steps.iter().any(|run| run.phase == Phase::Lacking)
            && let Some(gone) = subjects
                .filter_map(|bound| bound.value.as_text())
                .find(|id| self.own_context(node).with_id(id).is_none())
        {
            return Some(Failure::new(format!("{gone} is gone, and {} is not met", node.goal)));
        }
        if let Some((failure, by_rule)) = failure {
            let fatal = match (by_rule, self.has_untried(node)) {
                (false, untried) => {
                    untried || failure.hopeless || attempt.setbacks >= MOST_SETBACKS
                }
                (true, true) => idle && (failure.hopeless || attempt.setbacks >= MOST_SETBACKS),
                (true, false) => {
                    idle && (failure.hopeless || node.actor.is_some())
                        && attempt.setbacks >= MOST_RULE_SETBACKS
                }
            };
            return fatal.then_some(failure);
        }
        let mut steps = play.behavior.steps.iter().zip(&attempt.steps);
        let lacking = steps
            .find(|(step, run)| !step.repeat && run.phase == Phase::Lacking)
            .map(|(step, _)| step);
        match lacking {
            Some(step) if idle && (self.has_untried(node) || attempt.stalled > PATIENCE) => Some(
                Failure::new(format!("nothing here fits {}", crate::library::script::call(step))),
            ),
            _ => (attempt.stalled > PATIENCE)
                .then(|| Failure::new(format!("no step of {} could start", node.goal))),
        }
    }

    fn succeed(&mut self, node: &mut Node) {
        self.record(node, 1.0);
        node.status = Status::Succeeded;
        self.note_goal(EventKind::GoalSucceeded, node);
    }

    /// Ends the behavior, so that the next best is tried.
    fn give_up(&mut self, node: &mut Node, failure: Failure) {
        self.record(node, 0.0);
        for job in node.jobs() {
            self.shared.crew.dismiss(job.ticket, true);
        }
        (node.failure, node.lead) = (Some(failure), None);
        self.note_goal(EventKind::BehaviorFailed, node);
        node.tried.extend(node.attempt.take().map(|attempt| attempt.play));
        if !self.has_untried(node) {
            node.status = Status::Failed;
            self.note_goal(EventKind::GoalFailed, node);
        }
    }

    fn begin_again(&mut self, node: &mut Node) {
        let Some(attempt) = &mut node.attempt else { return };
        // A behavior whose steps were all skipped gets its next turn in the next tick.
        if attempt.acted || self.first_pass {
            for run in &mut attempt.steps {
                run.phase = Phase::Pending;
            }
            attempt.acted = false;
        }
    }

    fn record(&mut self, node: &mut Node, score: f64) {
        let outcome = node.attempt.as_mut().and_then(|attempt| attempt.outcome(score));
        if let Some(outcomes) = &mut self.shared.outcomes {
            outcomes.extend(outcome.clone());
        }
    }
}

impl Attempt {
    /// Whether all the steps that this one follows let it start.
    #[inline]
    pub fn is_turn_of(&self, play: &Play, place: usize, node: &Node) -> bool {
        play.after[place].iter().all(|earlier| self.lets_pass(play, *earlier, node))
    }

    /// A loop is over for good once what follows it has begun.
    pub fn end_loops_before(&mut self, play: &Play, place: usize) {
        for earlier in
            play.after[place].iter().filter(|earlier| play.behavior.steps[**earlier].repeat)
        {
            self.steps[*earlier].phase = Phase::Done;
        }
    }

    /// Whether the steps after this one may start.
    pub fn lets_pass(&self, play: &Play, place: usize, node: &Node) -> bool {
        // A team does not wait for a subgoal about something that this level does not have.
        let is_moot = node.actor.is_none()
            && self.steps[place].phase == Phase::Lacking
            && play.behavior.steps[place].task.goal().is_some();
        is_moot || self.has_passed(play, place)
    }

    fn has_passed(&self, play: &Play, place: usize) -> bool {
        let run = &self.steps[place];
        match run.phase {
            Phase::Done | Phase::Skipped | Phase::Replaced => true,
            _ if play.ongoing[place] => !run.jobs.is_empty(),
            Phase::Resting => run.jobs.is_empty(),
            Phase::Pending | Phase::Lacking => false,
        }
    }

    /// Whether a step that this one follows was carried out, or gave way to one that was.
    pub fn is_replaced(&self, play: &Play, place: usize) -> bool {
        let is_once = |place: usize| !play.behavior.steps[place].repeat;
        let was_taken = |it: &usize| {
            is_once(*it) && matches!(self.steps[*it].phase, Phase::Done | Phase::Replaced)
        };
        is_once(place) && play.after[place].iter().any(was_taken)
    }

    pub fn is_over(&self, play: &Play) -> bool {
        let only_ongoing = !play.ongoing.is_empty() && play.ongoing.iter().all(|ongoing| *ongoing);
        !only_ongoing && (0..self.steps.len()).all(|place| self.has_passed(play, place))
    }
}
