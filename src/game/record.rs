//! Named values: an entity's attributes, an action's arguments, an event or the globals.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::{Name, Value, population::same, record_reader::RecordReader};

/// Named values in dense slots. Records of one shape share their list of names, and clones share
/// their values.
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
    #[cfg(feature = "cli")]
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
