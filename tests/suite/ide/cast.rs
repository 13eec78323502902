//! The Cast workspace, as a designer uses it.

use std::fs;

use egui::{Key, Modifiers};
use playact::internal::{
    cast::CastWithLibrary,
    sandbox::{casting::patterns::GUARD_POST_FILE, stage::Scene},
};

use super::window::Window;

const SCENE: &str = "scenes/guard-post.scene.json";

fn at_the_post(text: &str) -> Window {
    let mut window = Window::on(|folder| crate::program::put(&folder.join(SCENE), text));
    window.click("Cast");
    if window.shows("Open the guard post") {
        window.click("Open the guard post");
    }
    window
}

fn scene(window: &Window) -> Scene {
    Scene::from_json(&fs::read_to_string(window.path(SCENE)).unwrap()).unwrap()
}

#[track_caller]
fn step_until(window: &mut Window, part: &str) {
    for _ in 0..30 {
        if !window.shows(part) {
            window.press(Key::Period);
        }
    }
    window.expect(part);
}

fn type_number(window: &mut Window, field: &str, number: &str) {
    window.fill(field, number);
    window.press(Key::Tab);
}

#[test]
fn the_scene_plays_with_motives_stacks_and_reasons() {
    let mut window = at_the_post(GUARD_POST_FILE);
    for shown in
        ["Shara's duty: 60", "Chance of Patrol", "Why this action", "Granan: Doze is running"]
    {
        window.expect(shown);
    }
    window.click("Play");
    window.watch_until(|window| !window.shows("Shara's duty: 60"));
    window.click("Pause");
    step_until(&mut window, "It began because norman made eye contact");
    window.expect("is interrupted");
    window.click("Happenings");
    window.expect("Shara starts Converse-Listen with Norman");
    window.click("Begin the scene again");
    window.expect("Tick 0");
}

#[test]
fn a_pattern_is_instantiated_adapted_and_saved_as_a_new_one() {
    let mut window = at_the_post(GUARD_POST_FILE);
    window.click("Pattern Guard");
    window.click("Cast someone in it");
    window.choose("Character", "Osric");
    window.expect("Guard needs it to be set");
    for (option, thing) in [("item", "ruby"), ("container", "counter"), ("seat", "armchair")] {
        window.choose(option, thing);
    }
    assert!(!window.shows("needs it to be set"));
    window.click("Save");
    window.expect("Osric as Guard");

    window.click("Adapt the role for this character alone");
    window.click("Behavior Rest");
    window.click("Delete");
    window.click("Edit its name, options and motives");
    window.fill("Motive 1", "zeal");
    window.fill("Option 2", "vault");
    window.click("Save");
    let cast = scene(&window).cast;
    let (part, role) = (cast.part(&"osric".into()).unwrap(), cast.roles.last().unwrap());
    assert_eq!((&part.role, part.options.get("vault")), (&role.name, Some(&"counter".into())));
    assert_eq!(
        (
            role.behaviors[1].goals[0].to_string(),
            role.behaviors[0].urges.contains_key(&"zeal".into())
        ),
        ("Check(vault)".into(), true)
    );
    assert!(cast.part(&"shara".into()).unwrap().role == "Guard" && !window.shows("with faults"));

    window.click("Save it as a pattern");
    window.fill("Name", "Sentry");
    window.click("Save");
    window.click("Pattern Sentry");
    window.click("Cast someone in it");
    window.click("Save");
    assert_eq!(
        scene(&window).cast.roles.last().unwrap().name,
        "Sentry",
        "the scene stands by itself"
    );
    window.expect("Intruder has faults");
    for _ in 0..6 {
        window.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(scene(&window), Scene::from_json(GUARD_POST_FILE).unwrap());
}

#[test]
fn a_role_is_made_in_forms_and_plays_at_once() {
    let mut window = at_the_post(GUARD_POST_FILE);
    window.click("New role");
    window.fill("Name", "Crier");
    window.click("Add a motive");
    window.fill("Motive 1", "pride");
    window.click("Save");

    window.click("New behavior");
    window.click("On a cue");
    window.fill("Phrase 1", "What is the news?");
    window.fill("Try a line", "whats teh nwes");
    window.expect("Matches");
    window.choose("Cue", "At regular times");
    type_number(&mut window, "Cue time", "20");
    window.choose("Add a goal", "Remark");
    window.fill("Goal 1 words", "Hear ye!");
    type_number(&mut window, "Effect on pride", "60");
    window.click("Save");

    window.click("New change of role");
    window.choose("Next role", "Travel");
    window.choose("Cue", "It finishes a behavior");
    window.click("Set destination");
    window.choose("Option destination", "Woods (room)");
    window.click("Save");

    window.click("Cast someone in it");
    window.choose("Character", "Mabel");
    window.click("Save");
    step_until(&mut window, "it is cued when another 20 has passed");
    window.expect("Hear ye!");
    step_until(&mut window, "To go to Woods: walk to ");
}

#[test]
fn a_fault_is_shown_where_it_stands_while_the_rest_plays() {
    let mut window = at_the_post(&GUARD_POST_FILE.replace("Rest(bed)", "Snooze(bed)").replacen(
        "\"seat\": \"bench\"",
        "\"seat\": \"sofa\"",
        1,
    ));
    window.expect("seat: there is no prop or character called sofa");
    window.expect("Shara: Patrol is running");
    window.click("Role Relief, with faults");
    window.expect("the library has no goal called Snooze");
    window.click("Behavior Doze");
    window.choose("Goal 1", "Rest");
    window.choose("Goal 1 seat", "bed");
    window.click("Save");
    window.expect("Granan: Doze is running");
    assert!(!window.shows("with faults"));
}

#[test]
fn an_outside_game_gets_a_cast_of_its_own_and_exports_it() {
    let library = include_str!("../../../examples/market/shop.library.json");
    let mut window = Window::on(|folder| {
        crate::program::put(
            &folder.join("shop.game.json"),
            include_str!("../../../examples/market/shop.game.json"),
        );
        crate::program::put(&folder.join("behaviors/shop.library.json"), library);
    });
    for control in ["Cast", "Make a cast", "New role"] {
        window.click(control);
    }
    window.fill("Name", "Keeper");
    window.click("Save");
    window.click("New behavior");
    window.choose("Add a goal", "KeepShop");
    window.click("Save");
    window.click("Cast someone in it");
    window.fill("Character", "ada");
    window.click("Save");
    window.click("Export the cast");
    window.click("Export");
    let text = fs::read_to_string(window.path("exports/shop.cast.json")).unwrap();
    assert_eq!(CastWithLibrary::from_json(&text).unwrap().casting.parts[0].actor, "ada");
    assert_eq!(playact::Cast::from_json(&text).unwrap().faults(), []);
}

#[test]
fn any_character_says_why_while_the_author_plays_another() {
    let mut window = at_the_post(GUARD_POST_FILE);
    window.click("Join in as a character");
    if window.shows("Start recording") {
        window.click("Start recording");
    }
    window.press(Key::Period);
    window.control("Ask why").scroll_to_me();
    window.harness.run_steps(8);
    window.pick("Ask why", "Granan");
    window.expect("Doze is running. It began because");
    window.expect("To rest on ");
}
