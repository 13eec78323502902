//! The line protocol for a cast, in which characters take the place of agents.

mod answer;
mod request;

use std::collections::BTreeMap;

pub(crate) use answer::CastAnswer;

use self::{
    answer::{CastDecision, WireCharacter},
    request::{CastRequest, CharacterView, InspectRequest, StartRequest},
};
use super::{refused::RefusedStates, reply::Reply};
use crate::{
    embed::{Cast, Troupe},
    game::{Error, Name, Tick, json},
};

/// One game whose characters are played over the protocol.
#[derive(Clone, Debug)]
pub struct CastSession {
    cast: Cast,
    seed: u64,
    troupe: Troupe,
    refused: RefusedStates,
}

impl CastSession {
    pub fn new(cast: &Cast, seed: u64) -> Self {
        let troupe = Troupe::with_seed(cast, seed).with_explanations();
        Self { cast: cast.clone(), seed, troupe, refused: RefusedStates::default() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <CastRequest<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// Neither line has a line break. A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        self.respond(&json::finite(line))
            .map(|reply| json::line(&reply))
            .inspect_err(|_| self.refused.note_refused(line, Some(self.troupe.state())))
    }

    fn respond(&mut self, line: &str) -> Result<Reply<CastAnswer>, Error> {
        let request: CastRequest<'_> = super::read(line)?;
        let name = request.name()?;
        let done = match request {
            CastRequest { why: Some(about), .. } => {
                return Ok(Reply::Explained { why: self.troupe.why(&about.actor)? });
            }
            CastRequest { inspect: Some(inspect), .. } => {
                return self.inspect(&inspect).map(Reply::Usual);
            }
            CastRequest { save: Some(_), .. } => {
                return Ok(Reply::Saved { saved: self.troupe.save() });
            }
            CastRequest { restore: Some(saved), .. } => {
                self.troupe.restore(&saved).map(|()| self.refused.clear())
            }
            CastRequest { cast: Some(part), .. } => self.troupe.cast_part(&part),
            CastRequest { dismiss: Some(about), .. } => self.troupe.dismiss(&about.actor),
            CastRequest { take_over: Some(about), .. } => self.troupe.take_over(&about.actor),
            CastRequest { hand_back: Some(about), .. } => self.troupe.hand_back(&about.actor),
            CastRequest { start: Some(StartRequest { goal: Some(_) }), .. } => Err(Error::new(
                "a cast has roles in place of goals; give an actor one with \"cast\"",
            )),
            CastRequest { start: Some(_), .. } => {
                *self = Self::new(&self.cast, self.seed);
                Ok(())
            }
            tick => return self.tick(tick).map(Reply::Usual),
        };
        done.map_err(|error| error.at(format!("\"{name}\"")))?;
        Ok(Reply::Usual(CastAnswer::Decided(CastDecision::default())))
    }

    fn inspect(&self, inspect: &InspectRequest) -> Result<CastAnswer, Error> {
        let character = |actor: &str| {
            let snapshot = self.troupe.portrait(actor);
            snapshot.map(|snapshot| WireCharacter::new(snapshot, self.troupe.state()))
        };
        let characters = match &inspect.actor {
            Some(actor) => vec![character(actor)?],
            None => self.troupe.actors().map(character).collect::<Result<_, _>>()?,
        };
        Ok(CastAnswer::Inspected { characters })
    }

    fn tick(&mut self, request: CastRequest<'_>) -> Result<CastAnswer, Error> {
        let time = request.time.ok_or_else(|| Error::new("a tick needs a \"time\""))?;
        let seen = |(actor, CharacterView { state, events })| {
            (actor, Tick { time, state, ended: Vec::new(), events })
        };
        let views: BTreeMap<String, Tick> = request.views.into_iter().flatten().map(seen).collect();
        let (ended, events) =
            (request.ended.unwrap_or_default(), request.events.unwrap_or_default());
        let read =
            |states: &mut _| self.refused.read(states, time, request.state.unwrap_or_default());
        let decision =
            self.troupe.tick_reading(time, &ended, &events, read, |actor| views.get(actor))?;
        self.refused.clear();

        let state_of = |actor: &Name| {
            views.get(actor.as_str()).map_or(self.troupe.state(), |view| &view.state)
        };
        let library = self.cast.library();
        let happenings = self.troupe.happenings();
        Ok(CastAnswer::Decided(CastDecision::new(&decision, happenings, &library.0.game, state_of)))
    }
}
