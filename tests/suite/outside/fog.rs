//! Fog in an outside game: remembering, looking, and the ways by which states come in.

use playact::{
    Action, Entity, Library, Point, Runtime, State, Tick, Value,
    internal::{
        game::{Game, fog::Memory},
        project::files::load_trace,
    },
};
use serde_json::{Value as Json, json};

use crate::program::{Folder, assert_mentions};

fn game_file(fog: Json) -> Json {
    json!({"format": "playact-game/2", "name": "hunt", "fog": fog,
        "actions": [{"name": "Walk", "params": [{"name": "to", "type": "position"}]},
            {"name": "Grab", "params": [{"name": "what", "type": "entity"}]}],
        "goals": [{"name": "Hunt", "success": "globals.found"}]})
}

/// `#` is blocked, `S` is the seeker, who sees one cell far, and any other letter is a thing.
fn state(rows: &[&str]) -> State {
    let cells = (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |it| (it, y)));
    let entities = cells.clone().filter(|((_, sign), _)| sign.is_alphabetic());
    let entities = entities.map(|((x, sign), y): ((i32, char), i32)| match sign {
        'S' => Entity::new("S", "seeker").at(x, y).with("sight", 1),
        _ => Entity::new(sign.to_string(), "thing").at(x, y),
    });
    let blocked = cells.filter(|((_, sign), _)| *sign == '#').map(|((x, _), y)| [x, y]);
    State::new(entities).with_blocked(blocked).with_size(rows[0].len() as i32, rows.len() as i32)
}

/// Shows a state in each unit of time, and compares what `read` finds in the known states.
#[track_caller]
fn check(fog: Json, shown: &[State], read: fn(&State) -> String, expected: &[&str]) {
    let (game, mut memory) =
        (Game::from_json(&game_file(fog).to_string()).unwrap(), Memory::default());
    let known = (0..).zip(shown).map(|(time, it)| memory.recall(&game, time.into(), it.clone()));
    assert_eq!(known.map(|state| read(&state)).collect::<Vec<_>>(), expected);
}

fn rows(rows: &[&str]) -> Vec<State> {
    rows.iter().map(|rows| state(&rows.split('/').collect::<Vec<_>>())).collect()
}

fn remembered(state: &State) -> String {
    let is_remembered = |it: &&Entity| it.attributes.get("remembered") == Some(&Value::Bool(true));
    let entities = state.of_kind(None).filter(is_remembered);
    entities.map(|it| format!("{}@{}", it.id, it.position.unwrap().x)).collect()
}

/// The seeker's nearest hidden cell, and its nearest unexplored one.
fn leads(state: &State) -> String {
    let lead = |name| state.find("S").unwrap().attributes.get(name).unwrap();
    format!("{} {}", lead("nearest_hidden"), lead("nearest_unexplored"))
}

#[test]
fn a_thing_is_remembered_until_it_is_seen_elsewhere_or_its_place_is_seen_empty() {
    let shown = rows(&["aS...", "..S..", "..Sa.", ".S...", "..S.."]);
    check(json!({"sight": "sight"}), &shown, remembered, &["", "a@0", "", "a@3", ""]);
}

#[test]
fn a_seeker_that_is_missing_is_not_remembered() {
    check(json!({"sight": "sight"}), &rows(&["aS.", "..."]), remembered, &["", "a@0"]);
}

#[test]
fn a_thing_that_slips_away_lingers_for_the_stated_time() {
    let shown = rows(&["Sa.", "S..", "S..", "S.."]);
    check(json!({"sight": "sight", "linger": 3}), &shown, remembered, &["", "a@1", "a@1", ""]);
}

#[test]
fn a_place_behind_a_wall_is_not_seen_to_be_empty_if_walls_hide() {
    let shown = rows(&[".#aS", "S#.."]);
    check(json!({"sight": "sight * 3"}), &shown, remembered, &["", ""]);
    check(json!({"sight": "sight * 3", "walls_hide": true}), &shown, remembered, &["", "a@2"]);
}

#[test]
fn a_search_goes_on_to_new_cells_and_starts_again_when_there_are_none() {
    let shown = rows(&["S.....", "..S...", "....S.", "...S.."]);
    let expected = ["[2, 0] [2, 0]", "[0, 0] [4, 0]", "[2, 0] [2, 0]", "[1, 0] [1, 0]"];
    check(json!({"sight": "sight"}), &shown, leads, &expected);
}

