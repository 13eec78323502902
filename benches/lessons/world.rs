//! A level's entities and globals, with what every game needs to lay them out and to look among them.

use playact::internal::game::{Entity, Name, Record, State, Value};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const BYSTANDER: &str = "gull";

/// Reads attributes, with a default for one that is missing.
pub trait Attributes {
    fn number(&self, name: &str) -> f64;
    fn flag(&self, name: &str) -> bool;
    fn text(&self, name: &str) -> Option<&Name>;
}

impl Attributes for Record {
    fn number(&self, name: &str) -> f64 {
        self.get(name).and_then(Value::as_number).unwrap_or_default()
    }

    fn flag(&self, name: &str) -> bool {
        self.get(name).and_then(Value::as_bool).unwrap_or_default()
    }

    fn text(&self, name: &str) -> Option<&Name> {
        self.get(name).and_then(Value::as_text)
    }
}

impl Attributes for Entity {
    fn number(&self, name: &str) -> f64 {
        self.attributes.number(name)
    }

    fn flag(&self, name: &str) -> bool {
        self.attributes.flag(name)
    }

    fn text(&self, name: &str) -> Option<&Name> {
        self.attributes.text(name)
    }
}

pub fn cell(entity: &Entity) -> [i32; 2] {
    entity.position.unwrap_or_default().cell()
}

/// The distance along the axes, which is how actors walk.
pub fn steps(a: &Entity, b: &Entity) -> i32 {
    let (a, b) = (cell(a), cell(b));
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// A square level without walls.
pub struct World {
    pub entities: Vec<Entity>,
    pub globals: Record,
    pub side: i32,
    pub time: u32,
    /// Not in the state, so the learner cannot see it.
    pub score: f64,
    pub seed: u64,
    pub random: ChaCha8Rng,
    ids_given: u32,
}

impl World {
    /// A level with only what is there to mislead: bystanders, a constant and a running total.
    pub fn new(seed: u64, side: i32) -> Self {
        let mut world = Self {
            entities: Vec::new(),
            globals: Record::default(),
            side,
            time: 0,
            score: 0.0,
            seed,
            random: ChaCha8Rng::seed_from_u64(seed),
            ids_given: 0,
        };
        world.globals.set("altitude", world.random.random_range(100..900));
        world.globals.set("clock", 0);
        for _ in 0..side / 10 {
            let is_young = world.chance(0.5);
            world.spawn(BYSTANDER).set("young", is_young);
        }
        world
    }

    pub fn state(&self) -> State {
        let mut state = State::new(self.entities.iter().cloned()).with_size(self.side, self.side);
        for (name, value) in self.globals.iter() {
            state = state.with_global(name, value.clone());
        }
        state
    }

    /// Lets one tick pass for the clock and the bystanders.
    pub fn advance(&mut self) {
        self.time += 1;
        self.globals.set("clock", self.time);
        for id in self.ids(BYSTANDER) {
            let toward = self.random_cell();
            if self.chance(0.25) {
                self.step(&id, toward);
            }
        }
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn random_cell(&mut self) -> [i32; 2] {
        [self.random.random_range(0..self.side), self.random.random_range(0..self.side)]
    }

    /// Makes one draw however many there are, so that what happens later does not depend on who is playing.
    pub fn random_id(&mut self, kind: &str) -> Option<Name> {
        let ids = self.ids(kind);
        let index = self.random.random::<f64>() * ids.len() as f64;
        ids.get(index as usize).cloned()
    }

    /// Adds an entity at a random cell, and gives its attributes to be filled in.
    pub fn spawn(&mut self, kind: &str) -> &mut Record {
        let at = self.random_cell();
        &mut self.spawn_at(kind, at).attributes
    }

    pub fn spawn_at(&mut self, kind: &str, [x, y]: [i32; 2]) -> &mut Entity {
        self.ids_given += 1;
        let index = self.entities.len();
        self.entities.push(Entity::new(format!("e{}", self.ids_given), kind).at(x, y));
        &mut self.entities[index]
    }

    /// Adds an entity that takes orders.
    pub fn spawn_actor(&mut self, kind: &str, at: [i32; 2]) -> &mut Record {
        let attributes = &mut self.spawn_at(kind, at).attributes;
        attributes.set("mine", true);
        attributes.set("walked", 0);
        attributes
    }

    pub fn remove(&mut self, id: &Name) {
        self.entities.retain(|entity| entity.id != *id);
    }

    pub fn get(&self, id: &Name) -> Option<&Entity> {
        self.entities.iter().find(|entity| entity.id == *id)
    }

    pub fn set(&mut self, id: &Name, attribute: &str, value: impl Into<Value>) {
        if let Some(entity) = self.entities.iter_mut().find(|entity| entity.id == *id) {
            entity.attributes.set(attribute, value);
        }
    }

    pub fn add(&mut self, id: &Name, attribute: &str, amount: f64) {
        let before = self.get(id).map_or(0.0, |entity| entity.number(attribute));
        self.set(id, attribute, before + amount);
    }

    pub fn add_global(&mut self, name: &str, amount: f64) {
        self.globals.set(name, self.globals.number(name) + amount);
    }

    pub fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities.iter().filter(move |entity| entity.kind.as_str() == kind)
    }

    pub fn ids(&self, kind: &str) -> Vec<Name> {
        self.of_kind(kind).map(|entity| entity.id.clone()).collect()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.of_kind(kind).count()
    }

    pub fn nearest<'a>(&'a self, kind: &'a str, to: &Entity) -> Option<&'a Entity> {
        self.nearest_where(kind, to, |_| true)
    }

    pub fn nearest_where<'a>(
        &'a self,
        kind: &'a str,
        to: &Entity,
        fits: impl Fn(&Entity) -> bool,
    ) -> Option<&'a Entity> {
        self.of_kind(kind).filter(|entity| fits(entity)).min_by_key(|entity| steps(entity, to))
    }

    /// Moves an entity by one cell, along the axis on which it has farther to go.
    pub fn step(&mut self, id: &Name, toward: [i32; 2]) {
        let Some(entity) = self.entities.iter_mut().find(|entity| entity.id == *id) else { return };
        let mut at = cell(entity);
        let axis = usize::from((toward[1] - at[1]).abs() > (toward[0] - at[0]).abs());
        at[axis] += (toward[axis] - at[axis]).signum();
        entity.position = Some(playact::Point::new(at[0], at[1]));
    }
}
