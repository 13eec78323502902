//! The drama manager's search: expectimax over its own choices and the player's plot points.
//!
//! A few random walks estimate the size of the tree. If it may fit the budget, it is searched
//! exactly. Otherwise the choices are compared in rounds. Each round drops the worse half, and
//! searches the rest as deep as their share of the budget allows, with rollouts below. The result
//! depends only on the story and the budget.
//!
//! Rollouts without a manager would undervalue a choice that pays only when it is followed up. So
//! the search first warms up: it plays stories on a small budget, learns a tree from them to manage
//! the rollouts, and repeats. If the balance of endings counts, it also tunes its [`steering`].

mod exact;
mod rollouts;
mod steering;

use exact::{ExactSearch, NODE_STEPS};
use rollouts::{Rollouts, SAMPLES};
use steering::{Payoff, Steering};

use super::{
    Cancelled, Drama, ManagerChoice, Playthrough, Simulation, Subtask, Workers, rng::SplitMix64,
    tree::Ranking,
};

/// The number of random walks that estimate the tree's size.
const PROBES: usize = 6;
/// With fewer rollouts from each leaf, the best of several choices is mostly the luckiest.
const FEWEST_SAMPLES: usize = 16;
/// A smaller gain than this is rounding error, and the manager does not act for it.
const MIN_GAIN: f64 = 1e-9;
/// The quality that an estimate gains for each nat of entropy left to the player. Among choices
/// that are about as good, the manager would otherwise drive every player down the same few
/// stories.
const ENTROPY_BONUS: f64 = 0.002;

const WARM_UP_ROUNDS: u64 = 3;
const WARM_UP_BUDGET: u64 = 2000;
const WARM_UP_DECISIONS: u64 = 6000;
/// How often the warm-up takes a random legal choice, so that the tree also learns the stories that
/// follow worse choices.
const EXPLORATION: f64 = 0.2;
/// The quality per story that a split of the rollout tree must add.
const SPLIT_PRICE: f32 = 2e-5;
/// The stories that each setting of the steering is tried on.
const TUNING_STORIES: u64 = 600;
/// The first change to an ending's bonus, before the last round of the warm-up and after it.
const TUNING_STEPS: [f64; 2] = [0.02, 0.005];

/// Chooses the manager's actions by expectimax, within a budget for each decision.
#[derive(Clone, Debug)]
pub struct Search {
    budget: u64,
    rollouts: Rollouts,
    steering: Steering,
}

/// The search's choice in one story, with its estimates.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchDecision {
    pub choice: ManagerChoice,
    /// The quality that it expects, with any bonus for the ending.
    pub value: f64,
    pub is_exact: bool,
    /// Each legal choice, and what it expects to gain by it over [`Playthrough::least`].
    pub gains: Vec<(ManagerChoice, f32)>,
}

/// The tree at one depth below a choice, as the probes saw it.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Stories in which the player is to move.
    stories: f64,
    /// The steps that one ending of each takes in all.
    steps: f64,
}

/// A legal choice, and what is known of it so far.
struct Candidate {
    choice: ManagerChoice,
    course: Playthrough,
    value: f64,
    gain: f64,
}

impl Candidate {
    /// Its estimated value, and a little for the entropy of the player's next plot point.
    fn merit(&self, drama: &Drama) -> f64 {
        let odds = drama.file().player.odds(drama, &self.course);
        self.value
            - ENTROPY_BONUS
                * odds.map(|(_, probability)| probability * probability.ln()).sum::<f64>()
    }
}

impl Search {
    pub const DEFAULT_BUDGET: u64 = 30_000;

