//! Guard posts in a grid, with the stage's actions and timings and as little else as will do, so
//! that the cost of the world hides nothing. Each post has two guards and a prowler, who comes up
//! to the chest now and then.

use std::sync::Arc;

use playact::internal::game::{Action, Ended, Entity, Name, Point, Record, State, Tick, Value};
use rustc_hash::FxHashMap;

pub const GUARDS_A_POST: usize = 2;
const POSTS_A_ROW: usize = 100;
const POST_WIDTH: usize = 40;
const PACE: u32 = 3;
/// A prowler stays by the chest for so many ticks in so many.
const PROWL: [u32; 2] = [50, 900];
// Indices in a post's list of entities, after its guards.
const PROWLER: usize = GUARDS_A_POST;
const CONTAINER: usize = PROWLER + 1;
const ITEM: usize = CONTAINER + 1 + GUARDS_A_POST;

#[derive(Clone)]
pub struct Names {
    pub guards: [Name; GUARDS_A_POST],
    pub seats: [Name; GUARDS_A_POST],
    pub item: Name,
    pub container: Name,
    pub room: Name,
}

struct Post {
    names: Names,
    entities: Vec<Arc<Entity>>,
    tasks: [Option<Task>; GUARDS_A_POST],
    changed: bool,
}

struct Task {
    action: Action,
    /// Where the guard has yet to get to.
    destination: Option<Point>,
    next: u32,
}

pub struct World {
    time: u32,
    posts: Vec<Post>,
    guards: FxHashMap<Name, usize>,
    common: Tick,
    /// One for each post, unless all share `common`.
    views: Vec<Tick>,
}

impl Post {
    /// As a game would, it shares with `model` all that they have in common.
    fn new(number: usize, model: &[Entity]) -> Self {
        let [x, y] =
            [number % POSTS_A_ROW, number / POSTS_A_ROW].map(|index| (index * POST_WIDTH) as f64);
        let mut entities = model.to_vec();
        for entity in &mut entities {
            entity.id = format!("{}-{number}", entity.id).into();
            entity.position = entity.position.map(|at| Point::new(x + at.x, y + at.y));
        }
        let id = |index: usize| entities[index].id.clone();
        let (guards, seats) = ([id(0), id(1)], [id(CONTAINER + 1), id(CONTAINER + 2)]);
        let names =
            Names { guards, seats, item: id(ITEM), container: id(CONTAINER), room: id(ITEM + 1) };
        entities[ITEM].attributes.set("inside", names.container.clone());
        Self {
            names,
            entities: entities.into_iter().map(Arc::new).collect(),
            tasks: Default::default(),
            changed: true,
        }
    }

    fn model() -> [Entity; 8] {
        let thing =
            |id: &str, kind: &str, x: i32, y: i32| Entity::new(id, kind).at(x, y).with("name", id);
        let person = |id: &str, look: &str, x, y| thing(id, "character", x, y).with("look", look);
        let seat = |id: &str, x| thing(id, "seat", x, -4).with("sitter", Value::Null);
        [
            person("north", "guard", 2, -3),
            person("south", "guard", -2, 3),
            person("prowler", "rogue", 9, 9),
            thing("chest", "container", 0, 0).with("open", false),
            seat("bench", -2),
            seat("stool", 2),
            thing("ruby", "prop", 0, 0).with("inside", Value::Null),
            thing("yard", "room", 1, 1),
        ]
    }

    fn edit(&mut self, index: usize) -> &mut Entity {
        self.changed = true;
        Arc::make_mut(&mut self.entities[index])
    }

    fn begin(&mut self, guard: usize, action: &Action, now: u32) {
        let first = action
            .args
            .values()
            .first()
            .filter(|_| !["Turn", "Animate"].contains(&action.name.as_str()));
        let entity = || {
            self.entities.iter().find(|entity| first.and_then(Value::as_text) == Some(&entity.id))
        };
        let destination = first.and_then(Value::as_point).or_else(|| entity()?.position);
        self.tasks[guard] = Some(Task {
            action: action.clone(),
            destination,
            next: now + if destination.is_some() { 0 } else { duration(action) },
        });
    }

