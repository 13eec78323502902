//! Hands out fresh levels, counts the games, and keeps what they show about the scores.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Settings, tweak::Variant};
use crate::{
    environment::{Attempt, Environment, Estimate, Keep, LEVEL_LIMIT, Playthrough, Stopped},
    game::{Error, stable_hash, workers::DynWorkers},
    library::Id,
    planner::RunCounts,
};

/// Practice's levels lie above this, apart from the low ones on which a library is scored.
const FIRST_LEVEL: u64 = 1 << 20;
/// How many of the latest games [`Progress::score`] is the mean of.
const RECENT: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub played: usize,
    /// The mean of the latest games of the best library so far.
    pub score: Option<f64>,
}

/// A level that gave no score.
#[derive(Clone, Debug, PartialEq)]
pub struct LostLevel {
    pub name: String,
    pub problem: Error,
}

pub(super) struct Games<'a> {
    pub workers: &'a DynWorkers<'a>,
    environment: &'a dyn Environment,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    budget: usize,
    played: AtomicUsize,
    next_level: u64,
    scores: Vec<f64>,
    /// Those of them that the best library of their time made.
    best_scores: Vec<f64>,
    lost: Vec<LostLevel>,
}

impl<'a> Games<'a> {
    pub fn new(
        environment: &'a dyn Environment,
        settings: Settings,
        workers: &'a DynWorkers<'a>,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Self {
        let next_level = FIRST_LEVEL + stable_hash(&settings.seed.to_string()) % (LEVEL_LIMIT / 4);
        let (played, scores, best_scores, lost) = Default::default();
        Self {
            workers,
            environment,
            on_progress,
            budget: settings.games,
            played,
            next_level,
            scores,
            best_scores,
            lost,
        }
    }

    pub fn played(&self) -> usize {
        self.played.load(Ordering::Relaxed)
    }

    pub fn left(&self) -> usize {
        self.budget.saturating_sub(self.played())
    }

    pub fn into_lost(self) -> Vec<LostLevel> {
        self.lost
    }

    /// How widely scores vary, in the game's own unit. It is 1 for a game that is won and lost
    /// equally often.
    pub fn range(&self) -> f64 {
        Estimate::of(self.scores.iter().copied()).map_or(0.0, |all| 2.0 * all.deviation())
    }

    /// Levels that have not been played.
    pub fn fresh_levels(&mut self, count: usize) -> Range<u64> {
        self.next_level += count as u64;
        self.next_level - count as u64..self.next_level
    }

    /// Plays the library as it is, and returns the behaviors and steps that ran.
    pub fn open(
        &mut self,
        base: &Variant,
        count: usize,
    ) -> Result<BTreeMap<Id, RunCounts>, Stopped> {
        let games: Vec<_> = self.fresh_levels(count).map(|level| (base, level)).collect();
        Ok(self
            .play(&games, base, Keep::Counts)?
            .into_iter()
            .flatten()
            .flat_map(|it| it.counts)
            .collect())
    }

    /// `None` for a level that was lost. Only the games of `best` count toward the progress.
    pub fn scores(
        &mut self,
        games: &[(&Variant, u64)],
        best: &Variant,
    ) -> Result<Vec<Option<f64>>, Stopped> {
        Ok(self.play(games, best, Keep::Nothing)?.into_iter().map(|it| Some(it?.score)).collect())
    }

    fn play(
        &mut self,
        games: &[(&Variant, u64)],
        best: &Variant,
        keeps: Keep,
    ) -> Result<Vec<Option<Playthrough>>, Stopped> {
        let attempt = |(variant, level): &(&Variant, u64)| Attempt {
            library: variant.played.clone(),
            level: *level,
            keeps,
        };
        let attempts: Vec<Attempt> = games.iter().map(attempt).collect();
        let score =
            Estimate::of(self.best_scores.iter().rev().take(RECENT).copied()).map(|it| it.mean);
        let on_game = || {
            (self.on_progress)(Progress {
                played: self.played.fetch_add(1, Ordering::Relaxed) + 1,
                score,
            })
        };
        let results = self.environment.play(&attempts, self.workers, &on_game)?;
        for (result, attempt) in results.iter().zip(&attempts) {
            match result {
                Ok(played) => {
                    self.scores.push(played.score);
                    self.best_scores.extend(
                        Arc::ptr_eq(&attempt.library, &best.played).then_some(played.score),
                    );
                }
                Err(problem) => {
                    let name = self.environment.level_name(attempt.level);
                    self.lost.push(LostLevel { name, problem: problem.clone() });
                }
            }
        }
        Ok(results.into_iter().map(Result::ok).collect())
    }
}
