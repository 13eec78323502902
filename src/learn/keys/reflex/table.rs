//! Stepwise selection of the terms for a problem at one lag. A term is kept if it saves more bits
//! than it takes to write.

use std::sync::Arc;

use super::{
    derivatives::Derivatives,
    features::ReflexFeature,
    model::{ChoiceData, SoftmaxFit, TermColumn},
    search::{ChoiceProblem, ModelTerm, Solution},
};
use crate::{
    game::controls::Vector,
    learn::{distinct, priors::bits, quantile, score},
};

/// A sum with more terms than this would not be read.
const MAX_TERMS: usize = 14;
/// How many additions or removals in a row may fail before the search stops.
const PATIENCE: usize = 4;
const MAX_ROUNDS: usize = 3;
/// A term is tried if its estimated gain is this share of its cost. The estimate is far too low for
/// a very good term.
const MIN_ESTIMATED_GAIN: f64 = 0.05;
/// Keys change about this many times more often than orders are given, so each change counts for
/// that much less.
const KEYS_IN_A_DECISION: f64 = 25.0;
/// The scale of the ridge prior: a weight is hardly ever more than this many nats for one standard
/// deviation.
const MAX_SLOPE: f64 = 400.0;
/// Beside its own cost, a term must save this share of the remaining bits. No model is exact, so
/// with enough frames any term would help a little.
const MIN_SHARE: f64 = 0.007;
/// A feature that is missing in more of the moments than this cannot be used there.
const MAX_MISSING: f64 = 0.03;

/// The extra cost, in bits, of a pattern that favours several options alike.
const FOR_SEVERAL: f64 = 6.0;

/// A problem's features evaluated at one lag, ready for fitting.
#[derive(Clone)]
pub(super) struct DesignMatrix<'a> {
    problem: &'a ChoiceProblem<'a>,
    lag: usize,
    pub choices: ChoiceData,
    /// The columns of the constants.
    fixed: Vec<TermColumn>,
    /// For each feature.
    values: Vec<FeatureValues>,
    /// For each pattern, the indices of its `x` and its `y` among the shapes. `None` where that is
    /// 0 throughout.
    shapes: Vec<[Option<usize>; 2]>,
    /// The multiplier of a term's length.
    pub factor: f64,
    /// What a term costs beside its feature.
    naming: f64,
}

/// A feature at each row, with 0 where it has no value.
#[derive(Clone)]
struct FeatureValues {
    along: Arc<[f64]>,
    across: Arc<[f64]>,
    /// Its standard deviation: about its mean if a bias can absorb that, and otherwise about 0.
    std_dev: f64,
    is_usable: bool,
}

impl<'a> ChoiceProblem<'a> {
    pub fn table(&'a self, lag: usize) -> DesignMatrix<'a> {
        let rows = &self.rows;
        let halves = |pattern: &Vec<Vector>| {
            [pattern.iter().map(|it| it.x).collect(), pattern.iter().map(|it| it.y).collect()]
        };
        let mut all: Vec<Vec<f64>> =
            distinct(self.constants.iter().cloned().chain(self.patterns.iter().flat_map(halves)));
        all.retain(|shape| shape.iter().any(|it| *it != 0.0));
        let index = |shape: &Vec<f64>| all.iter().position(|known| known == shape);
        let ones: Arc<[f64]> = vec![1.0; rows.len()].into();
        let constant = |own| TermColumn {
            parts: index(own).map(|it| (it, ones.clone())).into_iter().collect(),
            ridge: 1e-7,
        };
        let decisions = rows.iter().filter(|row| row.previous != Some(row.chosen)).count();
        DesignMatrix {
            problem: self,
            lag,
            fixed: self.constants.iter().map(constant).collect(),
            values: self.features.iter().map(|feature| self.feature_values(feature, lag)).collect(),
            shapes: self
                .patterns
                .iter()
                .map(|pattern| halves(pattern).each_ref().map(index))
                .collect(),
            factor: score::length_factor(decisions as f64 / KEYS_IN_A_DECISION),
            naming: score::normaliser(self.features.iter().map(|it| it.cost))
                + (self.patterns.len() as f64).log2(),
            choices: ChoiceData {
                options: self.options(),
                shapes: all,
                chosen: rows.iter().map(|row| row.chosen).collect(),
                weights: rows.iter().map(|row| self.frames[row.frame].weight).collect(),
                is_kept: rows.iter().map(|row| Some(row.previous? == row.chosen)).collect(),
                is_strict: false,
            },
        }
    }

    fn feature_values(&self, feature: &ReflexFeature, lag: usize) -> FeatureValues {
        let (mut along, mut across, mut count, mut sum, mut squares) =
            (Vec::new(), Vec::new(), 0.0, 0.0, 0.0);
        for row in &self.rows {
            let value = Some(feature.values[self.seen(row, lag)]).filter(|it| !it.x.is_nan());
            count += f64::from(value.is_some());
            let value = value.unwrap_or_default();
            (sum, squares) = (sum + value.x, squares + value.dot(value));
            along.push(row.axis.dot(value));
            across.push(row.axis.cross(value));
        }
        let has_biases = self.constants.iter().flatten().any(|it| *it > 0.0);
        let mean = if has_biases { sum / count } else { 0.0 };
        let std_dev = (squares / count - mean * mean).max(0.0).sqrt();
        let is_usable =
            count >= (1.0 - MAX_MISSING) * self.rows.len() as f64 && std_dev > 1e-6 * mean.abs();
        FeatureValues { along: along.into(), across: across.into(), std_dev, is_usable }
    }
}

impl DesignMatrix<'_> {
    pub fn std_dev(&self, feature: usize) -> f64 {
        self.values[feature].std_dev
    }