    /// Returns the guard's action once it is done.
    fn advance(&mut self, guard: usize, now: u32) -> Option<Action> {
        let task = self.tasks[guard].as_mut().filter(|task| task.next <= now)?;
        let (here, seat) = (self.entities[guard].position?, CONTAINER + 1 + guard);
        let Some(destination) = task.destination else {
            return self.tasks[guard].take().map(|task| task.action);
        };
        let reach = if task.action.name == "Walk" { 0.0 } else { 1.0 };
        if (destination.x - here.x).abs().max((destination.y - here.y).abs()) <= reach {
            (task.destination, task.next) = (None, now + duration(&task.action));
            return None;
        }
        task.next = now + PACE;
        let toward = |from: f64, to: f64| from + (to - from).clamp(-1.0, 1.0);
        self.edit(guard).position =
            Some(Point::new(toward(here.x, destination.x), toward(here.y, destination.y)));
        if self.entities[seat].attributes.get("sitter") != Some(&Value::Null) {
            self.edit(seat).attributes.set("sitter", Value::Null);
        }
        None
    }

    /// Returns what the guards notice of it.
    fn complete(&mut self, guard: usize, action: &Action) -> Option<Record> {
        match action.name.as_str() {
            "Sit" => {
                self.edit(CONTAINER + 1 + guard).attributes.set("sitter", action.actor.clone())
            }
            "Use" => {
                let was_open =
                    self.entities[CONTAINER].attributes.get("open") == Some(&Value::Bool(true));
                self.edit(CONTAINER).attributes.set("open", !was_open);
            }
            "Speak" => {
                let mut event = action.args.clone();
                event.set("name", "Spoke");
                event.set("by", action.actor.clone());
                event.set("witnesses", self.names.guards.to_vec());
                return Some(event);
            }
            _ => {}
        }
        None
    }
}

fn duration(action: &Action) -> u32 {
    match action.name.as_str() {
        "Walk" => 0,
        "Turn" => 2,
        "Speak" => 25,
        "Animate" => 12,
        _ => 6,
    }
}

impl World {
    pub fn new(guards: usize, has_one_state: bool) -> Self {
        let model = Post::model();
        let posts: Vec<Post> =
            (0..guards / GUARDS_A_POST).map(|number| Post::new(number, &model)).collect();
        let guards = posts.iter().flat_map(|post| post.names.guards.clone()).zip(0..).collect();
        let views = vec![Tick::default(); if has_one_state { 0 } else { posts.len() }];
        let mut world = Self { time: 0, posts, guards, common: Tick::default(), views };
        world.step(&[], &[]);
        world
    }

    pub fn names(&self, post: usize) -> &Names {
        &self.posts[post].names
    }

    pub fn ticks(&self) -> (&Tick, &[Tick]) {
        (&self.common, &self.views)
    }

    pub fn step(&mut self, actions: &[Action], cancel: &[Name]) {
        for guard in cancel.iter().map(|actor| self.guards[actor]) {
            self.posts[guard / GUARDS_A_POST].tasks[guard % GUARDS_A_POST] = None;
        }
        for (action, guard) in actions.iter().map(|action| (action, self.guards[&action.actor])) {
            self.posts[guard / GUARDS_A_POST].begin(guard % GUARDS_A_POST, action, self.time);
        }
        self.time += 1;
        for tick in self.views.iter_mut().chain([&mut self.common]) {
            tick.time = self.time.into();
            tick.ended.clear();
            tick.events.clear();
        }
        for (number, post) in self.posts.iter_mut().enumerate() {
            let tick = self.views.get_mut(number).unwrap_or(&mut self.common);
            for guard in 0..GUARDS_A_POST {
                if let Some(action) = post.advance(guard, self.time) {
                    tick.events.extend(post.complete(guard, &action));
                    tick.ended.push(Ended::new(action.actor, true));
                }
            }
            let phase = (self.time + 37 * number as u32) % PROWL[1];
            if (phase == 0 || phase == PROWL[0])
                && let Some(chest) = post.entities[CONTAINER].position
            {
                let away = if phase == 0 { 1.0 } else { 9.0 };
                post.edit(PROWLER).position = Some(Point::new(chest.x + away, chest.y + away));
            }
            if let Some(view) =
                self.views.get_mut(number).filter(|_| std::mem::take(&mut post.changed))
            {
                view.state = view.state.next(post.entities.clone(), Record::default());
            }
        }
        if self.views.is_empty() {
            let entities =
                self.posts.iter().flat_map(|post| post.entities.iter().cloned()).collect();
            self.common.state = State::next(&self.common.state, entities, Record::default());
        }
    }
}
