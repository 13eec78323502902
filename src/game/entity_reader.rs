//! Reads entities so that a run of them allocates only what is new in each.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use super::{
    Entity, Error, Name, Point, Record, State, Value, json, limits, name::Names, scan::Scan, value::ValueReader,
};

/// What every entity may have, and no attribute is called.
const BUILT_IN: [&str; 5] = ["id", "kind", "x", "y", "z"];
type BuiltIn = [Option<Value>; BUILT_IN.len()];
/// An entity with more attributes than this is left to the parser that holds it to the limits.
const MOST_SCANNED: usize = 256;
const MOST_SHAPES: usize = 256;
/// Where attributes never recur, remembering more of them would only add to their cost.
const MOST_RECORDS: usize = 1 << 15;

#[derive(Clone, Debug, Default)]
pub(super) struct EntityReader {
    names: Names,
    shapes: Vec<Arc<[Name]>>,
    pub records: Option<Records>,
    /// The attributes of the entity that was read last.
    slots: Vec<Name>,
    values: Vec<Value>,
}

impl EntityReader {
    /// The entity, which shares what it can with its former self in `last`, and the slot that it had there.
    pub fn read(&mut self, raw: &RawValue, last: &State) -> Result<(Arc<Entity>, Option<u32>), Error> {
        let text = raw.get();
        let mut entity = match self.scan(text) {
            Some(entity) => entity,
            None => (serde_json::Deserializer::from_str(text).deserialize_map(&mut *self))
                .map_err(|error| json::unlocated(&error))?,
        };
        // A number too long for a float is read as text, and only the line itself says which it was.
        entity.numbered |= entity.id.utf8().len() > 15
            && entity.id.parse::<i128>().is_ok()
            && !text.contains(&format!("\"{}\"", entity.id));
        let (slot, before) = last.locate(&entity.id).unzip();
        entity.attributes = self.attributes(before.map(|before| &before.attributes));
        let unchanged = before.filter(|before| before.position == entity.position && ***before == entity);
        Ok((unchanged.cloned().unwrap_or_else(|| Arc::new(entity)), slot))
    }

    /// As the visitor below.
    fn scan(&mut self, text: &str) -> Option<Entity> {
        let (mut scan, mut built_in) = (Scan::of_object(text)?, BuiltIn::default());
        self.values.clear();
        while scan.has_more() {
            let key = self.key(&scan.string()?);
            let value = scan.value(&mut self.names, 0).filter(|_| self.values.len() < MOST_SCANNED)?;
            self.keep(key, value, &mut built_in);
        }
        self.slots.truncate(self.values.len());
        bare(built_in).ok()
    }

    /// A key's place in [`BUILT_IN`]. Any other goes into the next slot.
    #[inline]
    fn key(&mut self, key: &str) -> Option<usize> {
        let built_in = BUILT_IN.iter().position(|it| *it == key);
        match self.slots.get_mut(self.values.len()) {
            _ if built_in.is_some() => {}
            Some(slot) if *slot == key => {}
            Some(slot) => *slot = self.names.intern(key),
            None => self.slots.push(self.names.intern(key)),
        }
        built_in
    }

    #[inline]
    fn keep(&mut self, key: Option<usize>, value: Value, built_in: &mut BuiltIn) {
        match key {
            Some(place) => _ = built_in[place].get_or_insert(value),
            None => self.values.push(value),
        }
    }

    fn attributes(&mut self, before: Option<&Record>) -> Record {
        let Self { shapes, records, slots, values, .. } = self;
        let before = before.filter(|before| **before.slots() == **slots);
        if let Some(before) = before.filter(|before| before.values() == values) {
            return before.clone();
        }
        let mut make = || {
            let known = before.map(Record::slots).or_else(|| shapes.iter().find(|shape| ***shape == **slots));
            let shape = known.cloned().unwrap_or_else(|| {
                let shape: Arc<[Name]> = slots.as_slice().into();
                shapes.extend((shapes.len() < MOST_SHAPES).then(|| shape.clone()));
                shape
            });
            Record::of(shape, values)
        };
        let drifts =
            |(now, was): (&Value, &Value)| now.as_number().is_some_and(|it| it != it as i64 as f64 && now != was);
        match records {
            // A fraction that keeps changing is unlikely to come again.
            Some(records) if before.is_none_or(|before| !values.iter().zip(before.values()).any(drifts)) => {
                records.shared(slots, values, make)
            }
            _ => make(),
        }
    }
}

/// Gives the entity without its attributes, which stay in the reader.
impl<'de> de::Visitor<'de> for &mut EntityReader {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of named values")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Entity, A::Error> {
        let mut built_in = BuiltIn::default();
        self.values.clear();
        while let Some(key) = map.next_key_seed(Key(self))? {
            let value = map.next_value_seed(ValueReader(Some(&mut self.names)))?;
            self.keep(key, value, &mut built_in);
            limits::ATTRIBUTES.check(self.values.len()).map_err(de::Error::custom)?;
        }
        self.slots.truncate(self.values.len());
        bare(built_in).map_err(de::Error::custom)
    }
}

struct Key<'a>(&'a mut EntityReader);

impl<'de> de::DeserializeSeed<'de> for Key<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl de::Visitor<'_> for Key<'_> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute's name")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.key(key))
    }
}

fn bare([id, kind, x, y, z]: BuiltIn) -> Result<Entity, String> {
    let id = id.ok_or("an entity needs an \"id\"")?;
    let numbered = id.as_number().is_some();
    let id = id.as_id().ok_or_else(|| format!("the id {id} is neither text nor a whole number"))?;
    let Some(Value::Text(kind)) = kind else { return Err(format!("entity {id} needs a \"kind\", as text")) };
    let coordinate = |value: Option<Value>, axis: &str| match value {
        None | Some(Value::Null) => Ok(None),
        Some(Value::Number(number)) => Ok(Some(number)),
        Some(other) => Err(format!("entity {id} has {other} for {axis}, where a number is needed")),
    };
    let position = match [coordinate(x, "x")?, coordinate(y, "y")?, coordinate(z, "z")?] {
        [None, None, None] => None,
        [x, y, z] => Some(Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0), z: z.unwrap_or(0.0) }),
    };
    Ok(Entity { id, kind, position, attributes: Record::default(), numbered })
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = EntityReader::default();
        let entity = deserializer.deserialize_map(&mut reader)?;
        Ok(Self { attributes: reader.attributes(None), ..entity })
    }
}

/// Keeps each set of attributes once. Most changes are moves, after which an entity's attributes are ones seen before.
#[derive(Clone, Debug, Default)]
pub struct Records(FxHashMap<u64, Record>);

impl Records {
    /// The record with these slots and values, which `make` gives if it is not known.
    pub fn shared(&mut self, slots: &[Name], values: &[Value], mut make: impl FnMut() -> Record) -> Record {
        if self.0.len() >= MOST_RECORDS {
            self.0.clear();
        }
        let mut hasher = FxHasher::default();
        slots.hash(&mut hasher);
        values.iter().for_each(|value| hash(value, &mut hasher));
        let known = self.0.entry(hasher.finish()).or_insert_with(&mut make);
        if **known.slots() == *slots && known.values() == values { known.clone() } else { make() }
    }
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
