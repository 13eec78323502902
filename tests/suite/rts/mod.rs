//! The RTS sandbox, and microRTS's files and protocol.

mod commands;
mod files;
pub mod fixtures;
mod fog;
mod lifting;
mod matches;
mod orders;
mod rules;
mod socket;
