//! The quality and the variety of a set of stories.

use serde::Serialize;

use crate::drama::FinishedStory;

/// A histogram's bins, of equal width from quality 0 to 1.
pub const BINS: usize = 50;

/// The qualities of some stories, lowest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Qualities(Vec<f64>);

impl Qualities {
    pub fn of(stories: &[FinishedStory]) -> Self {
        let mut qualities: Vec<f64> = stories.iter().map(|story| story.quality).collect();
        qualities.sort_by(f64::total_cmp);
        Self(qualities)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len().max(1) as f64
    }

    /// The percentage of the stories that are worse than this, with half of those that are as good.
    pub fn percentile(&self, quality: f64) -> f64 {
        let [worse, no_better] =
            [-1e-9, 1e-9].map(|slack| self.0.partition_point(|other| *other < quality + slack));
        50.0 * (worse + no_better) as f64 / self.0.len().max(1) as f64
    }

    /// The share of the stories in each bin.
    pub fn histogram(&self) -> Vec<f64> {
        let mut counts = [0u32; BINS];
        for quality in &self.0 {
            counts[((quality * BINS as f64) as usize).min(BINS - 1)] += 1;
        }
        counts.iter().map(|count| f64::from(*count) / self.0.len().max(1) as f64).collect()
    }
}

pub fn mean_quality(stories: &[FinishedStory]) -> f64 {
    Qualities::of(stories).mean()
}

/// The fraction of the search's gain over no manager that `quality` achieves. If the search gains
/// nothing, any quality that is no worse counts as 1.
pub fn share_of_gain(quality: f64, unmanaged: f64, searched: f64) -> f64 {
    match searched - unmanaged {
        gain if gain > 1e-9 => (quality - unmanaged) / gain,
        _ => f64::from(quality >= unmanaged - 1e-9),
    }
}

/// What a policy's stories are like.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Summary {
    pub stories: usize,
    /// The mean.
    pub quality: f64,
    /// Where that mean stands among the unmanaged stories.
    pub percentile: f64,
    /// Different sequences of plot points.
    pub distinct: usize,
    /// How many different plot points followed the same beginning, as a mean over every step of every story.
    pub branching: f64,
    pub histogram: Vec<f64>,
}

impl Summary {
    pub fn of(stories: &[FinishedStory], unmanaged: &Qualities) -> Self {
        let qualities = Qualities::of(stories);
        let mut plots: Vec<&[u8]> = stories.iter().map(|story| story.points.as_slice()).collect();
        plots.sort_unstable();
        let steps: usize = plots.iter().map(|plot| plot.len()).sum();
        Self {
            stories: stories.len(),
            quality: qualities.mean(),
            percentile: unmanaged.percentile(qualities.mean()),
            distinct: plots.chunk_by(|a, b| a == b).count(),
            branching: branches(&plots, 0) as f64 / steps.max(1) as f64,
            histogram: qualities.histogram(),
        }
    }
}

/// The branches at each step from `depth` on, summed over sorted plots that begin alike up to
/// there.
fn branches(plots: &[&[u8]], depth: usize) -> usize {
    let going_on = &plots[plots.partition_point(|plot| plot.len() <= depth)..];
    going_on
        .chunk_by(|a, b| a[depth] == b[depth])
        .map(|alike| going_on.len() + branches(alike, depth + 1))
        .sum()
}
