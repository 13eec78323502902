//! What every search here keeps: the states that it has visited, and queues of what to try next.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::BuildHasher,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::story::{ActId, Facts};

/// The turns that a queue of helpful acts gains when an estimate improves.
pub const BOOST: i64 = 1000;

pub type StateId = usize;

/// A visited state, and an act to do in it.
pub type Edge = (u32, ActId);

/// What a turn of a search came to.
pub enum Progress {
    Going,
    Found(Vec<ActId>),
    Exhausted,
}

/// The visited states, each with the edge that leads to it.
#[derive(Default)]
pub struct Visited {
    pub states: Vec<Facts>,
    pub edges: Vec<Option<Edge>>,
    /// By hash, so that a state is stored only once. After a collision it is under the next number.
    ids: FxHashMap<u64, u32>,
}

impl Visited {
    /// A state's id, and whether it is new. A known state keeps its edge.
    pub fn insert(&mut self, facts: Facts, edge: Option<Edge>) -> (StateId, bool) {
        let (mut hash, new) = (FxBuildHasher.hash_one(&facts), self.states.len());
        loop {
            let id = *self.ids.entry(hash).or_insert(new as u32) as usize;
            if id == new {
                self.states.push(facts);
                self.edges.push(edge);
                return (id, true);
            } else if self.states[id] == facts {
                return (id, false);
            }
            hash = hash.wrapping_add(1);
        }
    }

    /// The acts that lead from the start to a state.
    pub fn path(&self, id: StateId) -> Vec<ActId> {
        let edges = std::iter::successors(self.edges[id], |(from, _)| self.edges[*from as usize]);
        let mut acts: Vec<ActId> = edges.map(|(_, act)| act).collect();
        acts.reverse();
        acts
    }
}

/// Gives out the lowest key first, and among equals the oldest item.
pub struct Queue<K, T>(BTreeMap<K, VecDeque<T>>);

impl<K, T> Default for Queue<K, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord, T> Queue<K, T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, key: K, item: T) {
        self.0.entry(key).or_default().push_back(item);
    }

    pub fn first_mut(&mut self) -> Option<&mut T> {
        self.0.values_mut().next()?.front_mut()
    }

    pub fn pop(&mut self) -> Option<T> {
        let mut bucket = self.0.first_entry()?;
        let item = bucket.get_mut().pop_front();
        if bucket.get().is_empty() {
            bucket.remove();
        }
        item
    }
}
