//! Turns a solution into expressions, with its weights rounded to the fewest digits that make
//! nearly the same choices.

use super::{
    model::TermColumn,
    search::{ChoiceProblem, ModelTerm, Solution},
    table::DesignMatrix,
};
use crate::{
    game::{
        Expr,
        expr::{Function, Operator},
    },
    learn::{keys::controls::rounded, quantile, share},
};

/// Rounding may change this share of the choices.
const MAY_CHANGE: f64 = 0.03;
/// Rounding may get this share more of the choices wrong.
const MAY_SPOIL: f64 = 0.01;

/// What a solution's weights are divided by. Their common factor only reflects how consistent the
/// demonstrator was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum WeightUnit {
    /// The weight of the term that matters most. The constants are the options' biases.
    MainTerm,
    /// The first constant, which is minus half the square of each option's length. The sum is then
    /// the option to take.
    Length,
    /// The same where each option is a key's direction or standing still.
    Threshold,
}

/// A solution with its weights normalised and rounded, and its terms sorted by importance.
pub(super) struct Formula<'a> {
    problem: ChoiceProblem<'a>,
    lag: usize,
    terms: Vec<ModelTerm>,
    /// For the constants, and then for the terms.
    weights: Vec<f64>,
    /// The condition outside which one option is always taken, and that option.
    pub gate: Option<(Expr, usize)>,
}

/// A weighted sum, in two parts so that the constant can go to the other side of a comparison.
pub(super) struct Sum {
    terms: Vec<(f64, Expr, bool)>,
    pub constant: f64,
}

impl<'a> Formula<'a> {
    pub fn of(problem: &ChoiceProblem<'a>, solution: &Solution, unit: WeightUnit) -> Self {
        let gate = solution.gate.map(|(gate, rest)| (problem.gates[gate].expr.clone(), rest));
        let problem = solution
            .gate
            .map_or_else(|| problem.clone(), |(gate, _)| problem.split(gate, solution.lag).0);
        let (table, constants) = (problem.table(solution.lag), problem.constants.len());
        let (columns, weights) = (table.columns(&solution.terms), solution.weights.clone());
        let importance = |index: &usize| {
            weights[constants + index].abs() * table.std_dev(solution.terms[*index].feature)
        };
        let mut by_importance: Vec<usize> = (0..solution.terms.len()).collect();
        by_importance.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
        let main = by_importance.first().map_or(1.0, |index| weights[constants + index].abs());
        let mut trial = WeightTrial { table: &table, columns: &columns, weights };
        let divisor = match unit {
            WeightUnit::MainTerm => {
                trial.boost_rare_options(&solution.terms, &problem);
                main
            }
            WeightUnit::Length if trial.weights[0] > 0.0 => trial.weights[0],
            WeightUnit::Length => main,
            WeightUnit::Threshold => trial.threshold(main, &problem.constants[0]),
        };
        for weight in &mut trial.weights {
            *weight /= divisor.max(f64::MIN_POSITIVE);
        }
        let biases = usize::from(unit != WeightUnit::MainTerm)..constants;
        trial.round(
            biases.map(|it| (it, 0)).chain(
                by_importance
                    .iter()
                    .rev()
                    .map(|it| (constants + it, usize::from(*it == by_importance[0]))),
            ),
        );
        let terms = by_importance.iter().map(|index| solution.terms[*index]).collect();
        let of_terms = by_importance.iter().map(|index| trial.weights[constants + index]);
        let weights = trial.weights[..constants].iter().copied().chain(of_terms).collect();
        Self { problem, lag: solution.lag, terms, weights, gate }
    }

    /// The sum of the terms and the constants, each multiplied by a factor for its pattern or its
    /// index.
    pub fn sum(
        &self,
        of_pattern: impl Fn(usize) -> f64,
        of_constant: impl Fn(usize) -> f64,
    ) -> Sum {
        let constants = self.problem.constants.len();
        let mut terms: Vec<(f64, Expr, bool)> = Vec::new();
        for (term, weight) in self.terms.iter().zip(&self.weights[constants..]) {
            let (feature, weight) =
                (&self.problem.features[term.feature], weight * of_pattern(term.pattern));
            match terms.iter_mut().find(|(_, expr, _)| *expr == feature.expr) {
                Some((known, ..)) => *known = rounded(*known + weight, 3),
                None => terms.push((weight, feature.expr.clone(), feature.is_flag)),
            }
        }
        terms.retain(|(weight, ..)| *weight != 0.0);
        Sum {
            terms,
            constant: (0..constants).map(|index| self.weights[index] * of_constant(index)).sum(),
        }
    }

