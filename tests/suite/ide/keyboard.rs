//! Walking with the keys: the tutorial's second lesson, and taking over.

use std::{path::PathBuf, rc::Rc};

use egui::{Event, Key, Modifiers};
use playact::internal::{
    library::script,
    project::files,
    sandbox::stage::{self, heist, mystery},
    trace::Trace,
};

use super::{
    tutorial::picture,
    window::{Window, actions},
};

impl Window {
    pub fn key(&mut self, key: Key, pressed: bool) {
        let event = Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.harness.input_mut().events.push(event);
    }

    /// For so many frames, or until the game is over.
    fn hold(&mut self, key: Key, frames: usize) {
        self.key(key, true);
        self.harness.run_steps(frames);
        self.key(key, false);
    }

    /// Along the walls, as far from the guards as can be.
    fn steal(&mut self, [out, across, back]: [Key; 3]) {
        self.hold(out, 11);
        self.hold(across, 30);
        self.hold(back, 12);
        self.settle();
        self.expect("Won at tick");
    }

    fn lesson_trace(&self, name: &str) -> PathBuf {
        self.scratch.path().join(format!("home/heist/traces/{name}.trace.jsonl"))
    }

    pub fn set_number(&mut self, field: &str, number: &str) {
        self.fill(field, number);
        self.press(Key::Enter);
    }
}

fn lesson() -> Window {
    let mut window = Window::start(Rc::new(tempfile::tempdir().unwrap()), None);
    window.harness.set_size([1440.0, 860.0].into());
    window.settle();
    window.choose("Help menu", "Teach with the keys");
    window.expect("Step 1 of 4");
    window.click("Start recording");
    window.expect("The arrow keys or WASD walk.");
    window
}

fn taught() -> Window {
    let mut window = lesson();
    window.steal([Key::ArrowUp, Key::ArrowRight, Key::ArrowDown]);
    for keys in [[Key::S, Key::D, Key::W], [Key::W, Key::ArrowRight, Key::S]] {
        window.expect("Step 2 of 4");
        window.click("New game");
        window.click("Start recording");
        window.steal(keys);
    }
    window.expect("Step 3 of 4");
    window.click("Annotate this game");
    window.click("Learn…");
    window.click("Learn");
    window.expect("Step 4 of 4");
    window.expect("Step Go to that thing.");
    window.expect("Step Reach any container.");
    window.click("Rehearse");
    window
}

#[test]
fn the_second_lesson_leads_to_a_thief_who_wins_from_another_start() {
    let mut window = taught();
    let first = files::load_trace(&window.lesson_trace("demonstration")).unwrap();
    assert_eq!(actions(&first), ["wren Up()", "wren Right()", "wren Down()"]);
    window.set_number("Starts at x", "4");
    window.set_number("Starts at y", "11");
    window.click("Run");
    window.expect("You have taught a behavior");
    window.harness.run_steps(4);
    window.press(Key::Space);
    window.click("Wren");
    picture(&mut window, "tutorial-heist");
    window.press(Key::Space);
    window.watch_until(|window| window.shows(" at tick "));
    window.expect("Won at tick");
}

#[test]
fn taking_over_with_the_keys_gives_a_correction() {
    let mut window = taught();
    window.click("Run");
    window.press(Key::T);
    window.hold(Key::ArrowLeft, 3);
    window.hold(Key::ArrowDown, 3);
    window.harness.run_steps(2);
    window.click("Hand back");
    window.expect("which demonstration-3 learns from");
    let correction = files::load_trace(&window.lesson_trace("demonstration-3-correction")).unwrap();
    assert!(correction.header.correction.is_some());
    assert!(actions(&correction).ends_with(&["wren Left()".into(), "wren Down()".into()]));
    assert!(correction.actions().all(|(_, shown)| shown.goals().any(|goal| goal.name == "Reach")));
    let library = files::load_library(
        &window.scratch.path().join("home/heist/behaviors/demonstration-3.library.json"),
    );
    assert!(script::text(&library.unwrap()).contains("GoToPlace("));
    window.press(Key::Space);
    window.watch_until(|window| window.shows(" at tick "));
    window.expect("Won at tick");
}

