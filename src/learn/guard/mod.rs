//! Learns guards: conditions that separate the decision points at which something was done from
//! those at which it was not.
//!
//! `features` is the grammar, `table` evaluates the features for every row, `threshold` turns a
//! column into tests, and `conjunction` joins tests into one rule. A guard is a few such rules
//! joined by `or`.

mod conjunction;
mod features;
mod group_cache;
mod held_out;
mod table;
mod threshold;

pub(super) use conjunction::{Conjunction, ConjunctionSearch, RowPayoff};
pub(super) use features::{Feature, GuardPrior, Side, StepTraits, features, of_rare_words};
pub(super) use held_out::{Fold, FoldGains};
pub(super) use table::{Column, Test, compared};
pub(super) use threshold::threshold_between;

use super::{
    corpus::{Corpus, DecisionPoint},
    describe::Targets,
    score,
};
use crate::game::{Expr, expr::Operator};

const MAX_CLAUSES: usize = 3;
/// How many positive examples are sampled, and how many negative ones. More would fill the memory
/// and add little.
const MAX_MOMENTS: usize = 1500;

/// A learned condition, with its results on the rows that it was learned from.
#[derive(Clone, Debug)]
pub(super) struct Guard {
    /// `None` always holds.
    pub condition: Option<Expr>,
    /// For each row, whether it holds.
    pub holds: Vec<bool>,
    /// The condition's length.
    pub bits: f64,
    /// The weight of its errors is less than that of the positive examples.
    pub explains: bool,
}

/// The best guard over these columns. `weights` has one for each row: positive where the step was
/// done, and negative where it was not.
pub(super) fn separate(columns: &[&Column], weights: &[f64]) -> Guard {
    let all: f64 = weights.iter().map(|weight| weight.abs()).sum();
    // The cost of a mistake depends on the error rate, so a guard with errors is searched for again
    // at that rate.
    let first_try = separate_at(columns, weights, score::mistake_bits(0.0, all));
    match first_try.wrong(weights) {
        0.0 => first_try,
        wrong => separate_at(columns, weights, score::mistake_bits(wrong, all)),
    }
}

/// As [`separate`], but computes the columns from the decision points.
pub(super) fn of_moments(
    corpus: &Corpus<'_>,
    points: &[&DecisionPoint],
    traits: &StepTraits,
    weights: &[f64],
) -> Guard {
    if points.len() <= 2 * MAX_MOMENTS {
        return of_all_moments(corpus, points, traits, weights);
    }
    let (done, not_done): (Vec<usize>, Vec<usize>) =
        (0..points.len()).partition(|row| weights[*row] > 0.0);
    let sample = [&done, &not_done].into_iter().flat_map(|rows| {
        let sample_weight = (rows.len() as f64 / MAX_MOMENTS as f64).max(1.0);
        super::sample_evenly(rows, MAX_MOMENTS)
            .map(move |row| (points[*row], weights[*row] * sample_weight))
    });
    let (sampled, scaled): (Vec<&DecisionPoint>, Vec<f64>) = sample.unzip();
    let guard = of_all_moments(corpus, &sampled, traits, &scaled);
    let holds = |point: &&DecisionPoint| {
        guard.condition.as_ref().is_none_or(|it| corpus.context(point).holds(it))
    };
    Guard { holds: points.iter().map(holds).collect(), ..guard }
}

fn of_all_moments(
    corpus: &Corpus<'_>,
    points: &[&DecisionPoint],
    traits: &StepTraits,
    weights: &[f64],
) -> Guard {
    let rows: Vec<Option<&DecisionPoint>> = points.iter().copied().map(Some).collect();
    let starts: Vec<&DecisionPoint> = points
        .iter()
        .zip(weights)
        .filter(|(_, weight)| **weight > 0.0)
        .map(|(point, _)| *point)
        .collect();
    let features = [features(corpus, points, traits, &[]), of_rare_words(corpus, &starts)].concat();
    let columns = Column::table(corpus, features, &rows);
    separate(&columns.iter().collect::<Vec<_>>(), weights)
}

fn separate_at(columns: &[&Column], weights: &[f64], mistake: f64) -> Guard {
    let done: f64 = weights.iter().filter(|weight| **weight > 0.0).sum();
    let normaliser = score::normaliser(columns.iter().map(|column| column.feature.cost));
    let costs: Vec<f64> = columns.iter().map(|column| column.feature.cost + normaliser).collect();
    let targets = Targets::none(weights.len());
    let search = ConjunctionSearch {
        columns,
        costs: &costs,
        targets: &targets,
        folds: &[],
        length_factor: score::length_factor(done),
    };

    let mut guard =
        Guard { condition: None, holds: vec![false; weights.len()], bits: 0.0, explains: false };
    let mut clauses = Vec::new();
    while clauses.len() < MAX_CLAUSES {
        let payoff = |row: usize| RowPayoff {
            row: row as u32,
            firing: (weights[row] * mistake) as f32,
            target: 0.0,
        };
        let payoffs: Vec<RowPayoff> =
            (0..weights.len()).filter(|row| !guard.holds[*row]).map(payoff).collect();
        let (clause, saved) = search.best(&payoffs);
        let joining = if clauses.is_empty() { 0.0 } else { super::priors::bits::FURTHER_RULE };
        if saved <= joining * search.length_factor || clause.tests.is_empty() {
            break;
        }
        for (row, holds) in guard.holds.iter_mut().enumerate() {
            *holds |= search.passing(&clause, row) != 0;
        }
        guard.bits += joining + search.length(&clause);
        clauses
            .extend(Expr::all(clause.tests.iter().map(|test| test.written(columns[test.column]))));
    }
    guard.condition = clauses.into_iter().reduce(|left, right| left.binary(Operator::Or, right));
    let always =
        Guard { condition: None, holds: vec![true; weights.len()], bits: 0.0, explains: false };
    let total = |guard: &Guard| search.length_factor * guard.bits + mistake * guard.wrong(weights);
    let best =
        if guard.condition.is_some() && total(&guard) < total(&always) { guard } else { always };
    Guard { explains: best.wrong(weights) < done, ..best }
}

impl Guard {
    /// The weight of the rows that it gets wrong.
    pub fn wrong(&self, weights: &[f64]) -> f64 {
        let wrong =
            weights.iter().zip(&self.holds).filter(|(weight, holds)| (**weight > 0.0) != **holds);
        wrong.map(|(weight, _)| weight.abs()).sum()
    }
}
