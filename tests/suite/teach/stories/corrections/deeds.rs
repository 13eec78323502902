//! Corrections of what is done.

use std::{collections::BTreeSet, sync::atomic::AtomicBool};

use playact::internal::{
    game::workers::Sequential,
    learn::{Options, Settings, learn, learn_with},
};

use super::*;

fn wraps(world: &mut World) {
    world.perform("bo: Wrap(desk)", &[]).perform("bo: Drop(hub)", &[]);
}

const WRAPPING_B: &str = "PickUp(a) Drop(hub) PickUp(b) Wrap(desk) Drop(hub) PickUp(c) Drop(hub)";

fn fresh_round() -> World {
    round(&["weight=9", "fragile weight=7", "urgent weight=1"])
}

#[test]
fn a_missing_step_is_added_though_the_demonstrations_did_without_it() {
    let mut course = Course::careless();
    course.does(round(&["fragile"]), "PickUp(a) Drop(hub)");
    course.correct(round(&["weight=2", "fragile weight=3", "weight=1"]), 4, "bo", wraps);
    course.reads(&["if item.fragile: Wrap(", "corrected in fix-9"]).does(fresh_round(), WRAPPING_B);
}

#[test]
fn the_wrong_action_may_have_begun_and_the_author_may_be_slow() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3", "weight=1"]), 5, "bo", |world| {
        world.perform("bo: Wrap(desk)", &[]).pass(2).perform("bo: Drop(hub)", &[]).pass(2);
    });
    course.reads(&["if item.fragile: Wrap("]).does(fresh_round(), WRAPPING_B);
}

#[test]
fn a_correction_needs_no_lead_up() {
    let mut world = round(&["weight=2 delivered", "fragile weight=3 holder=bo", "weight=1"]);
    world.set("bo", "holding", "b");
    world.set("c", "delivered", true);
    Course::careless().take_over(world, "bo", wraps).does(fresh_round(), WRAPPING_B);
}

#[test]
fn several_steps_are_added_in_their_order() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3", "weight=1"]), 4, "bo", |world| {
        wraps(world.perform("bo: Stamp(b)", &[]));
    });
    course.does(
        round(&["weight=9", "fragile weight=7"]),
        "PickUp(a) Drop(hub) PickUp(b) Stamp(b) Wrap(desk) Drop(hub)",
    );
}

#[test]
fn a_second_correction_widens_the_first() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3"]), 4, "bo", wraps);
    course.correct(round(&["weight=2", "urgent weight=3"]), 4, "bo", wraps);
    let run = &mut course.run(round(&["urgent weight=7", "fragile weight=1"]));
    assert_eq!(run.pass(12).log.iter().filter(|line| line.contains("Wrap")).count(), 2);
}

#[test]
fn a_newer_correction_wins_over_an_older() {
    let mut course = Course::careless();
    let level = || round(&["weight=2", "fragile weight=3", "weight=1"]);
    course.correct(level(), 4, "bo", wraps);
    course.correct(level(), 4, "bo", |world| _ = world.perform("bo: Drop(hub)", &[]));
    course.does(round(&["fragile weight=7"]), "PickUp(a) Drop(hub)");
    course.correct(level(), 4, "bo", wraps).does(fresh_round(), WRAPPING_B);
}

#[test]
fn a_newer_correction_can_make_an_exception_to_an_older() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3"]), 4, "bo", wraps);
    course.correct(round(&["weight=2", "fragile urgent weight=3"]), 4, "bo", |world| {
        _ = world.perform("bo: Drop(hub)", &[])
    });
    course.does(
        round(&["fragile urgent weight=7", "fragile weight=1"]),
        "PickUp(a) Drop(hub) PickUp(b) Wrap(desk) Drop(hub)",
    );
}

