//! Data that is derived from a project's documents for quick look-up: a trace's rows and lanes, a
//! library's script and warnings, and the results of its pins. Nothing here changes a document.

mod filter;
mod labels;
mod lanes;
mod library;
mod orders;
pub mod pin_reports;
mod trace;

pub use filter::{ActionFilter, Filter, Found};
pub use labels::Roster;
pub use lanes::{Bar, Lane, Lanes, Subject};
pub use library::Reading;
pub use trace::{Row, Study};
