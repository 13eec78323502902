//! Features worked out for every row, and the tests that can be made of them.

use rustc_hash::FxHashSet;

use super::{Feature, Tally, Urge, census::Census};
use crate::{
    game::{
        Context, Expr,
        expr::{Function, Operator, Quantifier},
    },
    learn::{corpus::Corpus, round_between},
};

/// What choosing a threshold adds to a test's cost, in bits, unless it only asks for none or some.
const THRESHOLD: f64 = 2.0;
/// What it adds for the threshold to be a multiple of something.
const SCALE: f64 = 1.0;
/// With this much weight against a step, it is no accident that none of it had the target near.
const WELL_TRIED: f64 = 10.0;

#[derive(Clone, Debug)]
pub(in crate::learn) struct Limit {
    threshold: f64,
    pub scale: Option<Expr>,
}

pub(in crate::learn) struct Column {
    feature: Feature,
    /// Not a number where the feature is null.
    values: Vec<f64>,
    /// The rows that have a value, by rising value.
    order: Vec<u32>,
    missing: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    column: usize,
    threshold: f64,
    keeps_high: bool,
    keeps_null: bool,
    pub cost: f64,
}

impl Column {
    /// A column for each feature that varies, unless a cheaper one says the same. A row without a context is null.
    pub fn table(corpus: &Corpus<'_>, mut features: Vec<Feature>, rows: &[Option<Context<'_>>]) -> Vec<Self> {
        features.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (all_values, mut known) = (values(corpus, &features, rows), FxHashSet::default());
        let column = |(feature, values): (Feature, Vec<f64>)| {
            let bits: Vec<u64> = values.iter().map(|value| value.to_bits()).collect();
            let mut present = bits.iter().zip(rows).filter(|(_, row)| row.is_some()).map(|(bits, _)| bits);
            let first = present.next();
            if !present.any(|other| Some(other) != first) || !known.insert(bits) {
                return None;
            }
            let (missing, mut order): (Vec<u32>, Vec<u32>) =
                (0..values.len() as u32).partition(|row| values[*row as usize].is_nan());
            order.sort_by(|a, b| values[*a as usize].total_cmp(&values[*b as usize]));
            Some(Self { feature, values, order, missing })
        };
        features.into_iter().zip(all_values).filter_map(column).collect()
    }

    /// If this column measures the urge, the test for less than at any moment against, where some moment for had less.
    pub(super) fn urged(&self, urge: Urge, place: usize, weights: &[f64], known: &[Limit]) -> Option<Test> {
        let values = |sign: f64| {
            let rows = self.order.iter().map(|row| *row as usize).filter(move |row| weights[*row] * sign > 0.2);
            rows.map(|row| self.values[row])
        };
        let against = values(-1.0).next().filter(|_| self.feature.urge == Some(urge))?;
        let below = values(1.0).take_while(|value| *value < against).last()?;
        let threshold = match urge {
            Urge::Shortage => against,
            Urge::Nearness if Tally::of(weights).minus < WELL_TRIED => return None,
            Urge::Nearness => {
                let is_safe = |it: &&Limit| {
                    it.scale == self.feature.scale
                        && (values(1.0).next().unwrap_or(below)..=against).contains(&it.threshold)
                };
                known.iter().find(is_safe).map_or_else(|| threshold(below, against), |it| it.threshold)
            }
        };
        Some(Test { column: place, threshold, keeps_high: false, keeps_null: false, cost: 0.0 })
    }

    /// The test of this column that leaves the fewest bits, by `bits` of what it keeps. A limit that is `known` from
    /// another clause costs nothing to use again.
    pub(super) fn best_test(
        &self,
        place: usize,
        weights: &[f64],
        known: &[Limit],
        bits: impl Fn(Tally) -> f64,
    ) -> Option<(f64, Test)> {
        let tally = |rows: &[u32]| rows.iter().fold(Tally::default(), |tally, row| tally.with(weights[*row as usize]));
        let (valued, null) = (tally(&self.order), tally(&self.missing));
        let base = valued.and(null).precision();
        let mut best: Option<(f64, Test)> = None;
        let (mut low, mut last) = (Tally::default(), None::<(f64, f64)>);
        let mut mixed = false;
        let rows: Vec<(f64, f64)> = self
            .order
            .iter()
            .map(|row| (self.values[*row as usize], weights[*row as usize]))
            .filter(|(_, it)| *it != 0.0)
            .collect();
        for run in rows.chunk_by(|a, b| a.0 == b.0) {
            let (value, sign) = (run[0].0, run[0].1.signum());
            let is_mixed = run.iter().any(|(_, weight)| weight.signum() != sign);
            // A threshold between two rows of one verdict is never the best.
            if let Some((below, _)) = last.filter(|(_, before)| *before != sign || mixed || is_mixed) {
                let scale = self.feature.scale.as_ref();
                let again = known.iter().find(|it| {
                    it.scale.as_ref() == scale && below < it.threshold && it.threshold <= value && it.threshold != 1.0
                });
                let choosing = match (again, scale) {
                    (Some(_), _) => 0.0,
                    (None, Some(_)) => THRESHOLD + SCALE,
                    (None, None) if self.feature.is_flag || below == 0.0 => 0.0,
                    (None, None) => THRESHOLD,
                };
                for (keeps_high, keeps_null) in [(false, false), (true, false), (false, true), (true, true)] {
                    let side = if keeps_high { valued.less(low) } else { low };
                    let kept = if keeps_null { side.and(null) } else { side };
                    let cost = self.feature.cost + choosing + f64::from(keeps_null);
                    // A step that waits for its own product would never start.
                    let feeds_itself = self.feature.urge == Some(Urge::Shortage) && keeps_high;
                    if kept.precision() > base && !feeds_itself && (!keeps_null || null.plus > 0.0) {
                        let bits = bits(kept);
                        if best.is_none_or(|(least, test)| bits + cost < least + test.cost) {
                            let threshold = again.map_or_else(|| threshold(below, value), |it| it.threshold);
                            best = Some((bits, Test { column: place, threshold, keeps_high, keeps_null, cost }));
                        }
                    }
                }
            }
            low = run.iter().fold(low, |tally, (_, weight)| tally.with(*weight));
            (last, mixed) = (Some((value, sign)), is_mixed);
        }
        best
    }
}

