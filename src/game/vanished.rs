//! Sets references to vanished entities to null. A game may make up new ids for hours, so only two
//! kinds of vanished id are remembered: recent ones, and those that the game still refers to.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Entity, Name, Record, State, Value};

/// At least so many of the latest ids are remembered.
const RECENT: usize = 2048;

/// The ids that have vanished during a sequence of states.
#[derive(Clone, Debug, Default)]
pub(super) struct Vanished {
    /// Each id with a serial number that gives the order in which they vanished.
    ids: FxHashMap<Name, u64>,
    count: u64,
    /// For each entity that last came in a line of changes, the vanished ids that it referred to.
    /// The state has null in their place.
    named: FxHashMap<Name, SmallVec<[Name; 1]>>,
    /// An index of references, kept across lines of changes so that removing one entity does not
    /// scan all the others.
    mentions: Option<Mentions>,
}

/// Which entities have which texts as attribute values.
#[derive(Clone, Debug, Default)]
struct Mentions {
    /// For each text, the entities that have it as a value. Some entries may be stale.
    by_text: FxHashMap<Name, SmallVec<[Name; 1]>>,
    /// How many more entries may be added before the index is rebuilt to drop the stale ones.
    capacity: usize,
}

impl Mentions {
    fn of(state: &State) -> Self {
        let mut mentions = Self::default();
        let noted: usize = state.of_kind(None).map(|entity| 1 + mentions.note(entity)).sum();
        Self { capacity: 8 * noted, ..mentions }
    }

    fn note(&mut self, entity: &Entity) -> usize {
        let mut noted = 0;
        for text in entity.attributes.iter_values().filter_map(Value::as_text) {
            self.by_text.entry(text.clone()).or_default().push(entity.id.clone());
            noted += 1;
        }
        noted
    }
}