    /// `budget` is roughly the number of plot points that one decision may play out. This runs the
    /// warm-up, which takes about as long as a thousand decisions, or ten times that if
    /// the endings are to be balanced.
    pub fn new(drama: &Drama, budget: u64, workers: &impl Workers) -> Result<Self, Cancelled> {
        let mut search = Self {
            budget: budget.min(WARM_UP_BUDGET),
            rollouts: Rollouts::new(drama),
            steering: Steering::default(),
        };
        let stories = (budget / 5).min(WARM_UP_DECISIONS) / drama.points.len().max(10) as u64;
        let mut rng = SplitMix64::new(0, 1);
        let is_steered = drama.balance_weight() > 0.0;
        let parts = WARM_UP_ROUNDS as usize + if is_steered { TUNING_STEPS.len() } else { 0 };
        let mut done = 0;
        let mut next_part = || {
            done += 1;
            Subtask::nth(workers, done - 1, parts)
        };
        for round in 0..WARM_UP_ROUNDS {
            let stray =
                |_: &Playthrough, SearchDecision { choice, gains, .. }: &SearchDecision| match rng
                    .fraction()
                    < EXPLORATION
                {
                    true => gains[rng.below(gains.len())].0,
                    false => *choice,
                };
            // An unusual seed, so that the stories that are measured later differ from those of the
            // warm-up.
            let simulation = Simulation {
                doing: "Rehearsing",
                ..Simulation::new(drama, stories, 0x5eed << 48 | round)
            };
            let (_, examples) = simulation.examples_along(&search, stray, &next_part())?;
            search.rollouts.guide =
                Ranking::learn(drama, &examples).cut(SPLIT_PRICE * stories as f32).0;
            if is_steered && round > 0 {
                let stories = 0..TUNING_STORIES.min(budget / 2);
                let trial = Simulation { stories, doing: "Balancing the endings", ..simulation };
                search.tune_steering(&trial, TUNING_STEPS[round as usize - 1], &next_part())?;
            }
        }
        Ok(search.with_budget(budget))
    }

    /// The same search with another budget, without warming up again.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Chooses an action in a story that is not over.
    pub fn decide(
        &self,
        drama: &Drama,
        course: &Playthrough,
        workers: &impl Workers,
    ) -> Result<SearchDecision, Cancelled> {
        let least = course.least_intrusive(drama);
        let candidate = |choice| {
            let mut course = course.clone();
            course.take(drama, choice);
            Candidate { choice, course, value: 0.0, gain: 0.0 }
        };
        // The least intrusive choice comes first, as the baseline for the others.
        let others = course.legal(drama).filter(|choice| *choice != least);
        let mut candidates: Vec<Candidate> =
            [least].into_iter().chain(others).map(candidate).collect();
        let mut rng = SplitMix64::new(course.key(drama).0, 0);
        let levels = probe(drama, &candidates, &mut rng);
        let payoff = &self.steering.payoff(drama, course);
        let is_exact = self.solve_exactly(drama, payoff, &mut candidates, &levels, workers);
        let finalists = match is_exact {
            true => (0..candidates.len()).collect(),
            false => {
                self.compare(drama, payoff, &mut candidates, &levels, rng.below(SAMPLES), workers)
            }
        };
        workers.check_cancelled()?;
        for candidate in &mut candidates[1..] {
            candidate.gain -= self.steering.restraint;
        }
        let best = finalists.into_iter().map(|index| &candidates[index]);
        let best =
            best.fold(
                &candidates[0],
                |best, other| {
                    if other.gain > best.gain + MIN_GAIN { other } else { best }
                },
            );
        let gains =
            candidates.iter().map(|candidate| (candidate.choice, candidate.gain as f32)).collect();
        Ok(SearchDecision { choice: best.choice, value: best.value, is_exact, gains })
    }

    /// Finds the exact values, if it can within half the budget.
    fn solve_exactly(
        &self,
        drama: &Drama,
        payoff: &Payoff,
        candidates: &mut [Candidate],
        levels: &[Level],
        workers: &impl Workers,
    ) -> bool {
        let share = self.budget / 2 / candidates.len() as u64;
        // The exponent allows for the cache, which saves more in a larger tree.
        let stories: f64 = levels.iter().map(|level| level.stories).sum();
        if stories.powf(0.8) * NODE_STEPS as f64 > share as f64 {
            return false;
        }
        // Each candidate has its own cache, since what fits the budget must not depend on which
        // thread ran first.
        let value = |index: usize| {
            ExactSearch::new(drama, payoff, workers, share).players_turn(&candidates[index].course)
        };
        let values: Option<Vec<f64>> = workers.map(candidates.len(), value).into_iter().collect();
        let Some(values) = values else { return false };
        for (candidate, value) in candidates.iter_mut().zip(&values) {
            (candidate.value, candidate.gain) = (*value, value - values[0]);
        }
        true
    }

