//! Other programs' files and protocols.

pub mod microrts;
