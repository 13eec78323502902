//! The memory of a long run in Rehearse: an hour of a connected game with 200 units that never stand still should stay
//! under 500 MB, and its first minute must still be there to rewind to.
//!
//! Run it with `cargo bench --bench debugger`. An argument gives other minutes than 60.

#[path = "learning/heap.rs"]
mod heap;

use std::{
    error::Error,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
    process::ExitCode,
    str::FromStr,
    time::Duration,
};

use egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use playact::internal::ide::App;
use serde_json::{Value as Json, json};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const UNITS: usize = 200;
const TICKS_A_SECOND: usize = 10;
/// Each unit is given a new action this often.
const TICKS_AN_ACTION: usize = 50;
const TARGET_MB: usize = 500;

fn write_project(folder: &Path) -> Outcome<()> {
    let post = json!([{"name": "post", "type": "entity"}]);
    let game = json!({
        "format": "playact-game/1", "name": "watch", "actions": [{"name": "Walk", "params": post}],
        "goals": [{"name": "Patrol", "ongoing": true}, {"name": "Visit", "params": post}],
    });
    let visit = json!({"id": "11", "task": {"goal": "Visit"}, "args": [{"description": "nearest post"}], "repeat": true});
    let walk = json!({"id": "21", "task": {"action": "Walk"}, "args": [{"description": "post"}], "guard": "actor.hp > 0"});
    let behavior =
        |id, goal, step| json!({"id": id, "goal": goal, "demonstrations": 1, "steps": [step]});
    let library = json!({
        "format": "playact-library/1", "game": game, "top": "Patrol()", "nearest": "steps",
        "behaviors": [behavior("1", "Patrol", visit), behavior("2", "Visit", walk)],
    });
    std::fs::create_dir(folder)?;
    std::fs::write(folder.join("watch.game.json"), game.to_string())?;
    Ok(std::fs::write(folder.join("watch.library.json"), library.to_string())?)
}

/// Plays the game to its end, and says how many actions it was given.
fn play(address: &str, ticks: usize) -> Outcome<usize> {
    let mut socket = BufReader::new(TcpStream::connect(address)?);
    let mut ask = |line: String| -> Outcome<usize> {
        let mut answer = String::new();
        socket.get_mut().write_all((line + "\n").as_bytes())?;
        socket.read_line(&mut answer)?;
        Ok(serde_json::from_str::<Json>(&answer)?["actions"].as_array().ok_or(answer)?.len())
    };
    let mut given =
        ask(json!({"start": {"goal": "Patrol()", "actors": "kind == \"guard\""}}).to_string())?;
    for tick in 0..ticks {
        let guards = (0..UNITS).map(|id| {
            let (x, y) = ((id * 7 + tick) % 997, (id * 13 + tick) % 991);
            format!(
                r#"{{"id":{id},"kind":"guard","x":{x},"y":{y},"hp":{},"alert":false}}"#,
                1 + id % 9
            )
        });
        let posts =
            (0..4).map(|id| format!(r#"{{"id":"p{id}","kind":"post","x":{},"y":500}}"#, id * 300));
        let ended = (0..UNITS).filter(|id| tick > 0 && (id + tick).is_multiple_of(TICKS_AN_ACTION));
        let ended = Vec::from_iter(ended.map(|id| json!({"actor": id, "ok": true})));
        let entities = Vec::from_iter(guards.chain(posts)).join(",");
        given += ask(format!(
            r#"{{"time":{tick},"state":{{"entities":[{entities}]}},"ended":{}}}"#,
            json!(ended)
        ))?;
    }
    Ok(given)
}

struct Window(Harness<'static, App>);

impl Window {
    fn settle(&mut self) {
        self.0.run_steps(3);
        while self.0.state().is_busy() {
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    fn control<'a>(&'a self, name: &'a str) -> Outcome<Node<'a>> {
        let mut all = self.0.query_all_by(move |node| {
            node.role() != Role::Label && node.label().as_deref() == Some(name)
        });
        Ok(all.next_back().ok_or(format!("the window has no control {name}"))?)
    }

    fn click(&mut self, name: &str) -> Outcome<()> {
        self.control(name)?.click();
        self.settle();
        Ok(())
    }

    /// What follows these words in the window.
    fn read<T: FromStr>(&self, start: &str) -> Option<T> {
        let nodes = self.0.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .flat_map(|node| [node.label(), node.value()])
            .find_map(|text| text?.strip_prefix(start)?.parse().ok())
    }

    fn listen(&mut self) -> Outcome<String> {
        self.click("Rehearse")?;
        self.click("Port")?;
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text("0".into()));
        self.0.key_press(Key::Enter);
        self.settle();
        self.click("Run")?;
        Ok(self.read("Waiting for your game on ").ok_or("the window does not listen")?)
    }

    /// Clicks near the start of the ruler, and gives the time that is then shown.
    fn rewind(&mut self) -> Outcome<usize> {
        let (pos, button) =
            (self.control("Time ruler")?.rect().lerp_inside([0.005, 0.5]), PointerButton::Primary);
        self.0.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.0.run_steps(10);
        while self.read::<String>("Rewinding").is_some() {
            self.0.step();
        }
        self.control("Present")?;
        Ok(self.read("Time ").ok_or("no time is shown")?)
    }
}

fn main() -> Outcome<ExitCode> {
    let minutes: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60);
    let (scratch, ticks) = (tempfile::tempdir()?, minutes * 60 * TICKS_A_SECOND);
    let (project, home) = (scratch.path().join("project"), scratch.path().join("home"));
    write_project(&project)?;
    std::fs::create_dir(&home)?;
    std::fs::write(
        home.join("settings.json"),
        r#"{"format":"playact-settings/1","has_seen_guide":true}"#,
    )?;
    let (outcome, bytes) = heap::peak_during(|| -> Outcome<_> {
        let builder = Harness::builder().with_size([1440.0, 900.0]);
        let mut window = Window(
            builder.build_eframe(|creation| App::new(&creation.egui_ctx, Some(project), home)),
        );
        window.settle();
        let address = window.listen()?;
        let game = std::thread::spawn(move || play(&address, ticks));
        while !game.is_finished() {
            window.0.step();
        }
        Ok((game.join().map_err(|_| "the game stopped on a fault")??, window.rewind()?))
    });
    let ((actions, time), megabytes) = (outcome?, bytes / 1_000_000);
    println!(
        "{minutes} minutes: {ticks} ticks of {UNITS} units, and {actions} actions; rewound to tick {time}"
    );
    println!("most memory in use: {megabytes} MB (target: under {TARGET_MB})");
    Ok(if megabytes < TARGET_MB { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
