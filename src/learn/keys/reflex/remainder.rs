//! The slope and curvature of a fit. They give Newton's next step, and say what one term more or less would be worth
//! without fitting again.

use std::f64::consts::LN_2;

use super::model::{Choices, Column};
use crate::learn::{
    distinct,
    keys::linear::{Equations, Factor, add_to, dot},
};

/// An option with less than this chance is left out.
const NEGLIGIBLE: f64 = 1e-4;

pub(super) struct Remainder {
    columns: usize,
    shapes: usize,
    /// The moments that are neither settled nor put down to something else. The lists below have a block for each.
    moments: Vec<usize>,
    /// For each shape: by how much the chosen option has more of it than was expected.
    slopes: Vec<f64>,
    /// For each two shapes, over the options by their chances.
    covariances: Vec<f64>,
    /// The same for each shape and each column.
    overlaps: Vec<f64>,
    equations: Equations,
    factor: Option<Factor>,
}

impl Remainder {
    pub fn of(choices: &Choices, columns: &[Column], weights: &[f64]) -> Self {
        let own =
            Self::for_shapes(choices, columns, weights, &Vec::from_iter(0..choices.shapes.len()));
        Self { factor: own.equations.factor(), ..own }
    }

    /// What Newton's method adds to the weights.
    pub fn step(choices: &Choices, columns: &[Column], weights: &[f64]) -> Option<Vec<f64>> {
        let used =
            distinct(columns.iter().flat_map(|column| &column.parts).map(|(shape, _)| *shape));
        Self::for_shapes(choices, columns, weights, &used).equations.solve()
    }

    fn for_shapes(
        choices: &Choices,
        columns: &[Column],
        weights: &[f64],
        wanted: &[usize],
    ) -> Self {
        let (count, shapes, chances) =
            (columns.len(), choices.shapes.len(), choices.chances(columns, weights));
        let likelihoods = choices.likelihoods(&chances).into_iter().zip(&choices.weights);
        let trust: Vec<f64> =
            likelihoods.map(|([meant, any], weight)| weight * meant / any).collect();
        let chances = |moment: usize| &chances[moment * choices.options..][..choices.options];
        let is_open = |it: &usize| {
            chances(*it)[choices.chosen[*it]] < 1.0 - NEGLIGIBLE && trust[*it] > NEGLIGIBLE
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
                means[shape] = dot(chances(moment), &choices.shapes[shape]);
                slopes[shape] =
                    trust[moment] * (choices.shapes[shape][choices.chosen[moment]] - means[shape]);
            }
            for (option, chance) in
                chances(moment).iter().enumerate().filter(|(_, chance)| **chance > NEGLIGIBLE)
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
            for (place, column) in columns.iter().enumerate() {
                for (own, values) in &column.parts {
                    let value = values[moment];
                    equations.right[place] += value * slopes[*own];
                    for &shape in wanted {
                        overlaps[shape * count + place] +=
                            value * covariances[shape * shapes + own];
                    }
                }
            }
            for (place, column) in columns.iter().enumerate() {
                for (own, values) in &column.parts {
                    add_to(equations.row(place), values[moment], &overlaps[own * count..]);
                }
            }
        }
        for (place, column) in columns.iter().enumerate() {
            equations.restrain(place, column.restraint, -weights[place]);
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
    pub fn worth(&self, place: usize, weight: f64) -> f64 {
        let unit = (0..self.columns).map(|other| f64::from(other == place)).collect();
        let solved = self.factor.as_ref().map(|factor| factor.forward(unit));
        solved.map_or(0.0, |it| weight * weight / dot(&it, &it) / (2.0 * LN_2))
    }

    /// About how many bits a further term would save, by one step of Newton's method.
    pub fn promise(&self, column: &Column) -> f64 {
        let (mut slope, mut curvature, mut overlap) =
            (0.0, column.restraint, vec![0.0; self.columns]);
        for (shape, values) in &column.parts {
            for (block, &moment) in self.moments.iter().enumerate() {
                let place = block * self.shapes + shape;
                slope += values[moment] * self.slopes[place];
                add_to(&mut overlap, values[moment], &self.overlaps[place * self.columns..]);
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
