//! Named values: an entity's attributes, an action's arguments, an event or the globals.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::{
    Name, Value,
    population::same,
    record_reader::RecordReader,
    slot_values::{Edits, SlotValues},
};

/// Named values in dense slots. Records of one shape share their list of names, and clones share
/// their values.
#[derive(Clone, Debug, Default)]
pub struct Record {
    slots: Arc<[Name]>,
    values: SlotValues,
}

impl Record {
    /// One value for each slot, in the slots' order.
    pub(crate) fn with_slots(slots: Arc<[Name]>, values: impl IntoIterator<Item = Value>) -> Self {
        let mut values = values.into_iter();
        // Collected from a range, whose length is known, the list is allocated once.
        let values = (0..slots.len()).map(|_| values.next().unwrap_or_default()).collect();
        Self { slots, values: SlotValues::List(values) }
    }

    #[doc(hidden)]
    #[inline]
    pub fn value(&self, name: &Name) -> Option<&Value> {
        self.slots.iter().position(|slot| slot == name).map(|slot| self.values.at(slot))
    }

    /// As [`Self::value`], but faster over many records of one shape. It tries the index `slot`
    /// first, and updates it to where the name was found.
    #[inline(always)]
    pub(crate) fn value_from(&self, name: &Name, slot: &mut usize) -> Option<&Value> {
        if self.slots.get(*slot) != Some(name) {
            *slot = self.slot_of(name)?;
        }
        Some(self.values.at(*slot))
    }

    /// Kept out of line, so that the loops around [`Self::value_from`] stay small.
    #[inline(never)]
    fn slot_of(&self, name: &Name) -> Option<usize> {
        self.slots.iter().position(|slot| slot == name)
    }

    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.slots.iter().position(|slot| *slot == name).map(|slot| self.values.at(slot))
    }

    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<Value>) {
        let name = name.into();
        match self.slots.iter().position(|slot| *slot == name) {
            Some(slot) => self.values.make_mut()[slot] = value.into(),
            None => {
                self.slots = self.slots.iter().cloned().chain([name]).collect();
                self.values =
                    SlotValues::List(self.values.iter().cloned().chain([value.into()]).collect());
            }
        }
    }

    /// As [`Self::set`] for each pair, on a copy that shares the values which stay.
    pub(super) fn updated(&self, names: &[Name], values: &[Value]) -> Self {
        let (mut edits, mut added) = (Edits::new(), Vec::new());
        for (name, value) in names.iter().zip(values) {
            match self.slots.iter().position(|slot| slot == name) {
                Some(slot) => edits.push((slot, value.clone())),
                None => added.push((name, value)),
            }
        }
        let mut record = Self { slots: self.slots.clone(), values: self.values.edited(edits) };
        for (name, value) in added {
            record.set(name, value.clone());
        }
        record
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.slots.iter().zip(self.values.iter())
    }

    /// The values as a slice. The attributes of an entity that was read as an update build this on
    /// request and keep it, so [`Self::iter`] takes less memory over a whole trace.
    pub fn values(&self) -> &[Value] {
        self.values.as_slice()
    }

    /// As [`Self::values`], without building a slice.
    #[inline]
    pub(crate) fn iter_values(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        self.values.iter()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    /// A fast check that no value differs. It compares pointers, so `false` proves nothing.
    #[inline]
    pub(crate) fn shares_values_with(&self, other: &Self) -> bool {
        self.values.ptr_eq(&other.values)
    }

    pub(super) fn values_mut(&mut self) -> &mut [Value] {
        self.values.make_mut()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn slots(&self) -> &Arc<[Name]> {
        &self.slots
    }

    pub(super) fn of(slots: Arc<[Name]>, values: &[Value]) -> Self {
        let list = if values.is_empty() { Arc::default() } else { values.into() };
        Self { slots, values: SlotValues::List(list) }
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && same(&self.slots, &other.slots)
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
