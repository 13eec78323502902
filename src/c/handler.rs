//! The one trait through which the C functions call every kind of session.

use std::sync::{Arc, atomic::AtomicBool};

use crate::{
    drama::Sequential,
    embed::Speculation,
    game::Error,
    messages::{AgentsSession, CastSession, DramaSession, StorySession, TraceSession},
};

/// Answers the requests of one session.
pub trait RequestHandler: Send {
    fn respond(&mut self, request: &str, cancel: &AtomicBool) -> Result<String, Error>;

    /// Whether it answers `save` and `restore`.
    fn saves(&self) -> bool {
        true
    }

    /// The work that can be done ahead of time, if any. It is an error for all but a mediator.
    fn planning(&mut self) -> Result<Option<Arc<Speculation>>, &'static str> {
        Err("only a mediator thinks ahead")
    }
}

impl RequestHandler for AgentsSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }
}

impl RequestHandler for CastSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }
}

impl RequestHandler for DramaSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request, &Sequential)
    }
}

impl RequestHandler for StorySession {
    fn respond(&mut self, request: &str, cancel: &AtomicBool) -> Result<String, Error> {
        self.answer(request, cancel)
    }

    fn planning(&mut self) -> Result<Option<Arc<Speculation>>, &'static str> {
        Ok(self.speculation())
    }
}

impl RequestHandler for TraceSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }

    fn saves(&self) -> bool {
        false
    }
}
