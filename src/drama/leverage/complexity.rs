use serde::Serialize;

use super::{Qualities, Summary, share_of_gain};
use crate::drama::{
    Cancelled, Drama, Example, Policy, Search, Simulation, Subtask, Workers,
    tree::{Classifier, Compilation, Flag, TrainingSet, Tree},
};

/// Learns trees of several sizes from the search, and tries them on stories that they were not
/// learned from.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// How many stories to learn from, and how many others to try each policy on.
    pub stories: u64,
    pub leaf_sizes: Vec<usize>,
    /// The share of the search's gain in quality that counts as close.
    pub close: f64,
    pub seed: u64,
}

impl Default for Sweep {
    fn default() -> Self {
        Self {
            stories: 2500,
            leaf_sizes: vec![2, 5, 10, 20, 50, 100, 200, 500, 1000],
            close: 0.9,
            seed: 0,
        }
    }
}

/// A tree, and how it did on the held-out stories.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Learned {
    #[serde(skip)]
    pub tree: Tree,
    /// `None` for the compiled tree.
    pub leaf_size: Option<usize>,
    pub nodes: usize,
    /// The share of the search's decisions in which it chose the same.
    pub agreement: f64,
    /// The share of them in which all that its leaf asked for was illegal, doing nothing included.
    pub overruled: f64,
    /// Its share of the search's gain in quality.
    pub kept: f64,
    #[serde(flatten)]
    pub summary: Summary,
}

impl Learned {
    pub fn name(&self) -> String {
        self.leaf_size.map_or("compiled".into(), |size| format!("leaf size {size}"))
    }
}

/// The result of a [`Sweep`]: how well trees of each size do, against the search and against no
/// manager.
#[derive(Clone, Debug)]
pub struct Complexity {
    pub sweep: Sweep,
    pub none: Summary,
    pub search: Summary,
    /// One for each leaf size, and then the compiled tree once there is one.
    pub trees: Vec<Learned>,
    pub training: Vec<Example>,
    pub held_out: Vec<Example>,
    unmanaged: Qualities,
    /// With no manager, and with the search.
    merits: [f64; 2],
}

/// One policy's stories, over many runs.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Variety {
    pub policy: String,
    pub nodes: Option<usize>,
    #[serde(flatten)]
    pub summary: Summary,
}

impl Sweep {
    /// The test stories. Their numbers are beyond those of any training story.
    fn trial<'a>(&self, drama: &'a Drama, stories: u64, doing: &'a str) -> Simulation<'a> {
        Simulation { drama, seed: self.seed, stories: 1 << 40..(1 << 40) + stories, doing }
    }

    pub fn run(
        &self,
        drama: &Drama,
        search: &Search,
        workers: &impl Workers,
    ) -> Result<Complexity, Cancelled> {
        let name = &drama.file().name;
        let doing =
            [format!("{name}: stories to learn from"), format!("{name}: stories to test on")];
        let training_run =
            Simulation { doing: &doing[0], ..Simulation::new(drama, self.stories, self.seed) };
        let (_, training) = training_run.examples(search, &Subtask::nth(workers, 0, 2))?;
        let trial = self.trial(drama, self.stories, &doing[1]);
        let (searched, held_out) = trial.examples(search, &Subtask::nth(workers, 1, 2))?;
        let none = trial.play(Policy::None, workers)?;
        let unmanaged = Qualities::of(&none);
        let merits = [&none, &searched].map(|stories| drama.merit(stories));
        let (none, search) = (Summary::of(&none, &unmanaged), Summary::of(&searched, &unmanaged));
        let flags = Flag::of_history(drama);
        let table = TrainingSet::of(drama, &flags, &training);
        let mut found = Complexity {
            sweep: self.clone(),
            none,
            search,
            trees: Vec::new(),
            training,
            held_out,
            unmanaged,
            merits,
        };
        let learn = |index: usize| {
            workers.check_cancelled().map(|()| Classifier::learn(&table, self.leaf_sizes[index]))
        };
        for (classifier, size) in
            workers.map(self.leaf_sizes.len(), learn).into_iter().zip(&self.leaf_sizes)
        {
            found.add(drama, Tree::of(&classifier?, &flags), Some(*size), workers)?;
        }
        Ok(found)
    }
}

impl Complexity {
    fn add(
        &mut self,
        drama: &Drama,
        tree: Tree,
        leaf_size: Option<usize>,
        workers: &impl Workers,
    ) -> Result<(), Cancelled> {
        let stories =
            self.sweep.trial(drama, self.sweep.stories, "").play(Policy::Tree(&tree), workers)?;
        let summary = Summary::of(&stories, &self.unmanaged);
        let share = |counts: &dyn Fn(&&Example) -> bool| {
            self.held_out.iter().filter(counts).count() as f64 / self.held_out.len().max(1) as f64
        };
        self.trees.push(Learned {
            leaf_size,
            nodes: tree.size(),
            agreement: share(&|example| {
                tree.decide(drama, &example.course) == example.decision.choice
            }),
            overruled: share(&|Example { course, .. }| match tree.leaf_choices(course) {
                [] => course.available().is_empty(),
                wishes => !wishes.contains(&tree.decide(drama, course)),
            }),
            kept: share_of_gain(drama.merit(&stories), self.merits[0], self.merits[1]),
            summary,
            tree,
        });
        Ok(())
    }

    /// Adds the compiled tree.
    pub fn compile(
        &mut self,
        drama: &Drama,
        search: &Search,
        workers: &impl Workers,
    ) -> Result<(), Cancelled> {
        let compilation = Compilation {
            stories: self.sweep.stories,
            seed: self.sweep.seed,
            ..Compilation::default()
        };
        let compiled =
            compilation.resume(drama, search, self.merits[1], self.training.clone(), workers)?;
        self.add(drama, compiled.tree, None, workers)
    }

    /// Among the C4.5 trees, the smallest that comes close, or else the best.
    pub fn closest(&self) -> Option<&Learned> {
        let swept = self.trees.iter().filter(|learned| learned.leaf_size.is_some());
        let close = swept
            .clone()
            .filter(|learned| self.is_close(learned))
            .min_by_key(|learned| learned.nodes);
        close.or_else(|| swept.max_by(|a, b| a.kept.total_cmp(&b.kept)))
    }

    pub fn is_close(&self, learned: &Learned) -> bool {
        learned.kept >= self.sweep.close
    }

    /// Every policy's name and how it did, with no manager and the search first.
    pub fn policies(&self) -> impl Iterator<Item = (String, &Summary)> {
        let trees = self.trees.iter().map(|learned| (learned.name(), &learned.summary));
        [("no manager".into(), &self.none), ("search".into(), &self.search)]
            .into_iter()
            .chain(trees)
    }

    /// In the order of [`Self::policies`].
    pub fn variety(
        &self,
        drama: &Drama,
        search: &Search,
        runs: u64,
        workers: &impl Workers,
    ) -> Result<Vec<Variety>, Cancelled> {
        let trial = self.sweep.trial(drama, runs, "Counting distinct stories");
        let unmanaged = Qualities::of(&trial.play(Policy::None, workers)?);
        let trees =
            self.trees.iter().map(|learned| (Policy::Tree(&learned.tree), Some(learned.nodes)));
        let policies =
            [(Policy::None, None), (Policy::Search(search), None)].into_iter().chain(trees);
        let measure = |((policy, nodes), (name, _))| {
            Ok(Variety {
                policy: name,
                nodes,
                summary: Summary::of(&trial.play(policy, workers)?, &unmanaged),
            })
        };
        policies.zip(self.policies()).map(measure).collect()
    }
}
