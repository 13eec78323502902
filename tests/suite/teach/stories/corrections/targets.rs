//! Corrections of what an action is done to, or with.

use super::*;

#[test]
fn another_target_is_preferred_where_there_is_one_like_it() {
    let mut course = Course::careless();
    course.correct(
        round(&["weight=2", "weight=3", "weight=1", "urgent weight=2", "weight=4"]),
        3,
        "bo",
        |world| {
            world.perform("bo: PickUp(d)", &[]).perform("bo: Drop(hub)", &[]);
        },
    );
    let order = "PickUp(b) Drop(hub) PickUp(a) Drop(hub) PickUp(c) Drop(hub)";
    course
        .reads(&["urgent"])
        .does(round(&["weight=5", "urgent weight=7", "fragile weight=9"]), order);
}

#[test]
fn a_rank_that_the_demonstrations_left_open_is_settled() {
    let mut course = Course::new(
        post(),
        vec![delivering("round", &["weight=9", "weight=7", "weight=4", "weight=2"])],
    );
    course.reads(&["nearest parcel"]);
    course.correct(round(&["weight=2", "weight=8", "weight=5"]), 0, "bo", |world| {
        _ = world.perform("bo: PickUp(b)", &[])
    });
    let order = "PickUp(c) Drop(hub) PickUp(a) Drop(hub) PickUp(b) Drop(hub)";
    course.reads(&["greatest weight"]).does(round(&["weight=3", "weight=1", "weight=6"]), order);
    assert!(!script::text(&course.library).contains("nearest parcel"));
}

#[test]
fn another_target_for_some_cases_leaves_the_rest_as_they_were() {
    let mut course = Course::careless();
    course.correct(round(&["weight=2", "fragile weight=3", "weight=4"]), 4, "bo", |world| {
        world
            .perform("bo: Drop(yard)", &[])
            .perform("bo: PickUp(c)", &[])
            .perform("bo: Drop(hub)", &[]);
    });
    let order = "PickUp(a) Drop(yard) PickUp(b) Drop(hub)";
    course
        .reads(&["item.fragile: Drop(", "otherwise Drop("])
        .does(round(&["fragile weight=9", "weight=1"]), order);
}

#[test]
fn another_number_holds_for_like_cases() {
    let mut world = round(&["weight=3", "weight=1", "urgent weight=4", "weight=2", "weight=6"]);
    for (id, fee) in [("a", 6), ("b", 2), ("c", 8), ("d", 4), ("e", 12)] {
        let goals = ["DeliverAll()", &format!("Deliver({id})")];
        for order in [format!("PickUp({id})"), format!("Charge({id}, {fee})"), "Drop(hub)".into()] {
            world.perform(&format!("bo: {order}"), &goals);
        }
    }
    let mut course = Course::new(post(), vec![world.trace("round")]);
    course.correct(round(&["weight=2", "urgent weight=3"]), 5, "bo", |world| {
        _ = world.perform("bo: Charge(b, 20)", &[])
    });
    let order = "PickUp(a) Charge(a, 20) Drop(hub) PickUp(b) Charge(b, 10) Drop(hub)";
    course.does(round(&["urgent weight=7", "weight=5"]), order);
}

#[test]
fn a_choice_among_equals_is_followed_through_and_teaches_nothing() {
    let mut world = round(&["weight=2"]);
    world.add("twin parcel @2,0 fragile !urgent !delivered weight=2");
    let mut course = Course::careless();
    course.correct(world, 0, "bo", |world| {
        for order in ["PickUp(twin)", "Wrap(desk)", "Drop(hub)", "PickUp(a)", "Drop(hub)"] {
            world.perform(&format!("bo: {order}"), &[]);
        }
    });
    course.reads(&["if item.fragile: Wrap("]);
    assert_eq!(script::text(&course.library).matches("corrected in").count(), 1);
}
