//! Reads entities from JSON. Each shares memory with its previous version, so that a long trace
//! allocates only for what changes.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use jiter::serde::JiterDeserializer;
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use super::{
    Entity, Error, Name, Record, State, Value, json, limits,
    position::{self, Axes},
    record_reader::{BuiltIn, RecordReader},
};

const MAX_SHAPES: usize = 256;
/// Caps the cache, which is pure overhead in a game whose attribute values never recur.
const MAX_RECORDS: usize = 1 << 15;

/// Reads one entity after another, and reuses the lists of attribute names that it has seen.
#[derive(Clone, Debug, Default)]
pub(super) struct EntityReader {
    pub reader: RecordReader,
    shapes: Vec<Arc<[Name]>>,
    pub records: Option<RecordInterner>,
}

/// The built-in fields of an entity's JSON object.
struct BuiltInFields {
    id: Name,
    numbered: bool,
    kind: Option<Value>,
    axes: Axes,
}

impl EntityReader {
    /// Reads a whole entity, sharing what it can with its version in `last`. Also returns its slot
    /// in `last`.
    pub fn read(
        &mut self,
        raw: &RawValue,
        last: &State,
    ) -> Result<(Arc<Entity>, Option<u32>), Error> {
        let head = self.parse(raw.get())?;
        let mut entity = self.whole(head)?;
        // A number too long for a float is read as text, and only the line itself says which it
        // was.
        entity.numbered |= entity.id.utf8().len() > 15
            && entity.id.parse::<i128>().is_ok()
            && !raw.get().contains(&format!("\"{}\"", entity.id));
        let (slot, before) = last.locate(&entity.id).unzip();
        entity.attributes = self.attributes(before.map(|before| &before.attributes));
        let unchanged =
            before.filter(|before| before.position == entity.position && ***before == entity);
        Ok((unchanged.cloned().unwrap_or_else(|| Arc::new(entity)), slot))
    }

    /// Reads a partial entity, and returns its version in `last` with the given values replaced.
    pub fn update(&mut self, raw: &RawValue, last: &State) -> Result<Arc<Entity>, Error> {
        let BuiltInFields { id, kind, axes, .. } = self.parse(raw.get())?;
        let unknown = || {
            Error::new(format!(
                "there is no entity {id} to update; a new one belongs in \"entities\""
            ))
        };
        let before = last.entity(&id).ok_or_else(unknown)?;
        self.updated(before, kind, axes)
    }

    /// An entity with the kind and the coordinates that were given, and the attributes in
    /// `self.reader`.
    pub fn updated(
        &mut self,
        before: &Entity,
        kind: Option<Value>,
        mut axes: Axes,
    ) -> Result<Arc<Entity>, Error> {
        let id = before.id.clone();
        let fields = &mut self.reader.fields;
        if axes == [None; 3] {
            axes = position::take(fields, Some(&before.attributes));
        }
        let kind = if kind.is_some() { kind_of(&id, kind)? } else { before.kind.clone() };
        let attributes = before.attributes.updated(fields.names(), &fields.values);
        limits::ATTRIBUTES.check(attributes.len())?;
        let position = position::point(axes, before.position);
        Ok(Arc::new(Entity { id, kind, position, attributes, numbered: before.numbered }))
    }

    /// Parses an entity and returns its built-in fields. The attributes stay in `self.reader`.
    fn parse(&mut self, text: &str) -> Result<BuiltInFields, Error> {
        self.reader.built_in = Some(BuiltIn::default());
        let mut parser =
            JiterDeserializer::new(text.as_bytes()).with_recursion_limit(limits::JSON_DEPTH.max);
        parser.deserialize_map(&mut self.reader).map_err(json::from_jiter)?;
        self.head()
    }

