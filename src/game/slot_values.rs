//! The values of a record. In a recording, each version of an entity mostly differs from the last in
//! a few of its many attributes, so it shares an earlier list and holds only those few.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Value, population::same};

/// A patch may replace at most one value in this many. Beyond that, a new list is about as small.
const VALUES_PER_EDIT: usize = 6;
/// Reading a value searches the edits, so they stay few however long the list is.
const MAX_EDITS: usize = 8;

/// A slot's index and its new value.
pub(super) type Edits = SmallVec<[(usize, Value); 2]>;

#[derive(Clone, Debug)]
pub(super) enum SlotValues {
    List(Arc<[Value]>),
    Patched(Arc<Patch>),
}

#[derive(Debug)]
pub(super) struct Patch {
    list: Arc<[Value]>,
    /// Of several for one slot, the last counts.
    edits: Edits,
    /// The list with the edits applied. It is built only for a caller that needs a slice.
    applied: OnceLock<Box<[Value]>>,
}

impl Patch {
    #[inline(never)]
    fn at(&self, slot: usize) -> &Value {
        let edit = self.edits.iter().rfind(|(edited, _)| *edited == slot);
        edit.map_or(&self.list[slot], |(_, value)| value)
    }
}

impl SlotValues {
    #[inline]
    fn parts(&self) -> (&Arc<[Value]>, &[(usize, Value)]) {
        match self {
            Self::List(list) => (list, &[]),
            Self::Patched(patch) => (&patch.list, &patch.edits),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.parts().0.len()
    }

    #[inline]
    pub fn at(&self, slot: usize) -> &Value {
        match self {
            Self::List(list) => &list[slot],
            Self::Patched(patch) => patch.at(slot),
        }
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        (0..self.len()).map(|slot| self.at(slot))
    }

    pub fn as_slice(&self) -> &[Value] {
        match self {
            Self::List(list) => list,
            Self::Patched(patch) => patch.applied.get_or_init(|| self.iter().cloned().collect()),
        }
    }

    pub fn make_mut(&mut self) -> &mut [Value] {
        match self {
            Self::List(list) => Arc::make_mut(list),
            Self::Patched(_) => {
                *self = Self::List(self.iter().cloned().collect());
                self.make_mut()
            }
        }
    }

    /// These values after `edits`, of which the last for a slot counts.
    pub fn edited(&self, mut edits: Edits) -> Self {
        if edits.is_empty() {
            return self.clone();
        }
        let (list, earlier) = self.parts();
        for edit in earlier.iter().rev() {
            if edits.iter().all(|(slot, _)| *slot != edit.0) {
                edits.push(edit.clone());
            }
        }
        if edits.len() <= MAX_EDITS.min(list.len() / VALUES_PER_EDIT) {
            let patch = Patch { list: list.clone(), edits, applied: OnceLock::new() };
            return Self::Patched(Arc::new(patch));
        }
        let mut list = list.clone();
        let values = Arc::make_mut(&mut list);
        for (slot, value) in edits {
            values[slot] = value;
        }
        Self::List(list)
    }

    /// A fast check that no value differs. It compares pointers, so `false` proves nothing.
    #[inline]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            (Self::Patched(a), Self::Patched(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Default for SlotValues {
    fn default() -> Self {
        Self::List(Arc::default())
    }
}

impl PartialEq for SlotValues {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => same(a, b),
            _ => self.ptr_eq(other) || self.iter().eq(other.iter()),
        }
    }
}