/// For each feature, its value at each row.
fn values<'a>(corpus: &'a Corpus<'_>, features: &'a [Feature], rows: &[Option<Context<'a>>]) -> Vec<Vec<f64>> {
    let personal: Vec<bool> = features.iter().map(Feature::is_personal).collect();
    let mut all: Vec<Vec<f64>> = features.iter().map(|_| vec![f64::NAN; rows.len()]).collect();
    let (mut census, mut last) = (Census::of(corpus), None::<(usize, &Context<'a>)>);
    let mut rows: Vec<_> =
        rows.iter().enumerate().filter_map(|(row, context)| Some((row, context.as_ref()?))).collect();
    // A trace's states lie in order in memory, so this brings those that are alike together.
    rows.sort_by_key(|(_, context)| std::ptr::from_ref(context.state));
    for (row, context) in rows {
        // Rows of one moment agree on all that does not speak of the actor.
        let alike = last.replace((row, context)).filter(|(_, before)| std::ptr::eq(before.state, context.state));
        for ((feature, personal), values) in features.iter().zip(&personal).zip(&mut all) {
            values[row] = match alike {
                Some((before, _)) if !personal => values[before],
                _ => feature.value(context, &mut census).unwrap_or(f64::NAN),
            };
        }
    }
    all
}

impl Feature {
    fn is_personal(&self) -> bool {
        self.expr.contains(|part| match part {
            Expr::Actor | Expr::Chosen | Expr::Name(_) => true,
            Expr::Call(function, _) => matches!(function, Function::Claimed | Function::Underway | Function::Doing),
            _ => false,
        })
    }

    fn value<'a>(&'a self, context: &Context<'a>, census: &mut Census<'a>) -> Option<f64> {
        let number = match &self.survey {
            Some(survey) => census.answer(survey, context)?,
            None if self.is_flag => return Some(f64::from(context.holds(&self.expr))),
            None => context.eval(&self.expr).number()?,
        };
        let scale = self.scale.as_ref().map_or(Some(1.0), |scale| context.eval(scale).number().filter(|it| *it > 0.0));
        Some(number / scale? + 0.0)
    }
}

fn threshold(low: f64, high: f64) -> f64 {
    match [low, high] {
        [0.0, _] if high >= 1.0 && high.fract() == 0.0 => 1.0,
        [_, f64::INFINITY] => round_between(low, 2.0 * low.abs() + 1.0),
        _ => round_between(low, high),
    }
}

impl Test {
    pub fn passes(&self, columns: &[&Column], row: usize) -> bool {
        let value = columns[self.column].values[row];
        if value.is_nan() { self.keeps_null } else { (value >= self.threshold) == self.keeps_high }
    }

    pub fn limit(&self, columns: &[&Column]) -> Limit {
        Limit { threshold: self.threshold, scale: columns[self.column].feature.scale.clone() }
    }

    pub fn written(&self, columns: &[&Column]) -> Expr {
        let Feature { expr, is_flag, scale, .. } = &columns[self.column].feature;
        let threshold = self.threshold;
        let as_flag = match expr {
            _ if *is_flag => Some(expr.clone()),
            Expr::Quantified(count) if threshold == 1.0 && scale.is_none() => {
                Some(Expr::Quantified(Box::new(crate::game::expr::Quantified {
                    quantifier: Quantifier::Any,
                    ..(**count).clone()
                })))
            }
            Expr::Call(Function::Underway | Function::Claimed, _) if threshold == 1.0 => Some(expr.clone()),
            _ => None,
        };
        if let Some(flag) = as_flag {
            return if self.keeps_high { flag } else { flag.negated() };
        }
        let limit = match scale {
            Some(scale) if threshold == 1.0 => scale.clone(),
            Some(scale) => scale.clone().binary(Operator::Multiply, Expr::constant(threshold)),
            None => Expr::constant(threshold),
        };
        let against =
            |high: bool| expr.clone().binary(if high { Operator::AtLeast } else { Operator::Less }, limit.clone());
        // A comparison with null is false, so the opposite one, negated, lets null through.
        if self.keeps_null { against(!self.keeps_high).negated() } else { against(self.keeps_high) }
    }
}
