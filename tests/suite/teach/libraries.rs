//! What goes into a library, and what stays the same when it is learned again.

use playact::internal::{
    learn::suggest,
    library::{Behavior, Id, Library, Outcome, Situation, script},
    planner::Status::Succeeded,
    trace::{Status, Trace},
};

use super::fixture::{Rules, Run, World, assert_mentions, learned, learned_with};

fn rules() -> Rules {
    Rules::new()
        .action("Water(plant)", "plant.wet = true")
        .action("Pick(plant)", "plant.picked = true")
        .action("Wave()", "")
        .goal("Harvest()", "all(p in plant: p.picked)")
        .goal("Tend(crop)", "crop.picked")
        .goal("Salute()", "")
}

fn field() -> World {
    rules().world("ann farmer @0,0 mine; bean plant @0,2 !wet !picked")
}

fn tending(name: &str, goals: &[&str]) -> Trace {
    field().perform("ann: Water(bean)", goals).perform("ann: Pick(bean)", goals).trace(name)
}

/// Each behavior as its goal and the tasks of its steps.
#[track_caller]
fn check(library: &Library, expected: &[&str]) {
    let summary = library.behaviors.iter().map(|behavior| {
        let tasks: Vec<&str> = behavior.steps.iter().map(|step| step.task.name()).collect();
        format!("{} x{}: {}", behavior.goal, behavior.demonstrations, tasks.join(" "))
    });
    assert_eq!(summary.collect::<Vec<_>>(), expected, "{}", script::text(library));
}

/// The goals of the last action, each with its status.
fn last_annotations(trace: &Trace) -> Vec<String> {
    let (_, last) = trace.actions().last().unwrap();
    last.annotations.iter().map(|it| format!("{:?} {}", it.status, it.goal)).collect()
}

#[test]
fn a_top_behavior_calls_the_rest() {
    let mut world = field();
    world.perform("ann: Wave()", &["Salute()"]).perform("ann: Pick(bean)", &["Tend(bean)"]);
    let library = learned(&rules(), &[world.trace("day")]);
    assert_eq!(library.top, "Harvest()".parse().ok());
    check(&library, &["Harvest x1: Salute Tend", "Salute x1: Wave", "Tend x1: Pick"]);
}

#[test]
fn a_game_without_a_root_goal_is_given_a_top_behavior() {
    let mut rules = rules();
    rules.game.goals.retain(|goal| goal.name == "Tend");
    let library = learned(&rules, &[tending("day", &["Tend(bean)"])]);
    let top = library.top.as_ref().unwrap().to_string();
    Run::new(&library, &top, field())
        .pass(3)
        .check(&["0 ann: Water(bean)", "1 ann: Pick(bean)"], Succeeded);
}

#[test]
fn several_traces_go_into_one_library_even_under_one_name() {
    let library = learned(
        &rules(),
        &["monday", "tuesday", "monday"].map(|name| tending(name, &["Tend(bean)"])),
    );
    check(&library, &["Harvest x3: Tend", "Tend x3: Water Pick"]);
    let mut ids: Vec<Id> = library.cases.iter().map(|case| case.id).collect();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 6);
    assert!(
        library
            .cases
            .iter()
            .flat_map(|case| &case.steps)
            .all(|step| library.state_at(&step.moment).is_some())
    );
}

#[test]
fn unannotated_actions_teach_nothing() {
    check(&learned(&rules(), &[tending("day", &[])]), &[]);
    let partly = field()
        .perform("ann: Wave()", &[])
        .perform("ann: Pick(bean)", &["Tend(bean)"])
        .trace("day");
    check(&learned(&rules(), &[partly]), &["Harvest x1: Tend", "Tend x1: Pick"]);
}

#[test]
fn suggestions_teach_only_when_they_are_asked_for() {
    let mut trace = tending("day", &[]);
    suggest(&rules().game, &mut trace);
    assert_eq!(last_annotations(&trace), ["Suggested Harvest()", "Suggested Tend(bean)"]);
    check(&learned(&rules(), &[trace]), &[]);
    let library = learned_with(&rules().game, &[tending("day", &[])], true);
    Run::new(&library, "Harvest()", field())
        .pass(3)
        .check(&["0 ann: Water(bean)", "1 ann: Pick(bean)"], Succeeded);
}

#[test]
fn suggestions_leave_the_authors_goals_alone() {
    let mut trace = tending("day", &["Harvest()", "Salute()"]);
    for _ in 0..2 {
        suggest(&rules().game, &mut trace);
        assert_eq!(
            last_annotations(&trace),
            ["Authored Harvest()", "Authored Salute()", "Suggested Tend(bean)"]
        );
    }
    let behaviors = ["Harvest x1: Salute", "Salute x1: Tend", "Tend x1: Water Pick"];
    check(&learned_with(&rules().game, &[trace], true), &behaviors);
}

#[test]
fn a_rejected_goal_stays_out() {
    let mut trace = tending("day", &[]);
    for shown in trace.actions_mut() {
        shown.annotate("Tend(bean)".parse().unwrap(), Status::Rejected);
    }
    suggest(&rules().game, &mut trace);
    assert_eq!(last_annotations(&trace), ["Rejected Tend(bean)", "Suggested Harvest()"]);
    check(&learned_with(&rules().game, &[trace], true), &["Harvest x1: Water Pick"]);
}

fn ids(library: &Library) -> Vec<Id> {
    let steps = library.behaviors.iter().flat_map(|behavior| &behavior.steps).map(|step| step.id);
    library.behaviors.iter().map(|behavior| behavior.id).chain(steps).collect()
}

#[test]
fn learning_again_gives_the_same_file_and_a_further_trace_keeps_the_ids() {
    let [first, second] = ["monday", "tuesday"].map(|name| tending(name, &["Tend(bean)"]));
    let library = learned(&rules(), std::slice::from_ref(&first));
    assert_eq!(learned(&rules(), std::slice::from_ref(&first)).to_json(), library.to_json());
    assert_eq!(ids(&learned(&rules(), &[first, second])), ids(&library));
}

#[test]
fn edits_and_outcomes_outlast_learning_again() {
    let traces = ["monday", "tuesday"].map(|name| tending(name, &["Tend(bean)"]));
    let mut earlier = learned(&rules(), &traces[..1]);
    let tend = earlier.behaviors[1].clone();
    let edit = |tend: &mut Behavior| {
        tend.remove_step(tend.steps[0].id);
        tend.steps[0].guard = "not crop.rotten".parse().ok();
    };
    earlier.revise_one(tend.id, edit).unwrap();
    earlier.remember(Outcome {
        behavior: tend.id,
        situation: Situation::default(),
        runs: 4,
        score: 3.0,
    });
    let [monday, tuesday] = traces;
    for traces in [[monday.clone(), tuesday.clone()], [tuesday, monday]] {
        let mut later = learned(&rules(), &traces);
        later.inherit(&Library::from_json(&earlier.to_json()).unwrap());
        assert_mentions(
            &script::text(&later),
            &["if not crop.rotten: Pick(crop)", "scored 3 of 4"],
        );
        Run::new(&later, "Tend(bean)", field()).pass(2).check(&["0 ann: Pick(bean)"], Succeeded);
    }
}

#[test]
fn ids_do_not_depend_on_the_order_of_the_traces() {
    let learn = |names: [&str; 2]| {
        ids(&learned(&rules(), &names.map(|name| tending(name, &["Tend(bean)"]))))
    };
    assert_eq!(learn(["monday", "tuesday"]), learn(["tuesday", "monday"]));
}