#[test]
fn something_never_seen_gets_a_rule_and_a_declared_goal_its_behavior() {
    for (goals, words) in [(&[][..], "Shoo("), (&["Calm(rex)"], "behavior Calm(beast)")] {
        let mut course = Course::careless();
        let mut run = course.run(round(&["weight=2", "weight=3", "weight=1"]));
        run.pass(2).world.add("rex dog @3,3 !tame");
        course.take_over(run.world, "bo", |world| {
            world
                .perform("bo: Shoo(rex)", goals)
                .perform("bo: Drop(hub)", &[])
                .perform("bo: PickUp(b)", &[]);
        });
        let mut run = course.reads(&[words]).run(round(&["weight=5", "weight=1"]));
        run.pass(5).world.add("fido dog @7,1 !tame");
        let log = [
            "0 bo: PickUp(a)",
            "1 bo: Drop(hub)",
            "3 bo: PickUp(b)",
            "4 bo: Drop(hub)",
            "5 bo: Shoo(fido)",
            "6 bo: Drop(hub)",
        ];
        assert_eq!(run.pass(5).log, log, "{}", script::text(&course.library));
    }
}

#[test]
fn doing_as_the_library_does_changes_nothing_and_a_correction_can_be_switched_off() {
    let (mut course, level) = (Course::careless(), || round(&["weight=2", "fragile weight=3"]));
    let taught = course.library.behaviors.clone();
    course.correct(level(), 4, "bo", |world| _ = world.perform("bo: Drop(hub)", &[]));
    assert_eq!(course.library.behaviors, taught);

    course.correct(level(), 4, "bo", wraps);
    assert_ne!(course.library.behaviors, taught);
    let off: BTreeSet<_> = course
        .library
        .cases
        .iter()
        .filter(|case| case.start.trace == "fix-8")
        .map(|case| case.id)
        .collect();
    let traces: Vec<&Trace> = course.traces.iter().collect();
    let without = learn_with(
        &post().game,
        &traces,
        &Settings { cases_off: off, ..Settings::default() },
        &Sequential,
    )
    .unwrap();
    assert_eq!((without.behaviors, without.cases), (taught, course.library.cases));
}

#[test]
fn corrections_alone_teach_rules() {
    let mut world = round(&["weight=1"]);
    world.add("rex dog @3,3 !tame");
    let mut course = Course::new(post(), Vec::new());
    course.take_over(world, "bo", |world| _ = world.perform("bo: Shoo(rex)", &[]).pass(6));
    let mut world = round(&["weight=4"]);
    world.add("fido dog @7,1 !tame");
    course.does(world, "Shoo(fido)");
}

#[test]
fn a_correction_that_starts_in_mid_routine_leaves_the_earlier_steps_alone() {
    let rules = ["Enter()", "Bow()", "Sing()", "Wave()", "Leave()"]
        .into_iter()
        .fold(Rules::new(), |rules, it| rules.action(it, ""));
    let rules = rules.goal("Perform()", "");
    let (mut shown, stage) = (rules.world("al singer mine"), || rules.world("bo singer mine"));
    for action in ["Enter", "Bow", "Sing", "Leave"] {
        shown.perform(&format!("al: {action}()"), &["Perform()"]);
    }
    let mut course = Course::new(rules.clone(), vec![shown.trace("show")]);
    course.correct(stage(), 3, "bo", |world| {
        _ = world.perform("bo: Wave()", &[]).perform("bo: Leave()", &[])
    });
    let trimmed = course.traces[1].excerpt(2..6);
    Course::new(rules.clone(), vec![course.traces[0].clone(), trimmed])
        .does(stage(), "Enter() Bow() Sing() Wave() Leave()");
}

#[test]
fn any_stretch_of_a_correction_gives_a_sound_library_and_a_bad_header_an_error() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3"]), 4, "bo", wraps);
    let (whole, cancel) = (course.traces.pop().unwrap(), AtomicBool::new(false));
    let with = |trace: &Trace| {
        learn(&post().game, &[&course.traces[0], trace], Options::default(), &cancel)
    };
    for stretch in (0..8).flat_map(|start| [start..start, start..start + 1, start..start + 3]) {
        let library = with(&whole.excerpt(stretch.clone())).unwrap();
        assert!(
            library.problems().is_empty() && library.states.contains_key(&whole.name),
            "{stretch:?}"
        );
    }
    let mut strange = whole;
    strange.header.correction.as_mut().unwrap().actors.push("al".into());
    assert_mentions(
        &with(&strange).unwrap_err().to_string(),
        &["fix-9: line 1, \"correction\": al was taken over"],
    );
}
