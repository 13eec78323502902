//! Scrubbing, zooming, playing, searching, and what a running game's lanes are made of.

use egui::{Key, Modifiers};

use super::yard::{bars, day, drag, open, scrub, write};
use crate::ide::window::Window;

fn is_past(window: &Window, time: f64) -> bool {
    window
        .words()
        .iter()
        .filter_map(|words| words.strip_prefix("Time ")?.parse::<f64>().ok())
        .any(|now| now >= time)
}

#[test]
fn the_ruler_scrubs_and_the_view_zooms_and_follows() {
    let mut window = open(true);
    window.expect("Filmstrip");
    drag(&mut window, "Time ruler", 5.0, 31.0);
    window.expect("Time 30");
    window.press(Key::ArrowRight);
    window.expect("Time 35");

    window.press(Key::Home);
    for _ in 0..2 {
        window.click("Zoom the timeline in");
    }
    window.expect("In view: 0 to 15");
    assert!(window.shows("Tend plant1, from 0") && !window.shows("Tend plant3, from 40"));
    window.press(Key::End);
    window.expect("In view: 45 to 60");
    window.press(Key::Num0);
    assert!(!window.shows("In view") && window.shows("Tend plant1, from 0"));
}

#[test]
fn keys_annotate_while_it_plays_and_then_the_window_rests() {
    let mut window = open(false);
    window.click("Show only gardener ann");
    window.click("Playback speed");
    window.click("0.25×");
    // Frames go by while a window settles, so the keys are pressed with none to spare.
    window.harness.key_press(Key::Space);
    for (time, key) in [(20.0, Key::Num2), (40.0, Key::Num2), (40.0, Key::Num3)] {
        window.watch_until(|window| is_past(window, time));
        window.harness.key_press(key);
        window.harness.run_steps(2);
    }
    window.expect("Tidy, since 4");
    window.watch_until(|window| window.shows("Play the trace"));
    window.settle();
    assert_eq!(
        bars(&window),
        ["Tend(plant2) 20-40", "Tidy() 40-60"],
        "the end of the trace ends what is begun"
    );
    window.harness.run();
}

#[test]
fn search_and_filter_narrow_the_table_the_lanes_and_the_selection() {
    let mut window = open(false);
    window.press_with(Modifiers::COMMAND, Key::F);
    window.harness.event(egui::Event::Text("PLANT2 ann".into()));
    window.settle();
    window.press(Key::Enter);
    window.expect("2 of 8 found");
    assert!(
        window.shows("Action 4:")
            && !window.shows("Action 1:")
            && !window.shows("sweeper bob: Sweep")
    );
    window.press_with(Modifiers::COMMAND, Key::A);
    window.press(Key::Num2);
    assert_eq!(bars(&window), ["Tend(plant2) 20-40"]);

    window.click("Clear the filter");
    window.choose("Show", "Without a goal");
    window.expect("6 of 8 found");
    window.choose("Show", "Failed");
    window.expect("Nothing found");
}

#[test]
fn a_long_trace_is_read_and_edited_in_jobs_with_the_same_result() {
    let trace = day(600, false);
    assert!(trace.is_long());
    let mut window = Window::on(|folder| write(folder, &trace));
    window.expect("gardener ann: too many bars to list");
    window.click("Action 3:*");
    // Two edits with no frame to spare between them.
    window.harness.key_press(Key::Num2);
    window.harness.key_press(Key::Num3);
    window.settle();
    assert_eq!(bars(&window), ["Tend(plant1) 10-20", "Tidy() 10-20"]);
    window.expect("1 of 1600 annotated");

    scrub(&mut window, 30.01);
    window.click("Trim all before the playhead");
    window.expect("0 of 800 annotated");
    for _ in 0..3 {
        window.click("Undo");
    }
    assert_eq!(window.trace(super::yard::TRACE), trace);
}
