//! What a game asks and is answered, in JSON. The line protocol and the C interface both carry
//! these messages.

mod agents;
mod cast;
mod drama;
#[cfg(feature = "cli")]
mod level;
mod refused;
mod reply;
mod story;
mod trace;

use serde::Deserialize;

pub use agents::AgentsSession;
pub use cast::CastSession;
pub use drama::DramaSession;
#[cfg(feature = "cli")]
pub use reply::refusal;
pub use story::StorySession;
pub use trace::TraceSession;

#[cfg(feature = "cli")]
pub(crate) use self::{
    agents::{AgentsAnswer, AgentsDecision},
    cast::CastAnswer,
    drama::DramaAnswer,
    level::{LevelReply, LevelRequest, LevelResult},
    reply::{OrderedMap, Reply, WireId},
    story::{StoryAnswer, TurnAnswer},
};
use crate::game::{Error, json};

/// A request without what may surround it. Some runtimes, .NET among them, begin a stream with a
/// byte-order mark.
pub fn trimmed(line: &str) -> Result<&str, Error> {
    match json::without_bom(line).trim_end() {
        "" => Err(Error::new("the line is empty")),
        line if line.trim_start().starts_with('{') => Ok(line),
        _ => Err(Error::new("the line is not a JSON object, which starts with {")),
    }
}

fn read<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, Error> {
    serde_json::from_str(line).map_err(|error| match error.line() {
        // Only the C interface lets a request have line breaks.
        2.. => json::located(&error, 1),
        _ => json::unlocated(&error).at(format!("column {}", error.column())),
    })
}

/// The one request of a line. `none` is the error for a line that has none.
fn only<T>(mut requests: impl Iterator<Item = T>, none: &str) -> Result<T, Error> {
    match (requests.next(), requests.next()) {
        (Some(only), None) => Ok(only),
        (Some(_), Some(_)) => {
            Err(Error::new("the line holds several requests; give each a line of its own"))
        }
        (None, _) => Err(Error::new(none)),
    }
}
