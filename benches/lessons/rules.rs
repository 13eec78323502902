//! What a game has to say about itself, and what its teacher sees and wants.

use std::collections::{BTreeMap, BTreeSet};

use playact::internal::game::{Call, Entity, Name};

use super::world::World;

/// Demonstrations are given on small levels, and libraries are tested on large ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Large,
}

impl Size {
    pub fn pick<T>(self, small: T, large: T) -> T {
        if self == Self::Small { small } else { large }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Working,
    Done,
    Failed,
}

/// One tick of an action whose actor has reached its target.
pub struct Work<'a> {
    pub actor: &'a Entity,
    pub action: &'a str,
    /// The actor itself, for an action without a parameter.
    pub target: &'a Entity,
    /// How long the actor has been there, with this tick.
    pub ticks: u32,
}

/// A game in which each action has at most one parameter: an entity to which the actor walks first.
pub trait Rules {
    /// The game file.
    fn definition(&self) -> &'static str;

    /// The teacher's plan in the script language, which shows that the language can say it.
    fn script(&self) -> &'static str;

    fn level(&self, seed: u64, size: Size) -> World;

    /// How many ticks a level lasts at most.
    fn duration(&self, size: Size) -> u32;

    fn is_over(&self, _world: &World) -> bool {
        false
    }

    fn score(&self, world: &World) -> f64 {
        world.score
    }

    /// What follows from an order at the moment when it is given.
    fn begin(&self, _world: &mut World, _actor: &Entity, _action: &str, _target: &Entity) {}

    fn work(&self, world: &mut World, work: &Work<'_>) -> Progress;

    /// What happens by itself in each tick.
    fn advance(&self, _world: &mut World) {}

    /// The teacher: a new order for this actor, or `None` to leave it as it is.
    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish>;
}

/// An order that the teacher wants given.
#[derive(Clone, PartialEq)]
pub struct Wish {
    pub order: Call,
    /// The goal that it serves beneath the game's root goal.
    pub goal: Call,
    /// All actors for whom the teacher has this wish get it in one tick.
    pub is_for_group: bool,
}

impl Wish {
    pub fn new(order: Call, goal: Call) -> Self {
        Self { order, goal, is_for_group: false }
    }
}

/// An action or a goal with one entity as its argument.
pub fn call_on(name: &str, entity: &Entity) -> Call {
    Call::new(name, vec![entity.id.clone().into()])
}

/// An action or a goal without arguments.
pub fn call(name: &str) -> Call {
    Call::new(name, Vec::new())
}

/// The orders as the teacher meant them, whatever slips were made in giving them.
#[derive(Default)]
pub struct Orders {
    /// By actor.
    pub under_way: BTreeMap<Name, Call>,
    /// Each actor with the name of each action that it was ever given.
    pub given: BTreeSet<(Name, Name)>,
}

impl Orders {
    pub fn is_idle(&self, actor: &Entity) -> bool {
        !self.under_way.contains_key(&actor.id)
    }

    pub fn is_doing(&self, actor: &Entity, action: &str) -> bool {
        self.under_way.get(&actor.id).is_some_and(|order| order.name.as_str() == action)
    }

    pub fn was_given(&self, actor: &Entity, action: &str) -> bool {
        self.given.contains(&(actor.id.clone(), action.into()))
    }

    pub fn is_claimed(&self, target: &Entity) -> bool {
        self.under_way.values().any(|order| order.mentions(&target.id))
    }
}
