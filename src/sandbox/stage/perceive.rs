//! Keeps each character's knowledge in step with what it sees.
//!
//! A character sees its own room, so the room is the spatial index: a change is shown to those in
//! one room, and costs nothing to anyone else.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    CharacterId, Event, EventKind, Kind, Passion, Stage,
    mind::Belief,
    thing::{Place, WellKnownNames},
};
use crate::game::{Entity, Name, Point, Value};

pub(super) type Audience = SmallVec<[CharacterId; 8]>;

impl Stage {
    /// Everyone in the room or rooms of a thing.
    pub(super) fn audience(&self, thing: u32) -> Audience {
        self.rooms_of(thing).flat_map(|room| self.people_in(room)).collect()
    }

    fn shows_contents(&self, thing: u32) -> bool {
        self.thing(thing).kind == Kind::Character || self.thing(thing).is(&self.shared.keys.open)
    }

    pub(super) fn sees(&self, who: CharacterId, thing: u32) -> bool {
        let own = self.room_of(self.person(who).thing);
        match self.thing(thing).place {
            Place::In(holder) => self.shows_contents(holder) && self.sees(who, holder),
            _ => self.rooms_of(thing).any(|room| Some(room) == own),
        }
    }

    /// Brings one character's knowledge of one thing up to date, seen or not.
    pub(super) fn note(&mut self, who: CharacterId, thing: u32) {
        let (visible, real) = (self.sees(who, thing), self.thing(thing));
        let known = Belief { thing, place: real.place, visible, entity: real.entity.clone() };
        self.believe(who, known);
    }

    /// Stores a belief, with what only this character can add to it.
    pub(super) fn believe(&mut self, who: CharacterId, mut known: Belief) {
        let (keys, person) = (&self.shared.keys, self.person(who));
        let mut add = |key: &Name, value: Value| {
            if *known.entity.attributes.value(key).unwrap_or(&Value::Null) != value {
                Arc::make_mut(&mut known.entity).attributes.set(key, value);
            }
        };
        add(&keys.visible, known.visible.into());
        if self.thing(known.thing).kind == Kind::Character {
            let (mind, own, id) =
                (&person.mind, known.thing == person.thing, &self.thing(known.thing).entity.id);
            add(&keys.feeling, mind.feeling(known.thing).into());
            for (key, passion) in [(&keys.loves, Passion::Loves), (&keys.hates, Passion::Hates)] {
                let toward = if own {
                    mind.strongest(passion).map(|toward| self.id_of(toward))
                } else {
                    let heard = mind
                        .claims
                        .iter()
                        .rfind(|claim| claim.who == *id && claim.passion == passion);
                    heard.map(|claim| claim.toward.clone())
                };
                add(key, toward.into());
            }
            for (key, value) in mind.private.iter().filter(|_| own) {
                add(key, value.clone());
            }
        }
        self.person_mut(who).mind.learn(known);
    }

    /// Recomputes a belief after a change in what the character feels or has heard.
    pub(super) fn reconsider(&mut self, who: CharacterId, thing: u32) {
        if let Some(known) = self.person(who).mind.knows(thing).cloned() {
            self.believe(who, known);
        }
    }

    /// Notes a thing and all that shows in it.
    pub(super) fn note_all(&mut self, who: CharacterId, thing: u32) {
        self.note(who, thing);
        if self.thing(thing).kind == Kind::Room || self.shows_contents(thing) {
            for at in 0..self.thing(thing).holds.len() {
                self.note_all(who, self.thing(thing).holds[at]);
            }
        }
    }

    /// Makes a thing known as it now is, with where it is.
    pub(super) fn acquaint(&mut self, who: CharacterId, thing: u32) {
        self.note_all(who, thing);
        if let Place::In(holder) = self.thing(thing).place {
            self.note(who, holder);
        }
        if let Some(room) = self.room_of(thing) {
            self.note(who, room);
        }
    }

    /// Shows a thing that has changed to all who can see it.
    pub(super) fn show(&mut self, thing: u32) {
        for who in self.audience(thing) {
            if self.sees(who, thing) {
                self.note_all(who, thing);
            }
        }
    }

    /// Sets an attribute, for all to see.
    pub(super) fn change(
        &mut self,
        thing: u32,
        key: impl FnOnce(&WellKnownNames) -> &Name,
        value: impl Into<Value>,
    ) {
        if self.things[thing as usize].set(key(&self.shared.keys), value) {
            self.show(thing);
        }
    }

