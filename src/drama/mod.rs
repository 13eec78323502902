//! Declarative optimization-based drama management, and measures of the work that it saves an
//! author.
//!
//! An author's [`DramaFile`] is checked and compiled into a [`Drama`]. A [`Course`] is one story so
//! far, and holds the rules. After each plot point a [`Policy`] picks an action or none: the
//! [`Search`], or a [`tree::Tree`] learned from it.

mod bits;
mod check;
mod compiled;
mod evaluation;
pub mod file;
mod formula;
pub mod leverage;
mod map;
mod player;
mod playthrough;
mod rng;
mod search;
mod simulate;
pub mod tree;

pub use bits::Points;
pub use check::{Finding, Subject, check};
pub use compiled::Drama;
pub use evaluation::Score;
pub use file::DramaFile;
pub use map::Map;
pub use playthrough::{Choice, Course};
pub use search::{Search, Verdict};
pub use simulate::{Example, Policy, Simulation, Story};

pub use crate::game::workers::{Alone, Cancelled, Part, Workers};
