//! A flawed behavior is taught, its flaw is found with Why, it is mended by taking over, and the rehearsal improves.

use egui::{Key, Modifiers, PointerButton};

use super::window::Window;

#[test]
fn a_flaw_is_found_and_mended_by_showing() {
    let mut window = Window::on_empty_project();
    teach_an_army_that_never_fights(&mut window);

    window.rehearse_against_passive(&["meadow-8", "orchard-10", "plains-16"]);
    window.expect("0 won, 6 drawn, 0 lost");

    // The drawn game, up to the first soldier.
    window.click("meadow-8 against passive*");
    window.choose("Speed", "16×");
    window.watch_until(|window| window.shows("Light 8"));
    window.press(Key::Space);
    window.click("Light 8");
    window.expect("Idle: no live goal has a step for it");

    window.press(Key::T);
    window.right_click("Base 4");
    window.press(Key::Period);
    window.press(Key::Period);
    window.click("Hand back");
    window.expect("What your correction changed");
    window.expect("New: Each Light");
    window.click("Behaviors");
    window.expect("As corrected in army-correction");

    window.click("Scores");
    window.expect("army has changed since these games");
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    window.expect("6 won, 0 drawn, 0 lost");
    window.expect("Since the last rehearsal, +0.50: 6 better and 0 worse");
}

fn teach_an_army_that_never_fights(window: &mut Window) {
    window.fill("Trace name", "army");
    window.click("Start recording");
    window.click("Worker 5");
    window.press(Key::B);
    let site = window.meadow_cell(3, 1);
    window.gesture(PointerButton::Primary, site, site);
    window.play_until("Barracks 7");
    window.click("Worker 5");
    window.right_click("Resource 1");
    window.click("Barracks 7");
    window.click("Train Light");
    window.play_until("Light 8");
    window.click("Finish");
    window.press_with(Modifiers::COMMAND, Key::L);
    window.click("Learn");
    window.expect("trains ");
}
