//! The smallest change to a step: moving one threshold in its guard or its description.

use crate::{
    game::{
        Context, Expr, Value,
        expr::{Datum, Operator},
    },
    learn::round_between,
    library::Step,
};

/// The variants of a step that, on each context's `chosen`, start in all the contexts if `starts`,
/// and otherwise in none.
pub(super) fn variants(step: &Step, contexts: &[Context<'_>], starts: bool) -> Vec<Step> {
    let guards = step.guard.iter().flat_map(|guard| conditions(guard, contexts, starts));
    let mut variants: Vec<Step> =
        guards.map(|guard| Step { guard: Some(guard), ..step.clone() }).collect();
    if let Some(Expr::Pick(pick)) = step.args.first().map(|arg| &arg.description) {
        for filter in pick.filter.iter().flat_map(|filter| conditions(filter, contexts, starts)) {
            let (mut variant, mut pick) = (step.clone(), pick.clone());
            pick.filter = Some(filter);
            variant.args[0].description = Expr::Pick(pick);
            variants.push(variant);
        }
    }
    variants
}

fn conditions(condition: &Expr, contexts: &[Context<'_>], wanted: bool) -> Vec<Expr> {
    let mut variants = Vec::new();
    condition.walk(&mut |test| {
        let replaced = |new: Expr| condition.rewritten(&|part| (part == test).then(|| new.clone()));
        variants.extend(moved(test, contexts).into_iter().map(replaced));
    });
    let all_are = |condition: &Expr| {
        contexts.iter().all(|context| value(context, condition).holds() == wanted)
    };
    variants.retain(|variant| all_are(variant) && !all_are(condition));
    variants
}

/// Evaluates an expression with the chosen entity as `it`.
fn value<'a>(context: &Context<'a>, expr: &'a Expr) -> Datum<'a> {
    let chosen = context.chosen.and_then(|chosen| context.entity(&chosen.into()));
    chosen.map_or_else(|| context.eval(expr), |it| context.eval_on(expr, it))
}

/// Two variants of a comparison: with its limit just above, and just below, all the values in these
/// contexts.
fn moved(test: &Expr, contexts: &[Context<'_>]) -> Vec<Expr> {
    use Operator::{AtLeast, AtMost, Greater, Less, Multiply};
    let Expr::Binary(operator @ (Less | AtMost | Greater | AtLeast), measure, limit) = test else {
        return Vec::new();
    };
    let scale = match &**limit {
        Expr::Const(Value::Number(_)) => None,
        Expr::Binary(Multiply, scale, factor)
            if matches!(**factor, Expr::Const(Value::Number(_))) =>
        {
            Some(&**scale)
        }
        _ => return Vec::new(),
    };
    let measured = |context: &Context<'_>| {
        let unit = scale.map_or(Some(1.0), |scale| context.eval(scale).number())?;
        Some(value(context, measure).number()? / unit).filter(|value| value.is_finite())
    };
    let values = || contexts.iter().filter_map(measured);
    let (Some(low), Some(high)) = (values().reduce(f64::min), values().reduce(f64::max)) else {
        return Vec::new();
    };
    let is_whole = scale.is_none() && values().all(|value| value.fract() == 0.0);
    let margin = |value: f64| if is_whole { 1.0 } else { 0.1 * value.abs() + 1e-6 };
    let operator = if matches!(operator, Less | AtMost) { Less } else { AtLeast };
    let with = |limit: f64| {
        let limit = Expr::constant(limit);
        (**measure).clone().binary(
            operator,
            scale.map_or(limit.clone(), |scale| scale.clone().binary(Multiply, limit)),
        )
    };
    vec![
        with(round_between(high, high + margin(high))),
        with(round_between(low - margin(low), low)),
    ]
}
