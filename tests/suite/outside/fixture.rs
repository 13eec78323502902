//! A small game and a library for it, written out so that these tests do not depend on what the learner chooses.

use std::sync::Arc;

use playact::internal::library::Library;
use serde_json::{Value as Json, json};

use crate::program::Folder;

pub use crate::program::assert_mentions;

pub fn game() -> Json {
    let entity = |name: &str| json!({"name": name, "type": "entity"});
    json!({
        "format": "playact-game/1",
        "name": "farm",
        "actions": [
            {"name": "Water", "params": [entity("plant")]},
            {"name": "Pick", "params": [entity("plant")]},
            {"name": "Dig", "params": [{"name": "at", "type": "position"}]},
        ],
        "goals": [
            {"name": "Harvest", "success": "all(p in plant: p.picked)"},
            {"name": "Tend", "params": [entity("crop")], "success": "crop.picked"},
            {"name": "Sow"},
            {"name": "Dither", "success": "false"},
        ],
    })
}

pub fn library_json() -> Json {
    let step = |id: &str, task: Json, description: &str| json!({"id": id, "task": task, "args": [{"description": description}]});
    let behavior = |id: &str, goal: &str, steps: Json| json!({"id": id, "goal": goal, "demonstrations": 1, "steps": steps});
    let mut tend =
        step("11", json!({"goal": "Tend"}), "nearest plant where not picked and not claimed(it)");
    let mut water = step("21", json!({"action": "Water"}), "crop");
    let mut pick = step("22", json!({"action": "Pick"}), "crop");
    (tend["repeat"], water["guard"], pick["after"]) =
        (json!(true), json!("crop.dry"), json!(["21"]));
    json!({
        "format": "playact-library/1",
        "game": game(),
        "top": "Harvest()",
        "nearest": "steps",
        "behaviors": [
            behavior("1", "Harvest", json!([tend])),
            behavior("2", "Tend", json!([water, pick])),
            behavior("3", "Sow", json!([step("31", json!({"action": "Dig"}), "free(offset(actor, 1, 0))")])),
            behavior("4", "Dither", json!([{"id": "41", "task": {"goal": "Dither"}}])),
        ],
    })
}

pub fn library() -> Arc<Library> {
    Arc::new(Library::from_json(&library_json().to_string()).unwrap())
}

/// Two farmers at the ends of a row, each with a plant nearby. The one by `ann` is dry.
pub fn tick(time: u32) -> Json {
    json!({"time": time, "state": {"entities": [
        {"id": "ann", "kind": "farmer", "x": 0, "y": 0},
        {"id": "bob", "kind": "farmer", "x": 9, "y": 0},
        {"id": "bean", "kind": "plant", "x": 0, "y": 2, "dry": true, "picked": false},
        {"id": "leek", "kind": "plant", "x": 9, "y": 2, "dry": false, "picked": false},
    ]}})
}

pub fn start(goal: &str, actors: &[&str]) -> Json {
    json!({"start": {"goal": goal, "actors": actors}})
}

pub fn action(actor: &str, name: &str, plant: &str) -> Json {
    json!({"actor": actor, "name": name, "args": {"plant": plant}})
}

/// A trace entry in which `ann` waters the bean.
pub fn entry(time: u32) -> Json {
    let mut entry = tick(time);
    entry["actions"] = json!([action("ann", "Water", "bean")]);
    entry["actions"][0]["goals"] = json!(["Harvest()", "Tend(bean)"]);
    entry
}

pub fn header() -> Json {
    json!({"format": "playact-trace/1", "game": "farm"})
}

pub fn lines(values: &[Json]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

/// With `farm.game.json` and `farm.library.json`.
pub fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("farm.game.json", game());
    folder.write("farm.library.json", library_json());
    folder
}
