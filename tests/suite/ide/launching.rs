//! A file that is opened from the desktop.

use std::{fs, rc::Rc};

use super::window::Window;

/// Starts Playact anew on a file, whose path starts from the folder that holds the sample project.
fn launch(window: Window, file: &str) -> Window {
    let scratch = Rc::clone(&window.scratch);
    drop(window);
    let file = scratch.path().join(file);
    Window::start(scratch, Some(file))
}

#[test]
fn a_file_of_a_project_is_shown_in_that_project() {
    let window = launch(Window::on_sample(), "project/behaviors/light-rush.library.json");
    window.expect("To win the game:");

    let window = launch(window, "project/traces/light-rush-meadow.trace.jsonl");
    window.expect("against ranged-rush on meadow-8");
    assert_eq!(fs::read_dir(window.path("traces")).unwrap().count(), 3);
}

#[test]
fn a_file_of_no_project_is_taken_into_the_last_one() {
    let window = Window::on_sample();
    fs::write(window.scratch.path().join("day.csv"), "Time,Actor,Action\n1,ann,Knead(dough)\n")
        .unwrap();
    launch(window, "day.csv").expect("Knead(dough)");
}
