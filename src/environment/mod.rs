//! Games that can be played without a person: a level is begun from a seed, and ends with a score.
//! Scores, `rehearse` and practice use nothing else of a game.

mod coverage;
mod estimate;
mod levels;
mod outside;
mod rts;
mod stage;

use std::{collections::BTreeMap, sync::Arc};

pub use coverage::{Coverage, CoverageEntry};
pub use estimate::Estimate;
pub use levels::{LevelResults, LevelScore, play_levels};
pub use outside::{DEFAULT_PATIENCE, OutsideLevels};
pub use rts::{RtsLevel, RtsLevels};
pub use stage::StageLevels;

use crate::{
    game::{
        Call, Error,
        workers::{DynWorkers, Workers},
    },
    library::{Id, Library},
    planner::{Actors, RunCounts, WatchLevel},
    trace::Entry,
};

/// Levels are numbered below this, since many engines take seeds of 31 bits.
pub const LEVEL_LIMIT: u64 = 1 << 31;

pub trait Environment: Sync {
    /// Plays every attempt, and returns the results in their order. A result depends on its attempt
    /// alone, and is an error if that level was lost. `on_game` is called after each, from any
    /// thread.
    fn play(
        &self,
        attempts: &[Attempt],
        workers: &DynWorkers<'_>,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped>;

    /// A level as the author would know it.
    fn level_name(&self, level: u64) -> String {
        format!("level {level}")
    }
}

/// One library on one level.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub library: Arc<Library>,
    /// Also seeds the library's own choices.
    pub level: u64,
    pub keeps: Keep,
}

/// What is kept of a game beside its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Counts,
    Recording,
}

/// What came of an attempt.
#[derive(Clone, Debug, Default)]
pub struct Playthrough {
    /// More is better.
    pub score: f64,
    /// How long it took, in the game's unit.
    pub time: f64,
    /// How its behaviors and steps fared.
    pub counts: BTreeMap<Id, RunCounts>,
    pub recording: Option<Recording>,
}

/// The moments of a game, and whom the library played in it.
#[derive(Clone, Debug)]
pub struct Recording {
    pub goal: Call,
    pub actors: Actors,
    pub entries: Vec<Entry>,
}

/// Why no more levels can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the game has gone away")]
    GameGone,
}

impl Keep {
    pub fn watch_level(self) -> WatchLevel {
        if self == Self::Counts { WatchLevel::Counts } else { WatchLevel::Nothing }
    }
}

/// The score of a level that gives none: 0 if the goal was not met, and otherwise between 0.5 and
/// 1, the more the sooner.
fn score_by_goal(met_after: Option<f64>) -> f64 {
    met_after.map_or(0.0, |time| 0.5 + 0.5 * USUAL_TIME / (USUAL_TIME + time.max(0.0)))
}

/// The time that scores 0.75 in [`score_by_goal`]. It is the same for every library of a game, so
/// that their scores can be compared.
const USUAL_TIME: f64 = 200.0;

/// [`Environment::play`] for a game that runs in this process.
fn play_on_workers(
    attempts: &[Attempt],
    workers: &DynWorkers<'_>,
    on_game: &(dyn Fn() + Sync),
    play: &(dyn Fn(&Attempt) -> Result<Playthrough, Error> + Sync),
) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
    let results = workers.map(attempts.len(), |index| {
        let result = (!workers.is_cancelled()).then(|| play(&attempts[index]));
        result.inspect(|_| on_game())
    });
    results.into_iter().collect::<Option<_>>().ok_or(Stopped::Cancelled)
}
