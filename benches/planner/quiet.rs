//! Ticks of a [`Runtime`] in which nothing happens that its behaviors care about.

use playact::{
    Actors, Decision, Entity, Library, Runtime, State, Status, Tick,
    internal::{game::Game, library},
};

use super::allocations;

const TICKS: u32 = 100;
const GAME: &str = r#"{"format": "playact-game/1", "name": "inn",
    "actions": [
        {"name": "Greet", "params": [{"name": "guest", "type": "entity"}]},
        {"name": "Cook", "params": [], "cost": {"global": "flour", "amount": "2"}},
        {"name": "Walk", "params": [{"name": "to", "type": "position"}]}],
    "goals": [
        {"name": "KeepInn", "params": [], "ongoing": true},
        {"name": "Feed", "params": [{"name": "guest", "type": "entity"}], "success": "guest.fed"}]}"#;

#[derive(Clone, Copy)]
pub struct Scene {
    pub about: &'static str,
    /// The steps of `KeepInn()`, in the script's words.
    steps: &'static str,
    /// How the first actions end, if they do.
    ending: Option<bool>,
}

pub const SCENES: [Scene; 7] = [
    Scene {
        about: "an action is under way",
        steps: "repeat Greet(nearest entity where hungry), retargeting",
        ending: None,
    },
    Scene {
        about: "no rule's guard holds",
        steps: "repeat if count(guest) > 5: Walk(free(actor))",
        ending: None,
    },
    Scene {
        about: "a subgoal cannot be paid for",
        steps: "repeat Feed(nearest guest where hungry)",
        ending: None,
    },
    Scene { about: "a pause is under way", steps: "Wait(1000)\n  Cook()", ending: None },
    Scene {
        about: "a guard waits for time to pass",
        steps: "repeat if since(\"Greet\") > 1000: Greet(any guest)\n  repeat Feed(any guest)",
        ending: Some(true),
    },
    Scene {
        about: "a rule that goes by chance has no cause to start",
        steps: "repeat if globals.flour > 5, 50% of the time: Cook()\n  repeat Feed(any guest)",
        ending: None,
    },
    Scene {
        about: "an action has failed lately",
        steps: "repeat Greet(any guest)",
        ending: Some(false),
    },
];

/// What differs from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Nothing, though the game builds the state anew.
    Nothing,
    /// An attribute of the actor, of a guest and of the world that no behavior reads.
    Attributes,
    /// Where a cat is.
    Bystander,
    /// Nothing, and the cat goes on naming a mouse that is gone.
    Vanished,
}

pub const CHANGES: [Change; 4] =
    [Change::Nothing, Change::Attributes, Change::Bystander, Change::Vanished];

fn state(change: Change, time: u32) -> State {
    let [frame, step] =
        [Change::Attributes, Change::Bystander].map(|it| if it == change { time } else { 0 });
    let entities = [
        Entity::new("the innkeeper", "keeper").at(0, 0).with("staff", true).with("frame", frame),
        Entity::new("the cat", "cat").at(step, 3).with("after", "mouse"),
        Entity::new("ada", "guest").at(2, 2).with("hungry", true).with("frame", frame),
        Entity::new("bo", "guest").at(5, 2).with("hungry", true),
    ];
    let mouse = (change != Change::Vanished || time == 0).then(|| Entity::new("mouse", "mouse"));
    State::new(entities.into_iter().chain(mouse)).with_global("flour", 1).with_global("wind", frame)
}

/// An innkeeper with these steps.
pub fn runtime(steps: &str) -> Runtime {
    let script = format!("behavior KeepInn()\n  {steps}\nbehavior Feed(guest)\n  Cook()\n");
    let game = Game::from_json(GAME).expect("the game is valid");
    let mut written = library::Library::empty(library::Library::with_top(&game).0);
    written.apply_script(&script).expect("the script is valid");
    let library = Library::from_json(&written.to_json()).expect("it was just written");
    let mut runtime = Runtime::new(&library);
    let staff = Actors::matching("staff").expect("the condition is valid");
    runtime.start("inn", "KeepInn()", staff).expect("the goal is the game's");
    runtime
}

/// Counts from when the planner has had a tick to see that its last decision calls for no other.
pub fn allocations(scene: Scene, change: Change) -> usize {
    let mut runtime = runtime(scene.steps);
    let mut ticks: Vec<Tick> =
        (0..3 + TICKS).map(|time| Tick::new(time, state(change, time))).collect();
    ticks[1].ended.extend(scene.ending.map(|ok| playact::Ended::new("the innkeeper", ok)));
    for tick in &ticks[..3] {
        drop(runtime.tick(tick).expect("the tick is valid"));
    }
    let count = allocations::during(|| {
        for tick in &ticks[3..] {
            assert_eq!(runtime.tick(tick), Ok(Decision::default()));
        }
    });
    assert_eq!(runtime.status("inn"), Some(Status::Running));
    count
}
