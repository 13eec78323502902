//! Learns a number or a direction as a weighted sum. The options are points, and the best is the
//! one nearest to the sum.

use super::{
    ReflexFrame,
    features::ReflexFeature,
    formula::{Formula, WeightUnit},
    rules::{AHEAD, LearnedOutput, ReflexLearner},
    search::{ChoiceProblem, ChoiceRow},
};
use crate::{
    game::{ActionType, Expr, Name, controls::Vector, expr::Function},
    learn::{
        distinct,
        keys::{
            controls::{amount_in, rounded},
            linear::{Equations, dot},
        },
        quantile,
    },
};

/// A number is judged by which of so many even levels it is nearest to.
const LEVELS: usize = 17;
/// How many of the cheapest features are fitted on each side when looking for a split into two
/// sums.
const SCREENED: usize = 10;
const CLEARLY_SHORTER: f64 = 0.8;

impl<'a> ReflexLearner<'a> {
    /// The rows for one number, scaled from -1 to 1. A value that is merely held from the frame
    /// before is not a new choice.
    fn levels(
        &self,
        action: &Name,
        axis: Vector,
        number: impl Fn(&ReflexFrame<'_>) -> f64,
    ) -> Vec<ChoiceRow> {
        let level = |frame: usize| {
            let (own, call) = (&self.frames[frame], self.frames[frame].call(action)?);
            let is_kept = own.before > 0 && self.frames[frame - 1].call(action) == Some(call);
            let is_given = own
                .track
                .held(own.entry)
                .any(|press| press.start == own.entry && press.call.name == *action);
            (is_given || !is_kept).then(|| {
                ((number(own).clamp(-1.0, 1.0) + 1.0) / 2.0 * (LEVELS - 1) as f64).round() as usize
            })
        };
        self.rows(level).into_iter().map(|row| ChoiceRow { previous: None, axis, ..row }).collect()
    }

    pub fn number(&'a self, action: &ActionType, index: usize) -> LearnedOutput {
        let number = |frame: &ReflexFrame<'_>| {
            frame.call(&action.name).and_then(|call| call.args[index].as_number())
        };
        let shown: Vec<f64> = self.frames.iter().filter_map(number).collect();
        let [least, most] = action.params[index]
            .range
            .unwrap_or([0.0, 1.0].map(|end| rounded(quantile(shown.clone(), end), 2)));
        let (middle, half) = ((least + most) / 2.0, ((most - least) / 2.0).max(f64::MIN_POSITIVE));
        let usual = |rows: &mut dyn Iterator<Item = &ChoiceRow>| {
            Expr::constant(rounded(
                quantile(rows.filter_map(|row| number(&self.frames[row.frame])).collect(), 0.5),
                2,
            ))
        };
        let one_sum = |rows: Vec<ChoiceRow>, gates: &'a [ReflexFeature]| {
            let levels: Vec<Vector> = (0..LEVELS).map(level).collect();
            let constants = vec![lengths(&levels), levels.iter().map(|it| it.x).collect()];
            let problem = ChoiceProblem {
                frames: self.frames,
                rows,
                features: &self.numbers,
                gates,
                patterns: vec![levels],
                constants,
            };
            let solution = problem.solve();
            let formula = Formula::of(&problem, &solution, WeightUnit::Length);
            let sum = formula.sum(|_| 1.0, |constant| constant as f64).scaled(half, middle);
            let mut value = match sum.is_constant() {
                true => usual(&mut problem.rows.iter()),
                false => {
                    Function::Limit.of([sum.expr(), Expr::constant(least), Expr::constant(most)])
                }
            };
            if let Some((gate, rest)) = formula.gate {
                value = Function::Either.of([
                    gate,
                    value,
                    usual(&mut problem.rows.iter().filter(|row| row.chosen == rest)),
                ]);
            }
            (solution.bits, value)
        };
        let rows = self
            .levels(&action.name, AHEAD, |frame| (number(frame).unwrap_or(middle) - middle) / half);
        let whole = one_sum(rows.clone(), &self.gates);
        // With less than a bit left for each choice, a second sum has little to explain.
        let split = self.split(&rows).filter(|_| whole.0 > rows.len() as f64);
        let in_two = split.map(|split| {
            let (within, without) = rows.iter().partition(|row| split.values[row.frame].x != 0.0);
            let [(first, then), (second, otherwise)] =
                [within, without].map(|rows| one_sum(rows, &[]));
            (first + second + split.cost, Function::Either.of([split.expr, then, otherwise]))
        });
        // Two sums are twice as much to read, so they must be clearly better.
        let (bits, value) =
            in_two.filter(|(bits, _)| *bits < CLEARLY_SHORTER * whole.0).unwrap_or(whole);
        LearnedOutput { bits, keys: Vec::new(), value: Some(value) }
    }

    /// The condition that splits the rows into the two sets with the best least-squares fits.
    fn split(&self, rows: &[ChoiceRow]) -> Option<ReflexFeature> {
        let screened: Vec<&ReflexFeature> = self
            .numbers
            .iter()
            .filter(|it| it.values.iter().all(|it| it.x.is_finite()))
            .take(SCREENED)
            .collect();
        let inputs = |row: &ChoiceRow| -> Vec<f64> {
            screened.iter().map(|it| it.values[row.frame].x).chain([1.0]).collect()
        };
        let inputs: Vec<Vec<f64>> = rows.iter().map(inputs).collect();
        let bits = |split: &ReflexFeature, side: bool| {
            let own: Vec<_> = rows
                .iter()
                .zip(&inputs)
                .filter(|(row, _)| (split.values[row.frame].x != 0.0) == side)
                .collect();
            let mut equations = Equations::new(screened.len() + 1);
            for (row, inputs) in &own {
                equations.add(inputs, row.chosen as f64, 1.0);
            }
            for index in 0..=screened.len() {
                equations.regularise(index, 1e-6, 0.0);
            }
            let weights = equations.solve().filter(|_| own.len() > 3 * screened.len())?;
            let squares: f64 = own
                .iter()
                .map(|(row, inputs)| (row.chosen as f64 - dot(inputs, &weights)).powi(2))
                .sum();
            Some(own.len() as f64 / 2.0 * (squares / own.len() as f64 + 1.0 / 12.0).log2())
        };
        let splits: Vec<ReflexFeature> = screened.iter().flat_map(|it| it.thresholds()).collect();

        let scored = splits
            .into_iter()
            .filter_map(|it| Some((bits(&it, true)? + bits(&it, false)? + it.cost, it)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split)| split)
    }

    pub fn stick(&'a self) -> LearnedOutput {
        let rows = self.game.controls.moves.iter().flat_map(|axis| {
            self.levels(&axis.action, axis.by.into(), |frame| {
                amount_in(axis, frame.track, frame.entry)
            })
        });
        self.pull(rows.collect(), (0..LEVELS).map(level).collect(), WeightUnit::Length)
    }

    pub fn direction(&'a self) -> LearnedOutput {
        let (game, moves) = (self.game, &self.game.controls.moves);
        let given = |frame: &ReflexFrame<'_>| {
            let is_another_key = |name: &Name| {
                moves.iter().all(|it| it.action != *name)
                    && moves.iter().any(|it| game.channel_of(&it.action) == game.channel_of(name))
            };
            frame
                .track
                .held(frame.entry)
                .all(|press| !is_another_key(&press.call.name))
                .then(|| frame.way(moves))
        };
        let given: Vec<Option<Vector>> = self.frames.iter().map(given).collect();
        let mut ways = distinct(game.combinations().into_iter().map(|it| it.direction));
        ways.retain(|way| {
            *way != Vector::ZERO || self.is_usual(|frame| given[frame] == Some(Vector::ZERO))
        });
        self.pull(
            self.rows(|frame| {
                ways.iter()
                    .position(|way| given[frame].is_some_and(|it| (it - *way).length() < 0.01))
            }),
            ways,
            WeightUnit::Threshold,
        )
    }

    fn pull(&'a self, rows: Vec<ChoiceRow>, ways: Vec<Vector>, unit: WeightUnit) -> LearnedOutput {
        let (constants, patterns) = (vec![lengths(&ways)], vec![ways]);
        let mut problem = ChoiceProblem {
            frames: self.frames,
            rows,
            features: &self.steering_terms,
            gates: &[],
            patterns,
            constants,
        };
        let mut solution = problem.solve();
        // A positive weight on the actor's own velocity only predicts the last key again, so it is
        // refitted without. A negative one is braking, and is kept.
        let velocity = Function::Velocity.of([Expr::Actor]);
        if solution
            .terms
            .iter()
            .zip(&solution.weights[1..])
            .any(|(it, weight)| self.steering_terms[it.feature].expr == velocity && *weight > 0.0)
        {
            problem.features = &self.steering_terms[..self.steering_terms.len() - 1];
            solution = problem.solve();
        }
        let sum = Formula::of(&problem, &solution, unit).sum(|_| 1.0, |_| 0.0);
        let bits = if sum.is_constant() { f64::INFINITY } else { solution.bits };
        LearnedOutput { bits, keys: Vec::new(), value: Some(sum.expr()) }
    }
}

fn level(index: usize) -> Vector {
    Vector { x: 2.0 * index as f64 / (LEVELS - 1) as f64 - 1.0, y: 0.0 }
}

/// Minus half of each option's squared length. With this as a term, the best option is the one
/// nearest to the sum of the other terms.
fn lengths(options: &[Vector]) -> Vec<f64> {
    options.iter().map(|option| (-0.5 * option.dot(*option) * 1e6).round() / 1e6).collect()
}
