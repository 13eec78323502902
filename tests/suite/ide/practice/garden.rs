//! A game that asks for levels. Its demonstrator sings before picking the plants, and its score
//! counts the song against the gardener.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
};

use serde_json::{Value as Json, json};

use crate::program::put;

const MOST_TICKS: u64 = 12;

struct Garden {
    /// Each plant's place, and whether it is picked.
    plants: Vec<(u64, bool)>,
    has_sung: bool,
    time: u64,
    has_acted: bool,
}

impl Garden {
    fn new(places: &[u64]) -> Self {
        let plants = places.iter().map(|x| (*x, false)).collect();
        Self { plants, has_sung: false, time: 0, has_acted: false }
    }

    fn tick(&mut self) -> Json {
        let mut entities = vec![json!({"id": "ann", "kind": "gardener", "x": 0, "y": 0})];
        for (index, (x, picked)) in self.plants.iter().enumerate() {
            let id = format!("p{index}");
            entities.push(json!({"id": id, "kind": "plant", "x": x, "y": 2, "picked": picked}));
        }
        let ended =
            std::mem::take(&mut self.has_acted).then(|| json!({"actor": "ann", "ok": true}));
        self.time += 1;
        json!({"time": self.time, "state": {"entities": entities}, "ended": Vec::from_iter(ended)})
    }

    fn carry_out(&mut self, action: &Json) {
        match action["args"]["plant"].as_str() {
            Some(id) => self.plants[id[1..].parse::<usize>().unwrap()].1 = true,
            None => self.has_sung = true,
        }
        self.has_acted = true;
    }

    fn score(&self) -> f64 {
        let picked = self.plants.iter().filter(|(_, picked)| *picked).count();
        picked as f64 - 1.5 * f64::from(self.has_sung)
    }
}

/// The game and one demonstration, in which the nearest plant is also the first.
pub fn write(folder: &Path) {
    let pick = json!({"name": "Pick", "params": [{"name": "plant", "type": "entity"}]});
    let game = json!({
        "format": "playact-game/1", "name": "garden", "actions": [{"name": "Sing"}, pick],
        "goals": [{"name": "Harvest", "success": "all(p in plant: p.picked)"}],
    });
    put(&folder.join("garden.game.json"), game.to_string());
    let mut garden = Garden::new(&[2, 4, 6, 8, 10, 12, 14, 16]);
    let mut lines = vec![json!({"format": "playact-trace/1", "game": "garden"})];
    let picks = (0..8).map(|index| ("Pick", json!({"plant": format!("p{index}")})));
    for (name, args) in [("Sing", json!({}))].into_iter().chain(picks) {
        let action = json!({"actor": "ann", "name": name, "args": args, "goals": ["Harvest()"]});
        let mut entry = garden.tick();
        garden.carry_out(&action);
        entry["actions"] = json!([action]);
        lines.push(entry);
    }
    lines.push(garden.tick());
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    put(&folder.join("traces/garden.trace.jsonl"), text);
}

/// Plays levels until there are no more, or it has played `most`. Gives every answer.
pub fn play(address: &str, most: usize) -> Vec<Json> {
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let mut socket = BufReader::new(TcpStream::connect(address).unwrap());
    let mut answers = Vec::new();
    let mut ask = |line: Json| -> Json {
        socket.get_mut().write_all(format!("{line}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        socket.read_line(&mut answer).unwrap();
        let answer: Json = serde_json::from_str(&answer).unwrap();
        answers.push(answer.clone());
        answer
    };
    for _ in 0..most {
        let Some(level) = ask(json!({"next": {}}))["level"].as_u64() else { break };
        let mut garden = Garden::new(&[5, 1, 8, 3][..2 + level as usize % 3]);
        ask(json!({"start": {"goal": "Harvest()", "actors": ["ann"]}}));
        while garden.time < MOST_TICKS && garden.plants.iter().any(|(_, picked)| !picked) {
            let answer = ask(garden.tick());
            for action in answer["actions"].as_array().into_iter().flatten() {
                garden.carry_out(action);
            }
        }
        ask(json!({"result": {"score": garden.score()}}));
    }
    answers
}
