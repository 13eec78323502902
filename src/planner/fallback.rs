//! Forces a step of a behavior that has stalled: the one that was shown in the situation most like the present.

use std::fmt;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    Status,
    act::{Candidates, Turn},
    adapt::Adapted,
    crew::Link,
    tree::{Attempt, Node, Phase, StepRun, Work},
    world::World,
};
use crate::{
    game::{Call, Context, Entity, Expr, Name},
    library::{Situation, Task, script},
};

/// A step that was started without its learned guard, because its behavior had stood still for too long.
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
struct Candidate<'a> {
    turn: Turn<'a>,
    actor: Option<&'a Entity>,
    way: Way<'a>,
    situation: Situation,
    similarity: f64,
    last_in_vain: Option<usize>,
}

enum Way<'a> {
    /// With the descriptions that had to be relaxed.
    Start(Adapted<'a>, Vec<Expr>),
    /// The step's job at this place is a subgoal that stands still, and has no patience of its own.
    Descend(usize),
}

impl Way<'_> {
    fn distance(&self) -> f64 {
        match self {
            Self::Start(adapted, _) => adapted.distance,
            Self::Descend(_) => 0.0,
        }
    }
}

impl<'a> World<'a> {
    /// Forces the best step that can start, and says whether there was one. `is_new` is for a subgoal that is being
    /// begun by a forced step.
    pub fn fall_back(&mut self, node: &mut Node, stalled_for: f64, is_new: bool) -> bool {
        // Taken out so that steps can read the goal's parameters while they change the attempt.
        let Some(mut attempt) = node.attempt.take_if(|attempt| !attempt.at_written_wait) else {
            return false;
        };
        // Drawn for good only if a step starts, so that a fall-back that finds nothing leaves later ticks quiet.
        let luck = self.shared.random.clone().random();
        let mut candidates = self.fallback_candidates(node, &attempt, is_new, luck).into_iter();
        let has_forced = candidates
            .any(|candidate| self.force(node, &mut attempt, candidate, stalled_for, luck));
        if has_forced {
            self.shared.random.random::<u64>();
        }
        node.attempt = Some(attempt);
        has_forced
    }

