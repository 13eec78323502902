//! The stated limits, and damaged input to every parser.

mod damage;
mod findings;
mod inputs;
mod memory;
pub mod parsers;
mod refusals;
mod writing;
