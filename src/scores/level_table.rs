//! The results on the levels of the stage or of an outside game, worked out once for the views.

use super::{Scores, StagePart};
use crate::environment::{Estimate, LevelScore};

pub struct LevelTable {
    /// `None` if no level has a score.
    pub score: Option<Estimate>,
    /// Since the rehearsal before.
    pub change: Option<Estimate>,
    /// The worst first.
    pub rows: Vec<LevelRow>,
    /// The levels that gave no score, each with the reason.
    pub lost: Vec<(u64, String)>,
    pub part: Option<StagePart>,
}

pub struct LevelRow {
    pub level: u64,
    pub score: f64,
    pub time: f64,
    /// `None` if the rehearsal before has no score for it.
    pub gain: Option<f64>,
}

impl LevelTable {
    /// `None` if no level was played.
    pub fn of(Scores { levels, earlier_levels, part, .. }: &Scores) -> Option<Self> {
        let row = |(it, score): (&LevelScore, f64)| {
            let earlier = earlier_levels.iter().find(|earlier| earlier.level == it.level);
            let gain = earlier.and_then(|earlier| Some(score - earlier.score?));
            LevelRow { level: it.level, score, time: it.time, gain }
        };
        let lost = levels.iter().filter(|it| it.score.is_none());
        (!levels.is_empty()).then(|| Self {
            score: LevelScore::mean(levels),
            change: LevelScore::gain(levels, earlier_levels),
            rows: LevelScore::worst_first(levels).into_iter().map(row).collect(),
            lost: lost.map(|it| (it.level, it.problem.clone().unwrap_or_default())).collect(),
            part: part.clone(),
        })
    }

    pub fn played(&self) -> usize {
        self.rows.len() + self.lost.len()
    }
}
