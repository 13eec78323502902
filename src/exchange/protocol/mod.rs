//! The line protocol: a game sends a line of JSON and gets one back, to be played or to be recorded.

mod lines;
mod recording;

pub use lines::{answer_every_line, converse};
pub use recording::Recording;