    /// By how much an option is preferred to the first.
    pub fn advantage(&self, option: usize) -> Sum {
        let ChoiceProblem { patterns, constants, .. } = &self.problem;
        self.sum(
            |it| patterns[it][option].x - patterns[it][0].x,
            |it| constants[it][option] - constants[it][0],
        )
    }

    /// Whether an option was mostly chosen where it was exactly level with the first, as when a
    /// speed is 0.
    pub fn takes_ties(&self, option: usize) -> bool {
        // Ties are rare, and the reaction to one in the first frame comes late, so longer lags are
        // tried too.
        let at_lag = |lag: usize| {
            let table = self.problem.table(lag);
            let sums = table.choices.sums(&table.columns(&self.terms), &self.weights);
            let moments = sums.chunks(table.choices.options).zip(&table.choices.chosen);
            let ties: Vec<usize> = moments
                .filter(|(own, _)| own[option] == own[0])
                .map(|(_, chosen)| *chosen)
                .collect();
            (!ties.is_empty()).then(|| share(ties, |chosen| chosen == option) > 0.5)
        };
        (self.lag..self.lag + super::LEAD).find_map(at_lag).unwrap_or(false)
    }

    /// For each option, whether it is ever the best. Also whether two options ever beat the first
    /// at once.
    pub fn winning_options(&self) -> (Vec<bool>, bool) {
        let table = self.problem.table(self.lag);
        let columns = table.columns(&self.terms);
        let trial = WeightTrial { table: &table, columns: &columns, weights: self.weights.clone() };
        let taken = trial.taken();
        let is_taken: Vec<bool> =
            (0..table.choices.options).map(|option| taken.contains(&option)).collect();
        let advantages =
            |own: &[f64]| (1..own.len()).filter(|it| is_taken[*it] && own[*it] > own[0]).count();
        let compete = trial.sums().chunks(table.choices.options).any(|own| advantages(own) > 1);
        (is_taken, compete)
    }
}

/// Multiplies by a weight, without needing brackets if `expr` is itself a product.
fn times(weight: f64, expr: Expr) -> Expr {
    match expr {
        Expr::Binary(Operator::Multiply, first, second) => {
            times(weight, *first).binary(Operator::Multiply, *second)
        }
        other => Expr::constant(weight).binary(Operator::Multiply, other),
    }
}

fn with_first_factor(product: Expr, factor: f64) -> Expr {
    match product {
        Expr::Binary(Operator::Multiply, first, rest) => {
            with_first_factor(*first, factor).binary(Operator::Multiply, *rest)
        }
        _ => Expr::constant(factor),
    }
}

/// Weights that are being adjusted, with the data to test them on.
struct WeightTrial<'a> {
    table: &'a DesignMatrix<'a>,
    columns: &'a [TermColumn],
    weights: Vec<f64>,
}

