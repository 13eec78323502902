//! A scene in play: its clock, and queries about it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Cell, Event, Kind, News, Scene,
    action::ResolvedAction,
    approach::Navigation,
    floor::Floor,
    mind::{Inbox, Mind},
    record::Recording,
    script::Script,
    thing::{Place, Thing, WellKnownNames},
};
use crate::game::{Ended, Entity, Error, Game, Name, State, Tick};

pub const TICKS_PER_SECOND: u32 = 10;

/// A character's index. It is valid for one stage and its clones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId(pub(super) u32);

impl CharacterId {
    /// Its index among the scene's characters.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What does not change while a scene plays. Clones of a stage share it.
#[derive(Debug)]
pub(super) struct SharedScene {
    pub scene: Scene,
    pub game: Game,
    pub floor: Floor,
    pub keys: WellKnownNames,
    /// Each piece's index in the scene's list, by id.
    pub ids: FxHashMap<Name, u32>,
    /// For each piece, the character that it is.
    pub cast: Vec<Option<CharacterId>>,
    /// The characters that the scene gives a radius in which they catch others.
    pub guards: Vec<CharacterId>,
    /// A state with the terrain and nothing on it.
    pub empty: State,
}

/// The state of a character, apart from its body.
#[derive(Clone, Debug)]
pub(super) struct Person {
    pub thing: u32,
    pub mind: Mind,
    /// Given, and to begin at the next step.
    pub order: Option<ResolvedAction>,
    pub task: Option<Task>,
    pub stride: Stride,
    pub script: Option<Box<Script>>,
    pub is_caught: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Task {
    pub action: ResolvedAction,
    pub way: Navigation,
    /// When the action will be done. It is set once the actor is within reach.
    pub until: Option<u32>,
}

/// A character's last step. It is at its new cell from the step's start, and goes on only at its
/// end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    pub from: Cell,
    pub start: u32,
    pub end: u32,
}

/// A scene in play. Give actions with [`Stage::act`], advance with [`Stage::step`], and get what a
/// character knows from [`Stage::tick_for`]. Inside, a thing is referred to by its index in
/// `things`.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) shared: Arc<SharedScene>,
    pub(super) time: u32,
    /// The scene's pieces, and after them the copies that were made.
    pub(super) things: Vec<Thing>,
    pub(super) made: FxHashMap<Name, u32>,
    pub(super) people: Vec<Person>,
    pub(super) events: Vec<Event>,
    pub(super) recordings: Vec<Recording>,
}

impl Stage {
    pub fn scene(&self) -> &Scene {
        &self.shared.scene
    }

    pub fn time(&self) -> u32 {
        self.time
    }

    pub fn who(&self, id: &str) -> Option<CharacterId> {
        self.character(self.find(&id.into())?)
    }

    /// As [`Self::who`], with an error that says why not.
    pub fn require_character(&self, id: &str) -> Result<CharacterId, Error> {
        self.who(id)
            .ok_or_else(|| Error::new(self.scene().unknown("character ", id, &[Kind::Character])))
    }

    pub fn characters(&self) -> impl Iterator<Item = CharacterId> + use<> {
        (0..self.people.len() as u32).map(CharacterId)
    }

    pub fn id(&self, who: CharacterId) -> &Name {
        &self.body(who).entity.id
    }

    /// On stage, and not struck down.
    pub fn is_able(&self, who: CharacterId) -> bool {
        self.body(who).place != Place::Nowhere && !self.body(who).is(&self.shared.keys.down)
    }

    pub fn is_busy(&self, who: CharacterId) -> bool {
        self.person(who).order.is_some() || self.person(who).task.is_some()
    }

    /// The others in its room.
    pub fn company(&self, who: CharacterId) -> impl Iterator<Item = CharacterId> {
        let room = self.room_of(self.person(who).thing);
        room.into_iter().flat_map(|room| self.people_in(room)).filter(move |other| *other != who)
    }

    /// The id and the title of every other character.
    pub fn others(&self, who: CharacterId) -> Vec<(Name, String)> {
        let others = self.characters().filter(|other| *other != who).map(|other| self.id(other));
        others.map(|id| (id.clone(), self.title(id))).collect()
    }

    /// A thing as it truly is. One that is offstage has no position.
    pub fn entity(&self, id: &str) -> Option<&Entity> {
        self.find(&id.into()).map(|thing| &*self.thing(thing).entity)
    }

    /// What a thing is called.
    pub fn title(&self, id: &Name) -> String {
        let name = self
            .find(id)
            .and_then(|thing| self.thing(thing).value(&self.shared.keys.name).as_text());
        name.unwrap_or(id).to_string()
    }

    /// Everything on stage as it truly is, but for private attributes and feelings.
    pub fn world(&self) -> State {
        let present = self.things.iter().filter(|thing| thing.entity.position.is_some());
        self.shared
            .empty
            .next(present.map(|thing| thing.entity.clone()).collect(), Default::default())
    }

