//! Libraries of any size for one small game, in which a porter handles parcels, and moments at which to ask them.

use playact::internal::{
    game::{Call, Context, Entity, Expr, Game, GoalType, State, Tick, expr::Bound},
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
pub enum Sort {
    Situations,
    Outcomes,
    Preconditions,
    Nothing,
    Goals,
}

impl Sort {
    pub const ALL: [Self; 5] =
        [Self::Situations, Self::Outcomes, Self::Preconditions, Self::Nothing, Self::Goals];

    pub fn about(self) -> &'static str {
        match self {
            Self::Situations => "one goal's behaviors, each shown in 3 situations",
            Self::Outcomes => "the same, each with an outcome too",
            Self::Preconditions => "one goal's behaviors, each with its precondition",
            Self::Nothing => "one goal's behaviors, which all tie",
            Self::Goals => "behaviors of as many goals",
        }
    }
}

pub struct Depot {
    /// Each behavior has one step, whose `way` is the behavior's place.
    pub library: Library,
    pub questions: Vec<(Call, Tick)>,
}

/// A porter, the parcel `p0`, and up to a dozen other things.
fn some_state(luck: &mut ChaCha8Rng) -> State {
    let mut entities =
        vec![Entity::new(PORTER, "porter").at(0, 0).with("charge", luck.random_range(0..20))];
    for number in 0..luck.random_range(1..=8) {
        let parcel = Entity::new(format!("p{number}"), "parcel")
            .at(luck.random_range(0..30), luck.random_range(0..30));
        let parcel = parcel
            .with("weight", luck.random_range(0.0..HEAVIEST))
            .with("fragile", luck.random_bool(0.3));
        entities.push(
            parcel
                .with("colour", COLOURS[luck.random_range(0..COLOURS.len())])
                .with("delivered", false),
        );
    }
    for number in 0..luck.random_range(0..=5) {
        entities.push(
            Entity::new(format!("d{number}"), "depot")
                .at(number * 5, 0)
                .with("open", luck.random_bool(0.5)),
        );
    }
    State::new(entities)
        .with_global("gold", luck.random_range(0..500))
        .with_global("hour", luck.random_range(0..24))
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
    pub fn new(sort: Sort, behaviors: usize, questions: usize) -> Self {
        let mut library = Library::empty(Game::from_json(GAME).expect("the game is valid"));
        let goal = |way: usize| {
            if sort == Sort::Goals && way > 0 { format!("Handle{way}") } else { "Handle".into() }
        };
        let luck = &mut ChaCha8Rng::seed_from_u64(1);
        for way in 0..behaviors {
            let args = [Expr::Name("item".into()), Expr::constant(way as f64)];
            let mut behavior = Behavior {
                id: Id::of(way),
                goal: goal(way).into(),
                steps: vec![Step::new(
                    Id::of(format!("step {way}")),
                    Task::Action("Carry".into()),
                    args,
                )],
                demonstrations: 1 + way % 3,
                ..Behavior::default()
            };
            if matches!(sort, Sort::Situations | Sort::Outcomes) {
                behavior.situations =
                    (0..3).map(|_| situation(&library.game, &some_state(luck))).collect();
            }
            match sort {
                Sort::Outcomes => {
                    let (situation, score) =
                        (situation(&library.game, &some_state(luck)), luck.random_range(0..=4));
                    library.outcomes.push(Outcome {
                        behavior: behavior.id,
                        situation,
                        runs: 4,
                        score: score.into(),
                    });
                }
                Sort::Preconditions => {
                    let [least, bound] =
                        [way, way + 1].map(|way| HEAVIEST * way as f64 / behaviors as f64);
                    let text = format!(
                        "not item.delivered and item.weight >= {least} and item.weight < {bound}"
                    );
                    behavior.precondition = Some(text.parse().expect("the condition is valid"));
                }
                Sort::Goals if way > 0 => {
                    library.game.goals.push(GoalType {
                        name: behavior.goal.clone(),
                        ..library.game.goals[0].clone()
                    });
                }
                _ => {}
            }
            library.behaviors.push(behavior);
        }
        let luck = &mut ChaCha8Rng::seed_from_u64(2);
        let question = |_| {
            let tick = Tick::new(0, some_state(luck)).with_ended(PORTER, true);
            (
                Call::new(goal(usize::from(luck.random::<u16>()) % behaviors), vec!["p0".into()]),
                tick,
            )
        };
        Self { library, questions: (0..questions).map(question).collect() }
    }
}
