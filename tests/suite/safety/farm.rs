//! A folder with a game, three scripted demonstrations and the library that was learned from them.

use serde_json::{Value as Json, json};

use super::put;
use crate::{outside::fixture, program::Folder};

pub const LIBRARY: &str = "l.library.json";
pub const TRACES: &str = "a.trace.jsonl b.trace.jsonl c.trace.jsonl";

/// Ann picks three plants, and first waters those that are dry. Each `day` has other plants.
pub fn demonstration(day: u32) -> String {
    let plant = |n: u32| json!({"id": format!("p{day}{n}"), "kind": "plant", "x": 2 * n + day, "y": 0, "dry": (n + day).is_multiple_of(2), "picked": false});
    let (mut plants, mut lines): (Vec<Json>, _) =
        ((1..4).map(plant).collect(), vec![fixture::header()]);
    let mut entry = |plants: &[Json], actions: Json| {
        let ended = if lines.len() > 1 { json!([{"actor": "ann", "ok": true}]) } else { json!([]) };
        let entities = [&[json!({"id": "ann", "kind": "farmer", "x": 0, "y": 0})], plants].concat();
        lines.push(json!({"time": lines.len(), "state": {"entities": entities}, "ended": ended, "actions": actions}));
    };
    while let Some(next) = plants.iter().position(|plant| plant["picked"] == false) {
        let (id, is_dry) =
            (plants[next]["id"].as_str().unwrap().to_string(), plants[next]["dry"] == true);
        let mut action = fixture::action("ann", if is_dry { "Water" } else { "Pick" }, &id);
        action["goals"] = json!(["Harvest()", format!("Tend({id})")]);
        entry(&plants, json!([action]));
        plants[next][if is_dry { "dry" } else { "picked" }] = json!(!is_dry);
    }
    entry(&plants, json!([]));
    fixture::lines(&lines)
}

pub fn learned() -> Folder {
    let folder = Folder::new();
    folder.write("farm.game.json", fixture::game());
    for (day, name) in (0..).zip(TRACES.split(' ')) {
        put(&folder, name, demonstration(day));
    }
    learn(&folder, TRACES);
    folder
}

#[track_caller]
pub fn learn(folder: &Folder, traces: &str) -> String {
    folder.run(&format!("learn --game farm.game.json {traces} -o {LIBRARY}")).printed_with(0)
}

pub fn show(folder: &Folder) -> String {
    folder.run(&format!("show {LIBRARY}")).output
}

/// Changes the library by its script, which is left in `edit.txt`.
#[track_caller]
pub fn edit(folder: &Folder, change: impl FnOnce(String) -> String) -> String {
    folder.write("edit.txt", change(show(folder)));
    folder.run(&format!("apply edit.txt {LIBRARY}")).printed_with(0)
}

/// Replaces a word in the game file and in the traces, as an author does in an editor.
pub fn replace_in_sources(folder: &Folder, old: &str, new: &str) {
    for name in TRACES.split(' ').chain(["farm.game.json"]) {
        folder.write(name, folder.read(name).replace(old, new));
    }
}
