//! The core: the condition language, its files, learning, and running what was learned.

mod architecture;
mod bad_input;
mod calls;
pub mod fixture;
mod keys;
mod language;
mod libraries;
mod outline;
mod planner;
pub mod properties;
pub mod report;
pub mod script;
mod stories;
mod wording;
