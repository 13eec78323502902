//! Guards who go for a moving target only when it is near, where near is in proportion to the level's size.
//!
//! Dogs lie at their kennels while foxes cross the pasture. Each fox that is caught scores 1. One that is chased from
//! too far away has time to bolt with a hen, which costs 1.

use playact::internal::game::{Entity, Metric};
use rand::RngExt;

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call, call_on},
    world::{Attributes, World, cell},
};

/// Shares of the level's size.
const NEAR: f64 = 0.2;
const TOO_FAR: f64 = 0.3;
/// A fox takes this many ticks for a step, and a dog takes one.
const FOX_TICKS: u32 = 3;

pub struct Pasture;

impl Rules for Pasture {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "pasture",
            "actions": [
                {"name": "Chase", "params": [{"name": "fox", "type": "entity"}]},
                {"name": "Return", "params": [{"name": "kennel", "type": "entity"}]}
            ],
            "goals": [
                {"name": "Guard", "ongoing": true},
                {"name": "Catch", "params": [{"name": "prey", "type": "entity"}], "success": "not exists(prey)"},
                {"name": "BeHome", "success": "distance(actor, actor.home) < 1"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        "
behavior Guard() as a team
  interrupt if distance(actor, chosen) <= globals.size * 0.2: Chase(nearest fox) by each dog
  repeat if distance(actor, actor.home) > 0: Return(actor.home) by each dog
"
    }

    fn level(&self, seed: u64, size: Size) -> World {
        // Each set of three demonstrations has three sizes, or nothing could tell a share from a constant.
        let side = size.pick(30, 90) + 10 * (seed % 3) as i32;
        let mut world = World::new(seed, side);
        world.globals.set("size", side);
        world.globals.set("caught", 0);
        for half in 0..2 {
            let at = [side * (1 + 2 * half) / 4, world.random.random_range(side / 5..side * 4 / 5)];
            let kennel = world.spawn_at("kennel", at).id.clone();
            world.spawn_actor("dog", at).set("home", kennel);
        }
        world
    }

    fn duration(&self, size: Size) -> u32 {
        size.pick(600, 1200)
    }

    fn begin(&self, world: &mut World, actor: &Entity, action: &str, target: &Entity) {
        if action == "Chase"
            && target.kind.as_str() == "fox"
            && share_apart(world, actor, target) > TOO_FAR
        {
            world.set(&target.id, "bolts", true);
        }
    }

    fn work(&self, world: &mut World, &Work { action, target, .. }: &Work<'_>) -> Progress {
        match (action, target.kind.as_str()) {
            ("Return", _) => {}
            ("Chase", "fox") => {
                world.remove(&target.id);
                world.add_global("caught", 1.0);
                world.score += 1.0;
            }
            _ => return Progress::Failed,
        }
        Progress::Done
    }

    fn advance(&self, world: &mut World) {
        let last = world.side - 1;
        if world.time.is_multiple_of(FOX_TICKS) {
            let foxes: Vec<Entity> = world.of_kind("fox").cloned().collect();
            for fox in foxes {
                let far_edge = if fox.flag("southward") { last } else { 0 };
                if cell(&fox)[1] == far_edge {
                    world.remove(&fox.id);
                }
                world.step(&fox.id, [cell(&fox)[0], far_edge]);
            }
        }
        world.score -= world.of_kind("fox").filter(|fox| fox.flag("bolts")).count() as f64;
        world.entities.retain(|entity| !entity.flag("bolts"));
        if world.chance(1.0 / 35.0) {
            let ([x, _], is_southward) = (world.random_cell(), world.chance(0.5));
            world
                .spawn_at("fox", [x, if is_southward { 0 } else { last }])
                .attributes
                .set("southward", is_southward);
        }
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if orders.is_doing(actor, "Chase") {
            return None;
        }
        if let Some(fox) =
            world.nearest("fox", actor).filter(|fox| share_apart(world, actor, fox) <= NEAR)
        {
            return Some(Wish::new(call_on("Chase", fox), call_on("Catch", fox)));
        }
        let home = world.get(actor.text("home")?)?;
        (orders.is_idle(actor) && cell(actor) != cell(home))
            .then(|| Wish::new(call_on("Return", home), call("BeHome")))
    }
}

/// The straight distance, as a share of the level's size.
fn share_apart(world: &World, a: &Entity, b: &Entity) -> f64 {
    Metric::Straight.between(a.position.unwrap_or_default(), b.position.unwrap_or_default())
        / f64::from(world.side)
}