#[test]
fn a_search_does_not_lead_through_walls_or_solid_things() {
    check(json!({"sight": "sight"}), &rows(&[".#S..."]), leads, &["[0, 0] [4, 0]"]);
    check(json!({"sight": "sight"}), &rows(&[".aS..."]), leads, &["[0, 0] [0, 0]"]);
    let fog = json!({"sight": "sight", "solid": "kind == 'thing'"});
    check(fog, &rows(&[".aS..."]), leads, &["[0, 0] [4, 0]"]);
}

#[test]
fn a_huge_world_is_searched_at_spaced_cells_and_one_without_bounds_not_at_all() {
    let seeker = || State::new([Entity::new("S", "seeker").at(0, 0).with("sight", 15)]);
    let shown = [seeker().with_size(2560, 1), seeker(), seeker().with_size(0, -1), state(&["S."])];
    let expected = ["[20, 0] [20, 0]", "null null", "null null", "null null"];
    check(json!({"sight": "sight"}), &shown, leads, &expected);
}

#[test]
fn a_game_file_with_a_negative_time_to_linger_is_refused() {
    let file = game_file(json!({"sight": "sight", "linger": -1})).to_string();
    assert_mentions(&Game::from_json(&file).unwrap_err().to_string(), &["\"fog\"", "below 0"]);
}

fn folder_with_game() -> Folder {
    let folder = Folder::new();
    folder.write("hunt.game.json", game_file(json!({"sight": "sight"})));
    folder
}

#[test]
fn a_runtime_acts_on_what_it_remembers_also_after_a_save() {
    let folder = folder_with_game();
    let script = "behavior Hunt()\n  repeat Grab(any thing where remembered)\n  repeat Walk(actor.nearest_unexplored)\n";
    folder.write("hunt.txt", script);
    folder.run("apply hunt.txt hunt.library.json --game hunt.game.json").printed_with(0);
    let library = Library::from_json(&folder.read("hunt.library.json")).unwrap();
    let mut runtime = Runtime::new(&library);
    runtime.start("hunter", "Hunt()", ["S"]).unwrap();
    let first = runtime.tick(&Tick::new(0, state(&["aS..."]))).unwrap();
    assert_eq!(first.actions, [Action::new("S", "Walk").with("to", Point::new(3, 0))]);

    let mut restored = Runtime::new(&library);
    restored.restore(&runtime.save()).unwrap();
    let second = restored.tick(&Tick::new(1, state(&["...S."])).with_ended("S", true)).unwrap();
    assert_eq!(second.actions, [Action::new("S", "Grab").with("what", "a")]);
}

/// A seeker that walks on to the next cell that it has not seen, as lines of a trace.
fn sweep(length: usize, from_the_left: bool) -> String {
    let entry = |step: usize| {
        let x = |cell: usize| if from_the_left { cell } else { length - 1 - cell };
        let row = format!("{}S{}", ".".repeat(x(step)), ".".repeat(length - 1 - x(step)));
        let is_last = step + 2 >= length;
        let walk = || json!({"actor": "S", "name": "Walk", "args": {"to": [x(step + 2), 0]}});
        json!({"time": step, "state": state(&[&row]).with_global("found", is_last),
            "ended": Vec::from_iter((step > 0).then(|| json!({"actor": "S"}))),
            "actions": Vec::from_iter((!is_last).then(walk))})
    };
    let entries = (0..length).step_by(2).map(|step| format!("{}\n", entry(step)));
    format!(
        "{}\n{}",
        json!({"format": "playact-trace/2", "game": "hunt"}),
        entries.collect::<String>()
    )
}

#[test]
fn looking_is_learned_from_traces_that_hold_only_what_was_in_sight() {
    let folder = folder_with_game();
    folder.write("right.trace.jsonl", sweep(13, true));
    // One trace comes through the recorder, which has applied the memory already.
    let record = "record --game hunt.game.json --stdio -o left.trace.jsonl";
    folder.feed(record, sweep(11, false)).printed_with(0);
    let recorded = load_trace(&folder.file("left.trace.jsonl")).unwrap();
    assert_eq!(leads(&recorded.entries[1].tick.state), "[6, 0] [6, 0]");

    folder.run("learn --game hunt.game.json . --suggest -o hunt.library.json").printed_with(0);
    let script = folder.run("show hunt.library.json").printed_with(0);
    assert_mentions(&script, &["Walk(actor.nearest_unexplored)"]);
}
