//! The kinds of session, behind one face.

use std::sync::{Arc, atomic::AtomicBool};

use crate::{
    drama::Alone,
    embed::Speculation,
    game::Error,
    messages::{CastSession, DramaSession, Session, StorySession, TraceSession},
};

/// What a session does its work with.
pub trait Respondent: Send {
    fn respond(&mut self, request: &str, cancel: &AtomicBool) -> Result<String, Error>;

    /// Whether it answers `save` and `restore`.
    fn saves(&self) -> bool {
        true
    }

    /// The planning ahead that there is, if any. Only a mediator does not refuse.
    fn planning(&mut self) -> Result<Option<Arc<Speculation>>, &'static str> {
        Err("only a mediator thinks ahead")
    }
}

impl Respondent for Session {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }
}

impl Respondent for CastSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }
}

impl Respondent for DramaSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request, &Alone)
    }
}

impl Respondent for StorySession {
    fn respond(&mut self, request: &str, cancel: &AtomicBool) -> Result<String, Error> {
        self.answer(request, cancel)
    }

    fn planning(&mut self) -> Result<Option<Arc<Speculation>>, &'static str> {
        Ok(self.speculation())
    }
}

impl Respondent for TraceSession {
    fn respond(&mut self, request: &str, _: &AtomicBool) -> Result<String, Error> {
        self.answer(request)
    }

    fn saves(&self) -> bool {
        false
    }
}