impl Vanished {
    /// Oldest first.
    pub fn of(ids: impl IntoIterator<Item = Name>) -> Self {
        let mut vanished = Self::default();
        for id in ids {
            vanished.add(id);
        }
        vanished
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<Name> {
        let mut ids: Vec<_> = self.ids.iter().collect();
        ids.sort_unstable_by_key(|(_, serial)| **serial);
        ids.into_iter().map(|(id, _)| id.clone()).collect()
    }

    pub fn contains(&self, id: &Name) -> bool {
        self.ids.contains_key(id)
    }

    fn add(&mut self, id: Name) {
        self.count += 1;
        self.ids.insert(id, self.count);
    }

    /// Once there are many ids, forgets the old ones that nothing refers to. It runs before a
    /// state's own vanished ids are added, so those are always remembered.
    fn forget(&mut self, state: &State) {
        if self.ids.len() < 2 * RECENT {
            return;
        }
        self.named.retain(|holder, _| holder.is_empty() || state.entity(holder).is_some());
        let records = state.of_kind(None).map(|entity| &entity.attributes).chain([state.globals()]);
        let texts = records.flat_map(Record::iter_values).filter_map(Value::as_text);
        let named: FxHashSet<&Name> = texts.chain(self.named.values().flatten()).collect();
        let oldest = self.count.saturating_sub(RECENT as u64);
        self.ids.retain(|id, serial| *serial > oldest || named.contains(id));
    }

    /// Records which vanished ids an entity refers to. The empty id stands for the globals.
    fn note_named(&mut self, holder: &Name, record: &Record) {
        let texts = record.iter_values().filter_map(Value::as_text);
        let named: SmallVec<_> = texts.filter(|text| self.contains(text)).cloned().collect();
        if !named.is_empty() {
            self.named.insert(holder.clone(), named);
        }
    }

    /// The state that follows `last`, with its references to vanished entities made null.
    pub fn after_whole(&mut self, last: &State, state: State) -> State {
        self.mentions = None;
        self.named.clear();
        let mut any_went = false;
        if !state.has_same_members_as(last) {
            self.forget(&state);
            for entity in last.of_kind(None).filter(|entity| state.entity(&entity.id).is_none()) {
                self.add(entity.id.clone());
                any_went = true;
            }
            if !self.ids.is_empty() {
                for entity in state.of_kind(None) {
                    self.ids.remove(&entity.id);
                }
            }
        }
        if self.ids.is_empty() {
            return state;
        }
        let dangles = |entity: &Entity| self.dangles(&entity.attributes);
        let any_dangles = if any_went {
            state.of_kind(None).any(dangles)
        } else {
            state.changed_since(last).any(dangles)
        };
        if !any_dangles && !self.dangles(state.globals()) {
            return state;
        }
        if self.equals_once_cleared(&state, last) {
            return last.clone();
        }
        let entity =
            |entity: &Arc<Entity>| self.cleared_entity(entity).unwrap_or_else(|| entity.clone());
        state.next(state.members().map(entity).collect(), self.cleared(state.globals()))
    }

    /// The same for a state that is given by its changes.
    pub fn after_changes(
        &mut self,
        last: &State,
        mut changed: Vec<Arc<Entity>>,
        gone: &[Name],
        globals: &Record,
    ) -> State {
        if !self.ids.is_empty() {
            for entity in &changed {
                self.ids.remove(&entity.id);
            }
        }
        let went = || gone.iter().filter(|id| last.entity(id).is_some());
        if !gone.is_empty() {
            self.forget(last);
        }
        for id in went() {
            self.add(id.clone());
        }
        if !self.ids.is_empty() {
            self.note_named(&Name::default(), globals);
        }
        for entity in &mut changed {
            if let Some(cleared_entity) = self.cleared_entity(entity) {
                self.note_named(&entity.id, &entity.attributes);
                *entity = cleared_entity;
            }
            if let Some(mentions) = &mut self.mentions {
                mentions.capacity = mentions.capacity.saturating_sub(mentions.note(entity));
            }
        }
        self.mentions.take_if(|mentions| mentions.capacity == 0);
        let state = last.patched(&changed, gone, self.cleared(globals));
        let mut holders = Vec::new();
        for id in went() {
            let mentions = self.mentions.get_or_insert_with(|| Mentions::of(&state));
            holders.extend(mentions.by_text.remove(id).into_iter().flatten());
        }
        for it in holders.iter().filter_map(|id| state.entity(id)) {
            self.note_named(&it.id, &it.attributes);
        }
        let cleared_entity: Vec<_> =
            holders.iter().filter_map(|id| self.cleared_entity(state.entity(id)?)).collect();
        if cleared_entity.is_empty() {
            state
        } else {
            state.patched(&cleared_entity, &[], state.globals().clone())
        }
    }

    /// Whether `state` equals `last` once its dangling references are null, as when a game keeps
    /// naming a target that is gone.
    fn equals_once_cleared(&self, state: &State, last: &State) -> bool {
        let same_value = |(own, last): (&Value, &Value)| {
            if self.is_dangling(own) { *last == Value::Null } else { own == last }
        };
        let same_record = |own: &Record, last: &Record| {
            own.slots() == last.slots() && own.iter_values().zip(last.iter_values()).all(same_value)
        };
        let same_entity = |(a, b): (&Entity, &Entity)| {
            (&a.id, &a.kind, a.position, a.numbered) == (&b.id, &b.kind, b.position, b.numbered)
                && same_record(&a.attributes, &b.attributes)
        };
        state.entity_count() == last.entity_count()
            && same_record(state.globals(), last.globals())
            && state.of_kind(None).zip(last.of_kind(None)).all(same_entity)
            && state.terrain() == last.terrain()
    }

    fn is_dangling(&self, value: &Value) -> bool {
        value.as_text().is_some_and(|text| self.contains(text))
    }

    fn dangles(&self, record: &Record) -> bool {
        !self.ids.is_empty() && record.iter_values().any(|value| self.is_dangling(value))
    }

    fn cleared(&self, record: &Record) -> Record {
        let mut record = record.clone();
        if self.dangles(&record) {
            for it in record.values_mut().iter_mut().filter(|it| self.is_dangling(it)) {
                *it = Value::Null;
            }
        }
        record
    }

    fn cleared_entity(&self, entity: &Entity) -> Option<Arc<Entity>> {
        let clear =
            || Arc::new(Entity { attributes: self.cleared(&entity.attributes), ..entity.clone() });
        self.dangles(&entity.attributes).then(clear)
    }
}
