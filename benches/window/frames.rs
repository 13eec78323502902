//! A frame with a long trace open should cost at most twice a frame with a short one, whatever jobs are running.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT;

use super::{depot, stage::Window};

const SHORT: usize = 100;
const TARGET: f64 = 2.0;
const FRAMES: usize = 41;

pub fn open(long: usize) -> [Window; 2] {
    [SHORT, long].map(|entries| Window::on(|folder| depot::write(folder, entries)))
}

fn heading(title: &str, long: usize) {
    let [short, long] = [SHORT, long].map(|entries| format!("{entries} entries"));
    println!("{title:52}{short:>16}{long:>16}{:>8}", "ratio");
}

fn row(name: &str, times: [Duration; 2]) {
    let [short, long] = times.map(|time| time.as_secs_f64() * 1e3);
    let verdict = if long / short > TARGET {
        format!("  over the target of {TARGET}")
    } else {
        String::new()
    };
    println!("  {name:50}{short:16.2}{long:16.2}{:8.2}{verdict}", long / short);
}

/// The two windows take turns, so that whatever else the machine does falls on both.
fn compare(name: &str, windows: &mut [Window; 2]) {
    let frames: Vec<_> = (0..FRAMES).map(|_| windows.each_mut().map(Window::frame)).collect();
    let median = |window: usize| {
        let mut times: Vec<_> = frames.iter().map(|pair| pair[window].work).collect();
        times.sort();
        times[FRAMES / 2]
    };
    row(name, [0, 1].map(median));
}

fn press(windows: &mut [Window; 2], modifiers: Modifiers, key: Key) {
    for window in windows {
        window.press(modifiers, key);
        window.settle();
    }
}

/// The short trace is the measure as it is first shown, and the long one is tried at each depth.
fn zooms(workspace: &str, windows: &mut [Window; 2], long: usize) {
    windows[1].click("Time ruler");
    compare(&format!("{workspace}, the whole trace"), windows);
    let mut clicks = 0;
    for depth in [4, 7, 9, 10, 13] {
        for _ in std::mem::replace(&mut clicks, depth)..depth {
            windows[1].click("Zoom the timeline in");
        }
        assert!(
            windows[1].words().any(|words| words.starts_with("In view")),
            "the timeline is zoomed"
        );
        compare(&format!("{workspace}, {} entries in view", long >> depth), windows);
    }
    windows[1].click("Show the whole trace");
}

pub fn steady(windows: &mut [Window; 2], long: usize) {
    heading("The median frame, ms", long);
    zooms("Annotate", windows, long);
    press(windows, Modifiers::COMMAND, Key::A);
    compare("Annotate, every action selected", windows);
    for window in windows.iter_mut() {
        window.click("Show only");
    }
    compare("Annotate, filtered", windows);
    press(windows, Modifiers::NONE, Key::Home);
    for window in windows.iter_mut() {
        window.click("Clear the filter");
        window.press(Modifiers::NONE, Key::Space);
    }
    compare("Annotate, playing", windows);
    for window in windows.iter_mut() {
        window.click("Behaviors");
        window.click("Time ruler");
    }
    zooms("Behaviors", windows, long);
    for tab in ["Hierarchy", "Intervals"] {
        for window in windows.iter_mut() {
            window.click(tab);
        }
        compare(&format!("Behaviors, {tab}"), windows);
    }
    for window in windows.iter_mut() {
        window.click("Annotate");
    }
}

/// From the key to the end of the last job that it causes: saving, indexing and learning again.
pub fn edits(windows: &mut [Window; 2], long: usize) {
    heading("The costliest frame after an edit, ms", long);
    let undo = (Modifiers::COMMAND, Key::Z);
    let edits = [
        ("give a goal", (Modifiers::NONE, Key::Num3)),
        ("drop an action", (Modifiers::NONE, Key::Delete)),
        ("trim", (Modifiers::SHIFT, Key::I)),
    ];
    let (mut longest, mut jobs) = (Duration::ZERO, Duration::MAX);
    for (name, edit) in edits {
        press(windows, Modifiers::NONE, Key::Home);
        for window in windows.iter_mut() {
            window.click("Action 5:");
        }
        for (name, (modifiers, key)) in [(name, edit), ("undo it", undo)] {
            let [short, long] = windows.each_mut().map(|window| {
                let start = Instant::now();
                window.press(modifiers, key);
                let frames = window.settle();
                let can_undo = !window.control("Undo").accesskit_node().is_disabled();
                assert_eq!(can_undo, key != Key::Z, "the edit is made, and is one step");
                (frames, start.elapsed())
            });
            row(
                name,
                [&short.0, &long.0]
                    .map(|frames| frames.iter().map(|it| it.work).max().unwrap_or_default()),
            );
            (longest, jobs) = (
                long.0.iter().map(|frame| frame.waited).fold(longest, Duration::max),
                jobs.min(long.1),
            );
        }
    }
    println!(
        "  By the clock, the long trace's slowest frame took {longest:.0?}, and an edit's jobs at least {jobs:.1?}."
    );
}