    fn head(&mut self) -> Result<BuiltInFields, Error> {
        let [id, kind, x, y, z] = self.reader.built_in.take().unwrap_or_default();
        let id = id.ok_or_else(|| Error::new("an entity needs an \"id\""))?;
        let numbered = id.as_number().is_some();
        let id = id
            .as_id()
            .ok_or_else(|| Error::new(format!("the id {id} is neither text nor a whole number")))?;
        let coordinate = |value: Option<Value>, axis: &str| match value {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Number(number)) => Ok(Some(number)),
            Some(other) => Err(Error::new(format!(
                "entity {id} has {other} for {axis}, where a number is needed"
            ))),
        };
        let axes = [coordinate(x, "x")?, coordinate(y, "y")?, coordinate(z, "z")?];
        Ok(BuiltInFields { id, numbered, kind, axes })
    }

    /// The entity without its attributes.
    fn whole(
        &mut self,
        BuiltInFields { id, numbered, kind, axes }: BuiltInFields,
    ) -> Result<Entity, Error> {
        let axes =
            if axes == [None; 3] { position::take(&mut self.reader.fields, None) } else { axes };
        let (kind, position) = (kind_of(&id, kind)?, position::point(axes, None));
        Ok(Entity { id, kind, position, attributes: Record::default(), numbered })
    }

    fn attributes(&mut self, before: Option<&Record>) -> Record {
        let Self { shapes, records, reader } = self;
        let (slots, values) = (reader.fields.names(), reader.fields.values.as_slice());
        let before = before.filter(|before| **before.slots() == *slots);
        if let Some(before) = before.filter(|before| before.iter_values().eq(values)) {
            return before.clone();
        }
        let mut make = || {
            let known = before
                .map(Record::slots)
                .or_else(|| shapes.iter().find(|shape| ***shape == *slots));
            let shape = known.cloned().unwrap_or_else(|| {
                let shape: Arc<[Name]> = slots.into();
                shapes.extend((shapes.len() < MAX_SHAPES).then(|| shape.clone()));
                shape
            });
            Record::of(shape, values)
        };
        let drifts = |(now, was): (&Value, &Value)| {
            now.as_number().is_some_and(|it| it != it as i64 as f64 && now != was)
        };
        match records {
            // A fraction that keeps changing is unlikely to come again.
            Some(records)
                if before
                    .is_none_or(|before| !values.iter().zip(before.iter_values()).any(drifts)) =>
            {
                records.shared(slots, values.iter(), make)
            }
            _ => make(),
        }
    }
}

fn kind_of(id: &Name, kind: Option<Value>) -> Result<Name, Error> {
    match kind {
        Some(Value::Text(kind)) => Ok(kind),
        _ => Err(Error::new(format!("entity {id} needs a \"kind\", as text"))),
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut entities = EntityReader::default();
        entities.reader.built_in = Some(BuiltIn::default());
        deserializer.deserialize_map(&mut entities.reader)?;
        let entity =
            entities.head().and_then(|head| entities.whole(head)).map_err(de::Error::custom)?;
        Ok(Self { attributes: entities.attributes(None), ..entity })
    }
}

/// Interns records, so that equal sets of attributes are stored once. Most changes to an entity are
/// moves, which leave it with attributes that were seen before.
#[derive(Clone, Debug, Default)]
pub struct RecordInterner(FxHashMap<u64, Record>);

impl RecordInterner {
    /// The record with these slots and values, which `make` gives if it is not known.
    pub fn shared<'a>(
        &mut self,
        slots: &[Name],
        values: impl Iterator<Item = &'a Value> + Clone,
        mut make: impl FnMut() -> Record,
    ) -> Record {
        if self.0.len() >= MAX_RECORDS {
            self.0.clear();
        }
        let mut hasher = FxHasher::default();
        slots.hash(&mut hasher);
        for value in values.clone() {
            hash(value, &mut hasher);
        }
        let known = self.0.entry(hasher.finish()).or_insert_with(&mut make);
        if **known.slots() == *slots && known.iter_values().eq(values) {
            known.clone()
        } else {
            make()
        }
    }
}

fn hash(value: &Value, hasher: &mut FxHasher) {
    match value {
        Value::Null => hasher.write_u8(2),
        Value::Bool(value) => value.hash(hasher),
        Value::Number(number) => number.to_bits().swap_bytes().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        Value::List(items) => {
            for item in items.iter() {
                hash(item, hasher);
            }
        }
    }
}
