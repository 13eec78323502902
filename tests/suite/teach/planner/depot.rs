//! A game in which a porter handles parcels, with many behaviors for its one goal.

use playact::internal::{
    game::{Call, Context, Entity, Expr, Game, State, Tick, expr::Bound},
    library::{Behavior, Id, Library, Outcome, Situation, Step, Task},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const PORTER: &str = "porter";
const GAME: &str = r#"{"format": "playact-game/1", "name": "depot",
    "actions": [{"name": "Carry", "params": [{"name": "parcel", "type": "entity"}, {"name": "way", "type": "number"}]}],
    "goals": [{"name": "Handle", "params": [{"name": "item", "type": "entity"}], "success": "item.delivered"}]}"#;
const COLOURS: [&str; 5] = ["red", "green", "blue", "brown", "white"];
const HEAVIEST: f64 = 100.0;

/// What tells the behaviors apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// Each was shown in three situations.
    Situations,
    /// Each has an outcome too.
    Outcomes,
    Nothing,
}

pub struct Depot {
    /// Each behavior has one step, whose `way` is the behavior's index.
    pub library: Library,
    pub requests: Vec<(Call, Tick)>,
}

/// A porter, the parcel `p0`, and up to a dozen other things.
fn some_state(random: &mut ChaCha8Rng) -> State {
    let mut entities =
        vec![Entity::new(PORTER, "porter").at(0, 0).with("charge", random.random_range(0..20))];
    for number in 0..random.random_range(1..=8) {
        let parcel = Entity::new(format!("p{number}"), "parcel")
            .at(random.random_range(0..30), random.random_range(0..30));
        let parcel = parcel
            .with("weight", random.random_range(0.0..HEAVIEST))
            .with("fragile", random.random_bool(0.3));
        entities.push(
            parcel
                .with("colour", COLOURS[random.random_range(0..COLOURS.len())])
                .with("delivered", false),
        );
    }
    for number in 0..random.random_range(0..=5) {
        entities.push(
            Entity::new(format!("d{number}"), "depot")
                .at(number * 5, 0)
                .with("open", random.random_bool(0.5)),
        );
    }
    State::new(entities)
        .with_global("gold", random.random_range(0..500))
        .with_global("hour", random.random_range(0..24))
}

/// As the planner sees it, when it takes up `Handle(p0)`.
fn situation(game: &Game, state: &State) -> Situation {
    let params = Bound::all(&game.goals[0].params, &["p0".into()]);
    Situation::of(&Context {
        params: &params,
        actor: state.find(PORTER),
        ..Context::new(game, state)
    })
}

impl Depot {
    pub fn new(evidence: Evidence, behaviors: usize, requests: usize) -> Self {
        let mut library = Library::empty(Game::from_json(GAME).expect("the game is valid"));
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        for way in 0..behaviors {
            let args = [Expr::Name("item".into()), Expr::constant(way as f64)];
            let mut behavior = Behavior {
                id: Id::of(way),
                goal: "Handle".into(),
                steps: vec![Step::new(
                    Id::of(format!("step {way}")),
                    Task::Action("Carry".into()),
                    args,
                )],
                demonstrations: 1 + way % 3,
                ..Behavior::default()
            };
            if evidence != Evidence::Nothing {
                behavior.situations =
                    (0..3).map(|_| situation(&library.game, &some_state(random))).collect();
            }
            if evidence == Evidence::Outcomes {
                let situation = situation(&library.game, &some_state(random));
                let score = random.random_range(0..=4).into();
                library.outcomes.push(Outcome { behavior: behavior.id, situation, runs: 4, score });
            }
            library.behaviors.push(behavior);
        }
        let random = &mut ChaCha8Rng::seed_from_u64(2);
        let request = |_| {
            let tick = Tick::new(0, some_state(random)).with_ended(PORTER, true);
            (Call::new("Handle", vec!["p0".into()]), tick)
        };
        Self { library, requests: (0..requests).map(request).collect() }
    }
}
