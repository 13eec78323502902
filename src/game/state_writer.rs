//! Writes a state as its changes from the one before, in the form that [`super::StateReader`]
//! reads.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Entity, Name, Record, State, Terrain, Value, json, population::same};

/// How an entity that changed is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// With all its attributes, which is easier on a person or a program that reads it.
    Entity,
    /// With only the attributes that changed.
    Attribute,
}

#[derive(Debug, Default, Serialize)]
struct StateLine<'a> {
    #[serde(skip_serializing_if = "json::is_default")]
    changes: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entities: Vec<&'a Entity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    updates: Vec<Update<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    globals: Option<&'a Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[i32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<&'a BTreeSet<[i32; 2]>>,
}

/// Two versions of an entity that have the same attributes, and differ only in their values.
#[derive(Debug)]
pub(crate) struct Update<'a> {
    old: &'a Entity,
    new: &'a Entity,
}

impl<'a> Update<'a> {
    pub fn between(old: &'a Entity, new: &'a Entity) -> Option<Self> {
        let is_alike = (&old.kind, old.numbered, old.position.is_some())
            == (&new.kind, new.numbered, new.position.is_some())
            && same(old.attributes.slots(), new.attributes.slots());
        is_alike.then_some(Self { old, new })
    }

    /// The coordinates that changed.
    pub fn coordinates(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let [old, new] = [self.old, self.new].map(|entity| entity.position.unwrap_or_default());
        let axes = [("x", old.x, new.x), ("y", old.y, new.y), ("z", old.z, new.z)];
        axes.into_iter().filter(|(_, old, new)| old != new).map(|(axis, _, new)| (axis, new))
    }

    /// The attributes that changed, each with its old and its new value.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a Name, &'a Value, &'a Value)> + use<'a> {
        let (old, new) = (&self.old.attributes, &self.new.attributes);
        old.iter_values()
            .take(if old.shares_values_with(new) { 0 } else { old.len() })
            .zip(new.iter())
            .filter(|(old, (_, new))| old != new)
            .map(|(old, (name, new))| (name, old, new))
    }
}

impl Serialize for Update<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.new.serialize_id(&mut map)?;
        for (axis, coordinate) in self.coordinates() {
            map.serialize_entry(axis, &Value::Number(coordinate))?;
        }
        for (name, _, value) in self.attributes() {
            map.serialize_entry(name, value)?;
        }
        map.end()
    }
}

impl State {
    /// This state as changes from `before`, or in full if changes could not give the entities'
    /// order.
    pub(crate) fn written_after<'a>(
        &'a self,
        before: Option<&'a State>,
        detail: Detail,
    ) -> impl Serialize + 'a {
        let terrain = self.terrain();
        let new_terrain = match before.map(State::terrain) {
            Some(old) => !same(old, terrain),
            None => **terrain != Terrain::default(),
        };
        let whole = || StateLine {
            entities: self.of_kind(None).collect(),
            globals: Some(self.globals()).filter(|globals| !globals.is_empty()),
            ..StateLine::default()
        };
        let changes = before.and_then(|before| {
            let Difference { changed, gone, .. } =
                Some(self.difference(before)).filter(|it| !it.is_reordered)?;
            let globals = Some(self.globals()).filter(|globals| *globals != before.globals());
            let mut written = StateLine { changes: true, gone, globals, ..StateLine::default() };
            for (old, new) in changed {
                match old
                    .filter(|_| detail == Detail::Attribute)
                    .and_then(|old| Update::between(old, new))
                {
                    Some(update) => written.updates.push(update),
                    None => written.entities.push(new),
                }
            }
            Some(written)
        });
        StateLine {
            size: terrain.size.filter(|_| new_terrain),
            blocked: new_terrain.then_some(&terrain.blocked),
            ..changes.unwrap_or_else(whole)
        }
    }

    pub(crate) fn difference<'a>(&'a self, before: &'a State) -> Difference<'a> {
        let mut difference = Difference::default();
        if self.shares_entities_with(before) {
            return difference;
        }
        let mut rest = self.members().peekable();
        for old in before.members() {
            match rest.next_if(|entity| Arc::ptr_eq(entity, old) || entity.id == old.id) {
                Some(new) if same(new, old) => {}
                Some(new) => difference.changed.push((Some(&**old), new)),
                None if self.entity(&old.id).is_none() => difference.gone.push(&old.id),
                None => difference.is_reordered = true,
            }
        }
        for new in rest {
            let old = difference.is_reordered.then(|| before.entity(&new.id)).flatten();
            difference.changed.extend((old != Some(&**new)).then_some((old, new)));
        }
        difference
    }
}

/// How the entities of a state differ from those of an earlier one.
#[derive(Debug, Default)]
pub(crate) struct Difference<'a> {
    /// Each changed entity's old version, if it is not new, and its new version.
    pub changed: Vec<(Option<&'a Entity>, &'a Arc<Entity>)>,
    pub gone: Vec<&'a Name>,
    /// Whether the entities that stayed are in another order, or a new one is not at the end.
    pub is_reordered: bool,
}
