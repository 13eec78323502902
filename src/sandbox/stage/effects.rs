//! What each action does once its actor is within reach.

use std::sync::Arc;

use super::{
    CharacterId, Event, EventKind, Kind, Purpose, Stage,
    action::{ResolvedAction, Target},
    approach::Progress,
    thing::{Place, Thing},
};
use crate::game::{Name, Value};

/// How a feeling toward someone changes when they give, snatch or strike.
const GIFT: i32 = 5;
const THEFT: i32 = -15;
const BLOW: i32 = -40;

impl Stage {
    /// Takes a character's task a step further.
    pub(super) fn advance(&mut self, who: CharacterId) {
        let Some(mut task) = self.person_mut(who).task.take() else { return };
        let outcome = match task.until {
            Some(_) => Some(self.complete(who, &task.action)),
            None => match self.approach(who, &task.action, &mut task.way) {
                Progress::Going => None,
                Progress::Failed => Some(false),
                Progress::Arrived if task.action.duration() == 0 => Some(true),
                Progress::Arrived => {
                    self.begin(who, &task.action);
                    task.way.route.clear();
                    task.until = Some(self.time.saturating_add(task.action.duration()));
                    None
                }
            },
        };
        match outcome {
            None => self.person_mut(who).task = Some(task),
            Some(ok) => {
                self.clear_speech_and_gesture(who);
                self.person_mut(who).mind.end(ok);
            }
        }
    }

    pub(super) fn drop_task(&mut self, who: CharacterId) {
        if self.person_mut(who).task.take().is_some() {
            self.clear_speech_and_gesture(who);
        }
    }

    /// Ends whatever a character is doing, as a failure.
    pub(super) fn cut_short(&mut self, who: CharacterId) {
        if self.is_busy(who) {
            self.stop(who);
            self.person_mut(who).mind.end(false);
        }
    }

    fn clear_speech_and_gesture(&mut self, who: CharacterId) {
        let body = self.person(who).thing;
        self.change(body, |keys| &keys.saying, Value::Null);
        self.change(body, |keys| &keys.gesture, Value::Null);
    }

    fn face(&mut self, who: CharacterId, target: Target) {
        let toward = match target {
            Target::Cell(cell) => Some(cell),
            Target::Thing(thing) => {
                self.person(who).mind.knows(thing).and_then(|it| Some(it.entity.position?.cell()))
            }
        };
        if let Some((here, toward)) =
            self.body(who).cell().zip(toward).filter(|(here, toward)| here != toward)
        {
            self.change(self.person(who).thing, |keys| &keys.facing, self.facing(here, toward));
        }
    }

    fn begin(&mut self, who: CharacterId, action: &ResolvedAction) {
        let body = self.person(who).thing;
        if let Some(thing) = action.object() {
            self.face(who, Target::Thing(thing));
        }
        match action {
            ResolvedAction::Turn(target) => self.face(who, *target),
            ResolvedAction::Speak { to, text } => {
                self.change(body, |keys| &keys.saying, text.clone());
                let idle = self.character(*to).filter(|it| self.is_able(*it) && !self.is_busy(*it));
                if let Some(listener) = idle {
                    self.face(listener, Target::Thing(body));
                }
            }
            ResolvedAction::Animate(gesture) => {
                self.change(body, |keys| &keys.gesture, gesture.clone())
            }
            ResolvedAction::Strike(_) => {
                self.change(body, |keys| &keys.gesture, self.shared.keys.strike.clone())
            }
            ResolvedAction::Take(item) => {
                if let Some(Place::In(holder)) =
                    self.person(who).mind.knows(*item).map(|known| known.place)
                {
                    self.set_open(who, holder, true);
                }
            }
            ResolvedAction::Give { to, .. } => self.set_open(who, *to, true),
            ResolvedAction::Walk(_)
            | ResolvedAction::Key(_)
            | ResolvedAction::Use(_)
            | ResolvedAction::Sit(_) => {}
        }
    }

