//! Finds the few terms that explain a choice, the delay with which the demonstrator made it, and
//! the condition under which it was made at all.

use super::{ReflexFrame, features::ReflexFeature, table::DesignMatrix};
use crate::{
    game::controls::Vector,
    learn::{commonest, priors::bits, score, share},
};

/// No further delay is tried after one that takes this many times the bits.
const CLEARLY_WORSE: f64 = 1.3;
/// The delays that are tried, in entries, until two in a row are no better.
const LAGS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
/// Where a gate does not hold, at least this share of the choices must be the same.
const AT_REST: f64 = 0.85;

/// A classification problem: the same choice among options, made in many frames.
#[derive(Clone)]
pub(super) struct ChoiceProblem<'a> {
    pub frames: &'a [ReflexFrame<'a>],
    pub rows: Vec<ChoiceRow>,
    pub features: &'a [ReflexFeature],
    pub gates: &'a [ReflexFeature],
    /// The ways in which a feature can favour the options. A term's value for an option is the
    /// feature times the pattern.
    pub patterns: Vec<Vec<Vector>>,
    /// Bias terms, which need no feature and are always included. Each has a value for each option.
    pub constants: Vec<Vec<f64>>,
}

/// The option that was chosen in one frame.
#[derive(Clone, Copy)]
pub(super) struct ChoiceRow {
    pub frame: usize,
    pub chosen: usize,
    /// What was chosen in the frame before.
    pub previous: Option<usize>,
    /// The direction along which features are measured.
    pub axis: Vector,
}

/// A feature combined with a pattern, both by index.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ModelTerm {
    pub feature: usize,
    pub pattern: usize,
}

/// A fitted model for a [`ChoiceProblem`].
#[derive(Clone, Default)]
pub(super) struct Solution {
    pub terms: Vec<ModelTerm>,
    /// For the constants, and then for the terms.
    pub weights: Vec<f64>,
    /// The bits for the terms and the choices together.
    pub bits: f64,
    pub lag: usize,
    /// A gate's index, and the option that is taken where it does not hold.
    pub gate: Option<(usize, usize)>,
}

impl<'a> ChoiceProblem<'a> {
    pub fn options(&self) -> usize {
        self.patterns.first().map_or(0, Vec::len)
    }

    pub fn solve(&self) -> Solution {
        let open = self.table(0).search(Vec::new(), true);
        let gated = |(gate, rest): (usize, usize)| {
            self.with_gate(gate, rest, 0, |table| table.search(Vec::new(), true))
        };
        let gated: Vec<Solution> = self.likely_gates().into_iter().map(gated).collect();
        let mut best = [open]
            .into_iter()
            .chain(gated)
            .min_by(|a, b| a.bits.total_cmp(&b.bits))
            .unwrap_or_default();
        let (mut terms, mut misses) = (best.terms.clone(), 0);
        for lag in LAGS.into_iter().filter(|_| self.rows.iter().any(|row| row.previous.is_some())) {
            let search =
                |table: &DesignMatrix<'_>| table.search(terms.clone(), misses == 0 && lag > 1);
            let solution = match best.gate {
                Some((gate, rest)) => self.with_gate(gate, rest, lag, search),
                None => search(&self.table(lag)),
            };
            terms = solution.terms.clone();
            misses += if solution.bits > CLEARLY_WORSE * best.bits { 2 } else { 1 };
            if solution.bits < best.bits {
                (best, misses) = (solution, 0);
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
        search: impl Fn(&DesignMatrix<'_>) -> Solution,
    ) -> Solution {
        let (within, without) = self.split(gate, lag);
        let (table, resting) = (within.table(lag), without.table(0).fitted(Vec::new(), None));
        let own = self.gates[gate].cost
            + score::normaliser(self.gates.iter().map(|gate| gate.cost))
            + bits::WEIGHT;
        let solution = search(&table);
        Solution {
            bits: solution.bits + resting.bits + table.factor * own,
            gate: Some((gate, rest)),
            ..solution
        }
    }

    /// The frame that the demonstrator saw, in making a row's choice.
    pub fn seen(&self, row: &ChoiceRow, lag: usize) -> usize {
        row.frame - lag.min(self.frames[row.frame].before)
    }

    /// The rows in which a gate holds, and the others.
    pub fn split(&self, gate: usize, lag: usize) -> (Self, Self) {
        let (within, without) =
            self.rows.iter().partition(|row| self.gates[gate].values[self.seen(row, lag)].x != 0.0);
        (Self { rows: within, ..self.clone() }, Self { rows: without, ..self.clone() })
    }

    /// The two gates with the most information gain, each with the option that is taken where it
    /// does not hold.
    fn likely_gates(&self) -> Vec<(usize, usize)> {
        let bits = |rows: &[ChoiceRow], rest: usize| {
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
