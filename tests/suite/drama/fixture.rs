use playact::internal::{
    drama::{Drama, DramaFile, Playthrough, check},
    load::drama::read_drama,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value as Json, json};

/// Three rooms in a row. The door needs the key or the crowbar, and the gem lies behind it.
pub fn heist() -> Json {
    json!({
        "format": "playact-drama/1",
        "name": "heist",
        "rooms": [{"name": "street", "doors": ["hall"]}, {"name": "hall", "doors": ["vault"]}, {"name": "vault"}],
        "points": [
            {"name": "tip", "quest": "gem", "location": "street", "when": "globals.tipped"},
            {"name": "key", "quest": "door", "location": "hall", "when": "any(k in key: k.holder == 'thief')"},
            {"name": "crowbar", "quest": "door", "location": "vault"},
            {"name": "door", "quest": "door", "location": "hall", "after": [{"any": ["key", "crowbar"]}],
                "when": "globals.open"},
            {"name": "gem", "quest": "gem", "location": "vault", "after": ["door"], "motivated_by": ["tip", "key"],
                "ending": true}
        ],
        "actions": [
            {"name": "phone", "does": "cause", "point": "tip", "manipulation": 0.4, "goal": "Call(thief)", "actor": "fence"},
            {"name": "glint", "does": "hint", "point": "key", "strength": 4, "manipulation": 0.1},
            {"name": "lock", "does": "deny", "point": "gem", "manipulation": 0.2},
            {"name": "unlock", "does": "re-enable", "point": "gem"},
            {"name": "patrol", "does": "deny", "point": "door", "for": 2, "manipulation": 0.1},
            {"name": "drop", "does": "relocate", "point": "crowbar", "to": "street", "manipulation": 0.1},
            {"name": "rust", "does": "deny", "point": "crowbar", "manipulation": 0.1},
            {"name": "lose", "does": "deny", "point": "key", "manipulation": 0.1}
        ]
    })
}

/// An apology is possible only before the challenge. Then the foe is spared or slain, and each leads
/// to its own ending. Sparing is the better story, and yet two thirds should end in exile.
pub fn duel() -> Json {
    include_str!("../../frozen/files/drama-2.json").parse().unwrap()
}

pub fn drama(file: &Json) -> Drama {
    Drama::from_json(&file.to_string()).unwrap()
}

pub fn dungeon(size: &str) -> Drama {
    Drama::new(read_drama(format!("dungeon-{size}").as_ref()).unwrap()).unwrap()
}

/// The story after these plot points and actions, each of which must be possible.
#[track_caller]
pub fn after(drama: &Drama, events: &str) -> Playthrough {
    let mut course = Playthrough::new(drama);
    for name in events.split_whitespace() {
        if let Ok(point) = drama.point_named(name) {
            assert!(course.next().has(point), "{name} cannot happen");
            course.happen(drama, point);
        } else {
            let choice = drama.choice_named(name).unwrap();
            assert!(course.is_legal(drama, choice), "{name} is not legal");
            course.take(drama, choice);
        }
    }
    course
}

pub fn luck(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Dramas without errors, with every kind of constraint, action and feature.
pub fn random_dramas(points: usize, actions: usize) -> impl Iterator<Item = Drama> {
    (0..).filter_map(move |seed| {
        let luck = &mut luck(seed);
        let mut below = |count: usize| luck.random_range(0..count);
        let plot = (0..points).map(|own| {
            let after = match below(4) {
                0 if own > 0 => json!([format!("p{}", below(own))]),
                1 if own > 0 => json!([{"any": [format!("p{}", below(own)), format!("p{}", below(points))]}]),
                _ => json!([]),
            };
            let after = if own + 1 == points { json!([format!("p{}", below(own)), "p0"]) } else { after };
            json!({
                "name": format!("p{own}"), "quest": format!("q{}", below(3)), "after": after,
                "location": (below(5) > 0).then(|| format!("r{}", below(3))),
                "motivated_by": [format!("p{}", below(points))], "ending": own + 1 == points || own > 2 && below(6) == 0,
            })
        });
        let plot: Vec<Json> = plot.collect();
        let moves = (0..actions).map(|own| {
            let mut action = match below(8) {
                0 => json!({"does": "cause"}),
                1 => json!({"does": "hint", "strength": 2 + below(6), "early": below(2) == 0}),
                2 => json!({"does": "deny", "for": 1 + below(3), "early": below(2) == 0}),
                3 => json!({"does": "relocate", "to": format!("r{}", below(3))}),
                4 | 5 => json!({"does": "deny", "early": below(2) == 0}),
                _ => json!({"does": "re-enable"}),
            };
            action["name"] = json!(format!("a{own}"));
            action["point"] = json!(format!("p{}", below(points)));
            action["manipulation"] = json!(below(4) as f64 / 10.0);
            action
        });
        let moves: Vec<Json> = moves.collect();
        let player = ["even", "explorer"][below(2)];
        let file = json!({
            "format": "playact-drama/1", "name": format!("random-{seed}"), "player": player,
            "features": [{"name": "own", "weight": below(3), "score": "(p1 < p2) * p0 / length"}],
            "rooms": [{"name": "r0", "doors": ["r1"]}, {"name": "r1", "doors": ["r2"]}, {"name": "r2"}],
            "points": plot, "actions": moves,
        });
        let file = DramaFile::from_json(&file.to_string()).unwrap();
        check(&file).iter().all(|finding| !finding.is_error).then(|| Drama::new(file).unwrap())
    })
}
