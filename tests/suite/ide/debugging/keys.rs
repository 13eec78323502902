//! Why, for an actor that is played with keys.

use egui::Shape;
use serde_json::json;

use super::{connected::listen, farm::Farm};
use crate::ide::{
    keys::games::{field_state, learned_vault, vault_state, write_field},
    window::Window,
};

fn run(window: &mut Window, goal: &str, actor: &str) -> Farm {
    window.click("Rehearse");
    listen(window, "Run");
    let mut game = Farm::connect(window, &[]);
    game.ask(window, &json!({"start": {"goal": goal, "actors": [actor]}}));
    game
}

/// How many lines or polygons of so many points are painted.
fn paths(window: &Window, points: usize, closed: bool) -> usize {
    let shapes = window.harness.output().shapes.iter().map(|clipped| &clipped.shape);
    shapes.filter(|it| matches!(it, Shape::Path(path) if path.points.len() == points && path.closed == closed)).count()
}

#[test]
fn a_walk_shows_its_order_its_path_and_its_key() {
    let mut window = learned_vault();
    let mut game = run(&mut window, "Rob()", "hero");
    game.ask(&mut window, &json!({"time": 0, "state": vault_state([1, 4], [7, 4], [0, 0], false)}));
    let before = paths(&window, 7, false);
    window.click("hero");
    for it in ["Go to gem to grab", "A path of 6 to (7, 4)", "Keys: Right", "Taught in "] {
        window.expect(it);
    }
    assert_eq!(
        paths(&window, 7, false) - before,
        2,
        "on the board, and beside the teaching moment"
    );
}

#[test]
fn steering_shows_each_pull_as_it_is_now() {
    let script =
        "behavior Survive()\n  repeat Steer(4 * avoid(any fox) - 0.5 * toward(any burrow))";
    let mut window = Window::on(|folder| write_field(folder, script));
    let mut game = run(&mut window, "Survive()", "hare");
    game.ask(&mut window, &json!({"time": 0, "state": field_state(2.0)}));
    let before = paths(&window, 3, true);
    window.click("hare");
    for words in [
        "Away from each fox (×4) pulls (-2, 0)",
        "Away from any burrow (×0.5) pulls (0, -0.5)",
        "In all: (-2, -0.5)",
        "Keys: Left",
    ] {
        window.expect(words);
    }
    assert_eq!(
        paths(&window, 3, true) - before,
        3,
        "an arrow for each pull, and one for their sum"
    );
    game.ask(&mut window, &json!({"time": 1, "state": field_state(-1.0)}));
    for words in ["Away from each fox (×4) pulls (4, 0)", "Keys: Right"] {
        window.expect(words);
    }
}

#[test]
fn reflexes_show_their_sums_on_every_channel() {
    let script = "behavior Survive()
  repeat if strongest(0.1 * actor.fear + 0.25): Freeze()
  repeat if strongest(2 * actor.fear - distance(actor, any fox) - 0.5): Thump()
  repeat Left()";
    let mut window = Window::on(|folder| write_field(folder, script));
    let mut game = run(&mut window, "Survive()", "hare");
    for time in 0..3 {
        game.ask(
            &mut window,
            &json!({"time": time, "state": field_state(2.0), "ended": [{"actor": "hare"}]}),
        );
    }
    window.click("hare");
    for words in [
        "Left and Thump",
        "Twice the actor's fear was 6",
        "Minus the distance from the actor to any fox was -2",
        "The sum was 3.5",
    ] {
        window.expect(words);
    }
    window.click("Press Freeze: another rule has a stronger urge");
    window.expect("A rule below it had a stronger urge");
    assert!(!window.shows("and not"), "a rule is shown as the script has it");
    window.expect("hare: Left, from 0");
    assert!(!window.shows("hare: Left, from 1"), "a key that is given again is one bar");
}