    /// All that happened since the last step began, whoever saw it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// A thing as this character last saw or heard of it.
    pub fn known(&self, who: CharacterId, id: &Name) -> Option<&Entity> {
        self.person(who).mind.knows(self.find(id)?).map(|known| &*known.entity)
    }

    /// All that a character knows. It is kept until that changes.
    pub fn view(&mut self, who: CharacterId) -> &State {
        self.people[who.index()].mind.view(&self.shared.empty)
    }

    /// As [`Self::view`], made anew.
    pub fn knowledge(&self, who: CharacterId) -> State {
        let known = self.person(who).mind.known.iter().map(|known| known.entity.clone());
        self.shared.empty.next(known.collect(), Default::default())
    }

    pub fn feeling(&self, who: CharacterId, toward: CharacterId) -> i32 {
        self.person(who).mind.feeling(self.person(toward).thing).unwrap_or(0)
    }

    pub fn news(&self, who: CharacterId) -> News {
        self.person(who).mind.inbox.news()
    }

    /// The events that its next tick will bring.
    pub fn unread(&self, who: CharacterId) -> impl Iterator<Item = &Event> {
        self.person(who).mind.inbox.events.iter().map(|event| &**event)
    }

    /// The current tick as this character knows it. Each event and ended action is delivered only
    /// once.
    pub fn tick_for(&mut self, who: CharacterId) -> Tick {
        let inbox = std::mem::take(&mut self.person_mut(who).mind.inbox);
        self.tick_with(who, &inbox)
    }

    pub(super) fn tick_with(&mut self, who: CharacterId, inbox: &Inbox) -> Tick {
        let mut tick = Tick::new(self.time, self.view(who).clone());
        tick.ended = inbox.ended.iter().map(|ok| Ended::new(self.id(who), *ok)).collect();
        tick.events = inbox.events.iter().map(|event| event.to_record()).collect();
        tick
    }

    /// Where to draw a character, `share` of the way from the tick before to this one.
    pub fn drawn_position(&self, who: CharacterId, share: f32) -> Option<[f32; 2]> {
        let (Stride { from, start, end }, to) = (self.person(who).stride, self.body(who).cell()?);
        let elapsed = self.time.saturating_sub(start) as f32 - 1.0 + share;
        let done = if end > start { (elapsed / (end - start) as f32).clamp(0.0, 1.0) } else { 1.0 };
        Some([0, 1].map(|axis| from[axis] as f32 + (to[axis] - from[axis]) as f32 * done))
    }

    /// Plays one tick.
    pub fn step(&mut self) {
        self.events.clear();
        for who in self.characters() {
            self.prompt(who);
        }
        self.note_moment();
        for who in self.characters() {
            if let Some(action) = self.person_mut(who).order.take() {
                self.drop_task(who);
                self.person_mut(who).task =
                    Some(Task { action, way: Navigation::default(), until: None });
            }
            let person = self.person(who);
            if person
                .task
                .as_ref()
                .is_some_and(|task| task.until.unwrap_or(person.stride.end) <= self.time)
            {
                self.advance(who);
            }
        }
        self.time = self.time.saturating_add(1);
        self.catch_intruders();
    }

    pub(super) fn find(&self, id: &Name) -> Option<u32> {
        self.shared.ids.get(id).or_else(|| self.made.get(id)).copied()
    }

    pub(super) fn thing(&self, thing: u32) -> &Thing {
        &self.things[thing as usize]
    }

    pub(super) fn id_of(&self, thing: u32) -> Name {
        self.thing(thing).entity.id.clone()
    }

    pub(super) fn person(&self, who: CharacterId) -> &Person {
        &self.people[who.index()]
    }

    pub(super) fn person_mut(&mut self, who: CharacterId) -> &mut Person {
        &mut self.people[who.index()]
    }

    pub(super) fn body(&self, who: CharacterId) -> &Thing {
        self.thing(self.person(who).thing)
    }

    pub(super) fn character(&self, thing: u32) -> Option<CharacterId> {
        self.shared.cast.get(thing as usize).copied().flatten()
    }

    pub(super) fn people_in(&self, room: u32) -> impl Iterator<Item = CharacterId> {
        self.thing(room).holds.iter().filter_map(|thing| self.character(*thing))
    }

    pub(super) fn room_of(&self, thing: u32) -> Option<u32> {
        match self.thing(thing).place {
            Place::Floor { room, .. } => Some(room),
            Place::In(holder) => self.room_of(holder),
            Place::Nowhere => None,
        }
    }

    /// The rooms from which a thing can be seen: two for a door.
    pub(super) fn rooms_of(&self, thing: u32) -> impl Iterator<Item = u32> + use<> {
        let door = Some(self.thing(thing)).filter(|thing| thing.kind == Kind::Door);
        let beyond =
            door.and_then(|door| self.shared.floor.sides(door.cell()?)).map(|[_, far]| far);
        self.room_of(thing).into_iter().chain(beyond)
    }
}
