use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Name, Point, Record, Value};

/// One thing in a game's world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    pub id: Name,
    pub kind: Name,
    pub position: Option<Point>,
    pub attributes: Record,
    /// The game wrote the id as a number, and gets it back as one.
    #[doc(hidden)]
    pub numbered: bool,
}

impl Entity {
    /// The kind given to an entity of which only the id is known. It cannot clash with a game's own
    /// kinds, because in a condition `entity` means any kind.
    pub(crate) const UNKNOWN_KIND: &str = "entity";

    pub fn new(id: impl Into<Name>, kind: impl Into<Name>) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
            position: None,
            attributes: Record::default(),
            numbered: false,
        }
    }

    #[must_use]
    pub fn at(mut self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.position = Some(Point::new(x, y));
        self
    }

    #[must_use]
    pub fn with(mut self, attribute: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.attributes.set(attribute, value);
        self
    }

    pub(super) fn serialize_id<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        match self.numbered.then(|| self.id.parse::<i128>()) {
            Some(Ok(number)) => map.serialize_entry("id", &number),
            _ => map.serialize_entry("id", &self.id),
        }
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.serialize_id(&mut map)?;
        map.serialize_entry("kind", &self.kind)?;
        if let Some(Point { x, y, z }) = self.position {
            map.serialize_entry("x", &Value::Number(x))?;
            map.serialize_entry("y", &Value::Number(y))?;
            if z != 0.0 {
                map.serialize_entry("z", &Value::Number(z))?;
            }
        }
        for (name, value) in self.attributes.iter() {
            map.serialize_entry(name, value)?;
        }
        map.end()
    }
}
