use egui::{Key, Modifiers, PointerButton, vec2};

use super::{LIBRARY, PICK_NODE, WATER, WATER_NODE, Window, farm, open, saved, tend};
use crate::teach::script::code_of;

fn on_graph() -> Window {
    let mut window = open();
    window.click("Hierarchy");
    window
}

#[test]
fn steps_are_moved_added_and_removed_and_each_is_one_step_to_undo() {
    let mut window = on_graph();
    let learned = saved(&window);
    let [water, pick] = [WATER_NODE, PICK_NODE].map(|name| window.control(name).rect());
    window.gesture(PointerButton::Primary, pick.center(), water.center_top() + vec2(0.0, 2.0));
    assert_eq!(tend(&window), ["Pick(crop)", WATER]);
    window.right_click(PICK_NODE);
    window.choose("Add a step below", "Add the action Weed");
    assert_eq!(tend(&window), ["Pick(crop)", "Weed(crop)", WATER]);
    window.press_with(Modifiers::ALT, Key::ArrowUp);
    window.click("It may fail");
    window.press(Key::ArrowDown);
    window.press(Key::Delete);
    assert_eq!(tend(&window), ["try Weed(crop)", WATER]);
    for label in [
        "remove “pick that crop”",
        "switch on \"may fail\"",
        "move Weed",
        "add “Weed that crop”",
        "move Pick",
    ] {
        window.press_with(Modifiers::COMMAND, Key::Z);
        window.expect(label);
    }
    assert_eq!(saved(&window), learned);
}

#[test]
fn a_guard_a_description_and_an_actor_are_picked_from_what_fits() {
    let mut window = on_graph();
    window.click(WATER_NODE);
    window.click("Change the guard");
    window.expect("Alternative always: 6 for, 0 against");
    window.click("Alternative that crop is not wet: 6 for, 0 against");
    window.click("Apply");
    window.click("Change the actor");
    window.click("Alternative one farmer: 6 for, 0 against");
    window.click("Apply");
    assert_eq!(tend(&window)[0], "if not crop.wet: Water(crop) by one farmer unless crop.wet");
    window.click("Change the guard");
    window.click("No guard");
    assert_eq!(tend(&window)[0], "Water(crop) by one farmer unless crop.wet");

    window.click("Node Again and again, tend*");
    window.click("Change the crop");
    window.click("Alternative the plant with the highest size among those that are not picked: 12 for, 0 against");
    window.click("Apply");
    assert_eq!(
        code_of(&saved(&window), "Harvest")[1],
        "repeat Tend(plant with the greatest size where not picked)"
    );
}

#[test]
fn a_behavior_is_renamed_and_given_its_conditions() {
    let mut window = on_graph();
    window.click("Node Tend a crop");
    window.fill("Name", "with care");
    window.press(Key::Enter);
    window.click("Change the precondition");
    window.choose("Condition 1 subject", "crop");
    window.choose("Condition 1 subject then", "picked");
    window.choose("Condition 1 test", "is false");
    window.click("Apply");
    window.click("Change the alive condition");
    window.choose("Condition 1 subject", "crop");
    window.click("Apply");
    assert_eq!(
        code_of(&saved(&window), "Tend")[0],
        "behavior Tend(crop) called \"with care\" if not crop.picked while crop"
    );
    window.expect("Node with care: from 12 demonstrations");
}

#[test]
fn a_case_that_is_switched_off_is_learned_without_at_once() {
    let mut window = on_graph();
    window.click("Node Tend a crop");
    window.click("Case Tend(p0) in friday at time 0");
    window.expect("Node from 11 demonstrations");
    window.click("Case Tend(p0) in friday at time 0");
    assert_eq!(saved(&window).behaviors[1].demonstrations, 12);
}

#[test]
fn warnings_sit_on_their_nodes_and_lead_to_the_remedy() {
    let mut window = on_graph();
    assert!(!window.shows("Warning: "));
    window.click(PICK_NODE);
    window.choose("Add a step below", "Add the goal Salute");
    window.expect("Warning: The goal Salute has no behavior");
    window.click("Write a behavior for Salute");
    window.expect("Warning: It has no steps yet.");
    window.choose("Add a step", "Add the action Wave");
    assert!(!window.shows("Warning: "));
    window.press(Key::G);
    window.click("Edit Condition as text");
    window.fill("Condition", "actor.mine and not actor.mine");
    window.click("Apply");
    window.expect("Warning: It can never start");
    window.click("Show 1 warning");
    window.expect("Wave: it can never start");
}

#[test]
fn an_edit_whose_step_is_no_longer_learned_is_shown_and_can_be_reverted() {
    let mut window = Window::on(|folder| {
        farm(folder);
        let picking = crate::teach::script::tending("tuesday", &["Pick"]);
        std::fs::write(folder.join("traces/tuesday.trace.jsonl"), picking.to_jsonl()).unwrap();
    });
    window.choose("Behaviors", "Hierarchy");
    window.click(WATER_NODE);
    window.click("It may fail");
    window.press_with(Modifiers::COMMAND, Key::L);
    for name in ["friday", "monday", "sunday", "tuesday", "Learn", "Show 1 warning"] {
        window.click(name);
    }
    window.expect("Kept, but not made: that step is no longer learned.");
    window.click("Revert switch on*");
    assert!(saved(&window).edits.changes.is_empty());
}

#[test]
fn a_behavior_is_written_where_nothing_was_learned() {
    let mut window = Window::on(|folder| {
        farm(folder);
        std::fs::remove_file(folder.join(LIBRARY)).unwrap();
    });
    window.click("Behaviors");
    window.choose("Write a behavior", "Write Tend");
    window.choose("Add a step", "Add the action Pick");
    let library = playact::internal::project::files::load_library(
        &window.path("behaviors/test.library.json"),
    )
    .unwrap();
    assert_eq!(code_of(&library, "Tend"), ["behavior Tend(crop)", "Pick(crop)"]);
}

#[test]
fn a_group_and_the_range_of_a_pause_are_set_in_the_inspector() {
    let mut window = on_graph();
    let set = |window: &mut Window, field: &str, number: &str| {
        window.fill(field, number);
        window.press(Key::Enter);
    };
    window.click("Node Again and again, tend*");
    set(&mut window, "Size of the group", "3");
    assert!(code_of(&saved(&window), "Harvest")[1].ends_with(", in groups of 3"));
    set(&mut window, "Size of the group", "1");
    assert_eq!(saved(&window).edits.changes, []);

    window.right_click(PICK_NODE);
    window.choose("Add a step below", "Add the pause Wait");
    set(&mut window, "Longest length of the pause", "60");
    set(&mut window, "Length of the pause", "20");
    assert_eq!(tend(&window)[2], "Wait(20 to 60)");
    set(&mut window, "Longest length of the pause", "5");
    assert_eq!(tend(&window)[2], "Wait(5)");
}
