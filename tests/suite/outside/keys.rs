//! Keys, channels and skills as a game meets them: in recordings, saves, casts and a change of library.

use std::sync::Arc;

use playact::{
    Action, Annotated, Cast, Decision, Entity, Recorder, Runtime, State, Tick, Troupe,
    internal::{
        game::Game,
        library::Library,
        planner::{Actors, Planner},
        trace::Trace,
    },
};
use serde_json::{Value as Json, json};

use crate::{
    program::{Folder, assert_mentions},
    written::library_from_script,
};

const GAME: &str = include_str!("../../frozen/programs/keys.game.json");
const SCRIPT: &str = include_str!("../../frozen/programs/keys.script");

fn library(script: &str) -> Library {
    library_from_script(script, &Game::from_json(GAME).unwrap()).unwrap()
}

fn runtime(goal: &str) -> Runtime {
    let mut runtime =
        Runtime::new(&playact::Library::from_json(&library(SCRIPT).to_json()).unwrap());
    runtime.start("yard", goal, ["ann"]).unwrap();
    runtime
}

fn troupe(script: &str, goal: &str) -> Troupe {
    let role =
        json!({"name": "Farmer", "behaviors": [{"name": "Work", "goals": [goal], "once": true}]});
    let cast = json!({"roles": [role], "parts": [{"actor": "ann", "role": "Farmer"}]});
    let library: Json = library(script).to_json().parse().unwrap();
    let file = json!({"format": "playact-cast/1", "cast": cast, "library": library});
    Troupe::new(&Cast::from_json(&file.to_string()).unwrap())
}

/// A farmer, a fence between her and an apple, and a crow that leaves at time 2.
#[derive(Default)]
struct Yard {
    ends_keys: bool,
    time: i32,
    at: (i32, i32),
    picked: bool,
    down: Vec<String>,
    over: Vec<String>,
}

impl Yard {
    fn tick(&self) -> Tick {
        let mut entities = vec![
            Entity::new("ann", "farmer").at(self.at.0, self.at.1),
            Entity::new("fence", "fence").at(1, 0),
            Entity::new("apple", "apple").at(3, 0).with("picked", self.picked),
        ];
        entities.extend((self.time < 2).then(|| Entity::new("crow", "crow")));
        let tick = Tick::new(self.time, State::new(entities).with_size(5, 2));
        self.over.iter().fold(tick, |tick, name| tick.with_ended_action("ann", name.as_str(), true))
    }

    /// Gives what was down in this tick.
    fn follow(&mut self, decision: &Decision) -> String {
        self.down.retain(|name| {
            decision.cancel.is_empty() && decision.release.iter().all(|it| it.name != **name)
        });
        let channel = |name: &str| ["Wave", "Pick"].iter().position(|it| *it == name);
        for action in &decision.actions {
            self.down.retain(|name| channel(name) != channel(&action.name));
            self.down.push(action.name.to_string());
        }
        self.down.sort();
        let down = self.down.join("+");
        for name in &self.down {
            match name.as_str() {
                "Left" => self.at.0 -= 1,
                "Right" => self.at.0 += 1,
                "Up" => self.at.1 -= 1,
                "Down" => self.at.1 += 1,
                "Pick" => self.picked = self.at == (3, 0),
                "Wave" => {}
                other => panic!("the game was sent {other}"),
            }
        }
        self.over = self.down.extract_if(.., |name| self.ends_keys || name == "Pick").collect();
        self.time += 1;
        down
    }
}

/// For both ways of reporting keys.
fn check<D: FnMut(&Tick) -> Decision>(player: impl Fn() -> D, expected: &[&str]) {
    for ends_keys in [false, true] {
        let (mut yard, mut decide) = (Yard { ends_keys, ..Yard::default() }, player());
        let played: Vec<String> =
            expected.iter().map(|_| yard.follow(&decide(&yard.tick()))).collect();
        assert_eq!(played, expected, "where the game ends keys: {ends_keys}");
    }
}

const PLAYS: [(&str, &[&str]); 2] = [
    ("Guard()", &["Right+Wave", "Right+Wave", "Right", "", ""]),
    ("Fetch()", &["Down", "Right", "Right", "Right", "Up", "Pick", "", ""]),
];

#[test]
fn an_agent_goes_on_from_a_save_in_mid_walk_and_with_keys_down() {
    for (goal, expected) in PLAYS {
        for restores in [false, true] {
            let player = || {
                let mut playing = runtime(goal);
                move |tick: &Tick| {
                    if restores {
                        let saved = std::mem::replace(&mut playing, runtime(goal)).save();
                        playing.restore(&saved).unwrap();
                    }
                    playing.tick(tick).unwrap()
                }
            };
            check(player, expected);
        }
    }
}

