//! The workspaces, each in a folder of its own. This is the only file that names them.

mod annotate;
mod behaviors;
mod cast;
mod demonstrate;
mod drama;
mod levels;
mod rehearse;
mod scenes;
mod scores;
mod story;

use super::workspace::Workspace;

/// A new one of each, in the order of their tabs.
pub fn all() -> Vec<Box<dyn Workspace>> {
    vec![
        demonstrate::create(),
        annotate::create(),
        behaviors::create(),
        rehearse::create(),
        scores::create(),
        levels::create(),
        scenes::create(),
        cast::create(),
        story::create(),
        drama::create(),
    ]
}
