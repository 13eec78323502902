use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};

use super::{Name, Point, Value};

/// Named values in dense slots. Records of one shape share their list of names, and clones share their values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    slots: Arc<[Name]>,
    values: Arc<[Value]>,
}

impl Record {
    /// One value for each slot, in the slots' order.
    pub fn with_slots(slots: Arc<[Name]>, mut values: Vec<Value>) -> Self {
        values.resize(slots.len(), Value::Null);
        Self { slots, values: values.into() }
    }

    #[inline]
    pub fn value(&self, name: &Name) -> Option<&Value> {
        self.slots.iter().position(|slot| slot == name).map(|slot| &self.values[slot])
    }

    /// As [`Self::value`], for callers that hold no [`Name`].
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(slot, _)| *slot == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Value>) {
        let name = name.into();
        match self.slots.iter().position(|slot| *slot == name) {
            Some(slot) => Arc::make_mut(&mut self.values)[slot] = value.into(),
            None => {
                self.slots = self.slots.iter().cloned().chain([name]).collect();
                self.values = self.values.iter().cloned().chain([value.into()]).collect();
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.slots.iter().zip(&*self.values)
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub(super) fn values_mut(&mut self) -> &mut [Value] {
        Arc::make_mut(&mut self.values)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Takes its list of names from `shapes` where that has an equal one, and otherwise adds it there.
    pub(super) fn share_slots(&mut self, shapes: &mut Vec<Arc<[Name]>>) {
        const MOST_SHAPES: usize = 256;
        match shapes.iter().find(|shape| **shape == self.slots) {
            Some(shape) => self.slots = shape.clone(),
            None if shapes.len() < MOST_SHAPES => shapes.push(self.slots.clone()),
            None => {}
        }
    }
}

impl<N: Into<Name>, V: Into<Value>> FromIterator<(N, V)> for Record {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let (slots, values): (Vec<Name>, Vec<Value>) =
            pairs.into_iter().map(|(name, value)| (name.into(), value.into())).unzip();
        Self { slots: slots.into(), values: values.into() }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Record;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of named values")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Record, A::Error> {
                std::iter::from_fn(|| map.next_entry::<Name, Value>().transpose()).collect()
            }
        }

        deserializer.deserialize_map(Visitor)
    }
}

/// One thing in a game's world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    pub id: Name,
    pub kind: Name,
    pub position: Option<Point>,
    pub attributes: Record,
    /// The game wrote the id as a number, and gets it back as one.
    #[doc(hidden)]
    pub numbered: bool,
}

impl Entity {
    pub fn new(id: impl Into<Name>, kind: impl Into<Name>) -> Self {
        Self { id: id.into(), kind: kind.into(), position: None, attributes: Record::default(), numbered: false }
    }

    #[must_use]
    pub fn at(mut self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.position = Some(Point::new(x, y));
        self
    }

    #[must_use]
    pub fn with(mut self, attribute: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.attributes.set(attribute, value);
        self
    }

    fn from_record(record: &Record) -> Result<Self, String> {
        let id = record.get("id").ok_or("an entity needs an \"id\"")?;
        let numbered = id.as_number().is_some();
        let id = id.as_id().ok_or_else(|| format!("the id {id} is neither text nor a whole number"))?;
        let kind = record.get("kind").and_then(Value::as_text);
        let kind = kind.ok_or_else(|| format!("entity {id} needs a \"kind\", as text"))?.clone();
        let coordinate = |axis: &str| match record.get(axis) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Number(number)) => Ok(Some(*number)),
            Some(other) => Err(format!("entity {id} has {other} for {axis}, where a number is needed")),
        };
        let position = match [coordinate("x")?, coordinate("y")?, coordinate("z")?] {
            [None, None, None] => None,
            [x, y, z] => Some(Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0), z: z.unwrap_or(0.0) }),
        };
        let own = record.iter().filter(|(name, _)| !matches!(name.as_str(), "id" | "kind" | "x" | "y" | "z"));
        let attributes = own.map(|(name, value)| (name, value.clone())).collect();
        Ok(Self { id, kind, position, attributes, numbered })
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.id.parse::<i128>() {
            Ok(number) if self.numbered => map.serialize_entry("id", &number)?,
            _ => map.serialize_entry("id", &self.id)?,
        }
        map.serialize_entry("kind", &self.kind)?;
        if let Some(Point { x, y, z }) = self.position {
            map.serialize_entry("x", &Value::Number(x))?;
            map.serialize_entry("y", &Value::Number(y))?;
            if z != 0.0 {
                map.serialize_entry("z", &Value::Number(z))?;
            }
        }
        for (name, value) in self.attributes.iter() {
            map.serialize_entry(name, value)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_record(&Record::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
