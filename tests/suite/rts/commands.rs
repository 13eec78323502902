//! The commands, as a user runs them.

use std::{fs, path::Path};

use playact::internal::{
    library::Id,
    project::files::{load_library, load_trace},
    sandbox::rts::Script,
};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::fixtures::{library, rule, scripted_replay, state_xml, swarm, world};
use crate::program;

/// Runs a command line in a folder, checks its exit code, and returns its output and then its messages.
#[track_caller]
fn run(folder: &Path, line: &str, code: i32) -> String {
    program::run(folder, line).printed_with(code)
}

#[test]
fn verify_and_import_answer_with_their_exit_codes() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let (xml, _) =
        scripted_replay(world(&["$W..", ".B.b"], 2), [Script::WorkerRush, Script::Passive]);
    fs::write(folder.join("good.xml"), &xml).unwrap();
    fs::write(folder.join("altered.xml"), xml.replacen("hitpoints=\"9\"", "hitpoints=\"8\"", 1))
        .unwrap();
    fs::write(folder.join("empty.zip"), "").unwrap();
    assert!(run(folder, "verify good.xml", 0).starts_with("good.xml: ok"));
    assert!(
        run(folder, "verify good.xml altered.xml", 1).contains("altered.xml: differs at entry ")
    );
    let mixed = run(folder, "verify empty.zip good.xml", 2);
    assert!(
        mixed.contains("good.xml: ok") && mixed.contains("error: empty.zip: it is empty"),
        "{mixed}"
    );

    run(folder, "import good.xml --player 0 -o new/game.trace.jsonl", 0);
    let trace = load_trace(&folder.join("new/game.trace.jsonl")).unwrap();
    assert!(
        ["Harvest", "Train", "Attack"]
            .iter()
            .all(|name| trace.actions().any(|(_, it)| it.action.name == *name))
    );
    assert!(run(folder, "import good.xml --player 2 -o x", 2).contains("--player"));
    assert!(run(folder, "import gone.zip --player 0 -o x", 2).contains("gone.zip: cannot read it"));
}

#[test]
fn a_replay_may_be_in_json() {
    let entry = |time: i32, x: i32, actions: Value| {
        let unit = |id, x| json!({"type": "Worker", "ID": id, "player": id, "x": x, "y": 0, "resources": 0, "hitpoints": 1});
        let players = [0, 1].map(|side| json!({"ID": side, "resources": 5}));
        let state = json!({"width": 4, "height": 1, "terrain": "0000", "players": players, "units": [unit(0, x), unit(1, 3)]});
        json!({"time": time, "pgs": state, "actions": actions})
    };
    let worker = json!({"name": "Worker", "cost": 1, "hp": 1, "minDamage": 1, "maxDamage": 1, "attackRange": 1,
        "produceTime": 50, "moveTime": 10, "attackTime": 5, "harvestTime": 20, "canMove": true});
    let step = json!([{"unitID": 0, "action": {"type": 1, "parameter": 1}}]);
    let replay =
        json!({"utt": {"unitTypes": [worker]}, "entries": [entry(0, 0, step), entry(10, 1, json!([]))]}).to_string();
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (name, text) in
        [("game.json", &*replay), ("unnamed", &replay), ("cut.json", &replay[..300])]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    run(folder, "verify game.json", 0);
    assert!(
        run(folder, "import unnamed --player 0 -o game.trace.jsonl", 0).contains("explain 1 of 1")
    );
    assert!(
        run(folder, "import cut.json --player 0 -o x", 2).contains("cut.json: line 1, column 300")
    );
}

#[test]
fn rehearse_gives_the_same_games_on_any_number_of_threads() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("own.xml"), state_xml(&world(&["$WB...", "...bw$"], 5))).unwrap();
    let line = "rehearse random --maps meadow-8 own.xml --opponents random turtle --seeds 3 --seed 7 --json --threads";
    let [one, three] = [1, 3].map(|threads| run(folder.path(), &format!("{line} {threads}"), 0));
    assert_eq!(one, three);
    let games = serde_json::from_str::<Value>(&one).unwrap()["games"].as_array().unwrap().clone();
    let last = &games[23];
    assert_eq!(games.len(), 24);
    assert_eq!(
        ["map", "opponent", "side", "seed"].map(|key| last[key].to_string()),
        ["\"own.xml\"", "\"turtle\"", "1", "9"]
    );
    assert!(
        games
            .iter()
            .all(|game| game["cycles"].as_u64().unwrap() <= 5000 && game["result"].is_string())
    );
}

#[test]
fn rehearse_prints_a_table_and_names_what_it_cannot_find() {
    let here = Path::new(".");
    let table = run(here, "rehearse light-rush --maps meadow-8 --opponents passive", 0);
    assert!(table.starts_with(
        "map       opponent    won  drawn   lost  score  95% interval  cycles\n\
         meadow-8  passive       2      0      0   1.00  0.34 to 1.00"
    ));
    assert!(run(here, "rehearse Turtle", 2).contains("did you mean turtle?"));
    assert!(
        run(here, "rehearse turtle --maps moon", 2)
            .contains("moon: there is no such file, and no built-in map")
    );
    assert!(run(here, "rehearse turtle --remember", 2).contains("--remember needs a library"));
}

#[test]
fn remembering_makes_a_library_pick_the_behavior_that_wins() {
    let folder = tempdir().unwrap();
    let pooled =
        library(vec![vec![rule("Worker", "Harvest", &["nearest Resource"])], swarm()]).to_json();
    let [one, two] = [1, 2].map(|threads| {
        let path = folder.path().join("pooled.library.json");
        fs::write(&path, &pooled).unwrap();
        let line = format!("rehearse pooled.library.json --maps meadow-8 --opponents passive --seeds 4 --remember --json --threads {threads}");
        assert_eq!(run(folder.path(), &line, 0).matches("\"win\"").count(), 8);
        load_library(&path).unwrap()
    });
    assert_eq!(one, two);
    let score = |number: usize| {
        one.outcomes
            .iter()
            .filter(|it| it.behavior == Id::of(number))
            .map(|it| it.score)
            .sum::<f64>()
    };
    assert_eq!([0, 1].map(score), [4.0, 8.0]);
}

#[test]
fn demonstrate_writes_a_trace_that_says_it_is_scripted() {
    let folder = tempdir().unwrap();
    let said =
        run(folder.path(), "demonstrate heavy-rush --map orchard-10 --side 1 -o a.trace.jsonl", 0);
    assert!(said.ends_with("in a won game\n"), "{said}");
    assert!(
        load_trace(&folder.path().join("a.trace.jsonl"))
            .unwrap()
            .header
            .about
            .starts_with("Scripted")
    );
    assert!(
        run(folder.path(), "demonstrate nobody -o b", 2)
            .contains("no built-in script is called nobody")
    );
}
