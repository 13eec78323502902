//! Which demonstrations teach one strategy, and which differences between them are believed.

use playact::internal::{
    library::{Library, script},
    microrts::built_in_map,
    sandbox::rts::{self, Entrant, MatchResult, Player, Script},
    trace::Trace,
};

use crate::teach::fixture::{Rules, Run, World, learned, learned_with};

fn taught(games: &[(Script, &str)]) -> Library {
    let passive = Entrant { name: "passive".into(), player: Player::Script(Script::Passive) };
    let won = |(script, map): &(Script, &str)| {
        let (trace, result) =
            rts::demonstrate(*script, &built_in_map(map).unwrap(), &passive, 0, 0).unwrap();
        assert_eq!(result, MatchResult::Won(0));
        Trace { name: map.to_string(), ..trace }
    };
    learned_with(&rts::game(), &games.iter().map(won).collect::<Vec<_>>(), true)
}

#[track_caller]
fn check_strategies(small: Script, demonstrations: &[usize]) {
    let heavy = Script::HeavyRush;
    let library = taught(&[(small, "meadow-8"), (heavy, "plains-16"), (heavy, "canyon-24")]);
    let mut found: Vec<usize> =
        library.behaviors_for(&"WinGame".into()).map(|it| it.demonstrations).collect();
    found.sort_unstable();
    assert_eq!(found, demonstrations, "{}", script::text(&library));
}

#[test]
fn a_game_won_without_the_others_army_is_a_strategy_of_its_own() {
    check_strategies(Script::WorkerRush, &[1, 2]);
    check_strategies(Script::HeavyRush, &[3]);
}

fn smithy() -> Rules {
    let rules = Rules::new().action("Sword()", "").costing("iron", 3);
    rules.action("Knife()", "").costing("iron", 2).ongoing("Work()")
}

/// The smith waits for three iron each time. Then she makes a knife if one is ordered, or else a
/// sword.
fn smithing(name: &str, orders: [bool; 6]) -> Trace {
    let mut world = smithy().world("ann smith mine; desk desk !ordered");
    for is_ordered in orders {
        world.set("desk", "ordered", false);
        for iron in 0..3 {
            world.set_global("iron", iron).pass(5);
        }
        world.set_global("iron", 3).set("desk", "ordered", is_ordered);
        world.perform(if is_ordered { "ann: Knife()" } else { "ann: Sword()" }, &["Work()"]);
    }
    world.set_global("iron", 0).trace(name)
}

#[test]
fn a_cheap_step_does_not_spend_what_was_saved_for_a_dear_one() {
    let shown = [
        smithing("a", [false, true, false, false, true, false]),
        smithing("b", [true, false, false, true, false, true]),
    ];
    let library = learned(&smithy(), &shown);
    let mut world = smithy().world("bo smith mine; desk desk ordered");
    world.set_global("iron", 2);
    let mut run = Run::new(&library, "Work()", world);
    assert_eq!(run.pass(3).log, [""; 0], "{}", script::text(&library));
    run.world.set_global("iron", 3);
    assert_eq!(run.pass(1).log, ["3 bo: Knife()"], "{}", script::text(&library));
}

fn stall() -> Rules {
    Rules::new().action("Ring()", "").ongoing("Sell()")
}

/// Ann rings whenever a customer comes, and so many times also when it rains.
fn selling(name: &str, showers: usize) -> Trace {
    let mut world = stall().world("ann seller mine !visited");
    for round in 0..8 {
        world.set_global("rain", false).pass(6 + round % 3);
        let rains = round % 2 == 1 && round / 2 < showers;
        world.set_global("rain", rains).set("ann", "visited", !rains);
        world.perform("ann: Ring()", &["Sell()"]).set("ann", "visited", false);
    }
    world.set_global("rain", false).trace(name)
}

#[track_caller]
fn check_second_reason(showers: [usize; 3], is_believed: bool) {
    let shown = [0, 1, 2].map(|day| selling(&format!("day{day}"), showers[day]));
    let library = learned(&stall(), &shown);
    let mut world = stall().world("bo seller mine !visited");
    world.set_global("rain", true);
    let mut run = Run::new(&library, "Sell()", world);
    assert_eq!(!run.pass(1).log.is_empty(), is_believed, "{}", script::text(&library));
}

#[test]
fn a_second_reason_for_a_step_needs_more_support_if_one_demonstration_alone_shows_it() {
    check_second_reason([1, 0, 0], false);
    check_second_reason([1, 1, 0], true);
    check_second_reason([4, 0, 0], true);
}

fn kennel() -> Rules {
    Rules::new().action("Bark()", "").ongoing("Guard()")
}

fn yard(side: i32, cat: i32) -> World {
    let mut world = kennel().world(&format!("rex dog mine @0,0; tom cat @{cat},0"));
    world.setting = world.setting.clone().with_size(side, side);
    world.set_global("width", side);
    world
}

#[test]
fn a_long_distance_is_a_share_of_the_level_though_all_the_levels_were_of_one_size() {
    let shown = ["a", "b", "c"].map(|name| {
        let mut world = yard(20, 19);
        for distance in [15, 9, 10, 3, 18, 7, 12, 9, 10, 5] {
            world.remove("tom");
            world.add(&format!("tom cat @{distance},0"));
            if distance < 10 {
                world.perform("rex: Bark()", &["Guard()"])
            } else {
                world.pass(8)
            };
        }
        world.trace(name)
    });
    let library = learned(&kennel(), &shown);
    for (cat, barks) in [(18, true), (22, false)] {
        let log = Run::new(&library, "Guard()", yard(40, cat)).pass(1).log.clone();
        assert_eq!(!log.is_empty(), barks, "{}", script::text(&library));
    }
}
