//! Editing the selected trace, and keeping the library learned from it. The Annotate workspace and
//! the timeline both do this, so it belongs to neither.

mod commands;
mod relearning;
mod revising;
mod search;

use std::path::PathBuf;

pub use commands::Command;

use super::{context::CommandContext, model::Model};
use crate::index::Found;

#[derive(Default)]
pub struct State {
    pub revising: revising::Revising,
    pub search: search::Search,
    pub relearning: relearning::Relearning,
    /// A trace that was played with keys is shown as it is stored, and not as orders.
    pub shows_keys: bool,
    /// The trace that the filter and the playback belong to.
    filtered: Option<PathBuf>,
}

impl State {
    /// `None` while every action is shown.
    pub fn found(&self) -> Option<&Found> {
        self.search.found.as_ref()
    }
}

pub fn refresh(Model { annotate, selection, timeline, .. }: &mut Model) {
    if annotate.filtered != selection.trace {
        annotate.filtered.clone_from(&selection.trace);
        (annotate.search.filter, annotate.search.found) = Default::default();
        timeline.stop();
    }
}

pub fn advance(app: &mut CommandContext<'_>, _: f32) {
    app.learn_controls();
    revising::advance(app);
    search::advance(app);
    relearning::advance(app);
}
