//! The line protocol: a game sends a line of JSON and gets one back, to be played or to be recorded.

mod cast;
mod lines;
mod recording;
mod reply;
mod request;
mod session;

pub use cast::CastSession;
pub use lines::{MOST_LINE_BYTES, converse};
pub use recording::Recording;
pub use session::Session;
