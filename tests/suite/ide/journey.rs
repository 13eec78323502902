//! The main job from end to end: demonstrate, annotate, learn, run, export.

use egui::{Key, Modifiers, PointerButton};
use playact::internal::{
    export::{Format, render},
    library::{Library, script},
    project::files,
    trace::Status,
};

use super::window::{Window, actions, goals};

const TRACE: &str = "traces/first-win.trace.jsonl";
const LIBRARY: &str = "behaviors/first-win.library.json";

#[test]
fn a_designer_teaches_a_behavior_and_ships_it() {
    let mut window = Window::on_empty_project();
    demonstrate(&mut window);
    annotate(&mut window);
    let library = learn(&mut window);
    run_elsewhere(&mut window);
    export(&mut window, &library);
}

fn demonstrate(window: &mut Window) {
    window.fill("Trace name", "first win");
    window.click("Start recording");
    window.click("Base 3");
    window.press(Key::W);
    window.click("Worker 5");
    window.right_click("Resource 1");
    window.play_until("Worker 7");
    assert_eq!(
        actions(&window.trace(TRACE)),
        ["3 Train(Worker)", "5 Harvest(1)"],
        "it is recorded as it goes"
    );

    window.click("Worker 7");
    window.press(Key::B);
    let site = window.meadow_cell(3, 3);
    window.gesture(PointerButton::Primary, site, site);
    window.play_until("Barracks 8");
    window.click("Barracks 8");
    window.click("Train Light");
    window.play_until("Light 9");

    window.click("Light 9");
    window.right_click("Worker 6");
    window.play_until("Idle");
    window.right_click("Base 4");
    window.press(Key::Space);
    window.watch_until(|window| window.shows("Won at cycle"));
    window.settle();
    let orders = ["7 Build(Barracks, [3, 3])", "8 Train(Light)", "9 Attack(6)", "9 Attack(4)"];
    assert_eq!(actions(&window.trace(TRACE))[2..], orders);
    assert!(
        window.trace(TRACE).entries.iter().any(|entry| entry.actions.is_empty()),
        "waiting is recorded too"
    );
}

fn annotate(window: &mut Window) {
    window.click("Annotate this game");
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add WinGame");

    window.click("Action 1:*");
    window.click("Add SetupResourceInfrastructure");

    window.click("Add to 1 action");

    window.click("Action 3:*");
    window.click_with(Modifiers::SHIFT, "Action 4:*");
    window.click("Add HaveUnits");
    window.choose("kind", "Light");
    window.click("Add to 2 actions");

    // The form starts from the action's own target, and a click in the picture changes that.
    window.click("Action 5:*");
    window.click("Add KillUnit");
    for unit in ["Base 4", "Worker 6"] {
        window.click("Pick unit in the picture");
        window.click(unit);
        assert_eq!(window.control("unit").value().as_deref(), Some(unit));
    }
    window.press(Key::Enter);

    window.click("Save as PNG");
    window.fill("File", "attack.png");
    window.click("Save");
    assert_eq!(image::open(window.path("attack.png")).unwrap().width(), 1024);

    window.click("Suggest");
    window.click("Accept Kill Base 4");
    window.click("Accept Gather *");
    let authored = goals(&window.trace(TRACE), Status::Authored);
    assert_eq!(authored[0], ["WinGame()", "SetupResourceInfrastructure(2, 1)"]);
    assert!(authored[1][1].starts_with("GatherResources("));
    assert_eq!(authored[2..4], [["WinGame()", "HaveUnits(Light, 1)"]; 2]);
    assert_eq!(authored[4..], [["WinGame()", "KillUnit(\"6\")"], ["WinGame()", "KillUnit(\"4\")"]]);
}

fn learn(window: &mut Window) -> Library {
    window.click("Learn…");
    window.click("Learn");
    let library = files::load_library(&window.path(LIBRARY)).unwrap();
    let learned: Vec<&str> =
        library.behaviors.iter().map(|behavior| behavior.goal.as_str()).collect();
    assert!(
        ["WinGame", "HaveUnits", "KillUnit"].iter().all(|goal| learned.contains(goal)),
        "{learned:?}"
    );

    // A step leads to the moment that taught it.
    let line =
        script::lines(&library).iter().position(|line| line.code.contains("Build(")).unwrap();
    window.click("Script");
    window.click(&format!("Line {}:*", line + 1));
    window.expect("Worker 7: Build Barracks at (3, 3)");

    window.click("Hierarchy");
    window.expect("Node Work toward enough of a kind");
    window.click("Intervals");
    window.click("Interval Kill Base 4");
    window.expect("finished by");
    assert_eq!(
        window.control("Link of Work toward one Light").value().as_deref(),
        Some("before it")
    );
    library
}

fn run_elsewhere(window: &mut Window) {
    window.click("Rehearse");
    window.choose("Map", "ridge-16");
    window.click("Player 1");
    window.click("Run");
    window.expect("Win the game: running");
    window.choose("Speed", "4×");
    window.watch_until(|window| window.shows("Kill Base ") && window.shows(": Attack "));
    window.watch_until(|window| window.shows(" at cycle "));
    window.expect("Won at cycle");
}

fn export(window: &mut Window, library: &Library) {
    for format in Format::ALL {
        window.press_with(Modifiers::COMMAND, Key::E);
        window.click(format.label());
        window.click("Export");
        let written =
            files::read_text(&window.path(&format!("exports/first-win{}", format.ending())))
                .unwrap();
        assert_eq!(written, render(library, format));
    }
    let elsewhere = window.scratch.path().join("game/ai.json");
    window.press_with(Modifiers::COMMAND, Key::E);
    window.fill("File", &elsewhere);
    window.press(Key::Enter);
    assert_eq!(files::load_library(&elsewhere).unwrap(), *library);
}
