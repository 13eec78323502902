//! Reads a run of states from JSON, each whole or as its changes from the one before, and writes the changes.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Entity, Error, Name, Names, Record, State, Terrain, Value,
    json::{self, Whole},
};

/// A state as it stands in a line of JSON, with its entities not yet parsed.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, expecting = "a state: an object with \"entities\"")]
#[cfg_attr(feature = "cli", schemars(rename = "State", description = "What one side knows of the game at one moment."))]
pub struct RawState<'a> {
    /// What is not mentioned stays as it was.
    changes: bool,
    #[serde(borrow)]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<Entity>"))]
    entities: Vec<&'a RawValue>,
    /// With `changes`, the ids that have vanished.
    gone: Vec<Name>,
    /// Values that belong to no entity.
    globals: Option<Record>,
    /// The width and height of a grid that starts at `[0, 0]`. It holds until replaced.
    size: Option<[Whole; 2]>,
    /// The cells where nothing can stand. They hold until replaced.
    blocked: Option<Vec<[Whole; 2]>>,
}

/// Carries from state to state what holds until replaced, and shares the entities that did not change.
#[derive(Clone, Debug, Default)]
pub struct StateReader {
    last: State,
    /// The last whole state's entities by their text, so that one that did not change is not parsed again.
    parsed: HashMap<Box<str>, Arc<Entity>>,
    vanished: HashSet<Name>,
    names: Names,
    shapes: Vec<Arc<[Name]>>,
}

impl StateReader {
    /// A state that is refused leaves the reader as it was.
    pub fn read(&mut self, raw: RawState<'_>) -> Result<State, Error> {
        let mut entities = Vec::with_capacity(raw.entities.len());
        for (index, text) in raw.entities.iter().enumerate() {
            entities.push(self.entity(text.get()).map_err(|error| error.at(format!("entity {}", index + 1)))?);
        }
        let mut state = if raw.changes {
            let globals = raw.globals.unwrap_or_else(|| self.last.globals().clone());
            self.last.next(patched(&self.last, entities, &raw.gone), globals)
        } else {
            self.remember(&raw.entities, &entities);
            self.last.next(entities, raw.globals.unwrap_or_default())
        };
        if !state.shares_cast_with(&self.last)
            && let Some(id) = state.repeated_id()
        {
            return Err(Error::new(format!("two entities have the id {id}")));
        }
        if raw.size.is_some() || raw.blocked.is_some() {
            let old = self.last.terrain();
            let cell = |cell: [Whole; 2]| cell.map(|whole| whole.0);
            let blocked =
                raw.blocked.map_or_else(|| old.blocked.clone(), |cells| cells.into_iter().map(cell).collect());
            let terrain = Terrain { size: raw.size.map(cell).or(old.size), blocked };
            if terrain != **old {
                state = state.on_terrain(Arc::new(terrain));
            }
        }
        Ok(self.follow(state))
    }

    /// Takes the next state of the run, and gives it back with its references to vanished entities made null.
    pub fn follow(&mut self, mut state: State) -> State {
        if !state.shares_cast_with(&self.last) {
            let gone = self.last.of_kind(None).filter(|entity| state.entity(&entity.id).is_none());
            self.vanished.extend(gone.map(|entity| entity.id.clone()));
            for entity in state.of_kind(None) {
                self.vanished.remove(&entity.id);
            }
        }
        let dangling = |value: &Value| value.as_text().is_some_and(|text| self.vanished.contains(text));
        let dangles = |record: &Record| record.values().iter().any(dangling);
        if !self.vanished.is_empty()
            && (dangles(state.globals()) || state.of_kind(None).any(|entity| dangles(&entity.attributes)))
        {
            let clear = |record: &mut Record| {
                record.values_mut().iter_mut().filter(|value| dangling(value)).for_each(|value| *value = Value::Null);
            };
            let (mut entities, mut globals) = (state.entities().to_vec(), state.globals().clone());
            for entity in entities.iter_mut().filter(|entity| dangles(&entity.attributes)) {
                clear(&mut Arc::make_mut(entity).attributes);
            }
            clear(&mut globals);
            state = state.next(entities, globals);
        }
        self.last = state.clone();
        state
    }

