//! Scoring and practising a game that asks for levels, and asking what to show.

mod garden;

use std::thread::{self, JoinHandle};

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use playact::internal::{library::script, project::files};

use super::{tutorial::picture, window::Window};

const LIBRARY: &str = "behaviors/garden.library.json";
const WAITING: &str = "Waiting for your game to ask for levels on ";

/// Scores, with a library learned and a free port chosen.
fn in_garden(page: &str) -> Window {
    let mut window = Window::on(garden::write);
    window.click("Learn…");
    window.click("Learn");
    window.click("Scores");
    window.click("Change in Rehearse");
    window.set_number("Port", "0");
    window.click("Scores");
    window.click(page);
    window
}

impl Window {
    /// Presses a button, and starts the game that the window then waits for.
    fn start_garden(&mut self, button: &str, most: usize) -> JoinHandle<()> {
        self.control(button).click();
        self.harness.run_steps(3);
        self.expect(WAITING);
        let address = self.words().iter().find_map(|it| Some(it.strip_prefix(WAITING)?.to_owned()));
        thread::spawn(move || garden::play(&address.unwrap(), most))
    }

    fn play_garden(&mut self, button: &str) {
        let game = self.start_garden(button, usize::MAX);
        self.settle();
        game.join().unwrap();
    }

    fn practise_garden(&mut self, faithfulness: Key) {
        self.set_number("Games", "120");
        self.control("Faithfulness").focus();
        for _ in 0..10 {
            self.press(faithfulness);
        }
        self.play_garden("Practise");
    }

    fn waters(&self) -> bool {
        let library = files::load_library(&self.path(LIBRARY)).unwrap();
        script::text(&library.for_shipping()).contains("Water(")
    }
}

#[test]
fn a_change_is_found_traced_accepted_and_undone() {
    let mut window = in_garden("Results");
    window.set_number("Level count", "6");
    window.play_garden("Play the levels");
    window.expect("Score 1.5");

    window.click("Practice");
    window.practise_garden(Key::ArrowLeft);
    window.expect("Practice found 1 change in ");
    window.expect("Plot of the score");
    window.expect("Before: Water(crop)");
    window.expect(" fresh levels, and contradicts ");
    picture(&mut window, "practice");
    assert!(window.waters(), "nothing changes until it is accepted");
    window.click("Contradicts garden at 3, where ann was given Water(*");
    window.expect("Time 3");

    window.click("Scores");
    window.click("Accept change 1");
    window.expect("Change 1 is accepted");
    assert!(!window.waters());
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(window.waters());
    window.click("Accept change 1");

    window.click("Results");
    window.expect("garden has changed since these games");
    window.play_garden("Play the levels");
    window.expect("Since the last rehearsal, +1.5, more than chance");
}

#[test]
fn at_full_faithfulness_nothing_is_better_and_nothing_changes() {
    let mut window = in_garden("Practice");
    let before = std::fs::read(window.path(LIBRARY)).unwrap();
    window.practise_garden(Key::ArrowRight);
    window.expect("Nothing was better beyond chance");
    assert!(!window.shows("Accept"));
    assert_eq!(std::fs::read(window.path(LIBRARY)).unwrap(), before);
}

#[test]
fn cancelling_keeps_the_best_so_far_and_a_later_pin_is_not_broken() {
    let mut window = in_garden("Practice");
    window.control("Faithfulness").focus();
    for _ in 0..10 {
        window.press(Key::ArrowLeft);
    }
    window.start_garden("Practise", 60).join().unwrap();
    window.harness.run_steps(2);
    window.click("Cancel Practising garden");
    window.expect("Stopped after 60 games, with 1 change as the best so far");
    window.expect("Not yet checked on fresh levels");

    window.click("Annotate");
    window.click("Action 1:*");
    window.click("Pins");
    window.click("Pin this moment");
    window.fill("Pin name", "water first");
    window.click("Pin");
    window.click("Scores");
    window.click("Accept change 1");
    window.expect("would break the pin water-first");
    assert!(window.waters());
}

#[test]
fn a_change_is_not_accepted_into_a_library_that_has_changed_since() {
    let mut window = in_garden("Practice");
    window.practise_garden(Key::ArrowLeft);
    let mut library = files::load_library(&window.path(LIBRARY)).unwrap();
    library.behaviors[0].patience = Some(7.0);
    std::fs::write(window.path(LIBRARY), library.to_json()).unwrap();
    window.wait_for("garden has changed since. Undo that, or practise again.");
    assert!(window.control("Accept change 1").accesskit_node().is_disabled());
}

#[test]
fn an_outside_games_worst_level_and_open_question_are_shown_as_recordings() {
    let mut window = in_garden("Results");
    window.set_number("Level count", "3");
    window.play_garden("Play the levels");
    window.click("Watch the worst level");
    window.expect("Level 0");
    window.watch_until(|window| window.shows("Time 4") && window.shows(": Pick "));
    window.click("Back");

    window.click("Practice");
    window.play_garden("Find what to show");
    window.expect("Demonstrate a moment like it");
    window.click("Open the moment");
    window.expect("fits your demonstrations as well");
    window.control("Moment of the level");
    picture(&mut window, "practice-recording");
}

#[test]
fn the_moment_that_is_worth_showing_is_opened_and_taken_over() {
    let mut window = Window::on_sample();
    window.click("Scores");
    for name in ["orchard-10", "crossing-12", "plains-16", "light-rush", "turtle"] {
        window.click(name);
    }
    window.click("Practice");
    window.expect("It plays on the grid's maps, against worker-rush.");
    window.click("Find what to show");
    let words = window.words();
    let time = words.iter().find_map(|it| it.strip_prefix("At time ")?.split(' ').next());
    let cycle = format!("Cycle {}", time.unwrap_or_else(|| panic!("{words:#?}")));
    picture(&mut window, "practice-question");
    window.click("Open the moment");
    window.watch_until(|window| window.shows("Paused: "));
    window.expect("fits your demonstrations as well");
    assert!(window.words().contains(&cycle), "{cycle} is not in {:#?}", window.words());
    picture(&mut window, "practice-moment");
    window.click("Take over");
    window.control("Hand back");
}
