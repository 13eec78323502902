//! The formula of an author's own feature: the numeric part of the condition language, compiled to
//! run fast in a search.

use super::{DramaFile, Playthrough};
use crate::game::{
    Error, Expr, Value, did_you_mean,
    expr::{Function, Operator},
};

/// Null is NaN, so arithmetic on a plot point that did not happen is null and a comparison with it
/// is false.
#[derive(Clone, Debug)]
pub(super) enum Formula {
    Number(f64),
    /// A plot point's position in the story, counted from 1.
    Position(usize),
    Length,
    Unary(fn(f64) -> f64, Box<Formula>),
    Binary(fn(f64, f64) -> f64, Box<[Formula; 2]>),
}

fn holds(value: f64) -> bool {
    value != 0.0 && !value.is_nan()
}

fn equal(left: f64, right: f64) -> bool {
    left == right || left.is_nan() && right.is_nan()
}

fn operation(operator: Operator) -> fn(f64, f64) -> f64 {
    match operator {
        Operator::Or => |left, right| (holds(left) || holds(right)).into(),
        Operator::And => |left, right| (holds(left) && holds(right)).into(),
        Operator::Equal => |left, right| equal(left, right).into(),
        Operator::Unequal => |left, right| (!equal(left, right)).into(),
        Operator::Less => |left, right| (left < right).into(),
        Operator::AtMost => |left, right| (left <= right).into(),
        Operator::Greater => |left, right| (left > right).into(),
        Operator::AtLeast => |left, right| (left >= right).into(),
        Operator::Add => |left, right| left + right,
        Operator::Subtract => |left, right| left - right,
        Operator::Multiply => |left, right| left * right,
        Operator::Divide => |left, right| if right == 0.0 { f64::NAN } else { left / right },
    }
}

impl Formula {
    pub fn new(expr: &Expr, file: &DramaFile) -> Result<Self, Error> {
        let unary = |operation, inner| {
            Ok::<_, Error>(Self::Unary(operation, Box::new(Self::new(inner, file)?)))
        };
        let binary = |operation, left, right| {
            Ok::<_, Error>(Self::Binary(
                operation,
                Box::new([Self::new(left, file)?, Self::new(right, file)?]),
            ))
        };
        match expr {
            Expr::Const(Value::Number(number)) => Ok(Self::Number(*number)),
            Expr::Const(Value::Bool(truth)) => Ok(Self::Number((*truth).into())),
            Expr::Const(Value::Null) => Ok(Self::Number(f64::NAN)),
            Expr::Name(name) => match file.point(name) {
                Some(point) => Ok(Self::Position(point)),
                None if name.as_str() == "length" => Ok(Self::Length),
                None => {
                    let known =
                        file.points.iter().map(|point| point.name.as_str()).chain(["length"]);
                    Err(Error::new(format!(
                        "there is no plot point {name}; {}",
                        did_you_mean(name, known)
                    )))
                }
            },
            Expr::Not(inner) => unary(|value| (!holds(value)).into(), inner),
            Expr::Negate(inner) => unary(|value| -value, inner),
            Expr::Binary(operator, left, right) => binary(operation(*operator), left, right),
            Expr::Call(function, args) => match (function, args.as_slice()) {
                (Function::Exists, [inner]) => unary(|value| (!value.is_nan()).into(), inner),
                (Function::Abs, [inner]) => unary(f64::abs, inner),
                (Function::Min, [left, right]) => binary(f64::min, left, right),
                (Function::Max, [left, right]) => binary(f64::max, left, right),
                _ => Err(no_meaning(expr)),
            },
            _ => Err(no_meaning(expr)),
        }
    }

    /// From 0 to 1.
    pub fn score(&self, course: &Playthrough) -> f64 {
        let value = self.value(course);
        if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
    }

    fn value(&self, course: &Playthrough) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Position(point) => {
                course.position(*point).map_or(f64::NAN, |position| position as f64)
            }
            Self::Length => course.order().len() as f64,
            Self::Unary(operation, inner) => operation(inner.value(course)),
            Self::Binary(operation, sides) => {
                operation(sides[0].value(course), sides[1].value(course))
            }
        }
    }

    /// The plot points whose positions it reads.
    pub fn points(&self) -> super::PointSet {
        match self {
            Self::Number(_) | Self::Length => super::PointSet::NONE,
            Self::Position(point) => super::PointSet::only(*point),
            Self::Unary(_, inner) => inner.points(),
            Self::Binary(_, sides) => sides[0].points() | sides[1].points(),
        }
    }
}

fn no_meaning(expr: &Expr) -> Error {
    Error::new(format!(
        "{expr} has no meaning in a score, which is made of plot points, length, numbers, comparisons, and, or, not, \
         + - * /, exists, abs, min and max"
    ))
}