#[test]
fn a_cast_plays_keys_and_skills_and_goes_on_from_a_save() {
    let once = SCRIPT.replace("PickAt(any apple)", "Down()\n  Wave()\n  Right()\n  Wait(9)");
    let taps: (&str, &[&str]) = ("Fetch()", &["Down", "Wave", "Right", "", ""]);
    for (script, (goal, expected)) in [(SCRIPT, PLAYS[0]), (SCRIPT, PLAYS[1]), (&once, taps)] {
        for restores in [false, true] {
            let player = || {
                let mut playing = troupe(script, goal);
                move |tick: &Tick| {
                    if restores {
                        let saved = std::mem::replace(&mut playing, troupe(script, goal)).save();
                        playing.restore(&saved).unwrap();
                    }
                    playing.tick(tick).unwrap()
                }
            };
            check(player, expected);
        }
    }
}

#[test]
fn a_dismissed_character_lets_go_of_its_keys() {
    let player = || {
        let mut playing = troupe(SCRIPT, "Guard()");
        move |tick: &Tick| {
            if tick.time == 1.0 {
                playing.dismiss("ann").unwrap();
            }
            playing.tick(tick).unwrap()
        }
    };
    check(player, &["Right+Wave", "", ""]);
}

#[test]
fn a_new_start_lets_go_of_the_keys_on_other_channels() {
    let player = || {
        let mut playing = runtime("Guard()");
        move |tick: &Tick| {
            if tick.time == 2.0 {
                playing.start("yard", "Fetch()", ["ann"]).unwrap();
            }
            playing.tick(tick).unwrap()
        }
    };
    check(player, &["Right+Wave", "Right+Wave", "Right", "Pick", ""]);
}

#[test]
fn another_library_takes_over_the_keys_that_are_down() {
    let renumbered = SCRIPT.replace("arm (Wave)", "wrist (Wave)");
    let still = SCRIPT.replace("  repeat if exists(any crow): Wave()\n", "");
    let changes: [(&str, &str, &[&str]); 4] = [
        (&renumbered, PLAYS[0].0, PLAYS[0].1),
        (&renumbered, PLAYS[1].0, PLAYS[1].1),
        (&still, "Guard()", &["Right+Wave", "Right", "Right", ""]),
        ("keys: none\nbehavior Guard()\n  do nothing", "Guard()", &["Right+Wave", "", ""]),
    ];
    for (script, goal, expected) in changes {
        let player = || {
            let mut planner = Planner::new(Arc::new(library(SCRIPT)), 0);
            planner
                .start("yard", &goal.parse().unwrap(), Actors::These(vec!["ann".into()]))
                .unwrap();
            move |tick: &Tick| {
                if tick.time == 1.0 {
                    planner.set_library(Arc::new(library(script))).unwrap();
                }
                planner.tick(tick).unwrap()
            }
        };
        check(player, expected);
    }
}

#[test]
fn a_recording_keeps_which_action_ended() {
    let (mut text, state) = (Vec::new(), Yard::default().tick().state);
    let mut recorder = Recorder::new(&mut text, "yard").unwrap();
    let both =
        ["Right", "Wave"].map(|name| Annotated::new(Action::new("ann", name)).serving("Guard()"));
    recorder.record(&Tick::new(0, state.clone()), &both).unwrap();
    recorder
        .record(&Tick::new(1, state.clone()).with_ended_action("ann", "Wave", true), &[])
        .unwrap();
    recorder.record(&Tick::new(2, state).with_ended_action("ann", "Right", true), &[]).unwrap();
    let text = String::from_utf8(text).unwrap();
    let trace = Trace::from_jsonl("day", &text).unwrap();
    let ends: Vec<usize> =
        trace.spans_in(&Game::from_json(GAME).unwrap()).iter().map(|span| span.end).collect();
    assert_eq!(ends, [2, 1]);

    let folder = Folder::new();
    folder.write("yard.game.json", GAME);
    folder.write("day.trace.jsonl", text.replace(r#""only":"Wave""#, r#""only":"Wav""#));
    assert_mentions(
        &folder.run("check yard.game.json day.trace.jsonl").output,
        &["line 3", "no action called Wav"],
    );
}

#[test]
fn the_end_of_an_unknown_action_is_refused() {
    let tick = Yard::default().tick().with_ended_action("ann", "Wav", true);
    for refusal in [runtime("Guard()").tick(&tick), troupe(SCRIPT, "Guard()").tick(&tick)] {
        assert_mentions(
            &refusal.unwrap_err().to_string(),
            &["\"ended\"", "no action called Wav", "Wave"],
        );
    }
}

#[test]
fn in_version_1_of_a_game_file_the_names_of_controls_are_the_authors_own() {
    let old =
        GAME.replace("game/2", "game/1").replace(r#""Pick"}"#, r#""Pick", "skill": "farming"}"#);
    let game = Game::from_json(&old).unwrap();
    assert!(!game.has_controls());
    let written =
        playact::internal::project::unused::carry(&old, &game.to_json()).text.into_owned();
    assert_mentions(&written, &["playact-game/1", r#""skill": "farming""#, r#""channel": "arm""#]);
    assert_mentions(&Game::from_json(GAME).unwrap().to_json(), &["playact-game/2"]);

    let folder = Folder::new();
    folder.write("yard.game.json", old);
    assert_mentions(
        &folder.run("check yard.game.json").output,
        &["\"held\" is passed over", "playact-game/2"],
    );
}
