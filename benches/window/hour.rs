//! An hour's demonstration of the RTS with 200 units should stay under 500 MB, in memory and on disk.

use std::{fs, path::Path};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use playact::internal::{
    microrts::{Level, Paint, Symmetry},
    project::files,
    sandbox::rts::Cell,
};

use super::{heap, stage::Window};

const TARGET: f64 = 500.0;
/// At the usual speed of 12 cycles a second.
const CYCLES: f64 = 3600.0 * 12.0;
const SIDE: i32 = 41;
/// The author sends the whole side across the map this often, in frames. A frame at full speed is 48 cycles.
const ORDER_EVERY: usize = 6;

/// A hundred workers a side, with a wall between them so that the game goes on.
fn write_map(folder: &Path) {
    let mut level = Level::empty(SIDE, SIDE).expect("a map can have this size");
    let worker = level.table.kind("Worker").expect("there are workers");
    level.stock = [0; 2];
    level.paint_all([Cell::new(0, 0)], Paint::Resource(1), Symmetry::Turned);
    for y in 0..SIDE {
        level.paint_all([Cell::new(SIDE / 2, y)], Paint::Wall, Symmetry::None);
    }
    for (x, y) in (0..100).map(|index| (index % 10, index / 10)) {
        level.paint_all(
            [Cell::new(1 + 2 * x, 10 + 2 * y)],
            Paint::Unit(worker, 0),
            Symmetry::LeftRight,
        );
    }
    let written = fs::create_dir(folder.join("maps"))
        .and(fs::write(folder.join("maps/crowd.xml"), level.to_xml()));
    written.expect("the folder can be written");
}

fn gesture(window: &mut Window, button: PointerButton, from: Pos2, to: Pos2) {
    let event =
        |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
    for event in
        [Event::PointerMoved(from), event(from, true), Event::PointerMoved(to), event(to, false)]
    {
        window.harness.event(event);
    }
    window.harness.step();
}

fn record(window: &mut Window, cycles: f64) {
    for control in ["Demonstrate", "Map", "crowd", "Opponent", "random", "Start recording"] {
        window.click(control);
    }
    let corners = ["Resource 1", "Resource 2"].map(|name| window.control(name).rect().center());
    let at = |x: f32, y: f32| Rect::from_points(&corners).lerp_inside([x, y]);
    gesture(window, PointerButton::Primary, at(0.48, 0.95), at(0.0, 0.1));
    for _ in 0..3 {
        window.press(Modifiers::NONE, Key::CloseBracket);
    }
    window.press(Modifiers::NONE, Key::Space);
    let now = |window: &Window| {
        window.words().find_map(|words| words.strip_prefix("Cycle ")?.parse::<f64>().ok())
    };
    let (mut last, mut trips) = (-1.0, 0);
    while last < cycles {
        let goal = at(0.25, [0.02, 0.98][trips % 2]);
        gesture(window, PointerButton::Secondary, goal, goal);
        // The gesture took four frames.
        window.harness.run_steps(ORDER_EVERY - 4);
        let time = now(window).expect("the game shows its cycle");
        assert!(time > last, "the game stopped at cycle {time}");
        (last, trips) = (time, trips + 1);
    }
}

fn row(name: &str, bytes: usize) {
    let size = bytes as f64 / 1e6;
    let verdict =
        if size > TARGET { format!("  over the target of {TARGET}") } else { String::new() };
    println!("  {name:50}{size:16.1}{verdict}");
}

/// `share` is how much of the hour to record.
pub fn run(share: f64) {
    println!("{:.0} minutes with 200 units, MB", 60.0 * share);
    let before = heap::in_use();
    let mut window = Window::on(write_map);
    let mut most = |name: &str, work: &dyn Fn(&mut Window)| {
        let held = heap::in_use().saturating_sub(before);
        row(name, held + heap::peak_during(|| work(&mut window)).1);
    };
    most("the most heap while recording", &|window| record(window, CYCLES * share));
    most("while finishing, saving and reading it", &|window| window.click("Finish"));
    most("while scrubbing, and dropping an action", &|window| {
        for control in ["Time ruler", "Drop the selected actions"] {
            window.click(control);
        }
    });
    let folder = window.close();
    let path = folder.path().join("project/traces/demonstration.trace.jsonl");
    let (window, bytes) = heap::peak_during(|| Window::again(folder));
    row("while opening the project again", bytes);
    row("the file", fs::metadata(&path).expect("the trace is saved").len() as usize);

    let trace = files::load_trace(&path).expect("the trace reads");
    let states = || trace.entries.iter().map(|entry| entry.tick.state.entities());
    let pairs = states().zip(states().skip(1)).flat_map(|(before, after)| before.iter().zip(after));
    let changes = pairs.filter(|(before, after)| !std::sync::Arc::ptr_eq(before, after)).count();
    let (entries, actions, entities) =
        (trace.entries.len(), trace.actions().count(), states().next_back().map_or(0, <[_]>::len));
    println!(
        "  It has {entries} entries, {actions} actions, {entities} entities at its end, and {changes} changes to them."
    );
    drop(window);
}
