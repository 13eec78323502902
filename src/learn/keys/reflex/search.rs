//! Finds the few terms that explain a choice, the delay with which the demonstrator made it, and the condition under which
//! it was made at all. A term is added for as long as it saves more bits than it takes to write.

use super::{
    Frame,
    features::Feature,
    model::{Choices, Column, Fit},
};
use crate::{
    game::controls::Vector,
    learn::{commonest, priors::bits, quantile, score, share},
};

/// A sum with more terms than this would not be read.
const MOST_TERMS: usize = 14;
/// So many terms in a row are added, or tried to be left out, in vain.
const PATIENCE: usize = 4;
const MOST_ROUNDS: usize = 3;
/// A term is tried if it promises this share of its cost. The promise falls well short where it would settle much.
const LEAST_PROMISE: f64 = 0.05;
const CLEARLY_WORSE: f64 = 1.3;
/// A key is changed so many times more often than an order is given, and says that much less.
const KEYS_IN_A_DECISION: f64 = 25.0;
/// The delays that are tried, in entries, until two in a row are no better.
const LAGS: [usize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
/// A term is hardly ever worth more than this many nats for a change of one standard deviation.
const SHARPEST: f64 = 400.0;
/// Beside its own cost, a term must save this share of what is left unexplained. No sum is quite right, and with enough
/// frames any term would mend it a little.
const LEAST_SHARE: f64 = 0.007;
/// A feature that is missing in more of the moments than this cannot be used there.
const MOST_MISSING: f64 = 0.03;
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

/// A question at one delay.
pub(super) struct Table<'a> {
    question: &'a Question<'a>,
    lag: usize,
    pub choices: Choices,
    /// The constants.
    fixed: Vec<Column>,
    /// How many times the length of a term counts.
    factor: f64,
    /// What a term costs beside its feature.
    naming: f64,
}

impl<'a> Question<'a> {
    pub fn options(&self) -> usize {
        self.patterns.first().map_or(0, Vec::len)
    }

