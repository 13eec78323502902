//! The author's work follows whatever is renamed between two learnings.

use std::fs;

use super::{
    farm::{self, LIBRARY, TRACES},
    put,
};
use crate::program::{Folder, assert_mentions};

/// With an edited step, an added one, a written behavior, and the case `Tend(p12)` switched off.
fn edited() -> Folder {
    let folder = farm::learned();
    farm::edit(&folder, |script| {
        assert_mentions(&script, &["if crop.dry: Water(crop)"]);
        let script = script.replace(
            "if crop.dry: Water(crop)",
            "Wait(3)\n  if crop.dry and crop.x < 4711: Water(crop)",
        );
        script + "\nbehavior Sow()\n  Tend(any plant where not ever(\"Water\", it))\n"
    });
    switch_off(&folder, "Tend(p12)");
    farm::learn(&folder, TRACES);
    folder
}

fn switch_off(folder: &Folder, goal: &str) {
    let cases = folder.run("edits l.library.json --cases").output;
    let id = cases.lines().find(|line| line.contains(goal)).unwrap().split(' ').next().unwrap();
    folder.run(&format!("edits l.library.json --case-off {id}")).printed_with(0);
}

fn cases_off(folder: &Folder) -> Vec<String> {
    let cases = folder.run("edits l.library.json --cases").output;
    cases.lines().filter_map(|line| Some(line.split_once("  off  ")?.1.into())).collect()
}

/// The script without its first line, and with its columns closed up.
fn steps(folder: &Folder) -> String {
    farm::show(folder).lines().skip(1).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn edits_and_cases_follow_a_renamed_game_goal_parameter_or_action() {
    for renames in [
        &[("\"farm\"", "\"Farm\"")][..],
        &[("Tend", "Mind")],
        &[("crop", "herb")],
        &[("Water", "Douse")],
        &[("Sow", "Dip")],
        &[("Tend", "Mind"), ("crop", "herb"), ("Harvest", "Collect"), ("\"farm\"", "\"croft\"")],
    ] {
        let folder = edited();
        let renamed =
            |text: String| renames.iter().fold(text, |text, (old, new)| text.replace(old, new));
        let (script, off) = (renamed(steps(&folder)), renamed(cases_off(&folder).concat()));
        for (old, new) in renames {
            farm::replace_in_sources(&folder, old, new);
        }
        assert!(!farm::learn(&folder, TRACES).contains("not made"), "{renames:?}");
        assert_eq!((steps(&folder), cases_off(&folder).concat()), (script, off), "{renames:?}");
    }
}

#[test]
fn a_parameter_does_not_capture_what_had_its_new_name() {
    let folder = farm::learned();
    let guard = "any(plant where picked and it != crop) or any(picked in plant: picked != crop)";
    farm::edit(&folder, |script| script.replace("if crop.dry:", &format!("if {guard}:")));
    folder.write("farm.game.json", folder.read("farm.game.json").replace("crop", "picked"));
    farm::learn(&folder, TRACES);
    let guard =
        "any(plant where it.picked and it != picked) or any(picked_ in plant: picked_ != picked)";
    assert_mentions(&steps(&folder), &[guard]);
}

#[test]
fn edits_and_cases_follow_renamed_and_swapped_traces() {
    let folder = edited();
    let script = steps(&folder);
    let rename = |old: &str, new: &str| {
        fs::rename(
            folder.file(&format!("{old}.trace.jsonl")),
            folder.file(&format!("{new}.trace.jsonl")),
        )
        .unwrap();
    };
    rename("b", "z");
    farm::learn(&folder, "a.trace.jsonl z.trace.jsonl c.trace.jsonl");
    assert_eq!(
        (steps(&folder), cases_off(&folder)),
        (script.clone(), vec!["Tend(p12) in z at time 3".into()])
    );
    rename("a", "b");
    rename("z", "a");
    farm::learn(&folder, TRACES);
    assert_eq!(
        (steps(&folder), cases_off(&folder)),
        (script, vec!["Tend(p12) in a at time 3".into()])
    );
}

#[test]
fn a_correction_that_is_off_stays_off_under_another_name() {
    let folder = farm::learned();
    let correction = farm::demonstration(7).replacen('{', "{\"correction\": {\"order\": 1}, ", 1);
    folder.write("fix.trace.jsonl", &correction);
    farm::learn(&folder, &format!("{TRACES} fix.trace.jsonl"));
    switch_off(&folder, "in fix");
    folder.write("mend.trace.jsonl", correction);
    farm::learn(&folder, &format!("{TRACES} mend.trace.jsonl"));
    assert_eq!(cases_off(&folder), ["Harvest() in mend at time 1"]);
}

#[test]
fn traces_of_one_name_give_the_same_library_in_any_order() {
    let folder = farm::learned();
    for day in 0..3 {
        put(&folder, &format!("{day}/day.trace.jsonl"), farm::demonstration(day));
    }
    farm::learn(&folder, "1/day.trace.jsonl 2/day.trace.jsonl");
    switch_off(&folder, "Harvest() in day at");
    switch_off(&folder, "Tend(p12)");
    farm::learn(&folder, "1/day.trace.jsonl 2/day.trace.jsonl");
    let first = folder.read(LIBRARY);
    farm::learn(&folder, "2/day.trace.jsonl 1/day.trace.jsonl");
    assert_eq!(folder.read(LIBRARY), first);
    farm::learn(&folder, "2/day.trace.jsonl 0/day.trace.jsonl 1/day.trace.jsonl");
    assert_eq!(cases_off(&folder), ["Harvest() in day+ at time 1", "Tend(p12) in day+ at time 3"]);
}

#[test]
fn the_library_of_another_game_hands_on_nothing_and_is_kept() {
    let folder = edited();
    let old = folder.read(LIBRARY);
    for (old, new) in
        [("\"farm\"", "\"zoo\""), ("Water", "Feed"), ("Pick", "Comb"), ("Dig", "Fence")]
    {
        farm::replace_in_sources(&folder, old, new);
    }
    farm::learn(&folder, TRACES);
    assert!(!farm::show(&folder).contains("4711"));
    assert_eq!(folder.read("l.library.json.bak"), old);
}
