//! The line protocol for a drama manager.

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::reply::Reply;
use crate::{
    drama::Workers,
    embed::{DramaDirection, DramaManager},
    game::{Error, RawState, StateReader, json},
};

/// One story being managed over the line protocol.
#[derive(Clone, Debug)]
pub struct DramaSession {
    manager: DramaManager,
    states: StateReader,
}

/// Other fields are passed over, so that a game can send the ticks that it sends to a library.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct DramaRequest<'a> {
    /// The plot point that has just happened.
    happened: Option<String>,
    /// Reports every plot point whose `when` holds.
    #[serde(borrow)]
    state: Option<RawState<'a>>,
    /// Asks for one denial to be lifted.
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    relent: Option<IgnoredAny>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    restart: Option<IgnoredAny>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    inspect: Option<IgnoredAny>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    save: Option<IgnoredAny>,
    restore: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Direction")]
pub(crate) struct DramaAnswer {
    #[serde(flatten)]
    direction: DramaDirection,
    /// The plot points that the player can bring about now.
    available: Vec<String>,
    /// The plot points that the game is to keep from happening.
    denied: Vec<String>,
    /// In answer to `inspect`: every plot point that has happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    story: Option<Vec<String>>,
    status: DramaStatus,
    /// From 0 to 1, once the story has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    quality: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Progress", rename_all = "lowercase")]
enum DramaStatus {
    Running,
    Ended,
}

impl DramaSession {
    pub fn new(manager: DramaManager) -> Self {
        Self { manager, states: StateReader::default() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <DramaRequest<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// Neither line has a line break. A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str, workers: &impl Workers) -> Result<String, Error> {
        let line = json::finite(line);
        self.respond(&line, workers)
            .map(|reply| json::line(&reply))
            .inspect_err(|_| _ = self.states.skip_line(&line))
    }

    fn respond(&mut self, line: &str, workers: &impl Workers) -> Result<Reply<DramaAnswer>, Error> {
        let DramaRequest { happened, state, relent, restart, inspect, save, restore } =
            super::read(line)?;
        let direction = match (happened, state, relent, restart, inspect, save, restore) {
            (Some(point), None, None, None, None, None, None) => {
                self.manager.report_with(&point, workers)?
            }
            (None, Some(state), None, None, None, None, None) => {
                self.manager.observe_with(&self.states.read_at(None, state)?, workers)
            }
            (None, None, Some(_), None, None, None, None) => self.manager.relent(),
            (None, None, None, Some(_), None, None, None) => {
                self.manager.restart();
                self.begin()
            }
            (None, None, None, None, Some(_), None, None) => DramaDirection::default(),
            (None, None, None, None, None, Some(_), None) => {
                return Ok(Reply::Saved { saved: self.manager.save() });
            }
            (None, None, None, None, None, None, Some(saved)) => {
                self.manager.restore(&saved).map_err(|error| error.at("\"restore\""))?;
                self.begin()
            }
            _ => {
                return Err(Error::new(
                    "a line holds exactly one of \"happened\", \"state\", \"relent\", \"restart\", \"inspect\", \
                     \"save\" and \"restore\"",
                ));
            }
        };
        let manager = &self.manager;
        Ok(Reply::Usual(DramaAnswer {
            direction,
            available: manager.available().map(String::from).collect(),
            denied: manager.denied().map(String::from).collect(),
            story: inspect.map(|_| manager.happened().map(String::from).collect()),
            status: if manager.is_over() { DramaStatus::Ended } else { DramaStatus::Running },
            quality: manager.quality(),
        }))
    }

    /// The states of another story say nothing about this one's.
    fn begin(&mut self) -> DramaDirection {
        self.states = StateReader::default();
        DramaDirection::default()
    }
}
