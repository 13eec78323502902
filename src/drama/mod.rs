//! Declarative optimization-based drama management, and measures of the work that it saves an
//! author.
//!
//! An author's [`DramaFile`] is checked and compiled into a [`Drama`]. A [`Playthrough`] is one story so
//! far, and holds the rules. After each plot point a [`Policy`] picks an action or none: the
//! [`Search`], or a [`tree::Tree`] learned from it.

mod bits;
mod check;
mod compiled;
mod endings;
mod evaluation;
pub mod file;
mod formula;
pub mod leverage;
mod map;
mod ordering;
mod player;
mod playthrough;
mod rng;
mod search;
mod simulate;
pub mod tree;

pub use bits::PointSet;
pub use check::{DramaFinding, Subject, check};
pub use compiled::Drama;
pub use endings::{EndingShare, balance};
pub use evaluation::FeatureScore;
pub use file::DramaFile;
pub use map::RoomMap;
pub use playthrough::{ManagerChoice, Playthrough};
pub use search::{Search, SearchDecision};
pub use simulate::{Example, FinishedStory, Policy, Simulation};

pub use crate::game::workers::{Cancelled, Sequential, Subtask, Workers};
