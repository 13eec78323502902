//! What a director can do to a scene in play: a story's mediator, a drama manager or a test.

use super::{Cell, CharacterId, EventKind, Kind, Stage, thing::Place};
use crate::game::{Error, Name, Value};

/// Where [`Stage::put`] can put a prop or a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    At(Cell),
    /// In a container, with a character, or on clear floor near the middle of a room.
    Inside(Name),
    Offstage,
}

impl Stage {
    fn lookup(&self, id: &str) -> Result<u32, Error> {
        self.find(&id.into()).ok_or_else(|| Error::new(format!("the scene has no {id}")))
    }

    /// Lets a character know of a thing as it now is, and of where it is.
    pub fn tell(&mut self, who: CharacterId, id: &str) -> Result<(), Error> {
        self.lookup(id).map(|thing| self.acquaint(who, thing))
    }

    /// Sets an attribute: one of the scene's own, `name`, `look`, `health`, `open` or `locked`.
    pub fn set(&mut self, id: &str, attribute: &str, value: impl Into<Value>) -> Result<(), Error> {
        let (thing, value) = (self.lookup(id)?, value.into());
        let kind = self.thing(thing).kind;
        let fits = match attribute {
            "name" | "look" => value.as_text().is_some(),
            "open" | "locked" if kind.shuts() => value.as_bool().is_some(),
            "health" if kind == Kind::Character => value.as_number().is_some(),
            _ => kind.kept().all(|kept| kept != attribute),
        };
        if !fits {
            return Err(Error::new(format!(
                "the \"{attribute}\" of the {kind} {id} cannot be set to {value}"
            )));
        }
        let latches = kind.shuts() && ["open", "locked"].contains(&attribute);
        if latches && value == Value::Bool(true) {
            self.change(
                thing,
                |keys| if attribute == "open" { &keys.locked } else { &keys.open },
                false,
            );
        }
        self.assign(thing, &attribute.into(), value);
        for witness in self.audience(thing).into_iter().filter(|_| latches) {
            self.look(witness);
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, thing: u32, key: &Name, value: Value) {
        match (self.character(thing), value.as_number()) {
            (Some(who), Some(health)) if *key == self.shared.keys.health => {
                self.set_health(who, health)
            }
            (Some(who), _) if self.person(who).mind.private.value(key).is_some() => {
                self.person_mut(who).mind.private.set(key, value);
                self.reconsider(who, thing);
            }
            _ if self.things[thing as usize].set(key, value) => self.show(thing),
            _ => {}
        }
    }

    /// Moves a prop or a character at once. Those who saw it before find it missing.
    pub fn put(&mut self, id: &str, spot: Destination) -> Result<(), Error> {
        let thing = self.lookup(id)?;
        let place = self.place_for(thing, &spot).ok_or_else(|| {
            let there = match spot {
                Destination::At(cell) => format!("at {cell:?}"),
                Destination::Inside(holder) => format!("inside {holder}"),
                Destination::Offstage => "offstage".into(),
            };
            Error::new(format!("the {} {id} cannot be put {there}", self.thing(thing).kind))
        })?;
        let (mut witnesses, who) = (self.audience(thing), self.character(thing));
        if let Some(who) = who {
            self.cut_short(who);
            self.stand(who);
            self.person_mut(who).stride = Default::default();
        }
        let before = self.room_of(thing);
        self.relocate(thing, place);
        witnesses.extend(self.audience(thing));
        for witness in witnesses {
            self.look(witness);
        }
        if let Some((who, room)) =
            who.zip(self.room_of(thing)).filter(|(_, room)| Some(*room) != before)
        {
            self.publish(self.event(EventKind::Entered, who, Some(room)), self.audience(thing));
        }
        Ok(())
    }

    fn place_for(&self, thing: u32, spot: &Destination) -> Option<Place> {
        let (floor, kind) =
            (&self.shared.floor, Some(self.thing(thing).kind).filter(|kind| kind.moves())?);
        let holder = match spot {
            Destination::Offstage => return Some(Place::Nowhere),
            Destination::At(cell) => {
                return floor.room(*cell).map(|room| Place::Floor { cell: *cell, room });
            }
            Destination::Inside(holder) => self.find(holder)?,
        };
        match self.thing(holder).kind {
            Kind::Room => {
                let area = self.area_of(holder)?;
                let is_taken = |cell: Cell| {
                    self.thing(holder).holds.iter().any(|it| {
                        self.thing(*it).kind.moves() && self.thing(*it).cell() == Some(cell)
                    })
                };
                let off_centre = |cell: Cell| {
                    (0..2).map(|axis| (cell[axis] - area.centre()[axis]).abs()).sum::<i32>()
                };
                let clear = area.cells().filter(|cell| floor.is_clear(*cell));
                clear
                    .min_by_key(|cell| (is_taken(*cell), off_centre(*cell)))
                    .map(|cell| Place::Floor { cell, room: holder })
            }
            Kind::Container | Kind::Character if kind == Kind::Prop => Some(Place::In(holder)),
            _ => None,
        }
    }

    /// Sets one character's feeling toward another, from -100 to 100.
    pub fn feel(&mut self, who: CharacterId, toward: CharacterId, feeling: i32) {
        let (own, other) = (self.person(who).thing, self.person(toward).thing);
        let feelings = &mut self.person_mut(who).mind.feelings;
        feelings.retain(|(known, _)| *known != other);
        feelings.push((other, feeling.clamp(-100, 100)));
        self.reconsider(who, other);
        self.reconsider(who, own);
    }

    pub(super) fn change_feeling(&mut self, who: CharacterId, toward: CharacterId, by: i32) {
        self.feel(who, toward, self.feeling(who, toward).saturating_add(by));
    }
}
