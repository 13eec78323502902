//! A choice among a few keys or values, written as a condition for each.

use super::{
    formula::{Formula, Unit},
    rules::{Lesson, Settled},
    search::{Question, Row},
};
use crate::{
    game::{
        ActionType, Expr, Name, Value,
        controls::Vector,
        expr::{Function, Operator},
        workers::Workers,
    },
    learn::quantile,
};

/// What it costs, in bits, to treat two opposite keys as unrelated.
const ASYMMETRY: f64 = 10.0;

impl<'a> Lesson<'a> {
    /// A feature may speak for one option, for one against another, or against the first. Two options that mirror each
    /// other, as left and right do, have one threshold, and a feature speaks for both or for one against the other.
    fn among(&'a self, options: usize, rows: Vec<Row>, mirror: Option<[usize; 2]>) -> Question<'a> {
        let sum = |parts: &[(usize, f64)]| -> Vec<f64> {
            (0..options)
                .map(|option| parts.iter().filter(|it| it.0 == option).map(|it| it.1).sum())
                .collect()
        };
        let singles = (1..options)
            .filter(|own| mirror.is_none_or(|pair| !pair.contains(own)))
            .map(|own| sum(&[(own, 1.0)]));
        let constants: Vec<Vec<f64>> =
            singles.chain(mirror.map(|[a, b]| sum(&[(a, 1.0), (b, 1.0)]))).collect();
        let pairs = pairs(options).filter(|pair| mirror.is_none_or(|mirror| mirror == *pair));
        let against_the_first = (constants.len() > 1 && mirror.is_none())
            .then(|| (0..options).map(|it| f64::from(it > 0)).collect());
        let patterns = constants
            .iter()
            .cloned()
            .chain(pairs.map(|[a, b]| sum(&[(a, 1.0), (b, -1.0)])))
            .chain(against_the_first);
        let patterns = patterns
            .map(|own: Vec<f64>| own.into_iter().map(|x| Vector { x, y: 0.0 }).collect())
            .collect();
        Question {
            frames: self.frames,
            rows,
            features: &self.numbers,
            gates: &self.gates,
            patterns,
            constants,
        }
    }

    /// The two options, beside the first, that most clearly change some number in opposite ways.
    fn mirror(&self, options: usize, rows: &[Row]) -> Option<[usize; 2]> {
        let contrasts = self.numbers.iter().flat_map(|feature| {
            let mut changes = vec![Vec::new(); options];
            for row in rows
                .iter()
                .filter(|row| self.frames.get(row.frame + 1).is_some_and(|next| next.before > 0))
            {
                let change = feature.values[row.frame + 1].x - feature.values[row.frame].x;
                changes[row.chosen].extend(Some(change).filter(|it| it.is_finite()));
            }
            let usual = quantile(changes.iter().flatten().map(|it| it.abs()).collect(), 0.9)
                .max(f64::MIN_POSITIVE);
            let effects: Vec<f64> =
                changes.into_iter().map(|own| quantile(own, 0.5) / usual).collect();
            pairs(options).map(move |[a, b]| {
                let [first, second] = [a, b].map(|it| effects[it] - effects[0]);
                ([a, b], (first - second).abs() - 2.0 * (first + second).abs())
            })
        });
        contrasts
            .filter(|(_, contrast)| *contrast > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(pair, _)| pair)
    }

    /// The bits, and each option that is ever taken with its condition. Of those that hold, the first is taken.
    fn conditions(
        &'a self,
        options: usize,
        rows: Vec<Row>,
        competes: fn(&[Expr]) -> Expr,
    ) -> (f64, Vec<(usize, Option<Expr>)>) {
        if options < 2 || rows.is_empty() {
            return (0.0, vec![(0, None)]);
        }
        let mirrors: Vec<_> =
            self.mirror(options, &rows).into_iter().map(Some).chain([None]).collect();
        let answered = self.workers.map(mirrors.len(), |place| {
            let question = self.among(options, rows.clone(), mirrors[place]);
            let answer = question.answer();
            (answer.bits + if mirrors[place].is_none() { ASYMMETRY } else { 0.0 }, answer, question)
        });
        let Some((_, answer, question)) = answered.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return (0.0, Vec::new());
        };
        let formula = Formula::of(&question, &answer, Unit::MainTerm);
        let (is_taken, compete) = formula.takers();
        let taken: Vec<usize> = (1..options).filter(|option| is_taken[*option]).collect();
        let urges: Vec<Expr> = taken.iter().map(|option| formula.urge(*option).expr()).collect();
        let condition = |(place, option): (usize, &usize)| {
            let urge = formula.urge(*option);
            let is_sure = (urge.is_constant() && !compete) || (taken.len() == 1 && !is_taken[0]);
            (
                *option,
                (!is_sure).then(|| {
                    if compete {
                        competes(&urges[place..])
                    } else {
                        urge.is_positive(formula.takes_ties(*option))
                    }
                }),
            )
        };
        let mut conditions: Vec<_> =
            taken.iter().enumerate().map(condition).chain([(0, None)]).collect();
        conditions.truncate(
            conditions
                .iter()
                .position(|(_, condition)| condition.is_none())
                .map_or(options, |it| it + 1),
        );
        if let Some((gate, rest)) = formula.gate {
            // What is done at rest is asked last, unless an earlier option would then need the gate and its own test.
            match conditions.last().is_some_and(|(last, _)| *last == rest) {
                true => {
                    for own in conditions.iter_mut().filter_map(|it| it.1.as_mut()) {
                        *own = gate.clone().binary(Operator::And, own.clone());
                    }
                }
                false => conditions.insert(0, (rest, Some(gate.negated()))),
            }
        }
        (answer.bits, conditions)
    }

