//! The controls of the RTS, and running libraries in it.

use egui::{Key, PointerButton};
use playact::internal::microrts::BUILT_IN_MAPS;

use super::window::{Window, actions};

const TRACE: &str = "traces/demonstration.trace.jsonl";

fn recording() -> Window {
    let mut window = Window::on_empty_project();
    window.click("Start recording");
    window
}

#[test]
fn a_box_selects_those_who_walk_and_training_queues_up() {
    let mut window = recording();
    window.click("Base 3");
    window.press(Key::W);
    window.press(Key::W);
    window.play_until("Worker 8");
    window.gesture(PointerButton::Primary, window.meadow_cell(5, 4), window.meadow_cell(0, 0));
    window.expect("3 units");
    let there = window.meadow_cell(4, 2);
    window.gesture(PointerButton::Secondary, there, there);
    window.press(Key::Period);
    window.press(Key::S);
    window.click("Finish");

    let mut given = actions(&window.trace(TRACE));
    given.sort();
    let (go, stop) = (|unit| format!("{unit} Move([4, 2])"), |unit| format!("{unit} Stop()"));
    assert_eq!(given[..2], ["3 Train(Worker)"; 2]);
    assert_eq!(given[2..], [go(5), stop(5), go(7), stop(7), go(8), stop(8)]);
}

#[test]
fn time_passes_only_as_the_author_lets_it() {
    let mut window = recording();
    window.harness.run_steps(10);
    window.expect("Cycle 0");
    window.click("Step");
    window.press(Key::Period);
    window.expect("Cycle 2");
    let cycle = |window: &Window| -> i32 {
        window.words().iter().find_map(|it| it.strip_prefix("Cycle ")?.parse().ok()).unwrap()
    };
    window.click("Play");
    for (speed, cycles_a_second) in [("1×", 12), ("4×", 48)] {
        window.click(speed);
        let before = cycle(&window);
        window.harness.run_steps(4);
        assert_eq!(cycle(&window) - before, cycles_a_second);
    }
}

#[test]
fn hesitation_is_no_wait_whether_or_not_the_game_pauses_when_an_action_ends() {
    for pauses in [false, true] {
        let mut window = recording();
        if pauses {
            window.click("Pause when an action ends");
        }
        window.click("Worker 5");
        window.press(Key::Num1);
        window.right_click("Worker 6");
        window.press(Key::Space);
        window.watch_until(|window| window.shows("Idle"));
        window.harness.run_steps(12);
        assert_eq!(window.shows("Paused."), pauses);
        if !pauses {
            window.press(Key::Space);
        }
        window.right_click("Base 4");
        window.press(Key::Space);
        window.watch_until(|window| window.shows("Won at cycle"));
        window.settle();
        for control in ["Annotate this game", "Learn…", "Learn"] {
            window.click(control);
        }
        window.expect("Step Again and again, attack");
        window.click("Script");
        assert!(window.shows("Attack(") && !window.shows("Wait("));
    }
}

#[test]
fn the_wheel_zooms_the_middle_button_pans_and_home_shows_all() {
    let mut window = recording();
    let whole = window.control("Base 3").rect();
    window.harness.hover_at(whole.center());
    window.harness.event(egui::Event::Zoom(1.5));
    window.settle();
    let zoomed = window.control("Base 3").rect();
    assert!(
        (zoomed.width() / whole.width() - 1.5).abs() < 0.05
            && zoomed.center().distance(whole.center()) < 1.0
    );
    let empty = zoomed.center() + egui::vec2(zoomed.width() * 2.5, 0.0);
    window.gesture(PointerButton::Middle, empty, empty + egui::vec2(60.0, 0.0));
    assert!(window.control("Base 3").rect().left() > zoomed.left() + 25.0);
    window.press(Key::Home);
    assert_eq!(window.control("Base 3").rect(), whole);
}

#[test]
fn an_impossible_order_is_explained_and_an_empty_game_leaves_no_trace() {
    let mut window = recording();
    window.click("Base 3");
    window.right_click("Resource 1");
    window.expect("a Base cannot harvest");
    window.click("Finish");
    assert!(!window.path(TRACE).exists());
}

#[test]
fn a_microrts_map_is_opened_kept_and_played_from_the_other_side() {
    let mut window = Window::on_empty_project();
    let map = window.scratch.path().join("arena.xml");
    window.choose("Map", "Open a microRTS map…");
    window.fill("Map file", &map);
    window.click("Open");
    window.expect("arena.xml: there is no such file");
    std::fs::write(&map, BUILT_IN_MAPS[0].1).unwrap();
    window.click("Open");
    assert_eq!(window.control("Map").value().as_deref(), Some("arena"));
    assert!(window.path("maps/arena.xml").exists());

    window.click("Player 1");
    window.choose("Opponent", "worker-rush");
    window.click("Start recording");
    window.click("Base 4");
    window.press(Key::W);
    window.click("16×");
    window.press(Key::Space);
    window.watch_until(|window| window.shows("Lost at cycle"));
    window.settle();
    assert_eq!(actions(&window.trace(TRACE)), ["4 Train(Worker)"]);
}

#[test]
fn an_idle_window_asks_for_no_more_frames() {
    let mut window = Window::on_sample();
    for workspace in ["Annotate", "Behaviors", "Rehearse", "Demonstrate", "Start recording"] {
        window.click(workspace);
        window.harness.remove_cursor();
        assert!(window.harness.try_run().is_ok(), "after {workspace}");
    }
}
