//! Proposes and searches the conditions under which something was done.
//!
//! `features` is the grammar of questions about a moment, `table` answers them for every row, `threshold` makes tests
//! of the answers, and `conjunction` joins tests into one rule. A condition is a few such rules joined by `or`.

mod census;
mod conjunction;
mod features;
mod held_out;
mod table;
mod threshold;

pub(super) use conjunction::{Conjunction, Search, Stake};
pub(super) use features::{Feature, Guess, Side, Topic, features, of_rare_words};
pub(super) use held_out::{Fold, Gains};
pub(super) use table::{Column, Test, compared};
pub(super) use threshold::threshold_between;

use super::{
    corpus::{Corpus, Spot},
    describe::Targets,
    score,
};
use crate::game::{Expr, expr::Operator};

const MOST_CLAUSES: usize = 3;
/// Of the moments for a step, and of those against it. A table of more would fill the memory and say no more.
const MOST_MOMENTS: usize = 1500;

#[derive(Clone, Debug)]
pub(super) struct Guard {
    /// `None` always holds.
    pub condition: Option<Expr>,
    /// For each row, whether it holds.
    pub holds: Vec<bool>,
    /// The condition's length.
    pub bits: f64,
    /// It is right about more of what was done than it is wrong about.
    pub explains: bool,
}

/// `weights` has one for each row: above zero where it was done, and below where it was not.
pub(super) fn separate(columns: &[&Column], weights: &[f64]) -> Guard {
    let all: f64 = weights.iter().map(|weight| weight.abs()).sum();
    // What a mistake costs depends on how many there are, so a guard that leaves some is searched for again.
    let hopeful = separate_at(columns, weights, score::mistake_bits(0.0, all));
    match hopeful.wrong(weights) {
        0.0 => hopeful,
        wrong => separate_at(columns, weights, score::mistake_bits(wrong, all)),
    }
}

/// As [`separate`], for moments whose features are needed only once.
pub(super) fn of_moments(
    corpus: &Corpus<'_>,
    spots: &[&Spot],
    topic: &Topic,
    weights: &[f64],
) -> Guard {
    if spots.len() <= 2 * MOST_MOMENTS {
        return of_all_moments(corpus, spots, topic, weights);
    }
    let (done, not_done): (Vec<usize>, Vec<usize>) =
        (0..spots.len()).partition(|row| weights[*row] > 0.0);
    let sample = [&done, &not_done].into_iter().flat_map(|rows| {
        let stands_for = (rows.len() as f64 / MOST_MOMENTS as f64).max(1.0);
        super::spread(rows, MOST_MOMENTS).map(move |row| (spots[*row], weights[*row] * stands_for))
    });
    let (sampled, scaled): (Vec<&Spot>, Vec<f64>) = sample.unzip();
    let guard = of_all_moments(corpus, &sampled, topic, &scaled);
    let holds =
        |spot: &&Spot| guard.condition.as_ref().is_none_or(|it| corpus.context(spot).holds(it));
    Guard { holds: spots.iter().map(holds).collect(), ..guard }
}

fn of_all_moments(corpus: &Corpus<'_>, spots: &[&Spot], topic: &Topic, weights: &[f64]) -> Guard {
    let rows: Vec<Option<&Spot>> = spots.iter().copied().map(Some).collect();
    let starts: Vec<&Spot> = spots
        .iter()
        .zip(weights)
        .filter(|(_, weight)| **weight > 0.0)
        .map(|(spot, _)| *spot)
        .collect();
    let features = [features(corpus, spots, topic, &[]), of_rare_words(corpus, &starts)].concat();
    let columns = Column::table(corpus, features, &rows);
    separate(&columns.iter().collect::<Vec<_>>(), weights)
}

fn separate_at(columns: &[&Column], weights: &[f64], mistake: f64) -> Guard {
    let done: f64 = weights.iter().filter(|weight| **weight > 0.0).sum();
    let normaliser = score::normaliser(columns.iter().map(|column| column.feature.cost));
    let costs: Vec<f64> = columns.iter().map(|column| column.feature.cost + normaliser).collect();
    let targets = Targets::none(weights.len());
    let search = Search {
        columns,
        costs: &costs,
        targets: &targets,
        folds: &[],
        length_factor: score::length_factor(done),
    };

    let mut guard =
        Guard { condition: None, holds: vec![false; weights.len()], bits: 0.0, explains: false };
    let mut clauses = Vec::new();
    while clauses.len() < MOST_CLAUSES {
        let stake = |row: usize| Stake {
            row: row as u32,
            firing: (weights[row] * mistake) as f32,
            target: 0.0,
        };
        let stakes: Vec<Stake> =
            (0..weights.len()).filter(|row| !guard.holds[*row]).map(stake).collect();
        let (clause, saved) = search.best(&stakes);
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
