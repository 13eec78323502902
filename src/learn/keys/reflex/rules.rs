//! The rules for one kind of actor: which key on each channel, which value for each parameter, and whether the keys that
//! move it are better read as steering.

use super::{
    Frame,
    features::{Feature, Features},
    formula::{Formula, Unit},
    search::{Question, Row},
};
use crate::{
    game::{
        ActionType, Call, Expr, Game, Name, Value,
        controls::{Move, Vector},
        expr::{Function, Operator},
        workers::{Shared, Workers},
    },
    learn::{
        commonest, distinct, grouped,
        keys::controls::{amount_in, few_values, rounded},
        quantile, share,
    },
};

/// To give no input is an option only where it was taken this often. Less is a hand that was late or slipped.
const IDLE: f64 = 0.04;
/// A number is judged by which of so many even levels it is nearest to.
const LEVELS: usize = 17;
/// What it costs, in bits, to treat two opposite keys as unrelated.
const ASYMMETRY: f64 = 10.0;
const AHEAD: Vector = Vector { x: 1.0, y: 0.0 };

/// A standing rule. Steering has the name of the action whose other parameters it passes on, if there is one.
pub(super) struct Rule {
    pub action: Option<Name>,
    pub steers: bool,
    pub guard: Option<Expr>,
    pub args: Vec<Expr>,
}

/// What is chosen in each frame.
#[derive(Clone, PartialEq)]
enum Matter<'a> {
    /// One of these keys of a channel, or none of them.
    Key(Vec<&'a ActionType>),
    Argument(&'a ActionType, usize),
    Direction,
}

/// A matter as it was settled.
struct Settled {
    bits: f64,
    /// For keys, the name of each that is ever given, with its guard, most urgent first.
    keys: Vec<(Name, Option<Expr>)>,
    /// For anything else, its value.
    value: Option<Expr>,
}

struct Lesson<'a> {
    workers: &'a Shared<'a>,
    game: &'a Game,
    frames: &'a [Frame<'a>],
    numbers: Vec<Feature>,
    gates: Vec<Feature>,
    pulls: Vec<Feature>,
}

pub(super) fn learn(game: &Game, frames: &[Frame<'_>], workers: &Shared<'_>) -> Vec<Rule> {
    let is_shown = |action: &&ActionType| action.is_key() && frames.iter().any(|it| it.call(&action.name).is_some());
    let keys: Vec<&ActionType> = game.actions.iter().filter(is_shown).collect();
    let (plain, steered) = (matters(&keys, &[]), steering(game, &keys));
    let features = Features::new(game, frames);
    let numbers = features.numbers();
    let pulls = if steered.is_some() { features.pulls() } else { Vec::new() };
    let lesson = Lesson { workers, game, frames, gates: features.gates(&numbers), numbers, pulls };

    let all = distinct(plain.iter().chain(steered.iter().flatten()));
    let settled = workers.map(all.len(), |place| lesson.settle(all[place]));
    let of = |matter: &Matter<'_>| all.iter().position(|it| *it == matter).map(|place| &settled[place]);
    let bits = |matters: &[Matter<'_>]| matters.iter().filter_map(of).map(|it| it.bits).sum::<f64>();
    let matters = steered.as_ref().filter(|steered| bits(steered) < bits(&plain)).unwrap_or(&plain);

    let args = |action: &ActionType| -> Vec<Expr> {
        let own =
            (0..action.params.len()).map(|place| Matter::Argument(action, place)).filter(|it| matters.contains(it));
        own.filter_map(|matter| of(&matter)?.value.clone()).collect()
    };
    let given = matters.iter().filter_map(of).flat_map(|settled| &settled.keys);
    let rule = |(name, guard): &(Name, Option<Expr>)| {
        Some(Rule { action: Some(name.clone()), steers: false, guard: guard.clone(), args: args(game.action(name)?) })
    };
    let mut rules: Vec<Rule> = given.filter_map(rule).collect();
    if let Some(pull) =
        of(&Matter::Direction).and_then(|it| it.value.clone()).filter(|_| matters.contains(&Matter::Direction))
    {
        let host = keys.iter().find(|key| is_moving(game, key) && !args(key).is_empty());
        let args = [pull].into_iter().chain(host.into_iter().flat_map(|key| args(key))).collect();
        rules.push(Rule { action: host.map(|key| key.name.clone()), steers: true, guard: None, args });
    }
    rules
}

fn is_moving(game: &Game, action: &ActionType) -> bool {
    game.controls.moves.iter().any(|it| it.action == action.name)
}

/// All that is chosen about these keys, but for what these moves settle.
fn matters<'a>(keys: &[&'a ActionType], steered: &[Move]) -> Vec<Matter<'a>> {
    let unsteered = keys.iter().filter(|key| steered.iter().all(|it| it.action != key.name));
    let channels = grouped(unsteered.map(|key| (&key.channel, *key))).into_iter().map(|(_, own)| Matter::Key(own));
    let arguments = keys.iter().flat_map(|key| {
        let is_steered =
            |name: &Name| steered.iter().any(|it| it.action == key.name && it.param.as_ref() == Some(name));
        (0..key.params.len())
            .filter(move |it| !is_steered(&key.params[*it].name))
            .map(|place| Matter::Argument(key, place))
    });
    channels.chain(arguments).collect()
}

