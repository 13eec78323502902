//! The window loses no more of the author's work than the commands do.

use std::fs;

use egui::{Key, Modifiers};
use playact::internal::{project::files, trace::Status};

use super::window::{SAMPLE_TRACE, Window, goals};
use crate::{
    program::{assert_mentions, put},
    recordings::rewriting::{assert_wide_trace_is_exact, wide_trace},
    safety::farm::{self, LIBRARY},
};

/// On the farm, whose library has an edit and a case that is off.
fn on_farm() -> Window {
    let farm = farm::learned();
    farm::edit(&farm, |script| script.replace("if crop.dry:", "if crop.x < 4711:"));
    let cases = farm.run("edits l.library.json --cases").output;
    let case = cases.lines().find(|line| line.contains("Tend(p12)")).unwrap();
    farm.run(&format!("edits l.library.json --case-off {}", &case[..12])).printed_with(0);
    farm.write(
        "farm.game.json",
        farm.read("farm.game.json").replace("\"Tend\"", "\"Tend\", \"ticket\": 77"),
    );
    Window::on(|folder| {
        fs::create_dir_all(folder).unwrap();
        for file in fs::read_dir(farm.path()).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
    })
}

fn cases_off(window: &Window) -> Vec<String> {
    let library = files::load_library(&window.path(LIBRARY)).unwrap();
    library.cases_off().into_iter().map(|id| library.case(id).unwrap().to_string()).collect()
}

fn export_to(window: &mut Window, path: Option<&str>) {
    window.press_with(Modifiers::COMMAND, Key::E);
    if let Some(path) = path {
        window.fill("File", path);
    }
    window.click("Export");
}

#[test]
fn an_export_goes_to_a_new_file_and_replaces_only_its_own_kind() {
    let mut window = on_farm();
    export_to(&mut window, None);
    export_to(&mut window, None);
    assert!(
        ["l", "l-2"]
            .iter()
            .all(|name| window.path(&format!("exports/{name}.library.json")).is_file())
    );

    let edited = fs::read_to_string(window.path("exports/l.library.json")).unwrap() + "\n";
    fs::write(window.path("exports/l.library.json"), &edited).unwrap();
    export_to(&mut window, Some("exports/l.library.json"));
    assert_eq!(fs::read_to_string(window.path("exports/l.library.json.bak")).unwrap(), edited);

    export_to(&mut window, Some("a.trace.jsonl"));
    window.expect("it is a Playact trace");
    window.click("Cancel");
    window.choose("Project menu", "Export annotations to a table*");
    window.fill("Table", "b.trace.jsonl");
    window.click("Export");
    window.expect("not replaced by a table of annotations");
    for (day, name) in [(0, "a.trace.jsonl"), (1, "b.trace.jsonl")] {
        assert_eq!(fs::read_to_string(window.path(name)).unwrap(), farm::demonstration(day));
    }
}

#[test]
fn a_read_only_file_is_not_saved_over_and_the_work_stays() {
    let mut window = Window::on_sample();
    let (path, before) = (window.path(SAMPLE_TRACE), fs::read(window.path(SAMPLE_TRACE)).unwrap());
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add DefendBase");
    window.expect("read-only");
    assert_eq!(fs::read(&path).unwrap(), before);
    fs::set_permissions(&path, writable).unwrap();
    window.click("Save again");
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0], ["DefendBase()"]);
}

#[test]
fn a_goal_is_renamed_in_the_traces_and_the_library_as_one_step() {
    let mut window = on_farm();
    window.click("Goal Tend");
    window.fill("Goal name", "Mind");
    window.fill("Name of parameter 1", "herb");
    window.click("Save goal");
    assert_eq!(
        goals(&window.trace("a.trace.jsonl"), Status::Authored)[0],
        ["Harvest()", "Mind(p01)"]
    );
    let script =
        |window: &Window| crate::program::run(&window.path(""), "show l.library.json").output;
    assert_mentions(&script(&window), &["behavior Mind(herb)", "if herb.x < 4711: Water(herb)"]);
    assert_eq!(cases_off(&window), ["Mind(p12) in b at time 3"]);
    assert_mentions(
        &fs::read_to_string(window.path("farm.game.json")).unwrap(),
        &["Mind", "\"ticket\": 77"],
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_mentions(&script(&window), &["behavior Tend(crop)", "if crop.x < 4711"]);
    assert_eq!(
        goals(&window.trace("a.trace.jsonl"), Status::Authored)[0],
        ["Harvest()", "Tend(p01)"]
    );
}

#[test]
fn a_trace_that_is_renamed_outside_goes_on_teaching() {
    let mut window = on_farm();
    fs::rename(window.path("b.trace.jsonl"), window.path("z.trace.jsonl")).unwrap();
    window.wait_for("Reloaded");
    window.settle();
    assert_eq!(cases_off(&window), ["Tend(p12) in z at time 3"]);
}

#[test]
fn a_library_follows_its_game_to_a_new_name() {
    let window = on_farm();
    for name in farm::TRACES.split(' ').chain(["farm.game.json"]) {
        let path = window.path(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"farm\"", "\"Farm\""))
            .unwrap();
    }
    let mut window = Window::start(window.scratch.clone(), Some(window.path("")));
    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("Learn");
    assert_mentions(
        &fs::read_to_string(window.path(LIBRARY)).unwrap(),
        &["\"name\":\"Farm\"", "4711"],
    );
}