    /// Estimates the values by successive halving. Returns the candidates that lasted to the end.
    fn compare(
        &self,
        drama: &Drama,
        payoff: &Payoff,
        candidates: &mut [Candidate],
        levels: &[Level],
        mut first: usize,
        workers: &impl Workers,
    ) -> Vec<usize> {
        let rounds = (candidates.len().max(3) - 1).ilog2();
        let mut field: Vec<usize> = (0..candidates.len()).collect();
        let (mut last_depth, mut pooled) = (0, 0);
        for round in 1..=rounds {
            let share = self.budget as f64 / f64::from(rounds) / field.len() as f64;
            let samples = |depth: usize| (share / levels[depth].steps.max(1.0)) as usize;
            let depth = (1..levels.len())
                .take_while(|depth| samples(*depth) >= FEWEST_SAMPLES)
                .last()
                .unwrap_or(0);
            let samples = samples(depth).clamp(1, SAMPLES);
            let sampled =
                SampledSearch { drama, payoff, rollouts: &self.rollouts, samples, workers };
            let values = workers.map(field.len(), |at| {
                sampled.players_turn(&candidates[field[at]].course, depth, first)
            });
            // Values from different depths are not pooled, since deeper ones include more of the
            // manager's help.
            pooled = if depth == last_depth { pooled + samples } else { samples };
            for (index, value) in field.iter().zip(values) {
                candidates[*index].value +=
                    (value - candidates[*index].value) * samples as f64 / pooled as f64;
                candidates[*index].gain =
                    candidates[*index].merit(drama) - candidates[0].merit(drama);
            }
            (last_depth, first) = (depth, first + samples.next_multiple_of(FEWEST_SAMPLES));
            if round < rounds {
                field[1..].sort_by(|a, b| candidates[*b].gain.total_cmp(&candidates[*a].gain));
                field.truncate(1 + field.len() / 2);
            }
        }
        field
    }
}

/// Knuth's estimate of the tree below one candidate, level by level.
fn probe(drama: &Drama, candidates: &[Candidate], rng: &mut SplitMix64) -> Vec<Level> {
    let mut levels: Vec<Level> = Vec::new();
    for _ in 0..PROBES {
        let mut course = candidates[rng.below(candidates.len())].course.clone();
        let mut widths = vec![1.0];
        while let Some(point) = rng.pick(course.next().iter().map(|point| (point, 1.0))) {
            let width = widths[widths.len() - 1] * course.next().len() as f64;
            course.happen(drama, point);
            let legal: Vec<ManagerChoice> = course.legal(drama).collect();
            if !legal.is_empty() {
                widths.push(width * legal.len() as f64);
                course.take(drama, legal[rng.below(legal.len())]);
            }
        }
        levels.resize(levels.len().max(widths.len()), Level::default());
        for (depth, (level, width)) in levels.iter_mut().zip(&widths).enumerate() {
            level.stories += width / PROBES as f64;
            level.steps += width * (widths.len() - depth) as f64 / PROBES as f64;
        }
    }
    levels
}

/// Expectimax to a fixed depth, with rollouts below it.
struct SampledSearch<'a, W> {
    drama: &'a Drama,
    payoff: &'a Payoff,
    rollouts: &'a Rollouts,
    samples: usize,
    workers: &'a W,
}

impl<W: Workers> SampledSearch<'_, W> {
    /// `depth` is the number of the manager's further decisions to search, and `first` the first
    /// sample to use.
    fn players_turn(&self, course: &Playthrough, depth: usize, first: usize) -> f64 {
        let drama = self.drama;
        if self.workers.is_cancelled() {
            return 0.0;
        }
        if depth == 0 {
            return self.rollouts.mean(drama, self.payoff, course, first, self.samples);
        }
        let outcome = |point: usize| {
            let mut course = course.clone();
            course.happen(drama, point);
            let value = |choice| {
                let mut course = course.clone();
                course.take(drama, choice);
                self.players_turn(&course, depth - 1, first + point * self.samples)
            };
            course
                .legal(drama)
                .map(value)
                .reduce(f64::max)
                .unwrap_or_else(|| self.payoff.of(drama, &course))
        };
        drama
            .file()
            .player
            .odds(drama, course)
            .map(|(point, probability)| probability * outcome(point))
            .sum()
    }
}
