//! Roles, motives, cues and collaboration: first in a bare game, then on the stage.

mod behaviors;
mod collaboration;
mod commands;
mod cues;
mod embedding;
mod faults;
mod fixture;
mod movies;
mod properties;
mod skipping;
mod speech;
