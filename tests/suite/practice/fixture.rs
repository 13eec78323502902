//! A game with a known best answer. A trader is offered one thing in each tick, and gains its worth
//! less its price. The demonstrations show no price between 3 and 12, so they leave the limit open.

use std::sync::{Arc, atomic::AtomicBool};

use playact::internal::{
    environment::{Attempt, Environment, Playthrough, Stopped},
    game::{
        Error, Expr, Game,
        workers::{DynWorkers, Sequential},
    },
    learn::{Options, learn},
    library::{Library, Step},
    messages::AgentsSession,
    pins::Pin,
    practice::{Practised, Settings, Subject, practise},
    project::files,
    trace::Trace,
};
use serde_json::{Value as Json, json};

use crate::program::Folder;

const SHOWN_PRICES: [u64; 7] = [1, 14, 3, 12, 19, 2, 16];
const OFFERS: u64 = 20;

fn game() -> Json {
    json!({
        "format": "playact-game/1",
        "name": "bazaar",
        "actions": [{"name": "Buy"}],
        "goals": [{"name": "Trade", "ongoing": true}],
    })
}

fn tick(time: u64, price: u64, has_bought: bool) -> Json {
    let ended = Vec::from_iter(has_bought.then(|| json!({"actor": "me", "ok": true})));
    let entities = json!([{"id": "me", "kind": "trader", "x": 0, "y": 0}]);
    json!({"time": time, "state": {"entities": entities, "globals": {"price": price}}, "ended": ended})
}

fn trace_text(number: u64) -> String {
    let (mut lines, mut bought) =
        (vec![json!({"format": "playact-trace/1", "game": "bazaar"})], false);
    let offers =
        (0..40).map(|offer| SHOWN_PRICES[((offer * offer / 3 + offer * number) % 7) as usize]);
    for (time, price) in (0..).zip(offers) {
        let mut entry = tick(time, price, bought);
        bought = price <= 3;
        let buy = json!({"actor": "me", "name": "Buy", "goals": ["Trade()"]});
        entry["actions"] = Vec::from_iter(bought.then_some(buy)).into();
        lines.push(entry);
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Plays a level through the line protocol, and returns its score.
pub fn play(level: u64, worth: f64, mut ask: impl FnMut(&Json) -> Json) -> f64 {
    ask(&json!({"start": {"goal": "Trade()", "actors": ["me"]}}));
    let (mut score, mut bought) = (0.0, false);
    for time in 0..OFFERS {
        let price = (level * 31 + time).wrapping_mul(0x9e37_79b9_7f4a_7c15) % 1009 % 20;
        bought = !ask(&tick(time, price, bought))["actions"].as_array().unwrap().is_empty();
        score += if bought { worth - price as f64 } else { 0.0 };
    }
    score
}

/// The game in this process, for things of this worth.
pub struct Bazaar(pub f64);

impl Environment for Bazaar {
    fn play(
        &self,
        attempts: &[Attempt],
        workers: &DynWorkers<'_>,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        use playact::internal::game::workers::Workers;
        workers.check_cancelled().map_err(|_| Stopped::Cancelled)?;
        Ok(workers.map(attempts.len(), |index| {
            let Attempt { library, level, keeps } = &attempts[index];
            let mut session = AgentsSession::new(library, *level);
            session.planner_mut().watch(keeps.watch_level());
            let ask = |line: &Json| session.answer(&line.to_string()).unwrap().parse().unwrap();
            let score = play(*level, self.0, ask);
            on_game();
            let counts = session.planner_mut().run_counts().clone();
            Ok(Playthrough { score, counts, ..Playthrough::default() })
        }))
    }
}

/// A folder with `1.trace.jsonl` to `3.trace.jsonl`, and `it.library.json` as learned from them.
pub struct Lesson {
    pub folder: Folder,
    pub traces: Vec<Trace>,
    pub library: Library,
    pub pins: Vec<Pin>,
}

impl Lesson {
    pub fn new() -> Self {
        let folder = Folder::new();
        let trace = |number| {
            let name = format!("{number}.trace.jsonl");
            folder.write(&name, trace_text(number));
            files::load_trace(&folder.file(&name)).unwrap()
        };
        let traces = (1..=3).map(trace).collect();
        let mut lesson = Self { folder, traces, library: Library::default(), pins: Vec::new() };
        lesson.library = lesson.learned();
        lesson.folder.write("it.library.json", lesson.library.to_json());
        lesson
    }

    pub fn learned(&self) -> Library {
        let (game, traces) =
            (Game::from_json(&game().to_string()).unwrap(), Vec::from_iter(&self.traces));
        learn(&game, &traces, Options::default(), &AtomicBool::new(false)).unwrap()
    }

    pub fn practise_on(
        &self,
        worth: f64,
        faithfulness: f64,
        workers: &DynWorkers<'_>,
    ) -> Practised {
        let traces = Vec::from_iter(&self.traces);
        let subject = Subject { library: &self.library, traces: &traces, pins: &self.pins };
        let settings = Settings { faithfulness, ..Settings::default() };
        practise(subject, &Bazaar(worth), settings, workers, &|_| {}).unwrap()
    }

    /// The library with all that practice finds.
    pub fn practised(&self, worth: f64, faithfulness: f64) -> Library {
        let mut library = self.library.clone();
        for finding in self.practise_on(worth, faithfulness, &DynWorkers::new(&Sequential)).findings
        {
            finding.accept(&mut library).unwrap();
        }
        library
    }

    /// Pins that the trader passes at this price.
    pub fn pin_passing(&mut self, price: u64) {
        let header = json!({"format": "playact-trace/1", "game": "bazaar"});
        self.folder.write("pin.jsonl", format!("{header}\n{}\n", tick(0, price, false)));
        let trace = files::load_trace(&self.folder.file("pin.jsonl")).unwrap();
        self.pins.push(Pin::at(&trace, 0, &"me".into()).unwrap());
    }
}

pub fn the_rule(library: &Library) -> Step {
    library.edited_behaviors()[0].steps[0].clone()
}

pub fn guard(text: &str) -> Option<Expr> {
    Some(text.parse().unwrap())
}

/// The highest price at which the library buys.
pub fn limit(library: &Library) -> u64 {
    let buys = |price: &u64| {
        let mut session = AgentsSession::new(&Arc::new(library.clone()), 0);
        session.answer(r#"{"start": {"goal": "Trade()", "actors": ["me"]}}"#).unwrap();
        session.answer(&tick(0, *price, false).to_string()).unwrap().contains("Buy")
    };
    (0..20).rfind(buys).unwrap()
}
