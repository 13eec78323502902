//! A tree that predicts what each action gains, where C4.5 predicts which one the search took.
//!
//! Many of the search's choices are near ties, on which a classifier spends most of its nodes. Here
//! a split is worth what it adds to the gain of the actions that its leaves would pick, so nodes go
//! where a mistake is costly.

use super::{Flag, TrainingSet, Tree};
use crate::drama::{Drama, Example, ManagerChoice};

/// The weight, in rows, of the parent's estimate in a node's own.
const PRIOR: f32 = 4.0;
const LEAF_SIZE: usize = 8;
/// How many of the splits that best explain the gains are tried out for what they would pick.
const SHORTLIST: usize = 8;
const MAX_DEPTH: usize = 60;

/// The grown tree, from which smaller ones are cut.
pub struct Ranking {
    /// The actions that gain something here, the best first.
    order: Vec<ManagerChoice>,
    /// The gain of following that order, summed over the rows.
    worth: f32,
    split: Option<(Flag, Box<[Ranking; 2]>)>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    gain: f32,
    rows: f32,
}

struct Learner<'a> {
    table: TrainingSet,
    flags: Vec<Flag>,
    examples: &'a [Example],
}

impl Ranking {
    pub fn learn(drama: &Drama, examples: &[Example]) -> Self {
        let flags = Flag::all(drama);
        let learner = Learner { table: TrainingSet::of(drama, &flags, examples), flags, examples };
        let rows: Vec<u32> = (0..examples.len() as u32).collect();
        learner.grow(&rows, &vec![0.0; drama.choices().len()], 0)
    }

    /// The best subtree when each split costs `price` of the summed gain, and its worth after that
    /// cost.
    pub fn cut(&self, price: f32) -> (Tree, f32) {
        if let Some((flag, branches)) = &self.split {
            let (yes, no) = (branches[0].cut(price), branches[1].cut(price));
            if yes.1 + no.1 - price > self.worth {
                return (Tree::test(*flag, yes.0, no.0), yes.1 + no.1 - price);
            }
        }
        (Tree::leaf(self.order.clone()), self.worth)
    }
}

impl Learner<'_> {
    fn gains(&self, row: u32) -> &[(ManagerChoice, f32)] {
        &self.examples[row as usize].decision.gains
    }

    fn sums(&self, rows: &[u32]) -> Vec<Sum> {
        let mut sums = vec![Sum::default(); self.table.class_names.len()];
        for (choice, gain) in rows.iter().flat_map(|row| self.gains(*row)) {
            sums[choice.index()].gain += gain;
            sums[choice.index()].rows += 1.0;
        }
        sums
    }

    /// Each choice's mean gain where it was legal.
    fn means(&self, rows: &[u32], prior: &[f32]) -> Vec<f32> {
        self.sums(rows)
            .iter()
            .zip(prior)
            .map(|(sum, prior)| (sum.gain + PRIOR * prior) / (sum.rows + PRIOR))
            .collect()
    }

    /// The legal choice with the best mean in a row, if that is above 0, and what it gains there.
    fn pick(&self, row: u32, means: &[f32]) -> Option<(ManagerChoice, f32)> {
        let good = self.gains(row).iter().filter(|(choice, _)| means[choice.index()] > 0.0);
        good.max_by(|a, b| means[a.0.index()].total_cmp(&means[b.0.index()])).copied()
    }

    fn worth(&self, rows: &[u32], means: &[f32]) -> f32 {
        rows.iter().filter_map(|row| self.pick(*row, means)).map(|(_, gain)| gain).sum()
    }

    fn grow(&self, rows: &[u32], prior: &[f32], depth: usize) -> Ranking {
        let means = self.means(rows, prior);
        let mut order: Vec<ManagerChoice> =
            rows.iter().filter_map(|row| Some(self.pick(*row, &means)?.0)).collect();
        order.sort_by(|a, b| means[b.index()].total_cmp(&means[a.index()]).then(b.cmp(a)));
        order.dedup();
        let column = (rows.len() >= 2 * LEAF_SIZE && depth < MAX_DEPTH)
            .then(|| self.best_split(rows, &means))
            .flatten();
        let split = column.map(|column| {
            let (yes, no) = self.table.split(rows, column);
            (
                self.flags[column],
                Box::new([yes, no].map(|rows| self.grow(&rows, &means, depth + 1))),
            )
        });
        Ranking { order, worth: self.worth(rows, &means), split }
    }

    fn best_split(&self, rows: &[u32], means: &[f32]) -> Option<usize> {
        let (choices, all) = (means.len(), self.sums(rows));
        let (mut held, mut sums) =
            (vec![0; self.flags.len()], vec![Sum::default(); self.flags.len() * choices]);
        for &row in rows {
            self.table.each_set(row as usize, |column| {
                held[column] += 1;
                for (choice, gain) in self.gains(row) {
                    let sum = &mut sums[column * choices + choice.index()];
                    (sum.gain, sum.rows) = (sum.gain + gain, sum.rows + 1.0);
                }
            });
        }
        // How much of the gains' variance a split explains. Only actions worth taking on one side
        // count.
        let explained = |column: usize| -> f32 {
            let part = |(yes, all): (&Sum, &Sum)| {
                let no = Sum { gain: all.gain - yes.gain, rows: all.rows - yes.rows };
                let [with, without] = [*yes, no].map(|side| side.gain / (side.rows + PRIOR));
                let apart = with.max(without).max(0.0) - with.min(without);
                if with.max(without) > 0.0 {
                    apart * apart * yes.rows * no.rows / all.rows.max(1.0)
                } else {
                    0.0
                }
            };
            sums[column * choices..][..choices].iter().zip(&all).map(part).sum()
        };
        let splits = (0..self.flags.len())
            .filter(|column| held[*column].min(rows.len() - held[*column]) >= LEAF_SIZE);
        let mut splits: Vec<(usize, f32)> =
            splits.map(|column| (column, explained(column))).collect();
        splits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let worth = |column: usize| {
            let (yes, no) = self.table.split(rows, column);
            [yes, no].iter().map(|rows| self.worth(rows, &self.means(rows, means))).sum::<f32>()
        };
        let tried = splits.into_iter().take(SHORTLIST).map(|(column, _)| (column, worth(column)));
        tried
            .reduce(|best, other| if other.1 > best.1 { other } else { best })
            .map(|(column, _)| column)
    }
}
