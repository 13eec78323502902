//! Other programs' files and protocols.

pub mod check;
pub mod export;
pub mod microrts;
pub mod protocol;
pub mod server;
