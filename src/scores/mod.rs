//! Scoring a library on a grid of maps by opponents: the files that are kept, and their totals.

pub mod files;
mod table;

pub use files::{Grid, Scores};
pub use table::{ScoreCell, ScoreTable};
