//! A procedure with a conditional step, and a need that calls its actor away.
//!
//! A diver lifts wrecks onto rafts, and must first cut free those that are tangled. Running out of air ends the dive.

use playact::internal::game::{Entity, Value};

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call, call_on},
    world::{Attributes, World},
};

const FULL_AIR: f64 = 180.0;
const LOW_AIR: f64 = 60.0;
const WORK_TICKS: u32 = 6;

pub struct Diver;

impl Rules for Diver {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "diver",
            "actions": [
                {"name": "Cut", "params": [{"name": "wreck", "type": "entity"}]},
                {"name": "Lift", "params": [{"name": "wreck", "type": "entity"}]},
                {"name": "Stow", "params": [{"name": "raft", "type": "entity"}]},
                {"name": "Breathe", "params": [{"name": "bell", "type": "entity"}]}
            ],
            "goals": [
                {"name": "Dive", "success": "all(w in wreck: w.stowed)"},
                {"name": "Salvage", "params": [{"name": "find", "type": "entity"}], "success": "find.stowed"},
                {"name": "Refill", "success": "actor.air >= 170"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        "
behavior Dive()
  interrupt if actor.air < 60: Breathe(nearest bell)
  repeat Salvage(nearest wreck where not stowed)

behavior Salvage(find)
  if find.tangled: Cut(find)
  Lift(find)
  Stow(nearest raft)
"
    }

    fn level(&self, seed: u64, size: Size) -> World {
        let mut world = World::new(seed, size.pick(24, 36));
        world.globals.set("salvaged", 0);
        for _ in 0..size.pick(8, 30) {
            let (is_tangled, is_rusty) = (world.chance(0.4), world.chance(0.5));
            let wreck = world.spawn("wreck");
            wreck.set("tangled", is_tangled);
            wreck.set("rusty", is_rusty);
            wreck.set("stowed", false);
        }
        for _ in 0..size.pick(3, 6) {
            world.spawn("raft");
            world.spawn("bell");
        }
        let start = world.random_cell();
        let diver = world.spawn_actor("diver", start);
        diver.set("air", FULL_AIR);
        diver.set("holding", Value::Null);
        world
    }

    fn duration(&self, _size: Size) -> u32 {
        900
    }

    fn is_over(&self, world: &World) -> bool {
        world.of_kind("wreck").all(|wreck| wreck.flag("stowed"))
            || world.of_kind("diver").any(|diver| diver.number("air") <= 0.0)
    }

    fn work(
        &self,
        world: &mut World,
        &Work { actor, action, target, ticks }: &Work<'_>,
    ) -> Progress {
        if ticks < WORK_TICKS {
            return Progress::Working;
        }
        match (action, target.kind.as_str(), actor.text("holding")) {
            ("Cut", "wreck", _) if target.flag("tangled") => {
                world.set(&target.id, "tangled", false)
            }
            ("Lift", "wreck", None) if !target.flag("tangled") && !target.flag("stowed") => {
                world.set(&actor.id, "holding", target.id.clone());
            }
            ("Stow", "raft", Some(wreck)) => {
                world.set(wreck, "stowed", true);
                world.set(&actor.id, "holding", Value::Null);
                world.add_global("salvaged", 1.0);
                world.score += 1.0;
            }
            ("Breathe", "bell", _) => world.set(&actor.id, "air", FULL_AIR),
            _ => return Progress::Failed,
        }
        Progress::Done
    }

    fn advance(&self, world: &mut World) {
        for diver in world.ids("diver") {
            world.add(&diver, "air", -1.0);
        }
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if actor.number("air") < LOW_AIR && !orders.is_doing(actor, "Breathe") {
            return Some(Wish::new(
                call_on("Breathe", world.nearest("bell", actor)?),
                call("Refill"),
            ));
        }
        if !orders.is_idle(actor) {
            return None;
        }
        if let Some(held) = actor.text("holding").and_then(|id| world.get(id)) {
            return Some(Wish::new(
                call_on("Stow", world.nearest("raft", actor)?),
                call_on("Salvage", held),
            ));
        }
        let wreck = world.nearest_where("wreck", actor, |wreck| !wreck.flag("stowed"))?;
        let action = if wreck.flag("tangled") { "Cut" } else { "Lift" };
        Some(Wish::new(call_on(action, wreck), call_on("Salvage", wreck)))
    }
}
