//! Other programs' files and protocols.

pub mod check;
pub mod drama;
pub mod export;
pub mod microrts;
pub mod pins;
pub mod protocol;
pub mod schema;
pub mod server;
pub mod story;
pub mod table;
