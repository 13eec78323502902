use rustc_hash::FxHashMap;

use super::steering::Payoff;
use crate::drama::{Drama, Playthrough, Workers, rng::StateHash};

/// The cost of one node of the exact search, in steps of a rollout.
pub(super) const NODE_STEPS: u64 = 4;
/// About 200 MB. Beyond this, values are recomputed instead of cached.
const MAX_CACHED: usize = 4_000_000;

/// Expectimax to the end of the story, with a cache of the values of the stories that it has met.
pub(super) struct ExactSearch<'a, W> {
    drama: &'a Drama,
    payoff: &'a Payoff,
    workers: &'a W,
    steps_left: u64,
    /// Values without the manipulation so far, which lets more stories share one.
    cache: FxHashMap<StateHash, f64>,
}

impl<'a, W: Workers> ExactSearch<'a, W> {
    pub fn new(drama: &'a Drama, payoff: &'a Payoff, workers: &'a W, budget: u64) -> Self {
        Self { drama, payoff, workers, steps_left: budget, cache: FxHashMap::default() }
    }

    /// The value of a story in which the player is to move; `None` if the budget ran out or the
    /// work was cancelled.
    pub fn players_turn(&mut self, course: &Playthrough) -> Option<f64> {
        let mut value = 0.0;
        for (point, probability) in self.drama.file().player.odds(self.drama, course) {
            self.steps_left = self.steps_left.checked_sub(NODE_STEPS)?;
            let mut next = course.clone();
            next.happen(self.drama, point);
            value += probability
                * if next.is_over() {
                    self.payoff.of(self.drama, &next)
                } else {
                    self.managers_turn(&next)?
                };
        }
        Some(value)
    }

    fn managers_turn(&mut self, course: &Playthrough) -> Option<f64> {
        let (key, sunk) = (course.key(self.drama), self.drama.evaluation.sunk(course));
        if let Some(value) = self.cache.get(&key) {
            return Some(value - sunk);
        }
        self.workers.check_cancelled().ok()?;
        let mut best = f64::NEG_INFINITY;
        for choice in course.legal(self.drama) {
            let mut next = course.clone();
            next.take(self.drama, choice);
            best = best.max(self.players_turn(&next)?);
        }
        if self.cache.len() < MAX_CACHED {
            self.cache.insert(key, best + sunk);
        }
        Some(best)
    }
}
