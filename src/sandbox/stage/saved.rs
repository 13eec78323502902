//! A stage in mid-scene as text, and back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Area, Cell, Kind, LONGEST_SIDE, Scene, Stage,
    deed::{Deed, Target},
    engine::Person,
    thing::{Place, Thing},
};
use crate::game::{
    Error,
    json::{self, Format},
    stable_hash,
};

const FORMAT: Format = Format { kind: "stage", version: 1 };

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct Saved<'a> {
    format: String,
    /// A digest of the scene's things.
    scene: String,
    time: u32,
    things: Cow<'a, [Thing]>,
    people: Cow<'a, [Person]>,
}

fn digest(scene: &Scene) -> String {
    format!("{:016x}", stable_hash(&json::line(&scene.things)))
}

impl Stage {
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved<'_>>(generator)
    }

    /// Everything but recordings, as one line.
    pub fn save(&self) -> String {
        let (things, people) = (self.things.as_slice().into(), self.people.as_slice().into());
        json::line(&Saved { format: FORMAT.tag(), scene: digest(self.scene()), time: self.time, things, people })
    }

    /// Goes on from a save of this same scene.
    pub fn restore(scene: &Scene, text: &str) -> Result<Self, Error> {
        let saved: Saved<'_> = FORMAT.parse(text)?;
        if saved.scene != digest(scene) {
            return Err(Error::new("this was saved from another scene, or from another version of this one"));
        }
        let fresh = Self::new(scene)?;
        let (things, people) = (saved.things.into_owned(), saved.people.into_owned());
        let made = things.iter().zip(0..).skip(scene.things.len()).map(|(it, at)| (it.entity.id.clone(), at)).collect();
        let stage = Self { time: saved.time, things, people, made, ..fresh.clone() };
        if stage.is_whole(&fresh) {
            Ok(stage)
        } else {
            Err(Error::new("the save is damaged: it does not fit its scene"))
        }
    }

    /// Whether every index leads to a thing of the right kind and every cell is on the stage, as all else takes for granted.
    fn is_whole(&self, fresh: &Self) -> bool {
        let kind = |thing: u32| self.things.get(thing as usize).map(|thing| thing.kind);
        let is_near = |cell: &Cell| cell.iter().all(|at| (-LONGEST_SIDE..=LONGEST_SIDE).contains(at));
        let is_place = |thing: u32, place: Place| match place {
            Place::Floor { cell, room } => kind(room) == Some(Kind::Room) && Area::of(cell).is_sound(),
            Place::In(holder) => {
                kind(thing) == Some(Kind::Prop) && matches!(kind(holder), Some(Kind::Container | Kind::Character))
            }
            Place::Nowhere => true,
        };
        let is_thing = |(index, thing): (u32, &Thing)| {
            let is_as_written =
                fresh.things.get(index as usize).map_or(thing.kind == Kind::Prop, |it| it.kind == thing.kind);
            let holds = |held: &u32| match (thing.kind, kind(*held)) {
                (Kind::Room, Some(held)) => held != Kind::Room,
                (Kind::Container | Kind::Character, Some(Kind::Prop)) => true,
                _ => false,
            };
            is_as_written
                && (thing.piece as usize) < fresh.things.len()
                && is_place(index, thing.place)
                && thing.cell().iter().all(is_near)
                && thing.holds.iter().all(holds)
        };
        let is_deed = |deed: &Deed| match deed {
            Deed::Walk(Target::Cell(cell)) | Deed::Turn(Target::Cell(cell)) => is_near(cell),
            Deed::Take(item) | Deed::Give { item, .. } if kind(*item) != Some(Kind::Prop) => false,
            Deed::Give { to, .. } => matches!(kind(*to), Some(Kind::Character | Kind::Container | Kind::Room)),
            Deed::Sit(seat) => kind(*seat) == Some(Kind::Seat),
            _ => deed.things().all(|thing| kind(thing).is_some()),
        };
        let is_person = |(person, written): (&Person, &Person)| {
            let (mind, task) = (&person.mind, person.task.as_ref());
            person.thing == written.thing
                && is_near(&person.stride.from)
                && mind.known.is_sorted_by(|a, b| a.thing < b.thing)
                && mind.known.iter().all(|known| kind(known.thing).is_some() && is_place(known.thing, known.place))
                && mind.known.iter().filter_map(|known| known.entity.position).all(|point| is_near(&point.cell()))
                && mind
                    .feelings
                    .iter()
                    .all(|(toward, feeling)| kind(*toward).is_some() && (-100..=100).contains(feeling))
                && person.order.iter().chain(task.map(|task| &task.deed)).all(is_deed)
                && task.is_none_or(|task| task.way.route.iter().all(|cell| Area::of(*cell).is_sound()))
        };
        self.things.len() >= fresh.things.len()
            && self.people.len() == fresh.people.len()
            && (0..).zip(&self.things).all(is_thing)
            && self.people.iter().zip(&fresh.people).all(is_person)
    }
}
