//! Passing over those for whom nothing changed must change no decision.

use playact::Entity;
use proptest::prelude::*;
use serde_json::json;

use super::fixture::{World, chore, with};

fn watchers(crowd: i32) -> World {
    let cued = |name: &str, cue| json!({"name": name, "cue": cue, "goals": ["Say('x')"], "priority": name.len()});
    let behaviors = [
        json!({"name": "Nap", "goals": ["Nap()"]}),
        with(chore("Talk"), json!({"topic": "t", "within": 6, "cooldown": 15})),
        json!({"name": "Listen", "topic": "t", "reactive": true, "goals": ["Nap()"]}),
        cued(
            "Near",
            json!({"near": "post", "within": 3, "kind": "pet", "if": "who.open or globals.dark"}),
        ),
        cued("Closer", json!({"near": "post", "within": 5, "if": "who.open and who.x > actor.x"})),
        cued("Lately", json!({"near": "post", "within": 5, "if": "who.open and since('Say') > 9"})),
        cued("Open", json!({"if": "post.open"})),
        cued("Again", json!({"every": 37, "if": "not post.open"})),
        cued("Overdue", json!({"after": 50, "if": "post.x > 4"})),
    ];
    let role = json!({"name": "R", "options": [{"name": "post", "type": "entity"}], "behaviors": behaviors});
    let parts = [0, 1, 2].map(
        |it| json!({"actor": format!("a{it}"), "role": "R", "options": {"post": format!("e{it}")}}),
    );
    let mut world = World::new(&json!({"roles": [role], "parts": parts, "patience": 25}));
    world
        .entities
        .extend((0..6 + crowd).map(|it| Entity::new(format!("e{it}"), "pet").at(4 * it, 2)));
    world
}

proptest! {
    #![proptest_config(crate::seeded::config(48))]

    #[test]
    fn a_world_that_shares_its_entities_is_played_as_one_that_does_not(
        crowd in prop::sample::select(vec![0, 70]),
        has_own_views in any::<bool>(),
        moves in prop::collection::vec((0..10usize, -6..14, any::<bool>(), 1..9u32), 1..25),
    ) {
        let [skipping, never_skipping] = [true, false].map(|shares| {
            let mut world = watchers(crowd);
            (world.shares, world.has_own_views) = (shares, has_own_views);
            for (index, x, open, ticks) in &moves {
                world.entities[*index] = world.entities[*index].clone().at(*x, 1).with("open", *open);
                world.run(*ticks);
            }
            world.happenings
        });
        prop_assert_eq!(skipping, never_skipping);
    }
}
