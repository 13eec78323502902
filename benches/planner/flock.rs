//! A thousand agents that each make for the nearest food, keep away from every wolf and stay near
//! the middle: by the planner, and by the same steering written in Rust.

use std::sync::Arc;

use playact::{
    Entity, Name, State, Tick,
    internal::{
        game::Game,
        library::{Library, script},
        planner::{Actors, Planner},
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::clock;

const AGENTS: usize = 1_000;
/// Of each of the two other kinds.
const OTHERS: usize = 500;
const TICKS: usize = 60;
const KEYS: [(&str, [f64; 2]); 4] =
    [("East", [1.0, 0.0]), ("West", [-1.0, 0.0]), ("North", [0.0, 1.0]), ("South", [0.0, -1.0])];
const SCRIPT: &str = "behavior Graze()\n  repeat Steer(toward(nearest food) + 20 * avoid(any wolf) + 0.3 * toward(middle()))\n";

type Position = [f64; 2];

fn library() -> Library {
    let keys = KEYS.map(|(name, _)| serde_json::json!({"name": name, "held": true}));
    let steer = serde_json::json!({"name": "Steer", "params": [{"name": "way", "type": "position"}], "skill": "steer"});
    let game = serde_json::json!({
        "format": Game::FORMAT.tag(),
        "name": "flock",
        "actions": Vec::from_iter(keys.into_iter().chain([steer])),
        "goals": [{"name": "Graze", "ongoing": true}],
        "nearest": "straight",
        "controls": {"moves": KEYS.map(|(name, by)| serde_json::json!({"action": name, "by": by}))},
    });
    let library = Library::empty(Game::from_json(&game.to_string()).expect("the game is sound"));
    let written = script::read(SCRIPT, &library.game).behaviors;
    Library { behaviors: written.into_iter().map(|it| it.behavior).collect(), ..library }
}

fn by_hand([x, y]: Position, food: &[Position], wolves: &[Position]) -> Option<usize> {
    let unit = |[dx, dy]: Position| [dx, dy].map(|it| it / (dx * dx + dy * dy).sqrt());
    let (mut least, mut nearest) = (f64::INFINITY, [0.0; 2]);
    for there in food {
        let [dx, dy] = [there[0] - x, there[1] - y];
        if dx * dx + dy * dy < least {
            (least, nearest) = (dx * dx + dy * dy, [dx, dy]);
        }
    }
    let mut away = [0.0; 2];
    for there in wolves {
        let [dx, dy] = [there[0] - x, there[1] - y];
        let weight = -1.0 / (dx * dx + dy * dy);
        away = [away[0] + dx * weight, away[1] + dy * weight];
    }
    let pull =
        [0, 1].map(|axis| unit(nearest)[axis] + 20.0 * away[axis] + 0.3 * unit([-x, -y])[axis]);
    let score = |key: &usize| KEYS[*key].1[0] * pull[0] + KEYS[*key].1[1] * pull[1];
    (0..KEYS.len()).max_by(|a, b| score(a).total_cmp(&score(b))).filter(|key| score(key) > 0.5)
}

/// The median seconds of a tick, by the planner and by hand. `is_one_team` starts one agent with
/// all the actors, and otherwise there is one for each. Both must give the same keys.
pub fn timed(is_one_team: bool) -> [f64; 2] {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut scatter = |count: usize| {
        Vec::from_iter((0..count).map(|_| [(); 2].map(|()| random.random_range(-500.0..500.0))))
    };
    let (mut sheep, food, mut wolves): (Vec<Position>, _, _) =
        (scatter(AGENTS), scatter(OTHERS), scatter(OTHERS));
    let ids: Vec<Name> = (0..AGENTS).map(|number| format!("sheep{number}").into()).collect();
    let (mut planner, goal) =
        (Planner::new(Arc::new(library()), 0), "Graze()".parse().expect("it is a call"));
    for team in ids.chunks(if is_one_team { AGENTS } else { 1 }) {
        planner
            .start(&team[0], &goal, Actors::These(team.to_vec()))
            .expect("the goal is the game's");
    }
    let mut seconds = [Vec::new(), Vec::new()];
    for time in 0..TICKS {
        let kinds = [("sheep", &sheep), ("food", &food), ("wolf", &wolves)];
        let entities = kinds.into_iter().flat_map(|(kind, positions)| {
            positions.iter().enumerate().map(move |(number, [x, y])| {
                Entity::new(format!("{kind}{number}"), kind).at(*x, *y)
            })
        });
        let tick = Tick::new(time as f64, State::new(entities));
        let start = clock::seconds();
        planner.tick(&tick).expect("the tick is sound");
        let between = clock::seconds();
        let keys: Vec<Option<usize>> =
            sheep.iter().map(|own| by_hand(*own, &food, &wolves)).collect();
        seconds[1].push(clock::seconds() - between);
        seconds[0].push(between - start);
        for ((position, key), id) in sheep.iter_mut().zip(keys).zip(&ids) {
            assert_eq!(
                planner.inputs(id).first().map(|call| call.name.as_str()),
                key.map(|key| KEYS[key].0)
            );
            *position =
                [0, 1].map(|axis| position[axis] + key.map_or(0.0, |key| KEYS[key].1[axis]));
        }
        for wolf in &mut wolves {
            wolf[0] += 0.7;
        }
    }
    seconds.map(|mut own| super::percentile(&mut own, 0.5))
}
