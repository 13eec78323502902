//! A sum as a list of weighted terms, for explaining and editing it one term at a time.

use super::{Expr, Operator};
use crate::game::Value;

/// One part of a sum: `value`, times `weight`, added or subtracted.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub is_subtracted: bool,
    /// Never less than 0.
    pub weight: f64,
    pub value: Expr,
}

impl Term {
    pub fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Negate(inner) => Self::of(inner).subtracted(),
            Expr::Binary(Operator::Multiply, left, right)
                if let Expr::Const(Value::Number(weight)) = **left =>
            {
                Self {
                    is_subtracted: weight < 0.0,
                    weight: weight.abs(),
                    value: Expr::clone(right),
                }
            }
            other => Self { is_subtracted: false, weight: 1.0, value: other.clone() },
        }
    }

    fn subtracted(self) -> Self {
        Self { is_subtracted: !self.is_subtracted, ..self }
    }

    /// The term by itself, with its sign.
    pub fn to_expr(&self) -> Expr {
        self.scaled(if self.is_subtracted { -self.weight } else { self.weight })
    }

    fn scaled(&self, factor: f64) -> Expr {
        match (factor, &self.value) {
            (1.0, value) => value.clone(),
            (_, Expr::Const(Value::Number(number))) => Expr::constant(factor * number),
            (-1.0, value) => Expr::Negate(value.clone().into()),
            (_, value) => Expr::constant(factor).binary(Operator::Multiply, value.clone()),
        }
    }
}

impl Expr {
    pub fn is_sum(&self) -> bool {
        matches!(self, Self::Binary(Operator::Add | Operator::Subtract, ..))
    }

    /// The terms of a sum. Any other expression is a single term.
    pub fn terms(&self) -> Vec<Term> {
        let (mut terms, mut rest) = (Vec::new(), self);
        while let Self::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) = rest
        {
            terms.push(if *operator == Operator::Add {
                Term::of(right)
            } else {
                Term::of(right).subtracted()
            });
            rest = left;
        }
        terms.push(Term::of(rest));
        terms.reverse();
        terms
    }

    /// `None` without any terms.
    pub fn sum(terms: &[Term]) -> Option<Self> {
        let (first, rest) = terms.split_first()?;
        Some(rest.iter().fold(first.to_expr(), |sum, term| {
            sum.binary(
                if term.is_subtracted { Operator::Subtract } else { Operator::Add },
                term.scaled(term.weight),
            )
        }))
    }
}
