//! Lessons as people give them: late, in groups, with pauses, and not always to the end.

use playact::internal::{
    game::workers::{Sequential, Workers},
    learn::{Settings, learn_with, suggest},
    library::{Library, Task, script},
    trace::{Status, Trace},
};

use crate::teach::fixture::{Rules, Run, World, assert_mentions, learned, learned_with};

fn quarry() -> Rules {
    Rules::new()
        .action("Dig(rock)", "rock.dug = true")
        .lasting(20)
        .action("Ring()", "")
        .goal("Clear()", "all(r in rock: r.dug)")
}

/// A digger arrives every forty ticks. Each three go to a rock of their own together, a little late.
fn digging_in_threes(name: &str, lags: [usize; 3]) -> Trace {
    let mut world = quarry().world("r0 rock @5,0 !dug; r1 rock @6,0 !dug; r2 rock @7,0 !dug");
    for (party, lag) in lags.into_iter().enumerate() {
        for member in 0..3 {
            world.pass(40).add(&format!("d{party}{member} digger mine @0,{member}"));
        }
        world.pass(lag);
        (0..3).for_each(|member| {
            _ = world.order(&format!("d{party}{member}: Dig(r{party})"), &["Clear()"])
        });
        world.pass(20);
        for member in 0..3 {
            world.remove(&format!("d{party}{member}"));
        }
    }
    world.trace(name)
}

fn parties() -> Vec<Trace> {
    vec![digging_in_threes("a", [3, 6, 4]), digging_in_threes("b", [5, 2, 7])]
}

fn statements(library: &Library) -> Vec<String> {
    library.behaviors.iter().flat_map(|it| &it.steps).map(script::statement).collect()
}

#[test]
fn those_who_waited_for_each_other_go_together() {
    let library = learned(&quarry(), &parties());
    let mut run = Run::new(
        &library,
        "Clear()",
        quarry().world("s rock @9,9 !dug; x digger mine @0,0; y digger mine @1,0"),
    );
    assert_eq!(run.pass(30).log, [""; 0], "{}", script::text(&library));
    run.world.add("z digger mine @2,0");
    assert_eq!(
        run.pass(1).log,
        ["30 z: Dig(s)", "30 y: Dig(s)", "30 x: Dig(s)"],
        "{}",
        script::text(&library)
    );
}

#[test]
fn the_order_of_the_actions_within_a_tick_changes_nothing() {
    let mut reversed = parties();
    for entry in reversed.iter_mut().flat_map(|trace| &mut trace.entries) {
        entry.actions.reverse();
    }
    assert_eq!(
        script::text(&learned(&quarry(), &reversed)),
        script::text(&learned(&quarry(), &parties()))
    );
}

#[test]
fn the_order_in_which_the_work_is_done_changes_nothing() {
    struct Backwards;
    impl Workers for Backwards {
        fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
            let mut done: Vec<T> = (0..count).rev().map(work).collect();
            done.reverse();
            done
        }
    }
    let traces = parties();
    let (game, traces, settings) = (quarry().game, Vec::from_iter(&traces), Settings::default());
    assert_eq!(
        learn_with(&game, &traces, &settings, &Backwards),
        learn_with(&game, &traces, &settings, &Sequential)
    );
}

#[test]
fn accepting_every_suggestion_gives_the_library_that_suggest_does() {
    let mut bare = parties();
    for shown in bare.iter_mut().flat_map(Trace::actions_mut) {
        shown.annotations.clear();
    }
    let mut accepted = bare.clone();
    for trace in &mut accepted {
        assert!(suggest(&quarry().game, trace) > 0);
        for it in trace.actions_mut().flat_map(|shown| &mut shown.annotations) {
            it.status = Status::Authored;
        }
    }
    assert_eq!(
        learned_with(&quarry().game, &bare, true).behaviors,
        learned(&quarry(), &accepted).behaviors
    );
}

#[test]
fn a_demonstration_that_was_given_up_does_not_spoil_the_others() {
    let mut world = quarry()
        .world("r0 rock @5,0 !dug; r1 rock @6,0 !dug; d digger mine @0,0; e digger mine @0,1");
    world.pass(4).order("d: Dig(r0)", &["Clear()"]).pass(9).remove("d");
    let traces = [parties(), vec![world.pass(200).trace("lost")]].concat();
    let library = learned(&quarry(), &traces);
    assert_eq!(statements(&library), statements(&learned(&quarry(), &parties())));
    // The report owns up to it.
    let fit = library.report.traces.iter().find(|it| it.trace == "lost").unwrap();
    assert!(fit.matched < fit.decisions && fit.divergence.is_some(), "{fit:?}");
    assert!(
        library
            .report
            .traces
            .iter()
            .filter(|it| it.trace != "lost")
            .all(|it| it.matched == it.decisions)
    );
}

