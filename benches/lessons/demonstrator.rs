//! Turns a teacher's wishes into input such as a person gives with a mouse: late, with pauses to think, with slips,
//! and to several actors at once. It is a model, and the same one for every game.

use std::{collections::BTreeMap, ops::RangeInclusive};

use playact::internal::{
    game::{Call, Entity, Name, Tick},
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    rules::{Orders, Wish, call_on},
    simulation::Simulation,
    world::{Attributes, World},
};

/// How long a pause to think lasts, in ticks.
const THINKING: RangeInclusive<u32> = 8..=20;
/// The share of slips that are of the action, where the actor has another. The rest are of the target.
const WRONG_ACTIONS: f64 = 0.3;

pub struct Style {
    pub name: &'static str,
    /// The ticks from a wish to its order, and from a slip to putting it right.
    lag: RangeInclusive<u32>,
    /// The least number of ticks between two orders.
    gap: u32,
    /// The chance of a pause to think after each order.
    thinking: f64,
    /// The chance that an order comes out wrong.
    slips: f64,
    pub annotates: bool,
}

impl Style {
    pub const TIDY: Self =
        Self { name: "tidy", lag: 0..=0, gap: 0, thinking: 0.0, slips: 0.0, annotates: true };
    const HUMAN: Self =
        Self { name: "human", lag: 2..=6, gap: 1, thinking: 0.07, slips: 0.07, annotates: true };
    pub const ALL: [Self; 3] = [
        Self::TIDY,
        Self::HUMAN,
        Self { name: "human, unannotated", annotates: false, ..Self::HUMAN },
    ];
}

/// An order that came out wrong, and is yet to be put right.
struct Slip {
    actors: Vec<Name>,
    meant: Wish,
    due: u32,
}

/// An order as it reaches the game.
struct Input {
    actor: Name,
    order: Call,
    goal: Call,
}

struct Demonstrator<'a> {
    style: &'a Style,
    random: ChaCha8Rng,
    orders: Orders,
    /// For each actor that needs an order, when the demonstrator will have reacted to that.
    due: BTreeMap<Name, u32>,
    slip: Option<Slip>,
    busy_until: u32,
}

/// Plays the level to its end.
pub fn demonstrate(simulation: &mut Simulation<'_>, style: &Style) -> Trace {
    let (game, seed) = (simulation.game, simulation.world.seed);
    let root = game.root_goal().expect("the game has a root goal");
    let mut demonstrator = Demonstrator::new(style, seed);
    let mut trace = Trace::new(format!("level {seed}"), &game.name);
    let mut next_id = 0;
    while !simulation.is_over() {
        let tick = simulation.observe();
        demonstrator.take_in(&tick);
        let mut actions = Vec::new();
        while let Some(inputs) = demonstrator.next_order(simulation) {
            for Input { actor, order, goal } in inputs {
                let mut shown =
                    ShownAction::new(ActionId(next_id), game.action_for(&actor, &order));
                next_id += 1;
                // A slip gets the goal that was meant, as when an author drags over a stretch of the timeline.
                if style.annotates {
                    shown.annotate(root.clone(), Status::Authored);
                    shown.annotate(goal, Status::Authored);
                }
                actions.push(shown);
                simulation.issue(&actor, order);
            }
        }
        trace.entries.push(Entry { tick, actions, ..Entry::default() });
        simulation.advance();
    }
    trace.entries.push(Entry { tick: simulation.observe(), ..Entry::default() });
    trace
}

impl<'a> Demonstrator<'a> {
    fn new(style: &'a Style, seed: u64) -> Self {
        // Not the level's own sequence of draws.
        let mut random = ChaCha8Rng::seed_from_u64(!seed);
        let busy_until = if style.thinking > 0.0 { random.random_range(THINKING) } else { 0 };
        Self {
            style,
            random,
            orders: Orders::default(),
            due: BTreeMap::new(),
            slip: None,
            busy_until,
        }
    }

    fn take_in(&mut self, tick: &Tick) {
        for ended in &tick.ended {
            if !self.slip.as_ref().is_some_and(|slip| slip.actors.contains(&ended.actor)) {
                self.orders.under_way.remove(&ended.actor);
            }
        }
        self.orders.under_way.retain(|actor, _| tick.state.entity(actor).is_some());
    }

