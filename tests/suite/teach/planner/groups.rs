//! Rules that start in groups, pauses with a range, and ranks with a bonus.

use playact::internal::{
    export::{Format, render},
    library::{Library, Step, Task, script},
    planner::{Actors, Planner, Status::Running, StepObstacle},
};

use super::{field, in_order, library, rules, step, written};
use crate::{
    teach::fixture::{Run, assert_mentions},
    written::library_from_script,
};

const GATHER: &str = "behavior Irrigate()\n  repeat Pick(first plant) by each boy, in groups of 3";

fn boys(script: &str, boys: &[&str]) -> Run {
    let mut run = Run::new(&written(script), "Irrigate()", field());
    for boy in boys {
        run.world.add(&format!("{boy} boy @0,0 mine"));
    }
    run
}

/// Those who were given an order since the last call.
fn ordered(run: &mut Run, ticks: usize) -> String {
    let log = std::mem::take(&mut run.pass(ticks).log);
    let mut actors: Vec<&str> =
        log.iter().filter_map(|line| line.split([' ', ':']).nth(1)).collect();
    actors.sort_unstable();
    actors.dedup();
    actors.join(" ")
}

#[test]
fn newcomers_gather_and_members_go_on_alone() {
    let mut run = boys(GATHER, &["a", "b"]);
    assert_eq!(ordered(&mut run, 5), "");
    let obstacle =
        run.planner.explain(&"a".into(), &run.world.state()).unstarted[0].obstacle.clone();
    assert_eq!(obstacle, StepObstacle::Gathering { size: 3, ready: 2 });
    assert_eq!(obstacle.to_string(), "it waits for a group of 3, and 2 are ready");
    run.world.add("c boy @0,0 mine");
    assert_eq!(ordered(&mut run, 1), "a b c");
    for lost in &["b", "c"] {
        run.world.remove(lost);
    }
    run.world.add("d boy @0,0 mine; e boy @0,0 mine");
    assert_eq!(ordered(&mut run, 6), "a");
    // One that was gone is new again.
    run.world.add("b boy @0,0 mine");
    assert_eq!(ordered(&mut run, 3), "a b d e");
}

#[test]
fn lower_rules_have_those_who_wait() {
    let mut run = boys(&format!("{GATHER}\n  repeat Water(first plant) by each boy"), &["a"]);
    run.pass(2).world.add("b boy @0,0 mine; c boy @0,0 mine");
    let orders = [
        "0 a: Water(bean)",
        "1 a: Water(bean)",
        "2 a: Pick(bean)",
        "2 b: Pick(bean)",
        "2 c: Pick(bean)",
    ];
    run.pass(1).check(&orders, Running);
}

#[test]
fn a_group_starts_whole_or_not_at_all() {
    let guarded = "behavior Irrigate()\n  repeat if underway(\"Pick\") < 1: Pick(first plant), in groups of 3";
    assert_eq!(ordered(&mut boys(guarded, &["a", "b"]), 1), "a ann b");

    let mut run =
        boys("behavior Irrigate()\n  repeat Feast() by each boy, in groups of 2", &["a", "b"]);
    run.world.setting = run.world.setting.clone().with_global("gold", 3);
    assert_eq!(ordered(&mut run, 2), "");
    run.world.setting = run.world.setting.clone().with_global("gold", 4);
    assert_eq!(ordered(&mut run, 1), "a b");

    let subgoal = "behavior Irrigate()\n  repeat Tend(first plant) by each boy, in groups of 2\n\
        behavior Tend(crop)\n  when not actor.tired: Pick(crop)";
    let mut run = boys(subgoal, &["a", "b"]);
    run.world.set("b", "tired", true);
    assert_eq!(ordered(&mut run, 2), "");
    run.world.set("b", "tired", false);
    assert_eq!(ordered(&mut run, 1), "a b");
}

#[test]
fn members_outlast_a_save_and_a_change_of_library() {
    let mut run = boys(GATHER, &["a", "b", "c"]);
    ordered(&mut run, 1);
    run.world.remove("c");
    let mut restored = Planner::new(run.planner.library().clone(), 0);
    restored.restore(&run.planner.save()).unwrap();
    run.planner = restored;
    assert_eq!(ordered(&mut run, 3), "a b");
    let mut changed = Library::clone(run.planner.library());
    changed.apply_script(&GATHER.replace("\n", "\n  repeat Water(any weed)\n")).unwrap();
    run.planner.set_library(changed.into()).unwrap();
    assert_eq!(ordered(&mut run, 3), "a b");
}

