//! The case-based planner. It keeps a live goal tree for each agent, and holds no strategy of its
//! own.
//!
//! A tree has four kinds of part, all in `tree`. A `GoalNode` is a goal being pursued. Its
//! `Attempt` is the behavior that was retrieved for it. That has a `StepRun` for each step, and a
//! step has a `Job` for each time that it is being carried out: an action, a pause or a subgoal.
//!
//! A tick has two passes over each tree, repeated until nothing changes. `settle` takes in what
//! happened: ended actions, goals that are met, behaviors that failed. `act` then goes through the
//! steps, most urgent first, and starts those that can start: it retrieves a behavior for a goal
//! only then, and adapts an action only then. Once the tree is at rest, `check_stalls` looks for
//! behaviors that have stood still for too long. The tick's `Decision` is the difference between
//! what the trees then want and what the game was last told, which `assignments` keeps.

mod act;
mod adapt;
mod assignments;
mod compiled;
mod events;
mod explain;
mod explanation;
mod fallback;
mod follow;
mod group;
mod idle;
mod motor;
mod ownership;
mod relax;
mod retrieve;
mod saved;
mod score;
mod settle;

mod backoff;
mod shortfall;
mod snapshot;
mod solo;
mod stall;
mod strongest;
mod swap;
mod take_over;
mod tree;
mod unstarted;
mod view;
mod visitor;

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use events::{PlannerEvent, PlannerEventKind, RunCounts, WatchLevel};
pub use explanation::{
    ActorActivity, ConditionCheck, ConditionKind, ConsideredBehavior, EvaluatedExpr,
    ExplainedParameter, Explanation, GoalLevel, NearestMoment, RetrievalResult, StepObstacle,
    UnstartedStep,
};
pub use fallback::{Fallback, Forced};
pub use follow::{ActorIntent, LiveGoal};
pub use shortfall::Shortfall;
pub use solo::{GoalRun, SavedGoalRun, SoloMotor, SoloPlanner};
pub use view::{Branch, BranchKind, BranchStatus, Reason};

use self::{
    assignments::ActorAssignments, backoff::FailureBackoff, compiled::CompiledLibrary,
    events::EventLog, idle::IdleTracker, motor::Motor, tree::GoalNode, visitor::TreeVisitor,
};
use crate::{
    game::{
        Action, Call, Context, Doing, Entity, Error, Expr, History, Name, Point, Tick,
        expr::{PositionCache, Tracker},
    },
    library::{Id, Library, Outcome},
};

/// Runs any number of agents on one game, with one library.
#[derive(Clone, Debug)]
pub struct Planner {
    library: Arc<CompiledLibrary>,
    agents: Vec<Agent>,
    shared: SharedState,
    idle: IdleTracker,
}

/// The actors that an agent may give actions to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "\"actors\" must be a list of ids, or a condition as text")]
pub enum Actors {
    These(Vec<Name>),
    /// Every entity for which this holds at the time, as `it` or as `actor`: `mine`, or
    /// `actor.mine`.
    Where(Expr),
}

/// How an agent's goal stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    #[default]
    Running,
    Succeeded,
    Failed,
}

/// What the game is to do after a tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    pub actions: Vec<Action>,
    /// The actors whose actions are no longer wanted, and who are given no new one.
    pub cancel: Vec<Name>,
    /// The actions that are no longer wanted, of actors who go on with something on another
    /// channel.
    pub release: Vec<Release>,
    /// The steps that were forced in this tick, because their behaviors had stalled. The game need
    /// do nothing about it.
    pub fallback: Vec<Fallback>,
}

/// One of the things that an actor does at once, which is to stop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Release {
    pub actor: Name,
    /// The action's name.
    pub name: Name,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Agent {
    name: String,
    ticket: u64,
    actors: Actors,
    root: GoalNode,
    #[serde(rename = "shunned")]
    backoff: FailureBackoff,
    /// The only behavior that the root goal may use.
    forced: Option<Id>,
    /// A hash of its actors in the last tick. While it is the same, no assignment has to be
    /// dropped.
    #[serde(skip)]
    last_actors: Option<u64>,
}

