//! Corrections of when something is done, and of doing it at all.

use super::*;

fn garden() -> Rules {
    Rules::new()
        .action("Water(plant)", "plant.thirst = 0")
        .action("Ring()", "")
        .action("Enter(gate)", "")
        .ongoing("Garden()")
}

/// Each plant's thirst grows by one a tick, and `tend` says what is done at each.
fn grow(world: &mut World, ticks: usize, mut tend: impl FnMut(&mut World, f64)) {
    for _ in 0..ticks {
        let thirst = world
            .state()
            .entity(&"fern".into())
            .unwrap()
            .attributes
            .get("thirst")
            .unwrap()
            .as_number()
            .unwrap();
        world.set("fern", "thirst", thirst + 1.0);
        tend(world, thirst + 1.0);
        world.pass(1);
    }
}

fn bed() -> World {
    garden().world("ann gardener @0,0 mine; fern plant @1,1 thirst=0")
}

fn waters_at(limit: f64, goals: &'static [&'static str]) -> impl Fn(&mut World, f64) {
    move |world, thirst| {
        if thirst >= limit {
            world.order("ann: Water(fern)", goals);
        }
    }
}

/// The thirsts at which a library waters.
fn watering(course: &Course) -> Vec<u32> {
    let waters = |thirst: &u32| {
        let world =
            garden().world(&format!("bo gardener @4,4 mine; rose plant @0,3 thirst={thirst}"));
        !course.run(world).pass(1).log.is_empty()
    };
    (0..30).filter(waters).collect()
}

fn taught_to_water_at(limit: f64) -> Course {
    let mut world = bed();
    grow(&mut world, 6 * limit as usize, waters_at(limit, &["Garden()"]));
    let course = Course::new(garden(), vec![world.trace("bed")]);
    assert_eq!(watering(&course)[0], limit as u32);
    course
}

#[test]
fn acting_sooner_moves_the_limit() {
    let mut course = taught_to_water_at(12.0);
    course.take_over(bed(), "ann", |world| grow(world, 8, waters_at(6.0, &[])));
    assert_eq!(watering(course.reads(&["thirst >= 6"])), Vec::from_iter(6..30));
}

#[test]
fn acting_later_moves_the_limit() {
    let mut course = taught_to_water_at(8.0);
    course.take_over(bed(), "ann", |world| grow(world, 22, waters_at(20.0, &[])));
    let watering = watering(&course);
    assert!((17..=20).contains(&watering[0]) && watering.ends_with(&[28, 29]), "{watering:?}");
}

#[test]
fn doing_nothing_is_a_lesson() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3"]), 3, "bo", |world| _ = world.pass(3));
    course
        .reads(&["not fragile"])
        .does(round(&["fragile weight=7", "weight=1"]), "PickUp(b) Drop(hub)");
}

#[test]
fn a_step_is_put_off_until_what_the_author_waited_for() {
    let rules = || garden().goal("Visit()", "");
    let level =
        |open: &str| rules().world(&format!("ann gardener @0,0 mine; door gate @0,1 {open}"));
    let mut shown = level("open");
    shown.perform("ann: Ring()", &["Visit()"]).perform("ann: Enter(door)", &["Visit()"]);
    let mut rules = rules();
    rules.game.goals.remove(0);
    let mut course = Course::new(rules, vec![shown.trace("visit")]);
    course.correct(level("!open"), 1, "ann", |world| {
        world.pass(7).set("door", "open", true);
        world.pass(1).perform("ann: Enter(door)", &[]);
    });
    let mut run = course.reads(&["when chosen.open: Enter("]).run(level("!open"));
    run.pass(15).world.set("door", "open", true);
    assert_eq!(run.pass(3).log, ["0 ann: Ring()", "15 ann: Enter(door)"]);
}

#[test]
fn a_rule_that_was_never_meant_is_taken_out() {
    let mut world = bed();
    for _ in 0..3 {
        grow(&mut world, 12, waters_at(12.0, &["Garden()"]));
        world.perform("ann: Ring()", &["Garden()"]);
    }
    let mut course = Course::new(garden(), vec![world.trace("bed")]);
    assert_mentions(&script::text(&course.library), &["Ring()"]);
    course.take_over(bed(), "ann", |world| grow(world, 60, waters_at(12.0, &[])));
    let script = script::text(&course.library);
    assert!(script.contains("Water(") && !script.contains("Ring()"), "{script}");
}