    /// The next order to give in this tick, for each actor that gets it.
    fn next_order(&mut self, simulation: &Simulation<'_>) -> Option<Vec<Input>> {
        let (world, now) = (&simulation.world, simulation.world.time);
        let wishes = self.notice_wishes(simulation);
        if let Some(slip) = self.slip.take_if(|slip| slip.due <= now) {
            return Some(self.give(world, slip.actors, &slip.meant.order, &slip.meant.goal));
        }
        if self.slip.is_some() || now < self.busy_until {
            return None;
        }
        let (first, wish) = wishes
            .iter()
            .filter(|(id, _)| self.due[id] <= now)
            .min_by_key(|(id, _)| self.due[id])?;
        let mut actors = Vec::new();
        for (actor, own) in &wishes {
            if actor == first || (wish.is_for_group && own == wish) {
                self.orders.under_way.insert(actor.clone(), wish.order.clone());
                self.orders.given.insert((actor.clone(), wish.order.name.clone()));
                self.due.remove(actor);
                actors.push(actor.clone());
            }
        }
        let slips = self.random.random_bool(self.style.slips);
        let wrong = if slips { self.wrong_order(world, first, &wish.order) } else { None };
        if wrong.is_some() {
            self.slip =
                Some(Slip { actors: actors.clone(), meant: wish.clone(), due: now + self.lag() });
        }
        Some(self.give(world, actors, wrong.as_ref().unwrap_or(&wish.order), &wish.goal))
    }

    /// What the teacher wants now. A wish that lapses before the demonstrator has reacted is forgotten.
    fn notice_wishes(&mut self, simulation: &Simulation<'_>) -> Vec<(Name, Wish)> {
        let world = &simulation.world;
        let mut wishes = Vec::new();
        for actor in world.entities.iter().filter(|entity| entity.flag("mine")) {
            let Some(wish) = simulation.rules.wish(world, actor, &self.orders) else {
                self.due.remove(&actor.id);
                continue;
            };
            if !self.due.contains_key(&actor.id) {
                let due = world.time + self.lag();
                self.due.insert(actor.id.clone(), due);
            }
            wishes.push((actor.id.clone(), wish));
        }
        wishes
    }

    fn give(
        &mut self,
        world: &World,
        mut actors: Vec<Name>,
        order: &Call,
        goal: &Call,
    ) -> Vec<Input> {
        self.busy_until = world.time + self.style.gap;
        if self.random.random_bool(self.style.thinking) {
            self.busy_until += self.random.random_range(THINKING);
        }
        // A slip may be put right after its actor or its target has gone.
        let is_present = |id: &Name| world.get(id).is_some();
        if !order.args.iter().filter_map(|arg| arg.as_text()).all(is_present) {
            self.orders.under_way.retain(|actor, _| !actors.contains(actor));
            return Vec::new();
        }
        actors.retain(is_present);
        actors.shuffle(&mut self.random);
        actors
            .into_iter()
            .map(|actor| Input { actor, order: order.clone(), goal: goal.clone() })
            .collect()
    }

    /// Another of the actor's actions on the same target, or the same action on another of the target's kind.
    fn wrong_order(&mut self, world: &World, actor: &Name, meant: &Call) -> Option<Call> {
        let target = world.get(meant.args.first()?.as_text()?)?;
        let mut choices = Vec::new();
        if self.random.random_bool(WRONG_ACTIONS) {
            let others = self
                .orders
                .given
                .iter()
                .filter(|(id, action)| id == actor && *action != meant.name);
            choices.extend(others.map(|(_, action)| call_on(action.as_str(), target)));
        }
        if choices.is_empty() {
            let others =
                world.of_kind(target.kind.as_str()).filter(|other: &&Entity| other.id != target.id);
            choices.extend(others.map(|other| call_on(meant.name.as_str(), other)));
        }
        choices.shuffle(&mut self.random);
        choices.pop()
    }

    fn lag(&mut self) -> u32 {
        self.random.random_range(self.style.lag.clone())
    }
}
