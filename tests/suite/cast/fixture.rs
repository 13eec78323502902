//! A bare game whose one action takes three ticks, with behaviors that are written out here.

use std::{collections::BTreeMap, sync::Arc};

use playact::internal::{
    cast::{Casting, Catalogue, Happening, Troupe},
    game::{Call, Entity, Game, Name, Record, State, Tick, Value},
    library::{Behavior, Id, Library, Step, Task},
};
use serde_json::{Value as Json, json};

pub const ACTION_TIME: u32 = 3;

/// `Chore(what)` is `Do(what, 1)`, `Do(what, 2)` and `Do(what, 3)`. `Do("fail", ...)` fails.
pub fn library() -> Library {
    let [text, number, entity] = ["text", "number", "entity"];
    let game = json!({
        "format": "playact-game/1",
        "name": "bare",
        "actions": [{"name": "Do", "params": [{"name": "what", "type": text}, {"name": "step", "type": number}]}],
        "goals": [
            {"name": "Chore", "params": [{"name": "what", "type": text}]},
            {"name": "Say", "params": [{"name": "what", "type": text}]},
            {"name": "Nap"},
            {"name": "Light", "params": [{"name": "lamp", "type": entity}], "success": "lamp.lit"},
            {"name": "Untaught"}
        ]
    });
    let act = |what: &str, step: &str| {
        (Task::Action("Do".into()), vec![what.parse().unwrap(), step.parse().unwrap()])
    };
    let behavior = |goal: &str, tasks: Vec<(Task, Vec<_>)>| {
        let id = |index: usize| Id::of(format_args!("{goal} {index}"));
        let step = |(index, (task, args)): (usize, _)| Step {
            after: index.checked_sub(1).map(id).into_iter().collect(),
            ..Step::new(id(index), task, args)
        };
        let steps = tasks.into_iter().enumerate().map(step).collect();
        Behavior {
            id: Id::of(goal),
            goal: goal.into(),
            steps,
            demonstrations: 1,
            ..Behavior::default()
        }
    };
    let behaviors = vec![
        behavior("Chore", vec![act("what", "1"), act("what", "2"), act("what", "3")]),
        behavior("Say", vec![act("what", "1")]),
        behavior("Nap", vec![(Task::Wait(10.0), Vec::new()), act("'wake'", "1")]),
        behavior("Light", vec![act("lamp.id + ''", "1"), act("'wait'", "2")]),
    ];
    Library { behaviors, ..Library::empty(Game::from_json(&game.to_string()).unwrap()) }
}

pub fn casting(cast: &Json) -> Casting {
    serde_json::from_value(cast.clone()).unwrap()
}

pub fn record(attributes: &Json) -> Record {
    serde_json::from_value(attributes.clone()).unwrap()
}

#[derive(Clone)]
pub struct World {
    pub troupe: Troupe,
    pub time: u32,
    pub entities: Vec<Entity>,
    /// Each state shares with the last what did not change, which lets ticks skip characters.
    pub shares: bool,
    /// Each character gets the tick as a view of its own.
    pub has_own_views: bool,
    state: State,
    pub events: Vec<Record>,
    /// Each actor's action, and when it ends.
    pub doing: BTreeMap<Name, (Call, u32)>,
    pub happenings: Vec<Happening>,
    /// The actions that ran to their end.
    pub done: Vec<(Name, Call)>,
}

impl World {
    /// The actors stand in a row, one apart, and a chest stands far off.
    pub fn new(cast: &Json) -> Self {
        Self::seeded(&casting(cast), 0)
    }

    pub fn seeded(casting: &Casting, seed: u64) -> Self {
        let people =
            (0..).zip(&casting.parts).map(|(x, part)| Entity::new(&part.actor, "person").at(x, 0));
        let mut troupe = Troupe::new(Arc::new(library()), casting, &Catalogue::default(), seed);
        troupe.keep_choices();
        let entities = people.chain([Entity::new("chest", "thing").at(50, 0)]).collect();
        let (state, events, doing, happenings, done) = Default::default();
        Self {
            troupe,
            time: 0,
            entities,
            shares: true,
            has_own_views: false,
            state,
            events,
            doing,
            happenings,
            done,
        }
    }

