//! Steers the search toward the wanted shares of endings.
//!
//! The balance belongs to many stories, and a search sees only one. So each ending gets a bonus that
//! is added to a story's quality. The bonuses are tuned by playing stories: that of an ending which
//! came too often goes down. The manager then gives up an ending in the stories that lose least by
//! it.

use super::Search;
use crate::drama::{
    Cancelled, Drama, EndingShare, Playthrough, Policy, Simulation, Subtask, Workers, balance,
    rng::SplitMix64,
};

const ROUNDS: usize = 7;
/// A share that is this near to the wanted one is left alone, since chance moves it as much.
const TOLERANCE: f64 = 0.02;
/// How far a bonus varies with the story so far. Without that, all the stories that gain the same by
/// an action would tip over together.
const SPREAD: f64 = 0.01;
/// The least gains to act for that are tried, if bonuses alone do not balance the endings.
const RESTRAINTS: [f64; 3] = [0.03, 0.15, 1.0];

#[derive(Clone, Debug, Default)]
pub(super) struct Steering {
    /// For each plot point. Empty if the balance does not count.
    bonuses: Vec<f64>,
    /// The manager acts only for a greater gain than this, and otherwise leaves the ending to the
    /// player.
    pub restraint: f64,
}

/// What finished stories are worth to one decision.
pub(super) struct Payoff(Vec<f64>);

impl Payoff {
    pub fn of(&self, drama: &Drama, course: &Playthrough) -> f64 {
        drama.quality(course) + course.last().and_then(|last| self.0.get(last)).unwrap_or(&0.0)
    }
}

impl Steering {
    pub fn payoff(&self, drama: &Drama, course: &Playthrough) -> Payoff {
        if self.bonuses.is_empty() {
            return Payoff(Vec::new());
        }
        let spread = SPREAD.min(drama.balance_weight() / 4.0);
        let mut rng = SplitMix64::new(course.key(drama).0, 1);
        Payoff(self.bonuses.iter().map(|it| it + spread * (2.0 * rng.fraction() - 1.0)).collect())
    }
}

impl Search {
    /// Keeps the steering with the greatest [`Drama::merit`] among those tried. Each bonus first
    /// moves by `step`.
    pub(super) fn tune_steering(
        &mut self,
        simulation: &Simulation,
        step: f64,
        workers: &impl Workers,
    ) -> Result<(), Cancelled> {
        let drama = simulation.drama;
        // No ending is worth more quality than the balance is.
        let most = drama.balance_weight() / 2.0;
        self.steering.bonuses.resize(drama.points.len(), 0.0);
        self.steering.restraint = 0.0;
        let mut best = (f64::NEG_INFINITY, 0.0, self.steering.clone());
        let trial = |search: &Self, round: usize, best: &mut (f64, f64, Steering)| {
            let part = Subtask::nth(workers, round, ROUNDS + RESTRAINTS.len());
            let stories = simulation.play(Policy::Search(search), &part)?;
            let (merit, shares) = (drama.merit(&stories), drama.ending_shares(&stories));
            if merit > best.0 {
                *best = (merit, balance(&shares), search.steering.clone());
            }
            Ok(shares)
        };
        let mut dials = vec![Dial { step, direction: 0.0, has_turned: false }; drama.points.len()];
        for round in 0..ROUNDS {
            let before = self.steering.bonuses.clone();
            for EndingShare { point, wanted, found } in trial(self, round, &mut best)? {
                let bonus = &mut self.steering.bonuses[point];
                *bonus = (*bonus + dials[point].turn(wanted - found)).clamp(-most, most);
            }
            if self.steering.bonuses == before {
                break;
            }
        }
        for (round, restraint) in (ROUNDS..).zip(RESTRAINTS) {
            if best.1 < 1.0 - 3.0 * TOLERANCE {
                self.steering = Steering { restraint, ..best.2.clone() };
                trial(self, round, &mut best)?;
            }
        }
        self.steering = best.2;
        Ok(())
    }
}

/// Moves a bonus by steps that double until it has gone too far, and then halve.
#[derive(Clone)]
struct Dial {
    step: f64,
    direction: f64,
    has_turned: bool,
}

impl Dial {
    fn turn(&mut self, shortfall: f64) -> f64 {
        if shortfall.abs() <= TOLERANCE {
            return 0.0;
        }
        let before = std::mem::replace(&mut self.direction, shortfall.signum());
        self.has_turned |= before == -self.direction;
        if before != 0.0 {
            self.step *= if self.has_turned { 0.5 } else { 2.0 };
        }
        self.direction * self.step
    }
}
