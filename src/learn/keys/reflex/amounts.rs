//! A choice of a number or a direction, written as a sum. The options are points, and the best is the nearest to the sum.

use super::{
    Frame,
    features::Feature,
    formula::{Formula, Unit},
    rules::{AHEAD, Lesson, Settled},
    search::{Question, Row},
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
/// In looking for where one sum ends and another begins, this many of the cheapest features are fitted on each side.
const SCREENED: usize = 10;
const CLEARLY_SHORTER: f64 = 0.8;

impl<'a> Lesson<'a> {
    /// The rows of one number, from -1 to 1. A call that is kept as it was says nothing of the present.
    fn levels(&self, action: &Name, axis: Vector, number: impl Fn(&Frame<'_>) -> f64) -> Vec<Row> {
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
        self.rows(level).into_iter().map(|row| Row { previous: None, axis, ..row }).collect()
    }

    pub fn number(&'a self, action: &ActionType, place: usize) -> Settled {
        let number = |frame: &Frame<'_>| {
            frame.call(&action.name).and_then(|call| call.args[place].as_number())
        };
        let shown: Vec<f64> = self.frames.iter().filter_map(number).collect();
        let [least, most] = action.params[place]
            .range
            .unwrap_or([0.0, 1.0].map(|end| rounded(quantile(shown.clone(), end), 2)));
        let (middle, half) = ((least + most) / 2.0, ((most - least) / 2.0).max(f64::MIN_POSITIVE));
        let usual = |rows: &mut dyn Iterator<Item = &Row>| {
            Expr::constant(rounded(
                quantile(rows.filter_map(|row| number(&self.frames[row.frame])).collect(), 0.5),
                2,
            ))
        };
        let one_sum = |rows: Vec<Row>, gates: &'a [Feature]| {
            let levels: Vec<Vector> = (0..LEVELS).map(level).collect();
            let constants = vec![lengths(&levels), levels.iter().map(|it| it.x).collect()];
            let question = Question {
                frames: self.frames,
                rows,
                features: &self.numbers,
                gates,
                patterns: vec![levels],
                constants,
            };
            let answer = question.answer();
            let formula = Formula::of(&question, &answer, Unit::Length);
            let sum = formula.sum(|_| 1.0, |constant| constant as f64).scaled(half, middle);
            let mut value = match sum.is_constant() {
                true => usual(&mut question.rows.iter()),
                false => {
                    Function::Limit.of([sum.expr(), Expr::constant(least), Expr::constant(most)])
                }
            };
            if let Some((gate, rest)) = formula.gate {
                value = Function::Either.of([
                    gate,
                    value,
                    usual(&mut question.rows.iter().filter(|row| row.chosen == rest)),
                ]);
            }
            (answer.bits, value)
        };
        let rows = self
            .levels(&action.name, AHEAD, |frame| (number(frame).unwrap_or(middle) - middle) / half);
        let whole = one_sum(rows.clone(), &self.gates);
        // With less than a bit left for each choice, a second sum has little to explain.
        let border = self.border(&rows).filter(|_| whole.0 > rows.len() as f64);
        let in_two = border.map(|border| {
            let (within, without) = rows.iter().partition(|row| border.values[row.frame].x != 0.0);
            let [(first, then), (second, otherwise)] =
                [within, without].map(|rows| one_sum(rows, &[]));
            (first + second + border.cost, Function::Either.of([border.expr, then, otherwise]))
        });
        // Two sums are twice as much to read.
        let (bits, value) =
            in_two.filter(|(bits, _)| *bits < CLEARLY_SHORTER * whole.0).unwrap_or(whole);
        Settled { bits, keys: Vec::new(), value: Some(value) }
    }

    /// The condition on either side of which least squares fits best.
    fn border(&self, rows: &[Row]) -> Option<Feature> {
        let screened: Vec<&Feature> = self
            .numbers
            .iter()
            .filter(|it| it.values.iter().all(|it| it.x.is_finite()))
            .take(SCREENED)
            .collect();
        let inputs = |row: &Row| -> Vec<f64> {
            screened.iter().map(|it| it.values[row.frame].x).chain([1.0]).collect()
        };
        let inputs: Vec<Vec<f64>> = rows.iter().map(inputs).collect();
        let bits = |border: &Feature, side: bool| {
            let own: Vec<_> = rows
                .iter()
                .zip(&inputs)
                .filter(|(row, _)| (border.values[row.frame].x != 0.0) == side)
                .collect();
            let mut equations = Equations::new(screened.len() + 1);
            for (row, inputs) in &own {
                equations.add(inputs, row.chosen as f64, 1.0);
            }
            for place in 0..=screened.len() {
                equations.restrain(place, 1e-6, 0.0);
            }
            let weights = equations.solve().filter(|_| own.len() > 3 * screened.len())?;
            let squares: f64 = own
                .iter()
                .map(|(row, inputs)| (row.chosen as f64 - dot(inputs, &weights)).powi(2))
                .sum();
            Some(own.len() as f64 / 2.0 * (squares / own.len() as f64 + 1.0 / 12.0).log2())
        };
        let borders: Vec<Feature> = screened.iter().flat_map(|it| it.thresholds()).collect();

        let scored = borders
            .into_iter()
            .filter_map(|it| Some((bits(&it, true)? + bits(&it, false)? + it.cost, it)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, border)| border)
    }

    pub fn stick(&'a self) -> Settled {
        let rows = self.game.controls.moves.iter().flat_map(|axis| {
            self.levels(&axis.action, axis.by.into(), |frame| {
                amount_in(axis, frame.track, frame.entry)
            })
        });
        self.pull(rows.collect(), (0..LEVELS).map(level).collect(), Unit::Length)
    }

    pub fn direction(&'a self) -> Settled {
        let (game, moves) = (self.game, &self.game.controls.moves);
        let given = |frame: &Frame<'_>| {
            let is_another_key = |name: &Name| {
                moves.iter().all(|it| it.action != *name)
                    && moves.iter().any(|it| game.channel_of(&it.action) == game.channel_of(name))
            };
            let ways = moves
                .iter()
                .map(|it| Vector::from(it.by) * amount_in(it, frame.track, frame.entry));
            frame
                .track
                .held(frame.entry)
                .all(|press| !is_another_key(&press.call.name))
                .then(|| ways.sum::<Vector>().unit())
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
            Unit::Threshold,
        )
    }

    fn pull(&'a self, rows: Vec<Row>, ways: Vec<Vector>, unit: Unit) -> Settled {
        let (constants, patterns) = (vec![lengths(&ways)], vec![ways]);
        let mut question = Question {
            frames: self.frames,
            rows,
            features: &self.pulls,
            gates: &[],
            patterns,
            constants,
        };
        let mut answer = question.answer();
        // To go on the way that one is going is only to repeat one's last key. To brake is a reason.
        let velocity = Function::Velocity.of([Expr::Actor]);
        if answer
            .terms
            .iter()
            .zip(&answer.weights[1..])
            .any(|(it, weight)| self.pulls[it.feature].expr == velocity && *weight > 0.0)
        {
            question.features = &self.pulls[..self.pulls.len() - 1];
            answer = question.answer();
        }
        let sum = Formula::of(&question, &answer, unit).sum(|_| 1.0, |_| 0.0);
        let bits = if sum.is_constant() { f64::INFINITY } else { answer.bits };
        Settled { bits, keys: Vec::new(), value: Some(sum.expr()) }
    }
}

fn level(place: usize) -> Vector {
    Vector { x: 2.0 * place as f64 / (LEVELS - 1) as f64 - 1.0, y: 0.0 }
}

/// With this as a term, the best option is the one nearest to the sum of the others.
fn lengths(options: &[Vector]) -> Vec<f64> {
    options.iter().map(|option| (-0.5 * option.dot(*option) * 1e6).round() / 1e6).collect()
}
