//! The search for one rule: a few tests of the state, a few filters on the target, and a rank among
//! the targets that pass. It is a beam search for the rule that saves the most bits beyond its own
//! length.

use super::{
    GuardPrior,
    held_out::{Fold, FoldGains},
    table::{Column, Test},
    threshold::{GainLoss, ThresholdScan},
};
use crate::learn::{describe::Targets, score};

/// The most tests and filters together, beyond those of the usual description.
const MAX_TESTS: usize = 4;
/// A perfect rule that is shorter than this many bits ends the search, since two tests could hardly
/// be shorter.
const PLAIN_TEST: f64 = 12.0;
const BEAM: usize = 4;
/// How many of the best extensions are cross-validated at each step.
const FINALISTS: usize = 6;

/// The bits that a rule gains or loses at one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::learn) struct RowPayoff {
    pub row: u32,
    /// For firing there. Negative if it should not fire.
    pub firing: f32,
    /// Added for picking the demonstrated target.
    pub target: f32,
}

/// The body of one rule: the tests of its guard, and the filters and rank of its description.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::learn) struct Conjunction {
    pub tests: Vec<Test>,
    /// This and `rank` are indices into [`Targets`].
    pub filters: Vec<usize>,
    pub rank: usize,
    /// For some of the filters, the bits that cross-validation adds to their cost.
    overfit_costs: Vec<(usize, f64)>,
}

/// The inputs of the search for a [`Conjunction`].
pub(in crate::learn) struct ConjunctionSearch<'a> {
    pub columns: &'a [&'a Column],
    /// The cost of using each column, in bits.
    pub costs: &'a [f64],
    pub targets: &'a Targets,
    /// Each row's fold. Empty if there is no cross-validation.
    pub folds: &'a [Fold],
    pub length_factor: f64,
}

/// A conjunction with the rows on which it fires.
#[derive(Clone)]
struct BeamItem {
    conjunction: Conjunction,
    /// Each with the bitmask of the targets that pass.
    rows: Vec<(RowPayoff, u64)>,
    /// The bits that it saves, less its length.
    score: f64,
}

/// One more part for a conjunction.
#[derive(Clone, Copy)]
enum Extension {
    Test(Test),
    Filter(usize),
}

impl Conjunction {
    /// With no guard, and the first rank.
    pub fn of_filters(filters: Vec<usize>) -> Self {
        Self { filters, ..Self::default() }
    }

    pub fn with_test(&self, test: Test) -> Self {
        Self { tests: [&self.tests[..], &[test]].concat(), ..self.clone() }
    }
}

