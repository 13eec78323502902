//! The tests from which a change's condition is built. Each holds wherever the author corrected.

use super::scope::{Penalty, ScopeExamples};
use crate::{
    game::{
        Context, Expr,
        expr::{Function, Operator, Quantified, Quantifier},
    },
    learn::{
        corpus::{Corpus, DecisionPoint},
        guard::{self, Feature, StepTraits},
        round_between,
    },
};

/// What a threshold adds to a test's cost, in bits, unless it only asks for none or some.
const THRESHOLD: f64 = 2.0;
/// The extra cost of testing a global that is constant in the correction's level, or that only ever
/// rises. Either would separate the correction from every demonstration without being its reason.
const SETTING: f64 = 7.0;
/// A feature's cost beyond this counts twice, since with so few examples many complex features fit
/// by chance.
const SIMPLE_COST: f64 = 4.5;
/// The extra cost of a negated test. An absence is less often the reason for a correction.
const ABSENCE: f64 = 1.0;
/// A test that costs more than this is too complex to be what the author noticed.
const MAX_SALIENT_COST: f64 = 6.5;
/// With this many usual values, the outer tenth of them can be called unusual.
const ENOUGH_VALUES: usize = 40;

/// A test that holds at all the positive examples, with its negation and its cost in bits.
pub(super) struct CandidateTest {
    pub holds: Expr,
    pub fails: Expr,
    pub cost: f64,
    /// Whether it holds at each of [`ScopeExamples::others`].
    pub passes: Vec<bool>,
    /// Its rarity in the demonstrations counts as evidence for it. That is seldom so for a fitted
    /// threshold, since some number is at an extreme at any moment.
    pub is_salient: bool,
}

/// Every test that holds at all the positive examples and fails at some other example, cheapest
/// first. Of tests with the same results, only the cheapest is kept.
pub(super) fn candidate_tests(
    corpus: &Corpus<'_>,
    examples: &ScopeExamples,
    traits: &StepTraits,
) -> Vec<CandidateTest> {
    let points: Vec<&DecisionPoint> =
        examples.shown.iter().chain(examples.others.iter().map(|(point, _)| point)).collect();
    let contexts: Vec<Context<'_>> = points.iter().map(|point| corpus.context(point)).collect();
    let (shown, others) = contexts.split_at(examples.shown.len());
    let level: Vec<Context<'_>> =
        examples.level.iter().map(|point| corpus.context(point)).collect();
    let mut tests = Vec::new();
    for feature in
        guard::features(corpus, &points, traits, &[]).into_iter().filter(|it| it.scale.is_none())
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
        let is_setting = |it: &Expr| {
            matches!(it, Expr::Global(name)
                if statistics.scales.contains(name) || statistics.clocks.contains(name))
        };
        let is_near = |it: &Expr| matches!(it, Expr::Actor | Expr::Chosen | Expr::Name(_));
        let is_fixed = !feature.expr.contains(is_near)
            && level.iter().all(|context| value(context) == Some(low));
        let excess_cost = (feature.cost - SIMPLE_COST).max(0.0);
        let cost = feature.cost
            + excess_cost
            + if is_fixed || feature.expr.contains(is_setting) { SETTING } else { 0.0 };
        if feature.is_flag {
            let (yes, no) = (feature.expr.clone(), feature.expr.clone().negated());
            let (holds, fails, cost) =
                if low > 0.0 { (yes, no, cost) } else { (no, yes, cost + ABSENCE) };
            tests.push(CandidateTest {
                is_salient: cost <= MAX_SALIENT_COST,
                holds,
                fails,
                cost,
                passes: values.iter().map(|value| *value == Some(low)).collect(),
            });
        } else {
            let sides = [(high, 1.0), (low, -1.0)].into_iter();
            tests.extend(
                sides.filter_map(|(edge, sign)| {
                    bounded(&feature, cost, edge, sign, &values, examples)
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

/// The test that a feature is at most about `edge` if `sign` is positive, and otherwise at least
/// about `edge`.
fn bounded(
    feature: &Feature,
    cost: f64,
    edge: f64,
    sign: f64,
    values: &[Option<f64>],
    examples: &ScopeExamples,
) -> Option<CandidateTest> {
    // The values times `sign`, sorted, at either the usual examples or the negative ones.
    let outwards = |usual: bool| {
        let own = values
            .iter()
            .zip(&examples.others)
            .filter(|(_, (_, penalty))| matches!(penalty, Penalty::Usual(_)) == usual);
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
        (within == 0 && is_far_out) || (usual.len() >= ENOUGH_VALUES && within * 10 <= usual.len());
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
    // A comparison with null is false whichever the operator, so the negation needs `not`.
    let may_be_null =
        values.contains(&None) || feature.expr.contains(|part| matches!(part, Expr::Pick(_)));
    let fails = if may_be_null { holds.clone().negated() } else { fails };
    let passes = values
        .iter()
        .map(|value| value.is_some_and(|value| (value < limit) == (sign > 0.0)))
        .collect();
    Some(CandidateTest {
        is_salient: cost <= MAX_SALIENT_COST && (is_unusual || (is_count && limit == 1.0)),
        holds,
        fails,
        cost,
        passes,
    })
}