    /// Updates a character's beliefs about its whole room: what is there, what is out of sight, and
    /// what is missing.
    pub(super) fn look(&mut self, who: CharacterId) {
        let body = self.person(who).thing;
        let room = self.room_of(body);
        self.note_all(who, room.unwrap_or(body));
        for at in 0..self.person(who).mind.known.len() {
            let known = &self.person(who).mind.known[at];
            let expected = match known.place {
                Place::Floor { room: believed, .. } => Some(believed) == room,
                Place::In(holder) => self.shows_contents(holder) && self.sees(who, holder),
                Place::Nowhere => false,
            };
            if (known.visible || expected) && !self.sees(who, known.thing) {
                let mut known = Belief { visible: false, ..known.clone() };
                if expected {
                    known.place = Place::Nowhere;
                    lose(Arc::make_mut(&mut known.entity), &self.shared.keys);
                }
                self.believe(who, known);
            }
        }
    }

    /// Moves a thing and what it holds, without showing anyone.
    pub(super) fn relocate(&mut self, thing: u32, place: Place) {
        let parent = |place| match place {
            Place::Floor { room: parent, .. } | Place::In(parent) => {
                Some(parent).filter(|parent| *parent != thing)
            }
            Place::Nowhere => None,
        };
        let old = parent(std::mem::replace(&mut self.things[thing as usize].place, place));
        let new = parent(place);
        if old != new {
            if let Some(old) = old {
                self.things[old as usize].holds.retain(|held| *held != thing);
            }
            if let Some(new) = new {
                self.things[new as usize].holds.push(thing);
            }
            for holder in old.into_iter().chain(new) {
                self.list_props(holder);
            }
        }
        self.describe_place(thing);
    }

    fn list_props(&mut self, holder: u32) {
        if self.thing(holder).kind == Kind::Character {
            let ids: Vec<Name> =
                self.thing(holder).holds.iter().map(|held| self.id_of(*held)).collect();
            let (body, keys) = (&mut self.things[holder as usize], &self.shared.keys);
            body.set(&keys.holding, ids.last().cloned());
            body.set(&keys.carries, ids);
        }
    }

    fn describe_place(&mut self, thing: u32) {
        let (cell, holder) = match self.thing(thing).place {
            Place::Floor { cell, .. } => (Some(cell), None),
            Place::In(holder) => (self.thing(holder).cell(), Some(holder)),
            Place::Nowhere => (None, None),
        };
        let room = self.room_of(thing).map(|room| self.id_of(room));
        let held_by = |kind| {
            holder
                .filter(|holder| self.thing(*holder).kind == kind)
                .map(|holder| self.id_of(holder))
        };
        let (inside, holder) = (held_by(Kind::Container), held_by(Kind::Character));
        let (it, keys) = (&mut self.things[thing as usize], &self.shared.keys);
        Arc::make_mut(&mut it.entity).position = cell.map(|[x, y]| Point::new(x, y));
        if !matches!(it.kind, Kind::Room | Kind::Door) {
            it.set(&keys.room, room);
            it.set(&keys.inside, inside);
            it.set(&keys.holder, holder);
            for at in 0..it.holds.len() {
                self.describe_place(self.thing(thing).holds[at]);
            }
        }
    }

    /// An event at this moment, for the caller to fill in.
    pub(super) fn event(&self, kind: EventKind, by: CharacterId, thing: Option<u32>) -> Event {
        let (by, thing) = (Some(self.id(by).clone()), thing.map(|thing| self.id_of(thing)));
        Event { time: self.time, kind, by, to: None, thing, text: None, gesture: None }
    }

    pub(super) fn publish(
        &mut self,
        event: Event,
        audience: impl IntoIterator<Item = CharacterId>,
    ) {
        let shared = Arc::new(event.clone());
        for who in audience {
            self.person_mut(who).mind.witness(&shared);
        }
        self.events.push(event);
    }
}

fn lose(entity: &mut Entity, keys: &WellKnownNames) {
    entity.position = None;
    for key in [&keys.room, &keys.inside, &keys.holder, &keys.seat, &keys.saying, &keys.gesture] {
        if entity.attributes.value(key).is_some() {
            entity.attributes.set(key, Value::Null);
        }
    }
    entity.attributes.set(&keys.missing, true);
}