/// `None` unless the moves go all ways, in the world's frame. Along one line, or by turning, a sum of numbers says as much.
fn steering<'a>(game: &Game, keys: &[&'a ActionType]) -> Option<Vec<Matter<'a>>> {
    let moves = &game.controls.moves;
    let ways = || moves.iter().filter(|it| keys.iter().any(|key| key.name == it.action)).map(|it| Vector::from(it.by));
    let is_flat = ways().any(|a| ways().any(|b| a.cross(b).abs() > 0.5));
    let is_mixed = moves.iter().any(Move::is_axis) && !moves.iter().all(Move::is_axis);
    (is_flat && !is_mixed && moves.iter().all(|it| !it.relative && it.turn == 0.0))
        .then(|| matters(keys, moves).into_iter().chain([Matter::Direction]).collect())
}

impl Frame<'_> {
    fn call(&self, action: &Name) -> Option<&Call> {
        self.track.held(self.entry).map(|press| &press.call).find(|call| call.name == *action)
    }
}

impl<'a> Lesson<'a> {
    fn settle(&'a self, matter: &Matter<'_>) -> Settled {
        match matter {
            Matter::Key(keys) => self.key(keys),
            Matter::Direction if self.game.controls.moves.iter().any(Move::is_axis) => self.stick(),
            Matter::Direction => self.direction(),
            Matter::Argument(action, place) => {
                let values: Vec<Option<&Value>> =
                    self.frames.iter().map(|it| Some(&it.call(&action.name)?.args[*place])).collect();
                let shown = || values.iter().flatten().copied();
                match few_values(shown()) {
                    None if shown().all(|value| value.as_number().is_some()) => self.number(action, *place),
                    few => self.value(
                        &values,
                        few.unwrap_or_else(|| commonest(shown().take(500)).into_iter().cloned().collect()),
                    ),
                }
            }
        }
    }

    fn is_usual(&self, is_idle: impl Fn(usize) -> bool) -> bool {
        share((0..self.frames.len()).filter(|frame| self.frames[*frame].weight > 0.0), is_idle) >= IDLE
    }

    /// A row for each frame in which one of the options was chosen.
    fn rows(&self, chosen: impl Fn(usize) -> Option<usize>) -> Vec<Row> {
        let chosen = |frame: usize| if self.frames[frame].weight > 0.0 { chosen(frame) } else { None };
        let chosen: Vec<Option<usize>> = (0..self.frames.len()).map(chosen).collect();
        let previous = |frame: usize| chosen[frame.checked_sub(1)?].filter(|_| self.frames[frame].before > 0);
        (0..chosen.len())
            .filter_map(|frame| Some(Row { frame, chosen: chosen[frame]?, previous: previous(frame), axis: AHEAD }))
            .collect()
    }

