//! Choices that are only a tendency over several attributes.
//!
//! A buyer takes one lot of wool from each sale, and scores what it is worth above an average lot. The teacher
//! misjudges each lot a little, so no rule gives all of its choices.

use playact::internal::game::Entity;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call_on},
    world::{Attributes, World},
};

const AVERAGE_WORTH: f64 = 12.0;
/// The most by which the teacher misjudges a lot.
const MISJUDGEMENT: f64 = 2.0;
const BUY_TICKS: u32 = 7;

pub struct Auction;

impl Rules for Auction {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "auction",
            "actions": [{"name": "Buy", "params": [{"name": "lot", "type": "entity"}]}],
            "goals": [
                {"name": "Trade", "ongoing": true},
                {"name": "Acquire", "params": [{"name": "wool", "type": "entity"}], "success": "wool.bought"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        "
behavior Trade()
  repeat Buy(lot with the greatest (weight + fineness + bonus(washed, 4)) where not bought)
"
    }

    fn level(&self, seed: u64, size: Size) -> World {
        let mut world = World::new(seed, size.pick(12, 16));
        world.globals.set("sale", 0);
        let start = world.random_cell();
        world.spawn_actor("buyer", start);
        open_sale(&mut world, size.pick(6, 10));
        world
    }

    fn duration(&self, size: Size) -> u32 {
        size.pick(400, 1000)
    }

    fn work(&self, world: &mut World, &Work { target, ticks, .. }: &Work<'_>) -> Progress {
        if ticks < BUY_TICKS {
            return Progress::Working;
        }
        if target.kind.as_str() != "lot" || target.flag("bought") {
            return Progress::Failed;
        }
        world.score += worth(target) - AVERAGE_WORTH;
        // The lot that was bought stays through the next sale, so that its goal is seen to be met.
        let lots = world.of_kind("lot").filter(|lot| !lot.flag("bought")).count();
        world.entities.retain(|entity| entity.kind.as_str() != "lot" || entity.id == target.id);
        world.set(&target.id, "bought", true);
        open_sale(world, lots);
        Progress::Done
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if !orders.is_idle(actor) {
            return None;
        }
        // The teacher's opinion of a lot stays the same throughout a sale.
        let mut random =
            ChaCha8Rng::seed_from_u64((world.seed << 32) + world.globals.number("sale") as u64);
        let lots = world.of_kind("lot").filter(|lot| !lot.flag("bought"));
        let opinions =
            lots.map(|lot| (lot, worth(lot) + random.random_range(-MISJUDGEMENT..MISJUDGEMENT)));
        let (lot, _) = opinions.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Wish::new(call_on("Buy", lot), call_on("Acquire", lot)))
    }
}

fn worth(lot: &Entity) -> f64 {
    lot.number("weight") + lot.number("fineness") + if lot.flag("washed") { 4.0 } else { 0.0 }
}

fn open_sale(world: &mut World, lots: usize) {
    world.add_global("sale", 1.0);
    for _ in 0..lots {
        let numbers =
            ["weight", "fineness", "age"].map(|name| (name, world.random.random_range(1..=9)));
        let flags = ["washed", "dyed"].map(|name| (name, world.chance(0.5)));
        let lot = world.spawn("lot");
        for (name, number) in numbers {
            lot.set(name, number);
        }
        for (name, flag) in flags {
            lot.set(name, flag);
        }
        lot.set("bought", false);
    }
}