    /// Applies an action's effect, and returns whether it worked.
    fn complete(&mut self, who: CharacterId, action: &ResolvedAction) -> bool {
        let body = self.person(who).thing;
        match *action {
            ResolvedAction::Walk(_) | ResolvedAction::Key(_) | ResolvedAction::Turn(_) => true,
            ResolvedAction::Speak { to, ref text } => {
                self.say(who, to, text);
                true
            }
            ResolvedAction::Animate(ref gesture) => {
                let event = Event {
                    gesture: Some(gesture.clone()),
                    ..self.event(EventKind::Gestured, who, None)
                };
                self.publish(event, self.audience(body));
                true
            }
            // The action's target may have gone while the actor was busy.
            _ if action.things().any(|thing| !self.sees(who, thing)) => false,
            ResolvedAction::Take(item) => self.take(who, item),
            ResolvedAction::Give { item, to } => self.hand_over(who, item, to),
            ResolvedAction::Use(thing) if self.thing(thing).kind.shuts() => {
                self.open_or_shut(who, thing)
            }
            ResolvedAction::Use(thing) => self.use_thing(who, thing),
            ResolvedAction::Sit(seat) => self.sit(who, seat),
            ResolvedAction::Strike(target) => {
                self.character(target).is_some_and(|victim| self.strike(who, victim))
            }
        }
    }

    pub(super) fn report(
        &mut self,
        kind: EventKind,
        who: CharacterId,
        thing: Option<u32>,
        to: Option<u32>,
    ) {
        let event = Event { to: to.map(|to| self.id_of(to)), ..self.event(kind, who, thing) };
        let door = thing.filter(|thing| self.thing(*thing).kind == Kind::Door);
        self.publish(event, self.audience(door.unwrap_or(self.person(who).thing)));
    }

    /// Moves a prop within a room, for all to see.
    fn move_prop(&mut self, item: u32, place: Place) {
        let old = self.thing(item).place;
        self.relocate(item, place);
        for place in [old, place] {
            self.show(if let Place::In(holder) = place { holder } else { item });
        }
    }

    fn take(&mut self, who: CharacterId, item: u32) -> bool {
        let body = self.person(who).thing;
        let from = if let Place::In(holder) = self.thing(item).place { Some(holder) } else { None };
        if from != Some(body) {
            self.move_prop(item, Place::In(body));
            self.report(EventKind::Took, who, Some(item), from);
            let robbed =
                from.and_then(|holder| self.character(holder)).filter(|it| self.is_able(*it));
            if let Some(robbed) = robbed {
                self.change_feeling(robbed, who, THEFT);
            }
        }
        true
    }

    fn hand_over(&mut self, who: CharacterId, item: u32, to: u32) -> bool {
        let shut =
            self.thing(to).kind == Kind::Container && !self.thing(to).is(&self.shared.keys.open);
        if shut || self.thing(item).place != Place::In(self.person(who).thing) {
            return false;
        }
        self.move_prop(
            item,
            if self.thing(to).kind == Kind::Room { self.body(who).place } else { Place::In(to) },
        );
        self.report(EventKind::Gave, who, Some(item), Some(to));
        if let Some(receiver) = self.character(to) {
            self.change_feeling(receiver, who, GIFT);
        }
        true
    }

    fn carries(&self, who: CharacterId, id: &Name) -> bool {
        let model = self.find(id);
        self.body(who)
            .holds
            .iter()
            .any(|held| Some(*held) == model || Some(self.thing(*held).piece) == model)
    }

    /// Opens or shuts a door or a lid, unless it is locked or already so.
    pub(super) fn set_open(&mut self, who: CharacterId, thing: u32, open: bool) {
        let (it, keys) = (self.thing(thing), &self.shared.keys);
        if it.kind.shuts() && it.is(&keys.open) != open && !it.is(&keys.locked) {
            self.change(thing, |keys| &keys.open, open);
            for witness in self.audience(thing) {
                self.look(witness);
            }
            self.report(
                if open { EventKind::Opened } else { EventKind::Closed },
                who,
                Some(thing),
                None,
            );
        }
    }

    /// Opens a door or a container, or shuts it. One who carries its key also unlocks or locks it.
    fn open_or_shut(&mut self, who: CharacterId, thing: u32) -> bool {
        let (it, keys) = (self.thing(thing), &self.shared.keys);
        let (open, locked) = (it.is(&keys.open), it.is(&keys.locked));
        let has_key = it.value(&keys.key).as_text().is_some_and(|key| self.carries(who, key));
        if self.shared.scene.things[it.piece as usize].lidless {
            return self.use_thing(who, thing);
        }
        if locked && !has_key {
            return false;
        }
        if locked {
            self.change(thing, |keys| &keys.locked, false);
            self.report(EventKind::Unlocked, who, Some(thing), None);
        }
        self.set_open(who, thing, !open);
        if open && has_key {
            self.change(thing, |keys| &keys.locked, true);
            self.report(EventKind::Locked, who, Some(thing), None);
        }
        true
    }