/// What all agents have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Shared")]
struct SharedState {
    #[serde(rename = "crew")]
    assignments: ActorAssignments,
    history: History,
    #[serde(default, skip_serializing_if = "crate::game::json::is_default")]
    motor: Motor,
    #[serde(serialize_with = "saved::Random::write", deserialize_with = "saved::Random::read")]
    #[cfg_attr(feature = "cli", schemars(with = "saved::Random"))]
    random: ChaCha8Rng,
    time: Option<f64>,
    tickets: u64,
    /// `None` unless they are asked for.
    outcomes: Option<Vec<Outcome>>,
    #[serde(skip)]
    log: EventLog,
    /// Those of this tick, until its decision takes them.
    #[serde(skip)]
    fallbacks: Vec<Fallback>,
}

/// What updating all the trees in one tick came to.
struct UpdateResult {
    /// Something is counted in ticks or time, so the next tick may differ even with the same state.
    needs_next_tick: bool,
    /// Some job was begun.
    launched: bool,
}

impl SharedState {
    /// A number that no other job or agent has. It is their id.
    fn ticket(&mut self) -> u64 {
        self.tickets = self.tickets.wrapping_add(1);
        self.tickets
    }
}

impl Planner {
    pub fn new(library: Arc<Library>, seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        let shared = SharedState {
            assignments: ActorAssignments::default(),
            history: History::default(),
            motor: Motor::default(),
            random,
            time: None,
            tickets: 0,
            outcomes: None,
            log: EventLog::default(),
            fallbacks: Vec::new(),
        };
        Self {
            library: Arc::new(CompiledLibrary::new(library)),
            agents: Vec::new(),
            shared,
            idle: IdleTracker::default(),
        }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library.source
    }

    /// Starts an agent, in place of any of that name. If no other agent is running, this begins a
    /// new level: time may start again, and nothing is remembered of what the actors were doing.
    pub fn start(&mut self, name: &str, goal: &Call, actors: Actors) -> Result<(), Error> {
        let root = GoalNode::new(&self.library, self.library.conform_goal(goal)?, None);
        self.stop(name);
        if self.agents.iter().all(|agent| agent.root.status != Status::Running) {
            (self.shared.assignments, self.shared.history, self.shared.motor, self.shared.time) =
                Default::default();
        }
        let ticket = self.shared.ticket();
        self.agents.push(Agent {
            name: name.into(),
            ticket,
            actors,
            root,
            backoff: FailureBackoff::default(),
            forced: None,
            last_actors: None,
        });
        Ok(())
    }

    /// Removes an agent, and says whether there was one. Its actions are cancelled by the next
    /// decision.
    pub fn stop(&mut self, name: &str) -> bool {
        self.idle.invalidate();
        let Some(index) = self.agents.iter().position(|agent| agent.name == name) else {
            return false;
        };
        self.shared.assignments.dismiss(self.agents.remove(index).ticket, true);
        true
    }

    /// Gives an agent another goal. Actions that the new goal has no use for are cancelled by the
    /// next decision.
    pub fn set_goal(&mut self, name: &str, goal: &Call) -> Result<(), Error> {
        let root = GoalNode::new(&self.library, self.library.conform_goal(goal)?, None);
        let agent = self.agent_mut(name)?;
        (agent.root, agent.forced) = (root, None);
        let ticket = agent.ticket;
        self.shared.assignments.dismiss(ticket, true);
        Ok(())
    }

    /// Gives an agent other actors. It keeps its goal and its progress.
    pub fn set_actors(&mut self, name: &str, actors: Actors) -> Result<(), Error> {
        self.agent_mut(name).map(|agent| agent.actors = actors)
    }

    /// Makes an agent use this behavior for its goal and no other, to find out how it fares.
    pub fn force(&mut self, name: &str, behavior: Id) -> Result<(), Error> {
        self.agent_mut(name).map(|agent| agent.forced = Some(behavior))
    }

    fn agent_mut(&mut self, name: &str) -> Result<&mut Agent, Error> {
        self.idle.invalidate();
        let agent = self.agents.iter_mut().find(|agent| agent.name == name);
        agent.ok_or_else(|| Error::new(format!("no agent is called \"{name}\"")))
    }

    fn agent(&self, name: &str) -> Option<&Agent> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    /// The agents in the order in which they were started.
    pub fn agents(&self) -> impl Iterator<Item = (&str, Status)> {
        self.agents.iter().map(|agent| (agent.name.as_str(), agent.root.status))
    }

    pub fn status(&self, name: &str) -> Option<Status> {
        self.agent(name).map(|agent| agent.root.status)
    }

