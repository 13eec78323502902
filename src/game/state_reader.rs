//! Reads a sequence of states from JSON, each given in full or as changes from the one before.

use std::{ops::Range, sync::Arc};

use serde::Deserialize;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::{
    Entity, Error, Name, Record, RecordInterner, State, Terrain,
    entity_reader::EntityReader,
    json::{self, Whole},
    limits, plain_updates,
    vanished::Vanished,
};

/// A state as it stands in a line of JSON, with its entities not yet parsed.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, expecting = "a state: an object with \"entities\"")]
#[cfg_attr(
    feature = "cli",
    schemars(rename = "State", description = "What one side knows of the game at one moment.")
)]
pub struct RawState<'a> {
    /// What is not mentioned stays as it was.
    changes: bool,
    #[serde(borrow)]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<Entity>"))]
    entities: Vec<&'a RawValue>,
    /// With `changes`, an `id` and the attributes that changed, for entities that are there already.
    #[serde(borrow)]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<super::schema::Update>"))]
    updates: Vec<&'a RawValue>,
    /// With `changes`, the ids that have vanished.
    gone: Vec<Name>,
    /// Values that belong to no entity.
    globals: Option<Record>,
    /// The width and height of a grid that starts at `[0, 0]`. It holds until replaced.
    size: Option<[Whole; 2]>,
    /// The cells where nothing can stand. They hold until replaced.
    blocked: Option<Vec<[Whole; 2]>>,
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    pub(crate) other: json::Object,
}

impl RawState<'_> {
    pub fn is_changes(&self) -> bool {
        self.changes
    }
}

/// Reads the states of a trace or a running game in order. It applies changes, keeps the terrain
/// until it is replaced, and shares the entities that did not change.
#[derive(Clone, Debug, Default)]
pub struct StateReader {
    last: State,
    entities: EntityReader,
    /// The last whole state, so that an entity whose text did not change is not parsed again.
    whole: EntityTexts,
    spare: EntityTexts,
    vanished: Vanished,
    /// The blocked cells as they were last given.
    blocked: Option<Vec<[Whole; 2]>>,
    gap: Option<Gap>,
}

/// Marks that a state could not be read, so later changes have nothing to apply to.
#[derive(Clone, Copy, Debug)]
struct Gap {
    /// The lost line's time, if it is known and no other line was lost. A line with that time
    /// counts as a corrected copy of it.
    time: Option<f64>,
}

/// Entities in order, each with its text.
#[derive(Clone, Debug, Default)]
struct EntityTexts {
    text: String,
    entities: Vec<(Range<usize>, Arc<Entity>)>,
}

impl StateReader {
    /// A reader for states that will all stay in memory. It interns their attributes.
    pub fn interning() -> Self {
        let mut reader = Self::default();
        reader.entities.records = Some(RecordInterner::default());
        reader
    }

    /// A state that is refused leaves the reader as it was.
    pub fn read(&mut self, raw: RawState<'_>) -> Result<State, Error> {
        self.read_with(raw, Vec::new())
    }

    fn read_with(&mut self, raw: RawState<'_>, updated: Vec<Arc<Entity>>) -> Result<State, Error> {
        limits::ENTITIES.check(raw.entities.len().max(raw.updates.len()))?;
        if !(raw.changes || raw.updates.is_empty() && updated.is_empty()) {
            return Err(Error::new("\"updates\" belong in a state with \"changes\": true"));
        }
        let globals = raw.globals.map(|globals| match self.last.globals().slots() {
            slots if slots == globals.slots() => Record::of(slots.clone(), globals.values()),
            _ => globals,
        });
        let state = if raw.changes {
            let mut changed = updated;
            changed.splice(..0, self.read_changes(&raw.entities)?);
            for (index, update) in raw.updates.iter().enumerate() {
                let entity = self.entities.update(update, &self.last);
                changed.push(entity.map_err(|error| error.at(format!("update {}", index + 1)))?);
            }
            if self.last.entity_count() + changed.len() > limits::ENTITIES.max {
                limits::ENTITIES.check(
                    self.last.patched(&changed, &raw.gone, Record::default()).entity_count(),
                )?;
            }
            self.vanished.after_changes(
                &self.last,
                changed,
                &raw.gone,
                globals.as_ref().unwrap_or(self.last.globals()),
            )
        } else {
            let entities = self.read_whole(&raw.entities)?;
            let state = self.last.next(entities, globals.unwrap_or_default());
            if !state.has_same_members_as(&self.last) {
                refuse_repeated(state.repeated_id())?;
            }
            self.vanished.after_whole(&self.last, state)
        };
        self.last = match self.new_terrain(raw.size, raw.blocked) {
            Some(terrain) => state.on_terrain(Arc::new(terrain)),
            None => state,
        };
        Ok(self.last.clone())
    }

    /// Reads the updates of a line's state ahead of the rest, if they are plain. Returns the
    /// updated entities, and the line without them.
    pub(crate) fn split_updates(&mut self, line: &str) -> Option<(Vec<Arc<Entity>>, String)> {
        plain_updates::split(line, &mut self.entities, &self.last)
    }

    /// As [`Self::read`], for a line that has a time. After a state that was lost, it refuses
    /// changes.
    pub fn read_at(&mut self, time: Option<f64>, raw: RawState<'_>) -> Result<State, Error> {
        self.read_split(time, raw, Vec::new())
    }

