//! The search for one rule: a few tests of the moment, a few tests of the target, and a rank among the targets that
//! pass. It is a beam search for the rule that saves the most bits beyond its own length.

use super::{
    Guess,
    held_out::{Fold, Gains},
    table::{Column, Test},
    threshold::{Scan, Worth},
};
use crate::learn::{describe::Targets, score};

/// Tests of the moment and of the target together, beyond those of the description that the search starts from.
const MOST_TESTS: usize = 4;
/// No two tests are shorter than one of this many bits by enough to be worth the search.
const PLAIN_TEST: f64 = 12.0;
const BEAM: usize = 4;
/// How many of the best tests are checked on left-out traces, at each step.
const FINALISTS: usize = 6;

/// What one row is worth to a rule, in bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::learn) struct Stake {
    pub row: u32,
    /// For firing there at all.
    pub firing: f32,
    /// More for picking the target that was picked.
    pub target: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::learn) struct Conjunction {
    pub tests: Vec<Test>,
    /// By their places in [`Targets`].
    pub filters: Vec<usize>,
    pub rank: usize,
    /// For some of the filters, the bits that leaving out traces adds to their cost.
    doubts: Vec<(usize, f64)>,
}

pub(in crate::learn) struct Search<'a> {
    pub columns: &'a [&'a Column],
    /// Of asking about each column.
    pub costs: &'a [f64],
    pub targets: &'a Targets,
    /// For each row. Empty if nothing is left out.
    pub folds: &'a [Fold],
    pub length_factor: f64,
}

/// A conjunction with the rows on which it fires.
#[derive(Clone)]
struct Candidate {
    conjunction: Conjunction,
    /// Each with the targets that pass.
    rows: Vec<(Stake, u64)>,
    /// The bits that it saves, less its length.
    score: f64,
}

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