    pub fn goal(&self, name: &str) -> Option<&Call> {
        self.agent(name).map(|agent| &*agent.root.goal)
    }

    /// The next time at which it needs a tick even if nothing in the game changes.
    pub fn due(&self) -> Option<f64> {
        self.idle.until().unwrap_or_else(|| self.find_due())
    }

    fn find_due(&self) -> Option<f64> {
        let agents = self.agents.iter().filter(|_| self.library.has_pauses);
        let pauses = agents.filter_map(|agent| agent.root.end_of_pause(self.shared.time?));
        let running = self
            .agents
            .iter()
            .filter(|it| self.library.has_patience && it.root.status == Status::Running);
        let fallbacks =
            running.filter_map(|agent| agent.root.next_fallback(&self.library, self.shared.time?));
        pauses.chain(fallbacks).chain(self.idle.reads.until()).min_by(f64::total_cmp)
    }

    /// Why an agent's goal failed.
    pub fn failure(&self, name: &str) -> Option<&str> {
        let root = &self.agent(name).filter(|agent| agent.root.status == Status::Failed)?.root;
        root.failure.as_ref().map(|failure| failure.why.as_str())
    }

    /// The actors that an agent was given.
    pub fn actors(&self, name: &str) -> Option<&Actors> {
        self.agent(name).map(|agent| &agent.actors)
    }

    /// Each agent with its status and its actors. Asking for them by name would take a search each.
    pub fn teams(&self) -> impl Iterator<Item = (&str, Status, &Actors)> {
        self.agents.iter().map(|agent| (agent.name.as_str(), agent.root.status, &agent.actors))
    }

    /// From now on, notes how behaviors fare wherever there was a choice among several, for
    /// [`Self::take_outcomes`].
    pub fn keep_outcomes(&mut self) {
        self.shared.outcomes.get_or_insert_default();
    }

    /// The outcomes so far. The behavior of each goal that an agent is still pursuing gets
    /// `unfinished` as its score.
    pub fn take_outcomes(&mut self, unfinished: f64) -> Vec<Outcome> {
        let mut outcomes = self.shared.outcomes.as_mut().map(std::mem::take).unwrap_or_default();
        let attempts = self.agents.iter_mut().filter_map(|agent| agent.root.attempt.as_mut());
        outcomes.extend(attempts.filter_map(|attempt| attempt.outcome(unfinished)));
        outcomes
    }

    /// Takes in one moment of the game and decides. A tick that is refused changes nothing.
    pub fn tick(&mut self, tick: &Tick) -> Result<Decision, Error> {
        // The motor may still have keys down for an earlier library.
        if !self.library.has_controls && self.shared.motor == Motor::default() {
            return self.tick_trees(tick);
        }
        self.advance_to(tick)?;
        let library = self.library.clone();
        let SharedState { motor, history, .. } = &mut self.shared;
        let plain = Context { now: tick.time, ..Context::new(&library.source.game, &tick.state) };
        let ended =
            motor.observe(&library, &Context { history: Some(history), ..plain }, &tick.ended);
        let Decision { fallback, .. } = self.tick_trees(&Tick { ended, ..tick.clone() })?;
        let SharedState { motor, history, assignments, .. } = &mut self.shared;
        // What the author gave an actor is not given again.
        let reserved: Vec<&Name> = assignments.reserved().collect();
        let is_given = |it: &&Doing| {
            !reserved.contains(&&it.actor) || motor.inputs(&it.actor).contains(&it.action)
        };
        let wanted: Vec<_> = assignments
            .all_wanted()
            .filter(is_given)
            .map(|doing| (&doing.actor, &doing.action))
            .collect();
        let decision = motor.decide(
            &library,
            &Context { history: Some(history), ..plain },
            wanted.into_iter(),
        );
        Ok(Decision { fallback, ..decision })
    }

    /// The route that an actor will take to where its order is carried out. Empty unless Playact
    /// does the walking.
    pub fn route(&self, actor: &Name) -> &[Point] {
        self.shared.motor.course(actor)
    }

    /// The actors for which Playact does the walking, each with its order.
    pub fn walks(&self) -> impl Iterator<Item = (&Name, &Call)> {
        self.shared.motor.walks()
    }

    /// The inputs that the game has from an actor that is played with keys.
    pub fn inputs(&self, actor: &Name) -> &[Call] {
        self.shared.motor.inputs(actor)
    }

