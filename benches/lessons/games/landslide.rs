//! A party whose members each go to one place once, wait for each other there, and then act together.
//!
//! Volunteers turn up one by one to clear boulders. It takes three to shift one, and fewer who try are hurt and leave.
//! Each goes home after two boulders.

use playact::internal::game::Entity;

use crate::{
    rules::{Orders, Progress, Rules, Size, Wish, Work, call_on},
    world::{Attributes, World, cell},
};

const PARTY: usize = 3;
const BOULDERS_EACH: f64 = 2.0;
const PUSH_TICKS: u32 = 7;
/// One volunteer turns up at some time within each stretch of this many ticks.
const ARRIVAL_TICKS: u32 = 40;

pub struct Landslide;

impl Rules for Landslide {
    fn definition(&self) -> &'static str {
        r#"{
            "format": "playact-game/1",
            "name": "landslide",
            "actions": [
                {"name": "Go", "params": [{"name": "place", "type": "entity"}]},
                {"name": "Push", "params": [{"name": "boulder", "type": "entity"}]}
            ],
            "goals": [
                {"name": "ClearRoad", "success": "count(boulder) == 0"},
                {"name": "Muster", "params": [{"name": "camp", "type": "entity"}],
                    "precondition": "camp.kind == 'tent'", "success": "distance(actor, camp) < 1"},
                {"name": "Shift", "params": [{"name": "rock", "type": "entity"}],
                    "precondition": "rock.kind == 'boulder'", "success": "not exists(rock)"}
            ]
        }"#
    }

    fn script(&self) -> &'static str {
        r#"
behavior ClearRoad() as a team
  repeat if not ever("Go", actor): Go(any tent) by each volunteer
  repeat Push(nearest boulder) by each volunteer, in groups of 3
"#
    }

    fn level(&self, seed: u64, size: Size) -> World {
        let mut world = World::new(seed, size.pick(24, 36));
        world.globals.set("arrived", 0);
        world.spawn("tent");
        for _ in 0..size.pick(6, 20) {
            let is_mossy = world.chance(0.5);
            world.spawn("boulder").set("mossy", is_mossy);
        }
        world
    }

    fn duration(&self, _size: Size) -> u32 {
        1000
    }

    fn is_over(&self, world: &World) -> bool {
        world.count("boulder") == 0
    }

    fn work(
        &self,
        world: &mut World,
        &Work { actor, action, target, ticks }: &Work<'_>,
    ) -> Progress {
        if action == "Go" {
            return Progress::Done;
        }
        if ticks < PUSH_TICKS {
            return Progress::Working;
        }
        if target.kind.as_str() != "boulder" {
            return Progress::Failed;
        }
        // Both take effect at the end of the tick, so that it goes alike for all who push.
        if world.of_kind("volunteer").filter(|other| cell(other) == cell(target)).count() < PARTY {
            world.set(&actor.id, "hurt", true);
            return Progress::Failed;
        }
        world.set(&target.id, "cleared", true);
        world.add(&actor.id, "shifted", 1.0);
        Progress::Done
    }

    fn advance(&self, world: &mut World) {
        world.score +=
            world.of_kind("boulder").filter(|boulder| boulder.flag("cleared")).count() as f64;
        world.entities.retain(|it| {
            !it.flag("cleared") && !it.flag("hurt") && it.number("shifted") < BOULDERS_EACH
        });

        let is_due = world.globals.number("arrived") <= f64::from(world.time / ARRIVAL_TICKS);
        if is_due && world.chance(1.0 / f64::from(ARRIVAL_TICKS - world.time % ARRIVAL_TICKS)) {
            let start = world.random_cell();
            world.spawn_actor("volunteer", start).set("shifted", 0);
            world.add_global("arrived", 1.0);
        }
    }

    fn wish(&self, world: &World, actor: &Entity, orders: &Orders) -> Option<Wish> {
        if !orders.is_idle(actor) {
            return None;
        }
        if !orders.was_given(actor, "Go") {
            let tent = world.nearest("tent", actor)?;
            return Some(Wish::new(call_on("Go", tent), call_on("Muster", tent)));
        }
        let is_waiting = |it: &Entity| {
            orders.is_idle(it) && orders.was_given(it, "Go") && !orders.was_given(it, "Push")
        };
        if is_waiting(actor)
            && world.of_kind("volunteer").filter(|other| is_waiting(other)).count() < PARTY
        {
            return None;
        }
        let boulder = world.nearest("boulder", actor)?;
        Some(Wish {
            is_for_group: true,
            ..Wish::new(call_on("Push", boulder), call_on("Shift", boulder))
        })
    }
}
