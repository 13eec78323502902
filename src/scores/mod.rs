//! Scoring and practising a project's library: where it plays, the files that are kept, their
//! totals, and the changes that practice proposes.

pub mod files;
mod level_table;
mod proposal;
mod question;
mod source;
mod stage_part;
mod subject;
mod table;

pub use files::{Grid, Scores};
pub use level_table::{LevelRow, LevelTable};
pub use proposal::Proposal;
pub use question::Question;
pub use source::{LevelSource, LevelStart};
pub use stage_part::StagePart;
pub use subject::{PinFiles, PracticeSubject};
pub use table::{ScoreCell, ScoreTable};
