//! Tracks which parts of a state some evaluations read. If a later state is the same in those
//! parts, the evaluations need not be repeated.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::nearest::NearestSearch;
use crate::game::{Entity, Name, Record, State, population::same};

/// The key of an id, a kind or an attribute's name, or one of the constants below, which no name
/// has as its key.
pub(super) type Key = u64;

/// Owners of a part that are neither an id nor a kind.
pub(super) const EVERYONE: Key = 0x80 << 56;
pub(super) const GLOBALS: Key = 0x81 << 56;
/// Parts that are not attributes. Presence includes the relative order of the entities whose
/// presence was read.
pub(super) const PRESENCE: Key = 0x82 << 56;
pub(super) const POSITION: Key = 0x83 << 56;
pub(super) const TERRAIN: Key = 0x84 << 56;

/// An expiry time is moved earlier by this fraction, so that rounding cannot make it late.
const EXPIRY_MARGIN: f64 = 1e-9;
const RECENT: usize = 128;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Two facts may share a hash, which only makes a change look as if it mattered.
#[inline]
fn fact(owner: Key, part: Key) -> u64 {
    owner.wrapping_mul(MIXER).rotate_left(32) ^ part
}

/// The parts of a state that were read, and the time at which the results expire by themselves.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    facts: FxHashSet<u64>,
    searches: Vec<NearestSearch>,
    until: Option<f64>,
}

/// Collects [`Reads`] through a shared [`super::Context`].
#[derive(Debug)]
pub struct Tracker {
    facts: RefCell<FxHashSet<u64>>,
    searches: RefCell<Vec<NearestSearch>>,
    /// A small cache in front of `facts`, since most facts are noted many times over.
    recent: [Cell<u64>; RECENT],
    until: Cell<Option<f64>>,
}

impl Tracker {
    /// An empty tracker that reuses the allocation of `earlier`.
    pub fn new(mut earlier: Reads) -> Self {
        earlier.facts.clear();
        earlier.searches.clear();
        Self {
            facts: RefCell::new(earlier.facts),
            searches: RefCell::new(earlier.searches),
            recent: [const { Cell::new(u64::MAX) }; RECENT],
            until: Cell::new(None),
        }
    }

    pub fn finish(self) -> Reads {
        Reads {
            facts: self.facts.into_inner(),
            searches: self.searches.into_inner(),
            until: self.until.get(),
        }
    }

    #[inline]
    pub(super) fn note(&self, owner: Key, part: Key) {
        let fact = fact(owner, part);
        if self.recent[(fact.wrapping_mul(MIXER) >> 56) as usize % RECENT].replace(fact) != fact {
            self.insert(fact);
        }
    }

    #[inline(never)]
    fn insert(&self, fact: u64) {
        self.facts.borrow_mut().insert(fact);
    }

    /// Notes a search in place of the parts that it read.
    pub(super) fn note_search(&self, search: NearestSearch) {
        let mut searches = self.searches.borrow_mut();
        if !searches.contains(&search) {
            searches.push(search);
        }
    }

    /// Notes that it matters whether these are in the state.
    pub fn note_presence<'a>(&self, ids: impl Iterator<Item = &'a Name>) {
        if !self.facts.borrow().contains(&fact(EVERYONE, PRESENCE)) {
            for id in ids {
                self.note(id.key(), PRESENCE);
            }
        }
    }

    /// Notes that an answer may change at this time, though the state does not.
    pub(super) fn expire(&self, time: f64) {
        let time = time - time.abs() * EXPIRY_MARGIN;
        self.until.set(Some(self.until.get().map_or(time, |until| until.min(time))));
    }
}

impl Reads {
    /// The first time at which an answer may change by the passing of time alone.
    pub fn until(&self) -> Option<f64> {
        self.until
    }

    /// Whether all that was read of `before` is the same in `after`. It allocates nothing.
    pub fn are_same_in(&self, before: &State, after: &State) -> bool {
        let is_same_ground = || {
            Arc::ptr_eq(before.terrain(), after.terrain()) || before.terrain() == after.terrain()
        };
        let has_same_answers = || self.searches.iter().all(|it| it.has_same_answer_in(after));
        same_record(before.globals(), after.globals(), |name| self.has(GLOBALS, name.key()))
            && (before.shares_entities_with(after)
                || (self.same_entities(before, after) && has_same_answers()))
            && (!self.has(EVERYONE, TERRAIN) || is_same_ground())
    }

    fn has(&self, owner: Key, part: Key) -> bool {
        self.facts.contains(&fact(owner, part))
    }

    fn has_of(&self, entity: &Entity, part: Key) -> bool {
        [entity.id.key(), entity.kind.key(), EVERYONE]
            .into_iter()
            .any(|owner| self.has(owner, part))
    }

    fn same_entities(&self, before: &State, after: &State) -> bool {
        let is_unseen = |entity: &Entity| !self.has_of(entity, PRESENCE);
        let (mut before, mut after) = (before.of_kind(None), after.of_kind(None));
        let mut pair = (before.next(), after.next());
        loop {
            pair = match pair {
                (None, None) => return true,
                (Some(a), Some(b)) if std::ptr::eq(a, b) => (before.next(), after.next()),
                (Some(a), Some(b))
                    if (&a.id, &a.kind, a.numbered) == (&b.id, &b.kind, b.numbered) =>
                {
                    if !self.same_entity(a, b) {
                        return false;
                    }
                    (before.next(), after.next())
                }
                (Some(gone), b) if is_unseen(gone) => (before.next(), b),
                (a, Some(new)) if is_unseen(new) => (a, after.next()),
                _ => return false,
            };
        }
    }

    fn same_entity(&self, a: &Entity, b: &Entity) -> bool {
        (a.position == b.position || !self.has_of(a, POSITION))
            && same_record(&a.attributes, &b.attributes, |name| self.has_of(a, name.key()))
    }
}

fn same_record(a: &Record, b: &Record, is_read: impl Fn(&Name) -> bool) -> bool {
    if same(a.slots(), b.slots()) {
        return a.shares_values_with(b)
            || a.iter().zip(b.iter_values()).all(|((name, a), b)| a == b || !is_read(name));
    }
    a.iter().chain(b.iter()).all(|(name, _)| a.value(name) == b.value(name) || !is_read(name))
}
