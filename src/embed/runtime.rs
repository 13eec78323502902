use std::collections::BTreeMap;

use super::{Actors, Library, level::LevelState};
use crate::{
    game::{Call, Ended, Error, Name, Record, State, StateReader, Tick, Value},
    planner::{self, Decision, Planner, Status},
};

/// Runs agents in one game. An agent has a name, a goal and some actors, and all agents decide on
/// one state a tick.
///
/// A call that returns an error has changed nothing.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(super) planner: Planner,
    /// `None` until the first agent is started.
    pub(super) level: Option<LevelState>,
    /// The agents started since the last tick, with their goals.
    pub(super) newcomers: BTreeMap<String, Call>,
}

impl Runtime {
    /// A runtime without agents.
    pub fn new(library: &Library) -> Self {
        Self::with_seed(library, 0)
    }

    /// The seed settles the choices that the demonstrations left to chance.
    pub fn with_seed(library: &Library, seed: u64) -> Self {
        Self {
            planner: Planner::new(library.0.clone(), seed),
            level: None,
            newcomers: BTreeMap::new(),
        }
    }

    /// Starts an agent on a goal such as `Deliver(e7)`, in place of any agent of that name.
    ///
    /// If every running agent was started since the last tick, the next may have an earlier time: a
    /// new level begins.
    ///
    /// # Errors
    /// If the game has no such goal, or the arguments do not fit it.
    pub fn start(
        &mut self,
        agent: &str,
        goal: &str,
        actors: impl Into<Actors>,
    ) -> Result<(), Error> {
        let goal = goal.parse()?;
        self.planner.start(agent, &goal, actors.into().0)?;
        self.level.get_or_insert_default().busy.forgotten |= running(&self.planner).count() == 1;
        self.newcomers.insert(agent.into(), goal);
        Ok(())
    }

    /// Removes an agent. The next decision cancels its actions.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn stop(&mut self, agent: &str) -> Result<(), Error> {
        self.newcomers.remove(agent);
        if self.planner.stop(agent) { Ok(()) } else { Err(no_agent(agent)) }
    }

    /// Gives an agent another goal. The next decision cancels the actions that this goal has no use
    /// for.
    ///
    /// # Errors
    /// If there is no such agent or goal.
    pub fn set_goal(&mut self, agent: &str, goal: &str) -> Result<(), Error> {
        let goal = goal.parse()?;
        self.planner.set_goal(agent, &goal)?;
        if let Some(earlier) = self.newcomers.get_mut(agent) {
            *earlier = goal;
        }
        Ok(())
    }

    /// Gives an agent other actors. It keeps its goal and its progress.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn set_actors(&mut self, agent: &str, actors: impl Into<Actors>) -> Result<(), Error> {
        self.planner.set_actors(agent, actors.into().0)
    }

    /// Takes in one moment of the game, and says what the actors are to start and to stop doing.
    ///
    /// # Errors
    /// If no agent was ever started, time runs backwards, two entities share an id, an event has no
    /// name, or an agent's list or `ended` names an actor that no state has had, or `ended` an
    /// action that the game lacks.
    pub fn tick(&mut self, tick: &Tick) -> Result<Decision, Error> {
        self.tick_reading(
            tick.time,
            &tick.ended,
            &tick.events,
            |states| follow(states, &tick.state),
            Planner::tick,
        )
    }

    /// As [`Self::tick`], for a state that is still to be read, and with `decide` asking the
    /// planner.
    pub(crate) fn tick_reading(
        &mut self,
        time: f64,
        ended: &[Ended],
        events: &[Record],
        read: impl FnOnce(&mut StateReader) -> Result<State, Error>,
        decide: impl FnOnce(&mut Planner, &Tick) -> Result<Decision, Error>,
    ) -> Result<Decision, Error> {
        let may_begin_level = self.may_begin_level();
        let current = self
            .level
            .as_mut()
            .ok_or_else(|| Error::new("no agent has been started; start one first"))?;
        let begins_level = may_begin_level && current.time().is_some_and(|before| time < before);
        let mut new = begins_level.then(LevelState::default);
        let level = new.as_mut().unwrap_or(current);
        check_moment(level.time(), time, events)?;
        ended.iter().try_for_each(|ended| ended.check(&self.planner.library().game))?;
        let state = level.advance(time, read, |level| {
            check_actors(&self.planner, ended, |id| level.has_had(id))
        })?;
        let state = level.memory.recall(&self.planner.library().game, time, state);
        if new.is_some() {
            self.level = new;
            self.begin_level()?;
        }
        self.newcomers.clear();
        let tick = Tick { time, state, ended: ended.to_vec(), events: events.to_vec() };
        let mut decision = decide(&mut self.planner, &tick)?;
        let game = &self.planner.library().game;
        if let Some(level) = &mut self.level {
            level.busy.follow(game, &tick.state, ended, &mut decision);
        }
        Ok(decision)
    }

    fn may_begin_level(&self) -> bool {
        !self.newcomers.is_empty()
            && running(&self.planner).all(|agent| self.newcomers.contains_key(agent))
    }

    /// The planner forgets the old level when an agent is started while none is running.
    fn begin_level(&mut self) -> Result<(), Error> {
        let owned =
            |(agent, _, actors): (&str, _, &planner::Actors)| (agent.to_string(), actors.clone());
        let agents: Vec<_> = self.planner.teams().map(owned).collect();
        for (agent, _) in &agents {
            self.planner.stop(agent);
        }
        for (agent, actors) in agents {
            if let Some(goal) = self.newcomers.get(&agent) {
                self.planner.start(&agent, goal, actors)?;
            }
        }
        Ok(())
    }

    /// The agents' names, in the order in which they were started. One that has finished stays
    /// until it is stopped.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.planner.agents().map(|(agent, _)| agent)
    }

    #[cfg(feature = "c")]
    pub(crate) fn statuses(&self) -> impl Iterator<Item = (&str, Status)> {
        self.planner.agents()
    }

    /// The agents whose goals have succeeded or failed.
    pub fn finished(&self) -> impl Iterator<Item = &str> {
        self.planner.agents().filter(|(_, it)| *it != Status::Running).map(|(agent, _)| agent)
    }

    /// How an agent's goal stands; `None` if there is no such agent.
    pub fn status(&self, agent: &str) -> Option<Status> {
        self.planner.status(agent)
    }

    /// Why an agent's goal failed, if it has.
    pub fn failure(&self, agent: &str) -> Option<&str> {
        self.planner.failure(agent)
    }

    /// The state of the last tick.
    #[cfg(feature = "c")]
    pub(crate) fn state(&self) -> Option<&State> {
        self.level.as_ref().map(LevelState::state)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn planner_mut(&mut self) -> &mut Planner {
        &mut self.planner
    }

    /// Lets ticks come before any agent is started.
    #[cfg(feature = "cli")]
    pub(crate) fn admit_ticks(&mut self) {
        self.level.get_or_insert_default();
    }
}

