//! What a view is given.

use super::Finished;
use crate::{
    ide::{command::Outbox, model::Model, picture::Gallery},
    project::Job,
};

/// The model to read, and the way to ask for a change. Nothing can be changed through it.
pub struct Desk<'a, S = ()> {
    pub model: &'a Model,
    /// The state of the workspace that is being laid out, once that has added it.
    pub state: &'a S,
    pub gallery: &'a Gallery,
    pub out: &'a Outbox,
    pub jobs: &'a [Job<Finished>],
    /// No dialog or text field has the keyboard.
    pub has_keys: bool,
}

impl<'a, S> Desk<'a, S> {
    pub fn with_state<T>(self, state: &'a T) -> Desk<'a, T> {
        let Self { model, gallery, out, jobs, has_keys, .. } = self;
        Desk { model, state, gallery, out, jobs, has_keys }
    }
}

// Deriving these would require the state itself to be `Copy`.
impl<S> Clone for Desk<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Desk<'_, S> {}
