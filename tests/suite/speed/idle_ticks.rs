use std::sync::Arc;

use playact::{
    Entity, State, Tick,
    internal::{
        library::{Library, Situation},
        microrts::built_in_maps,
        sandbox::{
            rts,
            rts::{Match, Player, Script},
        },
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{allocations, quiet};
use crate::written::library_from_script;

#[test]
fn a_tick_in_which_nothing_relevant_changed_allocates_nothing() {
    assert_eq!(allocations::during(|| drop(std::hint::black_box(Box::new(1)))), 1);
    for scene in quiet::SCENES {
        for change in quiet::CHANGES {
            assert_eq!(
                quiet::allocations(scene, change),
                0,
                "{}, and {change:?} changed",
                scene.about
            );
        }
    }
}

/// Each reads the state in another way.
const GUARDS: [&str; 19] = [
    "globals.flour > 1",
    "any(guest where hungry)",
    "all(g in guest: not g.hungry)",
    "count(e in entity: e.hungry and e.age > 1) == 1",
    "count(entity) == 4",
    "actor.age == 1",
    "actor.x > 1",
    "exists(actor.friend)",
    "actor.friend.hungry",
    "(first guest).age == 2",
    "(nearest entity where hungry).age > 0",
    "(nearest guest).age == 1",
    "(nearest guest where not hungry) == \"ada\"",
    "exists(nearest guest where hungry)",
    "(guest most like (age: 2)).hungry",
    "distance(actor, free(actor, 3)) > 0",
    "inward(actor, 1, 0).x > actor.x",
    "since(\"Greet\") > 6",
    "since(\"Greet\") * 2 > 9 and 20 > since(\"Cook\")",
];

/// An inn in which one small thing changes at a time.
struct Inn {
    entities: Vec<Entity>,
    flour: i32,
    blocked: Vec<[i32; 2]>,
}

impl Inn {
    const IDS: [&str; 5] = ["keeper", "ada", "bo", "cy", "cat"];

    fn new() -> Self {
        let keeper = Entity::new("keeper", "keeper").at(1, 1).with("staff", true);
        Self {
            entities: vec![keeper, Entity::new("ada", "guest").at(0, 1)],
            flour: 0,
            blocked: Vec::new(),
        }
    }

    fn change(&mut self, random: &mut ChaCha8Rng) {
        let (index, other) =
            (random.random_range(0..self.entities.len()), Self::IDS[random.random_range(1..5)]);
        let ([x, y], entity) =
            ([0; 2].map(|_| random.random_range(0..3)), &mut self.entities[index]);
        match random.random_range(0..9) {
            0 => *entity = entity.clone().at(x, y),
            1 => entity.attributes.set("hungry", x > 0),
            2 => entity.attributes.set("age", x),
            3 => entity.attributes.set("friend", other),
            4 => self.flour = x,
            5 => self.blocked = vec![[x, y]],
            6 => self.entities.swap(0, index),
            7 => match self.entities.iter().position(|entity| entity.id == other) {
                Some(index) => drop(self.entities.remove(index)),
                None => self.entities.push(
                    Entity::new(other, if other == "cat" { "cat" } else { "guest" }).at(x, y),
                ),
            },
            _ => {}
        }
    }

    fn state(&self) -> State {
        State::new(self.entities.clone())
            .with_global("flour", self.flour)
            .with_blocked(self.blocked.clone())
    }
}

/// A save holds no idle period, so a runtime that is restored before each tick never skips one.
#[test]
fn skipping_ticks_changes_no_decision() {
    let forms = [
        "repeat if GUARD: Greet(actor)",
        "repeat while GUARD: Greet(actor)\n  repeat Feed(nearest guest)",
        "repeat if GUARD: Greet(actor), yielding\n  repeat Feed(nearest guest)",
        "while GUARD: Greet(actor)\n  while actor.hungry: Wait(3)\n  if globals.flour > 1: Cook()",
        "if GUARD: Greet(actor)\n  if actor.hungry: Wait(3)\n  if globals.flour > 1: Cook()",
    ];
    for (seed, (guard, form)) in
        (0..).zip(GUARDS.iter().flat_map(|guard| forms.map(|form| (guard, form))))
    {
        let steps = form.replace("GUARD", guard);
        let (mut skipping, mut random, mut inn) =
            (quiet::runtime(&steps), ChaCha8Rng::seed_from_u64(seed), Inn::new());
        let (mut never_skipping, mut is_busy, mut orders) = (skipping.clone(), false, 0);
        for time in 0..200 {
            inn.change(&mut random);
            let mut tick = Tick::new(time, inn.state());
            if is_busy && random.random_bool(0.4) {
                (tick, is_busy) = (tick.with_ended("keeper", random.random_bool(0.9)), false);
            }
            never_skipping.restore(&never_skipping.save()).unwrap();
            let decision = skipping.tick(&tick).unwrap();
            assert_eq!(decision, never_skipping.tick(&tick).unwrap(), "{steps}, at time {time}");
            is_busy = !decision.actions.is_empty() || (is_busy && decision.cancel.is_empty());
            orders += decision.actions.len();
        }
        assert!(orders > 0 || form == forms[0], "{steps} never acted");
    }
}

#[test]
fn a_guard_that_waits_for_time_starts_its_step_in_a_game_where_nothing_else_happens() {
    for (guard, wait) in [
        ("since(\"Stop\") > 40", 41.0),
        ("since(\"Stop\") >= 40", 40.0),
        ("since(\"Stop\") / 2 >= 20", 40.0),
    ] {
        let text = format!("behavior WinGame()\n  repeat if {guard}: Stop() by each Base\n");
        let player = Player::Library(Arc::new(library_from_script(&text, &rts::game()).unwrap()));
        let game =
            Match::between(&built_in_maps()[0], &player, 0, &Player::Script(Script::Passive), 0);
        let mut game = game.unwrap().with_limit(60);
        game.record(0);
        game.run();
        let entries = game.take_entries(0);
        let times: Vec<f64> =
            entries.iter().filter(|it| !it.actions.is_empty()).map(|it| it.tick.time).collect();
        // The first is reported as done in the cycle after it.
        assert_eq!(times, [0.0, 1.0 + wait], "{guard}");
    }
}

#[test]
fn a_stalled_behavior_falls_back_in_a_game_where_nothing_else_happens() {
    let text = "behavior WinGame()\n  repeat if false: Stop() by each Base\n";
    let mut behaviors = library_from_script(text, &rts::game()).unwrap().edited_behaviors();
    (behaviors[0].patience, behaviors[0].steps[0].precedents) =
        (Some(20.0), vec![Situation::default()]);
    let player = Player::Library(Arc::new(Library { behaviors, ..Library::empty(rts::game()) }));
    let game = Match::between(&built_in_maps()[0], &player, 0, &Player::Script(Script::Passive), 0);
    let mut game = game.unwrap().with_limit(60);
    game.record(0);
    game.run();
    let entries = game.take_entries(0);
    let times: Vec<f64> =
        entries.iter().filter(|it| !it.actions.is_empty()).map(|it| it.tick.time).collect();
    assert_eq!(times, [21.0, 43.0]);
}
