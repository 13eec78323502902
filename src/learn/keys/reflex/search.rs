//! Finds the few terms that explain a choice, the delay with which the demonstrator made it, and the condition under which
//! it was made at all.

use super::{Frame, features::Feature, table::Table};
use crate::{
    game::controls::Vector,
    learn::{commonest, priors::bits, score, share},
};

/// No further delay is tried after one that takes this many times the bits.
const CLEARLY_WORSE: f64 = 1.3;
/// The delays that are tried, in entries, until two in a row are no better.
const LAGS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
/// Where a gate is shut, at least this share of the choices are the same.
const AT_REST: f64 = 0.85;

/// One thing that is chosen again and again.
#[derive(Clone)]
pub(super) struct Question<'a> {
    pub frames: &'a [Frame<'a>],
    pub rows: Vec<Row>,
    pub features: &'a [Feature],
    pub gates: &'a [Feature],
    /// The ways in which a feature can bear on the options. Its term for an option is the product of the two.
    pub patterns: Vec<Vec<Vector>>,
    /// Terms that need no feature, and are always there. Each has a value for each option.
    pub constants: Vec<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub frame: usize,
    pub chosen: usize,
    /// What was chosen in the frame before.
    pub previous: Option<usize>,
    /// The direction along which features are measured.
    pub axis: Vector,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term {
    pub feature: usize,
    pub pattern: usize,
}

#[derive(Clone, Default)]
pub(super) struct Answer {
    pub terms: Vec<Term>,
    /// For the constants, and then for the terms.
    pub weights: Vec<f64>,
    /// For the terms and the choices together.
    pub bits: f64,
    pub lag: usize,
    /// A gate's place, and the option that is taken where it does not hold.
    pub gate: Option<(usize, usize)>,
}

impl<'a> Question<'a> {
    pub fn options(&self) -> usize {
        self.patterns.first().map_or(0, Vec::len)
    }

    pub fn answer(&self) -> Answer {
        let open = self.table(0).search(Vec::new(), true);
        let gated = |(gate, rest): (usize, usize)| {
            self.with_gate(gate, rest, 0, |table| table.search(Vec::new(), true))
        };
        let gated: Vec<Answer> = self.likely_gates().into_iter().map(gated).collect();
        let mut best = [open]
            .into_iter()
            .chain(gated)
            .min_by(|a, b| a.bits.total_cmp(&b.bits))
            .unwrap_or_default();
        let (mut terms, mut misses) = (best.terms.clone(), 0);
        for lag in LAGS.into_iter().filter(|_| self.rows.iter().any(|row| row.previous.is_some())) {
            let search = |table: &Table<'_>| table.search(terms.clone(), misses == 0 && lag > 1);
            let answer = match best.gate {
                Some((gate, rest)) => self.with_gate(gate, rest, lag, search),
                None => search(&self.table(lag)),
            };
            terms = answer.terms.clone();
            misses += if answer.bits > CLEARLY_WORSE * best.bits { 2 } else { 1 };
            if answer.bits < best.bits {
                (best, misses) = (answer, 0);
            }
            if misses >= 2 {
                break;
            }
        }
        best
    }

    fn with_gate(
        &self,
        gate: usize,
        rest: usize,
        lag: usize,
        search: impl Fn(&Table<'_>) -> Answer,
    ) -> Answer {
        let (within, without) = self.split(gate, lag);
        let (table, resting) = (within.table(lag), without.table(0).fitted(Vec::new(), None));
        let own = self.gates[gate].cost
            + score::normaliser(self.gates.iter().map(|gate| gate.cost))
            + bits::WEIGHT;
        let answer = search(&table);
        Answer {
            bits: answer.bits + resting.bits + table.factor * own,
            gate: Some((gate, rest)),
            ..answer
        }
    }

    /// The frame that the demonstrator saw, in making a row's choice.
    pub fn seen(&self, row: &Row, lag: usize) -> usize {
        row.frame - lag.min(self.frames[row.frame].before)
    }

    /// The rows in which a gate holds, and the others.
    pub fn split(&self, gate: usize, lag: usize) -> (Self, Self) {
        let (within, without) =
            self.rows.iter().partition(|row| self.gates[gate].values[self.seen(row, lag)].x != 0.0);
        (Self { rows: within, ..self.clone() }, Self { rows: without, ..self.clone() })
    }

    /// The two that best tell one choice from all the others, each with that choice.
    fn likely_gates(&self) -> Vec<(usize, usize)> {
        let bits = |rows: &[Row], rest: usize| {
            let resting = rows.iter().filter(|row| row.chosen == rest).count() as f64;
            let part = |count: f64| {
                if count > 0.0 { -count * (count / rows.len() as f64).log2() } else { 0.0 }
            };
            part(resting) + part(rows.len() as f64 - resting)
        };
        let gain = |gate: usize| {
            let (within, without) = self.split(gate, 0);
            let rest = commonest(without.rows.iter().map(|row| row.chosen))?;
            let gain =
                bits(&self.rows, rest) - bits(&within.rows, rest) - bits(&without.rows, rest);
            let rests = share(&without.rows, |row| row.chosen == rest) >= AT_REST
                && !within.rows.is_empty();
            (rests && gain > 0.0).then_some((gain - self.gates[gate].cost, gate, rest))
        };
        let mut gains: Vec<_> = (0..self.gates.len()).filter_map(gain).collect();
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        gains.into_iter().take(2).map(|(_, gate, rest)| (gate, rest)).collect()
    }
}
