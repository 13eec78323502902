//! Scoring and practising a game that asks for levels, and asking what to show.

mod garden;

use std::thread::{self, JoinHandle};

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;
use playact::internal::{library::script, project::files};
use serde_json::{Value as Json, json};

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

/// The sample's Scores, with one small map, and `passive` and `worker-rush` ticked.
fn against_worker_rush() -> Window {
    let mut window = Window::on_sample();
    window.click("Scores");
    for name in ["orchard-10", "crossing-12", "plains-16", "light-rush", "turtle"] {
        window.click(name);
    }
    window
}

impl Window {
    /// Presses a button, and starts the game that the window then waits for.
    fn start_garden(&mut self, button: &str, most: usize) -> JoinHandle<Vec<Json>> {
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

    fn practise_garden(&mut self, faithfulness: &str) {
        self.set_number("Games", "120");
        self.set_number("Faithfulness", faithfulness);
        self.play_garden("Practise");
    }

    fn sings(&self) -> bool {
        let library = files::load_library(&self.path(LIBRARY)).unwrap();
        script::text(&library.for_shipping()).contains("Sing(")
    }
}

#[test]
fn a_change_is_found_traced_accepted_and_undone() {
    let mut window = in_garden("Results");
    window.set_number("Level count", "6");
    window.play_garden("Play the levels");
    window.expect("Score 1.5");

    window.click("Practice");
    window.practise_garden("0");
    window.expect("Practice found 1 change in ");
    window.expect("Plot of the score");
    window.expect("Before: Sing()");
    window.expect(" fresh levels, and contradicts ");
    picture(&mut window, "practice");
    assert!(window.sings(), "nothing changes until it is accepted");
    window.click("Annotate");
    window.click("Action 3:*");
    window.expect("Time 3");
    window.click("Scores");
    window.click("Contradicts garden at 1, where ann was given Sing()");
    window.expect("Time 1");

    window.click("Scores");
    window.click("Accept change 1");
    window.expect("Change 1 is accepted");
    assert!(!window.sings());
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(window.sings());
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
    window.practise_garden("1");
    window.expect("Nothing was better beyond chance");
    assert!(!window.shows("Accept"));
    assert_eq!(std::fs::read(window.path(LIBRARY)).unwrap(), before);
}

#[test]
fn cancelling_keeps_the_best_so_far_and_no_pin_is_broken() {
    let mut window = in_garden("Practice");
    window.set_number("Faithfulness", "0");
    window.start_garden("Practise", 60).join().unwrap();
    window.harness.run_steps(2);
    window.click("Cancel Practising garden");
    window.expect("Stopped after 60 games, with 1 change as the best so far");
    window.expect("Not yet checked on fresh levels");

    window.click("Annotate");
    window.click("Action 1:*");
    window.click("Pins");
    window.click("Pin this moment");
    window.fill("Pin name", "sing first");
    window.click("Pin");
    window.click("Scores");
    window.click("Accept change 1");
    window.expect("would break the pin sing-first");
    assert!(window.sings());
    window.practise_garden("0");
    window.expect("Nothing was better beyond chance");
}

#[test]
fn a_change_is_not_accepted_into_a_library_that_has_changed_since() {
    let mut window = in_garden("Practice");
    window.practise_garden("0");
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
    window.watch_until(|window| window.shows("Time 3") && window.shows(": Pick "));
    window.click("Back");

    window.click("Practice");
    window.play_garden("Find what to show");
    window.click("Open the moment");
    window.expect("fits your demonstrations as well");
    window.control("Moment of the level");
    picture(&mut window, "practice-recording");
}

#[test]
fn an_outside_game_is_taken_over_before_it_is_told_what_to_do_at_the_moment() {
    let mut window = in_garden("Practice");
    window.play_garden("Find what to show");
    let words = window.words();
    let found = words.iter().find_map(|it| it.strip_prefix("At time ")?.split_once(" of level "));
    let (time, rest) = found.unwrap_or_else(|| panic!("{words:#?}"));
    let (time, level): (usize, u64) = (time.parse().unwrap(), rest[..1].parse().unwrap());
    window.click("Open the moment");
    let game = window.start_garden("Take over here", usize::MAX);
    window.wait_for("Paused: ");
    window.expect("fits your demonstrations as well");
    assert_eq!(window.gauge("Time"), time as f64);

    window.click("Take over");
    window.click("Sing");
    window.click("Step");
    window.click("Hand back");
    window.press(Key::Space);
    while !game.is_finished() {
        window.harness.step();
    }
    let answers = game.join().unwrap();
    assert_eq!(answers[0]["level"], level);
    // The level and the start come first, and time begins at 1.
    assert_eq!(answers[time + 1]["actions"], json!([{"actor": "ann", "name": "Sing", "args": {}}]));
    assert_eq!(answers.last().unwrap()["done"], true);
    let correction = window.trace("traces/garden-correction.trace.jsonl");
    let (entry, shown) = correction.actions().last().unwrap();
    assert_eq!((correction.entries[entry].tick.time, &*shown.action.name), (time as f64, "Sing"));

    window.settle();
    window.click("Restart");
    window.expect("Waiting for your game on ");
}

#[test]
fn the_moment_that_is_worth_showing_is_opened_and_taken_over() {
    let mut window = against_worker_rush();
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

#[test]
fn the_rts_is_practised_on_its_grid() {
    let mut window = against_worker_rush();
    window.click("Practice");
    window.set_number("Games", "40");
    window.click("Practise");
    window.expect("Plot of the score");
    assert!(window.shows("Practice found") || window.shows("Nothing was better beyond chance"));
    assert!(!window.shows("gave no score"));
}