    /// A feature may speak for one option, for one against another, or against the first. Two options that mirror each
    /// other, as left and right do, have one threshold, and a feature speaks for both or for one against the other.
    fn among(&'a self, options: usize, rows: Vec<Row>, mirror: Option<[usize; 2]>) -> Question<'a> {
        let sum = |parts: &[(usize, f64)]| -> Vec<f64> {
            (0..options).map(|option| parts.iter().filter(|it| it.0 == option).map(|it| it.1).sum()).collect()
        };
        let singles =
            (1..options).filter(|own| mirror.is_none_or(|pair| !pair.contains(own))).map(|own| sum(&[(own, 1.0)]));
        let constants: Vec<Vec<f64>> = singles.chain(mirror.map(|[a, b]| sum(&[(a, 1.0), (b, 1.0)]))).collect();
        let pairs = pairs(options).filter(|pair| mirror.is_none_or(|mirror| mirror == *pair));
        let against_the_first =
            (constants.len() > 1 && mirror.is_none()).then(|| (0..options).map(|it| f64::from(it > 0)).collect());
        let patterns =
            constants.iter().cloned().chain(pairs.map(|[a, b]| sum(&[(a, 1.0), (b, -1.0)]))).chain(against_the_first);
        let patterns = patterns.map(|own: Vec<f64>| own.into_iter().map(|x| Vector { x, y: 0.0 }).collect()).collect();
        Question { frames: self.frames, rows, features: &self.numbers, gates: &self.gates, patterns, constants }
    }

    /// The two options, beside the first, that most clearly change some number in opposite ways.
    fn mirror(&self, options: usize, rows: &[Row]) -> Option<[usize; 2]> {
        let contrasts = self.numbers.iter().flat_map(|feature| {
            let mut changes = vec![Vec::new(); options];
            for row in rows.iter().filter(|row| self.frames.get(row.frame + 1).is_some_and(|next| next.before > 0)) {
                let change = feature.values[row.frame + 1].x - feature.values[row.frame].x;
                changes[row.chosen].extend(Some(change).filter(|it| it.is_finite()));
            }
            let usual = quantile(changes.iter().flatten().map(|it| it.abs()).collect(), 0.9).max(f64::MIN_POSITIVE);
            let effects: Vec<f64> = changes.into_iter().map(|own| quantile(own, 0.5) / usual).collect();
            pairs(options).map(move |[a, b]| {
                let [first, second] = [a, b].map(|it| effects[it] - effects[0]);
                ([a, b], (first - second).abs() - 2.0 * (first + second).abs())
            })
        });
        contrasts.filter(|(_, contrast)| *contrast > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(pair, _)| pair)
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
        let mirrors: Vec<_> = self.mirror(options, &rows).into_iter().map(Some).chain([None]).collect();
        let answered = self.workers.map(mirrors.len(), |place| {
            let question = self.among(options, rows.clone(), mirrors[place]);
            let answer = question.answer();
            (answer.bits + if mirrors[place].is_none() { ASYMMETRY } else { 0.0 }, answer, question)
        });
        let Some((_, answer, question)) = answered.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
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
                    if compete { competes(&urges[place..]) } else { urge.is_positive(formula.takes_ties(*option)) }
                }),
            )
        };
        let mut conditions: Vec<_> = taken.iter().enumerate().map(condition).chain([(0, None)]).collect();
        conditions
            .truncate(conditions.iter().position(|(_, condition)| condition.is_none()).map_or(options, |it| it + 1));
        if let Some((gate, rest)) = formula.gate {
            // What is done at rest is asked last, unless an earlier option would then need the gate and its own test.
            match conditions.last().is_some_and(|(last, _)| *last == rest) {
                true => conditions
                    .iter_mut()
                    .filter_map(|it| it.1.as_mut())
                    .for_each(|own| *own = gate.clone().binary(Operator::And, own.clone())),
                false => conditions.insert(0, (rest, Some(gate.negated()))),
            }
        }
        (answer.bits, conditions)
    }

    fn key(&'a self, keys: &[&ActionType]) -> Settled {
        let down: Vec<Option<&Name>> = self
            .frames
            .iter()
            .map(|frame| keys.iter().map(|key| &key.name).find(|name| frame.call(name).is_some()))
            .collect();
        let idle = self.is_usual(|frame| down[frame].is_none()).then_some(None);
        let options: Vec<Option<&Name>> = idle.into_iter().chain(keys.iter().map(|key| Some(&key.name))).collect();
        let rows = self.rows(|frame| options.iter().position(|option| *option == down[frame]));
        let (bits, conditions) =
            self.conditions(options.len(), rows, |urges| Function::Strongest.of([urges[0].clone()]));
        // There is no rule for giving no key, so the rules below one must say that it does not hold.
        let (mut keys, mut unless) = (Vec::new(), None);
        for (option, condition) in conditions {
            match options[option] {
                Some(name) => keys.push((name.clone(), Expr::all(unless.iter().chain(&condition).cloned()))),
                None => unless = condition.map(Expr::negated),
            }
        }
        Settled { bits, keys, value: None }
    }

    fn value(&'a self, shown: &[Option<&Value>], mut values: Vec<Value>) -> Settled {
        // The first option is the one that does nothing, which is mostly the commonest.
        let is_nothing = |value: &Value| matches!(value, Value::Bool(false) | Value::Number(0.0));
        values.sort_by_cached_key(|it| {
            (!is_nothing(it), std::cmp::Reverse(shown.iter().filter(|own| **own == Some(it)).count()))
        });
        let rows = self.rows(|frame| values.iter().position(|value| Some(value) == shown[frame]));
        let leads = |urges: &[Expr]| {
            let best = urges[1..].iter().fold(Expr::constant(0), |best, urge| Function::Max.of([urge.clone(), best]));
            urges[0].clone().binary(Operator::Greater, best)
        };
        let (bits, conditions) = self.conditions(values.len(), rows, leads);
        let value = conditions.into_iter().rev().fold(None, |otherwise: Option<Expr>, (option, condition)| {
            let own = Expr::Const(values.get(option)?.clone());
            Some(match condition.zip(otherwise) {
                Some((condition, otherwise)) if own == Expr::TRUE && otherwise == Expr::constant(false) => condition,
                Some((condition, otherwise)) => Function::Either.of([condition, own, otherwise]),
                None => own,
            })
        });
        Settled { bits, keys: Vec::new(), value }
    }

    /// The rows of one number, from -1 to 1. A call that is kept as it was says nothing of the present.
    fn levels(&self, action: &Name, axis: Vector, number: impl Fn(&Frame<'_>) -> f64) -> Vec<Row> {
        let level = |frame: usize| {
            let (own, call) = (&self.frames[frame], self.frames[frame].call(action)?);
            let is_kept = own.before > 0 && self.frames[frame - 1].call(action) == Some(call);
            let is_given =
                own.track.held(own.entry).any(|press| press.start == own.entry && press.call.name == *action);
            (is_given || !is_kept)
                .then(|| ((number(own).clamp(-1.0, 1.0) + 1.0) / 2.0 * (LEVELS - 1) as f64).round() as usize)
        };
        self.rows(level).into_iter().map(|row| Row { previous: None, axis, ..row }).collect()
    }

    fn number(&'a self, action: &ActionType, place: usize) -> Settled {
        let number = |frame: &Frame<'_>| frame.call(&action.name).and_then(|call| call.args[place].as_number());
        let shown: Vec<f64> = self.frames.iter().filter_map(number).collect();
        let [least, most] =
            action.params[place].range.unwrap_or([0.0, 1.0].map(|end| rounded(quantile(shown.clone(), end), 2)));
        let (middle, half) = ((least + most) / 2.0, ((most - least) / 2.0).max(f64::MIN_POSITIVE));
        let rows = self.levels(&action.name, AHEAD, |frame| (number(frame).unwrap_or(middle) - middle) / half);
        let levels: Vec<Vector> = (0..LEVELS).map(level).collect();
        let constants = vec![lengths(&levels), levels.iter().map(|it| it.x).collect()];
        let question = Question {
            frames: self.frames,
            rows,
            features: &self.numbers,
            gates: &self.gates,
            patterns: vec![levels],
            constants,
        };
        let answer = question.answer();
        let formula = Formula::of(&question, &answer, Unit::Length);
        let sum = formula.sum(|_| 1.0, |constant| constant as f64).scaled(half, middle);
        let mut value = match sum.is_constant() {
            true => Expr::constant(rounded(quantile(shown, 0.5), 2)),
            false => Function::Limit.of([sum.expr(), Expr::constant(least), Expr::constant(most)]),
        };
        if let Some((gate, rest)) = formula.gate {
            let resting =
                question.rows.iter().filter(|row| row.chosen == rest).filter_map(|row| number(&self.frames[row.frame]));
            value = Function::Either.of([gate, value, Expr::constant(rounded(quantile(resting.collect(), 0.5), 2))]);
        }
        Settled { bits: answer.bits, keys: Vec::new(), value: Some(value) }
    }

    fn stick(&'a self) -> Settled {
        let rows = self.game.controls.moves.iter().flat_map(|axis| {
            self.levels(&axis.action, axis.by.into(), |frame| amount_in(axis, frame.track, frame.entry))
        });
        self.pull(rows.collect(), (0..LEVELS).map(level).collect())
    }

    fn direction(&'a self) -> Settled {
        let (game, moves) = (self.game, &self.game.controls.moves);
        let given = |frame: &Frame<'_>| {
            let is_another_key = |name: &Name| {
                moves.iter().all(|it| it.action != *name)
                    && moves.iter().any(|it| game.channel_of(&it.action) == game.channel_of(name))
            };
            let ways = moves.iter().map(|it| Vector::from(it.by) * amount_in(it, frame.track, frame.entry));
            frame
                .track
                .held(frame.entry)
                .all(|press| !is_another_key(&press.call.name))
                .then(|| ways.sum::<Vector>().unit())
        };
        let given: Vec<Option<Vector>> = self.frames.iter().map(given).collect();
        let mut ways = distinct(game.combinations().into_iter().map(|it| it.direction));
        ways.retain(|way| *way != Vector::ZERO || self.is_usual(|frame| given[frame] == Some(Vector::ZERO)));
        self.pull(
            self.rows(|frame| ways.iter().position(|way| given[frame].is_some_and(|it| (it - *way).length() < 0.01))),
            ways,
        )
    }

    fn pull(&'a self, rows: Vec<Row>, ways: Vec<Vector>) -> Settled {
        let (constants, patterns) = (vec![lengths(&ways)], vec![ways]);
        let question = Question { frames: self.frames, rows, features: &self.pulls, gates: &[], patterns, constants };
        let answer = question.answer();
        let sum = Formula::of(&question, &answer, Unit::Length).sum(|_| 1.0, |_| 0.0);
        let bits = if sum.is_constant() { f64::INFINITY } else { answer.bits };
        Settled { bits, keys: Vec::new(), value: Some(sum.expr()) }
    }
}

/// Of the options beside the first.
fn pairs(options: usize) -> impl Iterator<Item = [usize; 2]> {
    (1..options).flat_map(move |a| (a + 1..options).map(move |b| [a, b]))
}

fn level(place: usize) -> Vector {
    Vector { x: 2.0 * place as f64 / (LEVELS - 1) as f64 - 1.0, y: 0.0 }
}

/// With this as a term, the best option is the one nearest to the sum of the others.
fn lengths(options: &[Vector]) -> Vec<f64> {
    options.iter().map(|option| (-0.5 * option.dot(*option) * 1e6).round() / 1e6).collect()
}