#[test]
fn an_older_table_says_what_it_undoes_and_the_trace_is_kept() {
    let mut window = Window::on_sample();
    window.choose("Project menu", "Export annotations to a table*");
    window.click("Export");
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add DefendBase");
    let newer = fs::read(window.path(SAMPLE_TRACE)).unwrap();
    window.drop_file(&window.path("tables/light-rush-canyon.csv"));
    window.expect("from goals DefendBase()");
    assert_eq!(fs::read(window.path(&format!("{SAMPLE_TRACE}.bak"))).unwrap(), newer);
}

const PIN: &str = r#"{"format": "playact-pin/1", "game": "farm", "goal": "Tend(ann)", "ticket": "Tend(5)", "actors": ["ann"],
    "actor": "ann", "expect": "nothing", "moments": [{"time": 0, "state": {"entities": [{"id": "ann", "kind": "farmer"}]}}]}"#;
const CAST: &str = r#"{"format": "playact-cast/1", "ticket": "Tend(5)", "cast": {"roles": [{"name": "Farmer", "behaviors": [
    {"name": "Tend", "goals": ["Tend(any plant)", "Sow()"], "if": "not underway(\"Tend\")"}]}]}}"#;

#[test]
fn a_renamed_goal_is_followed_by_every_file_that_calls_it() {
    let story = r#"{"format": "playact-story/1", "domain": "d", "problem": "p", "goals": {"Tend": ["Tend(what)"]}}"#;
    let drama = r#"{"format": "playact-drama/1", "name": "Tend", "actions": [{"name": "nudge", "goal": "Tend(bean)"}]}"#;
    let other_pin = PIN.replace("\"farm\"", "\"zoo\"");
    let files = [
        ("pins/first.pin.json", PIN, PIN.replace("Tend(ann)", "Mind(ann)")),
        ("pins/other.pin.json", &other_pin, other_pin.clone()),
        (
            "casts/farm.cast.json",
            CAST,
            CAST.replace("Tend(any", "Mind(any").replace("(\\\"Tend", "(\\\"Mind"),
        ),
        ("stories/day.story.json", story, story.replace("Tend(", "Mind(")),
        ("dramas/day.drama.json", drama, drama.replace("Tend(", "Mind(")),
    ];
    let window = on_farm();
    for (name, text, _) in &files {
        put(&window.path(name), text);
    }
    let export =
        "cast export casts/farm.cast.json --library l.library.json -o casts/whole.cast.json";
    crate::program::run(&window.path(""), export).printed_with(0);
    let mut window = window.restart();
    window.click("Goal Tend");
    window.fill("Goal name", "Mind");
    window.click("Save goal");
    let read = |window: &Window, name: &str| fs::read_to_string(window.path(name)).unwrap();
    for (name, _, renamed) in &files {
        assert_eq!(read(&window, name), *renamed);
    }
    let whole = read(&window, "casts/whole.cast.json");
    assert!(
        whole.contains("Mind(any plant)")
            && whole.contains(r#""goal":"Mind""#)
            && !whole.contains(r#""goal":"Tend""#)
    );
    window.press_with(Modifiers::COMMAND, Key::Z);
    for (name, text, _) in &files {
        assert_eq!(read(&window, name), *text);
    }
}

#[test]
fn a_dropped_file_keeps_its_unused_fields_also_through_undo_and_redo() {
    let mut window = on_farm();
    let library = fs::read_to_string(window.path(LIBRARY)).unwrap();
    let library = library.replace("\"steps\":[{", "\"steps\":[{\"ticket\":\"Tend(5)\",");
    for (folder, name, text) in [
        ("behaviors", "new.library.json", &*library),
        ("casts", "new.cast.json", CAST),
        ("pins", "new.pin.json", PIN),
    ] {
        let outside = window.scratch.path().join(name);
        fs::write(&outside, text).unwrap();
        window.drop_file(&outside);
        fs::remove_file(outside).unwrap();
        let copy = window.path(&format!("{folder}/{name}"));
        let tickets = || fs::read_to_string(&copy).unwrap().matches("Tend(5)").count();
        assert_eq!(tickets(), text.matches("Tend(5)").count(), "{name}");
        window.press_with(Modifiers::COMMAND, Key::Z);
        assert!(!copy.exists());
        window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(tickets(), text.matches("Tend(5)").count(), "{name}");
    }
}

#[test]
fn a_trace_that_is_thinned_to_be_shown_is_saved_whole_though_its_source_is_written_over() {
    let mut window = on_farm();
    let outside = window.scratch.path().join("wide.trace.jsonl");
    fs::write(&outside, wide_trace()).unwrap();
    window.drop_file(&outside);
    fs::write(outside, "").unwrap();
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add Sow");
    assert_mentions(
        &assert_wide_trace_is_exact(&window.path("traces/wide.trace.jsonl")),
        &["Sow()"],
    );
}

#[test]
fn a_trace_that_grows_outside_leaves_no_copies_to_undo() {
    let mut window = on_farm();
    let longer = farm::demonstration(0) + "{\"time\": 99, \"state\": {\"changes\": true}}\n";
    put(&window.path("a.trace.jsonl"), &longer);
    window.wait_for("Reloaded");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(fs::read_to_string(window.path("a.trace.jsonl")).unwrap(), longer);
}
