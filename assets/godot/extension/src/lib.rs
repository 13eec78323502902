//! The native part of the Godot add-on: reading the scene's entities, running a library, and
//! writing a trace's lines. The nodes that a game uses are GDScript, in `addons/playact`.

mod scene;
mod session;
mod space;
mod values;
mod writer;

use godot::prelude::*;

struct Playact;

#[gdextension]
unsafe impl ExtensionLibrary for Playact {}

/// GDScript has no exceptions, so a call that can fail returns its error, or an empty string.
fn error_text(result: Result<(), playact::Error>) -> GString {
    result.err().map(|error| GString::from(&error.to_string())).unwrap_or_default()
}
