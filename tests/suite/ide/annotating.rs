//! Goals on actions: suggestions, undo, and the relations between intervals.

use egui::{Key, Modifiers};
use playact::internal::trace::{Link, Status};

use super::window::{SAMPLE_TRACE, Window, goals, unannotated_sample};

fn annotations(window: &Window, status: Status) -> Vec<Vec<String>> {
    goals(&window.trace(SAMPLE_TRACE), status)
}

fn any_has(window: &Window, status: Status, start: &str) -> bool {
    annotations(window, status).concat().iter().any(|goal| goal.starts_with(start))
}

#[test]
fn suggestions_never_overwrite_and_a_rejected_one_does_not_return() {
    let mut window = Window::on(unannotated_sample);
    window.click("Add DefendBase");
    let authored = annotations(&window, Status::Authored);
    assert_eq!(authored[0], ["DefendBase()"]);

    window.click("Suggest");
    assert!(any_has(&window, Status::Suggested, "WinGame"));
    window.click("Reject Win the game");
    window.click("Suggest");
    assert!(
        !any_has(&window, Status::Suggested, "WinGame")
            && any_has(&window, Status::Rejected, "WinGame")
    );
    assert_eq!(annotations(&window, Status::Authored), authored);

    let suggested = annotations(&window, Status::Suggested);
    window.click("Accept all");
    let both: Vec<_> =
        authored.iter().zip(&suggested).map(|(old, new)| [&old[..], new].concat()).collect();
    assert_eq!(annotations(&window, Status::Authored), both);
}

#[test]
fn a_suggestion_can_be_changed_into_another_goal() {
    let mut window = Window::on(unannotated_sample);
    window.click("Suggest");
    let served = annotations(&window, Status::Suggested)
        .iter()
        .filter(|it| it.contains(&"WinGame()".into()))
        .count();
    window.click("Change Win the game");
    window.choose("Goal", "DefendBase");
    window.click(&format!("Change for {served} actions"));
    assert_eq!(annotations(&window, Status::Authored).concat(), vec!["DefendBase()"; served]);
    assert_eq!(annotations(&window, Status::Rejected).concat(), vec!["WinGame()"; served]);
}

#[test]
fn each_gesture_is_one_undo_step_and_is_saved_at_once() {
    let mut window = Window::on(unannotated_sample);
    let served = |window: &Window| {
        annotations(window, Status::Authored)[..4].iter().map(Vec::len).collect::<Vec<_>>()
    };
    window.click_with(Modifiers::COMMAND, "Action 3:*");
    window.click("Add DefendBase");
    assert_eq!(served(&window), [1, 0, 1, 0]);
    window.press(Key::ArrowUp);
    window.press_with(Modifiers::SHIFT, Key::ArrowDown);
    window.click("Add WinGame");
    assert_eq!(served(&window), [1, 1, 2, 0]);
    window.click("Remove Defend the base here");
    assert_eq!(served(&window), [1, 1, 1, 0]);

    window.press_with(Modifiers::COMMAND, Key::Z);
    window.click("Undo");
    assert_eq!(served(&window), [1, 0, 1, 0]);
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(served(&window), [1, 1, 2, 0]);
}

#[test]
fn a_relation_can_be_overruled_and_given_back() {
    let mut window = Window::on(unannotated_sample);
    window.click("Add DefendBase");
    window.press_with(Modifiers::COMMAND, Key::A);
    window.click("Add WinGame");
    window.click("Behaviors");
    window.click("Intervals");
    let link = |window: &Window| window.control("Link of Defend the base").value().unwrap();
    assert_eq!(link(&window), "its subgoal");

    window.choose("Link of Defend the base", "in parallel");
    let overrides = window.trace(SAMPLE_TRACE).header.overrides;
    assert_eq!(overrides.iter().map(|it| it.link).collect::<Vec<_>>(), [Link::Parallel]);
    assert_eq!(link(&window), "in parallel (set)");
    window.choose("Link of Defend the base", "as demonstrated");
    assert_eq!(link(&window), "its subgoal");
    assert_eq!(window.trace(SAMPLE_TRACE).header.overrides, []);
}

#[test]
fn an_action_leads_to_the_step_that_it_taught() {
    let mut window = Window::on_sample();
    let index = window
        .trace(SAMPLE_TRACE)
        .actions()
        .position(|(_, shown)| shown.action.name == "Harvest")
        .unwrap();
    window.click(&format!("Action {}:*", index + 1));
    window.click("Taught Harvest the nearest Resource");
    window.expect("Taught by");
    window.expect("light-rush-canyon, at time");
}
