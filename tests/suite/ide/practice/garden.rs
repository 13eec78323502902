//! A game that asks for levels. Its demonstrator waters each plant before picking it, and its score
//! counts the water as waste.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
};

use serde_json::{Value as Json, json};

use crate::program::put;

const MOST_TICKS: u64 = 12;

struct Garden {
    /// Each plant's place, whether it is wet, and whether it is picked.
    plants: Vec<(u64, bool, bool)>,
    time: u64,
    has_acted: bool,
}

impl Garden {
    fn new(places: &[u64]) -> Self {
        let plants = places.iter().map(|x| (*x, false, false)).collect();
        Self { plants, time: 0, has_acted: false }
    }

    fn tick(&mut self) -> Json {
        let mut entities = vec![json!({"id": "ann", "kind": "gardener", "x": 0, "y": 0})];
        for (index, (x, wet, picked)) in self.plants.iter().enumerate() {
            let id = format!("p{index}");
            entities.push(
                json!({"id": id, "kind": "plant", "x": x, "y": 2, "wet": wet, "picked": picked}),
            );
        }
        let ended =
            std::mem::take(&mut self.has_acted).then(|| json!({"actor": "ann", "ok": true}));
        self.time += 1;
        json!({"time": self.time, "state": {"entities": entities}, "ended": Vec::from_iter(ended)})
    }

    fn carry_out(&mut self, action: &Json) {
        let index: usize = action["args"]["plant"].as_str().unwrap()[1..].parse().unwrap();
        let (_, wet, picked) = &mut self.plants[index];
        *(if action["name"] == "Water" { wet } else { picked }) = true;
        self.has_acted = true;
    }

    fn score(&self) -> f64 {
        self.plants.iter().map(|(_, wet, picked)| f64::from(*picked) - f64::from(*wet) / 2.0).sum()
    }
}

/// The game and one demonstration, in which the nearest plant is also the first.
pub fn write(folder: &Path) {
    let entity = |name| json!([{"name": name, "type": "entity"}]);
    let actions = ["Water", "Pick"].map(|name| json!({"name": name, "params": entity("plant")}));
    let game = json!({
        "format": "playact-game/1", "name": "garden", "actions": actions,
        "goals": [
            {"name": "Harvest", "success": "all(p in plant: p.picked)"},
            {"name": "Tend", "params": entity("crop"), "success": "crop.picked"},
        ],
    });
    put(&folder.join("garden.game.json"), game.to_string());
    let mut garden = Garden::new(&[2, 4, 6]);
    let mut lines = vec![json!({"format": "playact-trace/1", "game": "garden"})];
    for plant in ["p0", "p1", "p2"] {
        for name in ["Water", "Pick"] {
            let goals = json!(["Harvest()", format!("Tend({plant})")]);
            let action =
                json!({"actor": "ann", "name": name, "args": {"plant": plant}, "goals": goals});
            let mut entry = garden.tick();
            garden.carry_out(&action);
            entry["actions"] = json!([action]);
            lines.push(entry);
        }
    }
    lines.push(garden.tick());
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    put(&folder.join("traces/garden.trace.jsonl"), text);
}

/// Plays levels until there are no more, or it has played `most`.
pub fn play(address: &str, most: usize) {
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let mut socket = BufReader::new(TcpStream::connect(address).unwrap());
    let mut ask = |line: Json| -> Json {
        socket.get_mut().write_all(format!("{line}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        socket.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    };
    for _ in 0..most {
        let Some(level) = ask(json!({"next": {}}))["level"].as_u64() else { return };
        let mut garden = Garden::new(&[5, 1, 8, 3][..2 + level as usize % 3]);
        ask(json!({"start": {"goal": "Harvest()", "actors": ["ann"]}}));
        while garden.time < MOST_TICKS && garden.plants.iter().any(|(.., picked)| !picked) {
            let answer = ask(garden.tick());
            for action in answer["actions"].as_array().into_iter().flatten() {
                garden.carry_out(action);
            }
        }
        ask(json!({"result": {"score": garden.score()}}));
    }
}
