//! The script beside the annotations, which follows them by itself.

use std::{fs, sync::atomic::AtomicBool};

use egui::Key;
use egui_kittest::kittest::NodeT;
use playact::internal::{
    learn::{Options, learn},
    library::{Library, script},
    project::files,
    trace::Trace,
};

use super::yard::{TRACE, day, drag, game, open, write};
use crate::ide::window::Window;

const LIBRARY: &str = "keeper.library.json";

fn with_library(change: impl FnOnce(&mut Library)) -> Window {
    Window::on(|folder| {
        let trace = day(3, true);
        let mut library =
            learn(&game(), &[&trace], Options::default(), &AtomicBool::new(false)).unwrap();
        change(&mut library);
        write(folder, &trace);
        write(folder, &Trace { name: "night".into(), ..day(2, true) });
        fs::write(folder.join(LIBRARY), library.to_json()).unwrap();
    })
}

fn saved(window: &Window) -> Library {
    files::load_library(&window.path(LIBRARY)).unwrap()
}

fn tidies(window: &Window) -> bool {
    script::text(&saved(window)).contains("behavior Tidy")
}

#[test]
fn without_a_library_a_preview_follows_and_no_file_is_made() {
    let mut window = open(false);
    window.expect("what would be learned from them appears here");
    drag(&mut window, "Show only gardener ann", 1.0, 19.0);
    window.press(Key::Num2);
    window.expect("earned: To tend a crop:");
    window.expect("earned: One gardener waters that crop.");
    assert!(!window.path("behaviors").exists());
}

#[test]
fn the_library_follows_an_edit_and_its_undoing_and_is_no_undo_step_itself() {
    let mut window = with_library(|_| {});
    window.expect("Learned: To tidy:");
    window.click("Tidy, from 0");
    window.press(Key::Delete);
    assert!(!tidies(&window) && !window.shows("To tidy:"));
    window.expect("Action 1: gardener ann");

    window.click("Undo");
    assert!(tidies(&window));
    window.expect("Newly learned: To tidy:");
    assert_eq!(window.trace(TRACE), day(3, true));
    assert!(window.control("Undo").accesskit_node().is_disabled());
}

#[test]
fn it_can_be_held_and_given_another_trace() {
    let mut window = with_library(|_| {});
    window.click("Follow the annotations");
    window.click("Tidy, from 0");
    window.press(Key::Delete);
    assert!(tidies(&window));
    window.click("Learn again");
    assert!(!tidies(&window));

    window.click("Trace night");
    window.click("Learn from this trace too");
    assert!(tidies(&window));
    assert_eq!(saved(&window).states.keys().collect::<Vec<_>>(), ["day", "night"]);

    window.click("Follow the annotations");
    window.right_click("Trace night");
    window.click("Remove from the project");
    assert!(!tidies(&window), "a trace that is removed teaches no more");
    window.click("Undo");
    assert!(tidies(&window));
}

#[test]
fn a_library_whose_trace_is_missing_is_left_as_it_is() {
    let mut window = with_library(|library| drop(library.states.insert("lost".into(), Vec::new())));
    window.click("Tidy, from 0");
    window.press(Key::Delete);
    window.expect("It stays as it is: it was learned from lost, which the project does not have");
    window.choose("Tools menu", "Learn again");
    window.expect("keeper cannot be learned again");
    assert!(tidies(&window));
}

#[test]
fn the_author_s_edits_outlast_it() {
    let mut window = with_library(|library| {
        let tend = library.behaviors.iter().find(|behavior| behavior.goal == "Tend").unwrap().id;
        library
            .revise_one(tend, |tend| tend.steps[0].guard = Some("crop.x < 7".parse().unwrap()))
            .unwrap();
    });
    window.click("Tidy, from 0");
    window.press(Key::Delete);
    assert!(!tidies(&window));
    assert!(
        script::text(&saved(&window)).contains("if crop.x < 7: Dig(crop)"),
        "{}",
        script::text(&saved(&window))
    );
}

#[test]
fn a_library_that_was_learned_from_suggestions_goes_on_learning_from_them() {
    let mut window = Window::on_sample();
    window.click("Accept the suggestion");
    window.expect("1 of 31 annotated");
    window.expect("earned: To kill a unit:");
}