    pub fn answer(&self) -> Answer {
        let open = self.table(0).search(Vec::new(), true);
        let gated =
            |(gate, rest): (usize, usize)| self.with_gate(gate, rest, 0, |table| table.search(Vec::new(), true));
        let gated: Vec<Answer> = self.likely_gates().into_iter().map(gated).collect();
        let mut best = [open].into_iter().chain(gated).min_by(|a, b| a.bits.total_cmp(&b.bits)).unwrap_or_default();
        let (mut terms, mut misses) = (best.terms.clone(), 0);
        for lag in LAGS.into_iter().filter(|_| self.rows.iter().any(|row| row.previous.is_some())) {
            let search = |table: &Table<'_>| table.search(terms.clone(), misses == 0 && lag > 1);
            let answer = match best.gate {
                Some((gate, rest)) => self.with_gate(gate, rest, lag, search),
                None => search(&self.table(lag)),
            };
            terms = answer.terms.clone();
            // A demonstrator who is much better explained without a delay has none.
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

    fn with_gate(&self, gate: usize, rest: usize, lag: usize, search: impl Fn(&Table<'_>) -> Answer) -> Answer {
        let (within, without) = self.split(gate, lag);
        let (table, resting) = (within.table(lag), without.table(0).fitted(Vec::new(), None));
        let own = self.gates[gate].cost + score::normaliser(self.gates.iter().map(|gate| gate.cost)) + bits::WEIGHT;
        let answer = search(&table);
        Answer { bits: answer.bits + resting.bits + table.factor * own, gate: Some((gate, rest)), ..answer }
    }

    /// The frame that the demonstrator saw, in making a row's choice.
    fn seen(&self, row: &Row, lag: usize) -> usize {
        row.frame - lag.min(self.frames[row.frame].before)
    }

    /// The rows in which a gate holds, and the others.
    pub fn split(&self, gate: usize, lag: usize) -> (Self, Self) {
        let (within, without) = self.rows.iter().partition(|row| self.gates[gate].values[self.seen(row, lag)].x != 0.0);
        (Self { rows: within, ..self.clone() }, Self { rows: without, ..self.clone() })
    }

    /// The two that best tell one choice from all the others, each with that choice.
    fn likely_gates(&self) -> Vec<(usize, usize)> {
        let bits = |rows: &[Row], rest: usize| {
            let resting = rows.iter().filter(|row| row.chosen == rest).count() as f64;
            let part = |count: f64| if count > 0.0 { -count * (count / rows.len() as f64).log2() } else { 0.0 };
            part(resting) + part(rows.len() as f64 - resting)
        };
        let gain = |gate: usize| {
            let (within, without) = self.split(gate, 0);
            let rest = commonest(without.rows.iter().map(|row| row.chosen))?;
            let gain = bits(&self.rows, rest) - bits(&within.rows, rest) - bits(&without.rows, rest);
            let rests = share(&without.rows, |row| row.chosen == rest) >= AT_REST && !within.rows.is_empty();
            (rests && gain > 0.0).then_some((gain - self.gates[gate].cost, gate, rest))
        };
        let mut gains: Vec<_> = (0..self.gates.len()).filter_map(gain).collect();
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        gains.into_iter().take(2).map(|(_, gate, rest)| (gate, rest)).collect()
    }

    pub fn table(&'a self, lag: usize) -> Table<'a> {
        let (options, rows) = (self.options(), &self.rows);
        let weights = rows.iter().map(|row| self.frames[row.frame].weight).collect();
        let choices = Choices {
            options,
            chosen: rows.iter().map(|row| row.chosen).collect(),
            weights,
            is_kept: rows.iter().map(|it| Some(it.previous? == it.chosen)).collect(),
            is_strict: false,
        };
        let fixed: Vec<Column> =
            self.constants.iter().map(|own| Column { values: own.repeat(rows.len()), restraint: 1e-7 }).collect();
        let decisions = rows.iter().filter(|row| row.previous != Some(row.chosen)).count();
        let factor = score::length_factor(decisions as f64 / KEYS_IN_A_DECISION);
        let naming = score::normaliser(self.features.iter().map(|it| it.cost)) + (self.patterns.len() as f64).log2();
        Table { question: self, lag, choices, fixed, factor, naming }
    }
}

impl Table<'_> {
    fn values(&self, feature: usize) -> impl Iterator<Item = Vector> + Clone {
        let (question, own) = (self.question, &self.question.features[feature]);
        question.rows.iter().map(move |row| {
            let value = own.values[question.seen(row, self.lag)];
            Vector { x: row.axis.dot(value), y: row.axis.cross(value) }
        })
    }

    /// How much a feature varies: about its mean where the constants can take that up, and otherwise about 0.
    pub fn spread(&self, feature: usize) -> f64 {
        let known = self.values(feature).filter(|it| !it.x.is_nan());
        let count = known.clone().count().max(1) as f64;
        let is_number = self.question.features[feature].values.iter().all(|it| it.y == 0.0)
            && self.question.constants.iter().flatten().any(|it| *it > 0.0);
        let mean = if is_number { known.clone().sum::<Vector>() * (1.0 / count) } else { Vector::ZERO };
        (known.map(|it| (it - mean).dot(it - mean)).sum::<f64>() / count).sqrt()
    }

    fn column_of(&self, values: &[Vector], spread: f64, pattern: usize) -> Column {
        let (pattern, mut all) =
            (&self.question.patterns[pattern], Vec::with_capacity(values.len() * self.choices.options));
        for value in values {
            for option in pattern {
                all.push(if value.x.is_nan() { 0.0 } else { value.x * option.x + value.y * option.y });
            }
        }
        Column { values: all, restraint: (spread / SHARPEST).powi(2).max(1e-12) }
    }

    /// The constants and these terms.
    pub fn columns(&self, terms: &[Term]) -> Vec<Column> {
        let column = |it: &Term| {
            self.column_of(&self.values(it.feature).collect::<Vec<_>>(), self.spread(it.feature), it.pattern)
        };
        self.fixed.iter().cloned().chain(terms.iter().map(column)).collect()
    }

    fn cost(&self, term: Term) -> f64 {
        self.factor * (self.question.features[term.feature].cost + self.naming)
    }

    fn fitted(&self, terms: Vec<Term>, start: Option<Vec<f64>>) -> Answer {
        let columns = self.columns(&terms);
        let start = start.unwrap_or_else(|| vec![0.0; columns.len()]);
        let Fit { weights, bits } = self.choices.fit(&columns.iter().collect::<Vec<_>>(), start);
        let bits = bits * (1.0 + LEAST_SHARE * terms.len() as f64);
        let bits = bits
            + bits::WEIGHT * self.question.constants.len() as f64
            + terms.iter().map(|term| self.cost(*term)).sum::<f64>();
        Answer { terms, weights, bits, lag: self.lag, gate: None }
    }

    /// From these terms. Some terms help only together, so more are added than pay, and then those that do not are left
    /// out. A thorough search first does so strictly, since a rare option could be explained away as slips.
    fn search(&self, mut terms: Vec<Term>, is_thorough: bool) -> Answer {
        let is_usable = |feature: &usize| {
            share(self.values(*feature), |it| it.x.is_nan()) <= MOST_MISSING && self.spread(*feature) > 0.0
        };
        let usable = (0..self.question.features.len()).filter(is_usable);
        let usable: Vec<_> = usable.map(|it| (it, self.values(it).collect::<Vec<_>>(), self.spread(it))).collect();
        terms.retain(|term| usable.iter().any(|(feature, ..)| *feature == term.feature));
        let strict =
            Self { choices: Choices { is_strict: true, ..self.choices.clone() }, fixed: self.fixed.clone(), ..*self };
        let start = strict.fitted(terms, None);
        let Answer { terms, weights, .. } = if is_thorough { strict.grown(start, &usable) } else { start };
        let mut starts = vec![self.fitted(terms.clone(), Some(weights))];
        // A few wild numbers flatten a fit, until they no longer stand out. So the ordinary moments are also fitted alone.
        if is_thorough && self.choices.tells_slips() {
            let calm = self.calm(&starts[0].terms);
            let Answer { terms, weights, .. } = calm.grown(calm.fitted(terms, None), &usable);
            starts.push(self.fitted(terms, Some(weights)));
        }
        let starts = starts.into_iter().map(|start| self.pruned(start));
        let mut best = starts.min_by(|a, b| a.bits.total_cmp(&b.bits)).unwrap_or_default();
        for _ in 0..MOST_ROUNDS {
            let next = self.pruned(self.grown(best.clone(), &usable));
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
        for term in terms {
            let spread = self.spread(term.feature);
            sizes
                .iter_mut()
                .zip(self.values(term.feature))
                .for_each(|(size, it)| *size = (it.length() / spread).max(*size));
        }
        let (most, mut choices) = (quantile(sizes.clone(), 0.6), self.choices.clone());
        choices.weights.iter_mut().zip(sizes).filter(|(_, size)| *size > most).for_each(|(weight, _)| *weight = 0.0);
        Self { choices, fixed: self.fixed.clone(), ..*self }
    }

    fn grown(&self, mut answer: Answer, usable: &[(usize, Vec<Vector>, f64)]) -> Answer {
        let (mut least, mut misses) = (answer.bits, 0);
        while misses < PATIENCE && answer.terms.len() < MOST_TERMS + PATIENCE {
            let columns = self.columns(&answer.terms);
            let remainder = self.choices.remainder(&columns.iter().collect::<Vec<_>>(), &answer.weights);
            let mut best: Option<(f64, Term)> = None;
            for (feature, values, spread) in usable {
                let terms = (0..self.question.patterns.len()).map(|pattern| Term { feature: *feature, pattern });
                for term in terms.filter(|term| !answer.terms.contains(term)) {
                    let promise = remainder.promise(&self.column_of(values, *spread, term.pattern)) / self.cost(term);
                    best = best.filter(|(most, _)| *most >= promise).or(Some((promise, term)));
                }
            }
            let Some((_, term)) = best.filter(|(promise, _)| *promise > LEAST_PROMISE) else { break };
            answer = self.fitted([&answer.terms[..], &[term]].concat(), Some([&answer.weights[..], &[0.0]].concat()));
            (least, misses) = if answer.bits < least { (answer.bits, 0) } else { (least, misses + 1) };
        }
        answer
    }

    fn pruned(&self, mut answer: Answer) -> Answer {
        loop {
            let columns = self.columns(&answer.terms);
            let remainder = self.choices.remainder(&columns.iter().collect::<Vec<_>>(), &answer.weights);
            let worth = |place: usize| {
                let column = self.fixed.len() + place;
                remainder.worth(column, answer.weights[column])
                    / (self.cost(answer.terms[place]) + LEAST_SHARE * answer.bits)
            };
            let mut doubtful: Vec<(f64, usize)> = (0..answer.terms.len()).map(|place| (worth(place), place)).collect();
            doubtful.sort_by(|a, b| a.0.total_cmp(&b.0));
            let is_too_long = answer.terms.len() > MOST_TERMS;
            let tried = doubtful.into_iter().filter(|(worth, _)| *worth < 1.5 || is_too_long).take(PATIENCE);
            match tried.map(|(_, place)| self.without(&answer, place)).find(|it| it.bits < answer.bits || is_too_long) {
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
        let sharpest =
            terms.iter().zip(&weights[self.fixed.len()..]).map(|(it, weight)| self.spread(it.feature) * weight.abs());
        let factor = (2.0 / sharpest.fold(0.0, f64::max)).min(1.0);
        weights.iter_mut().for_each(|weight| *weight *= factor);
        self.fitted(terms, Some(weights))
    }
}
