//! The three measures of authorial leverage of Chen, Nelson and Mateas (2009).
//!
//! A manager saves its author work if the triggers that do as well are many ([`Complexity`]), if a
//! small edit of the drama changes many of them ([`Change`]), and if its stories stay varied
//! ([`Variety`]).

mod change;
mod complexity;
mod summary;

pub use change::{Change, Version};
pub use complexity::{Complexity, Learned, Sweep, Variety};
pub use summary::{BINS, Qualities, Summary, mean_quality, share_of_gain};

use super::{Cancelled, Drama, Search, Subtask, Workers};

/// The settings for measuring all three.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub sweep: Sweep,
    pub budget: u64,
    /// How many stories each version's trees are learned from.
    pub change_stories: u64,
    pub variety_runs: u64,
}

/// The results of an [`Experiment`].
#[derive(Clone, Debug)]
pub struct Leverage {
    pub complexity: Complexity,
    pub variety: Vec<Variety>,
    /// The drama itself comes first. It is empty if there was no other version.
    pub versions: Vec<Version>,
    pub changes: Vec<Change>,
}

impl Default for Experiment {
    /// The sizes used in the paper.
    fn default() -> Self {
        Self {
            sweep: Sweep::default(),
            budget: Search::DEFAULT_BUDGET,
            change_stories: 1000,
            variety_runs: 50_000,
        }
    }
}

impl Experiment {
    /// Measures `drama`. Each of `others` comes with the index of the version to compare it with,
    /// where 0 is `drama`.
    pub fn run(
        &self,
        drama: &Drama,
        others: &[(usize, Drama)],
        workers: &impl Workers,
    ) -> Result<Leverage, Cancelled> {
        // The time that a drama takes goes roughly with the cube of its plot points.
        let effort = |drama: &Drama| (drama.points.len() as f64).powi(3);
        let total =
            4.0 * effort(drama) + others.iter().map(|(_, other)| effort(other)).sum::<f64>();
        let mut done = 0.0;
        let mut next = |effort: f64| {
            done += effort / total;
            Subtask::new(workers, done - effort / total..done)
        };
        let search = Search::new(drama, self.budget, &next(0.5 * effort(drama)))?;
        let mut complexity = self.sweep.run(drama, &search, &next(effort(drama)))?;
        complexity.compile(drama, &search, &next(0.5 * effort(drama)))?;
        let variety =
            complexity.variety(drama, &search, self.variety_runs, &next(1.5 * effort(drama)))?;
        let (mut versions, mut changes) = (Vec::new(), Vec::new());
        let sweep = Sweep { stories: self.change_stories, ..self.sweep.clone() };
        if !others.is_empty() {
            versions.push(Version::measure(drama, &search, &sweep, &next(0.5 * effort(drama)))?);
        }
        for (earlier, other) in others {
            let search = Search::new(other, self.budget, &next(0.2 * effort(other)))?;
            let version = Version::measure(other, &search, &sweep, &next(0.8 * effort(other)))?;
            changes
                .extend(versions.get(*earlier).map(|earlier| Change::between(earlier, &version)));
            versions.push(version);
        }
        Ok(Leverage { complexity, variety, versions, changes })
    }
}
