//! A softmax model of each choice, fitted by maximum likelihood.
//!
//! A person does not choose anew in each frame. With some probability, which is estimated too, the
//! last input is simply kept. So a held key is weak evidence, a change is strong evidence, and the
//! last key is never needed as a feature.

use std::sync::Arc;

use smallvec::SmallVec;

use super::derivatives::Derivatives;
use crate::learn::{keys::linear::add_to, share};

/// The least and the greatest share of choices that are treated as noise. This bounds what one
/// outlier can cost.
const SLIPS: [f64; 2] = [0.02, 0.25];
const MANY_OPTIONS: usize = 12;
const MAX_ITERATIONS: usize = 30;
/// Fitting stops at a gain of fewer bits than this.
const CONVERGED: f64 = 0.25;

/// What was chosen at some moments, each time from the same number of options.
#[derive(Clone)]
pub(super) struct ChoiceData {
    pub options: usize,
    /// The ways in which a term can differ between the options. Each has a number for each option.
    pub shapes: Vec<Vec<f64>>,
    pub chosen: Vec<usize>,
    pub weights: Vec<f64>,
    /// For each moment, whether the same was chosen just before. `None` if there was no choice
    /// then.
    pub is_kept: Vec<Option<bool>>,
    /// Every choice is treated as deliberate and independent. That is untrue of people, but makes
    /// the fit convex.
    pub is_strict: bool,
}

/// One term. Its value for an option at a moment is the sum, over its parts, of a shape's number
/// for the option times the part's number for the moment.
#[derive(Clone)]
pub(super) struct TermColumn {
    /// Each with the index of its shape.
    pub parts: SmallVec<[(usize, Arc<[f64]>); 2]>,
    /// The ridge penalty on its weight. Without it, weights grow without bound on separable data.
    pub ridge: f64,
}

#[derive(Clone)]
pub(super) struct SoftmaxFit {
    pub weights: Vec<f64>,
    /// The negative log-likelihood in bits, with the ridge penalty.
    pub bits: f64,
}

impl ChoiceData {
    /// By Newton's method, from these weights.
    pub fn fit(&self, columns: &[TermColumn], mut weights: Vec<f64>) -> SoftmaxFit {
        let mut bits = self.bits(columns, &weights);
        for _ in 0..MAX_ITERATIONS {
            let Some(step) = Derivatives::step(self, columns, &weights) else { break };
            let tried = [1.0, 0.4, 0.1, 0.02].into_iter().map(|length| {
                let moved: Vec<f64> =
                    weights.iter().zip(&step).map(|(weight, by)| weight + length * by).collect();
                (self.bits(columns, &moved), moved)
            });
            let Some((less, better)) = tried.into_iter().find(|(own, _)| *own < bits) else {
                break;
            };
            let gain = bits - less;
            (bits, weights) = (less, better);
            if gain < CONVERGED {
                break;
            }
        }
        SoftmaxFit { weights, bits }
    }

    /// The weighted sum for each option at each moment.
    pub fn sums(&self, columns: &[TermColumn], weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.chosen.len() * self.options];
        for (index, shape) in self.shapes.iter().enumerate() {
            let mut amounts = Vec::new();
            for (column, weight) in columns.iter().zip(weights) {
                for (_, values) in column.parts.iter().filter(|(own, _)| *own == index) {
                    amounts.resize(values.len(), 0.0);
                    add_to(&mut amounts, *weight, values);
                }
            }
            for (own, amount) in sums.chunks_mut(self.options).zip(amounts) {
                add_to(own, amount, shape);
            }
        }
        sums
    }

    fn bits(&self, columns: &[TermColumn], weights: &[f64]) -> f64 {
        let ridge: f64 =
            columns.iter().zip(weights).map(|(column, it)| 0.5 * column.ridge * it * it).sum();
        let likelihoods = self.likelihoods(&self.probabilities(columns, weights));
        let nats: f64 = likelihoods
            .iter()
            .zip(&self.weights)
            .map(|([_, all], weight)| -weight * all.ln())
            .sum();
        (ridge + nats) / std::f64::consts::LN_2
    }

    /// The probability of each option at each moment.
    pub fn probabilities(&self, columns: &[TermColumn], weights: &[f64]) -> Vec<f64> {
        let mut probabilities = self.sums(columns, weights);
        for own in probabilities.chunks_mut(self.options) {
            let (most, mut total) = (own.iter().copied().fold(f64::NEG_INFINITY, f64::max), 0.0);
            for chance in own.iter_mut() {
                // Far below the best, the exponential is negligible and is skipped.
                *chance = if *chance < most - 15.0 { 0.0 } else { (*chance - most).exp() };
                total += *chance;
            }
            for chance in own.iter_mut() {
                *chance /= total;
            }
        }
        probabilities
    }

    /// For each moment: the probability of the shown choice as a new and deliberate one, and its
    /// total probability.
    pub fn likelihoods(&self, probabilities: &[f64]) -> Vec<[f64; 2]> {
        let own = self
            .chosen
            .iter()
            .enumerate()
            .map(|(moment, chosen)| probabilities[moment * self.options + chosen]);
        if self.is_strict {
            return own.map(|chance| [chance.max(1e-9); 2]).collect();
        }
        let (slips, any) = (self.slips(own.clone()), 1.0 / self.options as f64);
        let with_slips =
            |chance: f64| [(1.0 - slips) * chance, (1.0 - slips) * chance + slips * any];
        let mut all: Vec<[f64; 2]> = own.map(with_slips).collect();
        let keep_probability = self.keep_probability(&all);
        for ([meant, any], is_kept) in all.iter_mut().zip(&self.is_kept) {
            if let Some(is_kept) = is_kept {
                (*meant, *any) = (
                    *meant * (1.0 - keep_probability),
                    *any * (1.0 - keep_probability) + keep_probability * f64::from(*is_kept),
                );
            }
        }
        all
    }

    /// Among a few options, a slip cannot be told from a poor fit.
    pub fn can_detect_slips(&self) -> bool {
        self.options >= MANY_OPTIONS
    }

    /// Estimates the share of slips: the new choices that the model finds far less likely than a
    /// uniform guess would.
    fn slips(&self, probabilities: impl Iterator<Item = f64>) -> f64 {
        let anew = probabilities
            .zip(&self.is_kept)
            .filter(|(_, is_kept)| is_kept.is_none() && self.can_detect_slips());
        share(anew, |(chance, _)| chance * (self.options as f64) < 0.2).clamp(SLIPS[0], SLIPS[1])
    }

    /// The maximum-likelihood probability of keeping the last input without choosing, by bisection.
    fn keep_probability(&self, anew: &[[f64; 2]]) -> f64 {
        let (mut changes, mut doubtful) = (0.0, Vec::new());
        for (moment, is_kept) in self.is_kept.iter().enumerate() {
            match (is_kept, anew[moment][1]) {
                (Some(false), _) => changes += self.weights[moment],
                (Some(true), chance) if chance < 1.0 - SLIPS[0] => {
                    doubtful.push([self.weights[moment], chance])
                }
                _ => {}
            }
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..10 {
            let middle = (low + high) / 2.0;
            let mut slope = -changes / (1.0 - middle);
            for [weight, chance] in &doubtful {
                slope += weight * (1.0 - chance) / (middle + (1.0 - middle) * chance);
            }
            *(if slope > 0.0 { &mut low } else { &mut high }) = middle;
        }
        low
    }
}
