//! What a game embeds. All that is public here is promised for good, so each type hides the one that does the work.

mod actors;
mod cast;
mod drama;
mod explain;
mod level;
mod library;
mod recorder;
mod runtime;
mod saved;
mod story;

pub use actors::Actors;
pub use cast::{Cast, Troupe};
pub use drama::*;
pub use library::Library;
pub use recorder::{Annotated, Recorder};
pub use runtime::Runtime;
pub use story::*;

pub use crate::cast::{Beat, Happening, Outcome};
