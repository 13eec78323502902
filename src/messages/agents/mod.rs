//! The line protocol for a library, whose goals are pursued by agents.

mod answer;
mod request;

use std::sync::Arc;

pub(crate) use answer::AgentsAnswer;
#[cfg(feature = "cli")]
pub(crate) use answer::AgentsDecision;

use self::request::{AgentOrders, AgentsRequest, Why};
use super::{refused::RefusedStates, reply::Reply};
use crate::{
    embed::{self, Runtime},
    game::{Error, Tick, json},
    library::Library,
    planner::{Decision, Planner},
};

/// One game being played over the protocol: the embedded runtime, spoken to in lines.
#[derive(Clone, Debug)]
pub struct AgentsSession {
    library: Arc<Library>,
    runtime: Runtime,
    refused: RefusedStates,
}

impl AgentsSession {
    pub fn new(library: &Arc<Library>, seed: u64) -> Self {
        let runtime = Runtime::with_seed(&embed::Library(library.clone()), seed);
        Self { library: library.clone(), runtime, refused: RefusedStates::default() }
    }

    #[cfg(feature = "cli")]
    pub fn planner_mut(&mut self) -> &mut Planner {
        self.runtime.planner_mut()
    }

    /// Lets ticks come before any `start`, from a game that only wants to be recorded.
    #[cfg(feature = "cli")]
    pub fn admit_ticks(&mut self) {
        self.runtime.admit_ticks();
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        AgentsRequest::schema(generator)
    }

    /// Neither line has a line break. A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        self.answer_with(line, &mut Planner::tick)
    }

    /// As [`Self::answer`], with `decide` standing between a tick and the planner.
    pub fn answer_with(
        &mut self,
        line: &str,
        decide: &mut dyn FnMut(&mut Planner, &Tick) -> Result<Decision, Error>,
    ) -> Result<String, Error> {
        let reply = self.respond(&json::finite(line), decide);
        reply.map(|reply| json::line(&reply)).inspect_err(|_| self.note_refused(line))
    }

    /// The game's next changes start from the state of a tick that was refused.
    pub fn note_refused(&mut self, line: &str) {
        self.refused.note_refused(line, self.runtime.state());
    }

    fn respond(
        &mut self,
        line: &str,
        decide: &mut dyn FnMut(&mut Planner, &Tick) -> Result<Decision, Error>,
    ) -> Result<Reply<AgentsAnswer>, Error> {
        match AgentsRequest::read(line)? {
            AgentsRequest::Tick { time, state, ended, events } => {
                let read = |states: &mut _| self.refused.read(states, time, state);
                let decision = self.runtime.tick_reading(time, &ended, &events, read, decide)?;
                self.refused.clear();
                let answer = AgentsAnswer::decision(&self.runtime, &self.library.game, &decision);
                return Ok(Reply::Usual(answer));
            }
            AgentsRequest::Why(why) => return Ok(Reply::Explained { why: self.explain(&why)? }),
            AgentsRequest::Inspect => {
                return Ok(Reply::Usual(AgentsAnswer::inspection(&self.runtime)));
            }
            AgentsRequest::Save => return Ok(Reply::Saved { saved: self.runtime.save() }),
            AgentsRequest::Restore(saved) => {
                self.runtime.restore(&saved).map_err(|error| error.at("\"restore\""))?;
                self.refused.clear();
            }
            AgentsRequest::Start(orders) => {
                self.start(&orders).map_err(|error| error.at("\"start\""))?
            }
            AgentsRequest::Change(orders) => {
                self.change(&orders).map_err(|error| error.at("\"change\""))?
            }
            AgentsRequest::Stop(stop) => {
                self.runtime.stop(&stop.name).map_err(|error| error.at("\"stop\""))?
            }
        }
        Ok(Reply::Usual(AgentsAnswer::acknowledgement(&self.runtime)))
    }

    fn start(&mut self, orders: &AgentOrders) -> Result<(), Error> {
        let goal = orders.goal.as_ref().ok_or_else(|| Error::new("it needs a \"goal\""))?;
        let actors = orders
            .actors()?
            .ok_or_else(|| Error::new("it needs \"actors\": a list of ids, or a condition"))?;
        self.runtime.start(&orders.name, goal, actors)
    }

    fn change(&mut self, orders: &AgentOrders) -> Result<(), Error> {
        let actors = orders.actors()?;
        match &orders.goal {
            Some(goal) => self.runtime.set_goal(&orders.name, goal)?,
            None if actors.is_none() => {
                return Err(Error::new("it needs a \"goal\", \"actors\" or both"));
            }
            None => {}
        }
        actors.map_or(Ok(()), |actors| self.runtime.set_actors(&orders.name, actors))
    }

    fn explain(&self, why: &Why) -> Result<String, Error> {
        match &why.actor {
            Some(actor) if self.runtime.state().and_then(|state| state.entity(actor)).is_none() => {
                Err(Error::new(format!("the last state has no entity {actor}")))
            }
            Some(actor) => Ok(self.runtime.why(actor)),
            None => self.runtime.goal_tree(&why.name),
        }
    }
}
