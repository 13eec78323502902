use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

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
struct Request<'a> {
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

impl DramaSession {
    pub fn new(manager: DramaManager) -> Self {
        Self { manager, states: StateReader::default() }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn request_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <Request<'_> as schemars::JsonSchema>::json_schema(generator)
    }

    /// Neither line has a line break. A request that is refused changes nothing.
    pub fn answer(&mut self, line: &str, workers: &impl Workers) -> Result<String, Error> {
        let line = json::finite(line);
        self.respond(&line, workers).inspect_err(|_| _ = self.states.pass_over(&line))
    }

    fn respond(&mut self, line: &str, workers: &impl Workers) -> Result<String, Error> {
        let Request { happened, state, relent, restart, inspect, save, restore } =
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
                return Ok(json!({"saved": self.manager.save()}).to_string());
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
        let (mut reply, manager) = (json!(direction), &self.manager);
        reply["available"] = manager.available().collect();
        reply["denied"] = manager.denied().collect();
        if inspect.is_some() {
            reply["story"] = manager.happened().collect();
        }
        reply["status"] = json!(if manager.is_over() { "ended" } else { "running" });
        if let Some(quality) = manager.quality() {
            reply["quality"] = json!(quality);
        }
        Ok(reply.to_string())
    }

    /// The states of another story say nothing about this one's.
    fn begin(&mut self) -> DramaDirection {
        self.states = StateReader::default();
        DramaDirection::default()
    }
}
