//! What the learner can say: each test shows a rule that needs one part of the language.

use playact::internal::{
    library::{Library, script},
    trace::Trace,
};

use crate::teach::fixture::{Rules, Run, World, assert_mentions, learned};

/// Three demonstrations of twelve moments each. `moment` sets the world up for a number, and gives the order.
fn shown(rules: &Rules, level: &str, moment: impl Fn(&mut World, i32) -> String) -> Library {
    let day = |day: i32| -> Trace {
        let mut world = rules.world(level);
        for turn in 0..12 {
            // Each number from 0 to 36 once, in no order that a clock could follow.
            let order = moment(&mut world, (day * 12 + turn + 1) * 23 % 37);
            world.perform(&format!("ann: {order}"), &["Work()"]);
        }
        world.trace(&format!("day{day}"))
    };
    learned(rules, &[day(0), day(1), day(2)])
}

#[track_caller]
fn does(library: &Library, world: World, order: &str) {
    let log = Run::new(library, "Work()", world).pass(1).log.clone();
    assert_eq!(log, [format!("0 bo: {order}")], "{}", script::text(library));
}

fn steering() -> Rules {
    Rules::new().action("Left()", "").action("Right()", "").ongoing("Work()")
}

fn side(is_right: bool) -> String {
    if is_right { "Right()" } else { "Left()" }.into()
}

fn replace(world: &mut World, entity: &str) {
    world.remove(entity.split(' ').next().unwrap());
    world.add(entity);
}

#[test]
fn a_guard_can_ask_about_a_coordinate() {
    let library = shown(&steering(), "", |world, number| {
        replace(world, &format!("ann cart mine @{},0", number - 18));
        side(number < 18)
    });
    does(&library, steering().world("bo cart mine @-40,3"), "Right()");
    does(&library, steering().world("bo cart mine @40,3"), "Left()");
}

#[test]
fn a_guard_can_ask_which_side_something_is_on() {
    let library = shown(&steering(), "", |world, number| {
        let (own, offset) = (number * 7 % 30, number % 8 * 2 - 7);
        replace(world, &format!("ann bat mine @{own},0"));
        replace(world, &format!("b ball @{},5", own + offset));
        side(offset > 0)
    });
    does(&library, steering().world("bo bat mine @90,0; c ball @93,5"), "Right()");
    does(&library, steering().world("bo bat mine @90,0; c ball @87,5"), "Left()");
}

#[test]
fn a_guard_can_ask_about_the_nearest_of_a_kind() {
    let library = shown(&steering(), "ann ship mine @0,0", |world, number| {
        let (near, far) = if number % 2 == 0 { ("p", "q") } else { ("q", "p") };
        replace(world, &format!("{near} rock @2,0 bearing={}", number - 18));
        replace(world, &format!("{far} rock @9,0 bearing={}", number * 11 % 37 - 18));
        side(number >= 18)
    });
    let sea = |near, far| {
        steering().world(&format!(
            "bo ship mine @0,0; r rock @0,8 bearing={far}; s rock @0,1 bearing={near}"
        ))
    };
    does(&library, sea(12, -12), "Right()");
    does(&library, sea(-12, 12), "Left()");
}

fn fetching() -> Rules {
    Rules::new().action("Fetch(thing)", "").ongoing("Work()")
}

#[test]
fn a_kind_is_matched_to_a_global() {
    let library = shown(
        &fetching(),
        "ann dog mine @0,0; a ball @1,0; b stick @2,0; c bone @3,0",
        |world, number| {
            let (id, kind) = [("a", "ball"), ("b", "stick"), ("c", "bone")][number as usize % 3];
            world.setting = world.setting.clone().with_global("wanted", kind);
            format!("Fetch({id})")
        },
    );
    let mut world = fetching().world("bo dog mine @0,0; d ball @1,0; e slipper @5,0; f bone @2,0");
    world.setting = world.setting.clone().with_global("wanted", "slipper");
    does(&library, world, "Fetch(e)");
}

#[test]
fn a_number_can_refer_to_an_entity() {
    let library = shown(
        &fetching(),
        "ann dog mine @0,0; #11 ball @1,0; #12 ball @2,0; #13 ball @3,0",
        |world, number| {
            world.set("ann", "thrown", 11 + number % 3);
            format!("Fetch({})", 11 + number % 3)
        },
    );
    does(
        &library,
        fetching().world("bo dog mine @0,0 thrown=52; #51 ball @1,0; #52 ball @6,0"),
        "Fetch(\"52\")",
    );
}

#[test]
fn a_choice_that_weighs_two_things_is_ranked_by_their_sum() {
    let library = shown(&fetching(), "ann buyer mine", |world, number| {
        let offer = |place: i32| {
            [(number * 7 + place * place * 13) % 31, (number * number + place * 17) % 29]
        };
        for place in 0..6 {
            let [worth, price] = offer(place);
            replace(world, &format!("o{place} offer worth={worth} price={price}"));
        }
        format!(
            "Fetch(o{})",
            (0..6).max_by_key(|place| offer(*place)[0] - offer(*place)[1]).unwrap()
        )
    });
    let offers = "bo buyer mine; a offer worth=30 price=27; b offer worth=22 price=8; c offer worth=4 price=1";
    does(&library, fetching().world(offers), "Fetch(b)");
}

#[test]
fn a_guard_can_ask_for_one_of_very_many_words() {
    let library = shown(&steering(), "ann clerk mine", |world, number| {
        let word = if number % 4 == 0 { "exit".into() } else { format!("street{number}") };
        world.setting = world.setting.clone().with_global("sign", word);
        side(number % 4 == 0)
    });
    assert_mentions(&script::text(&library), &["globals.sign == \"exit\""]);
}

#[test]
fn a_line_uses_a_name_where_the_look_reads_the_same() {
    let rules = Rules::new().action("Say(words: text)", "").goal("Greet(who)", "");
    let mut world = rules.world("ann person mine; p1 person look=Tracy name=Tracy");
    let library =
        learned(&rules, &[world.perform("ann: Say(\"Hi Tracy\")", &["Greet(p1)"]).trace("hall")]);
    let mut run = Run::new(
        &library,
        "Greet(p2)",
        rules.world("bo person mine; p2 person look=Tracy name=Omar"),
    );
    assert_eq!(run.pass(1).log, ["0 bo: Say(\"Hi Omar\")"]);
}
