//! Data that is derived from a project's documents for quick look-up: a trace's rows and lanes, a
//! library's script and warnings, and the results of its pins. Nothing here changes a document.

mod filter;
mod labels;
mod lanes;
mod library;
mod marks;
mod orders;
pub mod pin_reports;
mod taught;
mod trace;

pub use filter::{ActionCategory, FilterMatches, TraceFilter};
pub use labels::EntityLabels;
pub use lanes::{Bar, BarSubject, Lane, Lanes};
pub use library::LibraryIndex;
pub use marks::Mark;
pub use taught::StepMoment;
pub use trace::{ActionRow, TraceIndex};