fn manners() -> Rules {
    let actions = ["Enter()", "Bow()", "Speak()", "Smile()", "Leave()"];
    actions
        .into_iter()
        .fold(Rules::new(), |rules, action| rules.action(action, ""))
        .goal("Visit()", "")
}

/// With these pauses before the second action and each one after it.
fn visits(pauses: [[usize; 4]; 3]) -> Library {
    let visit = |(day, pauses): (usize, [usize; 4])| {
        let mut world: World = manners().world("ann guest mine");
        world.perform("ann: Enter()", &["Visit()"]);
        for (action, pause) in ["Bow", "Speak", "Smile", "Leave"].into_iter().zip(pauses) {
            world.pass(pause).perform(&format!("ann: {action}()"), &["Visit()"]);
        }
        world.trace(&format!("day{day}"))
    };
    learned(&manners(), &Vec::from_iter(pauses.into_iter().enumerate().map(visit)))
}

#[test]
fn time_to_think_is_no_wait() {
    let library = visits([[9, 14, 6, 11], [12, 7, 15, 8], [10, 16, 9, 13]]);
    assert_eq!(statements(&library), ["Enter()", "Bow()", "Speak()", "Smile()", "Leave()"]);
}

#[test]
fn a_deliberate_pause_of_no_fixed_length_has_a_range() {
    let library = visits([[9, 70, 6, 11], [12, 150, 15, 8], [10, 100, 9, 13]]);
    let waits = library.behaviors[0].steps.iter().filter(|step| matches!(step.task, Task::Wait(_)));
    assert_eq!(waits.count(), 1);
    assert_mentions(&statements(&library)[2], &["Wait(70 to 150)"]);
}

#[test]
fn one_pause_that_stands_out_from_all_the_thinking_is_kept() {
    let mut world = manners().world("ann guest mine");
    for (action, pause) in
        [("Enter", 20), ("Bow", 35), ("Speak", 120), ("Smile", 28), ("Leave", 44)]
    {
        world.pass(pause).perform(&format!("ann: {action}()"), &["Visit()"]);
    }
    let library = learned(&manners(), &[world.trace("once")]);
    assert_eq!(
        statements(&library),
        ["Enter()", "Bow()", "Wait(120)", "Speak()", "Smile()", "Leave()"]
    );
}

#[test]
fn a_choice_is_not_left_to_a_tie_that_the_planner_would_break_the_other_way() {
    let level = "d digger mine @0,0; near rock @1,0 !dug size=9; far rock @8,0 !dug size=2";
    let mut world = quarry().world(level);
    world.perform("d: Dig(far)", &["Clear()"]).perform("d: Dig(near)", &["Clear()"]);
    let library = learned(&quarry(), &[world.trace("far-first")]);
    let log = Run::new(&library, "Clear()", quarry().world(level)).pass(1).log.clone();
    assert_eq!(log, ["0 d: Dig(far)"], "{}", script::text(&library));
}

#[test]
fn a_learned_guard_that_never_holds_in_play_does_not_stall_for_good() {
    let rules = Rules::new()
        .action("Pour(cup)", "cup.full = true; actor.heat = 0")
        .goal("Serve()", "all(c in cup: c.full)");
    let mut world =
        rules.world("ann cook mine heat=0; a cup !full; b cup !full; c cup !full; d cup !full");
    for cup in ["a", "b", "c", "d"] {
        for heat in 1..=10 {
            world.pass(1).set("ann", "heat", heat);
        }
        world.perform(&format!("ann: Pour({cup})"), &["Serve()"]);
    }
    let library = learned(&rules, &[world.trace("tea")]);
    assert_mentions(&script::text(&library), &["actor.heat >= 10"]);
    let mut run = Run::new(&library, "Serve()", rules.world("bo cook mine heat=7; e cup !full"));
    assert_eq!(run.pass(10).log, [""; 0]);
    assert!(run.pass(200).log.iter().any(|order| order.ends_with("bo: Pour(e)")), "{:?}", run.log);
}

#[test]
fn orders_that_were_queued_do_not_make_the_late_ones_look_deliberate() {
    let library = visits([[0, 14, 0, 11], [12, 0, 0, 8], [0, 16, 9, 0]]);
    assert_eq!(statements(&library), ["Enter()", "Bow()", "Speak()", "Smile()", "Leave()"]);
}
