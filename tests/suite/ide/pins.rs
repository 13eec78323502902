//! Pinning moments of traces and of runs.

use egui::{Key, Modifiers};

use super::window::Window;
use crate::program;

fn test_passes(window: &Window) -> bool {
    program::run(&window.path(""), "test").code == 0
}

#[test]
fn a_moment_of_a_trace_is_pinned_and_checked_after_each_change() {
    let mut window = Window::on_sample();
    window.click("Action 1:*");
    window.click("Pins");
    window.click("Pin this moment");
    window.click("Any at");
    window.fill("Pin name", "barracks first");
    window.click("Pin");
    window.expect("Pin barracks-first holds");
    window.expect("is to Build Barracks.");
    assert!(test_passes(&window));

    window.click("Change the pin barracks-first");
    window.choose("Expected action", "Harvest");
    window.click("Pin");
    window.expect("With light-rush, it does Build Barracks at (");
    window.expect("That broke 1 pin");
    assert!(!test_passes(&window));
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("Holding: 1 of 1 pin");

    // An edit from outside, as from a text editor.
    let path = window.path("behaviors/light-rush.library.json");
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("\"guard\":\"not underway(", "\"guard\":\"underway("))
        .unwrap();
    window.wait_for("Pin barracks-first is broken");
    window.click("not started, as its guard does not hold*");
    window.expect("Taught by");
}

#[test]
fn doing_nothing_is_pinned_in_a_run() {
    let mut window = Window::on_sample();
    window.click("Rehearse");
    window.choose("Map", "meadow-8");
    window.click("Run");
    window.watch_until(|window| window.shows("Barracks 7") && window.shows("Harvest Resource"));
    window.press(Key::Space);
    window.click("Base 3");
    window.press(Key::P);
    assert_eq!(window.control("Expected action").value().as_deref(), Some("Nothing"));
    window.click("Pin");
    window.press(Key::P);
    window.choose("Pinned actor", "Worker 5");
    window.choose("Expected action", "Nothing");
    window.click("Pin");

    window.click("Pins");
    window.expect("Holding: 1 of 2 pins");
    window.expect("it does Harvest Resource 1 instead");
    window.click("Remove the pin Worker-5-waits*");
    window.expect("Holding: 1 of 1 pin");
    assert!(test_passes(&window));
}
