//! Reads casts, stories and dramas from disk, with the files that they name.

pub mod cast;
pub mod drama;
pub mod sample_stories;
pub mod story;
