//! What opening and importing cost: a trace against parsing its lines as JSON, and everything at
//! ten times the size.
//!
//! Run it with `cargo bench --bench files`. Words after `--` choose the rows that have them. It
//! exits with 1 if a target is missed.

#[path = "files/against_json.rs"]
mod against_json;
#[path = "learning/battles.rs"]
mod battles;
#[path = "cast/clock.rs"]
mod clock;
#[path = "learning/growth.rs"]
mod growth;
#[path = "learning/heap.rs"]
mod heap;
#[path = "recordings/herd.rs"]
mod herd;
#[path = "learning/lessons.rs"]
mod lessons;
#[path = "learning/orchard.rs"]
mod orchard;
#[path = "files/swarms.rs"]
mod swarms;

use std::{fs, process::ExitCode, sync::Arc};

use playact::internal::{
    game::Game,
    library::Library,
    project::Project,
    sandbox::rts,
    tables::{Choices, Players, Table},
};

use self::{
    battles::Battle,
    growth::{Grown, Play, Way},
    orchard::Harvest,
};

/// Opens the traces, the library that is learned from them, and a project that holds both.
fn opening_holds(title: &str, game: &Game, traces: &Grown<Vec<String>>) -> bool {
    let mut met =
        growth::holds(&format!("Open {title} traces"), traces, |files| lessons::opened(files));
    let rows = ["library", "project"].map(|what| format!("Open {title} {what}"));
    if !rows.iter().any(|row| growth::is_wanted(&traces.row(row))) {
        return met;
    }
    let projects = traces.map(|files| {
        let (folder, library) =
            (tempfile::tempdir(), lessons::learned(game, &lessons::opened(files), true));
        let folder = folder.expect("a folder can be made");
        let named = files
            .iter()
            .enumerate()
            .map(|(number, text)| (format!("take {number}.trace.jsonl"), text));
        for (name, text) in named.chain([("learned.library.json".into(), &library)]) {
            fs::write(folder.path().join(name), text).expect("the folder can be written");
        }
        (folder, library, files.len())
    });
    met &= growth::holds(&rows[0], &projects, |(_, text, _)| {
        Library::from_json(text).expect("the library reads")
    });
    met & growth::holds(&rows[1], &projects, |(folder, _, count)| {
        let project = Project::open(folder.path(), Arc::new(|| ())).expect("the project opens");
        assert_eq!(project.traces().count(), *count);
        project
    })
}

fn from_table(text: &str) -> String {
    let choices = Choices { players: Players::All, ..Choices::default() };
    let imported = Table::read(text).and_then(|table| table.import("notes", None, &choices));
    imported.expect("the table is sound").trace.to_jsonl()
}

fn all_hold() -> bool {
    let orchards = Harvest::grown();
    let harvests: Vec<Grown<Vec<_>>> = orchards
        .iter()
        .map(|it| it.map(|plays| plays.iter().map(|play| play.jsonl(true)).collect()))
        .collect();
    let replays: Vec<Grown<Vec<_>>> = Battle::grown()
        .iter()
        .map(|it| it.map(|plays| plays.iter().map(Battle::xml).collect()))
        .collect();
    let import = |replays: &Vec<String>| {
        replays.iter().map(|xml| battles::imported(xml)).collect::<Vec<_>>()
    };
    let battles: Vec<_> = replays.iter().map(|it| it.map(import)).collect();

    against_json::heading();
    for (title, game) in [("RTS", &battles), ("Orchard", &harvests)] {
        for traces in game.iter().filter(|it| it.way != Way::Traces) {
            let who = match traces.way {
                Way::Entities => "mostly still",
                Way::Actors => "many acting",
                _ => "few",
            };
            against_json::compare(&format!("{title}, {who}"), &traces.large[0]);
        }
    }
    against_json::compare("All move in every tick", &swarms::marching(200));
    against_json::compare("One moves in a tick", &swarms::taking_turns(800));
    against_json::compare("One comes and one goes", &swarms::passing_through(800));

    let mut met = against_json::real_size_holds();

    println!();
    growth::heading();
    for replays in replays.iter().filter(|it| it.way != Way::Traces) {
        met &= growth::holds("Import replays", replays, import);
    }
    for plays in orchards.iter().filter(|it| matches!(it.way, Way::Length | Way::Actors)) {
        let tables: Grown<Vec<_>> = plays.map(|plays| plays.iter().map(Harvest::table).collect());
        met &= growth::holds("Import tables", &tables, |it| {
            it.iter().map(|it| from_table(it)).collect::<Vec<_>>()
        });
    }
    for (title, game, grown) in
        [("RTS", rts::game(), &battles), ("Orchard", orchard::game(), &harvests)]
    {
        for traces in grown {
            met &= opening_holds(title, &game, traces);
        }
    }
    met
}

fn main() -> ExitCode {
    // A project's files are read in parallel, and the clock is one thread's.
    let one_thread =
        rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    ExitCode::from(u8::from(!one_thread.install(all_hold)))
}
