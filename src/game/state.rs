use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeMap};

use super::{Entity, Name, Record, Value, name::key_of};

/// The ground, which seldom changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// Width and height, where the world is a grid whose cells start at `[0, 0]`.
    pub size: Option<[i32; 2]>,
    pub blocked: BTreeSet<[i32; 2]>,
}

impl Terrain {
    pub fn is_open(&self, cell: [i32; 2]) -> bool {
        let inside = |[width, height]: [i32; 2]| (0..width).contains(&cell[0]) && (0..height).contains(&cell[1]);
        self.size.is_none_or(inside) && !self.blocked.contains(&cell)
    }
}

/// The world at one moment, as one side knows it. Clones, and states made by [`State::next`], share their parts.
#[derive(Clone, Debug, Default)]
pub struct State {
    entities: Arc<[Arc<Entity>]>,
    index: Arc<Index>,
    globals: Arc<Record>,
    terrain: Arc<Terrain>,
}

/// Where each id and each kind is. It holds for as long as no entity comes or goes.
#[derive(Debug, Default)]
struct Index {
    /// Sorted by the id's key.
    ids: Vec<(u64, u32)>,
    kinds: Vec<(Name, Vec<u32>)>,
    all: Vec<u32>,
}

impl Index {
    fn of(entities: &[Arc<Entity>]) -> Self {
        let mut index = Self::default();
        for (place, entity) in (0..).zip(entities) {
            index.ids.push((entity.id.key(), place));
            index.all.push(place);
            match index.kinds.iter_mut().find(|(kind, _)| *kind == entity.kind) {
                Some((_, places)) => places.push(place),
                None => index.kinds.push((entity.kind.clone(), vec![place])),
            }
        }
        index.ids.sort_unstable();
        index
    }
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

    /// A later state on the same terrain.
    #[doc(hidden)]
    #[must_use]
    pub fn next(&self, entities: Vec<Arc<Entity>>, globals: Record) -> Self {
        let same = |(a, b): (&Arc<Entity>, &Arc<Entity>)| Arc::ptr_eq(a, b) || (a.id == b.id && a.kind == b.kind);
        let same_cast = entities.len() == self.entities.len() && entities.iter().zip(&*self.entities).all(same);
        Self {
            index: if same_cast { self.index.clone() } else { Arc::new(Index::of(&entities)) },
            entities: if *entities == *self.entities { self.entities.clone() } else { entities.into() },
            globals: if globals == *self.globals { self.globals.clone() } else { Arc::new(globals) },
            terrain: self.terrain.clone(),
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn on_terrain(mut self, terrain: Arc<Terrain>) -> Self {
        self.terrain = terrain;
        self
    }

    #[doc(hidden)]
    pub fn entities(&self) -> &[Arc<Entity>] {
        &self.entities
    }

    #[doc(hidden)]
    pub fn globals(&self) -> &Record {
        &self.globals
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    #[doc(hidden)]
    pub fn entity(&self, id: &Name) -> Option<&Entity> {
        self.keyed(id.key()).find(|entity| entity.id == *id)
    }

    /// The entity with this id.
    pub fn find(&self, id: &str) -> Option<&Entity> {
        self.keyed(key_of(id)).find(|entity| entity.id == id)
    }

    /// As [`Self::entities`]. A later state in which none changed has the very same list.
    pub(crate) fn list(&self) -> &Arc<[Arc<Entity>]> {
        &self.entities
    }

    /// Where the entity with this id stands in [`Self::entities`].
    pub(crate) fn place_of(&self, id: &Name) -> Option<usize> {
        self.places_keyed(id.key()).find(|place| self.entities[*place].id == *id)
    }

    fn keyed(&self, key: u64) -> impl Iterator<Item = &Entity> {
        self.places_keyed(key).map(|place| &*self.entities[place])
    }

    fn places_keyed(&self, key: u64) -> impl Iterator<Item = usize> {
        let ids = &self.index.ids[self.index.ids.partition_point(|(other, _)| *other < key)..];
        ids.iter().take_while(move |(other, _)| *other == key).map(|(_, place)| *place as usize)
    }

    /// The entities of a kind, in the game's order; all of them for `None`.
    #[doc(hidden)]
    pub fn of_kind(&self, kind: Option<&Name>) -> impl Iterator<Item = &Entity> + Clone + use<'_> {
        let places = match kind {
            None => self.index.all.as_slice(),
            Some(kind) => {
                self.index.kinds.iter().find(|(other, _)| other == kind).map_or(&[][..], |(_, places)| places)
            }
        };
        places.iter().map(|place| &*self.entities[*place as usize])
    }

    #[doc(hidden)]
    pub fn kinds(&self) -> impl Iterator<Item = &Name> {
        self.index.kinds.iter().map(|(kind, _)| kind)
    }

    /// Whether both hold the same ids, known without looking at them. `false` proves nothing.
    pub(crate) fn shares_cast_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.index, &other.index)
    }

    pub(crate) fn repeated_id(&self) -> Option<&Name> {
        let id = |(_, place): (u64, u32)| &self.entities[place as usize].id;
        self.index.ids.windows(2).find(|pair| id(pair[0]) == id(pair[1])).map(|pair| id(pair[0]))
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        fn equal<T: PartialEq + ?Sized>(a: &Arc<T>, b: &Arc<T>) -> bool {
            Arc::ptr_eq(a, b) || a == b
        }
        equal(&self.globals, &other.globals)
            && self.entities.len() == other.entities.len()
            && self.entities.iter().zip(&*other.entities).all(|(a, b)| equal(a, b))
            && equal(&self.terrain, &other.terrain)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("entities", &self.entities)?;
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

/// One state by itself. A run of states goes through [`super::StateReader`].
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
        Ok(Self::default().next(entities, globals).on_terrain(Arc::new(Terrain { size, blocked })))
    }
}
