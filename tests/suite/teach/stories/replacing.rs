//! A team makes another of a kind that it needs, though no demonstration lost one.

use playact::internal::library::{Library, script};

use crate::teach::fixture::{Rules, Run, learned};

const BUILDINGS: &str = r#"hut hut @0,0 mine trains="miner"; fort fort @4,0 mine trains="guard""#;

fn colony(precondition: Option<&str>) -> Rules {
    let mut rules =
        Rules::new().action("Dig(seam)", "").action("Hire(kind: text)", "").ongoing("Thrive()");
    rules.game.actions[1].precondition = precondition.map(|it| it.parse().unwrap());
    rules
}

/// The miner digs and the fort hires guards. The hut is never used.
fn taught(rules: &Rules) -> Library {
    let shown = [3, 4, 5].map(|rounds| {
        let mut world = rules.world(&format!("{BUILDINGS}; ann miner @1,1 mine; ore seam @2,2"));
        for round in 0..rounds {
            world.order("ann: Dig(ore)", &["Thrive()"]).perform("fort: Hire(guard)", &["Thrive()"]);
            world.add(&format!("g{round} guard @5,{round} mine"));
        }
        world.trace(&format!("day{rounds}"))
    });
    learned(rules, &shown)
}

#[track_caller]
fn check(rules: &Rules, miners: &str, is_replaced: bool) {
    let library = taught(rules);
    let world = rules.world(&format!("{BUILDINGS}; ore seam @2,2; {miners}"));
    let log = Run::new(&library, "Thrive()", world).pass(1).log.clone();
    let hires_a_miner = log.iter().any(|order| order.contains("hut") && order.contains("miner"));
    assert_eq!(hires_a_miner, is_replaced, "{log:?} with\n{}", script::text(&library));
}

#[test]
fn the_last_of_a_kind_is_replaced_by_whoever_the_game_lets_make_it() {
    let rules = colony(Some("actor.trains == kind"));
    check(&rules, "", true);
    check(&rules, "bo miner @1,1 mine", false);
    assert!(script::text(&taught(&rules)).contains("This is a guess."));
}

#[test]
fn nothing_is_guessed_where_the_game_does_not_say_who_may_make_what() {
    check(&colony(None), "", false);
}
