//! The gradient and Hessian of a fit. They give Newton's next step, and estimate the effect of
//! adding or removing a term without fitting again.

use std::f64::consts::LN_2;

use super::model::{ChoiceData, TermColumn};
use crate::learn::{
    distinct,
    keys::linear::{Equations, Factor, add_to, dot},
};

/// An option with less than this probability is left out.
const NEGLIGIBLE: f64 = 1e-4;

/// The derivatives of the log-likelihood at some weights.
pub(super) struct Derivatives {
    columns: usize,
    shapes: usize,
    /// The moments that are neither predicted with certainty nor explained as noise. The lists
    /// below have a block for each.
    moments: Vec<usize>,
    /// For each shape: by how much the chosen option has more of it than was expected.
    slopes: Vec<f64>,
    /// The covariance of each two shapes, under the options' probabilities.
    covariances: Vec<f64>,
    /// The same for each shape and each column.
    overlaps: Vec<f64>,
    equations: Equations,
    factor: Option<Factor>,
}

impl Derivatives {
    pub fn of(choices: &ChoiceData, columns: &[TermColumn], weights: &[f64]) -> Self {
        let own =
            Self::for_shapes(choices, columns, weights, &Vec::from_iter(0..choices.shapes.len()));
        Self { factor: own.equations.factor(), ..own }
    }

    /// What Newton's method adds to the weights.
    pub fn step(choices: &ChoiceData, columns: &[TermColumn], weights: &[f64]) -> Option<Vec<f64>> {
        let used =
            distinct(columns.iter().flat_map(|column| &column.parts).map(|(shape, _)| *shape));
        Self::for_shapes(choices, columns, weights, &used).equations.solve()
    }

    fn for_shapes(
        choices: &ChoiceData,
        columns: &[TermColumn],
        weights: &[f64],
        wanted: &[usize],
    ) -> Self {
        let (count, shapes, probabilities) =
            (columns.len(), choices.shapes.len(), choices.probabilities(columns, weights));
        let likelihoods = choices.likelihoods(&probabilities).into_iter().zip(&choices.weights);
        let trust: Vec<f64> =
            likelihoods.map(|([meant, any], weight)| weight * meant / any).collect();
        let probabilities =
            |moment: usize| &probabilities[moment * choices.options..][..choices.options];
        let is_open = |it: &usize| {
            probabilities(*it)[choices.chosen[*it]] < 1.0 - NEGLIGIBLE && trust[*it] > NEGLIGIBLE
        };
        let moments: Vec<usize> = (0..trust.len()).filter(is_open).collect();
        let [mut slopes, mut covariances, mut overlaps] =
            [1, shapes, count].map(|it| vec![0.0; moments.len() * shapes * it]);
        let (mut equations, mut means, mut apart) =
            (Equations::new(count), vec![0.0; shapes], vec![0.0; shapes]);
        for (block, &moment) in moments.iter().enumerate() {
            let slopes = &mut slopes[block * shapes..][..shapes];
            let covariances = &mut covariances[block * shapes * shapes..][..shapes * shapes];
            let overlaps = &mut overlaps[block * shapes * count..][..shapes * count];
            for &shape in wanted {
                means[shape] = dot(probabilities(moment), &choices.shapes[shape]);
                slopes[shape] =
                    trust[moment] * (choices.shapes[shape][choices.chosen[moment]] - means[shape]);
            }
            for (option, chance) in
                probabilities(moment).iter().enumerate().filter(|(_, chance)| **chance > NEGLIGIBLE)
            {
                for &shape in wanted {
                    apart[shape] = choices.shapes[shape][option] - means[shape];
                }
                for &shape in wanted {
                    add_to(
                        &mut covariances[shape * shapes..][..shapes],
                        trust[moment] * chance * apart[shape],
                        &apart,
                    );
                }
            }
            for (index, column) in columns.iter().enumerate() {
                for (own, values) in &column.parts {
                    let value = values[moment];
                    equations.right[index] += value * slopes[*own];
                    for &shape in wanted {
                        overlaps[shape * count + index] +=
                            value * covariances[shape * shapes + own];
                    }
                }
            }
            for (index, column) in columns.iter().enumerate() {
                for (own, values) in &column.parts {
                    add_to(equations.row(index), values[moment], &overlaps[own * count..]);
                }
            }
        }
        for (index, column) in columns.iter().enumerate() {
            equations.regularise(index, column.ridge, -weights[index]);
        }
        Self {
            columns: count,
            shapes,
            moments,
            slopes,
            covariances,
            overlaps,
            equations,
            factor: None,
        }
    }

    /// About how many bits it would cost to do without a column, which has this weight.
    pub fn removal_cost(&self, index: usize, weight: f64) -> f64 {
        let unit = (0..self.columns).map(|other| f64::from(other == index)).collect();
        let solved = self.factor.as_ref().map(|factor| factor.forward(unit));
        solved.map_or(0.0, |it| weight * weight / dot(&it, &it) / (2.0 * LN_2))
    }

    /// About how many bits a further term would save, by one step of Newton's method.
    pub fn estimated_gain(&self, column: &TermColumn) -> f64 {
        let (mut slope, mut curvature, mut overlap) = (0.0, column.ridge, vec![0.0; self.columns]);
        for (shape, values) in &column.parts {
            for (block, &moment) in self.moments.iter().enumerate() {
                let index = block * self.shapes + shape;
                slope += values[moment] * self.slopes[index];
                add_to(&mut overlap, values[moment], &self.overlaps[index * self.columns..]);
            }
            for (other, theirs) in &column.parts {
                for (block, &moment) in self.moments.iter().enumerate() {
                    let covariance =
                        self.covariances[(block * self.shapes + shape) * self.shapes + other];
                    curvature += values[moment] * theirs[moment] * covariance;
                }
            }
        }
        let Some(shared) = self.factor.as_ref().map(|factor| factor.forward(overlap)) else {
            return 0.0;
        };
        let own = (curvature - dot(&shared, &shared)).max(1e-3 * curvature);
        slope * slope / own / (2.0 * LN_2)
    }
}
