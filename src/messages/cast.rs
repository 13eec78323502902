//! The line protocol for a cast, in which characters take the place of agents.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value as Json, json};

use super::{backlog::Backlog, reply};
use crate::{
    cast::Part,
    embed::{Cast, Troupe},
    game::{Ended, Error, Name, RawState, Record, State, Tick, json},
};

/// One game whose characters are played over the protocol.
#[derive(Clone, Debug)]
pub struct CastSession {
    cast: Cast,
    seed: u64,
    troupe: Troupe,
    backlog: Backlog,
}

/// The fields of every request, so that a line is parsed once, whichever it is.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Request<'a> {
    time: Option<f64>,
    #[serde(borrow)]
    state: Option<RawState<'a>>,
    /// By actor, what that character alone knows in this tick.
    views: Option<BTreeMap<String, View>>,
    ended: Option<Vec<Ended>>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<Vec<crate::game::schema::Event>>"))]
    events: Option<Vec<Record>>,
    /// Begins again as the file has it.
    start: Option<Start>,
    /// Gives an actor a part from the next tick on.
    cast: Option<Part>,
    /// Takes an actor out of the cast.
    dismiss: Option<About>,
    /// Interrupts a character, and gives it no actions.
    take_over: Option<About>,
    /// Lets a character that was taken over resume.
    hand_back: Option<About>,
    why: Option<About>,
    inspect: Option<Inspect>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    save: Option<IgnoredAny>,
    restore: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a view: an object with \"state\", and perhaps \"events\""
)]
struct View {
    state: State,
    #[serde(default)]
    events: Vec<Record>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an empty object")]
struct Start {
    #[cfg_attr(feature = "cli", schemars(with = "Option<()>"))]
    goal: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with \"actor\"")]
struct About {
    actor: Name,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object, perhaps with \"actor\"")]
struct Inspect {
    actor: Option<Name>,
}

