//! The RTS's grid of maps by opponents, and the levels of the stage.

use egui::{Key, Modifiers};

use super::{stage::on_mystery, tutorial::picture, window::Window};

const SCORES: &str = "rehearsals/light-rush.scores.json";

impl Window {
    /// Plays the grid on these of the usual maps, against the passive script alone.
    pub fn rehearse_against_passive(&mut self, maps: &[&str]) {
        self.click("Scores");
        let usual = [
            "meadow-8",
            "orchard-10",
            "crossing-12",
            "plains-16",
            "worker-rush",
            "light-rush",
            "turtle",
        ];
        for name in usual.into_iter().filter(|name| !maps.contains(name)) {
            self.click(name);
        }
        self.click("Play the grid");
    }
}

#[test]
fn a_grid_is_played_remembered_and_watched() {
    let mut window = Window::on_sample();
    window.rehearse_against_passive(&["meadow-8"]);
    window.expect("2 won, 0 drawn, 0 lost. The 95% interval is 0.");
    window.expect("Never ran: Train(\"Worker\") in WinGame");

    window.click("worker-rush");
    window.expect("meadow-8 against worker-rush: not played");
    window.click("Play the grid");
    window.expect("Since the last rehearsal, every game ended as before");
    let mut window = window.restart();
    window.click("Scores");
    window.expect("meadow-8 against worker-rush: 0.00");
    window.expect("Score 0.50");

    window.right_click("meadow-8 against worker-rush*");
    let offer = window
        .words()
        .into_iter()
        .find(|words| words.starts_with("Watch as player 1, seed 0: lost at "))
        .unwrap();
    window.click(&offer);
    window.choose("Speed", "16×");
    let ending = format!("Lost at cycle {}", offer.rsplit(' ').next().unwrap());
    window.watch_until(|window| window.shows(&ending));
}

#[test]
fn what_never_ran_leads_to_its_step() {
    let mut window = Window::on_sample();
    window.click("Scores");
    for it in ["orchard-10", "crossing-12", "plains-16", "passive", "light-rush", "turtle"] {
        window.click(it);
    }
    window.click("Play the grid");
    window.click("Never ran: KillUnit(nearest*");
    window.expect("Taught by");
    assert!(!window.shows("Never ran"));
}

#[test]
fn a_rehearsal_that_is_stopped_leaves_nothing_and_a_choice_is_undone() {
    let mut window = Window::on_sample();
    window.click("Scores");
    window.fill("Seeds", "100");
    window.press(Key::Enter);
    window.expect("3200 games of light-rush");
    window.control("Play the grid").click();
    window.harness.run_steps(3);
    window.click("Stop rehearsing");
    assert!(!window.path(SCORES).exists());
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.expect("32 games of light-rush");
}

#[test]
fn damaged_files_and_missing_maps_are_named() {
    let mut window = Window::on(|folder| {
        super::sample::unpack(folder).unwrap();
        std::fs::create_dir(folder.join("rehearsals")).unwrap();
        std::fs::write(folder.join(SCORES), "{\"format\": \"playact-scores/1\", \"games\": [")
            .unwrap();
        let grid = r#"{"format": "playact-grid/1", "maps": ["moon", "meadow-8"], "opponents": ["passive"], "seeds": 1}"#;
        std::fs::write(folder.join("rehearsals/grid.json"), grid).unwrap();
    });
    window.click("Scores");
    window.expect("light-rush.scores.json: line 1");
    window.click("Play the grid");
    window.expect("he map moon is no longer in the project");
    window.click("moon (missing)");
    window.click("Play the grid");
    window.expect("Score 1.00");
}

#[test]
fn the_levels_of_a_scene_are_played_remembered_and_watched() {
    let mut window = on_mystery("Rehearse");
    window.pick("Play as", "Edmund");
    window.choose("Part of Edmund", "Goal: Greet");
    window.click("Scores");
    window.expect("The library plays edmund in mystery, pursuing Greet(");
    window.fill("Level count", "3");
    window.press(Key::Enter);
    window.click("Play the levels");
    window.expect("The mean of 3 levels. The 95% interval is ");
    window.expect("Never ran: PlayPart");
    window.click("Play the levels");
    window.expect("Since the last rehearsal, every level ended as before");
    picture(&mut window, "scores-levels");

    // The set-up is forgotten, and the scores still know their character.
    let mut window = window.restart();
    window.click("Scores");
    window.expect("3 levels of mystery");
    window.click("Level 1: *");
    window.expect("goes on from the paused moment at tick 37");
    assert_eq!(window.control("Play as").value().as_deref(), Some("Edmund"));
    window.watch_until(|window| window.shows("Greet "));
}
