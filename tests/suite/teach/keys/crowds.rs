//! Several actors that walk or steer at once.

use std::sync::Arc;

use playact::{
    Ended, Entity, Name, State,
    internal::{
        game::{Context, Expr, Game, Metric, controls::Cell, expr::PositionCache},
        library::{Library, script},
        planner::{Actors, Planner},
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::table::tick;

const KEYS: [(&str, Cell); 4] = [("E", [1, 0]), ("W", [-1, 0]), ("S", [0, 1]), ("N", [0, -1])];

fn porters() -> Library {
    let keys = KEYS.map(|(name, _)| serde_json::json!({"name": name, "held": true}));
    let go = serde_json::json!({"name": "GoTo", "params": [{"name": "thing", "type": "entity"}], "skill": {"go": {"stance": {"within": 0}}}});
    let game = serde_json::json!({
        "format": Game::FORMAT.tag(),
        "name": "hall",
        "actions": Vec::from_iter(keys.into_iter().chain([go])),
        "goals": [{"name": "Work", "ongoing": true}],
        "controls": {
            "moves": KEYS.map(|(name, by)| serde_json::json!({"action": name, "by": by})),
            "cell": 1,
            "speed": 1,
            "obstacles": [{"kind": "porter", "moves": true}],
        },
    });
    let library = Library::empty(Game::from_json(&game.to_string()).unwrap());
    let text = "behavior Work()\n  repeat if distance(actor, actor.post) > 0: GoTo(actor.post)";
    Library {
        behaviors: script::read(text, &library.game)
            .behaviors
            .into_iter()
            .map(|it| it.behavior)
            .collect(),
        ..library
    }
}

#[test]
fn two_who_meet_in_a_corridor_get_past_each_other() {
    let walls: Vec<Cell> = (3..8).flat_map(|x| [[x, 0], [x, 2]]).collect();
    for start in 0..8 {
        let (mut planner, ids) = (Planner::new(Arc::new(porters()), 0), ["a", "b"].map(Name::new));
        planner.start("", &"Work()".parse().unwrap(), Actors::These(ids.to_vec())).unwrap();
        let (mut cells, posts, mut ended) = ([[1, 1], [9, 1]], [[10, 0], [0, 2]], Vec::new());
        for time in (0..120).map(|time| 1000 * start + time) {
            let entities = (0..2).flat_map(|it| {
                let post = Entity::new(format!("post{it}"), "post").at(posts[it][0], posts[it][1]);
                [
                    Entity::new(&ids[it], "porter")
                        .at(cells[it][0], cells[it][1])
                        .with("post", post.id.clone()),
                    post,
                ]
            });
            let state = State::new(entities).with_size(11, 3).with_blocked(walls.clone());
            let decision = planner.tick(&tick(time, state.clone(), ended)).unwrap();
            ended = decision.actions.iter().map(|action| Ended::new(&action.actor, true)).collect();
            for action in decision.actions {
                let (own, by) = (
                    usize::from(action.actor == "b"),
                    KEYS.iter().find(|it| action.name == it.0).unwrap().1,
                );
                let next = [0, 1].map(|axis| cells[own][axis] + by[axis]);
                cells[own] = if state.terrain().is_open(next) && !cells.contains(&next) {
                    next
                } else {
                    cells[own]
                };
            }
        }
        assert_eq!(cells, posts, "from time {start}000");
    }
}

#[test]
fn among_many_entities_the_listed_positions_give_the_same_answers() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let entity = |number: usize| {
        let [x, y] = [(); 2].map(|()| random.random_range(0..30));
        Entity::new(format!("e{number}"), ["ant", "bee"][number % 2])
            .at(x, y)
            .with("busy", number.is_multiple_of(3))
    };
    let (game, state) = (Game::default(), State::new((0..300).map(entity)));
    let texts = [
        "nearest bee",
        "nearest entity where busy and it != actor",
        "avoid(any bee)",
        "avoid(any ant, 5)",
        "dodge(any bee, 3, 2)",
    ];
    for (text, metric) in texts
        .into_iter()
        .flat_map(|text| [Metric::Steps, Metric::Straight].map(|metric| (text, metric)))
    {
        let (expr, places): (Expr, _) = (text.parse().unwrap(), PositionCache::default());
        for actor in state.of_kind(None) {
            let plain = Context { actor: Some(actor), metric, ..Context::new(&game, &state) };
            assert_eq!(
                Context { position_cache: Some(&places), ..plain }.eval(&expr).to_value(),
                plain.eval(&expr).to_value(),
                "{text}"
            );
        }
    }
}
