//! Scores and practice, in the built-in games and over the line protocol.

mod boundaries;
mod built_in;
mod commands;
mod fixture;
mod search;
