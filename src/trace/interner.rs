//! Saves memory in a long recording, in the way that the reader does for a long file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Entry;
use crate::game::{Entity, RecordInterner, State};

/// Makes the entries of one trace, given in order, share their equal attributes.
#[derive(Clone, Debug, Default)]
pub struct AttributeInterner {
    /// The last state as it was given, and as it was after interning.
    given: State,
    kept: State,
    records: RecordInterner,
}

impl AttributeInterner {
    /// Interns the entry's attributes. Its value does not change.
    pub fn share(&mut self, entry: &mut Entry) {
        let state = &entry.tick.state;
        let address = |entity: &Arc<Entity>| Arc::as_ptr(entity);
        let (given, kept) = (self.given.entities(), self.kept.entities());
        // Entities keep their indices unless some are added or removed.
        let indices: Option<FxHashMap<_, _>> = (!state.has_same_members_as(&self.given))
            .then(|| given.iter().map(address).zip(0..).collect());
        let entities = state.entities().iter().enumerate().map(|(index, entity)| {
            let index = indices
                .as_ref()
                .map_or(Some(index), |indices| indices.get(&address(entity)).copied());
            match index.filter(|index| Arc::ptr_eq(&given[*index], entity)) {
                Some(index) => kept[index].clone(),
                None => {
                    let own = &entity.attributes;
                    let attributes =
                        self.records.shared(own.slots(), own.iter_values(), || own.clone());
                    Arc::new(Entity { attributes, ..(**entity).clone() })
                }
            }
        });
        self.kept = self
            .kept
            .next(entities.collect(), state.globals().clone())
            .on_terrain(state.terrain().clone());
        self.given = std::mem::replace(&mut entry.tick.state, self.kept.clone());
    }
}
