//! Making and changing goals' bars by dragging and by keys.

use egui::{Key, PointerButton};
use playact::internal::trace::Status;

use super::yard::{TRACE, at, bars, drag, open, scrub};
use crate::ide::window::goals;

const ANN: &str = "Show only gardener ann";
const BOB: &str = "Show only sweeper bob";
const AS_SHOWN: [&str; 4] =
    ["Tend(plant1) 0-20", "Tidy() 0-60", "Tend(plant2) 20-40", "Tend(plant3) 40-60"];

#[test]
fn a_drag_along_one_lane_annotates_that_actor_and_one_across_lanes_both() {
    let mut window = open(false);
    drag(&mut window, ANN, 22.0, 42.0);
    window.expect("The goal of 2 actions");
    window.click("Annotate with Tend");
    assert_eq!(bars(&window), ["Tend(plant2) 20-40"], "the plant is the one that the actions name");

    window.gesture(PointerButton::Primary, at(&window, 1.0, ANN), at(&window, 28.0, BOB));
    window.press(Key::Num3);
    assert_eq!(
        goals(&window.trace(TRACE), Status::Authored)
            .iter()
            .filter(|it| it.contains(&"Tidy()".into()))
            .count(),
        4
    );
    window.click("Undo");
    assert_eq!(bars(&window), ["Tend(plant2) 20-40"]);
}

#[test]
fn a_goal_whose_arguments_the_actions_do_not_tell_opens_its_form() {
    let mut window = open(false);
    drag(&mut window, BOB, 2.0, 28.0);
    window.click("Annotate with Tend");
    assert_eq!(bars(&window), [""; 0]);
    window.click("plant3");
    window.press(Key::Enter);
    assert_eq!(bars(&window), ["Tend(plant3) 0-30"]);
}

#[test]
fn a_bar_s_edges_are_dragged_over_its_own_actor_s_actions() {
    let mut window = open(true);
    drag(&mut window, "Tend plant2, from 20", 20.2, 31.0);
    assert_eq!(bars(&window)[2], "Tend(plant2) 30-40");
    // Past the moment at which it was met, where it would otherwise be a second bar.
    drag(&mut window, "Tend plant2, from 30", 39.8, 49.0);
    assert_eq!(bars(&window)[2..], ["Tend(plant2) 30-50", "Tend(plant3) 40-60"]);
    assert_eq!(
        goals(&window.trace(TRACE), Status::Authored)[5],
        ["Tidy()"],
        "Bob's sweeping is left alone"
    );
    drag(&mut window, "Tend plant2, from 30", 49.8, 2.0);
    assert_eq!(bars(&window)[2], "Tend(plant2) 30-40", "one action always stays");

    scrub(&mut window, 11.0);
    window.press(Key::I);
    assert_eq!(bars(&window)[2], "Tend(plant2) 10-40");
    for _ in 0..4 {
        window.click("Undo");
    }
    assert_eq!(bars(&window), AS_SHOWN);
}

#[test]
fn bars_are_split_and_merged_and_stay_so_in_the_file() {
    let mut window = open(true);
    window.click("Tidy, from 0");
    scrub(&mut window, 33.0);
    window.press(Key::S);
    assert_eq!(
        bars(&window).iter().filter(|bar| bar.starts_with("Tidy")).collect::<Vec<_>>(),
        ["Tidy() 0-30", "Tidy() 30-60"]
    );
    window.click("Split the bar at the playhead");
    window.press(Key::M);
    assert_eq!(bars(&window), AS_SHOWN);

    window.right_click("Tend plant1, from 0");
    window.click("Merge with Tend plant2");
    assert_eq!(bars(&window), ["Tend(plant1) 0-40", "Tidy() 0-60", "Tend(plant3) 40-60"]);
    window.press(Key::Delete);
    window.press(Key::Delete);
    assert_eq!(bars(&window), ["Tidy() 0-60", "Tend(plant3) 40-60"]);
    assert_eq!(window.trace(TRACE).actions().count(), 8, "removing a bar drops no action");

    window.click("Tend plant3, from 40");
    window.press(Key::M);
    window.expect("nothing to merge it with");
}

#[test]
fn ghost_bars_are_reviewed_with_one_key_each() {
    let mut window = open(false);
    window.click("Suggest");
    window.expect("Tend plant2, from 20, suggested");
    window.click("Tend plant1, from 0, suggested");
    window.press(Key::A);
    window.press(Key::X);
    window.press(Key::A);
    assert_eq!(bars(&window), ["Tend(plant1) 0-20", "Tend(plant3) 40-60"]);
    assert!(!window.shows("Tend plant2, from"));
    window.expect("Tend all, from 0, suggested");
    window.press(Key::A);
    assert_eq!(bars(&window)[0], "TendAll() 0-60");
    assert!(!window.shows(", suggested"));
}

#[test]
fn a_condition_shows_where_it_holds() {
    let mut window = open(true);
    window.right_click("Tend plant2, from 20");
    window.click("Show where it is met");
    // Each bar binds the crop until the moment at which it is over, and only then is its plant wet.
    window.click("Tend is met: holds at 3 of 13 moments");
    window.expect("Time 40");
    window.click("Hide the condition");
    assert!(!window.shows("Tend is met"));
}
