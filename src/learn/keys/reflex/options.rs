//! Learns a choice among a few keys or values, as a condition for each.

use super::{
    formula::{Formula, WeightUnit},
    rules::{LearnedOutput, ReflexLearner},
    search::{ChoiceProblem, ChoiceRow},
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

impl<'a> ReflexLearner<'a> {
    /// The problem of choosing among options. A feature may favour one option, one over another, or
    /// all over the first. Two options that `mirror` each other, as left and right do, share a
    /// bias, and a feature favours both or one over the other.
    fn problem_for(
        &'a self,
        options: usize,
        rows: Vec<ChoiceRow>,
        mirror: Option<[usize; 2]>,
    ) -> ChoiceProblem<'a> {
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
        ChoiceProblem {
            frames: self.frames,
            rows,
            features: &self.numbers,
            gates: &self.gates,
            patterns,
            constants,
        }
    }

    /// The two options, beside the first, that most clearly change some number in opposite ways.
    fn mirror(&self, options: usize, rows: &[ChoiceRow]) -> Option<[usize; 2]> {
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

    /// The bits, and each option that is ever taken with its condition. Of those that hold, the
    /// first is taken.
    fn conditions(
        &'a self,
        options: usize,
        rows: Vec<ChoiceRow>,
        competes: fn(&[Expr]) -> Expr,
    ) -> (f64, Vec<(usize, Option<Expr>)>) {
        if options < 2 || rows.is_empty() {
            return (0.0, vec![(0, None)]);
        }
        let mirrors: Vec<_> =
            self.mirror(options, &rows).into_iter().map(Some).chain([None]).collect();
        let solved = self.workers.map(mirrors.len(), |index| {
            let problem = self.problem_for(options, rows.clone(), mirrors[index]);
            let solution = problem.solve();
            (
                solution.bits + if mirrors[index].is_none() { ASYMMETRY } else { 0.0 },
                solution,
                problem,
            )
        });
        let Some((_, solution, problem)) = solved.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return (0.0, Vec::new());
        };
        let formula = Formula::of(&problem, &solution, WeightUnit::MainTerm);
        let (is_taken, compete) = formula.winning_options();
        let taken: Vec<usize> = (1..options).filter(|option| is_taken[*option]).collect();
        let advantages: Vec<Expr> =
            taken.iter().map(|option| formula.advantage(*option).expr()).collect();
        let condition = |(index, option): (usize, &usize)| {
            let advantage = formula.advantage(*option);
            let is_sure =
                (advantage.is_constant() && !compete) || (taken.len() == 1 && !is_taken[0]);
            (
                *option,
                (!is_sure).then(|| {
                    if compete {
                        competes(&advantages[index..])
                    } else {
                        advantage.is_positive(formula.takes_ties(*option))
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
            // The idle option goes last if it can, with the gate added to the other conditions.
            // Otherwise it goes first, under the negated gate.
            match conditions.last().is_some_and(|(last, _)| *last == rest) {
                true => {
                    for own in conditions.iter_mut().filter_map(|it| it.1.as_mut()) {
                        *own = gate.clone().binary(Operator::And, own.clone());
                    }
                }
                false => conditions.insert(0, (rest, Some(gate.negated()))),
            }
        }
        (solution.bits, conditions)
    }

    pub fn key(&'a self, keys: &[&ActionType]) -> LearnedOutput {
        let down: Vec<Option<&Name>> = self
            .frames
            .iter()
            .map(|frame| keys.iter().map(|key| &key.name).find(|name| frame.call(name).is_some()))
            .collect();
        let idle = self.is_usual(|frame| down[frame].is_none()).then_some(None);
        let options: Vec<Option<&Name>> =
            idle.into_iter().chain(keys.iter().map(|key| Some(&key.name))).collect();
        let rows = self.rows(|frame| options.iter().position(|option| *option == down[frame]));
        let (bits, conditions) = self.conditions(options.len(), rows, |advantages| {
            Function::Strongest.of([advantages[0].clone()])
        });
        // Giving no key has no rule, so the later rules must exclude its condition.
        let (mut keys, mut unless) = (Vec::new(), None);
        for (option, condition) in conditions {
            match options[option] {
                Some(name) => {
                    keys.push((name.clone(), Expr::all(unless.iter().chain(&condition).cloned())))
                }
                None => unless = condition.map(Expr::negated),
            }
        }
        LearnedOutput { bits, keys, value: None }
    }

    pub fn value(&'a self, shown: &[Option<&Value>], mut values: Vec<Value>) -> LearnedOutput {
        // The first option is the one that does nothing, which is mostly the commonest.
        let is_nothing = |value: &Value| matches!(value, Value::Bool(false) | Value::Number(0.0));
        values.sort_by_cached_key(|it| {
            (
                !is_nothing(it),
                std::cmp::Reverse(shown.iter().filter(|own| **own == Some(it)).count()),
            )
        });
        let rows = self.rows(|frame| values.iter().position(|value| Some(value) == shown[frame]));
        let leads = |advantages: &[Expr]| {
            let best = advantages[1..].iter().fold(Expr::constant(0), |best, advantage| {
                Function::Max.of([advantage.clone(), best])
            });
            advantages[0].clone().binary(Operator::Greater, best)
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
        LearnedOutput { bits, keys: Vec::new(), value }
    }
}

/// All pairs of options other than the first.
fn pairs(options: usize) -> impl Iterator<Item = [usize; 2]> {
    (1..options).flat_map(move |a| (a + 1..options).map(move |b| [a, b]))
}
