//! Reads a JSON object as a flat list of named values: `{"bag": {"wood": 3}}` has one, called
//! `bag.wood`.

use std::fmt::{self, Write};

use serde::{Deserializer, de};
use smallvec::SmallVec;

use super::{Name, Value, limits, name::NameInterner, value::ValueReader};

/// Names and values, side by side. Objects of one shape follow one another, so the names are kept
/// for the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields {
    names: Vec<Name>,
    pub values: Vec<Value>,
}

impl Fields {
    pub fn names(&self) -> &[Name] {
        &self.names[..self.values.len()]
    }

    pub fn find(&self, is_it: impl Fn(&Name, &Value) -> bool) -> Option<usize> {
        self.names().iter().zip(&self.values).position(|(name, value)| is_it(name, value))
    }

    #[inline]
    pub fn push(&mut self, name: &str, value: Value, known: &mut NameInterner) {
        match self.names.get_mut(self.values.len()) {
            Some(slot) if *slot == name => {}
            Some(slot) => *slot = known.intern(name),
            None => self.names.push(known.intern(name)),
        }
        self.values.push(value);
    }

    pub fn remove(&mut self, index: usize) -> Value {
        self.names.remove(index);
        self.values.remove(index)
    }
}

/// The fields that any entity may have, which are not attributes.
const BUILT_IN: [&str; 5] = ["id", "kind", "x", "y", "z"];
pub(super) type BuiltIn = [Option<Value>; BUILT_IN.len()];

/// A serde visitor that reads one object into `fields`, replacing the previous one.
#[derive(Clone, Debug, Default)]
pub(super) struct RecordReader {
    pub fields: Fields,
    /// For an entity, its id, kind and coordinates, which are then not among the fields.
    pub built_in: Option<BuiltIn>,
    pub known: NameInterner,
    /// The name of the value that is being read.
    path: String,
}

impl RecordReader {
    fn members<'de, A: de::MapAccess<'de>>(&mut self, mut map: A) -> Result<(), A::Error> {
        let start = self.path.len();
        while map.next_key_seed(Key(&mut self.path))?.is_some() {
            if start > 0 {
                limits::NESTED_NAME.check(self.path.len()).map_err(de::Error::custom)?;
            }
            let value = map.next_value_seed(Member { reader: self, index: None })?;
            match (
                value,
                self.built_in.as_mut().zip(BUILT_IN.iter().position(|it| *it == self.path)),
            ) {
                (Some(value), Some((built_in, slot))) => _ = built_in[slot].get_or_insert(value),
                (Some(value), None) => self.fields.push(&self.path, value, &mut self.known),
                (None, Some(_)) => {
                    return Err(de::Error::custom(format!(
                        "an entity's {} cannot be an object",
                        self.path
                    )));
                }
                (None, None) => {}
            }
            limits::ATTRIBUTES.check(self.fields.values.len()).map_err(de::Error::custom)?;
            self.path.truncate(start);
        }
        Ok(())
    }
}

impl<'de> de::Visitor<'de> for &mut RecordReader {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of named values")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        self.fields.values.clear();
        self.path.clear();
        self.members(map)
    }
}

/// Appends a key to the path.
struct Key<'a>(&'a mut String);

impl<'de> de::DeserializeSeed<'de> for Key<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl de::Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an attribute's name")
    }

    #[inline]
    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        self.0.push_str(key);
        Ok(())
    }
}

/// Gives a value, or `None` for objects, whose members go among the fields.
struct Member<'a> {
    reader: &'a mut RecordReader,
    /// Its index, if it is an item of a list. An object in a list is named by it: `items.0.name`.
    index: Option<usize>,
}

impl Member<'_> {
    /// Reads a list or an object, with its index in the path.
    fn within<T>(self, read: impl FnOnce(&mut RecordReader) -> T) -> T {
        let start = self.reader.path.len();
        if let Some(index) = self.index {
            let _ = write!(self.reader.path, ".{index}");
        }
        let result = read(self.reader);
        self.reader.path.truncate(start);
        result
    }
}

impl<'de> de::DeserializeSeed<'de> for Member<'_> {
    type Value = Option<Value>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! plain_values {
    ($($visit:ident: $type:ty),*) => {
        $(#[inline]
        fn $visit<E: de::Error>(self, value: $type) -> Result<Self::Value, E> {
            ValueReader.$visit(value).map(Some)
        })*
    };
}

impl<'de> de::Visitor<'de> for Member<'_> {
    type Value = Option<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    plain_values!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Some(Value::Null))
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Some(Value::Text(self.reader.known.intern(text))))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        self.within(|reader| {
            let (mut items, mut objects) = (SmallVec::<[Value; 4]>::new(), 0);
            while let Some(item) =
                list.next_element_seed(Member { reader, index: Some(items.len()) })?
            {
                objects += usize::from(item.is_none());
                items.push(item.unwrap_or_default());
            }
            limits::LIST_DEPTH.check(1 + limits::levels(&items)).map_err(de::Error::custom)?;
            Ok((objects == 0 || objects < items.len()).then(|| Value::list(items)))
        })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        self.within(|reader| {
            reader.path.push('.');
            reader.members(map).map(|()| None)
        })
    }
}
