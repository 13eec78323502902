//! Every integration test, in one binary so that it links once.

mod cast;
mod drama;
mod engines;
mod formats;
mod frozen;
mod headless;
#[cfg(feature = "ide")]
mod ide;
mod limits;
mod opening;
mod outside;
mod practice;
mod program;
mod recordings;
mod rts;
mod safety;
mod seeded;
mod speed;
mod stage;
mod story;
mod tables;
mod teach;
mod written;
