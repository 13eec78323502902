//! The lines with which a game asks for levels to play, and gives their scores.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value as Json;

use crate::game::{Error, json};

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct LevelRequest {
    /// Asks for the next level.
    #[schemars(with = "Option<Empty>")]
    next: Option<IgnoredAny>,
    /// Ends the level.
    #[schemars(with = "Option<LevelResult>")]
    result: Option<Json>,
    /// Only to tell a tick that has other fields too.
    #[schemars(skip)]
    state: Option<IgnoredAny>,
}

#[derive(JsonSchema)]
struct Empty {}

#[derive(JsonSchema)]
pub(crate) struct LevelResult {
    /// More is better. Left out, meeting the top goal is the score.
    #[schemars(extend("type" = "number"))]
    pub score: Option<f64>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct LevelReply {
    /// The number from which the game builds the level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u64>,
    /// There are no more levels.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub done: bool,
}

impl LevelRequest {
    /// A line that cannot be read is left to the library's session, which says why. Ticks are most
    /// of the lines, and are not parsed here at all.
    pub fn read(line: &str) -> Self {
        if !line.contains("\"next\"") && !line.contains("\"result\"") {
            return Self::default();
        }
        // Infinity would otherwise be read as a very great score.
        serde_json::from_str(&json::finite(&line.replace("Infinity", "NaN").replace("-NaN", "NaN")))
            .unwrap_or_default()
    }

    pub fn asks_for_next(&self) -> bool {
        self.next.is_some() && self.state.is_none()
    }

    pub fn result(&self) -> Option<&Json> {
        self.result.as_ref().filter(|_| self.state.is_none())
    }

    /// The refusal of any other line between levels.
    pub fn no_level() -> Error {
        Error::new("no level is being played; ask for one with {\"next\": {}}")
    }
}

impl LevelResult {
    /// Read apart from its request, so that a bad one still ends its level.
    pub fn read(result: &Json) -> Result<Self, Error> {
        let fields = result.as_object().ok_or_else(|| {
            Error::new(format!("its \"result\" is {result}, and not an object with \"score\""))
        })?;
        let score = fields.get("score").map(|score| match score {
            Json::Null => Err(Error::new("its \"score\" is no number")),
            _ => score
                .as_f64()
                .ok_or_else(|| Error::new(format!("its \"score\" is {score}, which is no number"))),
        });
        Ok(Self { score: score.transpose()? })
    }
}

impl LevelReply {
    pub fn line(&self) -> Result<String, Error> {
        serde_json::to_string(self).map_err(Error::new)
    }
}
