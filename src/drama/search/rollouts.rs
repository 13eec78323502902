//! Rollouts: stories played to their end at random, with a decision tree as the manager.
//!
//! The player is simulated as a race: each plot point has an exponential clock that runs down at
//! the rate of its weight. That gives the same odds as a draw at each step, but two stories that
//! share their clocks stay alike after an action has changed one plot point. So the difference
//! between two actions shows in far fewer samples.

use super::steering::Payoff;
use crate::drama::{Drama, Playthrough, bits::MAX_POINTS, rng::SplitMix64, tree::Tree};

/// How many sets of clocks there are. A budget beyond them is better spent on depth.
pub(super) const SAMPLES: usize = 4096;
/// Within this many samples, each clock covers its range evenly.
const STRATA: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Rollouts {
    clocks: Vec<f32>,
    points: usize,
    /// The manager during rollouts.
    pub guide: Tree,
}

impl Rollouts {
    pub fn new(drama: &Drama) -> Self {
        let (points, mut rng) = (drama.points.len(), SplitMix64::new(0, 0));
        let mut clocks = vec![0.0; SAMPLES * points];
        for block in clocks.chunks_mut(STRATA * points) {
            for point in 0..points {
                let mut strata: Vec<usize> = (0..STRATA).collect();
                for sample in block.chunks_mut(points) {
                    let stratum = strata.swap_remove(rng.below(strata.len()));
                    sample[point] =
                        -(1.0 - (stratum as f64 + rng.fraction()) / STRATA as f64).ln() as f32;
                }
            }
        }
        Self { clocks, points, guide: Tree::leaf(Vec::new()) }
    }

    /// The mean payoff of `count` rollouts from a story in which the player moves next.
    pub fn mean(
        &self,
        drama: &Drama,
        payoff: &Payoff,
        course: &Playthrough,
        first: usize,
        count: usize,
    ) -> f64 {
        let first = first / STRATA * STRATA;
        (first..first + count)
            .map(|sample| payoff.of(drama, &self.play(drama, course.clone(), sample % SAMPLES)))
            .sum::<f64>()
            / count as f64
    }

    fn play(&self, drama: &Drama, mut course: Playthrough, sample: usize) -> Playthrough {
        let (mut clocks, mut rates) = ([0.0; MAX_POINTS], [0.0; MAX_POINTS]);
        clocks[..self.points].copy_from_slice(&self.clocks[sample * self.points..][..self.points]);
        loop {
            let (next, mut winner, mut soonest) = (course.next(), None, f32::INFINITY);
            for point in next.iter() {
                rates[point] = drama.file().player.weight(drama, &course, point);
                let time = clocks[point] / rates[point];
                if time < soonest {
                    (winner, soonest) = (Some(point), time);
                }
            }
            let Some(winner) = winner else { return course };
            for point in next.iter() {
                clocks[point] -= soonest * rates[point];
            }
            course.happen(drama, winner);
            course.take(drama, self.guide.decide(drama, &course));
        }
    }
}