    pub fn key(&'a self, keys: &[&ActionType]) -> Settled {
        let down: Vec<Option<&Name>> = self
            .frames
            .iter()
            .map(|frame| keys.iter().map(|key| &key.name).find(|name| frame.call(name).is_some()))
            .collect();
        let idle = self.is_usual(|frame| down[frame].is_none()).then_some(None);
        let options: Vec<Option<&Name>> =
            idle.into_iter().chain(keys.iter().map(|key| Some(&key.name))).collect();
        let rows = self.rows(|frame| options.iter().position(|option| *option == down[frame]));
        let (bits, conditions) = self
            .conditions(options.len(), rows, |urges| Function::Strongest.of([urges[0].clone()]));
        // There is no rule for giving no key, so the rules below one must say that it does not hold.
        let (mut keys, mut unless) = (Vec::new(), None);
        for (option, condition) in conditions {
            match options[option] {
                Some(name) => {
                    keys.push((name.clone(), Expr::all(unless.iter().chain(&condition).cloned())))
                }
                None => unless = condition.map(Expr::negated),
            }
        }
        Settled { bits, keys, value: None }
    }

    pub fn value(&'a self, shown: &[Option<&Value>], mut values: Vec<Value>) -> Settled {
        // The first option is the one that does nothing, which is mostly the commonest.
        let is_nothing = |value: &Value| matches!(value, Value::Bool(false) | Value::Number(0.0));
        values.sort_by_cached_key(|it| {
            (
                !is_nothing(it),
                std::cmp::Reverse(shown.iter().filter(|own| **own == Some(it)).count()),
            )
        });
        let rows = self.rows(|frame| values.iter().position(|value| Some(value) == shown[frame]));
        let leads = |urges: &[Expr]| {
            let best = urges[1..]
                .iter()
                .fold(Expr::constant(0), |best, urge| Function::Max.of([urge.clone(), best]));
            urges[0].clone().binary(Operator::Greater, best)
        };
        let (bits, conditions) = self.conditions(values.len(), rows, leads);
        let value = conditions.into_iter().rev().fold(
            None,
            |otherwise: Option<Expr>, (option, condition)| {
                let own = Expr::Const(values.get(option)?.clone());
                Some(match condition.zip(otherwise) {
                    Some((condition, otherwise))
                        if own == Expr::TRUE && otherwise == Expr::constant(false) =>
                    {
                        condition
                    }
                    Some((condition, otherwise)) => {
                        Function::Either.of([condition, own, otherwise])
                    }
                    None => own,
                })
            },
        );
        Settled { bits, keys: Vec::new(), value }
    }
}

/// Of the options beside the first.
fn pairs(options: usize) -> impl Iterator<Item = [usize; 2]> {
    (1..options).flat_map(move |a| (a + 1..options).map(move |b| [a, b]))
}
