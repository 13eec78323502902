//! A question at one delay, and the search for its terms. A term is kept where it saves more bits than it takes to write.

use std::sync::Arc;

use super::{
    features::Feature,
    model::{Choices, Column, Fit},
    remainder::Remainder,
    search::{Answer, Question, Term},
};
use crate::{
    game::controls::Vector,
    learn::{distinct, priors::bits, quantile, score},
};

/// A sum with more terms than this would not be read.
const MOST_TERMS: usize = 14;
/// So many terms in a row are added, or tried to be left out, in vain.
const PATIENCE: usize = 4;
const MOST_ROUNDS: usize = 3;
/// A term is tried if it promises this share of its cost. The promise falls well short where it would settle much.
const LEAST_PROMISE: f64 = 0.05;
/// A key is changed so many times more often than an order is given, and says that much less.
const KEYS_IN_A_DECISION: f64 = 25.0;
/// A term is hardly ever worth more than this many nats for a change of one standard deviation.
const SHARPEST: f64 = 400.0;
/// Beside its own cost, a term must save this share of what is left unexplained. No sum is quite right, and with enough
/// frames any term would mend it a little.
const LEAST_SHARE: f64 = 0.007;
/// A feature that is missing in more of the moments than this cannot be used there.
const MOST_MISSING: f64 = 0.03;

/// What it adds, in bits, that one feature speaks for several options alike.
const FOR_SEVERAL: f64 = 6.0;

#[derive(Clone)]
pub(super) struct Table<'a> {
    question: &'a Question<'a>,
    lag: usize,
    pub choices: Choices,
    /// The constants.
    fixed: Vec<Column>,
    /// For each feature.
    readings: Vec<Reading>,
    /// For each pattern, the places of its `x` and its `y` among the shapes. `None` where that is 0 throughout.
    shapes: Vec<[Option<usize>; 2]>,
    /// How many times the length of a term counts.
    pub factor: f64,
    /// What a term costs beside its feature.
    naming: f64,
}

/// A feature at each row, with 0 where it has no value.
#[derive(Clone)]
struct Reading {
    along: Arc<[f64]>,
    across: Arc<[f64]>,
    /// How much it varies: about its mean where a constant can take that up, and otherwise about 0.
    spread: f64,
    is_usable: bool,
}

impl<'a> Question<'a> {
    pub fn table(&'a self, lag: usize) -> Table<'a> {
        let rows = &self.rows;
        let halves = |pattern: &Vec<Vector>| {
            [pattern.iter().map(|it| it.x).collect(), pattern.iter().map(|it| it.y).collect()]
        };
        let mut all: Vec<Vec<f64>> =
            distinct(self.constants.iter().cloned().chain(self.patterns.iter().flat_map(halves)));
        all.retain(|shape| shape.iter().any(|it| *it != 0.0));
        let place = |shape: &Vec<f64>| all.iter().position(|known| known == shape);
        let ones: Arc<[f64]> = vec![1.0; rows.len()].into();
        let constant = |own| Column {
            parts: place(own).map(|it| (it, ones.clone())).into_iter().collect(),
            restraint: 1e-7,
        };
        let decisions = rows.iter().filter(|row| row.previous != Some(row.chosen)).count();
        Table {
            question: self,
            lag,
            fixed: self.constants.iter().map(constant).collect(),
            readings: self.features.iter().map(|feature| self.reading(feature, lag)).collect(),
            shapes: self
                .patterns
                .iter()
                .map(|pattern| halves(pattern).each_ref().map(place))
                .collect(),
            factor: score::length_factor(decisions as f64 / KEYS_IN_A_DECISION),
            naming: score::normaliser(self.features.iter().map(|it| it.cost))
                + (self.patterns.len() as f64).log2(),
            choices: Choices {
                options: self.options(),
                shapes: all,
                chosen: rows.iter().map(|row| row.chosen).collect(),
                weights: rows.iter().map(|row| self.frames[row.frame].weight).collect(),
                is_kept: rows.iter().map(|row| Some(row.previous? == row.chosen)).collect(),
                is_strict: false,
            },
        }
    }

    fn reading(&self, feature: &Feature, lag: usize) -> Reading {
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
        let spread = (squares / count - mean * mean).max(0.0).sqrt();
        let is_usable =
            count >= (1.0 - MOST_MISSING) * self.rows.len() as f64 && spread > 1e-6 * mean.abs();
        Reading { along: along.into(), across: across.into(), spread, is_usable }
    }
}

impl Table<'_> {
    pub fn spread(&self, feature: usize) -> f64 {
        self.readings[feature].spread
    }

    fn column(&self, term: Term) -> Column {
        let Reading { along, across, spread, .. } = &self.readings[term.feature];
        let parts = self.shapes[term.pattern].into_iter().zip([along, across]);
        Column {
            parts: parts.filter_map(|(shape, it)| Some((shape?, it.clone()))).collect(),
            restraint: (spread / SHARPEST).powi(2),
        }
    }

    /// The constants and these terms.
    pub fn columns(&self, terms: &[Term]) -> Vec<Column> {
        self.fixed.iter().cloned().chain(terms.iter().map(|term| self.column(*term))).collect()
    }

    fn cost(&self, term: Term) -> f64 {
        let pattern = &self.question.patterns[term.pattern];
        let is_for_several = pattern.iter().all(|it| it.x >= 0.0)
            && pattern.iter().filter(|it| it.x > 0.0).count() > 1;
        let own = if is_for_several { FOR_SEVERAL } else { 0.0 };
        self.factor * (self.question.features[term.feature].cost + self.naming + own)
    }

