use egui::Key;
use playact::internal::project::files;
use serde_json::{Value as Json, json};

use super::games::{VAULT, learned_vault, write_vault};
use crate::ide::window::Window;

fn saved(window: &Window) -> Json {
    serde_json::from_str(&std::fs::read_to_string(window.path(VAULT)).unwrap()).unwrap()
}

fn set(window: &mut Window, field: &str, number: &str) {
    window.fill(field, number);
    window.press(Key::Tab);
}

#[test]
fn what_was_learned_is_shown_and_is_not_saved_unless_it_is_stated() {
    let mut window = Window::on(write_vault);
    let before = saved(&window);
    window.click("Controls: 4 keys");
    assert_eq!(
        window.control("How Left is given").value().as_deref(),
        Some("Held, like a key (learned)")
    );
    window.expect("Walks to something, and gives Grab there.");
    window.click("Moves");
    assert_eq!(window.control("Left x").value().as_deref(), Some("-1"));
    for name in ["Heading and speed", "Obstacles", "Save controls"] {
        window.click(name);
    }
    assert_eq!(saved(&window), before);
}

#[test]
fn actions_and_their_parameters_are_stated_and_undone() {
    let mut window = Window::on(write_vault);
    window.choose("Edit menu", "Actions and controls");
    window.choose("How Grab is given", "Runs until it ends");
    window.choose("Channel of Throw", "A new channel");
    window.click("Throw at may be gem");
    window.click("Limit Throw force");
    set(&mut window, "Least Throw force", "5");
    window.click("Save controls");
    window.expect("a range goes from the least to the most");
    set(&mut window, "Most Throw force", "8");
    window.click("Save controls");
    assert_eq!(saved(&window)["format"], "playact-game/2");
    let actions = saved(&window)["actions"].take();
    assert_eq!(actions[4], json!({"name": "Grab", "sound": "step.ogg", "held": false}));
    assert_eq!(actions[5]["channel"], "Throw");
    assert_eq!(actions[5]["params"][0]["kinds"], json!(["gem"]));
    assert_eq!(actions[5]["params"][1]["range"], json!([5.0, 8.0]));
    window.click("Undo");
    assert_eq!(saved(&window)["actions"][4], json!({"name": "Grab", "sound": "step.ogg"}));
}

#[test]
fn stated_controls_reach_the_game_file_and_the_library() {
    let mut window = learned_vault();
    window.click("Controls: 4 keys");
    window.click("Moves");
    window.click("State Left");
    window.click("Left faces");
    window.click("Heading and speed");
    window.click("State Cell");
    window.click("State Speed");
    set(&mut window, "Speed", "2");
    window.click("Obstacles");
    window.click("State gem");
    window.choose("Entering gem", "Can be entered if…");
    window.click("Edit gem condition as text");
    window.fill("gem condition", "taken or true");
    window.click("Back to the menus");
    window.click("Save controls");
    let expected = json!({
        "moves": [{"action": "Left", "by": [-1.0, 0.0], "faces": true}], "cell": 1.0, "speed": 2.0,
        "obstacles": [{"kind": "gem", "passable": "taken or true"}],
    });
    assert_eq!(saved(&window)["controls"], expected);
    let library =
        std::fs::read_dir(window.path("behaviors")).unwrap().next().unwrap().unwrap().path();
    let controls = files::load_library(&library).unwrap().game.controls;
    assert_eq!((controls.speed, controls.moves.len(), controls.moves[0].faces), (2.0, 4, true));
    window.click("Undo");
    assert_eq!(saved(&window).get("controls"), None);
}
