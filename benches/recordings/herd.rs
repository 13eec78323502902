//! A game at 60 ticks a second. A shepherd shears the nearest woolly sheep, and first dries one
//! that is wet.

use std::io::Write;

use playact::{
    Action, Annotated, Entity, Point, Record, Recorder, State, Tick, Value, internal::game::Game,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const GAME: &str = r#"{
    "format": "playact-game/1",
    "name": "herd",
    "actions": [
        {"name": "Dry", "params": [{"name": "sheep", "type": "entity"}]},
        {"name": "Shear", "params": [{"name": "sheep", "type": "entity"}]}
    ],
    "goals": [
        {"name": "Work", "ongoing": true},
        {"name": "Fleece", "params": [{"name": "animal", "type": "entity"}], "success": "not animal.woolly"}
    ]
}"#;
const RATE: usize = 60;
const ATTRIBUTES: usize = 30;
const SIDE: f64 = 200.0;

pub struct Herd {
    /// The shepherd is the first.
    entities: Vec<Entity>,
    /// Every sheep has a new position and two new numbers in every tick. Otherwise only the
    /// shepherd moves.
    is_restless: bool,
    random: ChaCha8Rng,
    tick: usize,
    /// The sheep that is being worked on, and the tick in which that will be done.
    task: Option<(usize, usize)>,
    next_decision: usize,
    /// The sheep that was dried last, until it is shorn.
    dried: Option<usize>,
}

impl Herd {
    pub fn new(count: usize, is_restless: bool, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut entity = |number: usize| {
            let mut entity = Entity::new(
                format!("entity-{number}"),
                if number == 0 { "shepherd" } else { "sheep" },
            );
            let traits = (4..ATTRIBUTES)
                .map(|it| (format!("trait{it}"), Value::from(random.random_range(0..100))));
            entity.attributes = traits.collect::<Record>();
            let entity = entity
                .with("woolly", number > 0 && random.random_bool(0.5))
                .with("wet", random.random_bool(0.4));
            entity
                .with("heading", 0)
                .with("energy", 1)
                .at(random.random_range(0.0..SIDE), random.random_range(0.0..SIDE))
        };
        let entities = (0..count).map(&mut entity).collect();
        Self { entities, is_restless, random, tick: 0, task: None, next_decision: 0, dried: None }
    }

    /// Plays for so many minutes, and writes the trace.
    pub fn record(mut self, minutes: usize, output: impl Write) {
        let game = Game::from_json(GAME).expect("the game is valid");
        let mut recorder = Recorder::new(output, &game.name).expect("the trace can be written");
        for _ in 0..minutes * 60 * RATE {
            let (tick, actions) = self.step();
            recorder.record(&tick, &actions).expect("every tick is recorded");
        }
    }

    fn step(&mut self) -> (Tick, Vec<Annotated>) {
        self.tick += 1;
        if self.is_restless {
            self.wander();
        }
        let has_ended = self.work();
        let mut tick =
            Tick::new(self.tick as f64 / RATE as f64, State::new(self.entities.iter().cloned()));
        if has_ended {
            tick = tick.with_ended(&self.entities[0].id, true);
        }
        (tick, self.decide().into_iter().collect())
    }

    fn wander(&mut self) {
        for sheep in &mut self.entities[1..] {
            let (at, heading) =
                (position(sheep), self.random.random_range(0.0..std::f64::consts::TAU));
            sheep.position =
                Some(Point::new(at.x + 0.1 * heading.cos(), at.y + 0.1 * heading.sin()));
            sheep.attributes.set("heading", heading);
            sheep.attributes.set("energy", self.random.random::<f64>());
        }
    }

    /// Whether the task has just ended.
    fn work(&mut self) -> bool {
        let Some((sheep, end)) = self.task else { return false };
        let (from, to) = (position(&self.entities[0]), position(&self.entities[sheep]));
        let share = 1.0 / (end + 1 - self.tick) as f64;
        self.entities[0].position =
            Some(Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share));
        if self.tick < end {
            return false;
        }
        self.dried = has(&self.entities[sheep], "wet").then_some(sheep);
        self.entities[sheep]
            .attributes
            .set(if self.dried.is_some() { "wet" } else { "woolly" }, false);
        let other = self.random.random_range(1..self.entities.len());
        if self.dried.is_none() || !has(&self.entities[other], "woolly") {
            self.entities[other].attributes.set("woolly", other != sheep);
            self.entities[other].attributes.set("wet", self.random.random_bool(0.4));
        }
        (self.task, self.next_decision) = (None, self.tick + self.random.random_range(10..20));
        true
    }

    fn decide(&mut self) -> Option<Annotated> {
        if self.task.is_some() || self.tick < self.next_decision {
            return None;
        }
        let here = position(&self.entities[0]);
        let distance = |index: &usize| {
            let there = position(&self.entities[*index]);
            (there.x - here.x).hypot(there.y - here.y)
        };
        let woolly = (1..self.entities.len()).filter(|index| has(&self.entities[*index], "woolly"));
        let index =
            self.dried.or_else(|| woolly.min_by(|a, b| distance(a).total_cmp(&distance(b))))?;
        self.task = Some((index, self.tick + self.random.random_range(30..60)));
        let (shepherd, sheep) = (&self.entities[0], &self.entities[index]);
        let action = Action::new(&shepherd.id, if has(sheep, "wet") { "Dry" } else { "Shear" });
        let shown = Annotated::new(action.with("sheep", sheep.id.clone()));
        Some(shown.serving("Work()").serving(format!("Fleece(\"{}\")", sheep.id)))
    }
}

fn position(entity: &Entity) -> Point {
    entity.position.unwrap_or_default()
}

fn has(entity: &Entity, flag: &str) -> bool {
    entity.attributes.get(flag) == Some(&Value::Bool(true))
}
