//! Compiles the search into the smallest tree that keeps enough of its gain.

use super::{Tree, ranking::Ranking};
use crate::drama::{
    Cancelled, Drama, Example, Policy, Search, Simulation, Subtask, Workers,
    leverage::share_of_gain,
};

/// The prices of a split that are tried, in quality for each story, from the smallest tree to the
/// largest.
const PRICES: [f32; 12] =
    [4e-3, 2e-3, 1e-3, 5e-4, 2.5e-4, 1.2e-4, 6e-5, 3e-5, 1.5e-5, 8e-6, 4e-6, 2e-6];
/// The stories that each tree is tried on. They cost little beside the search.
const TRIAL_STORIES: u64 = 10_000;

#[derive(Clone, Copy, Debug)]
pub struct Compilation {
    /// How many stories each round asks the search about.
    pub stories: u64,
    /// The share of the search's gain in [`Drama::merit`] that is enough.
    pub keep: f64,
    /// The most rounds. In those after the first, the search corrects the stories that the best
    /// tree so far leads to.
    pub rounds: u64,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub tree: Tree,
    /// The share of the search's gain that it kept in the trials by which it was chosen.
    pub kept: f64,
}

impl Default for Compilation {
    fn default() -> Self {
        Self { stories: 2500, keep: 0.95, rounds: 4, seed: 0 }
    }
}

impl Compilation {
    pub fn run(
        &self,
        drama: &Drama,
        search: &Search,
        workers: &impl Workers,
    ) -> Result<Compiled, Cancelled> {
        let simulation = Simulation {
            doing: "Asking the search",
            ..Simulation::new(drama, self.stories, self.seed)
        };
        let (stories, examples) =
            simulation.examples(search, &Subtask::nth(workers, 0, self.rounds as usize))?;
        self.resume(drama, search, drama.merit(&stories), examples, workers)
    }

    /// Goes on from a first round that is already played, whose stories had a [`Drama::merit`] of
    /// `searched`.
    pub(in crate::drama) fn resume(
        &self,
        drama: &Drama,
        search: &Search,
        searched: f64,
        mut examples: Vec<Example>,
        workers: &impl Workers,
    ) -> Result<Compiled, Cancelled> {
        let trial =
            Simulation::new(drama, TRIAL_STORIES.min(self.stories.saturating_mul(8)), !self.seed);
        let unmanaged = drama.merit(&trial.play(Policy::None, workers)?);
        let kept = |quality| share_of_gain(quality, unmanaged, searched);
        let mut best = Compiled { tree: Tree::leaf(Vec::new()), kept: kept(unmanaged) };
        for round in 1..=self.rounds {
            let workers = &Subtask::nth(workers, round as usize - 1, self.rounds as usize);
            if round > 1 {
                let stories = (round - 1) * self.stories..round * self.stories;
                let doing = "Having the search correct the tree";
                let simulation =
                    Simulation { stories, doing, ..Simulation::new(drama, 0, self.seed) };
                examples.extend(
                    simulation
                        .examples_along(
                            search,
                            |course, _| best.tree.decide(drama, course),
                            workers,
                        )?
                        .1,
                );
            }
            workers.report("Compiling", 1.0);
            let ranking = Ranking::learn(drama, &examples);
            for price in PRICES {
                if best.kept >= self.keep {
                    break;
                }
                let (tree, _) = ranking.cut(price * (round * self.stories) as f32);
                let kept = kept(drama.merit(&trial.play(Policy::Tree(&tree), workers)?));
                if kept > best.kept {
                    best = Compiled { tree, kept };
                }
            }
            if best.kept >= self.keep {
                break;
            }
        }
        Ok(best)
    }
}