pub(super) fn no_agent(agent: &str) -> Error {
    Error::new(format!("no agent is called \"{agent}\""))
}

fn running(planner: &Planner) -> impl Iterator<Item = &str> {
    planner.agents().filter(|(_, status)| *status == Status::Running).map(|(agent, _)| agent)
}

/// Takes a state that a game built, with the check that one read from JSON gets.
pub(super) fn follow(states: &mut StateReader, state: &State) -> Result<State, Error> {
    check_ids(state).map(|()| states.follow(state.clone()))
}

pub(super) fn check_ids(state: &State) -> Result<(), Error> {
    state
        .repeated_id()
        .map_or(Ok(()), |id| Err(Error::new(format!("two entities have the id {id}"))))
}

pub(super) fn check_moment(before: Option<f64>, time: f64, events: &[Record]) -> Result<(), Error> {
    let unnamed = |event: &Record| event.get("name").and_then(Value::as_text).is_none();
    match before {
        _ if !time.is_finite() => Err(Error::new("the time is not a finite number")),
        Some(before) if time < before => {
            Err(Error::new(format!("time runs backwards, from {before} to {time}")))
        }
        _ if events.iter().any(unnamed) => Err(Error::new("an event needs a \"name\", as text")),
        _ => Ok(()),
    }
}

fn check_actors(
    planner: &Planner,
    ended: &[Ended],
    is_known: impl Fn(&Name) -> bool,
) -> Result<(), Error> {
    let unknown = |id: &Name| {
        Error::new(format!("the actor {id} is unknown: no state has had such an entity"))
    };
    if let Some(ended) = ended.iter().find(|ended| !is_known(&ended.actor)) {
        return Err(unknown(&ended.actor).at("\"ended\""));
    }
    for (agent, status, actors) in planner.teams() {
        if let (Status::Running, planner::Actors::These(ids)) = (status, actors)
            && let Some(id) = ids.iter().find(|id| !is_known(id))
        {
            return Err(unknown(id).at(format!("the actors of agent \"{agent}\"")));
        }
    }
    Ok(())
}