    fn use_thing(&mut self, who: CharacterId, thing: u32) -> bool {
        let (shared, body, none) =
            (self.shared.clone(), self.person(who).thing, Purpose::default());
        let purpose =
            shared.scene.things[self.thing(thing).piece as usize].purpose.as_ref().unwrap_or(&none);
        if purpose.needs.as_ref().is_some_and(|needed| !self.carries(who, needed)) {
            return false;
        }
        for (key, value) in purpose.set.iter() {
            self.assign(thing, key, value.clone());
        }
        if let Some(key) = &purpose.toggle {
            self.assign(thing, key, (!self.thing(thing).is(key)).into());
        }
        self.report(EventKind::Used, who, Some(thing), None);
        if let Some(model) = purpose.makes.as_ref().and_then(|model| self.find(model)) {
            let copy = self.copy(model);
            self.move_prop(copy, Place::In(body));
        }
        if !purpose.reads.is_empty() {
            self.read_words(who, thing, &purpose.reads.as_str().into());
        }
        if purpose.spends {
            self.move_prop(thing, Place::Nowhere);
            for witness in self.audience(body) {
                self.person_mut(witness).mind.forget(thing);
            }
        }
        for (key, value) in purpose.user.iter() {
            self.assign(body, key, value.clone());
        }
        true
    }

    /// A new prop like this one, offstage.
    fn copy(&mut self, model: u32) -> u32 {
        let mut ids = (self.made.len() + 1..)
            .map(|number| Name::from(format!("{}-{number}", self.id_of(model))));
        let id = ids.find(|id| self.find(id).is_none()).unwrap_or_default();
        let (mut copy, index) = (
            Thing { place: Place::Nowhere, ..self.thing(model).clone() },
            self.things.len() as u32,
        );
        Arc::make_mut(&mut copy.entity).id = id.clone();
        self.things.push(copy);
        self.made.insert(id, index);
        index
    }

    fn sit(&mut self, who: CharacterId, seat: u32) -> bool {
        if let Some(sitter) = self.thing(seat).value(&self.shared.keys.sitter).as_text() {
            return sitter == self.id(who);
        }
        let Some((here, there)) = self.body(who).cell().zip(self.thing(seat).cell()) else {
            return false;
        };
        self.stand(who);
        self.glide(who, here, there);
        self.relocate(self.person(who).thing, self.thing(seat).place);
        self.seat(who, seat);
        self.report(EventKind::Sat, who, Some(seat), None);
        true
    }

    pub(super) fn seat(&mut self, who: CharacterId, seat: u32) {
        let body = self.person(who).thing;
        self.things[body as usize].set(&self.shared.keys.facing, self.shared.keys.south.clone());
        self.change(body, |keys| &keys.seat, self.id_of(seat));
        self.change(seat, |keys| &keys.sitter, self.id_of(body));
    }

    pub(super) fn stand(&mut self, who: CharacterId) {
        if let Some(seat) =
            self.body(who).value(&self.shared.keys.seat).as_text().and_then(|id| self.find(id))
        {
            self.change(self.person(who).thing, |keys| &keys.seat, Value::Null);
            self.change(seat, |keys| &keys.sitter, Value::Null);
        }
    }

    fn strike(&mut self, who: CharacterId, victim: CharacterId) -> bool {
        let (keys, target) = (&self.shared.keys, self.person(victim).thing);
        let weapons = self
            .body(who)
            .holds
            .iter()
            .filter_map(|held| self.thing(*held).value(&keys.damage).as_number());
        let health = self.body(victim).value(&keys.health).as_number().unwrap_or(0.0)
            - weapons.fold(1.0, f64::max);
        self.report(EventKind::Struck, who, None, Some(target));
        self.change_feeling(victim, who, BLOW);
        self.set_health(victim, health);
        true
    }

    /// With no health left a character falls, and with some it gets up again.
    pub(super) fn set_health(&mut self, who: CharacterId, health: f64) {
        let (body, falls) = (self.person(who).thing, health <= 0.0 && self.is_able(who));
        self.change(body, |keys| &keys.health, health.max(0.0));
        self.change(body, |keys| &keys.down, health <= 0.0);
        if falls {
            self.cut_short(who);
            self.report(EventKind::Fell, who, None, None);
        }
    }
}