    /// As [`Self::read_at`], with the entities that [`Self::split_updates`] took out of the line.
    pub(crate) fn read_split(
        &mut self,
        time: Option<f64>,
        raw: RawState<'_>,
        updated: Vec<Arc<Entity>>,
    ) -> Result<State, Error> {
        if raw.changes && self.gap.is_some_and(|gap| gap.time.is_none() || gap.time != time) {
            return Err(Error::new(
                "these changes follow a state that could not be read; a whole state must come next",
            ));
        }
        self.read_with(raw, updated).inspect(|_| self.gap = None)
    }

    /// Reads just the state of a refused line, since the game's next changes start from it. Returns
    /// the line's time.
    pub fn skip_line(&mut self, line: &str) -> Option<f64> {
        #[derive(Default, Deserialize)]
        struct Timed {
            time: Option<f64>,
        }

        #[derive(Deserialize)]
        struct Stated<'a> {
            #[serde(borrow)]
            state: Option<RawState<'a>>,
        }

        let Timed { time } = serde_json::from_str(line).unwrap_or_default();
        let is_lost = match serde_json::from_str(line) {
            Ok(Stated { state }) => state.is_some_and(|state| self.read_at(time, state).is_err()),
            Err(error) => error.is_eof() || line.contains("\"state\""),
        };
        if is_lost {
            self.gap =
                Some(Gap { time: time.filter(|_| self.gap.is_none_or(|gap| gap.time == time)) });
        }
        time
    }

    /// Notes a line that could not even be read as text.
    pub fn lose_line(&mut self) {
        self.gap = Some(Gap { time: None });
    }

    /// Accepts a state that was built in code as the next one, and returns it with its references
    /// to vanished entities set to null.
    pub fn follow(&mut self, state: State) -> State {
        self.blocked = None;
        self.last = self.vanished.after_whole(&self.last, state);
        self.last.clone()
    }

    /// The state read last.
    pub fn last(&self) -> &State {
        &self.last
    }

    /// The ids that have come and gone and are remembered, oldest first.
    pub fn vanished(&self) -> Vec<Name> {
        self.vanished.ids()
    }

    /// Whether an entity is in the last state, or is remembered as gone.
    pub fn has_seen(&self, id: &Name) -> bool {
        self.last.entity(id).is_some() || self.vanished.contains(id)
    }

    /// A reader that continues from another's [`Self::last`] and [`Self::vanished`].
    pub fn resume(last: State, vanished: Vec<Name>) -> Self {
        Self { last, vanished: Vanished::of(vanished), ..Self::default() }
    }

    fn entity(
        &mut self,
        index: usize,
        raw: &RawValue,
    ) -> Result<(Arc<Entity>, Option<u32>), Error> {
        self.entities
            .read(raw, &self.last)
            .map_err(|error| error.at(format!("entity {}", index + 1)))
    }

    fn read_changes(&mut self, texts: &[&RawValue]) -> Result<Vec<Arc<Entity>>, Error> {
        let (mut changed, mut new) =
            (Vec::with_capacity(texts.len()), SmallVec::<[Name; 4]>::new());
        for (index, raw) in texts.iter().enumerate() {
            let (entity, slot) = self.entity(index, raw)?;
            new.extend(slot.is_none().then(|| entity.id.clone()));
            changed.push(entity);
        }
        new.sort_unstable();
        refuse_repeated(new.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| &pair[0]))?;
        Ok(changed)
    }

    fn read_whole(&mut self, texts: &[&RawValue]) -> Result<Vec<Arc<Entity>>, Error> {
        self.spare.text.clear();
        self.spare.entities.clear();
        // Games mostly keep their order, so each entity is looked for after the one before it.
        let mut expected = 0;
        for (index, raw) in texts.iter().enumerate() {
            let text = raw.get();
            let known = self
                .whole
                .entities
                .get(expected)
                .filter(|(at, _)| self.whole.text[at.clone()] == *text);
            let entity = match known {
                Some((_, entity)) => {
                    expected += 1;
                    entity.clone()
                }
                None => {
                    let (entity, slot) = self.entity(index, raw)?;
                    expected = slot.map_or(expected, |slot| slot as usize + 1);
                    entity
                }
            };
            let start = self.spare.text.len();
            self.spare.text.push_str(text);
            self.spare.entities.push((start..start + text.len(), entity));
        }
        std::mem::swap(&mut self.whole, &mut self.spare);
        Ok(self.whole.entities.iter().map(|(_, entity)| entity.clone()).collect())
    }

    fn new_terrain(
        &mut self,
        size: Option<[Whole; 2]>,
        blocked: Option<Vec<[Whole; 2]>>,
    ) -> Option<Terrain> {
        let (old, cell) = (self.last.terrain(), |cell: [Whole; 2]| cell.map(|whole| whole.0));
        let size = size.map(cell).or(old.size);
        let terrain = match blocked.filter(|cells| Some(cells) != self.blocked.as_ref()) {
            Some(cells) => Terrain {
                size,
                blocked: self.blocked.insert(cells).iter().copied().map(cell).collect(),
            },
            None if size == old.size => return None,
            None => Terrain { size, blocked: old.blocked.clone() },
        };
        (terrain != **old).then_some(terrain)
    }
}

fn refuse_repeated(id: Option<&Name>) -> Result<(), Error> {
    id.map_or(Ok(()), |id| Err(Error::new(format!("two entities have the id {id}"))))
}
