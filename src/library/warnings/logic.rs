//! What can be told of a condition without a state. It errs on the side of "it may hold".

use crate::game::{Context, Expr, Game, State, Value, expr::Operator};

/// The value of an expression that reads nothing.
fn constant(expr: &Expr) -> Option<Value> {
    let reads = |part: &Expr| {
        !matches!(part, Expr::Const(_) | Expr::Not(_) | Expr::Negate(_) | Expr::Binary(..))
    };
    (!expr.contains(reads))
        .then(|| Context::new(&Game::default(), &State::new([])).eval(expr).to_value())
}

pub(super) fn never_holds(condition: &Expr) -> bool {
    if let Expr::Binary(Operator::Or, left, right) = condition {
        return never_holds(left) && never_holds(right);
    }
    let parts = condition.conjuncts();
    match parts[..] {
        [only] => match (constant(only), comparison(only)) {
            (Some(value), _) => !crate::game::expr::Datum::from(&value).holds(),
            (_, Some((Expr::Quantified(_), operator, Value::Number(limit)))) => excludes(
                (operator, &Value::Number(limit)),
                (Operator::AtLeast, &Value::Number(0.0)),
            ),
            _ => false,
        },
        _ => parts.iter().any(|a| never_holds(a) || parts.iter().any(|b| conflict(a, b))),
    }
}

/// Whether `purpose` holds wherever `guard` does.
pub(super) fn implies(guard: Option<&Expr>, purpose: &Expr) -> bool {
    let fails = |part: &Expr| Expr::all(guard.cloned().into_iter().chain([part.clone().negated()]));
    purpose.conjuncts().into_iter().all(|part| fails(part).is_some_and(|it| never_holds(&it)))
}

fn conflict(a: &Expr, b: &Expr) -> bool {
    let by_limits = comparison(a).zip(comparison(b));
    a.clone().negated() == *b
        || by_limits.is_some_and(|(a, b)| a.0 == b.0 && excludes((a.1, &a.2), (b.1, &b.2)))
}

/// Something compared with a constant.
fn comparison(test: &Expr) -> Option<(&Expr, Operator, Value)> {
    let Expr::Binary(operator, subject, limit) = test else { return None };
    Operator::COMPARISONS.contains(operator).then_some((subject, *operator, constant(limit)?))
}

/// Whether nothing passes both tests, where the first is the upper bound or an equality.
fn excludes(a: (Operator, &Value), b: (Operator, &Value)) -> bool {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less};
    match (a, b) {
        // An entity equals its id, whether that is written as a number or as text.
        ((Equal, a), (Equal, b)) => {
            a != b && std::mem::discriminant(a) == std::mem::discriminant(b)
        }
        (
            (upper @ (Less | AtMost | Equal), Value::Number(a)),
            (lower @ (Greater | AtLeast | Equal), Value::Number(b)),
        ) => a < b || (a == b && (upper == Less || lower == Greater)),
        _ => false,
    }
}
