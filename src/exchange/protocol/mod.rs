//! The line protocol: a game sends a line of JSON and gets one back, to be played or to be recorded.

mod lines;
mod recording;

pub use lines::{MOST_LINE_BYTES, converse};
pub use recording::Recording;
