//! The window loses no more of the author's work than the commands do.

use std::fs;

use egui::{Key, Modifiers};
use playact::internal::{project::files, trace::Status};

use super::window::{SAMPLE_TRACE, Window, goals};
use crate::{
    program::assert_mentions,
    safety::farm::{self, LIBRARY},
};

/// On the farm, whose library has an edit and a case that is off.
fn on_farm() -> Window {
    let farm = farm::learned();
    farm::edit(&farm, |script| script.replace("if crop.dry:", "if crop.x < 4711:"));
    let cases = farm.run("edits l.library.json --cases").output;
    let case = cases.lines().find(|line| line.contains("Tend(p12)")).unwrap();
    farm.run(&format!("edits l.library.json --case-off {}", &case[..12])).printed_with(0);
    farm.write("farm.game.json", farm.read("farm.game.json").replace("\"Tend\"", "\"Tend\", \"ticket\": 77"));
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
    path.into_iter().for_each(|path| window.fill("File", path));
    window.click("Export");
}

#[test]
fn an_export_goes_to_a_new_file_and_replaces_only_its_own_kind() {
    let mut window = on_farm();
    export_to(&mut window, None);
    export_to(&mut window, None);
    assert!(["l", "l-2"].iter().all(|name| window.path(&format!("exports/{name}.library.json")).is_file()));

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
    assert_eq!(goals(&window.trace("a.trace.jsonl"), Status::Authored)[0], ["Harvest()", "Mind(p01)"]);
    let script = |window: &Window| crate::program::run(&window.path(""), "show l.library.json").output;
    assert_mentions(&script(&window), &["behavior Mind(herb)", "if herb.x < 4711: Water(herb)"]);
    assert_eq!(cases_off(&window), ["Mind(p12) in b at time 3"]);
    assert_mentions(&fs::read_to_string(window.path("farm.game.json")).unwrap(), &["Mind", "\"ticket\": 77"]);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_mentions(&script(&window), &["behavior Tend(crop)", "if crop.x < 4711"]);
    assert_eq!(goals(&window.trace("a.trace.jsonl"), Status::Authored)[0], ["Harvest()", "Tend(p01)"]);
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
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"farm\"", "\"Farm\"")).unwrap();
    }
    let mut window = Window::start(window.scratch.clone(), Some(window.path("")));
    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("Learn");
    assert_mentions(&fs::read_to_string(window.path(LIBRARY)).unwrap(), &["\"name\":\"Farm\"", "4711"]);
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