    /// Ann alone, in a role called R with these fields.
    pub fn of_role(mut role: Json) -> Self {
        role["name"] = json!("R");
        Self::new(&json!({"roles": [role], "parts": [{"actor": "ann", "role": "R"}]}))
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let mut tick = Tick::new(self.time, self.next_state());
            tick.events = std::mem::take(&mut self.events);
            self.doing.retain(|actor, _| tick.state.entity(actor).is_some());
            for (actor, (call, _)) in self.doing.extract_if(.., |_, (_, end)| *end <= self.time) {
                tick = tick.with_ended(&actor, call.args[0] != Value::from("fail"));
                self.done.push((actor, call));
            }
            let common = Tick::new(self.time, State::default());
            let decision = match self.has_own_views {
                true => self.troupe.tick_with(&common, &|_, _| Some(&tick)).unwrap(),
                false => self.troupe.tick(&tick).unwrap(),
            };
            for actor in decision.cancel {
                assert!(self.doing.remove(&actor).is_some(), "{actor} has no action to cancel");
            }
            for action in decision.actions {
                let call = Call::new(action.name, action.args.values().to_vec());
                self.doing.insert(action.actor, (call, self.time + ACTION_TIME));
            }
            self.happenings.extend_from_slice(self.troupe.happenings());
            self.time += 1;
        }
        self
    }

    fn next_state(&mut self) -> State {
        let kept = |entity: &Entity| {
            self.state.entities().iter().find(|old| self.shares && ***old == *entity).cloned()
        };
        let entities = self
            .entities
            .iter()
            .map(|entity| kept(entity).unwrap_or_else(|| entity.clone().into()));
        let before = if self.shares { self.state.clone() } else { State::default() };
        self.state = before.next(entities.collect(), Record::default());
        self.state.clone()
    }

    pub fn event(&mut self, attributes: &Json) -> &mut Self {
        self.events.push(record(attributes));
        self
    }

    pub fn raise(&mut self, name: &str) -> &mut Self {
        self.event(&json!({"name": name}))
    }

    /// Adds an entity, in place of any with its id.
    pub fn put(&mut self, entity: Entity) -> &mut Self {
        self.remove(&entity.id.clone()).entities.push(entity);
        self
    }

    pub fn remove(&mut self, id: &str) -> &mut Self {
        self.entities.retain(|entity| entity.id != id);
        self
    }

    pub fn story(&self, actor: &str) -> String {
        story(&self.happenings, actor)
    }

    /// An actor's finished actions, as `sweep1 sweep2`.
    pub fn finished_actions(&self, actor: &str) -> String {
        let own = self.done.iter().filter(|(doer, _)| doer == actor);
        own.map(|(_, call)| format!("{}{}", call.args[0].as_text().unwrap(), call.args[1]))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn starts(&self, name: &str) -> usize {
        self.happenings
            .iter()
            .filter(|it| it.event == playact::Beat::Start && it.name == name)
            .count()
    }
}

/// An actor's happenings, as `start Talk with bob, failed Talk with bob`.
pub fn story(happenings: &[Happening], actor: &str) -> String {
    let told = |it: &Happening| {
        let word =
            it.outcome.map_or_else(|| format!("{:?}", it.event), |outcome| format!("{outcome:?}"));
        let with = it.with.as_ref().map(|partner| format!(" with {partner}")).unwrap_or_default();
        format!("{} {}{with}", word.to_lowercase(), it.name)
    };
    happenings.iter().filter(|it| it.actor == actor).map(told).collect::<Vec<_>>().join(", ")
}

/// An ambient behavior that is one chore of its own name.
pub fn chore(name: &str) -> Json {
    json!({"name": name, "goals": [format!("Chore('{}')", name.to_lowercase())]})
}

pub fn with(mut base: Json, more: Json) -> Json {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn once(behavior: Json) -> Json {
    with(behavior, json!({"once": true}))
}

/// A latent behavior that the event of its own name sets off.
pub fn reflex(name: &str, priority: u8) -> Json {
    let goals = [format!("Say('{}')", name.to_lowercase())];
    json!({"name": name, "goals": goals, "cue": {"event": name}, "priority": priority})
}
