//! A game with any number of kinds of action, each with a simple guard or target of its own.
//!
//! An operator answers each alarm with its own switch, and each machine's fault with its own repair.

use playact::internal::{
    game::{Action, Call, Entity, Game, State, Tick},
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::growth::{FEW, Grown, TIMES, Way};

const USUAL_KINDS: usize = 5;
/// How often a trace shows each kind, at the least.
const ROUNDS: usize = 6;
const MACHINES: usize = 10;
const TICKS_AN_ACTION: usize = 4;
const SIDE: i32 = 40;

pub struct Switchboard {
    pub game: Game,
    pub traces: Vec<Trace>,
}

impl Switchboard {
    /// Ten times the kinds, in traces of the same length.
    pub fn grown(annotated: bool) -> Grown<Self> {
        let usual = vec![Self::new(USUAL_KINDS, ROUNDS * TIMES, annotated)];
        Grown { way: Way::Kinds, usual, large: Self::new(USUAL_KINDS * TIMES, ROUNDS, annotated) }
    }

    /// Ten times the kinds, each shown as often, so that the traces are ten times as long too.
    pub fn grown_twice(annotated: bool) -> Grown<Self> {
        Grown { usual: vec![Self::new(USUAL_KINDS, ROUNDS, annotated)], ..Self::grown(annotated) }
    }

    fn new(kinds: usize, rounds: usize, annotated: bool) -> Self {
        let files: Vec<String> =
            (0..FEW).map(|seed| trace(kinds, rounds, seed as u64, annotated).to_jsonl()).collect();
        Self { game: game(kinds), traces: super::lessons::opened(&files) }
    }
}

fn is_repair(kind: usize) -> bool {
    kind.is_multiple_of(2)
}

fn action_name(kind: usize) -> String {
    format!("{}{kind}", if is_repair(kind) { "Repair" } else { "Switch" })
}

fn game(kinds: usize) -> Game {
    let mut actions = Vec::new();
    for kind in 0..kinds {
        let params = if is_repair(kind) {
            json!([{"name": "machine", "type": "entity"}])
        } else {
            json!([])
        };
        actions.push(json!({"name": action_name(kind), "params": params}));
    }
    let goals = json!([{"name": "Operate", "ongoing": true}]);
    let file = json!({"format": "playact-game/1", "name": "switchboard", "actions": actions, "goals": goals});
    Game::from_json(&file.to_string()).expect("the game is sound")
}

fn trace(kinds: usize, rounds: usize, seed: u64, annotated: bool) -> Trace {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut sound = Vec::new();
    for number in 0..MACHINES {
        let machine = Entity::new(format!("m{number}"), "machine").with("fault", "none");
        sound.push(machine.at(random.random_range(0..SIDE), random.random_range(0..SIDE)));
    }
    sound.push(Entity::new("ann", "operator").at(0, 0));
    let mut jobs: Vec<usize> = (0..kinds * rounds).map(|job| job % kinds).collect();
    jobs.shuffle(&mut random);

    let mut trace = Trace::new("", "switchboard");
    for (id, kind) in (0..).zip(jobs) {
        let (mut entities, mut alarm) = (sound.clone(), "none".to_string());
        let mut action = Action::new("ann", action_name(kind));
        if is_repair(kind) {
            let machine = &mut entities[random.random_range(0..MACHINES)];
            machine.attributes.set("fault", format!("fault{kind}"));
            action = action.with("machine", machine.id.clone());
        } else {
            alarm = format!("alarm{kind}");
        }
        let mut shown = ShownAction::new(ActionId(id), action);
        if annotated {
            shown.annotate(Call::new("Operate", Vec::new()), Status::Authored);
        }
        let start = trace.entries.len();
        let troubled = State::new(entities).with_global("alarm", alarm);
        for time in start..start + TICKS_AN_ACTION {
            trace
                .entries
                .push(Entry { tick: Tick::new(time as f64, troubled.clone()), ..Entry::default() });
        }
        trace.entries[start].actions.push(shown);
        let calm = State::new(sound.clone()).with_global("alarm", "none");
        let tick = Tick::new(trace.entries.len() as f64, calm).with_ended("ann", true);
        trace.entries.push(Entry { tick, ..Entry::default() });
    }
    trace
}
