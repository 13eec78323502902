use egui::Key;
use playact::internal::{
    game::Tick,
    project::files,
    trace::{Entry, Status},
};
use serde_json::json;

use super::games::{FIRST, field_state, learned_vault, write_field, write_vault};
use crate::{
    ide::window::{Window, actions, goals},
    program::put,
};

/// The bars on an actor's lanes.
fn bars(window: &Window, actor: &str) -> Vec<String> {
    window
        .words()
        .iter()
        .filter_map(|words| Some(words.strip_prefix(actor)?.strip_prefix(": ")?.into()))
        .collect()
}

#[test]
fn walking_is_shown_as_orders_with_the_raw_keys_a_click_away() {
    let mut window = Window::on(write_vault);
    assert_eq!(bars(&window, "hero"), ["Go to gem to grab, from 0", "Go to exit, from 6"]);
    window.click("hero: Go to exit*");
    window.click("Raw keys");
    assert_eq!(bars(&window, "hero").len(), 11);
    window.expect("5 actions selected");
    window.click("hero: Right, from 1");
    window.press(Key::K);
    window.expect("Action 1: hero, Go to gem to grab");
    window.expect("1 action selected");
}

#[test]
fn a_long_trace_is_lifted_and_annotated_in_jobs() {
    let mut window = Window::on(|folder| {
        write_vault(folder);
        let mut trace = files::load_trace(&folder.join(FIRST)).unwrap();
        let last = trace.entries.last().unwrap().tick.state.clone();
        trace.entries.extend(
            (12..3000)
                .map(|time| Entry { tick: Tick::new(time, last.clone()), ..Entry::default() }),
        );
        assert!(trace.is_long());
        put(&folder.join(FIRST), trace.to_jsonl());
    });
    window.click("Action 1: hero, Go to gem to grab");
    window.press(Key::Num2);
    assert_eq!(goals(&window.trace(FIRST), Status::Authored)[..6], [["Rob()", "Take(gem)"]; 6]);
    window.click("Raw keys");
    window.expect("11 of 11 annotated");
}

#[test]
fn an_orders_goals_are_stored_on_its_keys() {
    let mut window = Window::on(write_vault);
    window.click("hero: Go to gem to grab*");
    window.press(Key::Num2);
    window.expect("Gave “Take gem” to 1 action");
    let stored = goals(&window.trace(FIRST), Status::Authored);
    assert_eq!(stored[..6], [["Rob()", "Take(gem)"]; 6]);
    assert_eq!(stored[6..], [["Rob()"]; 5]);
    window.expect("earned: Go to that thing to grab.");
    window.click("Take gem, from 0");
    window.press(Key::Delete);
    assert_eq!(goals(&window.trace(FIRST), Status::Authored), [["Rob()"]; 11]);
}

#[test]
fn dropping_an_order_drops_its_keys_and_is_undone() {
    let mut window = Window::on(write_vault);
    let before = window.trace(FIRST);
    window.click("hero: Go to exit*");
    window.press(Key::Delete);
    assert_eq!(actions(&window.trace(FIRST)), actions(&before)[..6]);
    assert_eq!(bars(&window, "hero"), ["Go to gem to grab, from 0"]);
    window.click("Undo");
    assert_eq!(window.trace(FIRST), before);
}

#[test]
fn a_key_that_is_pressed_in_each_frame_is_one_bar_on_its_channels_lane() {
    const TRACE: &str = "traces/run.trace.jsonl";
    let mut window = Window::on(|folder| {
        write_field(folder, "behavior Survive()\n  repeat Left()");
        let frames: [&[&str]; 7] = [
            &["Left"],
            &["Left", "Thump"],
            &["Left", "Thump"],
            &["Right", "Thump"],
            &["Right"],
            &["Thump"],
            &[],
        ];
        let entries = frames.iter().enumerate().map(|(time, keys)| {
            let actions = Vec::from_iter(keys.iter().map(|key| json!({"actor": "hare", "name": key})));
            json!({"time": time, "state": field_state(2.0), "ended": [{"actor": "hare"}], "actions": actions})
        });
        let lines =
            [json!({"format": "playact-trace/1", "game": "field"})].into_iter().chain(entries);
        put(&folder.join(TRACE), lines.map(|line| format!("{line}\n")).collect::<String>());
    });
    assert_eq!(
        bars(&window, "hare"),
        ["Left, from 0", "Right, from 3", "Thump, from 1", "Thump, from 5"]
    );
    let [left, thump] =
        ["hare: Left, from 0", "hare: Thump, from 1"].map(|name| window.control(name).rect());
    assert!(left.bottom() <= thump.top());
    assert!((left.width() - thump.width()).abs() < 1.0, "each lasts three frames");
    window.click("hare: Thump, from 1");
    window.press(Key::Num1);
    let annotated = window
        .trace(TRACE)
        .actions()
        .filter(|(_, it)| it.goals().count() == 1)
        .map(|it| it.0)
        .collect::<Vec<_>>();
    assert_eq!(annotated, [1, 2, 3]);
}

#[test]
fn a_learned_order_leads_to_its_source_and_has_alternatives() {
    let mut window = learned_vault();
    assert!(!window.shows("warning"), "{:#?}", window.words());
    window.click("Hierarchy");
    window.click("Node Go to any exit.");
    window.expect("hero: Go to exit");
    window.expect("first, at time 6");
    window.click("Change the thing*");
    window.expect("Alternative ");
    window.click("Cancel");
    window.click("Show in the trace");
    window.expect("Taught Go to any exit");
}

#[test]
fn an_order_or_a_key_is_pinned() {
    let mut window = learned_vault();
    window.click("Annotate");
    window.click("hero: Go to exit*");
    window.press(Key::P);
    assert_eq!(window.control("Expected action").value().as_deref(), Some("GoTo"));
    window.click("Pin");
    window.press(Key::K);
    window.click("Action 5: hero, Down");
    window.press(Key::P);
    window.click("Pin");
    window.expect("Holding: 2 of 2 pins");
}
