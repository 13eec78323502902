//! Random actions by everyone at once, with a director meddling.

use playact::{
    Value,
    internal::sandbox::stage::{Destination, Stage},
};
use proptest::{prelude::*, sample::select};

use super::fixture::{action, cottage};

#[derive(Clone, Debug)]
enum Move {
    Act(&'static str, String),
    Put(&'static str, Destination),
    Wait(u32),
}

const PEOPLE: &[&str] = &["ann", "bob", "cy"];
const PROPS: &[&str] = &["gem", "latchkey", "poker", "note", "cheese", "ale-1"];
const PLACES: &[&str] = &["box", "shelf", "ann", "bob", "parlour", "pantry", "cellar"];

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let call = prop_oneof![
        (-2..25, -2..12).prop_map(|(x, y)| format!("Walk([{x}, {y}])")),
        select(PEOPLE).prop_map(|who| format!(
            "Speak({who}, \"Ann hates Cy. See the gem, the cheese and the old key.\")"
        )),
        select(PEOPLE).prop_map(|who| format!("Strike({who})")),
        select(PROPS).prop_map(|prop| format!("Take({prop})")),
        (select(PROPS), select(PLACES)).prop_map(|(prop, to)| format!("Give({prop}, {to})")),
        select(&["box", "hatch", "west", "tap", "ale-1", "note"][..])
            .prop_map(|thing| format!("Use({thing})")),
        Just("Sit(stool)".to_string()),
    ];
    let spot = prop_oneof![
        Just(Destination::Offstage),
        select(PLACES).prop_map(|id| Destination::Inside(id.into()))
    ];
    let one = prop_oneof![
        6 => (select(PEOPLE), call).prop_map(|(actor, call)| Move::Act(actor, call)),
        1 => (select([PEOPLE, PROPS].concat()), spot).prop_map(|(id, spot)| Move::Put(id, spot)),
        4 => (1..50u32).prop_map(Move::Wait),
    ];
    prop::collection::vec(one, 1..60)
}

fn play(stage: &mut Stage, one: &Move) {
    match one {
        Move::Act(actor, call) => drop(stage.act(&action(actor, call))),
        Move::Put(id, spot) => drop(stage.put(id, spot.clone())),
        Move::Wait(ticks) => {
            for _ in 0..*ticks {
                stage.step();
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(24))]

    #[test]
    fn what_is_in_sight_is_known_as_it_is_and_every_action_ends(moves in moves()) {
        let mut stage = cottage();
        for one in &moves {
            play(&mut stage, one);
            let world = stage.world();
            let value = |id: &str, name: &str| world.find(id).and_then(|it| it.attributes.get(name)).cloned().unwrap_or_default();
            for who in stage.characters().filter(|who| world.entity(stage.id(*who)).is_some()) {
                for real in world.entities().iter().filter(|it| it.kind != "room" && it.kind != "door") {
                    let shut_away = value(&real.id, "inside").as_text().is_some_and(|it| value(it, "open") == false.into());
                    let in_sight = value(&real.id, "room") == value(stage.id(who), "room") && !shut_away;
                    let seen = stage.known(who, &real.id).filter(|it| it.attributes.get("visible") == Some(&Value::Bool(true)));
                    prop_assert_eq!(seen.is_some(), in_sight, "{} and {}", stage.id(who), real.id);
                    if let Some(seen) = seen {
                        prop_assert_eq!(seen.position, real.position);
                        prop_assert!(real.attributes.iter().all(|(name, it)| seen.attributes.value(name) == Some(it)));
                    }
                }
            }
        }
        play(&mut stage, &Move::Wait(2000));
        prop_assert!(stage.characters().all(|who| !stage.is_busy(who)));
    }

    #[test]
    fn a_clone_goes_on_as_the_original_does(before in moves(), after in moves()) {
        let mut stage = cottage();
        for one in &before { play(&mut stage, one); }
        let mut clone = stage.clone();
        for one in &after { play(&mut stage, one); }
        for one in &after { play(&mut clone, one); }
        for id in [PEOPLE, PROPS, PLACES].concat() {
            prop_assert_eq!(stage.entity(id), clone.entity(id));
        }
    }
}
