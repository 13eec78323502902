//! Editing the selected trace, and keeping the library learned from it. The Annotate workspace and
//! the timeline both do this, so it belongs to neither.

mod commands;
mod relearning;
mod revising;
mod search;

use std::path::PathBuf;

pub use commands::AnnotationCommand;

use super::{context::CommandContext, model::Model};
use crate::index::FilterMatches;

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
    pub fn found(&self) -> Option<&FilterMatches> {
        self.search.found.as_ref()
    }
}

pub fn refresh(Model { annotation, selection, timeline, .. }: &mut Model) {
    if annotation.filtered != selection.trace {
        annotation.filtered.clone_from(&selection.trace);
        (annotation.search.filter, annotation.search.found) = Default::default();
        timeline.stop();
    }
}

pub fn advance(cx: &mut CommandContext<'_>, _: f32) {
    cx.learn_controls();
    revising::advance(cx);
    search::advance(cx);
    relearning::advance(cx);
}
