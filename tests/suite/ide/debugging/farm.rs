//! A small game of the tests' own, which connects to the window over a loopback socket.

use std::{
    io::{BufRead, BufReader, ErrorKind, Write},
    net::TcpStream,
    path::Path,
    time::Duration,
};

use serde_json::{Value as Json, json};

use crate::ide::window::Window;

pub fn write_game(folder: &Path) {
    let param = |name: &str, kind: &str| json!({"name": name, "type": kind});
    let game = json!({
        "format": "playact-game/1", "name": "farm",
        "actions": [
            {"name": "Water", "params": [param("plant", "entity")]},
            {"name": "Pick", "params": [param("plant", "entity")]},
            {"name": "Dig", "params": [param("at", "position")]},
            {"name": "Sing", "params": [param("song", "text"), param("verses", "number"), param("loud", "boolean")]},
        ],
        "goals": [
            {"name": "Harvest", "success": "all(p in plant: p.picked)"},
            {"name": "Tend", "params": [param("crop", "entity")], "success": "crop.picked"},
        ],
    });
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join("farm.game.json"), game.to_string()).unwrap();
}

/// One farmer, whose id is the number 1, and a row of plants. A dry plant cannot be picked.
pub struct Farm {
    pub time: u32,
    dry: Vec<bool>,
    pub picked: Vec<bool>,
    ended: Option<bool>,
    socket: BufReader<TcpStream>,
}

impl Farm {
    /// The address that the window shows.
    pub fn address(window: &Window) -> String {
        window
            .words()
            .iter()
            .find_map(|it| Some(it.strip_prefix("Waiting for your game on ")?.to_owned()))
            .unwrap()
    }

    pub fn connect(window: &Window, dry: &[bool]) -> Self {
        let address = Self::address(window);
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        Self {
            time: 0,
            dry: dry.into(),
            picked: vec![false; dry.len()],
            ended: None,
            socket: BufReader::new(stream),
        }
    }

    pub fn tick(&mut self) -> Json {
        let plant = |index: usize| json!({"id": format!("p{index}"), "kind": "plant", "x": 2 + 2 * index, "y": 4, "dry": self.dry[index], "picked": self.picked[index]});
        let entities = [json!({"id": 1, "kind": "farmer", "x": 0, "y": 0})]
            .into_iter()
            .chain((0..self.dry.len()).map(plant));
        let (entities, ended) =
            (Vec::from_iter(entities), self.ended.take().map(|ok| json!({"actor": 1, "ok": ok})));
        self.time += 1;
        json!({"time": self.time, "state": {"entities": entities}, "ended": Vec::from_iter(ended)})
    }

    pub fn carry_out(&mut self, action: &Json) {
        let plant = action["args"]["plant"].as_str().map(|id| id[1..].parse::<usize>().unwrap());
        self.ended = Some(match (action["name"].as_str().unwrap(), plant) {
            ("Water", Some(plant)) => std::mem::take(&mut self.dry[plant]),
            ("Pick", Some(plant)) => {
                !self.dry[plant] && !std::mem::replace(&mut self.picked[plant], true)
            }
            _ => true,
        });
    }

    pub fn send(&mut self, line: &Json) {
        self.socket.get_mut().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The answer, if the window gives one within so many frames.
    pub fn receive(&mut self, window: &mut Window, frames: usize) -> Option<Json> {
        let mut line = String::new();
        for _ in 0..frames {
            window.harness.step();
            match self.socket.read_line(&mut line) {
                Ok(_) => return Some(serde_json::from_str(&line).unwrap()),
                Err(error) => assert!(
                    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut),
                    "{error}"
                ),
            }
        }
        None
    }

    /// Plays one tick while the window draws no frame.
    pub fn play_unseen(&mut self) -> Json {
        let (tick, mut line) = (self.tick(), String::new());
        self.send(&tick);
        let wait = |farm: &Self, time| farm.socket.get_ref().set_read_timeout(Some(time)).unwrap();
        wait(self, Duration::from_secs(60));
        self.socket.read_line(&mut line).expect("the connection's thread never answered");
        wait(self, Duration::from_millis(2));
        let answer: Json = serde_json::from_str(&line).unwrap();
        for action in answer["actions"].as_array().unwrap() {
            self.carry_out(action);
        }
        answer
    }

    /// Waits for the answer, and does what it says.
    pub fn obey(&mut self, window: &mut Window) -> Json {
        let answer = self.receive(window, 5000).expect("the window never answered");
        for action in answer["actions"].as_array().into_iter().flatten() {
            self.carry_out(action);
        }
        window.settle();
        answer
    }

    pub fn ask(&mut self, window: &mut Window, line: &Json) -> Json {
        self.send(line);
        self.obey(window)
    }

    /// Plays one tick, and gives the actions that it was told.
    pub fn play(&mut self, window: &mut Window) -> Json {
        let tick = self.tick();
        self.ask(window, &tick)["actions"].take()
    }
}
