use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeMap};

use super::{
    Entity, Name, Record, Value, limits,
    name::key_of,
    population::{Population, same},
};

/// The ground, which seldom changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// Width and height, where the world is a grid whose cells start at `[0, 0]`.
    pub size: Option<[i32; 2]>,
    pub blocked: BTreeSet<[i32; 2]>,
}

impl Terrain {
    pub fn is_open(&self, cell: [i32; 2]) -> bool {
        let inside = |[width, height]: [i32; 2]| {
            (0..width).contains(&cell[0]) && (0..height).contains(&cell[1])
        };
        self.size.is_none_or(inside) && !self.blocked.contains(&cell)
    }
}

/// The world at one moment, as one side knows it. Clones, and states made by [`State::next`], share
/// their parts.
#[derive(Clone, Debug, Default)]
pub struct State {
    population: Population,
    globals: Arc<Record>,
    terrain: Arc<Terrain>,
}

impl State {
    pub fn new(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::default().next(entities.into_iter().map(Arc::new).collect(), Record::default())
    }

    #[must_use]
    pub fn with_global(mut self, name: impl Into<Name>, value: impl Into<Value>) -> Self {
        Arc::make_mut(&mut self.globals).set(name, value);
        self
    }

    /// Marks the cells where nothing can stand.
    #[must_use]
    pub fn with_blocked(mut self, cells: impl IntoIterator<Item = [i32; 2]>) -> Self {
        Arc::make_mut(&mut self.terrain).blocked = cells.into_iter().collect();
        self
    }

    /// Bounds the world, so that no position outside it is chosen.
    #[must_use]
    pub fn with_size(mut self, width: i32, height: i32) -> Self {
        Arc::make_mut(&mut self.terrain).size = Some([width, height]);
        self
    }

    /// A later state on the same terrain, which shares what it can with this one.
    #[doc(hidden)]
    #[must_use]
    pub fn next(&self, entities: Vec<Arc<Entity>>, globals: Record) -> Self {
        self.followed_by(self.population.next(entities), globals)
    }

    /// As [`Self::next`], given the entities that changed or were added and the ids of those
    /// removed.
    pub(crate) fn patched(&self, changed: &[Arc<Entity>], gone: &[Name], globals: Record) -> Self {
        self.followed_by(self.population.patched(changed, gone), globals)
    }

    fn followed_by(&self, population: Population, globals: Record) -> Self {
        let globals =
            if globals == *self.globals { self.globals.clone() } else { Arc::new(globals) };
        Self { population, globals, terrain: self.terrain.clone() }
    }

    #[must_use]
    pub(crate) fn on_terrain(mut self, terrain: Arc<Terrain>) -> Self {
        self.terrain = terrain;
        self
    }

    /// All entities as a slice. A state that was read as changes builds this list on request and
    /// keeps it, so code that goes through a whole trace should use [`Self::of_kind`] or
    /// [`Self::changed_since`].
    #[doc(hidden)]
    #[inline]
    pub fn entities(&self) -> &[Arc<Entity>] {
        self.list()
    }

    /// As [`Self::entities`]. A later state in which no entity changed shares the same `Arc`.
    #[inline]
    pub(crate) fn list(&self) -> &Arc<[Arc<Entity>]> {
        self.population.list()
    }

    #[doc(hidden)]
    #[inline]
    pub fn entity_count(&self) -> usize {
        self.population.len()
    }

    #[doc(hidden)]
    #[inline]
    pub fn globals(&self) -> &Record {
        &self.globals
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    #[doc(hidden)]
    #[inline]
    pub fn entity(&self, id: &Name) -> Option<&Entity> {
        self.locate(id).map(|(_, entity)| &**entity)
    }

    /// The shared entity and its slot. In a state that is not a patch, the slot is the entity's
    /// index.
    #[inline]
    pub(super) fn locate(&self, id: &Name) -> Option<(u32, &Arc<Entity>)> {
        self.population.locate(id.key(), |entity| entity.id == *id)
    }

    /// The entity with this id.
    pub fn find(&self, id: &str) -> Option<&Entity> {
        self.population.locate(key_of(id), |entity| entity.id == id).map(|(_, entity)| &**entity)
    }

    /// The index in [`Self::entities`] of the entity with this id.
    #[inline]
    pub(crate) fn index_of(&self, id: &Name) -> Option<usize> {
        self.locate(id).map(|(slot, _)| self.population.index_of(slot))
    }

    /// The entities of a kind, in the game's order; all of them for `None`.
    #[doc(hidden)]
    #[inline]
    pub fn of_kind(&self, kind: Option<&Name>) -> impl Iterator<Item = &Entity> + Clone + use<'_> {
        self.population.of_kind(kind).map(|entity| &**entity)
    }

    /// Every entity, as it is shared between states.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Arc<Entity>> + Clone {
        self.population.of_kind(None)
    }

    /// The entities that are not pointer-equal to those at the same index in `before`. This
    /// includes all that changed, and perhaps more.
    #[doc(hidden)]
    pub fn changed_since<'a>(&'a self, before: &Self) -> impl Iterator<Item = &'a Entity> {
        let (mut earlier, differs) = (before.members(), !self.shares_entities_with(before));
        let members = self.members().take_while(move |_| differs);
        members
            .filter(move |entity| earlier.next().is_none_or(|old| !Arc::ptr_eq(old, entity)))
            .map(|it| &**it)
    }

    /// A fast check that no entity differs. It compares pointers, so `false` proves nothing.
    #[inline]
    pub(crate) fn shares_entities_with(&self, other: &Self) -> bool {
        self.population.ptr_eq(&other.population)
    }

    /// A fast check that nothing differs. It compares pointers, so `false` proves nothing.
    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        self.shares_entities_with(other)
            && same(&self.globals, &other.globals)
            && Arc::ptr_eq(&self.terrain, &other.terrain)
    }

    /// Whether it is stored as a patch on the entity list of an earlier state.
    pub(crate) fn is_patch(&self) -> bool {
        self.population.is_patch()
    }

    /// A fast check that both hold the same ids. It compares pointers, so `false` proves nothing.
    #[inline]
    pub(crate) fn has_same_members_as(&self, other: &Self) -> bool {
        self.population.has_same_members_as(&other.population)
    }

    pub(crate) fn repeated_id(&self) -> Option<&Name> {
        self.population.repeated_id()
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        same(&self.globals, &other.globals)
            && self.population == other.population
            && same(&self.terrain, &other.terrain)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("entities", self.entities())?;
        if !self.globals.is_empty() {
            map.serialize_entry("globals", &self.globals)?;
        }
        if let Some(size) = &self.terrain.size {
            map.serialize_entry("size", size)?;
        }
        if !self.terrain.blocked.is_empty() {
            map.serialize_entry("blocked", &self.terrain.blocked)?;
        }
        map.end()
    }
}

/// Reads a single state. For a sequence of states use [`super::StateReader`].
impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Parts {
            entities: Vec<Arc<Entity>>,
            globals: Record,
            size: Option<[i32; 2]>,
            blocked: BTreeSet<[i32; 2]>,
        }

        let Parts { entities, globals, size, blocked } = Parts::deserialize(deserializer)?;
        limits::ENTITIES.check(entities.len()).map_err(serde::de::Error::custom)?;
        Ok(Self::default().next(entities, globals).on_terrain(Arc::new(Terrain { size, blocked })))
    }
}