impl WeightTrial<'_> {
    fn sums(&self) -> Vec<f64> {
        self.table.choices.sums(self.columns, &self.weights)
    }

    /// The best option at each moment.
    fn taken(&self) -> Vec<usize> {
        let best = |own: &[f64]| {
            (0..own.len()).rev().max_by(|a, b| own[*a].total_cmp(&own[*b])).unwrap_or(0)
        };
        self.sums().chunks(self.table.choices.options).map(best).collect()
    }

    /// Raises the bias of a rare option until it is chosen half as often as it was shown. A loosely
    /// timed tap is otherwise never the likeliest choice in any one frame.
    fn boost_rare_options(&mut self, terms: &[ModelTerm], problem: &ChoiceProblem<'_>) {
        let choices = &self.table.choices;
        for (index, constant) in problem.constants.iter().enumerate() {
            let Some(option) = constant.iter().position(|it| *it != 0.0) else { continue };
            let is_its_own = |term: &ModelTerm| {
                problem.patterns[term.pattern][option].x != problem.patterns[term.pattern][0].x
            };
            let shown = share(&choices.chosen, |chosen| *chosen == option);
            if terms.iter().any(is_its_own)
                && share(self.taken(), |taken| taken == option) < shown / 2.0
            {
                let behind = |own: &[f64]| {
                    own.iter().copied().fold(f64::NEG_INFINITY, f64::max) - own[option]
                };
                self.weights[index] += quantile(
                    self.sums().chunks(choices.options).map(behind).collect(),
                    shown / 2.0,
                );
            }
        }
    }

    /// The divisor that makes the sum a direction, which is followed where it is longer than a
    /// half. It is chosen so that the actor moves as often as the demonstrator did, since the fit
    /// alone would stand still whenever it is unsure.
    fn threshold(&mut self, main: f64, lengths: &[f64]) -> f64 {
        let choices = &self.table.choices;
        let still = share(&choices.chosen, |chosen| lengths[*chosen] == 0.0);
        self.weights[0] = 0.0;
        let strengths: Vec<f64> = self
            .sums()
            .chunks(choices.options)
            .map(|own| own.iter().copied().fold(0.0, f64::max))
            .collect();
        let weakest = quantile(strengths.iter().copied().filter(|it| *it > 0.0).collect(), 0.03);
        self.weights[0] = match still {
            // If the actor never stands still, any small divisor works, and a main weight of 1
            // reads best.
            0.0 => main / rounded((0.75 * main / weakest).max(1.0), 1),
            _ => 2.0 * quantile(strengths, still).max(weakest),
        };
        self.weights[0]
    }

    /// Rounds each weight to the fewest digits that choose about as well. Each item is a weight's
    /// index and its minimum of digits.
    fn round(&mut self, weights: impl Iterator<Item = (usize, usize)>) {
        let (exact, choices) = (self.taken(), &self.table.choices);
        let total: f64 = choices.weights.iter().sum();
        let differ = |a: &[usize], b: &[usize]| {
            (0..a.len()).filter(|it| a[*it] != b[*it]).map(|it| choices.weights[it]).sum::<f64>()
                / total
        };
        let wrong = differ(&exact, &choices.chosen);
        for (index, fewest) in weights {
            let own = self.weights[index];
            for digits in fewest..=3 {
                self.weights[index] = if digits == 0 { 0.0 } else { rounded(own, digits) };
                let taken = self.taken();
                if differ(&taken, &exact) <= MAY_CHANGE
                    && differ(&taken, &choices.chosen) <= wrong + MAY_SPOIL
                {
                    break;
                }
            }
        }
    }
}

impl Sum {
    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    #[must_use]
    pub fn scaled(mut self, factor: f64, offset: f64) -> Self {
        for (weight, ..) in &mut self.terms {
            *weight = rounded(*weight * factor, 3);
        }
        Self { constant: rounded(self.constant * factor + offset, 3), ..self }
    }

    pub fn expr(&self) -> Expr {
        let constant = (self.constant != 0.0 || self.terms.is_empty())
            .then(|| (self.constant, Expr::constant(self.constant.abs())));
        let weighed = |(weight, expr, is_flag): &(f64, Expr, bool)| {
            let (size, expr) = (weight.abs(), expr.clone());
            let product = match (is_flag, size) {
                (true, _) => Function::Bonus.of([expr, Expr::constant(size)]),
                (_, 1.0) => expr,
                _ => times(size, expr),
            };
            (*weight, product)
        };
        let mut parts: Vec<(f64, Expr)> = self.terms.iter().map(weighed).chain(constant).collect();
        // It reads best beginning with something that is added.
        let first = parts.iter().position(|(weight, _)| *weight > 0.0).unwrap_or(0);
        let (sign, first) = parts.remove(first);
        let start = match first {
            Expr::Const(_) if self.terms.is_empty() => Expr::constant(self.constant),
            Expr::Binary(Operator::Multiply, ..) if sign < 0.0 && sign != -1.0 => {
                with_first_factor(first, sign)
            }
            _ if sign < 0.0 => Expr::Negate(Box::new(first)),
            _ => first,
        };
        parts.into_iter().fold(start, |sum, (sign, part)| {
            sum.binary(if sign < 0.0 { Operator::Subtract } else { Operator::Add }, part)
        })
    }

    /// The test that the sum is more than 0, or with `or_zero`, at least 0.
    pub fn is_positive(&self, or_zero: bool) -> Expr {
        let (sign, operator) = match self.terms.first() {
            Some((weight, flag, true))
                if self.terms.len() == 1
                    && (weight + self.constant > 0.0) != (self.constant > 0.0) =>
            {
                return if *weight > 0.0 { flag.clone() } else { flag.clone().negated() };
            }
            Some((weight, ..)) if *weight < 0.0 => {
                (-1.0, if or_zero { Operator::AtMost } else { Operator::Less })
            }
            _ => (1.0, if or_zero { Operator::AtLeast } else { Operator::Greater }),
        };
        let left = Self { terms: self.terms.clone(), constant: 0.0 }.scaled(sign, 0.0);
        left.expr().binary(operator, Expr::constant(-sign * self.constant + 0.0))
    }
}
