use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use playact::internal::library::script;

use super::{PICK_NODE, WATER, WATER_NODE, Window, open, saved, tend};

fn on_script() -> Window {
    let mut window = open();
    window.click("Script");
    window
}

fn retype(window: &mut Window, old: &str, new: &str) {
    let text = window.control("Script text").value().unwrap();
    assert!(text.contains(old), "{text}");
    window.fill("Script text", text.replace(old, new));
}

#[test]
fn a_script_is_mended_applied_undone_and_outlasts_learning() {
    let mut window = on_script();
    let learned = saved(&window);
    retype(&mut window, "Pick(crop)", "Pik(crop)\n  Say(wrds)");
    window.expect("Error: test has no action or goal called Pik");
    window.expect("Error: wrds is not a parameter");
    window.press_with(Modifiers::COMMAND, Key::Enter);
    window.expect("the script has 2 errors");
    assert_eq!(saved(&window), learned);

    retype(&mut window, "Pik(crop)\n  Say(wrds)", "Pick(crop)\n  Say(\"done\")");
    window.click("Apply the script");
    let edited = [WATER, "Pick(crop)", "Say(\"done\")"];
    assert_eq!(tend(&window), edited);
    window.click("Hierarchy");
    window.expect("Node Say “done”.");
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("edit the script");
    assert_eq!(saved(&window), learned);
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);

    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("friday");
    window.click("Learn");
    assert_eq!(saved(&window).states.len(), 2);
    assert_eq!(tend(&window)[1..], edited[1..]);
    window.click("Edits");
    window.click("Revert add “Say “done””, in “tend a crop”");
    assert_eq!(tend(&window)[1..], edited[1..2]);
}

#[test]
fn a_draft_with_errors_is_there_again_after_a_restart_until_it_is_discarded() {
    let mut window = on_script();
    retype(&mut window, "Pick(crop)", "Pick(crop");
    window.settle();
    let mut window = window.restart();
    window.click("Behaviors");
    window.expect("1 error. Line");
    window.click("Discard");
    assert!(!window.shows("Error: ") && !window.path("drafts/farm.txt").exists());
    assert!(saved(&window).edits.changes.is_empty());
}

#[test]
fn what_is_learned_while_a_draft_is_open_is_not_taken_for_an_edit() {
    let mut window = on_script();
    retype(&mut window, "Pick(crop)", "Pick(crop");
    window.press(Key::Escape);
    window.press_with(Modifiers::COMMAND, Key::L);
    for name in ["friday", "monday", "Learn"] {
        window.click(name);
    }
    assert_eq!(saved(&window).states.len(), 1);
    retype(&mut window, "Pick(crop", "try Pick(crop)");
    window.press_with(Modifiers::COMMAND, Key::Enter);
    assert_eq!(saved(&window).edits.changes.len(), 1);
    assert_eq!(tend(&window)[1], "try Pick(crop)");
}

#[test]
fn the_script_and_the_graph_share_the_selection() {
    let mut window = on_script();
    let line = script::lines(&saved(&window))
        .iter()
        .position(|line| line.code.contains("Water("))
        .unwrap()
        + 1;
    let gutter = window.control(&format!("Line {line}:*")).rect();
    let in_text = gutter.right_center() + egui::vec2(90.0, 0.0);
    window.gesture(egui::PointerButton::Primary, in_text, in_text);
    window.click("Hierarchy");
    let is_selected = |window: &Window, name: &str| {
        use egui_kittest::kittest::NodeT;
        window.control(name).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    };
    assert!(is_selected(&window, WATER_NODE) && !is_selected(&window, PICK_NODE));
    window.click(PICK_NODE);
    window.click("Script");
    assert!(
        is_selected(&window, &format!("Line {}:*", line + 1))
            && !is_selected(&window, &format!("Line {line}:*"))
    );
}

#[test]
fn the_line_that_is_typed_in_is_not_covered_by_the_bar_of_errors() {
    let mut window = on_script();
    let text = window.control("Script text").value().unwrap();
    window.fill("Script text", format!("{}\n{}", text.trim_end(), "  Wave()\n".repeat(60)));
    window.click("Apply the script");
    window.control("Script text").focus();
    window.settle();
    window.press_with(Modifiers::COMMAND | Modifiers::CTRL, Key::End);
    window.harness.event(egui::Event::Text("?".into()));
    window.settle();
    let line = window
        .harness
        .query_all_by_label_contains("Error: ")
        .map(|error| error.rect().bottom())
        .reduce(f32::max);
    assert!(
        line.is_some_and(|bottom| bottom < window.control("Apply the script").rect().top()),
        "{line:?}"
    );
}
