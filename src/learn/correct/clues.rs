//! The tests that a condition for a correction can be made of: those that hold wherever the author corrected.

use super::likeness::{Moments, Stake};
use crate::{
    game::{
        Context, Expr,
        expr::{Function, Operator, Quantified, Quantifier},
    },
    learn::{
        corpus::{Corpus, Spot},
        guard::{self, Feature, Topic},
        round_between,
    },
};

/// What a threshold adds to a test's cost, in bits, unless it only asks for none or some.
const THRESHOLD: f64 = 2.0;
/// What it adds to ask about the level as a whole, where the answer never changed in the correction's level, or about
/// something that only ever rises. Either would tell the correction from any demonstration, and mean nothing.
const SETTING: f64 = 7.0;
/// A feature's cost beyond this counts twice, since with so few moments shown, many a roundabout one fits.
const PLAIN: f64 = 4.5;
/// What it adds to ask that something is not so, which is the less likely reason.
const ABSENCE: f64 = 1.0;
/// No dearer test is plain enough to have caught the author's eye.
const STRIKING: f64 = 6.5;
/// With this many usual values, it is known which are unusual.
const WELL_KNOWN: usize = 40;

pub(super) struct Clue {
    pub holds: Expr,
    pub fails: Expr,
    pub cost: f64,
    /// For each of the other moments.
    pub passes: Vec<bool>,
    /// Its being rare speaks for it. Some number is at an extreme at any moment, so a fitted threshold seldom does.
    pub is_striking: bool,
}

/// Every test that holds at all the moments shown and fails at some other, but for those that a cheaper one repeats.
pub(super) fn clues(corpus: &Corpus<'_>, moments: &Moments, topic: &Topic) -> Vec<Clue> {
    let spots: Vec<&Spot> =
        moments.shown.iter().chain(moments.others.iter().map(|(spot, _)| spot)).collect();
    let contexts: Vec<Context<'_>> = spots.iter().map(|spot| corpus.context(spot)).collect();
    let (shown, others) = contexts.split_at(moments.shown.len());
    let level: Vec<Context<'_>> = moments.level.iter().map(|spot| corpus.context(spot)).collect();
    let mut tests = Vec::new();
    for feature in
        guard::features(corpus, &spots, topic, &[]).into_iter().filter(|it| it.scale.is_none())
    {
        let value = |context: &Context<'_>| match context.eval(&feature.expr) {
            datum if feature.is_flag => Some(f64::from(datum.holds())),
            datum => datum.number(),
        };
        let Some(own) = shown.iter().map(value).collect::<Option<Vec<f64>>>() else { continue };
        let (low, high) = (
            own.iter().copied().fold(f64::INFINITY, f64::min),
            own.iter().copied().fold(f64::MIN, f64::max),
        );
        if feature.is_flag && low != high {
            continue;
        }
        let values: Vec<Option<f64>> = others.iter().map(value).collect();
        let statistics = &corpus.statistics;
        let is_setting = |it: &Expr| matches!(it, Expr::Global(name) if statistics.scales.contains(name) || statistics.clocks.contains(name));
        let is_near = |it: &Expr| matches!(it, Expr::Actor | Expr::Chosen | Expr::Name(_));
        let is_fixed = !feature.expr.contains(is_near)
            && level.iter().all(|context| value(context) == Some(low));
        let far_fetched = (feature.cost - PLAIN).max(0.0);
        let cost = feature.cost
            + far_fetched
            + if is_fixed || feature.expr.contains(is_setting) { SETTING } else { 0.0 };
        if feature.is_flag {
            let (yes, no) = (feature.expr.clone(), feature.expr.clone().negated());
            let (holds, fails, cost) =
                if low > 0.0 { (yes, no, cost) } else { (no, yes, cost + ABSENCE) };
            tests.push(Clue {
                is_striking: cost <= STRIKING,
                holds,
                fails,
                cost,
                passes: values.iter().map(|value| *value == Some(low)).collect(),
            });
        } else {
            let sides = [(high, 1.0), (low, -1.0)].into_iter();
            tests.extend(
                sides.filter_map(|(edge, sign)| {
                    bounded(&feature, cost, edge, sign, &values, moments)
                }),
            );
        }
    }
    tests.retain(|test| test.passes.contains(&false));
    tests.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut known = std::collections::HashSet::new();
    tests.retain(|test| known.insert(test.passes.clone()));
    tests
}

