//! From annotations to intervals, and to how those relate.

use playact::internal::{
    learn::Outline,
    planner::Status,
    trace::{Link, Trace},
};

use super::fixture::{Rules, Run, World, learned};

fn rules() -> Rules {
    Rules::new()
        .action("Fill(pot)", "pot.full = true")
        .action("Boil(pot)", "pot.hot = true")
        .lasting(3)
        .action("Chill(pot)", "pot.hot = false")
        .action("Sweep()", "actor.swept = true")
        .goal("Cook()", "")
        .goal("Heat(pot)", "pot.hot")
        .goal("Prepare(pot)", "pot.full")
        .goal("Tidy()", "")
}

fn kitchen() -> World {
    rules().world("ann cook mine; bob maid mine; pan pot !full !hot")
}

/// Each interval with its time, and then each pair with what links it.
#[track_caller]
fn check(trace: &Trace, expected: &[&str]) {
    let outline = Outline::of(&rules().game, trace, false);
    let name = |place: usize| &outline.intervals[place].goal.name;
    let mut lines: Vec<String> =
        outline.intervals.iter().map(|it| format!("{} {:?}", it.goal, it.time)).collect();
    for (a, b) in (0..lines.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let (link, reverse) = (outline.link(a, b), outline.link(b, a));
        assert!(link == reverse || (link.link, reverse.link) == (Link::Parallel, Link::Parallel));
        let word = match link.link {
            Link::Sequence => "then",
            Link::Parallel => "beside",
            Link::Subgoal => "within",
        };
        lines.push(format!(
            "{} {word} {} ({})",
            name(link.first),
            name(link.second),
            outline.relation(link.first, link.second)
        ));
    }
    assert_eq!(lines, expected);
}

fn overridden(mut trace: Trace, first: usize, second: usize, link: Link) -> Trace {
    let wish = Outline::of(&rules().game, &trace, false).override_of(first, second, link);
    trace.header.overrides.push(wish);
    trace
}

#[test]
fn goals_that_meet_or_follow_are_a_sequence() {
    let heat_after = |pause| {
        kitchen()
            .perform("ann: Fill(pan)", &["Prepare(pan)"])
            .pass(pause)
            .perform("ann: Boil(pan)", &["Heat(pan)"])
            .trace("t")
    };
    check(
        &heat_after(0),
        &["Prepare(pan) 0.0..1.0", "Heat(pan) 1.0..4.0", "Prepare then Heat (meets)"],
    );
    check(
        &heat_after(2),
        &["Prepare(pan) 0.0..1.0", "Heat(pan) 3.0..6.0", "Prepare then Heat (before)"],
    );
}

#[test]
fn a_goal_during_another_is_its_subgoal_only_if_they_share_actions() {
    let sweep_for = |goals| {
        kitchen()
            .order("ann: Boil(pan)", &["Heat(pan)"])
            .pass(1)
            .perform("bob: Sweep()", goals)
            .trace("t")
    };
    check(
        &sweep_for(&["Tidy()"]),
        &["Heat(pan) 0.0..3.0", "Tidy() 1.0..2.0", "Heat beside Tidy (contains)"],
    );
    check(
        &sweep_for(&["Tidy()", "Heat(pan)"]),
        &["Heat(pan) 0.0..3.0", "Tidy() 1.0..2.0", "Tidy within Heat (during)"],
    );
}

#[test]
fn goals_that_share_only_some_actions_are_parallel() {
    let mut world = kitchen();
    world
        .perform("ann: Sweep()", &["Prepare(pan)"])
        .perform("ann: Fill(pan)", &["Prepare(pan)", "Heat(pan)"]);
    world.perform("ann: Boil(pan)", &["Heat(pan)"]);
    check(
        &world.trace("t"),
        &["Prepare(pan) 0.0..2.0", "Heat(pan) 1.0..5.0", "Prepare beside Heat (overlaps)"],
    );
}

#[test]
fn the_order_in_the_list_settles_equal_intervals() {
    let fill_for = |goals| kitchen().perform("ann: Fill(pan)", goals).trace("t");
    check(
        &fill_for(&["Tidy()", "Cook()"]),
        &["Tidy() 0.0..1.0", "Cook() 0.0..1.0", "Cook within Tidy (equals)"],
    );
    check(
        &fill_for(&["Cook()", "Tidy()"]),
        &["Cook() 0.0..1.0", "Tidy() 0.0..1.0", "Tidy within Cook (equals)"],
    );
}

#[test]
fn a_goal_taken_up_after_it_was_met_is_a_new_interval() {
    let mut world = kitchen();
    world.perform("ann: Boil(pan)", &["Heat(pan)"]).perform("ann: Chill(pan)", &[]);
    world.perform("ann: Boil(pan)", &["Heat(pan)"]);
    check(
        &world.trace("t"),
        &["Heat(pan) 0.0..3.0", "Heat(pan) 4.0..7.0", "Heat then Heat (before)"],
    );
}

#[test]
fn an_interrupted_goal_stays_one_interval() {
    let mut world = kitchen();
    world.order("ann: Boil(pan)", &["Heat(pan)"]).pass(1).perform("ann: Sweep()", &["Tidy()"]);
    world.perform("ann: Boil(pan)", &["Heat(pan)"]);
    check(
        &world.trace("t"),
        &["Heat(pan) 0.0..5.0", "Tidy() 1.0..2.0", "Heat beside Tidy (contains)"],
    );
}

#[test]
fn an_interval_is_never_empty() {
    let cut_off = kitchen().pass(2).order("ann: Boil(pan)", &["Heat(pan)"]).trace("t");
    check(&cut_off, &["Heat(pan) 2.0..3.0"]);
    let replaced_at_once =
        kitchen().order("ann: Boil(pan)", &["Heat(pan)"]).perform("ann: Sweep()", &[]).trace("t");
    check(&replaced_at_once, &["Heat(pan) 0.0..1.0"]);
}

fn boil_then_sweep() -> Trace {
    kitchen()
        .perform("ann: Boil(pan)", &["Heat(pan)"])
        .perform("bob: Sweep()", &["Tidy()"])
        .trace("t")
}

#[test]
fn the_author_can_override_any_relation() {
    let (heat, tidy) = ("Heat(pan) 0.0..3.0", "Tidy() 3.0..4.0");
    check(
        &overridden(boil_then_sweep(), 0, 1, Link::Parallel),
        &[heat, tidy, "Heat beside Tidy (meets)"],
    );
    check(
        &overridden(boil_then_sweep(), 1, 0, Link::Sequence),
        &[heat, tidy, "Tidy then Heat (met by)"],
    );
    check(
        &overridden(boil_then_sweep(), 1, 0, Link::Subgoal),
        &["Heat(pan) 0.0..4.0", tidy, "Tidy within Heat (finishes)"],
    );
}

#[test]
fn an_override_changes_the_order_that_is_run() {
    let check = |trace: Trace, orders: &[&str]| {
        Run::new(&learned(&rules(), &[trace]), "Cook()", kitchen())
            .pass(6)
            .check(orders, Status::Succeeded);
    };
    check(boil_then_sweep(), &["0 ann: Boil(pan)", "3 bob: Sweep()"]);
    check(
        overridden(boil_then_sweep(), 0, 1, Link::Parallel),
        &["0 ann: Boil(pan)", "0 bob: Sweep()"],
    );
    check(
        overridden(boil_then_sweep(), 1, 0, Link::Sequence),
        &["0 bob: Sweep()", "1 ann: Boil(pan)"],
    );
}
