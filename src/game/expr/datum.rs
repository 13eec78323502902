use std::borrow::Cow;

use crate::game::{Entity, Name, Point, Record, Value, value::point_of};

/// The result of evaluating an expression. Unlike a [`Value`] it borrows from the state, so
/// evaluation seldom allocates.
#[derive(Clone, Debug, Default)]
pub enum Datum<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, Name>),
    List(&'a [Value]),
    Point(Point),
    Entity(&'a Entity),
    Event(&'a Record),
}

impl<'a> From<&'a Value> for Datum<'a> {
    #[inline]
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(value) => Self::Number(*value),
            Value::Text(value) => Self::Text(Cow::Borrowed(value)),
            Value::List(items) => Self::List(items),
        }
    }
}

impl Datum<'_> {
    /// Its truth as a condition: everything but null, false and zero is true.
    #[inline]
    pub fn holds(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(value) => *value != 0.0,
            _ => true,
        }
    }

    #[inline]
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Text, or an entity's id.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Text(text) => Some(text),
            Self::Entity(entity) => Some(&entity.id),
            _ => None,
        }
    }

    /// The point, if this is a point or a list of coordinates. For an entity's position see
    /// `Context::position`.
    pub fn point(&self) -> Option<Point> {
        match self {
            Self::Point(point) => Some(*point),
            Self::List(items) => point_of(items),
            _ => None,
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Null | Self::Event(_) => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(value) => Some(*value).filter(|value| value.is_finite()).into(),
            Self::Text(text) => text.as_ref().clone().into(),
            Self::List(items) => items.to_vec().into(),
            Self::Point(point) => (*point).into(),
            Self::Entity(entity) => entity.id.clone().into(),
        }
    }

    /// An entity equals its id, and null equals only null.
    #[inline]
    pub fn equals(&self, other: &Datum<'_>) -> bool {
        match (self, other) {
            (Self::Null, Datum::Null) => true,
            (Self::Bool(a), Datum::Bool(b)) => a == b,
            (Self::Number(a), Datum::Number(b)) => a == b,
            (Self::List(a), Datum::List(b)) => a == b,
            (Self::Entity(entity), Datum::Number(number)) => entity.id.parse() == Ok(*number),
            (Self::Number(_), Datum::Entity(_)) => other.equals(self),
            (Self::Point(_), _) | (_, Datum::Point(_)) => self.point() == other.point(),
            _ => self.name().is_some() && self.name() == other.name(),
        }
    }
}
