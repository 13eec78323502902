//! Reading and changing a library as sentences.

use egui::{Key, Modifiers, PointerButton, vec2};
use playact::internal::{library::Library, project::files};

use super::{open, saved, tend};
use crate::{
    ide::{tutorial::screens, window::Window},
    teach::script::code_of,
};

fn on_sample() -> Window {
    let mut window = Window::on_sample();
    window.click("Behaviors");
    window
}

fn sample(window: &Window) -> Library {
    files::load_library(&window.path("behaviors/light-rush.library.json")).unwrap()
}

fn point_at(window: &mut Window, name: &str) {
    window.control(name).hover();
    window.settle();
}

#[test]
fn a_part_of_a_sentence_opens_its_alternatives() {
    let mut window = open();
    window.expect("If that crop is sunny, water that crop, unless that crop is wet.");
    assert!(!window.shows("crop.sunny"));
    window.click("“that crop is sunny”");
    window.click("Alternative that crop is not wet*");
    window.click("Apply");
    window.expect("If that crop is not wet, water");
    assert!(tend(&window)[0].starts_with("if not crop.wet:"));

    window.click("“Again and again”");
    window.click("It changes to a better target");
    window.expect("switching to a better target");
}

#[test]
fn a_guard_that_is_always_begins_empty() {
    let mut window = open();
    window.choose("“Pick”", "Change the guard…");
    assert_eq!(window.control("Condition 1 subject").value().unwrap(), "Choose what to test…");
    window.click("Apply");
    assert_eq!(saved(&window).edits.changes, []);

    window.press(Key::G);
    window.choose("Condition 1 subject", "the number of");
    window.choose("Condition 1 subject kind", "plant");
    window.click("Apply");
    assert_eq!(tend(&window)[1], "if count(plant) >= 1: Pick(crop)");
}

#[test]
fn a_question_is_answered_beside_two_different_pictures() {
    let mut window = on_sample();
    window.click("Or the enemy with the lowest distance to base?");
    let pictures: Vec<String> =
        window.words().into_iter().filter(|it| it.starts_with("Picture: Here that is ")).collect();
    assert!(pictures.len() == 2 && pictures[0] != pictures[1], "{pictures:?}");
    window.click("Answer: The enemy with the lowest distance to base");
    window.expect("Each Light kills the enemy with the lowest distance to base");
    assert!(!window.shows("Or the enemy") && !window.shows("Which did you mean?"));

    window.press_with(Modifiers::COMMAND, Key::Z);
    window.click("Or the enemy with the lowest distance to base?");
    window.click("Answer: The nearest enemy");
    assert!(window.shows("Each Light kills the nearest enemy") && !window.shows("Or the enemy"));
}

#[test]
fn a_place_is_shown_named_and_dragged_and_its_name_outlasts_learning() {
    let mut window = on_sample();
    point_at(&mut window, "“the nearest Resource”");
    window.expect("The part on the board, which gives Resource ");

    window.click("“a free spot*");
    window.fill("Name of the place", "the building site");
    window.press(Key::Enter);
    window.expect("One Worker builds one of that kind at the building site.");
    let before = sample(&window).names()[0].meaning.to_string();
    let handle = window.control("Drag the place").rect();
    window.gesture(
        PointerButton::Primary,
        handle.center(),
        handle.center() + vec2(2.0, 2.0) * handle.width(),
    );
    let after = sample(&window).names()[0].meaning.to_string();
    assert_ne!(after, before);

    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("Learn");
    window.expect("at the building site.");
    assert!(code_of(&sample(&window), "HaveUnits")[1].contains(&after));
}

#[test]
fn a_word_of_the_script_is_explained_under_the_pointer() {
    let mut window = open();
    window.click("Script");
    let line = window
        .words()
        .into_iter()
        .find(|it| it.starts_with("Line ") && it.contains(": repeat"))
        .unwrap();
    let on_repeat = window.control(&line).rect().right_center() + vec2(36.0, 0.0);
    window.harness.event(egui::Event::PointerMoved(on_repeat));
    window.harness.run_steps(8);
    window.expect("A standing rule. It starts again and again");
    window.expect("This step: Again and again, tend");
}

#[test]
fn values_are_plotted_along_the_trace() {
    let mut window = on_sample();
    let plot = |window: &mut Window, global: &str| {
        window.click("Plot a value");
        window.choose("Value", "the game's");
        window.click(global);
        window.click("Plot");
    };
    for global in ["stock", "gathered", "width", "height"] {
        plot(&mut window, global);
    }
    window.expect("The game's stock: 5 now, from 0 to ");
    window.expect("The game's gathered amount: 0 now, from 0 to ");
    screens(&mut window, "plots");
    window.click("Hide the value: The game's stock");
    assert!(!window.shows("stock: 5 now") && window.shows("gathered amount: 0 now"));
}

#[test]
fn the_graph_stays_readable_in_a_small_window() {
    let mut window = on_sample();
    window.harness.set_size(vec2(1280.0, 720.0));
    window.click("Hierarchy");
    screens(&mut window, "graph");
    window.harness.set_size(vec2(1280.0, 720.0));
    window.settle();
    let height = |window: &Window| window.control("Node Win the game").rect().height();
    let readable = height(&window);
    assert!(readable >= 26.0, "{readable}");
    window.click("Show all");
    assert!(height(&window) < readable);
    window.click("Readable size");
    assert_eq!(height(&window), readable);
}
