//! An RTS plan with a rally point, made with no condition or id typed.

use egui::{Key, Modifiers, PointerButton, vec2};
use playact::internal::project::files;

use super::{tutorial::screens, window::Window};

impl Window {
    fn click_cell(&mut self, button: PointerButton, [x, y]: [u8; 2]) {
        self.gesture(button, self.meadow_cell(x, y), self.meadow_cell(x, y));
    }

    /// Lets time run until the game pauses by itself, or ends.
    fn let_it_run(&mut self) {
        self.press(Key::Space);
        self.watch_until(|window| window.shows("Paused.") || window.shows("Won at cycle"));
    }
}

/// Three archers walk to much the same spot, and attack together once the last has arrived.
fn demonstrate() -> Window {
    let mut window = Window::on_empty_project();
    for control in ["Start recording", "Pause when an action ends", "16×", "Worker 5"] {
        window.click(control);
    }
    window.press(Key::B);
    window.click_cell(PointerButton::Primary, [3, 1]);
    window.let_it_run();
    window.right_click("Resource 1");
    window.click("Barracks 7");
    window.press(Key::R);
    window.let_it_run();
    for (archer, spot) in [(8, [2, 4]), (9, [3, 4]), (10, [2, 5])] {
        if archer < 10 {
            window.click("Barracks 7");
            window.press(Key::R);
        }
        window.click(&format!("Ranged {archer}"));
        window.click_cell(PointerButton::Secondary, [7, 0]);
        window.press_with(Modifiers::COMMAND, Key::Z);
        window.click(&format!("Ranged {archer}"));
        window.click_cell(PointerButton::Secondary, spot);
        window.let_it_run();
        if archer < 10 {
            window.let_it_run();
        }
    }
    window.gesture(PointerButton::Primary, window.meadow_cell(1, 3), window.meadow_cell(4, 6));
    for enemy in ["Worker 6", "Base 4"] {
        window.right_click(enemy);
        window.let_it_run();
    }
    window.settle();
    window.click("Annotate this game");
    window
}

fn run_elsewhere(window: &mut Window) {
    for control in ["Rehearse", "Set-up", "Map", "ridge-16", "Run", "Speed", "16×"] {
        window.click(control);
    }
}

#[test]
fn archers_gather_at_a_named_place_and_attack_from_there_on_another_map() {
    let mut window = demonstrate();
    window.click("Learn…");
    window.click("Learn");
    window.click("“a free spot 3 steps in front of our nearest Base”");
    assert!(!window.shows("Alternative the game's"), "a number is no place");
    window.fill("Name of the place", "the rally point");
    window.press(Key::Enter);
    window.expect("A part of “move to the rally point”");
    assert!(!window.shows("has been edited"));
    let flag = window.control("Drag the place").rect();
    window.gesture(PointerButton::Primary, flag.center(), flag.center() + vec2(flag.width(), 0.0));
    window.expect("set the place of “move to ");

    window.choose("“kills”", "Change the guard…");
    window.click("Alternative we have at least 3 Ranged units*");
    window.fill("Name of the group", "archer");
    window.press(Key::Enter);
    let at_the_point = "Add “at the rally point” to Condition 1 where";
    window.reveal(at_the_point);
    window.click(at_the_point);
    screens(&mut window, "rally");
    window.click("Apply");
    window.expect("each Barracks works toward one more archer");
    window.expect("Whenever there are at least 3 archers that are within 3 steps of the rally point, each archer kills");
    let library = files::load_library(&window.path("behaviors/demonstration.library.json"));
    assert_eq!(library.unwrap().names().len(), 2);

    // The archers leave the rally point for their first target, and then the guard holds no more.
    run_elsewhere(&mut window);
    window.watch_until(|window| {
        window.shows(": Attack Worker") && !window.shows("Kill Worker 12: running")
    });
    window.press(Key::Space);
    window.click("Ranged 14");
    window
        .expect("only if there are at least 3 archers that are within 3 steps of the rally point");

    window.click("Behaviors");
    window.choose("“kills”", "Change the guard…");
    for (menu, items) in [
        ("Add to Condition", &[][..]),
        ("Condition joint", &["One is enough"]),
        ("Condition 2 subject", &["something worked out", "whether there ever was"]),
        ("Condition 2 subject 1 word", &["Attack"]),
    ] {
        window.reveal(menu);
        for control in [&menu].into_iter().chain(items) {
            window.click(control);
        }
    }
    window.click("Apply");
    window.expect("of the rally point or the team has attacked, each archer kills");
    run_elsewhere(&mut window);
    window.watch_until(|window| window.shows("Won at cycle"));
    screens(&mut window, "rally-run");
    let starts = |action: &str| -> Vec<f64> {
        let bars = window
            .words()
            .into_iter()
            .filter(|it| it.starts_with("Ranged ") && it.contains(action));
        bars.filter_map(|it| it.split_once(", from ")?.1.split(',').next()?.parse().ok()).collect()
    };
    let (moves, attacks) = (starts(": Move to "), starts(": Attack "));
    assert!(moves.len() == 3 && attacks.len() >= 3, "{moves:?} {attacks:?}");
    assert!(attacks.iter().all(|attack| moves.iter().all(|start| start < attack)));
}
