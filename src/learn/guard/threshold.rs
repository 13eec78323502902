//! Finds the best test on one column, from a histogram of the rows' payoffs.

use super::{
    features::Side,
    held_out::{Fold, TRACE_GROUPS},
    table::{BINS, Column, Test},
};
use crate::learn::{priors::bits, round_between};

/// A distance of more than this share of the level's size is preferably written as a share.
const LONG_WAY: f64 = 0.4;

/// The total positive and negative payoffs of some rows, in bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GainLoss {
    pub gain: f32,
    pub loss: f32,
}

impl GainLoss {
    #[inline]
    pub fn add(&mut self, value: f32) {
        self.gain += value.max(0.0);
        self.loss += (-value).max(0.0);
    }

    fn plus(self, other: Self) -> Self {
        Self { gain: self.gain + other.gain, loss: self.loss + other.loss }
    }

    fn minus(self, other: Self) -> Self {
        Self { gain: (self.gain - other.gain).max(0.0), loss: (self.loss - other.loss).max(0.0) }
    }

    fn is_empty(self) -> bool {
        self.gain == 0.0 && self.loss == 0.0
    }

    pub fn net(self) -> f64 {
        f64::from(self.gain - self.loss)
    }

    /// The gain times the precision: a heuristic for what further tests can achieve on these rows.
    pub fn promise(self) -> f64 {
        if self.gain <= 0.0 {
            0.0
        } else {
            f64::from(self.gain * self.gain / (self.gain + self.loss))
        }
    }
}

/// The search for a threshold on one column.
pub(super) struct ThresholdScan<'a> {
    pub index: usize,
    pub column: &'a Column,
    /// The cost of using the column, in bits.
    pub cost: f64,
    /// The multiplier of costs, relative to payoffs.
    pub length_factor: f64,
}

impl ThresholdScan<'_> {
    /// The test with the best net payoff, and the one with the most promise, each with the payoffs
    /// of the rows that it keeps.
    pub fn best_tests(&self, rows: &[(u32, f32)]) -> Option<[(Test, GainLoss); 2]> {
        let mut histogram = [GainLoss::default(); BINS];
        for (row, value) in rows {
            histogram[usize::from(self.column.bins[*row as usize])].add(*value);
        }
        let mut best: Option<[(f64, Cut, GainLoss); 2]> = None;
        self.each_cut(&histogram, |cut, kept| {
            let length = self.length_factor * cut.cost;
            let scores = [kept.net() - length, kept.promise() - length];
            let leaders = best.get_or_insert(scores.map(|score| (score, cut, kept)));
            for (leader, score) in leaders.iter_mut().zip(scores) {
                if score > leader.0 {
                    *leader = (score, cut, kept);
                }
            }
        });
        Some(best?.map(|(_, cut, kept)| (self.test(cut), kept)))
    }

    /// How much payoff a test loses when each trace is judged by a threshold fitted on the others.
    pub fn optimism(&self, test: &Test, rows: &[(u32, f32)], folds: &[Fold]) -> f64 {
        if self.column.ranges.len() <= 3 {
            return 0.0;
        }
        let mut lost = 0.0;
        for trace_group in 0..TRACE_GROUPS as u8 {
            let is_left_out = |row: &&(u32, f32)| folds[row.0 as usize].trace_group == trace_group;
            let mut histogram = [GainLoss::default(); BINS];
            for (row, value) in rows.iter().filter(|row| !is_left_out(row)) {
                histogram[usize::from(self.column.bins[*row as usize])].add(*value);
            }
            let whole = histogram.iter().map(|it| it.net()).sum::<f64>();
            let mut best: Option<(f64, Cut)> = None;
            self.each_cut(&histogram, |cut, kept| {
                let is_alike =
                    (cut.keeps_high, cut.keeps_null) == (test.keeps_high, test.keeps_null);
                if is_alike && kept.net() > best.map_or(whole.max(0.0), |(most, _)| most) {
                    best = Some((kept.net(), cut));
                }
            });
            // If the other traces need no such test, they are no evidence about its threshold.
            let Some(refitted) = best.map(|(_, cut)| self.test(cut)) else { continue };
            for (row, value) in rows.iter().filter(is_left_out) {
                let passes = |test: &Test| f64::from(test.passes(self.column, *row as usize));
                lost += f64::from(*value) * (passes(test) - passes(&refitted));
            }
        }
        lost.max(0.0)
    }

    fn each_cut(&self, histogram: &[GainLoss; BINS], mut visit: impl FnMut(Cut, GainLoss)) {
        let Column { feature, ranges, .. } = self.column;
        let (null, filled) = (histogram[0], &histogram[..ranges.len()]);
        let valued = filled[1..].iter().fold(GainLoss::default(), |sum, bin| sum.plus(*bin));
        let (mut low, mut previous) = (GainLoss::default(), None::<usize>);
        for (bin, worth) in filled.iter().enumerate().skip(1).filter(|(_, worth)| !worth.is_empty())
        {
            // A threshold between two bins that both only gain, or both only lose, is never the
            // best.
            let differs = |it: &usize| {
                filled[*it].gain + worth.gain > 0.0 && filled[*it].loss + worth.loss > 0.0
            };
            if let Some(before) = previous.filter(differs) {
                let [below, above] = [ranges[before][1], ranges[bin][0]];
                let is_plain = feature.is_flag
                    || (below == 0.0 && feature.scale.is_none())
                    || below * above < 0.0;
                let cost = self.cost + if is_plain { 0.0 } else { bits::THRESHOLD };
                // A tie-break: a short distance is written as a constant, and a long one as a share
                // of the level.
                let cost = cost + feature.scale.as_ref().map_or(0.0, |_| 0.1 * (LONG_WAY - above));
                for (keeps_high, kept) in [(false, low), (true, valued.minus(low))] {
                    if feature.only == Some(if keeps_high { Side::Low } else { Side::High })
                        || kept.gain == 0.0
                    {
                        continue;
                    }
                    let cut = Cut { below, above, keeps_high, keeps_null: false, cost };
                    visit(cut, kept);
                    if null.gain > 0.0 {
                        visit(Cut { keeps_null: true, cost: cost + 1.0, ..cut }, kept.plus(null));
                    }
                }
            }
            (low, previous) = (low.plus(*worth), Some(bin));
        }
    }

    fn test(&self, Cut { below, above, keeps_high, keeps_null, cost }: Cut) -> Test {
        let threshold = match self.column.feature.only {
            // A cap is the least count at which the step was not started, and a group size the
            // least at which it was, so neither is rounded.
            Some(_) if above.is_finite() => above,
            _ => threshold_between(below, above),
        };
        Test { column: self.index, threshold, keeps_high, keeps_null, cost }
    }
}

/// A test whose threshold is only known to lie between two values.
#[derive(Clone, Copy)]
struct Cut {
    below: f64,
    above: f64,
    keeps_high: bool,
    keeps_null: bool,
    cost: f64,
}

/// A round number in `below < n <= above`.
pub(in crate::learn) fn threshold_between(below: f64, above: f64) -> f64 {
    match [below, above] {
        [0.0, _] if above >= 1.0 && above.fract() == 0.0 => 1.0,
        _ if below < 0.0 && above >= 0.0 => 0.0,
        [_, f64::INFINITY] => round_between(below, 2.0 * below.abs() + 1.0),
        _ => round_between(below, above),
    }
}
