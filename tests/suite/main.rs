//! Every integration test, in one binary so that it links once.

mod cast;
mod drama;
#[cfg(feature = "ide")]
mod ide;
mod outside;
mod rts;
mod stage;
mod story;
mod teach;
