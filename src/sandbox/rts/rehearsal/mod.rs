//! Many games of one player, to see how it fares. They run on the caller's rayon pool, and each
//! depends on its own seed alone, so the results are the same on any number of threads.

mod per_thread;
mod score;

use std::{collections::BTreeMap, ops::Range};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use score::{Comparison, Score};

use self::per_thread::PerThreadLibraries;
use super::{AGENT, Map, Match, MatchResult, Player, Side};
use crate::{
    game::Error,
    library::{Id, Library, Outcome},
    planner::{RunCounts, WatchLevel},
};

/// A player with the name that results give it.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub player: Player,
}

/// How a game ended for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Finish {
    Win,
    Draw,
    Loss,
}

impl Finish {
    pub fn of(verdict: MatchResult, side: Side) -> Self {
        match verdict {
            MatchResult::Won(winner) if winner == side => Self::Win,
            MatchResult::Won(_) => Self::Loss,
            MatchResult::Draw => Self::Draw,
        }
    }

    pub fn score(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.5,
            Self::Loss => 0.0,
        }
    }
}

/// One game of a rehearsal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Played {
    pub map: String,
    pub opponent: String,
    #[schemars(range(max = 1))]
    pub side: Side,
    pub seed: u64,
    pub result: Finish,
    pub cycles: i32,
}

/// What came of a rehearsal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Results {
    pub games: Vec<Played>,
    /// For a library, how its behaviors and steps fared over all the games.
    pub tallies: BTreeMap<Id, RunCounts>,
}

/// Every map, opponent, side and seed, in that order.
#[derive(Clone, Debug)]
pub struct Rehearsal {
    pub maps: Vec<Map>,
    pub opponents: Vec<Entrant>,
    pub seeds: Range<u64>,
}

#[derive(Clone, Copy)]
struct GameSetup<'a> {
    map: &'a Map,
    /// Its index among the opponents.
    opponent: usize,
    side: Side,
    seed: u64,
}

/// The player and all its opponents.
struct Lineup {
    player: PerThreadLibraries,
    opponents: Vec<PerThreadLibraries>,
}

impl Lineup {
    fn start(
        &self,
        GameSetup { map, opponent, side, seed }: GameSetup<'_>,
    ) -> Result<Match, Error> {
        Match::between(
            map,
            self.player.for_this_thread(),
            side,
            self.opponents[opponent].for_this_thread(),
            seed,
        )
    }
}

impl Rehearsal {
    fn setups(&self) -> impl Iterator<Item = GameSetup<'_>> {
        let pairs = self
            .maps
            .iter()
            .flat_map(|map| (0..self.opponents.len()).map(move |opponent| (map, opponent)));
        let seated = pairs.flat_map(|(map, opponent)| [0, 1].map(|side| (map, opponent, side)));
        seated.flat_map(|(map, opponent, side)| {
            self.seeds.clone().map(move |seed| GameSetup { map, opponent, side, seed })
        })
    }

    fn lineup(&self, player: &Player) -> Lineup {
        let opponents = self
            .opponents
            .iter()
            .map(|opponent| PerThreadLibraries::of(&opponent.player))
            .collect();
        Lineup { player: PerThreadLibraries::of(player), opponents }
    }

    /// How many games [`Self::run`] plays.
    pub fn games(&self) -> usize {
        self.setups().count()
    }

    /// How many games [`Self::try_behaviors`] plays.
    pub fn trials(&self, library: &Library) -> usize {
        self.games() * top_behaviors(library).len()
    }

    /// Plays every game. `check_cancelled` is called after each, from any thread, and cancels the rest by
    /// returning false.
    pub fn run(
        &self,
        player: &Player,
        check_cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Vec<Played>, Error> {
        self.run_watching(player, WatchLevel::Nothing, check_cancelled).map(|results| results.games)
    }

    /// As [`Self::run`], and counts what a library's behaviors do.
    pub fn run_counting(
        &self,
        player: &Player,
        check_cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Results, Error> {
        self.run_watching(player, WatchLevel::Counts, check_cancelled)
    }

    fn run_watching(
        &self,
        player: &Player,
        watch: WatchLevel,
        check_cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Results, Error> {
        let lineup = self.lineup(player);
        let ends = each(self.setups().collect(), check_cancelled, |setup| {
            let mut game = lineup.start(setup)?;
            let GameSetup { map, opponent, side, seed } = setup;
            if let Some(planner) = game.seat_mut(side).planner_mut() {
                planner.watch(watch);
            }
            let (result, cycles) = (Finish::of(game.run(), side), game.world().time());
            let opponent = self.opponents[opponent].name.clone();
            let played = Played { map: map.name.clone(), opponent, side, seed, result, cycles };
            Ok((
                played,
                game.seat(side)
                    .planner()
                    .map(|planner| planner.run_counts().clone())
                    .unwrap_or_default(),
            ))
        })?;
        let mut results = Results::default();
        for (played, tallies) in ends {
            results.games.push(played);
            for (id, tally) in tallies {
                *results.tallies.entry(id).or_default() += tally;
            }
        }
        Ok(results)
    }

    /// Plays every game once with each of a library's behaviors for its top goal, and returns how
    /// those and the behaviors below them fared, for [`Library::remember`]. `check_cancelled` is as for
    /// [`Self::run`].
    pub fn try_behaviors(
        &self,
        library: &Library,
        check_cancelled: impl Fn() -> bool + Sync,
    ) -> Result<Vec<Outcome>, Error> {
        let (lineup, behaviors) =
            (self.lineup(&Player::Library(library.for_shipping().into())), top_behaviors(library));
        let trials = self
            .setups()
            .flat_map(|setup| behaviors.iter().map(move |behavior| (setup, *behavior)));
        let outcomes = each(trials.collect(), check_cancelled, |(setup, behavior)| {
            let mut game = lineup.start(setup)?;
            if let Some(planner) = game.seat_mut(setup.side).planner_mut() {
                planner.keep_outcomes();
                planner.force(AGENT, behavior)?;
            }
            let score = Finish::of(game.run(), setup.side).score();
            let planner = game.seat_mut(setup.side).planner_mut();
            let mut outcomes =
                planner.map(|planner| planner.take_outcomes(score)).unwrap_or_default();
            // The top behavior is scored by the game's result, even if it failed along the way.
            for outcome in outcomes.iter_mut().filter(|outcome| outcome.behavior == behavior) {
                outcome.score = score * f64::from(outcome.runs);
            }
            Ok(outcomes)
        })?;
        Ok(outcomes.concat())
    }
}

fn top_behaviors(library: &Library) -> Vec<Id> {
    let top = library.top.clone().or_else(|| library.game.root_goal()).map(|top| top.name);
    let behaviors = library.edited_behaviors().into_iter();
    behaviors
        .filter(|behavior| Some(&behavior.goal) == top.as_ref())
        .map(|behavior| behavior.id)
        .collect()
}

fn each<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    check_cancelled: impl Fn() -> bool + Sync,
    work: impl Fn(Job) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    let checked = |job| {
        work(job).and_then(|done| {
            check_cancelled().then_some(done).ok_or_else(|| Error::new("it was cancelled"))
        })
    };
    // Games differ much in length, so each is a task of its own.
    jobs.into_par_iter().with_max_len(1).map(checked).collect()
}