    fn advance_to(&mut self, tick: &Tick) -> Result<(), Error> {
        if !tick.time.is_finite() {
            return Err(Error::new("the time is not a finite number"));
        }
        if let Some(before) = self.shared.time.filter(|before| tick.time < *before) {
            return Err(Error::new(format!("time runs backwards, from {before} to {}", tick.time)));
        }
        self.shared.time = Some(tick.time);
        if self.library.uses_velocity {
            self.shared.history.record_recent_state(tick.time, &tick.state);
        }
        Ok(())
    }

    /// A tick in the terms of the behaviors, where a skill is an action like any other.
    fn tick_trees(&mut self, tick: &Tick) -> Result<Decision, Error> {
        self.advance_to(tick)?;
        if tick.ended.is_empty() && tick.events.is_empty() && self.can_skip(tick) {
            return Ok(Decision::default());
        }
        self.observe(tick);
        // An action that ended changes the tree, so no idle period can begin in this tick. What the
        // conditions read then matters only for `due`.
        let before = tick.ended.is_empty().then(|| self.fingerprint_before(&tick.state));
        let is_tracked = before.is_some() || self.library.uses_history;
        let tracker = Tracker::new(std::mem::take(&mut self.idle.reads));
        let UpdateResult { needs_next_tick, launched } =
            self.update(tick, is_tracked.then_some(&tracker));
        self.shared.log.close_tick();
        let fallback = std::mem::take(&mut self.shared.fallbacks);
        let decision = Decision { fallback, ..self.shared.assignments.decide(&self.library) };
        // After a decision the next tick cannot be skipped: another step's guard may be waiting for
        // what was just started.
        let is_quiet = decision == Decision::default();
        self.idle.settled = (is_quiet && !needs_next_tick).then(|| tick.state.clone());
        self.begin_idle_period(&tick.state, before.filter(|_| is_quiet && !launched), tracker);
        Ok(decision)
    }

    fn update(&mut self, tick: &Tick, tracker: Option<&Tracker>) -> UpdateResult {
        let (mut result, mut spent) = (
            UpdateResult { needs_next_tick: self.library.uses_history, launched: false },
            Vec::new(),
        );
        let positions = PositionCache::default();
        for agent in self.agents.iter_mut().filter(|agent| agent.root.status == Status::Running) {
            let actors = agent.actors.among(&Context {
                tracker,
                ..Context::new(&self.library.source.game, &tick.state)
            });
            let mut hasher = FxHasher::default();
            for actor in &actors {
                actor.id.hash(&mut hasher);
            }
            if agent.last_actors.replace(hasher.finish()) != Some(hasher.finish()) {
                self.shared.assignments.keep_to(agent.ticket, &actors);
            }
            let mut visitor = TreeVisitor::new(
                &self.library,
                tick,
                &actors,
                &mut self.shared,
                &mut agent.backoff,
                &mut spent,
            );
            (visitor.tracker, visitor.positions) = (tracker, Some(&positions));
            result.needs_next_tick |= visitor.update(&mut agent.root, agent.ticket, agent.forced);
            result.launched |= visitor.launches > 0;
        }
        result
    }

    /// Takes in the tick's ended actions and events, and forgets the actors that are gone.
    fn observe(&mut self, tick: &Tick) {
        let SharedState { assignments, history, .. } = &mut self.shared;
        let mut noted = !tick.events.is_empty();
        for ended in &tick.ended {
            if let Some(action) =
                assignments.end(ended).filter(|_| ended.ok && self.library.uses_history)
            {
                history.completed(tick.time, &ended.actor, &action);
                noted = true;
            }
        }
        if !self.idle.checked.as_ref().is_some_and(|it| it.has_same_members_as(&tick.state)) {
            assignments.drop_absent(&tick.state);
            self.idle.checked = Some(tick.state.clone());
        }
        for event in &tick.events {
            history.happened(tick.time, event);
        }
        if noted {
            history.forget(&tick.state);
        }
    }
}

impl Actors {
    /// The entities of the state that these stand for.
    fn among<'a>(&'a self, context: &Context<'a>) -> SmallVec<[&'a Entity; 32]> {
        let mut actors = SmallVec::new();
        match self {
            Self::These(ids) => actors.extend(ids.iter().filter_map(|id| context.with_id(id))),
            Self::Where(condition) => context.actors_where(condition, |actor| actors.push(actor)),
        }
        actors
    }
}
