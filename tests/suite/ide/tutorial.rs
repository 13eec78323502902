//! The first run: the guide, and the tutorial that goes on from it.

use std::{path::Path, rc::Rc};

use egui::{Event, Key, Modifiers};

use super::window::Window;

fn first_run() -> Window {
    let mut window = Window::start(Rc::new(tempfile::tempdir().unwrap()), None);
    window.harness.set_size([1440.0, 860.0].into());
    window.settle();
    window
}

/// Saves what the window shows, if `PLAYACT_PICTURES` names a folder.
pub fn picture(window: &mut Window, name: &str) {
    if let Some(folder) = std::env::var_os("PLAYACT_PICTURES") {
        window.harness.event(Event::PointerGone);
        window.settle();
        window
            .harness
            .render()
            .unwrap()
            .save(Path::new(&folder).join(format!("{name}.png")))
            .unwrap();
    }
}

#[test]
fn the_guide_leads_to_a_behavior_that_wins_on_another_map() {
    let mut window = first_run();
    window.expect("Opened sample");
    window.click("Start the guide");
    window.expect("Step 1 of 6");
    window.click("Start recording");

    window.expect("Step 2 of 6");
    window.click("Worker 5");
    window.right_click("Worker 6");
    window.press(Key::Period);
    picture(&mut window, "tutorial-demonstrate");
    window.press(Key::Space);
    window.watch_until(|window| window.shows("Idle"));
    // A beginner hesitates, and the game waits.
    window.harness.run_steps(12);
    window.right_click("Base 4");
    window.press(Key::Space);
    window.watch_until(|window| window.shows("Won at cycle"));
    window.settle();

    window.expect("Step 3 of 6");
    window.click("Annotate this game");
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add WinGame");

    window.expect("Step 4 of 6");
    picture(&mut window, "tutorial-annotate");
    window.click("Learn…");
    window.click("Learn");

    window.expect("Step 5 of 6");
    window.expect("Step Again and again, attack the enemy with the highest damage.");
    assert!(!window.shows("ait for "), "no pause is learned");
    window.control("Step Again and again*").click_accesskit();
    window.settle();
    picture(&mut window, "tutorial-learn");
    window.click("Rehearse");
    window.choose("Map", "ridge-16");
    window.click("Run");

    window.expect("Step 6 of 6");
    window.press(Key::Space);
    window.click("Worker 11");
    window.expect("You have taught a behavior");
    picture(&mut window, "tutorial-why");
    for key in [Key::CloseBracket, Key::CloseBracket, Key::Space] {
        window.press(key);
    }
    window.watch_until(|window| window.shows(" at cycle "));
    window.expect("Won at cycle");
}

#[test]
fn a_guide_that_was_declined_stays_in_the_menu() {
    let mut window = first_run();
    window.click("No thanks");
    let mut window = window.restart();
    assert!(!window.shows("New to Playact?"));
    window.choose("Help menu", "Teach a first behavior");
    window.click("Start recording");
    window.press_with(Modifiers::COMMAND, Key::Enter);
    window.expect("Step 1 of 6");
}

#[test]
fn the_sample_and_a_new_project_can_be_for_the_stage() {
    let mut window = first_run();
    window.choose("Game", "stage");
    window.expect("Library mystery");
    window.choose("Project menu", "New project");
    window.fill("Inside", window.scratch.clone().path());
    window.choose("The stage", "Create");
    window.expect("Goal Greet");
}

#[test]
fn the_sample_has_something_to_show_in_each_workspace_of_the_rts() {
    let mut window = first_run();
    window.click("No thanks");
    window.click("Action 4:*");
    picture(&mut window, "app");

    window.click("Behaviors");
    window.control("Step Each Light kills*").click_accesskit();
    window.settle();
    window.expect("Taught by");
    picture(&mut window, "behaviors");

    window.click("Rehearse");
    window.click("Breakpoints");
    window.choose("Break on a goal", "KillUnit");
    window.press_with(Modifiers::COMMAND, Key::R);
    window.choose("Speed", "16×");
    window.watch_until(|window| window.shows("Paused: “Kill "));
    picture(&mut window, "rehearse");

    window.click("Scores");
    window.click("Play the grid");
    window.expect("The 95% interval");
    picture(&mut window, "scores");

    window.click("Levels");
    window.click("New map…");
    window.choose("Start from", "The built-in twin-forts-20");
    window.click("Make the map");
    window.expect("Ground, ");
    picture(&mut window, "levels");
}

#[test]
fn the_sample_has_something_to_show_in_each_workspace_of_the_stage() {
    let mut window = first_run();
    window.click("No thanks");
    window.choose("Game", "stage");
    window.click("Scene mystery");
    window.click("Scenes");
    picture(&mut window, "scenes");

    window.click("Play the scene");
    window.choose("Speak to", "Beatrice");
    window.fill("Line", "And whom do you love?");
    window.press(Key::Enter);
    window.watch_until(|window| window.shows("1 of 10 uncovered"));
    picture(&mut window, "stage");

    window.click("Scene guard-post");
    window.click("Cast");
    window.click("Play");
    window.watch_until(|window| window.shows("is interrupted"));
    window.click("Pause");
    picture(&mut window, "cast");

    for control in ["Story", "New story", "island", "Create"] {
        window.click(control);
    }
    window.expect("Step 2: Bob pays");
    picture(&mut window, "story");

    window.click("Drama");
    window.click("Add the sample dungeons");
    window.expect("Plot point ");
    picture(&mut window, "drama");
}

/// With `PLAYACT_SCREENS` set to a folder, saves the window small in the light theme, and large
/// in the dark one.
pub fn screens(window: &mut Window, name: &str) {
    let Some(folder) = std::env::var_os("PLAYACT_SCREENS") else { return };
    let size = window.harness.ctx.content_rect().size();
    for (suffix, theme, size) in [
        ("small", egui::Theme::Light, [1280.0, 720.0]),
        ("large", egui::Theme::Dark, [1440.0, 860.0]),
    ] {
        window.harness.ctx.set_theme(theme);
        window.harness.set_size(size.into());
        window.settle();
        let path = Path::new(&folder).join(format!("{name}-{suffix}.png"));
        window.harness.render().unwrap().save(path).unwrap();
    }
    window.harness.set_size(size);
    window.settle();
}
