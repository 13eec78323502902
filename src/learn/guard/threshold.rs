//! Finds the best test of one column, from a histogram of what the rows are worth.

use super::{
    features::Side,
    held_out::{Fold, TURNS},
    table::{BINS, Column, Test},
};
use crate::learn::{priors::bits, round_between};

/// A distance of more than this share of the level's size is rather written as that share.
const LONG_WAY: f64 = 0.4;

/// What some rows are worth to a rule that fires on them, in bits: those that it gets right, and the others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Worth {
    pub gain: f32,
    pub loss: f32,
}

impl Worth {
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

    /// The gain times the precision: a guess at what further tests can make of these rows.
    pub fn promise(self) -> f64 {
        if self.gain <= 0.0 {
            0.0
        } else {
            f64::from(self.gain * self.gain / (self.gain + self.loss))
        }
    }
}

/// One column's tests, over the rows that a rule fires on so far.
pub(super) struct Scan<'a> {
    pub place: usize,
    pub column: &'a Column,
    /// Of asking about the column at all.
    pub cost: f64,
    /// How many times a cost counts against what the rows are worth.
    pub length_factor: f64,
}

impl Scan<'_> {
    /// The test that is worth most as it stands, and the one with the most promise, each with the rows that it keeps.
    pub fn best_tests(&self, rows: &[(u32, f32)]) -> Option<[(Test, Worth); 2]> {
        let mut histogram = [Worth::default(); BINS];
        for (row, value) in rows {
            histogram[usize::from(self.column.bins[*row as usize])].add(*value);
        }
        let mut best: Option<[(f64, Cut, Worth); 2]> = None;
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

    /// How much less a test is worth when each trace is judged by the threshold that the others give.
    pub fn optimism(&self, test: &Test, rows: &[(u32, f32)], folds: &[Fold]) -> f64 {
        if self.column.ranges.len() <= 3 {
            return 0.0;
        }
        let mut lost = 0.0;
        for turn in 0..TURNS as u8 {
            let is_left_out = |row: &&(u32, f32)| folds[row.0 as usize].turn == turn;
            let mut histogram = [Worth::default(); BINS];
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
            // Where the others call for no such test, they say nothing about its threshold either.
            let Some(refitted) = best.map(|(_, cut)| self.test(cut)) else { continue };
            for (row, value) in rows.iter().filter(is_left_out) {
                let passes = |test: &Test| f64::from(test.passes(self.column, *row as usize));
                lost += f64::from(*value) * (passes(test) - passes(&refitted));
            }
        }
        lost.max(0.0)
    }

    fn each_cut(&self, histogram: &[Worth; BINS], mut visit: impl FnMut(Cut, Worth)) {
        let Column { feature, ranges, .. } = self.column;
        let (null, filled) = (histogram[0], &histogram[..ranges.len()]);
        let valued = filled[1..].iter().fold(Worth::default(), |sum, bin| sum.plus(*bin));
        let (mut low, mut previous) = (Worth::default(), None::<usize>);
        for (bin, worth) in filled.iter().enumerate().skip(1).filter(|(_, worth)| !worth.is_empty())
        {
            // A threshold between two bins that speak for the same is never the best.
            let differs = |it: &usize| {
                filled[*it].gain + worth.gain > 0.0 && filled[*it].loss + worth.loss > 0.0
            };
            if let Some(before) = previous.filter(differs) {
                let [below, above] = [ranges[before][1], ranges[bin][0]];
                let is_plain = feature.is_flag
                    || (below == 0.0 && feature.scale.is_none())
                    || below * above < 0.0;
                let cost = self.cost + if is_plain { 0.0 } else { bits::THRESHOLD };
                // Where both fit alike, a short distance is a reach, and a long one is a part of the level.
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
            // A limit is the least number that was put up with, and a group the least that was sent.
            Some(_) if above.is_finite() => above,
            _ => threshold_between(below, above),
        };
        Test { column: self.place, threshold, keeps_high, keeps_null, cost }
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
