//! A scripted demonstration of any length: porters carry crates from the dock to the shelves.

use std::{fs, path::Path, sync::atomic::AtomicBool};

use playact::internal::{
    game::{Action, Call, Entity, Game, State, Tick},
    learn::{Options, learn},
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};

const GAME: &str = r#"{
    "format": "playact-game/1",
    "name": "depot",
    "actions": [
        {"name": "Lift", "params": [{"name": "crate", "type": "entity"}]},
        {"name": "Shelve", "params": [{"name": "crate", "type": "entity"}]}
    ],
    "goals": [
        {"name": "RunDepot", "ongoing": true},
        {"name": "Store", "params": [{"name": "crate", "type": "entity"}], "success": "crate.shelved"},
        {"name": "Hurry"}
    ]
}"#;
const PORTERS: usize = 4;
/// How many entries a crate takes: lifting, shelving and a rest. So every other entry has an action.
const ROUND: usize = 16;
const SHELVING: usize = 6;
const RESTING: usize = 13;

fn trace(entries: usize) -> Trace {
    let (mut trace, mut actions) = (Trace::new("shift", "depot"), 0);
    for time in 0..entries {
        let (mut entities, mut entry, mut ended) = (Vec::new(), Entry::default(), Vec::new());
        for lane in 0..PORTERS {
            let own_time = time + lane * ROUND / PORTERS;
            let (porter, load) =
                (format!("porter{lane}"), format!("crate{lane}-{}", own_time / ROUND));
            let (phase, y) = (own_time % ROUND, lane as i32 * 4);
            entities.push(Entity::new(porter.as_str(), "porter").at(phase.min(RESTING) as i32, y));
            entities.push(
                Entity::new(load.as_str(), "crate").at(6, y + 1).with("shelved", phase >= RESTING),
            );
            ended.extend([SHELVING, RESTING].contains(&phase).then(|| porter.clone()));
            if phase == 0 || phase == SHELVING {
                let action = Action::new(porter, if phase == 0 { "Lift" } else { "Shelve" })
                    .with("crate", load.as_str());
                let mut shown = ShownAction::new(ActionId(actions), action);
                shown.annotate(Call::new("RunDepot", Vec::new()), Status::Authored);
                shown.annotate(Call::new("Store", vec![load.into()]), Status::Authored);
                entry.actions.push(shown);
                actions += 1;
            }
        }
        entry.tick =
            ended.into_iter().fold(Tick::new(time as f64, State::new(entities)), |tick, it| {
                tick.with_ended(it, true)
            });
        trace.entries.push(entry);
    }
    trace
}

/// A project with the game, a trace of so many entries, and the library that is learned from it.
pub fn write(folder: &Path, entries: usize) {
    let (game, trace) = (Game::from_json(GAME).expect("the game is sound"), trace(entries));
    let library = learn(&game, &[&trace], Options::default(), &AtomicBool::new(false))
        .expect("the trace is sound");
    for (name, text) in [
        ("depot.game.json", GAME.into()),
        ("shift.trace.jsonl", trace.to_jsonl()),
        ("porters.library.json", library.to_json()),
    ] {
        fs::write(folder.join(name), text).expect("the folder can be written");
    }
}