    /// Best first.
    fn fallback_candidates(
        &mut self,
        node: &Node,
        attempt: &Attempt,
        is_new: bool,
        luck: u64,
    ) -> Vec<Candidate<'a>> {
        let play = &self.playbook.plays[attempt.play];
        // A behavior that skips all its steps each time that it is begun is as stalled as one that waits.
        let is_ongoing = self.playbook.goal(&node.goal.name).is_some_and(|goal| goal.ongoing);
        let begins_again = (is_new || (is_ongoing && play.is_routine())) && attempt.is_over(play);
        let mut candidates = Vec::new();
        for (place, (step, run)) in play.behavior.steps.iter().zip(&attempt.steps).enumerate() {
            let is_open = !run.phase.is_over() || (begins_again && run.phase == Phase::Skipped);
            if step.precedents.is_empty() || !is_open || !attempt.is_turn_of(play, place, node) {
                continue;
            }
            let turn = Turn { play, place, step };
            for (actor, way) in self.ways_to_force(node, turn, run, luck) {
                let situation = self.situation(node, actor);
                let similarity =
                    step.precedents.iter().map(|it| it.similarity(&situation)).fold(0.0, f64::max);
                let last_in_vain =
                    attempt.stall.as_ref().and_then(|stall| stall.last_in_vain(place, &situation));
                candidates.push(Candidate {
                    turn,
                    actor,
                    way,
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
                .then(a.turn.place.cmp(&b.turn.place))
                .then(a.way.distance().total_cmp(&b.way.distance()))
        });
        candidates
    }

    fn ways_to_force(
        &mut self,
        node: &Node,
        turn: Turn<'a>,
        run: &StepRun,
        luck: u64,
    ) -> Vec<(Option<&'a Entity>, Way<'a>)> {
        let mut ways = Vec::new();
        for (place, job) in run.jobs.iter().enumerate().filter(|(_, job)| self.has_its_actor(job)) {
            let attempt = job
                .node()
                .filter(|child| child.status == Status::Running)
                .and_then(|it| it.attempt.as_ref());
            if attempt.is_some_and(|attempt| self.playbook.plays[attempt.play].patience.is_none()) {
                ways.push((job.actor.as_ref().and_then(|id| self.actor(id)), Way::Descend(place)));
            }
        }
        let mut actors = Candidates::new();
        if turn.step.repeat || run.jobs.is_empty() {
            self.find_candidates(node, turn, run, &mut actors);
        }
        for actor in actors {
            if let Some((adapted, relaxed)) = self.adapt_relaxed(node, turn, actor, luck) {
                ways.push((actor, Way::Start(adapted, relaxed)));
            }
        }
        ways
    }

    /// As precedents have it: with the goal's own parameters, and without the names that steps have given.
    fn situation(&self, node: &Node, actor: Option<&Entity>) -> Situation {
        let params = &node.params[..node.goal.args.len().min(node.params.len())];
        Situation::of(&Context { params, ..self.step_context(node, actor) })
    }

    fn force(
        &mut self,
        node: &mut Node,
        attempt: &mut Attempt,
        candidate: Candidate<'a>,
        stalled_for: f64,
        luck: u64,
    ) -> bool {
        let Candidate { turn, actor, way, situation, similarity, .. } = candidate;
        let run = &mut attempt.steps[turn.place];
        let forced = |relaxed| Forced { stalled_for, similarity, relaxed };
        let has_started = match way {
            Way::Start(adapted, relaxed) => {
                self.start_forced(node, turn, run, (actor, adapted), forced(relaxed))
            }
            Way::Descend(place) => {
                let job = &mut run.jobs[place];
                let link = Link::of(turn.play, turn.place, job);
                let Work::Goal(child) = &mut job.work else { return false };
                self.within(link, child, |world, child| world.fall_back(child, stalled_for, false))
            }
        };
        if !has_started {
            return false;
        }
        if turn.step.group.is_some() {
            // A group that is too small still goes together.
            for (actor, way) in self.ways_to_force(node, turn, run, luck) {
                if matches!(way, Way::Start(..))
                    && let Some((adapted, relaxed)) = self.adapt_relaxed(node, turn, actor, luck)
                {
                    self.start_forced(node, turn, run, (actor, adapted), forced(relaxed));
                }
            }
            attempt.members.admit(turn.place, run);
        }
        run.phase = Phase::Pending;
        attempt.end_loops_before(turn.play, turn.place);
        attempt.stalled = 0;
        attempt.stall.get_or_insert_default().note_forced(turn.place, situation);
        true
    }

    fn start_forced(
        &mut self,
        node: &mut Node,
        turn: Turn<'a>,
        run: &mut StepRun,
        (actor, adapted): (Option<&'a Entity>, Adapted<'a>),
        forced: Forced,
    ) -> bool {
        let noted = self.shared.fallbacks.len();
        let job =
            self.launch_with(node, turn, actor, adapted, |world, node, link, call| {
                match turn.step.task {
                    Task::Goal(_) => {
                        world.expand_forced(node, link, actor, call, forced.stalled_for)
                    }
                    _ => world.begin(node, turn, link, actor, call),
                }
            });
        let Some(mut job) = job else { return false };
        let (goal, step) = (node.goal.to_string(), script::statement(turn.step));
        // Before those of its subgoal.
        self.shared.fallbacks.insert(noted, Fallback { actor: job.actor.clone(), goal, step });
        job.forced = Some(Box::new(forced));
        run.jobs.push(job);
        true
    }

    /// Begins a subgoal, and forces a step of it too if none can start.
    fn expand_forced(
        &mut self,
        parent: &Node,
        link: Link,
        actor: Option<&Entity>,
        goal: &Call,
        stalled_for: f64,
    ) -> Option<Work> {
        let actor = actor.map(|actor| &actor.id).or(parent.actor.as_ref());
        let mut child = Node::new(self.playbook, goal.clone(), actor.cloned());
        if self.endless(&child).is_some() {
            return None;
        }
        self.expansions_left -= 1;
        // It is not settled, which would end it if all its steps were passed over.
        let has_started = self.within(link, &mut child, |world, child| {
            world.act(child);
            child.is_busy() || world.fall_back(child, stalled_for, true)
        });
        has_started.then(|| Work::Goal(Box::new(child)))
    }
}
