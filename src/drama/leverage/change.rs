use serde::Serialize;

use super::Sweep;
use crate::drama::{
    Cancelled, Drama, DramaFile, Search, Workers,
    tree::{Classifier, Flag, TrainingSet, Tree, edit_distance},
};

/// One version of a drama, with the smallest tree that comes close to its search, or else the best.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Version {
    #[serde(skip)]
    drama: Drama,
    #[serde(skip)]
    tree: Tree,
    pub name: String,
    pub points: usize,
    /// With doing nothing.
    pub actions: usize,
    /// The decisions learned from.
    pub rows: usize,
    /// Of the search's mean story among the unmanaged.
    pub percentile: f64,
    pub nodes: usize,
    pub kept: f64,
    /// The edit distance to a tree learned from other stories of the same drama: what chance alone changes.
    pub noise: Option<usize>,
}

/// What it takes to go from one version to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Change {
    pub from: String,
    pub to: String,
    /// The plot points, actions, weights and features that were added, removed or altered.
    pub drama_edits: usize,
    /// `None` if the trees are too large to compare.
    pub tree_edits: Option<usize>,
}

impl Version {
    pub fn measure(
        drama: &Drama,
        search: &Search,
        sweep: &Sweep,
        workers: &impl Workers,
    ) -> Result<Self, Cancelled> {
        let complexity = sweep.run(drama, search, workers)?;
        let (closest, flags) = (complexity.closest(), Flag::of_history(drama));
        let tree = closest.map_or_else(|| Tree::leaf(Vec::new()), |closest| closest.tree.clone());
        let noise = closest.and_then(|closest| {
            let twin = Classifier::learn(
                &TrainingSet::of(drama, &flags, &complexity.held_out),
                closest.leaf_size?,
            );
            edit_distance((&tree, drama), (&Tree::of(&twin, &flags), drama))
        });
        Ok(Self {
            drama: drama.clone(),
            name: drama.file().name.clone(),
            points: drama.points.len(),
            actions: drama.choices().len(),
            rows: complexity.training.len(),
            percentile: complexity.search.percentile,
            nodes: tree.size(),
            kept: closest.map_or(0.0, |closest| closest.kept),
            noise,
            tree,
        })
    }
}

impl Change {
    pub fn between(from: &Version, to: &Version) -> Self {
        Self {
            from: from.name.clone(),
            to: to.name.clone(),
            drama_edits: edits(from.drama.file(), to.drama.file()),
            tree_edits: edit_distance((&from.tree, &from.drama), (&to.tree, &to.drama)),
        }
    }
}

fn edits(from: &DramaFile, to: &DramaFile) -> usize {
    fn differing<T: PartialEq>(from: &[T], to: &[T], name: fn(&T) -> &String) -> usize {
        let removed = from.iter().filter(|old| to.iter().all(|new| name(new) != name(old)));
        removed.count() + to.iter().filter(|new| !from.contains(new)).count()
    }

    differing(&from.points, &to.points, |point| &point.name)
        + differing(&from.actions, &to.actions, |action| &action.name)
        + differing(&from.features, &to.features, |feature| &feature.name)
        + usize::from(from.weights.ending_balance != to.weights.ending_balance)
        + from
            .weights
            .each()
            .into_iter()
            .zip(to.weights.each())
            .filter(|(old, new)| old != new)
            .count()
}