#[test]
fn a_game_in_which_she_is_caught_can_be_discarded() {
    let mut window = lesson();
    let chest = window.control("chest").rect();
    window.hold(Key::ArrowRight, 30);
    window.settle();
    window.expect("Lost at tick");
    assert_eq!(
        window.control("chest").rect(),
        chest,
        "a key that is still down does not move the picture"
    );
    assert!(window.lesson_trace("demonstration").exists());
    window.click("Discard and retry");
    window.expect("0 orders");
    assert!(!window.shows("Trace demonstration"));
}

fn cell_at_the_end(trace: &Trace, actor: &str) -> [i32; 2] {
    trace.entries.last().unwrap().tick.state.find(actor).unwrap().position.unwrap().cell()
}

#[test]
fn a_tap_is_one_step_and_the_latest_key_counts() {
    let mut window = lesson();
    let chest = window.control("chest").rect();
    window.hold(Key::ArrowRight, 0);
    window.harness.run_steps(4);
    window.key(Key::ArrowUp, true);
    window.harness.step();
    window.hold(Key::A, 4);
    window.harness.run_steps(12);
    window.key(Key::ArrowUp, false);
    window.harness.run_steps(2);
    assert_eq!(window.control("chest").rect(), chest, "the arrows do not move the picture too");
    window.click("Finish");
    let trace = files::load_trace(&window.lesson_trace("demonstration")).unwrap();
    assert_eq!(actions(&trace), ["wren Right()", "wren Up()", "wren Left()", "wren Up()"]);
    let spans = trace.spans();
    assert_eq!(
        trace.entries[spans[1].start].tick.state.find("wren").unwrap().position.unwrap().cell(),
        [3, 8]
    );
    assert!(spans[3].end < trace.entries.len(), "the release is recorded");
    assert_eq!(cell_at_the_end(&trace, "wren"), [1, 1]);
}

#[test]
fn letters_that_are_typed_in_a_line_do_not_walk() {
    let mut window = lesson();
    window.click("Line");
    window.hold(Key::D, 3);
    window.settle();
    window.expect("0 orders");
}

#[test]
fn a_project_whose_game_file_lacks_the_keys_can_add_them() {
    let mut window = Window::on(|folder| {
        let mut game = stage::game();
        game.actions.retain(|action| !stage::is_key(&action.name));
        game.controls = Default::default();
        crate::program::put(&folder.join("stage.game.json"), game.to_json());
        crate::program::put(&folder.join("scenes/heist.scene.json"), heist::SCENE_FILE);
    });
    window.click("Demonstrate");
    window.click("Start recording");
    assert!(!window.shows("WASD walk."));
    window.click("Add the keys");
    window.hold(Key::W, 1);
    window.settle();
    window.expect("1 order");
    assert_eq!(files::load_game(&window.path("stage.game.json")).unwrap(), stage::game());
}

#[test]
fn keys_in_a_correction_leave_what_clicks_taught() {
    let mut window = Window::on(|folder| {
        for (path, text) in mystery::sample_files().unwrap() {
            crate::program::put(&folder.join(path), text);
        }
    });
    window.click("Rehearse");
    window.click("Run");
    window.press(Key::T);
    window.hold(Key::ArrowLeft, 2);
    window.key(Key::ArrowUp, true);
    window.harness.run_steps(2);
    window.click("Hand back");
    window.expect("which mystery learns from");
    let library = files::load_library(&window.path("behaviors/mystery.library.json")).unwrap();
    let mut stage = stage::Stage::new(&mystery::scene().unwrap()).unwrap();
    let story = crate::stage::mystery::pursue(&mut stage, &library, "edmund", "Greet(finch)");
    assert_eq!(story, ["Edmund, to Finch: “Good evening, Finch.”", "Edmund (bow)"]);
}
