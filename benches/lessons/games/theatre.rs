//! A job whose target is given by words in the globals.
//!
//! The stage calls for a kind of prop in a colour, and a runner fetches one. The right prop scores 1, and a wrong one
//! costs 1. Either way, a new prop comes into the store and the stage calls for the next.

use playact::internal::game::{Entity, Value};
use rand::RngExt;

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call_on},
    world::{Attributes, World},
};

const KINDS: [&str; 3] = ["hat", "mask", "cloak"];
const COLOURS: [&str; 5] = ["red", "green", "blue", "gold", "black"];
const WORK_TICKS: u32 = 6;

pub struct Theatre;

impl Rules for Theatre {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "theatre",
            "actions": [
                {"name": "Take", "params": [{"name": "prop", "type": "entity"}]},
                {"name": "Hand", "params": [{"name": "wing", "type": "entity"}]}
            ],
            "goals": [
                {"name": "RunShow", "ongoing": true},
                {"name": "Supply", "params": [{"name": "item", "type": "entity"}], "success": "not exists(item)"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        "
behavior RunShow()
  repeat Supply(nearest entity where kind == globals.wanted and colour == globals.shade)

behavior Supply(item)
  Take(item)
  Hand(nearest wing)
"
    }

    fn level(&self, seed: u64, size: Size) -> World {
        let mut world = World::new(seed, size.pick(20, 32));
        world.globals.set("scene", 0);
        for _ in 0..size.pick(14, 36) {
            add_prop(&mut world, size.pick(3, COLOURS.len()));
        }
        for _ in 0..size.pick(2, 3) {
            world.spawn("wing");
        }
        let start = world.random_cell();
        world.spawn_actor("runner", start).set("holding", Value::Null);
        call_for_prop(&mut world);
        world
    }

    fn duration(&self, size: Size) -> u32 {
        size.pick(400, 1000)
    }

    fn work(
        &self,
        world: &mut World,
        &Work { actor, action, target, ticks }: &Work<'_>,
    ) -> Progress {
        if ticks < WORK_TICKS {
            return Progress::Working;
        }
        let held = actor.text("holding").and_then(|id| world.get(id)).cloned();
        match (action, held) {
            ("Take", _) if is_prop(target) => world.set(&actor.id, "holding", target.id.clone()),
            ("Hand", Some(prop)) if target.kind.as_str() == "wing" => {
                world.score += if is_wanted(world, &prop) { 1.0 } else { -1.0 };
                world.remove(&prop.id);
                world.set(&actor.id, "holding", Value::Null);
                add_prop(world, COLOURS.len());
                call_for_prop(world);
            }
            _ => return Progress::Failed,
        }
        Progress::Done
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if !orders.is_idle(actor) {
            return None;
        }
        let held = actor.text("holding").and_then(|id| world.get(id));
        if let Some(prop) = held.filter(|prop| is_wanted(world, prop)) {
            return Some(Wish::new(
                call_on("Hand", world.nearest("wing", actor)?),
                call_on("Supply", prop),
            ));
        }
        let prop = world.nearest_where(world.globals.text("wanted")?.as_str(), actor, |prop| {
            is_wanted(world, prop)
        })?;
        Some(Wish::new(call_on("Take", prop), call_on("Supply", prop)))
    }
}

fn is_prop(entity: &Entity) -> bool {
    KINDS.contains(&entity.kind.as_str())
}

fn is_wanted(world: &World, prop: &Entity) -> bool {
    world.globals.text("wanted") == Some(&prop.kind)
        && world.globals.text("shade") == prop.text("colour")
}

/// In one of the first so many colours.
fn add_prop(world: &mut World, colours: usize) {
    let kind = KINDS[world.random.random_range(0..KINDS.len())];
    let (colour, is_worn) = (COLOURS[world.random.random_range(0..colours)], world.chance(0.5));
    let prop = world.spawn(kind);
    prop.set("colour", colour);
    prop.set("worn", is_worn);
}

/// Always for something that the store has.
fn call_for_prop(world: &mut World) {
    let props: Vec<&Entity> = world.entities.iter().filter(|entity| is_prop(entity)).collect();
    let prop = props[world.random.random_range(0..props.len())];
    world.globals.set("wanted", prop.kind.clone());
    world.globals.set("shade", prop.text("colour").cloned());
    world.add_global("scene", 1.0);
}
