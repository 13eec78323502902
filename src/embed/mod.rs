//! The public API: what a game embeds. Programs that follow its documentation must keep working, so
//! each type wraps the one that does the work, which is then free to change.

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