    /// The state read last.
    pub fn last(&self) -> &State {
        &self.last
    }

    /// The ids that have come and gone, in order.
    pub fn vanished(&self) -> BTreeSet<Name> {
        self.vanished.iter().cloned().collect()
    }

    /// A reader that goes on where one with this [`Self::last`] and [`Self::vanished`] stopped.
    pub fn resume(last: State, vanished: BTreeSet<Name>) -> Self {
        Self { last, vanished: vanished.into_iter().collect(), ..Self::default() }
    }

    fn entity(&mut self, text: &str) -> Result<Arc<Entity>, Error> {
        if let Some(entity) = self.parsed.get(text) {
            return Ok(entity.clone());
        }
        let mut entity: Entity = serde_json::from_str(text).map_err(|error| json::unlocated(&error))?;
        entity.kind = self.names.intern(&entity.kind);
        // A number too long for a float is read as text, and only the line itself says which it was.
        entity.numbered |=
            entity.id.len() > 15 && entity.id.parse::<i128>().is_ok() && !text.contains(&format!("\"{}\"", entity.id));
        if let Some(before) = self.last.entity(&entity.id) {
            entity.id = before.id.clone();
        }
        entity.attributes.share_slots(&mut self.shapes);
        Ok(Arc::new(entity))
    }

    fn remember(&mut self, texts: &[&RawValue], entities: &[Arc<Entity>]) {
        if self.parsed.len() > 4 * entities.len() + 64 {
            self.parsed.clear();
        }
        for (text, entity) in texts.iter().zip(entities) {
            if !self.parsed.contains_key(text.get()) {
                self.parsed.insert(text.get().into(), entity.clone());
            }
        }
    }
}

/// Changed entities keep their places, and new ones go last.
fn patched(last: &State, changed: Vec<Arc<Entity>>, gone: &[Name]) -> Vec<Arc<Entity>> {
    let gone: HashSet<&Name> = gone.iter().collect();
    let (known, new): (Vec<_>, Vec<_>) = changed.into_iter().partition(|entity| last.entity(&entity.id).is_some());
    let known: HashMap<&Name, &Arc<Entity>> = known.iter().map(|entity| (&entity.id, entity)).collect();
    let kept = last.entities().iter().filter(|entity| !gone.contains(&entity.id));
    kept.map(|entity| known.get(&entity.id).copied().unwrap_or(entity).clone()).chain(new).collect()
}

/// A state in the form that [`StateReader`] reads after `before`.
#[derive(Debug, Default, Serialize)]
pub struct Written<'a> {
    #[serde(skip_serializing_if = "json::is_default")]
    changes: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entities: Vec<&'a Entity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    globals: Option<&'a Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<&'a BTreeSet<[i32; 2]>>,
}

impl State {
    /// For writing: only what differs from `before`, or everything where that would lose the entities' order.
    #[doc(hidden)]
    pub fn written_after<'a>(&'a self, before: Option<&'a State>) -> impl Serialize + 'a {
        let terrain = self.terrain();
        let new_terrain = match before.map(State::terrain) {
            Some(old) => !Arc::ptr_eq(old, terrain) && old != terrain,
            None => **terrain != Terrain::default(),
        };
        let mut written = Written {
            entities: self.of_kind(None).collect(),
            globals: Some(self.globals()).filter(|globals| !globals.is_empty()),
            size: terrain.size.filter(|_| new_terrain),
            blocked: new_terrain.then_some(&terrain.blocked),
            ..Written::default()
        };
        let Some(before) = before else { return written };
        let (kept, gone): (Vec<_>, Vec<_>) =
            before.of_kind(None).map(|entity| &entity.id).partition(|id| self.entity(id).is_some());
        if kept.iter().zip(self.entities()).all(|(id, entity)| **id == entity.id) {
            written.changes = true;
            written.entities.retain(|entity| before.entity(&entity.id) != Some(entity));
            written.gone = gone;
            written.globals = Some(self.globals()).filter(|globals| *globals != before.globals());
        }
        written
    }
}
