//! A cast on the stage, and the patterns that come with it.

pub mod patterns;
mod performance;

pub use performance::{CastPerformance, faults};