    fn column(&self, term: ModelTerm) -> TermColumn {
        let FeatureValues { along, across, std_dev, .. } = &self.values[term.feature];
        let parts = self.shapes[term.pattern].into_iter().zip([along, across]);
        TermColumn {
            parts: parts.filter_map(|(shape, it)| Some((shape?, it.clone()))).collect(),
            ridge: (std_dev / MAX_SLOPE).powi(2),
        }
    }

    /// The constants and these terms.
    pub fn columns(&self, terms: &[ModelTerm]) -> Vec<TermColumn> {
        self.fixed.iter().cloned().chain(terms.iter().map(|term| self.column(*term))).collect()
    }

    fn cost(&self, term: ModelTerm) -> f64 {
        let pattern = &self.problem.patterns[term.pattern];
        let is_for_several = pattern.iter().all(|it| it.x >= 0.0)
            && pattern.iter().filter(|it| it.x > 0.0).count() > 1;
        let own = if is_for_several { FOR_SEVERAL } else { 0.0 };
        self.factor * (self.problem.features[term.feature].cost + self.naming + own)
    }

    pub fn fitted(&self, terms: Vec<ModelTerm>, start: Option<Vec<f64>>) -> Solution {
        let columns = self.columns(&terms);
        let start = start.unwrap_or_else(|| vec![0.0; columns.len()]);
        let SoftmaxFit { weights, bits } = self.choices.fit(&columns, start);
        let bits = bits * (1.0 + MIN_SHARE * terms.len() as f64);
        let bits = bits
            + bits::WEIGHT * self.problem.constants.len() as f64
            + terms.iter().map(|term| self.cost(*term)).sum::<f64>();
        Solution { terms, weights, bits, lag: self.lag, gate: None }
    }

    /// Searches from these terms. Some terms help only together, so extra ones are added and then
    /// pruned. A thorough search first fits without slips, since a rare option could be explained
    /// away as noise.
    pub fn search(&self, mut terms: Vec<ModelTerm>, is_thorough: bool) -> Solution {
        terms.retain(|term| self.values[term.feature].is_usable);
        let mut strict = self.clone();
        strict.choices.is_strict = true;
        let start = strict.fitted(terms, None);
        let Solution { terms, weights, .. } = if is_thorough { strict.grown(start) } else { start };
        let mut starts = vec![self.fitted(terms.clone(), Some(weights))];
        // A few outliers can flatten a fit until they no longer stand out, so a second start is
        // fitted without them.
        if is_thorough && self.choices.can_detect_slips() {
            let without_outliers = self.without_outliers(&starts[0].terms);
            let Solution { terms, weights, .. } =
                without_outliers.grown(without_outliers.fitted(terms, None));
            starts.push(self.fitted(terms, Some(weights)));
        }
        let starts = starts.into_iter().map(|start| self.pruned(start));
        let mut best = starts.min_by(|a, b| a.bits.total_cmp(&b.bits)).unwrap_or_default();
        for _ in 0..MAX_ROUNDS {
            let next = self.pruned(self.grown(best.clone()));
            if next.bits > best.bits - 1.0 {
                break;
            }
            best = next;
        }
        best
    }

