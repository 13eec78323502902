//! One library on a run of levels, in any environment.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Attempt, Environment, Estimate, Keep, Stopped};
use crate::{
    game::workers::DynWorkers,
    library::{Id, Library},
    planner::RunCounts,
};

/// How one level ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct LevelScore {
    pub level: u64,
    /// `None` if the level was lost.
    pub score: Option<f64>,
    /// How long it took, in the game's unit.
    pub time: f64,
    /// Why it was lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelResults {
    pub levels: Vec<LevelScore>,
    /// How the library's behaviors and steps fared over all the levels.
    pub counts: BTreeMap<Id, RunCounts>,
}

/// Plays each level once. `on_game` is called after each, from any thread.
pub fn play_levels(
    environment: &dyn Environment,
    library: &Library,
    levels: Range<u64>,
    workers: &DynWorkers<'_>,
    on_game: &(dyn Fn() + Sync),
) -> Result<LevelResults, Stopped> {
    let library = Arc::new(library.for_shipping());
    let attempt = |level| Attempt { library: library.clone(), level, keeps: Keep::Counts };
    let attempts: Vec<Attempt> = levels.clone().map(attempt).collect();
    let mut results = LevelResults::default();
    for (level, result) in levels.zip(environment.play(&attempts, workers, on_game)?) {
        let problem = result.as_ref().err().map(ToString::to_string);
        let (score, played) = (result.as_ref().ok().map(|it| it.score), result.unwrap_or_default());
        results.levels.push(LevelScore { level, score, time: played.time, problem });
        for (id, counts) in played.counts {
            *results.counts.entry(id).or_default() += counts;
        }
    }
    Ok(results)
}

impl LevelScore {
    /// `None` if no level has a score.
    pub fn mean(levels: &[Self]) -> Option<Estimate> {
        Estimate::of(levels.iter().filter_map(|it| it.score))
    }

    /// The mean gain, over the levels that have a score in both.
    pub fn gain(levels: &[Self], earlier: &[Self]) -> Option<Estimate> {
        let earlier: BTreeMap<u64, _> = earlier.iter().map(|it| (it.level, it.score)).collect();
        Estimate::of(levels.iter().filter_map(|it| Some(it.score? - (*earlier.get(&it.level)?)?)))
    }

    /// Those that have a score, the lowest first.
    pub fn worst_first(levels: &[Self]) -> Vec<(&Self, f64)> {
        let mut scored: Vec<_> = levels.iter().filter_map(|it| Some((it, it.score?))).collect();
        scored.sort_by(|a, b| a.1.total_cmp(&b.1));
        scored
    }
}