impl ConjunctionSearch<'_> {
    /// The best conjunction, and the bits that it saves beyond its length.
    pub fn best(&self, payoffs: &[RowPayoff]) -> (Conjunction, f64) {
        let usual = self.targets.usual();
        let mut beam = vec![self.candidate(usual.clone(), payoffs)];
        if !usual.filters.is_empty() {
            beam.push(self.candidate(Conjunction { filters: Vec::new(), ..usual }, payoffs));
        }
        let mut best = beam
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .unwrap_or(&beam[0])
            .clone();
        for _ in 0..MAX_TESTS {
            // One test that gets every row right cannot be bettered by two.
            if best.conjunction.tests.len() + best.conjunction.filters.len() == 1
                && best.conjunction.rank == 0
                && self.is_perfect(&best, payoffs)
            {
                return (best.conjunction, best.score);
            }
            let mut promising: Vec<(f64, usize, Extension)> = Vec::new();
            for (index, parent) in beam.iter().enumerate() {
                if self.bound(parent) > best.score {
                    let (finalist, others) = self.extensions(parent);
                    best = finalist.filter(|it| it.score > best.score + 1e-6).unwrap_or(best);
                    promising.extend(
                        others.into_iter().map(|(promise, extension)| (promise, index, extension)),
                    );
                }
            }
            promising.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut next: Vec<BeamItem> = Vec::new();
            for (_, parent, extension) in promising.iter().take(4 * BEAM) {
                let child = self.extended(&beam[*parent], *extension, &self.values(&beam[*parent]));
                if next.iter().all(|other| other.rows != child.rows) {
                    next.push(child);
                }
                if next.len() == BEAM {
                    break;
                }
            }
            beam = next;
        }
        let best = self.locally_improved(best, payoffs);
        (best.conjunction, best.score)
    }

    /// The description length in bits, before the length factor.
    pub fn length(&self, conjunction: &Conjunction) -> f64 {
        let overfit_costs = conjunction
            .overfit_costs
            .iter()
            .filter(|(filter, _)| conjunction.filters.contains(filter));
        let tests = conjunction
            .tests
            .iter()
            .map(|test| test.cost)
            .chain(overfit_costs.map(|(_, bits)| *bits));
        tests.sum::<f64>() + self.targets.length(conjunction)
    }

    /// The penalty for the part of a conjunction's gain that comes from one part of one trace.
    pub fn overfit_cost(&self, conjunction: &Conjunction, payoffs: &[RowPayoff]) -> f64 {
        let mut gains = FoldGains::default();
        for (row, value) in self.values(&self.candidate(conjunction.clone(), payoffs)) {
            if let Some(fold) = self.folds.get(row as usize) {
                gains.add(*fold, f64::from(value));
            }
        }
        score::overfit_cost(gains.in_one_part())
    }

    /// The targets that pass at a row. The rule fires if there is any.
    pub fn passing(&self, conjunction: &Conjunction, row: usize) -> u64 {
        let holds =
            conjunction.tests.iter().all(|test| test.passes(self.columns[test.column], row));
        if holds { self.targets.passing(&conjunction.filters, row) } else { 0 }
    }

    /// Drops or exchanges one test at a time, since a later test can change which earlier one is
    /// best.
    fn locally_improved(&self, mut best: BeamItem, payoffs: &[RowPayoff]) -> BeamItem {
        let mut index = 0;
        while index < best.conjunction.tests.len() + best.conjunction.filters.len() {
            let mut shorter = best.conjunction.clone();
            match index.checked_sub(shorter.tests.len()) {
                None => drop(shorter.tests.remove(index)),
                Some(filter) => drop(shorter.filters.remove(filter)),
            }
            let shorter = self.candidate(shorter, payoffs);
            let exchanged = self.extensions(&shorter).0;
            let better =
                [shorter].into_iter().chain(exchanged).max_by(|a, b| a.score.total_cmp(&b.score));
            match better.filter(|it| it.score > best.score + 1e-3) {
                Some(better) => (best, index) = (better, 0),
                None => index += 1,
            }
        }
        best
    }

    fn is_perfect(&self, candidate: &BeamItem, payoffs: &[RowPayoff]) -> bool {
        let most: f32 = payoffs.iter().map(|payoff| (payoff.firing + payoff.target).max(0.0)).sum();
        let length = self.length(&candidate.conjunction);
        length < PLAIN_TEST
            && candidate.score + self.length_factor * length > f64::from(most) - 1e-2
    }

    /// The most that any extension of a candidate can score.
    fn bound(&self, candidate: &BeamItem) -> f64 {
        let gains: f32 =
            candidate.rows.iter().map(|(payoff, _)| (payoff.firing + payoff.target).max(0.0)).sum();
        f64::from(gains) - self.length_factor * self.length(&candidate.conjunction) - 0.5
    }

    fn candidate(&self, conjunction: Conjunction, payoffs: &[RowPayoff]) -> BeamItem {
        let rows =
            payoffs.iter().map(|payoff| (*payoff, self.passing(&conjunction, payoff.row as usize)));
        let rows = rows.filter(|(_, passing)| *passing != 0).collect();
        self.ranked(conjunction, rows)
    }

    /// With the rank that suits these rows best.
    fn ranked(&self, mut conjunction: Conjunction, rows: Vec<(RowPayoff, u64)>) -> BeamItem {
        let firing: f32 = rows.iter().map(|(payoff, _)| payoff.firing).sum();
        let choices: Vec<&(RowPayoff, u64)> =
            rows.iter().filter(|(payoff, _)| payoff.target != 0.0).collect();
        let mut best = (f64::NEG_INFINITY, 0);
        for rank in 0..self.targets.ranks.len() {
            conjunction.rank = rank;
            let credit =
                |(payoff, passing): &&(RowPayoff, u64)| self.target_value(payoff, rank, *passing);
            let value = f64::from(firing + choices.iter().map(credit).sum::<f32>());
            let score = value - self.length_factor * self.length(&conjunction);
            if score > best.0 {
                best = (score, rank);
            }
        }
        BeamItem { conjunction: Conjunction { rank: best.1, ..conjunction }, rows, score: best.0 }
    }

    #[inline]
    fn target_value(&self, payoff: &RowPayoff, rank: usize, passing: u64) -> f32 {
        if payoff.target == 0.0 {
            0.0
        } else {
            payoff.target * self.targets.credit(rank, payoff.row as usize, passing)
        }
    }

    /// The parent with one more test or filter. `values` are the parent's.
    fn extended(&self, parent: &BeamItem, extension: Extension, values: &[(u32, f32)]) -> BeamItem {
        let (mut conjunction, mut rows) = (parent.conjunction.clone(), parent.rows.clone());
        let overfit_cost = |optimism: f64| score::overfit_cost(optimism) / self.length_factor;
        match extension {
            Extension::Test(mut test) => {
                rows.retain(|(payoff, _)| {
                    test.passes(self.columns[test.column], payoff.row as usize)
                });
                // The shortage prior is trusted without cross-validation.
                if !self.folds.is_empty()
                    && self.columns[test.column].feature.prior != Some(GuardPrior::Shortage)
                {
                    let refitted = self.scan(test.column).optimism(&test, values, self.folds);
                    test.cost += overfit_cost(refitted.max(self.lone_gain(parent, &rows)));
                }
                conjunction.tests.push(test);
            }
            Extension::Filter(filter) => {
                let passes = &self.targets.filters[filter].passes;
                for (payoff, passing) in &mut rows {
                    *passing &= passes[payoff.row as usize];
                }
                rows.retain(|(_, passing)| *passing != 0);
                conjunction.filters.push(filter);
                conjunction.overfit_costs.retain(|(other, _)| *other != filter);
                if !self.folds.is_empty() && !self.targets.usual().filters.contains(&filter) {
                    conjunction
                        .overfit_costs
                        .push((filter, overfit_cost(self.lone_gain(parent, &rows))));
                }
            }
        }
        self.ranked(conjunction, rows)
    }

    /// The gain from narrowing `parent` to these rows that the other folds do not confirm.
    fn lone_gain(&self, parent: &BeamItem, rows: &[(RowPayoff, u64)]) -> f64 {
        let mut gains = FoldGains::default();
        let worth = |(payoff, passing): &(RowPayoff, u64)| {
            let value =
                payoff.firing + self.target_value(payoff, parent.conjunction.rank, *passing);
            (self.folds[payoff.row as usize], f64::from(value))
        };
        for (fold, value) in parent.rows.iter().map(worth) {
            gains.add_before(fold, value);
        }
        for (fold, value) in rows.iter().map(worth) {
            gains.add_after(fold, value);
        }
        gains.unconfirmed()
    }

    /// The item's payoff at each row, leaving out zeros.
    fn values(&self, candidate: &BeamItem) -> Vec<(u32, f32)> {
        let rank = candidate.conjunction.rank;
        let value = |(payoff, passing): &(RowPayoff, u64)| {
            (payoff.row, payoff.firing + self.target_value(payoff, rank, *passing))
        };
        candidate.rows.iter().map(value).filter(|(_, value)| value.abs() > 1e-4).collect()
    }

    fn scan(&self, index: usize) -> ThresholdScan<'_> {
        ThresholdScan {
            index,
            column: self.columns[index],
            cost: self.costs[index],
            length_factor: self.length_factor,
        }
    }

    /// The best item with one more test or filter, and each possible extension with its heuristic
    /// score.
    fn extensions(&self, parent: &BeamItem) -> (Option<BeamItem>, Vec<(f64, Extension)>) {
        let (values, length) = (self.values(parent), self.length(&parent.conjunction));
        let (mut by_worth, mut by_promise) = (Vec::new(), Vec::new());
        let less = |cost: f64| self.length_factor * (length + cost);
        let loss: f32 = values.iter().map(|(_, value)| (-value).max(0.0)).sum();
        // A test cannot save more than the current loss, so more expensive columns are skipped.
        for index in (0..self.columns.len())
            .filter(|it| self.length_factor * self.costs[*it] < f64::from(loss))
        {
            if let Some([(best, kept), (promising, promised)]) =
                self.scan(index).best_tests(&values)
            {
                by_worth.push((kept.net() - less(best.cost), Extension::Test(best)));
                by_promise
                    .push((promised.promise() - less(promising.cost), Extension::Test(promising)));
            }
        }
        for (index, filter) in self.targets.filters.iter().enumerate() {
            let (mut kept, mut narrows) = (GainLoss::default(), false);
            for (payoff, before) in &parent.rows {
                let passing = before & filter.passes[payoff.row as usize];
                narrows |= passing != *before;
                if passing != 0 {
                    kept.add(
                        payoff.firing + self.target_value(payoff, parent.conjunction.rank, passing),
                    );
                }
            }
            if narrows && kept.gain > 0.0 {
                let cost = self.targets.cost_of_adding(index);
                by_worth.push((kept.net() - less(cost), Extension::Filter(index)));
                by_promise.push((kept.promise() - less(cost), Extension::Filter(index)));
            }
        }
        by_worth.sort_by(|a, b| b.0.total_cmp(&a.0));
        let finalists =
            by_worth.iter().take(FINALISTS).map(|(_, it)| self.extended(parent, *it, &values));
        (finalists.rev().max_by(|a, b| a.score.total_cmp(&b.score)), by_promise)
    }
}
