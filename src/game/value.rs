use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use smallvec::SmallVec;

use super::{Name, Point, json, limits};

/// An attribute or an argument. Text that equals an entity's id refers to that entity, and a
/// position is a list of two or three numbers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Name),
    List(Arc<[Value]>),
}

impl Value {
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    pub fn as_text(&self) -> Option<&Name> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }

    pub fn as_point(&self) -> Option<Point> {
        if let Self::List(items) = self { point_of(items) } else { None }
    }

    pub(super) fn list(mut items: SmallVec<[Self; 4]>) -> Self {
        Self::List(if items.is_empty() {
            Arc::default()
        } else {
            items.iter_mut().map(std::mem::take).collect()
        })
    }

    /// The id that this value could be: text, or a whole number.
    pub(crate) fn as_id(&self) -> Option<Name> {
        match self {
            Self::Text(id) => Some(id.clone()),
            Self::Number(number) if *number == f64::from(*number as i32) => {
                Some(Name::of_whole(*number as i64))
            }
            Self::Number(number) if number.fract() == 0.0 => Some(number.to_string().into()),
            _ => None,
        }
    }
}

pub(super) fn point_of(items: &[Value]) -> Option<Point> {
    match items {
        [x, y] => Some(Point::new(x.as_number()?, y.as_number()?)),
        [x, y, z] => Some(Point { x: x.as_number()?, y: y.as_number()?, z: z.as_number()? }),
        _ => None,
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Number(value.into())
    }
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Self::Number(value.into())
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Text(value.into())
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self::Text(value.into())
    }
}

impl From<Name> for Value {
    fn from(value: Name) -> Self {
        Self::Text(value)
    }
}

impl From<Point> for Value {
    fn from(Point { x, y, z }: Point) -> Self {
        if z == 0.0 { vec![x, y].into() } else { vec![x, y, z].into() }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// As JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            _ => f.write_str(&json::line(self)),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(value) if value.is_infinite() => {
                serializer.serialize_f64(json::INFINITY.copysign(*value))
            }
            Self::Number(value) => json::number(value, serializer),
            Self::Text(value) => serializer.serialize_str(value),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueReader)
    }
}

pub(super) struct ValueReader;

/// A whole number above this does not fit a float exactly. It can only be an id, so it is kept as
/// text.
pub(super) const MAX_EXACT_INTEGER: u64 = 1 << 53;

impl<'de> de::Visitor<'de> for ValueReader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, text, a boolean, null or a list of those")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(if value.unsigned_abs() > MAX_EXACT_INTEGER {
            value.to_string().into()
        } else {
            (value as f64).into()
        })
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(if value > MAX_EXACT_INTEGER { value.to_string().into() } else { (value as f64).into() })
    }

    // As serde_json reads a number of more than 64 bits.
    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = SmallVec::<[Value; 4]>::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        limits::LIST_DEPTH.check(1 + limits::levels(&items)).map_err(de::Error::custom)?;
        Ok(Value::list(items))
    }
}
