//! A team with a shared stock, things that are kept up to a number, and lasting work that is shared out.
//!
//! A yard launches boats, and a keeper moors buoys on reefs. Storms take both, and tear nets. Only four boats have a
//! licence, a shoal feeds one boat, and the catch is halved without two buoys. The score is the coins at the end.

use playact::internal::game::{Call, Entity};

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call, call_on},
    world::{Attributes, World, cell},
};

const BOATS: usize = 4;
const BUOYS: usize = 2;
// As the game file has them.
const BOAT_PRICE: f64 = 6.0;
const BUOY_PRICE: f64 = 10.0;
const LAUNCH_TICKS: u32 = 15;
const WORK_TICKS: u32 = 6;
const TICKS_A_COIN: u32 = 7;

pub struct Fishery;

impl Rules for Fishery {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "fishery",
            "actions": [
                {"name": "Launch", "cost": {"global": "coins", "amount": "6"}},
                {"name": "Moor", "params": [{"name": "reef", "type": "entity"}],
                    "cost": {"global": "coins", "amount": "10"}},
                {"name": "Fish", "params": [{"name": "shoal", "type": "entity"}]},
                {"name": "Mend", "params": [{"name": "quay", "type": "entity"}]}
            ],
            "goals": [
                {"name": "Prosper", "ongoing": true},
                {"name": "HaveBoats", "params": [{"name": "n", "type": "number"}], "success": "count(boat) >= n"},
                {"name": "HaveBuoys", "params": [{"name": "n", "type": "number"}], "success": "count(buoy) >= n"},
                {"name": "Earn", "ongoing": true},
                {"name": "Repair", "success": "actor.torn == false"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        "
behavior Prosper() as a team
  interrupt if actor.torn: Mend(nearest quay) by each boat
  repeat if count(boat) < 4: Launch() by each yard
  repeat if count(buoy) < 2: Moor(nearest reef where not marked) by each keeper
  repeat Fish(nearest shoal where claimed(it) == 0) by each boat
"
    }

    fn level(&self, seed: u64, size: Size) -> World {
        let mut world = World::new(seed, size.pick(20, 30));
        world.globals.set("coins", 12);
        world.globals.set("landed", 0);
        for _ in 0..size.pick(7, 12) {
            world.spawn("shoal");
            world.spawn("reef").set("marked", false);
        }
        for _ in 0..size.pick(2, 4) {
            world.spawn("quay");
        }
        let harbour = world.random_cell();
        world.spawn_actor("yard", harbour);
        world.spawn_actor("keeper", harbour);
        world.spawn_actor("boat", harbour).set("torn", false);
        world
    }

    fn duration(&self, size: Size) -> u32 {
        size.pick(500, 900)
    }

    fn score(&self, world: &World) -> f64 {
        world.globals.number("coins")
    }

    fn work(
        &self,
        world: &mut World,
        &Work { actor, action, target, ticks }: &Work<'_>,
    ) -> Progress {
        match (actor.kind.as_str(), action, target.kind.as_str()) {
            ("boat", "Fish", "shoal") => {
                fish(world, actor, ticks);
                return Progress::Working;
            }
            ("yard", "Launch", _) if ticks < LAUNCH_TICKS => return Progress::Working,
            _ if ticks < WORK_TICKS => return Progress::Working,
            ("yard", "Launch", _) => world.spawn_actor("boat", cell(actor)).set("torn", false),
            ("keeper", "Moor", "reef") if !target.flag("marked") => {
                world.set(&target.id, "marked", true);
                world.spawn_at("buoy", cell(target)).attributes.set("reef", target.id.clone());
            }
            ("boat", "Mend", "quay") => world.set(&actor.id, "torn", false),
            _ => return Progress::Failed,
        }
        Progress::Done
    }

    fn advance(&self, world: &mut World) {
        // The last boats are spared, since a fishery without boats or coins could not recover.
        if world.chance(1.0 / 120.0)
            && let Some(boat) = world.random_id("boat")
            && world.count("boat") > 2
        {
            world.remove(&boat);
        }
        if world.chance(1.0 / 160.0)
            && let Some(buoy) = world.random_id("buoy")
            && let Some(reef) = world.get(&buoy).and_then(|buoy| buoy.text("reef")).cloned()
        {
            world.set(&reef, "marked", false);
            world.remove(&buoy);
        }
        if world.chance(1.0 / 70.0)
            && let Some(boat) = world.random_id("boat")
        {
            world.set(&boat, "torn", true);
        }
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if actor.flag("torn") && !orders.is_doing(actor, "Mend") {
            return Some(Wish::new(call_on("Mend", world.nearest("quay", actor)?), call("Repair")));
        }
        if !orders.is_idle(actor) {
            return None;
        }
        let coins = world.globals.number("coins");
        let have = |goal: &str, number: usize| Call::new(goal, vec![(number as f64).into()]);
        match actor.kind.as_str() {
            "yard" if world.count("boat") < BOATS && coins >= BOAT_PRICE => {
                Some(Wish::new(call("Launch"), have("HaveBoats", BOATS)))
            }
            "keeper" if world.count("buoy") < BUOYS && coins >= BUOY_PRICE => {
                let reef = world.nearest_where("reef", actor, |reef| !reef.flag("marked"))?;
                Some(Wish::new(call_on("Moor", reef), have("HaveBuoys", BUOYS)))
            }
            "boat" => {
                let shoal =
                    world.nearest_where("shoal", actor, |shoal| !orders.is_claimed(shoal))?;
                Some(Wish::new(call_on("Fish", shoal), call("Earn")))
            }
            _ => None,
        }
    }
}

fn fish(world: &mut World, boat: &Entity, ticks: u32) {
    let mut licensed = world.of_kind("boat").take(BOATS);
    let has_shoal =
        licensed.find(|other| cell(other) == cell(boat)).is_some_and(|first| first.id == boat.id);
    drop(licensed);
    let period = if world.count("buoy") >= BUOYS { TICKS_A_COIN } else { 2 * TICKS_A_COIN };
    if has_shoal && !boat.flag("torn") && ticks.is_multiple_of(period) {
        world.add_global("coins", 1.0);
        world.add_global("landed", 1.0);
    }
}
