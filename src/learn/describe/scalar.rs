//! Describes numbers, text and booleans.

use super::{Example, templates};
use crate::{
    game::{
        Expr,
        expr::{Function, Operator},
    },
    learn::{
        commonest,
        corpus::Corpus,
        guard::{self, StepTraits},
        median,
        terms::PathTerm,
    },
};

/// The bits that it takes to give a value that a description gets wrong.
const MISS: f64 = 8.0;

pub(super) fn gives(corpus: &Corpus<'_>, description: &Expr, example: &Example<'_>) -> bool {
    let context = corpus.context(example.point);
    let found = context.eval(description);
    match found.number().zip(example.value.as_number()) {
        Some((found, shown)) => (found - shown).abs() <= 1e-6 * shown.abs() + 1e-9,
        None => found.equals(&example.value.into()),
    }
}

/// A constant, an attribute, or simple arithmetic on one or two.
pub(super) fn number(corpus: &Corpus<'_>, examples: &[Example<'_>], terms: &[PathTerm]) -> Expr {
    let shown: Vec<f64> = examples.iter().filter_map(|example| example.value.as_number()).collect();
    let numbers: Vec<&PathTerm> = terms.iter().filter(|term| term.is_number()).take(24).collect();
    let mut candidates = vec![(Expr::constant(median(shown.clone())), 0.5)];
    for term in &numbers {
        let pairs = examples
            .iter()
            .zip(&shown)
            .filter_map(|(it, y)| Some((corpus.context(it.point).eval(&term.expr).number()?, *y)));
        let pairs: Vec<(f64, f64)> = pairs.collect();
        let (own, cost) = (term.expr.clone(), term.cost);
        candidates.push((own.clone(), cost));
        candidates.push((
            plus(own.clone(), tidy(median(pairs.iter().map(|(x, y)| y - x).collect()), 4)),
            cost + 4.0,
        ));
        let ratio = median(pairs.iter().filter(|(x, _)| *x != 0.0).map(|(x, y)| y / x).collect());
        let overall =
            pairs.iter().map(|(_, y)| y).sum::<f64>() / pairs.iter().map(|(x, _)| x).sum::<f64>();
        for (factor, digits) in [ratio, overall]
            .into_iter()
            .filter(|it| it.is_finite())
            .flat_map(|it| (1..=4).map(move |n| (tidy(it, n), n)))
        {
            let (scaled, cost) = (
                own.clone().binary(Operator::Multiply, Expr::constant(factor)),
                cost + 3.0 + f64::from(digits),
            );
            let rest = tidy(median(pairs.iter().map(|(x, y)| y - x * factor).collect()), 4);
            candidates.extend([
                (Function::Round.of([scaled.clone()]), cost + 1.0),
                (plus(scaled.clone(), rest), cost + 5.0),
                (scaled, cost),
            ]);
        }
        let by_x = |a: &&(f64, f64), b: &&(f64, f64)| a.0.total_cmp(&b.0);
        if let Some((low, high)) = pairs
            .iter()
            .min_by(by_x)
            .zip(pairs.iter().max_by(by_x))
            .filter(|(low, high)| low.0 < high.0)
        {
            let slope = tidy((high.1 - low.1) / (high.0 - low.0), 4);
            let scaled = own.clone().binary(Operator::Multiply, Expr::constant(slope));
            candidates.push((plus(scaled, tidy(low.1 - slope * low.0, 4)), cost + 11.0));
        }
        for other in numbers.iter().filter(|other| other.expr != own) {
            let operators = [Operator::Add, Operator::Subtract, Operator::Multiply];
            candidates.extend(
                operators.map(|it| {
                    (own.clone().binary(it, other.expr.clone()), cost + other.cost + 4.0)
                }),
            );
        }
    }
    // A near miss, such as a price that was rounded by eye, costs less than a wide one.
    let bits = |expr: &Expr| -> f64 {
        let miss = |(example, shown): (&Example<'_>, &f64)| match corpus
            .context(example.point)
            .eval(expr)
            .number()
        {
            _ if gives(corpus, expr, example) => 0.0,
            Some(found) => {
                2.0 + (1.0 + 100.0 * (found - shown).abs() / shown.abs().max(1e-9)).log2().min(MISS)
            }
            None => 2.0 * MISS,
        };
        examples.iter().zip(&shown).map(miss).sum()
    };
    cheapest(candidates, bits)
}

/// A constant, an attribute, or a template over attributes.
pub(super) fn plain(corpus: &Corpus<'_>, examples: &[Example<'_>], terms: &[PathTerm]) -> Expr {
    let constant =
        commonest(examples.iter().map(|example| example.value)).cloned().unwrap_or_default();
    let mut candidates = vec![(Expr::Const(constant), 0.9)];
    candidates.extend(terms.iter().map(|term| (term.expr.clone(), term.cost)));
    let flags = terms.iter().filter(|term| term.seen.is_flag());
    candidates.extend(flags.map(|term| (term.expr.clone().negated(), term.cost + 1.0)));
    candidates.extend(condition(corpus, examples).map(|condition| (condition, 5.0)));
    candidates.extend(commonest(templates(corpus, examples)).map(|template| (template, -0.1)));
    cheapest(candidates, |expr| {
        MISS * examples.iter().filter(|example| !gives(corpus, expr, example)).count() as f64
    })
}

/// For a boolean, the condition under which it was true.
fn condition(corpus: &Corpus<'_>, examples: &[Example<'_>]) -> Option<Expr> {
    let weight =
        |example: &Example<'_>| example.value.as_bool().map(|truth| if truth { 1.0 } else { -1.0 });
    let weights: Vec<f64> = examples.iter().map(weight).collect::<Option<_>>()?;
    guard::of_moments(
        corpus,
        &examples.iter().map(|it| it.point).collect::<Vec<_>>(),
        &StepTraits::default(),
        &weights,
    )
    .condition
}

fn cheapest(candidates: Vec<(Expr, f64)>, bits: impl Fn(&Expr) -> f64) -> Expr {
    let scored = candidates.into_iter().map(|(expr, cost)| (cost + bits(&expr), expr));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Expr::TRUE, |(_, expr)| expr)
}

fn tidy(number: f64, digits: i32) -> f64 {
    Some((number * 10f64.powi(digits)).round() / 10f64.powi(digits))
        .filter(|tidy| tidy.is_finite())
        .unwrap_or(0.0)
}

fn plus(expr: Expr, number: f64) -> Expr {
    match number {
        0.0 => expr,
        ..0.0 => expr.binary(Operator::Subtract, Expr::constant(-number)),
        _ => expr.binary(Operator::Add, Expr::constant(number)),
    }
}