impl Search<'_> {
    /// The best conjunction, and the bits that it saves beyond its length.
    pub fn best(&self, stakes: &[Stake]) -> (Conjunction, f64) {
        let usual = self.targets.usual();
        let mut beam = vec![self.candidate(usual.clone(), stakes)];
        if !usual.filters.is_empty() {
            beam.push(self.candidate(Conjunction { filters: Vec::new(), ..usual }, stakes));
        }
        let mut best = beam
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .unwrap_or(&beam[0])
            .clone();
        for _ in 0..MOST_TESTS {
            // One test that gets every row right cannot be bettered by two.
            if best.conjunction.tests.len() + best.conjunction.filters.len() == 1
                && best.conjunction.rank == 0
                && self.is_flawless(&best, stakes)
            {
                return (best.conjunction, best.score);
            }
            let mut promising: Vec<(f64, usize, Extension)> = Vec::new();
            for (place, parent) in beam.iter().enumerate() {
                if self.bound(parent) > best.score {
                    let (finalist, others) = self.extensions(parent);
                    best = finalist.filter(|it| it.score > best.score + 1e-6).unwrap_or(best);
                    promising.extend(
                        others.into_iter().map(|(promise, extension)| (promise, place, extension)),
                    );
                }
            }
            promising.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut next: Vec<Candidate> = Vec::new();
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
        let best = self.polished(best, stakes);
        (best.conjunction, best.score)
    }

    /// In bits, before the length factor.
    pub fn length(&self, conjunction: &Conjunction) -> f64 {
        let doubts =
            conjunction.doubts.iter().filter(|(filter, _)| conjunction.filters.contains(filter));
        let tests =
            conjunction.tests.iter().map(|test| test.cost).chain(doubts.map(|(_, bits)| *bits));
        tests.sum::<f64>() + self.targets.length(conjunction)
    }

    /// The bits of a conjunction's worth that rest on one part of one trace.
    pub fn doubt(&self, conjunction: &Conjunction, stakes: &[Stake]) -> f64 {
        let mut gains = Gains::default();
        for (row, value) in self.values(&self.candidate(conjunction.clone(), stakes)) {
            if let Some(fold) = self.folds.get(row as usize) {
                gains.add(*fold, f64::from(value));
            }
        }
        score::doubt(gains.in_one_part())
    }

    /// The targets that pass at a row. The rule fires if there is any.
    pub fn passing(&self, conjunction: &Conjunction, row: usize) -> u64 {
        let holds =
            conjunction.tests.iter().all(|test| test.passes(self.columns[test.column], row));
        if holds { self.targets.passing(&conjunction.filters, row) } else { 0 }
    }

    /// Drops or exchanges one test at a time, since a later test can change which earlier one is best.
    fn polished(&self, mut best: Candidate, stakes: &[Stake]) -> Candidate {
        let mut place = 0;
        while place < best.conjunction.tests.len() + best.conjunction.filters.len() {
            let mut shorter = best.conjunction.clone();
            match place.checked_sub(shorter.tests.len()) {
                None => drop(shorter.tests.remove(place)),
                Some(filter) => drop(shorter.filters.remove(filter)),
            }
            let shorter = self.candidate(shorter, stakes);
            let exchanged = self.extensions(&shorter).0;
            let better =
                [shorter].into_iter().chain(exchanged).max_by(|a, b| a.score.total_cmp(&b.score));
            match better.filter(|it| it.score > best.score + 1e-3) {
                Some(better) => (best, place) = (better, 0),
                None => place += 1,
            }
        }
        best
    }

    fn is_flawless(&self, candidate: &Candidate, stakes: &[Stake]) -> bool {
        let most: f32 = stakes.iter().map(|stake| (stake.firing + stake.target).max(0.0)).sum();
        let length = self.length(&candidate.conjunction);
        length < PLAIN_TEST
            && candidate.score + self.length_factor * length > f64::from(most) - 1e-2
    }

    /// The most that any extension of a candidate can score.
    fn bound(&self, candidate: &Candidate) -> f64 {
        let gains: f32 =
            candidate.rows.iter().map(|(stake, _)| (stake.firing + stake.target).max(0.0)).sum();
        f64::from(gains) - self.length_factor * self.length(&candidate.conjunction) - 0.5
    }

    fn candidate(&self, conjunction: Conjunction, stakes: &[Stake]) -> Candidate {
        let rows =
            stakes.iter().map(|stake| (*stake, self.passing(&conjunction, stake.row as usize)));
        let rows = rows.filter(|(_, passing)| *passing != 0).collect();
        self.ranked(conjunction, rows)
    }

    /// With the rank that suits these rows best.
    fn ranked(&self, mut conjunction: Conjunction, rows: Vec<(Stake, u64)>) -> Candidate {
        let firing: f32 = rows.iter().map(|(stake, _)| stake.firing).sum();
        let choices: Vec<&(Stake, u64)> =
            rows.iter().filter(|(stake, _)| stake.target != 0.0).collect();
        let mut best = (f64::NEG_INFINITY, 0);
        for rank in 0..self.targets.ranks.len() {
            conjunction.rank = rank;
            let credit =
                |(stake, passing): &&(Stake, u64)| self.target_value(stake, rank, *passing);
            let value = f64::from(firing + choices.iter().map(credit).sum::<f32>());
            let score = value - self.length_factor * self.length(&conjunction);
            if score > best.0 {
                best = (score, rank);
            }
        }
        Candidate { conjunction: Conjunction { rank: best.1, ..conjunction }, rows, score: best.0 }
    }

    #[inline]
    fn target_value(&self, stake: &Stake, rank: usize, passing: u64) -> f32 {
        if stake.target == 0.0 {
            0.0
        } else {
            stake.target * self.targets.credit(rank, stake.row as usize, passing)
        }
    }

    /// `values` are the parent's.
    fn extended(
        &self,
        parent: &Candidate,
        extension: Extension,
        values: &[(u32, f32)],
    ) -> Candidate {
        let (mut conjunction, mut rows) = (parent.conjunction.clone(), parent.rows.clone());
        let doubt = |optimism: f64| score::doubt(optimism) / self.length_factor;
        match extension {
            Extension::Test(mut test) => {
                rows.retain(|(stake, _)| {
                    test.passes(self.columns[test.column], stake.row as usize)
                });
                // That things are made up to a number needs no second trace to bear it out.
                if !self.folds.is_empty()
                    && self.columns[test.column].feature.guess != Some(Guess::Shortage)
                {
                    let refitted = self.scan(test.column).optimism(&test, values, self.folds);
                    test.cost += doubt(refitted.max(self.lone_gain(parent, &rows)));
                }
                conjunction.tests.push(test);
            }
            Extension::Filter(filter) => {
                let passes = &self.targets.filters[filter].passes;
                for (stake, passing) in &mut rows {
                    *passing &= passes[stake.row as usize];
                }
                rows.retain(|(_, passing)| *passing != 0);
                conjunction.filters.push(filter);
                conjunction.doubts.retain(|(other, _)| *other != filter);
                if !self.folds.is_empty() && !self.targets.usual().filters.contains(&filter) {
                    conjunction.doubts.push((filter, doubt(self.lone_gain(parent, &rows))));
                }
            }
        }
        self.ranked(conjunction, rows)
    }

    /// What narrowing a candidate to these rows gains that is not borne out by the rows left out.
    fn lone_gain(&self, parent: &Candidate, rows: &[(Stake, u64)]) -> f64 {
        let mut gains = Gains::default();
        let worth = |(stake, passing): &(Stake, u64)| {
            let value = stake.firing + self.target_value(stake, parent.conjunction.rank, *passing);
            (self.folds[stake.row as usize], f64::from(value))
        };
        for (fold, value) in parent.rows.iter().map(worth) {
            gains.add_before(fold, value);
        }
        for (fold, value) in rows.iter().map(worth) {
            gains.add_after(fold, value);
        }
        gains.unconfirmed()
    }

    /// What each row is worth to a candidate, where that is anything.
    fn values(&self, candidate: &Candidate) -> Vec<(u32, f32)> {
        let rank = candidate.conjunction.rank;
        let value = |(stake, passing): &(Stake, u64)| {
            (stake.row, stake.firing + self.target_value(stake, rank, *passing))
        };
        candidate.rows.iter().map(value).filter(|(_, value)| value.abs() > 1e-4).collect()
    }

    fn scan(&self, place: usize) -> Scan<'_> {
        Scan {
            place,
            column: self.columns[place],
            cost: self.costs[place],
            length_factor: self.length_factor,
        }
    }

    /// The best candidate with one more test, and the most promising tests with their promise.
    fn extensions(&self, parent: &Candidate) -> (Option<Candidate>, Vec<(f64, Extension)>) {
        let (values, length) = (self.values(parent), self.length(&parent.conjunction));
        let (mut by_worth, mut by_promise) = (Vec::new(), Vec::new());
        let less = |cost: f64| self.length_factor * (length + cost);
        let loss: f32 = values.iter().map(|(_, value)| (-value).max(0.0)).sum();
        // No test of the moment can save more than is lost.
        for place in (0..self.columns.len())
            .filter(|it| self.length_factor * self.costs[*it] < f64::from(loss))
        {
            if let Some([(best, kept), (promising, promised)]) =
                self.scan(place).best_tests(&values)
            {
                by_worth.push((kept.net() - less(best.cost), Extension::Test(best)));
                by_promise
                    .push((promised.promise() - less(promising.cost), Extension::Test(promising)));
            }
        }
        for (place, filter) in self.targets.filters.iter().enumerate() {
            let (mut kept, mut narrows) = (Worth::default(), false);
            for (stake, before) in &parent.rows {
                let passing = before & filter.passes[stake.row as usize];
                narrows |= passing != *before;
                if passing != 0 {
                    kept.add(
                        stake.firing + self.target_value(stake, parent.conjunction.rank, passing),
                    );
                }
            }
            if narrows && kept.gain > 0.0 {
                let cost = self.targets.cost_of_adding(place);
                by_worth.push((kept.net() - less(cost), Extension::Filter(place)));
                by_promise.push((kept.promise() - less(cost), Extension::Filter(place)));
            }
        }
        by_worth.sort_by(|a, b| b.0.total_cmp(&a.0));
        let finalists =
            by_worth.iter().take(FINALISTS).map(|(_, it)| self.extended(parent, *it, &values));
        (finalists.rev().max_by(|a, b| a.score.total_cmp(&b.score)), by_promise)
    }
}
