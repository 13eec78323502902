//! The script read back, the author's edits, warnings and alternatives.

mod alternatives;
mod commands;
mod controls;
mod edits;
mod identity;
mod reading;
mod warnings;

pub use alternatives::harvests;
use playact::internal::{
    library::{Library, script},
    trace::Trace,
};

use super::fixture::{Rules, World, learned};

pub fn rules() -> Rules {
    Rules::new()
        .action("Water(plant)", "plant.wet = true")
        .action("Weed(plant)", "plant.weedy = false")
        .action("Pick(plant)", "plant.picked = true")
        .action("Say(words: text)", "")
        .action("Wave()", "")
        .goal("Harvest()", "all(p in plant: p.picked)")
        .goal("Tend(crop)", "crop.picked")
        .goal("Salute()", "")
}

fn field() -> World {
    rules().world("ann farmer @0,0 mine; bean plant @0,2 !wet !picked !weedy")
}

/// One case of Tend, with these actions on the bean.
pub fn tending(name: &str, actions: &[&str]) -> Trace {
    let mut world = field();
    for action in actions {
        world.perform(&format!("ann: {action}(bean)"), &["Tend(bean)"]);
    }
    world.trace(name)
}

fn watering() -> Library {
    learned(&rules(), &[tending("monday", &["Water", "Pick"])])
}

/// The script's lines without the comments that follow them, and without its first.
pub fn code(library: &Library) -> Vec<String> {
    let lines = script::lines(library).into_iter().skip(1).map(|line| line.code.trim().to_string());
    lines.filter(|line| !line.is_empty()).collect()
}

/// The heading and steps of a goal's behaviors.
pub fn code_of(library: &Library, goal: &str) -> Vec<String> {
    let mut within = false;
    let is_own = |line: &String| {
        within = line.strip_prefix("behavior ").map_or(within, |heading| heading.starts_with(goal));
        within
    };
    code(library).into_iter().filter(is_own).collect()
}

/// Edits the script as text.
#[track_caller]
fn rewrite(library: &mut Library, replacements: &[(&str, &str)]) {
    let replace = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old:?} is not in:\n{text}");
        text.replacen(old, new, 1)
    };
    let plain = script::lines(library)
        .into_iter()
        .map(|line| if line.code.trim().is_empty() { line.to_string() } else { line.code } + "\n");
    library.apply_script(&replacements.iter().fold(plain.collect(), replace)).unwrap();
}

fn edits(library: &Library) -> Vec<String> {
    library.edits.changes.iter().map(|edit| library.describe_edit(edit)).collect()
}

fn warnings(library: &Library) -> Vec<String> {
    library.warnings().into_iter().map(|warning| warning.text).collect()
}
