//! Builds a [`Stage`] from a scene.

use std::sync::Arc;

use super::{
    CharacterId, Kind, Piece, Scene, Stage,
    engine::{Person, SharedScene, Stride},
    mind::Mind,
    thing::{Place, Thing, WellKnownNames},
};
use crate::game::{Entity, Error, Name, State, Value};

/// How many blows of a bare hand fell a character whose scene does not say.
const HEALTH: i32 = 3;

impl Stage {
    /// Refuses a scene with any of [`Scene::problems`].
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        let (floor, problems) = scene.check_layout();
        if let Some(problem) = problems.into_iter().next() {
            return Err(problem.error);
        }
        let keys = WellKnownNames::default();
        let (mut things, mut people, mut cast) = (Vec::new(), Vec::new(), Vec::new());
        for (thing, piece) in (0..).zip(&scene.things) {
            let entity = Arc::new(piece.entity(&keys));
            things.push(Thing {
                kind: piece.kind,
                piece: thing,
                place: Place::Nowhere,
                holds: Vec::new(),
                entity,
            });
            cast.push((piece.kind == Kind::Character).then_some(CharacterId(people.len() as u32)));
            if piece.kind == Kind::Character {
                let (mind, stride) = (Mind::default(), Stride::default());
                people.push(Person {
                    thing,
                    mind,
                    order: None,
                    task: None,
                    stride,
                    script: None,
                    is_caught: false,
                });
            }
        }
        let ids = scene.things.iter().map(|piece| piece.id.clone()).zip(0..).collect();
        let empty = State::default().on_terrain(Arc::new(floor.terrain(&scene.things)));
        let catches = |who: &CharacterId| {
            *things[people[who.index()].thing as usize].value(&keys.catch_radius) != Value::Null
        };
        let guards = cast.iter().flatten().copied().filter(catches).collect();
        let shared = Arc::new(SharedScene {
            scene: scene.clone(),
            game: super::game(),
            floor,
            keys,
            ids,
            cast,
            guards,
            empty,
        });
        let (made, events, recordings) = Default::default();
        let mut stage = Self { shared, time: 0, things, made, people, events, recordings };
        stage.furnish(scene);
        for who in stage.characters() {
            stage.brief(who, scene);
        }
        Ok(stage)
    }

    fn furnish(&mut self, scene: &Scene) {
        for (thing, piece) in (0..).zip(&scene.things) {
            let floor = &self.shared.floor;
            let standing = piece.area().map(|area| area.centre()).and_then(|cell| {
                let room = floor.room(cell).or_else(|| floor.sides(cell).map(|[near, _]| near))?;
                Some(Place::Floor { cell, room })
            });
            let inside = piece.inside.as_ref().and_then(|id| self.find(id)).map(Place::In);
            self.relocate(thing, standing.or(inside).unwrap_or(Place::Nowhere));
        }
        for (thing, piece) in (0..).zip(&scene.things) {
            if piece.kind == Kind::Door {
                for far in self.rooms_of(thing).skip(1) {
                    self.things[far as usize].holds.push(thing);
                }
            }
            // A character that is placed on a seat begins the scene sitting.
            let cell = self.thing(thing).cell();
            let around = self
                .room_of(thing)
                .filter(|_| piece.kind == Kind::Seat)
                .map(|room| self.people_in(room));
            let sitter = around.into_iter().flatten().find(|who| self.body(*who).cell() == cell);
            if let Some(who) = sitter {
                self.seat(who, thing);
            }
        }
    }

    /// Gives a character what it feels and knows at the start.
    fn brief(&mut self, who: CharacterId, scene: &Scene) {
        let piece = &scene.things[self.person(who).thing as usize];
        let feelings = piece
            .feelings
            .iter()
            .filter_map(|(id, feeling)| Some((self.find(id)?, *feeling)))
            .collect();
        let mind = &mut self.person_mut(who).mind;
        (mind.feelings, mind.private) = (feelings, piece.private.clone());
        // Nobody has feelings for someone of whom they have never heard.
        for id in scene.known.iter().chain(&piece.knows).chain(piece.feelings.keys()) {
            if let Some(thing) = self.find(id) {
                self.acquaint(who, thing);
            }
        }
        self.look(who);
        self.start_script(who, piece.script.clone(), piece.repeats_script());
    }
}

impl Piece {
    /// Its entity, without a position.
    pub fn to_entity(&self) -> Entity {
        self.entity(&WellKnownNames::default())
    }

    /// As it is before it is put anywhere. Those of one kind have the same attributes first, in the
    /// same order.
    fn entity(&self, keys: &WellKnownNames) -> Entity {
        let look = if self.look.is_empty() { Value::Null } else { self.look.as_str().into() };
        let mut attributes = vec![
            (&keys.name, self.title().into()),
            (&keys.look, look),
            (&keys.visible, true.into()),
        ];
        let blank = |names: &[&'_ Name]| {
            names.iter().map(|name| ((*name).clone(), Value::Null)).collect::<Vec<_>>()
        };
        if let Some(area) =
            self.area().filter(|area| self.kind == Kind::Room || area.size != [1, 1])
        {
            attributes.push((&keys.area, [area.at, area.size].concat().into()));
        }
        if self.kind.shuts() {
            let open = (self.open || self.lidless).into();
            attributes.extend([
                (&keys.open, open),
                (&keys.locked, self.locked.into()),
                (&keys.key, self.key.clone().into()),
            ]);
        }
        let blanks = match self.kind {
            Kind::Room | Kind::Door => Vec::new(),
            Kind::Fixture | Kind::Container => blank(&[&keys.room]),
            Kind::Seat => blank(&[&keys.room, &keys.sitter]),
            Kind::Prop => blank(&[&keys.room, &keys.inside, &keys.holder]),
            Kind::Character => {
                let down = self
                    .attributes
                    .value(&keys.health)
                    .and_then(Value::as_number)
                    .is_some_and(|it| it <= 0.0);
                attributes.extend([
                    (&keys.colours, self.colours.clone().into()),
                    (&keys.health, HEALTH.into()),
                    (&keys.down, down.into()),
                    (&keys.facing, keys.south.clone().into()),
                    (&keys.carries, Vec::<Value>::new().into()),
                ]);
                blank(&[&keys.room, &keys.seat, &keys.holding, &keys.saying, &keys.gesture])
            }
        };
        let mut entity = Entity::new(&self.id, self.kind.as_str());
        entity.attributes = attributes
            .into_iter()
            .map(|(name, value)| (name.clone(), value))
            .chain(blanks)
            .collect();
        for (name, value) in self.attributes.iter() {
            entity.attributes.set(name, value.clone());
        }
        entity
    }
}
