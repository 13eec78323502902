//! What a view is given.

use super::JobResult;
use crate::{
    ide::{command::Outbox, model::Model, picture::ThumbnailCache},
    project::Job,
};

/// The model to read, and the way to ask for a change. Nothing can be changed through it.
pub struct ViewContext<'a, S = ()> {
    pub model: &'a Model,
    /// The state of the workspace that is being laid out, once that has added it.
    pub state: &'a S,
    pub thumbnails: &'a ThumbnailCache,
    pub out: &'a Outbox,
    pub jobs: &'a [Job<JobResult>],
    /// No dialog or text field has the keyboard.
    pub has_keys: bool,
}

impl<'a, S> ViewContext<'a, S> {
    pub fn with_state<T>(self, state: &'a T) -> ViewContext<'a, T> {
        let Self { model, thumbnails, out, jobs, has_keys, .. } = self;
        ViewContext { model, state, thumbnails, out, jobs, has_keys }
    }
}

// Deriving these would require the state itself to be `Copy`.
impl<S> Clone for ViewContext<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for ViewContext<'_, S> {}