#[test]
fn each_pause_draws_its_own_length() {
    let ends = |range: &str| {
        let mut planner =
            Planner::new(written(&format!("behavior Spend()\n  Wait({range})")).into(), 1);
        let names: Vec<String> = (0..40).map(|number| format!("a{number}")).collect();
        let mut world = field();
        for name in &names {
            world.add(&format!("{name} boy"));
            planner
                .start(name, &"Spend()".parse().unwrap(), Actors::These(vec![name.as_str().into()]))
                .unwrap();
        }
        let mut ends = Vec::new();
        planner.tick(&playact::Tick::new(0, world.state())).unwrap();
        while let Some(due) = planner.due() {
            ends.push(due);
            planner.tick(&playact::Tick::new(due, world.state())).unwrap();
        }
        ends
    };
    assert_eq!(ends("2 to 5"), [2.0, 3.0, 4.0, 5.0]);
    assert_eq!(ends("3 to 3"), [3.0]);
    let fractions = ends("0.5 to 2");
    assert!(
        fractions.len() == 40 && fractions.iter().all(|end| (0.5..=2.0).contains(end)),
        "{fractions:?}"
    );
}

#[test]
fn a_bonus_tips_a_rank() {
    for (amount, order) in [(3, "0 ann: Pick(leek)"), (5, "0 ann: Pick(bean)")] {
        let text = format!(
            "behavior Spend()\n  Pick(plant with the greatest (y + bonus(ripe, {amount})))"
        );
        let mut run = Run::new(&written(&text), "Spend()", field());
        run.world.set("bean", "ripe", true);
        run.pass(1).check(&[order], Running);
    }
}

#[test]
fn a_bad_group_or_range_is_refused() {
    for (line, cause) in [
        ("Hire(), in groups of 3", "only a standing rule"),
        ("repeat Hire(), in groups of 1", "at least 2"),
        ("repeat Hire(), in groups of 2.5", "a whole number"),
        ("repeat Hire(), in groups of 99999999999", "a whole number"),
        ("repeat Harvest() by the team, in groups of 2", "given to the team"),
        ("Wait(60 to 20)", "from a shorter time to a longer"),
        ("Wait(20 to)", "Wait(20 to 60)"),
    ] {
        let errors =
            library_from_script(&format!("behavior Spend()\n  {line}"), &rules().game).unwrap_err();
        assert_mentions(&errors[0].to_string(), &["line 2", cause]);
    }
    for (bad, cause) in [
        (Step { group: Some(2), ..step("Hire()") }, "only a standing rule"),
        (Step { longest: Some(2.0), ..step("Hire()") }, "only a pause"),
        (
            Step { task: Task::Wait(3.0), longest: Some(2.0), ..step("Hire()") },
            "from a shorter time",
        ),
    ] {
        let error = Library::from_json(&library([in_order("Spend", [bad])]).to_json()).unwrap_err();
        assert_mentions(&error.to_string(), &["step 1", cause]);
    }
}

#[test]
fn a_group_and_a_range_are_edits_like_any_other() {
    let text = "behavior Spend()\n  repeat Hire()\n  Wait(5)";
    let mut library =
        Library { behaviors: written(text).edited_behaviors(), ..Library::empty(rules().game) };
    let edits = |library: &Library| -> Vec<String> {
        library.edits.changes.iter().map(|edit| library.describe_edit(edit)).collect()
    };
    library
        .apply_script(&text.replace("Hire()", "Hire(), in groups of 4").replace('5', "5 to 9"))
        .unwrap();
    assert_eq!(
        edits(&library),
        ["start Hire() in groups of 4, in Spend", "change Wait(5) to between 5 and 9, in Spend"]
    );
    let mut library = Library::from_json(&library.to_json()).unwrap();
    assert_mentions(&script::text(&library), &["repeat Hire(), in groups of 4", "Wait(5 to 9)"]);
    for format in [Format::Dot, Format::Svg] {
        assert_mentions(&render(&library, format), &["in groups of 4", "Wait(5 to 9)"]);
    }
    library.apply_script(&text.replace('5', "12")).unwrap();
    assert_eq!(edits(&library), ["change Wait(5) to 12, in Spend"]);
}
