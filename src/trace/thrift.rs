//! Keeps a long run of states small. Most changes are moves, after which an entity's attributes are ones seen before.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHasher};

use super::Entry;
use crate::game::{Entity, Record, State, Value};

/// Where attributes never recur, remembering more of them would only add to their cost.
const MOST_RECORDS: usize = 1 << 15;

/// Makes the entries of one trace, given in order, share their equal attributes.
#[derive(Clone, Debug, Default)]
pub struct Thrift {
    /// The last state, as it came and as it was given back.
    given: State,
    kept: State,
    records: FxHashMap<u64, Record>,
}

impl Thrift {
    /// The entry stays equal to what it was.
    pub fn share(&mut self, entry: &mut Entry) {
        let state = &entry.tick.state;
        let address = |entity: &Arc<Entity>| Arc::as_ptr(entity);
        let (given, kept) = (self.given.entities(), self.kept.entities());
        // Entities keep their places unless some come or go.
        let places: Option<FxHashMap<_, _>> =
            (!state.shares_cast_with(&self.given)).then(|| given.iter().map(address).zip(0..).collect());
        let entities = state.entities().iter().enumerate().map(|(place, entity)| {
            let place = places.as_ref().map_or(Some(place), |places| places.get(&address(entity)).copied());
            match place.filter(|place| Arc::ptr_eq(&given[*place], entity)) {
                Some(place) => kept[place].clone(),
                None => {
                    Arc::new(Entity { attributes: shared(&mut self.records, &entity.attributes), ..(**entity).clone() })
                }
            }
        });
        self.kept = self.kept.next(entities.collect(), state.globals().clone()).on_terrain(state.terrain().clone());
        self.given = std::mem::replace(&mut entry.tick.state, self.kept.clone());
    }
}

fn shared(records: &mut FxHashMap<u64, Record>, record: &Record) -> Record {
    if records.len() >= MOST_RECORDS {
        records.clear();
    }
    let mut hasher = FxHasher::default();
    for (name, value) in record.iter() {
        name.hash(&mut hasher);
        hash(value, &mut hasher);
    }
    let known = records.entry(hasher.finish()).or_insert_with(|| record.clone());
    if known == record { known.clone() } else { record.clone() }
}

fn hash(value: &Value, hasher: &mut FxHasher) {
    match value {
        Value::Null => hasher.write_u8(2),
        Value::Bool(value) => value.hash(hasher),
        Value::Number(number) => number.to_bits().swap_bytes().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        Value::List(items) => items.iter().for_each(|item| hash(item, hasher)),
    }
}
