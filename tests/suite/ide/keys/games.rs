//! Two small games. In the vault, a hero walks on a grid to a gem and then to the exit. In the field, a hare runs from
//! foxes, and its library is written by hand.

use std::{fs, path::Path};

use playact::internal::{game::Game, library::Library};
use serde_json::{Value as Json, json};

use crate::{ide::window::Window, program::put, written::library_from_script};

pub const VAULT: &str = "vault.game.json";
pub const FIRST: &str = "traces/first.trace.jsonl";
pub const FIELD_LIBRARY: &str = "behaviors/field.library.json";

pub fn vault_state([x, y]: [i32; 2], gem: [i32; 2], exit: [i32; 2], is_taken: bool) -> Json {
    json!({"size": [9, 9], "entities": [
        {"id": "hero", "kind": "hero", "x": x, "y": y},
        {"id": "gem", "kind": "gem", "x": gem[0], "y": gem[1], "taken": is_taken},
        {"id": "exit", "kind": "exit", "x": exit[0], "y": exit[1]},
    ]})
}

/// Each key is given again in every frame.
fn walk(start: [i32; 2], gem: [i32; 2], exit: [i32; 2]) -> String {
    let (mut at, mut is_taken, mut lines) =
        (start, false, vec![json!({"format": "playact-trace/1", "game": "vault"})]);
    for time in 0.. {
        let (state, target) =
            (vault_state(at, gem, exit, is_taken), if is_taken { exit } else { gem });
        let ended = Vec::from_iter((time > 0).then(|| json!({"actor": "hero", "ok": true})));
        let ways = [("Right", [1, 0]), ("Left", [-1, 0]), ("Down", [0, 1]), ("Up", [0, -1])];
        let way = ways
            .into_iter()
            .find(|(_, [x, y])| x * (target[0] - at[0]) + y * (target[1] - at[1]) > 0);
        let key = way.map(|(key, _)| key).or((!is_taken).then_some("Grab"));
        let actions = Vec::from_iter(
            key.map(|key| json!({"actor": "hero", "name": key, "goals": ["Rob()"]})),
        );
        lines.push(json!({"time": time, "state": state, "ended": ended, "actions": actions}));
        match way {
            Some((_, [x, y])) => at = [at[0] + x, at[1] + y],
            None if is_taken => break,
            None => is_taken = true,
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn write_vault(folder: &Path) {
    let keys = ["Left", "Right", "Up", "Down", "Grab"]
        .map(|name| json!({"name": name, "sound": "step.ogg"}));
    let throw = json!({"name": "Throw", "params": [{"name": "at", "type": "entity"}, {"name": "force", "type": "number"}]});
    let game = json!({
        "format": "playact-game/1", "name": "vault", "actions": Vec::from_iter(keys.into_iter().chain([throw])),
        "goals": [
            {"name": "Rob", "success": "all(g in gem: g.taken) and any(e in exit: distance(actor, e) == 0)"},
            {"name": "Take", "params": [{"name": "thing", "type": "entity"}], "success": "thing.taken"},
        ],
    });
    fs::create_dir_all(folder.join("traces")).unwrap();
    put(&folder.join(VAULT), game.to_string());
    put(&folder.join(FIRST), walk([0, 0], [3, 2], [1, 5]));
    put(&folder.join("traces/second.trace.jsonl"), walk([8, 7], [4, 3], [7, 0]));
    put(&folder.join("traces/third.trace.jsonl"), walk([1, 8], [6, 5], [2, 1]));
}

pub fn learned_vault() -> Window {
    let mut window = Window::on(write_vault);
    window.click("Learn…");
    window.click("Learn");
    window
}

pub fn write_field(folder: &Path, script: &str) {
    let key = |name: &str, channel: &str| json!({"name": name, "held": true, "channel": channel});
    let steer = json!({"name": "Steer", "params": [{"name": "pull", "type": "position"}], "skill": "steer"});
    let mut game = json!({
        "format": "playact-game/2", "name": "field", "goals": [{"name": "Survive", "ongoing": true}],
        "kinds": {"fox": {}, "burrow": {}},
        "actions": [key("Left", "legs"), key("Right", "legs"), key("Thump", "tail"), key("Freeze", "tail")],
        "controls": {"moves": [{"action": "Left", "by": [-1, 0]}, {"action": "Right", "by": [1, 0]}], "speed": 1},
    });
    for name in ["behaviors", "traces"] {
        fs::create_dir_all(folder.join(name)).unwrap();
    }
    put(&folder.join("field.game.json"), game.to_string());
    game["actions"].as_array_mut().unwrap().push(steer);
    let game = Game::from_json(&game.to_string()).unwrap();
    let behaviors = library_from_script(script, &game).unwrap().edited_behaviors();
    put(&folder.join(FIELD_LIBRARY), Library { behaviors, ..Library::empty(game) }.to_json());
}

pub fn field_state(fox: f64) -> Json {
    json!({"entities": [
        {"id": "hare", "kind": "hare", "x": 0, "y": 0, "fear": 3},
        {"id": "fox", "kind": "fox", "x": fox, "y": 0},
        {"id": "burrow", "kind": "burrow", "x": 0, "y": 4},
    ]})
}
