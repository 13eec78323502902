//! A rehearsal's results, worked out once for the views.

use super::{
    LevelTable,
    files::{Scores, fingerprint},
};
use crate::{
    environment::Coverage,
    library::Library,
    sandbox::rts::{Comparison, Played, Score},
};

pub struct ScoreTable {
    /// One for each map and opponent that met, one for each map and for each opponent, and one for
    /// all.
    cells: Vec<ScoreCell>,
    /// `None` for a grid.
    pub levels: Option<LevelTable>,
    pub coverage: Coverage,
    /// The library has changed since.
    pub is_stale: bool,
}

pub struct ScoreCell {
    /// `None` is all of them.
    map: Option<String>,
    opponent: Option<String>,
    pub score: Score,
    pub change: Option<Comparison>,
    /// The worst first. Among equals, those that ended better in the rehearsal before come first.
    pub games: Vec<Played>,
}

impl ScoreTable {
    pub fn of(scores: &Scores, library: &Library) -> Self {
        let games = &scores.results.games;
        let mut keys = std::collections::BTreeSet::new();
        for game in games {
            let (map, opponent) = (Some(&game.map), Some(&game.opponent));
            keys.extend([(map, opponent), (map, None), (None, opponent), (None, None)]);
        }
        let cell = |(map, opponent): (Option<&String>, Option<&String>)| {
            let is_own = |it: &&Played| {
                map.is_none_or(|map| *map == it.map)
                    && opponent.is_none_or(|name| *name == it.opponent)
            };
            let [mut own, earlier] = [games, &scores.earlier]
                .map(|games| games.iter().filter(is_own).cloned().collect::<Vec<_>>());
            let (score, change) = (Score::of(&own)?, Comparison::of(&own, &earlier));
            own.retain(|_| map.is_some() && opponent.is_some());
            own.sort_by_cached_key(|game| {
                let was = earlier
                    .iter()
                    .find(|was| was.is_rematch_of(game))
                    .map_or(game.result, |was| was.result);
                (std::cmp::Reverse(game.result as u8), was as u8)
            });
            Some(ScoreCell {
                map: map.cloned(),
                opponent: opponent.cloned(),
                score,
                change,
                games: own,
            })
        };
        Self {
            cells: keys.into_iter().filter_map(cell).collect(),
            levels: LevelTable::of(scores),
            coverage: Coverage::of(library, &scores.results.tallies),
            is_stale: scores.fingerprint != fingerprint(library),
        }
    }

    pub fn cell(&self, map: Option<&str>, opponent: Option<&str>) -> Option<&ScoreCell> {
        self.cells
            .iter()
            .find(|cell| cell.map.as_deref() == map && cell.opponent.as_deref() == opponent)
    }
}
