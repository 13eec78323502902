//! What a game asks of a library.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value as Json;

use crate::{
    embed::Actors,
    game::{Ended, Error, Name, RawState, Record},
    messages,
};

/// The name of an agent that the game did not name.
pub(super) const MAIN_AGENT: &str = "main";

/// One line, as the request that it holds.
pub(super) enum AgentsRequest<'a> {
    Tick { time: f64, state: RawState<'a>, ended: Vec<Ended>, events: Vec<Record> },
    Start(AgentOrders),
    Change(AgentOrders),
    Stop(Stop),
    Why(Why),
    Inspect,
    Save,
    Restore(String),
}

/// An agent's goal and actors.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an object with \"goal\" and \"actors\", and perhaps \"name\"")]
#[serde(rename = "Orders")]
pub(super) struct AgentOrders {
    #[serde(default = "main_agent")]
    pub name: Name,
    pub goal: Option<String>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<crate::planner::Actors>"))]
    actors: Option<Json>,
}

/// The agent to stop. An unknown field is refused, since a misspelt one would stop the wrong agent.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object, perhaps with \"name\"")]
pub(super) struct Stop {
    #[serde(default = "main_agent")]
    pub name: Name,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object, perhaps with \"actor\" or \"name\"")]
pub(super) struct Why {
    #[serde(default = "main_agent")]
    pub name: Name,
    pub actor: Option<Name>,
}

fn main_agent() -> Name {
    MAIN_AGENT.into()
}

/// The fields of every request, so that a line is parsed once, whichever it is.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct RequestFields<'a> {
    /// A tick's time.
    time: Option<f64>,
    #[serde(borrow)]
    state: Option<RawState<'a>>,
    ended: Option<Vec<Ended>>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<Vec<crate::game::schema::Event>>"))]
    events: Option<Vec<Record>>,
    /// Starts an agent, in place of any other of its name.
    start: Option<AgentOrders>,
    /// Gives a running agent another goal or other actors.
    change: Option<AgentOrders>,
    /// Stops an agent.
    stop: Option<Stop>,
    /// Asks why an actor does what it does, or for an agent's goal tree.
    why: Option<Why>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    inspect: Option<IgnoredAny>,
    /// Asks for a save.
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    save: Option<IgnoredAny>,
    /// Goes on from the text of a save.
    restore: Option<String>,
}

impl<'a> AgentsRequest<'a> {
    #[cfg(feature = "cli")]
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <RequestFields<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    pub fn read(line: &'a str) -> Result<Self, Error> {
        let RequestFields {
            time,
            state,
            ended,
            events,
            start,
            change,
            stop,
            why,
            inspect,
            save,
            restore,
        } = messages::read(line)?;
        let tick = state.map(|state| {
            let time = time.ok_or_else(|| Error::new("a tick needs a \"time\""))?;
            Ok(Self::Tick {
                time,
                state,
                ended: ended.unwrap_or_default(),
                events: events.unwrap_or_default(),
            })
        });
        let requests = [
            tick.transpose()?,
            start.map(Self::Start),
            change.map(Self::Change),
            stop.map(Self::Stop),
            why.map(Self::Why),
            inspect.map(|_| Self::Inspect),
            save.map(|_| Self::Save),
            restore.map(Self::Restore),
        ];
        messages::only(
            requests.into_iter().flatten(),
            "the line holds no request: a tick has \"time\" and \"state\", and the others are \"start\", \
                 \"change\", \"stop\", \"why\", \"inspect\", \"save\" and \"restore\"",
        )
    }
}

impl AgentOrders {
    pub fn actors(&self) -> Result<Option<Actors>, Error> {
        let read = |actors: &Json| match actors {
            Json::String(condition) => Actors::matching(condition),
            other => Vec::<Name>::deserialize(other)
                .map(Actors::from)
                .map_err(|_| Error::new("this must be a list of ids, or a condition as text")),
        };
        self.actors.as_ref().map(read).transpose().map_err(|error| error.at("\"actors\""))
    }
}
