//! Other programs' files and protocols.

pub mod cast;
pub mod check;
pub mod drama;
pub mod export;
pub mod http;
pub mod microrts;
pub mod pins;
pub mod protocol;
pub mod schema;
pub mod server;
pub mod story;
pub mod table;
