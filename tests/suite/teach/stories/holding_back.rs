//! Lessons in when to leave off, and in what a library may claim of them.

use playact::internal::{library::script, trace::Trace};

use crate::teach::fixture::{Rules, Run, assert_mentions, learned};

fn yard() -> Rules {
    Rules::new().action("Chase(cat)", "").lasting(10_000).action("Stop()", "").ongoing("Guard()")
}

/// Two dogs chase one cat after another while it can be smelled. In a `windy` yard the smell is lost now and then.
fn guarding(name: &str, windy: bool) -> Trace {
    let mut world = yard().world("rex dog mine @0,0; fido dog mine @0,1");
    for round in 0..6 {
        let cat = format!("cat{round}");
        world.add(&format!("{cat} cat @5,5 smell={}", 6 + round % 3));
        for (smell, order) in [(7, "Chase"), (1 + round % 3, "Stop"), (8, "Chase")]
            .into_iter()
            .take(if windy && round % 2 == 0 { 3 } else { 1 })
        {
            world.set(&cat, "smell", smell);
            let target = if order == "Chase" { cat.as_str() } else { "" };
            for dog in ["rex", "fido"] {
                world.order(&format!("{dog}: {order}({target})"), &["Guard()"]);
            }
            world.pass(if order == "Chase" { 100 } else { 30 + 5 * round as usize });
        }
        world.remove(&cat);
    }
    world.trace(name)
}

#[test]
fn leaving_off_is_learned_from_the_one_demonstration_that_shows_it() {
    let library =
        learned(&yard(), &[guarding("a", false), guarding("b", false), guarding("c", true)]);
    let text = script::text(&library);
    let mut run =
        Run::new(&library, "Guard()", yard().world("bo dog mine @0,0; tom cat @9,9 smell=9"));
    assert_eq!(run.pass(5).log, ["0 bo: Chase(tom)"], "{text}");
    run.world.set("tom", "smell", 2);
    assert_eq!(run.pass(1).log.last().unwrap(), "5 bo: Stop()", "{text}");
    assert_eq!(
        run.pass(900).log.iter().filter(|order| order.contains("Chase")).count(),
        1,
        "{text}"
    );
}

#[test]
fn standing_still_to_the_end_of_a_demonstration_is_no_stall() {
    let rules = Rules::new()
        .action("Pour(cup)", "cup.full = true; actor.heat = 0")
        .goal("Serve()", "all(c in cup: c.full)");
    let mut world =
        rules.world("ann cook mine heat=0; a cup !full; b cup !full; c cup !full; d cup !full");
    for cup in ["a", "b", "c"] {
        for heat in 1..=10 {
            world.pass(1).set("ann", "heat", heat);
        }
        world.perform(&format!("ann: Pour({cup})"), &["Serve()"]);
    }
    let library = learned(&rules, &[world.pass(300).trace("cold")]);
    let mut run = Run::new(&library, "Serve()", rules.world("bo cook mine heat=0; e cup !full"));
    assert_eq!(run.pass(300).log, [""; 0], "{}", script::text(&library));
    assert_eq!(run.pass(700).log.len(), 1);
}

#[test]
fn a_rule_asks_for_more_of_only_what_its_action_adds_to() {
    let rules = Rules::new()
        .action("Hatch()", "")
        .lasting(10)
        .goal("Have(ants: number, nests: number)", "count(ant) >= ants and count(nest) >= nests")
        .ongoing("Thrive()");
    let mut world = rules.world("home nest mine @0,0; ant0 ant @1,1");
    let mut ants = vec!["ant0".to_string()];
    for round in 1..=12 {
        // Mostly one is lost for each that hatches, so the number reached is one that already held.
        let lost = (round % 4 != 0).then(|| ants.remove(0));
        ants.push(format!("ant{round}"));
        world.order("home: Hatch()", &["Thrive()", &format!("Have({}, 1)", ants.len())]).pass(5);
        if let Some(ant) = &lost {
            world.remove(ant);
        }
        world.pass(5).add(&format!("ant{round} ant @1,1"));
    }
    let text = script::text(&learned(&rules, &[world.trace("colony")]));
    assert_mentions(&text, &["Have(count(ant) + 1, count(nest))"]);
}

#[test]
fn a_choice_that_nothing_explains_is_not_reported_as_made() {
    let rules = Rules::new()
        .action("Dig(rock)", "rock.dug = true")
        .goal("Clear()", "all(r in rock: r.dug)");
    let digging = |stride: usize| {
        let rocks: Vec<String> = (0..13).map(|rock| format!("r{rock} rock !dug")).collect();
        let mut world = rules.world(&format!("d digger mine; {}", rocks.join("; ")));
        for turn in 1..=13 {
            world.perform(&format!("d: Dig(r{})", turn * stride % 13), &["Clear()"]);
        }
        world.trace(&format!("by{stride}"))
    };
    let library = learned(&rules, &[3, 5, 8].map(digging));
    let fit = library.findings().fit.unwrap();
    assert!(fit.decisions == 39 && fit.share() < 0.5, "{fit}");
}

#[test]
fn a_number_that_happens_to_be_an_id_is_no_place() {
    let rules = Rules::new().action("Stand(at: position)", "").goal("Post()", "");
    let posting = |(name, strength, x): (&str, u32, u32)| {
        let stones = format!(
            "#1 stone @{},1; #2 stone @{},1",
            x + 20 * (strength - 1),
            x + 20 * (2 - strength)
        );
        let mut world =
            rules.world(&format!("ann guard mine @30,30 strength={strength}; {stones}"));
        world.perform(&format!("ann: Stand([{}, 2])", x + 1), &["Post()"]).trace(name)
    };
    let text = script::text(&learned(&rules, &[("a", 1, 3), ("b", 2, 9)].map(posting)));
    assert!(text.contains("Stand(") && !text.contains("strength"), "{text}");
}
