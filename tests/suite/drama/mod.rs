//! The drama manager and its leverage.

mod checking;
mod commands;
mod endings;
mod exclusions;
mod fixture;
mod managing;
mod rules;
mod search;
mod staging;
mod trees;