/// The test that a feature is no further out than about `edge`: upwards if `sign` is positive, and else downwards.
fn bounded(
    feature: &Feature,
    cost: f64,
    edge: f64,
    sign: f64,
    values: &[Option<f64>],
    moments: &Moments,
) -> Option<Clue> {
    // How far out each value is, rising, of the usual moments or of those against.
    let outwards = |usual: bool| {
        let own = values
            .iter()
            .zip(&moments.others)
            .filter(|(_, (_, stake))| matches!(stake, Stake::Usual(_)) == usual);
        let mut values: Vec<f64> = own.filter_map(|(value, _)| Some(sign * (*value)?)).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let (usual, against, out) = (outwards(true), outwards(false), sign * edge);
    let within = usual.partition_point(|value| *value <= out);
    let is_far_out = usual
        .first()
        .zip(usual.last())
        .is_some_and(|(first, last)| first - out >= (last - first) / 2.0);
    let is_unusual =
        (within == 0 && is_far_out) || (usual.len() >= WELL_KNOWN && within * 10 <= usual.len());
    let is_count = matches!(
        feature.expr,
        Expr::Quantified(_) | Expr::Call(Function::Underway | Function::Claimed, _)
    );
    let none_or_some = (is_count && edge == 0.0 && sign > 0.0).then_some(1.0);
    let none_or_some = none_or_some.or((is_count && edge >= 1.0 && sign < 0.0).then_some(0.0));
    let eased = usual.get(within + usual.len() / 20).filter(|_| is_unusual);
    let nearest = eased
        .into_iter()
        .chain(against.iter().find(|value| **value > out))
        .copied()
        .reduce(f64::min);
    let bound = nearest.map(|out| sign * out).or(none_or_some).filter(|_| edge.is_finite())?;
    let bound = if bound.is_finite() { bound } else { edge + sign * (edge.abs() + 1.0) };
    let (low, high) = if sign > 0.0 { (edge, bound) } else { (bound, edge) };
    let limit = if is_count && low == 0.0 { 1.0 } else { round_between(low, high) };
    let compared = |operator| feature.expr.clone().binary(operator, Expr::constant(limit));
    let (under, over, cost) = match &feature.expr {
        Expr::Quantified(count) if limit == 1.0 => {
            let any = Expr::Quantified(Box::new(Quantified {
                quantifier: Quantifier::Any,
                ..(**count).clone()
            }));
            (any.clone().negated(), any, cost)
        }
        some if is_count && limit == 1.0 => (some.clone().negated(), some.clone(), cost),
        _ => (compared(Operator::Less), compared(Operator::AtLeast), cost + THRESHOLD),
    };
    let cost = if is_count && limit == 1.0 && sign > 0.0 { cost + ABSENCE } else { cost };
    let (holds, fails) = if sign > 0.0 { (under, over) } else { (over, under) };
    // A comparison with null is false either way round.
    let may_be_null =
        values.contains(&None) || feature.expr.contains(|part| matches!(part, Expr::Pick(_)));
    let fails = if may_be_null { holds.clone().negated() } else { fails };
    let passes = values
        .iter()
        .map(|value| value.is_some_and(|value| (value < limit) == (sign > 0.0)))
        .collect();
    Some(Clue {
        is_striking: cost <= STRIKING && (is_unusual || (is_count && limit == 1.0)),
        holds,
        fails,
        cost,
        passes,
    })
}