    /// The table without the moments at which some of these terms' features were farthest from 0.
    fn without_outliers(&self, terms: &[ModelTerm]) -> Self {
        let mut sizes = vec![0.0; self.choices.chosen.len()];
        for FeatureValues { along, std_dev, .. } in
            terms.iter().map(|term| &self.values[term.feature])
        {
            for (size, it) in sizes.iter_mut().zip(along.iter()) {
                *size = (it.abs() / std_dev).max(*size);
            }
        }
        let (most, mut without_outliers) = (quantile(sizes.clone(), 0.6), self.clone());
        for (weight, _) in
            without_outliers.choices.weights.iter_mut().zip(sizes).filter(|(_, size)| *size > most)
        {
            *weight = 0.0;
        }
        without_outliers
    }

    fn grown(&self, mut solution: Solution) -> Solution {
        let (mut least, mut misses) = (solution.bits, 0);
        while misses < PATIENCE && solution.terms.len() < MAX_TERMS + PATIENCE {
            let columns = self.columns(&solution.terms);
            let derivatives = Derivatives::of(&self.choices, &columns, &solution.weights);
            let mut best: Option<(f64, ModelTerm)> = None;
            for feature in (0..self.values.len()).filter(|feature| self.values[*feature].is_usable)
            {
                let terms =
                    (0..self.problem.patterns.len()).map(|pattern| ModelTerm { feature, pattern });
                for term in terms.filter(|term| !solution.terms.contains(term)) {
                    let estimated_gain =
                        derivatives.estimated_gain(&self.column(term)) / self.cost(term);
                    best = best
                        .filter(|(most, _)| *most >= estimated_gain)
                        .or(Some((estimated_gain, term)));
                }
            }
            let Some((_, term)) =
                best.filter(|(estimated_gain, _)| *estimated_gain > MIN_ESTIMATED_GAIN)
            else {
                break;
            };
            solution = self.fitted(
                [&solution.terms[..], &[term]].concat(),
                Some([&solution.weights[..], &[0.0]].concat()),
            );
            (least, misses) =
                if solution.bits < least { (solution.bits, 0) } else { (least, misses + 1) };
        }
        solution
    }

    fn pruned(&self, mut solution: Solution) -> Solution {
        loop {
            let columns = self.columns(&solution.terms);
            let derivatives = Derivatives::of(&self.choices, &columns, &solution.weights);
            let ratio = |index: usize| {
                let column = self.fixed.len() + index;
                derivatives.removal_cost(column, solution.weights[column])
                    / (self.cost(solution.terms[index]) + MIN_SHARE * solution.bits)
            };
            let mut doubtful: Vec<(f64, usize)> =
                (0..solution.terms.len()).map(|index| (ratio(index), index)).collect();
            doubtful.sort_by(|a, b| a.0.total_cmp(&b.0));
            let is_too_long = solution.terms.len() > MAX_TERMS;
            let tried = doubtful
                .into_iter()
                .filter(|(ratio, _)| *ratio < 1.5 || is_too_long)
                .take(PATIENCE);
            match tried
                .map(|(_, index)| self.without(&solution, index))
                .find(|it| it.bits < solution.bits || is_too_long)
            {
                Some(shorter) => solution = shorter,
                None => return solution,
            }
        }
    }

    fn without(&self, solution: &Solution, index: usize) -> Solution {
        let (mut terms, mut weights) = (solution.terms.clone(), solution.weights.clone());
        terms.remove(index);
        weights.remove(self.fixed.len() + index);
        // Large weights without one of their terms are confidently wrong, which the model takes for
        // slips and never recovers from. So they are scaled down first.
        let sharpest = terms
            .iter()
            .zip(&weights[self.fixed.len()..])
            .map(|(it, weight)| self.std_dev(it.feature) * weight.abs());
        let factor = (2.0 / sharpest.fold(0.0, f64::max)).min(1.0);
        for weight in &mut weights {
            *weight *= factor;
        }
        self.fitted(terms, Some(weights))
    }
}
