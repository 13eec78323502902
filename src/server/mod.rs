//! The transports of the line protocol: a game sends a line of JSON and gets one back, over a pipe
//! or TCP.

pub mod http;
mod lines;
mod recording;
mod shared_story;
pub mod story;
mod tcp;

pub use lines::{answer_every_line, converse};
pub use recording::RecordingSession;
pub use shared_story::SharedStory;
pub use tcp::{STACK_BYTES, Server, connect};