impl CastSession {
    pub fn new(cast: &Cast, seed: u64) -> Self {
        let troupe = Troupe::with_seed(cast, seed).with_explanations();
        Self { cast: cast.clone(), seed, troupe, backlog: Backlog::default() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <Request<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// Neither line has a line break. A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        self.respond(&json::finite(line))
            .inspect_err(|_| self.backlog.note_refused(line, Some(self.troupe.state())))
    }

    fn respond(&mut self, line: &str) -> Result<String, Error> {
        let request: Request<'_> = super::read(line)?;
        let name = request.name()?;
        let done = match request {
            Request { why: Some(about), .. } => {
                return Ok(json!({"why": self.troupe.why(&about.actor)?}).to_string());
            }
            Request { inspect: Some(inspect), .. } => {
                return self.inspect(&inspect).map(|reply| reply.to_string());
            }
            Request { save: Some(_), .. } => {
                return Ok(json!({"saved": self.troupe.save()}).to_string());
            }
            Request { restore: Some(saved), .. } => {
                self.troupe.restore(&saved).map(|()| self.backlog.clear())
            }
            Request { cast: Some(part), .. } => self.troupe.cast_part(&part),
            Request { dismiss: Some(about), .. } => self.troupe.dismiss(&about.actor),
            Request { take_over: Some(about), .. } => self.troupe.take_over(&about.actor),
            Request { hand_back: Some(about), .. } => self.troupe.hand_back(&about.actor),
            Request { start: Some(Start { goal: Some(_) }), .. } => Err(Error::new(
                "a cast has roles in place of goals; give an actor one with \"cast\"",
            )),
            Request { start: Some(_), .. } => {
                *self = Self::new(&self.cast, self.seed);
                Ok(())
            }
            tick => return self.tick(tick).map(|reply| reply.to_string()),
        };
        done.map(|()| acknowledgement().to_string())
            .map_err(|error| error.at(format!("\"{name}\"")))
    }

    fn inspect(&self, inspect: &Inspect) -> Result<Json, Error> {
        let characters: Result<Vec<Json>, Error> = match &inspect.actor {
            Some(actor) => self.character(actor).map(|character| vec![character]),
            None => self.troupe.actors().map(|actor| self.character(actor)).collect(),
        };
        Ok(json!({"characters": characters?}))
    }

    fn character(&self, actor: &str) -> Result<Json, Error> {
        let portrait = self.troupe.portrait(actor)?;
        let behaviors: Vec<&Name> = portrait.stack.iter().map(|layer| &layer.behavior).collect();
        let motives: Record =
            portrait.motives.iter().map(|gauge| (gauge.name.clone(), gauge.level)).collect();
        let actor = reply::id(self.troupe.state(), &portrait.actor);
        Ok(
            json!({"actor": actor, "role": portrait.role, "behaviors": behaviors, "motives": motives}),
        )
    }

    fn tick(&mut self, request: Request<'_>) -> Result<Json, Error> {
        let time = request.time.ok_or_else(|| Error::new("a tick needs a \"time\""))?;
        let seen = |(actor, View { state, events })| {
            (actor, Tick { time, state, ended: Vec::new(), events })
        };
        let views: BTreeMap<String, Tick> = request.views.into_iter().flatten().map(seen).collect();
        let (ended, events) =
            (request.ended.unwrap_or_default(), request.events.unwrap_or_default());
        let read =
            |states: &mut _| self.backlog.read(states, time, request.state.unwrap_or_default());
        let decision =
            self.troupe.tick_reading(time, &ended, &events, read, |actor| views.get(actor))?;
        self.backlog.clear();

        let state = |actor: &Name| {
            views.get(actor.as_str()).map_or(self.troupe.state(), |view| &view.state)
        };
        let (library, mut reply) = (self.cast.library(), acknowledgement());
        let actions = decision
            .actions
            .iter()
            .map(|action| reply::action(&library.0.game, state(&action.actor), action));
        reply["actions"] = actions.collect();
        if !decision.cancel.is_empty() {
            reply["cancel"] =
                decision.cancel.iter().map(|actor| reply::id(state(actor), actor)).collect();
        }
        if !decision.release.is_empty() {
            reply["release"] =
                decision.release.iter().map(|it| reply::release(state(&it.actor), it)).collect();
        }
        if !decision.fallback.is_empty() {
            let id = |actor: &Name| reply::id(state(actor), actor);
            reply["fallback"] =
                decision.fallback.iter().map(|forced| reply::fallback(forced, id)).collect();
        }
        if !self.troupe.happenings().is_empty() {
            let happenings = self.troupe.happenings().iter().map(|happening| {
                let (mut told, state) = (json!(happening), state(&happening.actor));
                told["actor"] = reply::id(state, &happening.actor);
                if let Some(partner) = &happening.with {
                    told["with"] = reply::id(state, partner);
                }
                told
            });
            reply["happenings"] = happenings.collect();
        }
        Ok(reply)
    }
}

impl Request<'_> {
    fn name(&self) -> Result<&'static str, Error> {
        let given = [
            ("state", self.state.is_some() || self.views.is_some()),
            ("start", self.start.is_some()),
            ("cast", self.cast.is_some()),
            ("dismiss", self.dismiss.is_some()),
            ("take_over", self.take_over.is_some()),
            ("hand_back", self.hand_back.is_some()),
            ("why", self.why.is_some()),
            ("inspect", self.inspect.is_some()),
            ("save", self.save.is_some()),
            ("restore", self.restore.is_some()),
        ];
        let names = given.into_iter().filter_map(|(name, given)| given.then_some(name));
        super::only(
            names,
            "the line holds no request: a tick has \"time\" and \"state\" or \"views\", and a cast's others are \
                 \"start\", \"cast\", \"dismiss\", \"take_over\", \"hand_back\", \"why\", \"inspect\", \
                 \"save\" and \"restore\"",
        )
    }
}

fn acknowledgement() -> Json {
    json!({"actions": [], "status": "running"})
}
