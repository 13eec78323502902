use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeMap};
use smallvec::SmallVec;

use super::{Name, Point, Value, population::same, record_reader::RecordReader};

/// Named values in dense slots. Records of one shape share their list of names, and clones share their values.
#[derive(Clone, Debug, Default)]
pub struct Record {
    slots: Arc<[Name]>,
    values: Arc<[Value]>,
}

impl Record {
    /// One value for each slot, in the slots' order.
    pub(crate) fn with_slots(slots: Arc<[Name]>, mut values: Vec<Value>) -> Self {
        values.resize(slots.len(), Value::Null);
        Self { slots, values: values.into() }
    }

    #[doc(hidden)]
    #[inline]
    pub fn value(&self, name: &Name) -> Option<&Value> {
        self.slots.iter().position(|slot| slot == name).map(|slot| &self.values[slot])
    }

    /// As [`Self::value`], but faster over many records of one shape. It tries the index `slot`
    /// first, and updates it to where the name was found.
    #[inline]
    pub(crate) fn value_from(&self, name: &Name, slot: &mut usize) -> Option<&Value> {
        if self.slots.get(*slot) != Some(name) {
            *slot = self.slots.iter().position(|own| own == name)?;
        }
        self.values.get(*slot)
    }

    /// The value of this name.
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

    pub(crate) fn slots(&self) -> &Arc<[Name]> {
        &self.slots
    }

    pub(super) fn of(slots: Arc<[Name]>, values: &[Value]) -> Self {
        Self { slots, values: if values.is_empty() { Arc::default() } else { values.into() } }
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        same(&self.values, &other.values) && same(&self.slots, &other.slots)
    }
}

impl<N: Into<Name>, V: Into<Value>> FromIterator<(N, V)> for Record {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let (slots, values): (SmallVec<[Name; 8]>, SmallVec<[Value; 8]>) =
            pairs.into_iter().map(|(name, value)| (name.into(), value.into())).unzip();
        if slots.is_empty() { Self::default() } else { Self::of(slots.as_slice().into(), &values) }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = RecordReader::default();
        deserializer.deserialize_map(&mut reader)?;
        Ok(Self::of(reader.fields.names().into(), &reader.fields.values))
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
    /// The kind given to an entity of which only the id is known. It cannot clash with a game's own
    /// kinds, because in a condition `entity` means any kind.
    pub(crate) const UNKNOWN_KIND: &str = "entity";

    pub fn new(id: impl Into<Name>, kind: impl Into<Name>) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
            position: None,
            attributes: Record::default(),
            numbered: false,
        }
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

    pub(super) fn serialize_id<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        match self.numbered.then(|| self.id.parse::<i128>()) {
            Some(Ok(number)) => map.serialize_entry("id", &number),
            _ => map.serialize_entry("id", &self.id),
        }
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.serialize_id(&mut map)?;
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