    pub fn fitted(&self, terms: Vec<Term>, start: Option<Vec<f64>>) -> Answer {
        let columns = self.columns(&terms);
        let start = start.unwrap_or_else(|| vec![0.0; columns.len()]);
        let Fit { weights, bits } = self.choices.fit(&columns, start);
        let bits = bits * (1.0 + LEAST_SHARE * terms.len() as f64);
        let bits = bits
            + bits::WEIGHT * self.question.constants.len() as f64
            + terms.iter().map(|term| self.cost(*term)).sum::<f64>();
        Answer { terms, weights, bits, lag: self.lag, gate: None }
    }

    /// From these terms. Some terms help only together, so more are added than pay, and then those that do not are left
    /// out. A thorough search first does so strictly, since a rare option could be explained away as slips.
    pub fn search(&self, mut terms: Vec<Term>, is_thorough: bool) -> Answer {
        terms.retain(|term| self.readings[term.feature].is_usable);
        let mut strict = self.clone();
        strict.choices.is_strict = true;
        let start = strict.fitted(terms, None);
        let Answer { terms, weights, .. } = if is_thorough { strict.grown(start) } else { start };
        let mut starts = vec![self.fitted(terms.clone(), Some(weights))];
        // A few wild numbers flatten a fit, until they no longer stand out. So the ordinary moments are also fitted alone.
        if is_thorough && self.choices.tells_slips() {
            let calm = self.calm(&starts[0].terms);
            let Answer { terms, weights, .. } = calm.grown(calm.fitted(terms, None));
            starts.push(self.fitted(terms, Some(weights)));
        }
        let starts = starts.into_iter().map(|start| self.pruned(start));
        let mut best = starts.min_by(|a, b| a.bits.total_cmp(&b.bits)).unwrap_or_default();
        for _ in 0..MOST_ROUNDS {
            let next = self.pruned(self.grown(best.clone()));
            if next.bits > best.bits - 1.0 {
                break;
            }
            best = next;
        }
        best
    }

    /// The table without the moments at which some of these terms' features were farthest from 0.
    fn calm(&self, terms: &[Term]) -> Self {
        let mut sizes = vec![0.0; self.choices.chosen.len()];
        for Reading { along, spread, .. } in terms.iter().map(|term| &self.readings[term.feature]) {
            for (size, it) in sizes.iter_mut().zip(along.iter()) {
                *size = (it.abs() / spread).max(*size);
            }
        }
        let (most, mut calm) = (quantile(sizes.clone(), 0.6), self.clone());
        for (weight, _) in
            calm.choices.weights.iter_mut().zip(sizes).filter(|(_, size)| *size > most)
        {
            *weight = 0.0;
        }
        calm
    }

    fn grown(&self, mut answer: Answer) -> Answer {
        let (mut least, mut misses) = (answer.bits, 0);
        while misses < PATIENCE && answer.terms.len() < MOST_TERMS + PATIENCE {
            let columns = self.columns(&answer.terms);
            let remainder = Remainder::of(&self.choices, &columns, &answer.weights);
            let mut best: Option<(f64, Term)> = None;
            for feature in
                (0..self.readings.len()).filter(|feature| self.readings[*feature].is_usable)
            {
                let terms =
                    (0..self.question.patterns.len()).map(|pattern| Term { feature, pattern });
                for term in terms.filter(|term| !answer.terms.contains(term)) {
                    let promise = remainder.promise(&self.column(term)) / self.cost(term);
                    best = best.filter(|(most, _)| *most >= promise).or(Some((promise, term)));
                }
            }
            let Some((_, term)) = best.filter(|(promise, _)| *promise > LEAST_PROMISE) else {
                break;
            };
            answer = self.fitted(
                [&answer.terms[..], &[term]].concat(),
                Some([&answer.weights[..], &[0.0]].concat()),
            );
            (least, misses) =
                if answer.bits < least { (answer.bits, 0) } else { (least, misses + 1) };
        }
        answer
    }

    fn pruned(&self, mut answer: Answer) -> Answer {
        loop {
            let columns = self.columns(&answer.terms);
            let remainder = Remainder::of(&self.choices, &columns, &answer.weights);
            let worth = |place: usize| {
                let column = self.fixed.len() + place;
                remainder.worth(column, answer.weights[column])
                    / (self.cost(answer.terms[place]) + LEAST_SHARE * answer.bits)
            };
            let mut doubtful: Vec<(f64, usize)> =
                (0..answer.terms.len()).map(|place| (worth(place), place)).collect();
            doubtful.sort_by(|a, b| a.0.total_cmp(&b.0));
            let is_too_long = answer.terms.len() > MOST_TERMS;
            let tried = doubtful
                .into_iter()
                .filter(|(worth, _)| *worth < 1.5 || is_too_long)
                .take(PATIENCE);
            match tried
                .map(|(_, place)| self.without(&answer, place))
                .find(|it| it.bits < answer.bits || is_too_long)
            {
                Some(shorter) => answer = shorter,
                None => return answer,
            }
        }
    }

    fn without(&self, answer: &Answer, place: usize) -> Answer {
        let (mut terms, mut weights) = (answer.terms.clone(), answer.weights.clone());
        terms.remove(place);
        weights.remove(self.fixed.len() + place);
        // Sharp weights that lack one of their terms are sure and wrong, which looks like slips and is never mended.
        let sharpest = terms
            .iter()
            .zip(&weights[self.fixed.len()..])
            .map(|(it, weight)| self.spread(it.feature) * weight.abs());
        let factor = (2.0 / sharpest.fold(0.0, f64::max)).min(1.0);
        for weight in &mut weights {
            *weight *= factor;
        }
        self.fitted(terms, Some(weights))
    }
}
