//! Changing the library and taking actors away while agents run.

use playact::internal::{
    game::Action,
    planner::Status::{Failed, Running, Succeeded},
};

use super::*;
use crate::teach::fixture::Run;

fn spend<const N: usize>(steps: [&str; N]) -> Library {
    library([Behavior { id: Id::of("spend"), ..in_order("Spend", steps.map(step)) }])
}

#[test]
fn a_new_library_keeps_what_is_done_and_under_way() {
    let mut run = Run::new(&spend(["Water(first plant)", "Pick(first plant)"]), "Spend()", field());
    let longer =
        spend(["Water(last plant)", "Water(first plant)", "Pick(first plant)", "Pull(last plant)"]);
    run.pass(2).planner.set_library(longer.into()).unwrap();
    run.pass(5).check(&["0 ann: Water(bean)", "1 ann: Pick(bean)", "4 ann: Pull(leek)"], Succeeded);
}

#[test]
fn a_step_that_changed_is_decided_again() {
    let mut run = Run::new(&spend(["Water(first plant)", "Pick(first plant)"]), "Spend()", field());
    run.pass(2)
        .planner
        .set_library(spend(["Water(first plant)", "Pick(last plant)"]).into())
        .unwrap();
    run.pass(5).check(&["0 ann: Water(bean)", "1 ann: Pick(bean)", "2 ann: Pick(leek)"], Succeeded);

    let mut run = Run::new(&spend(["Pick(first plant)"]), "Spend()", field());
    run.pass(1).planner.set_library(spend(["Pick(nearest plant)"]).into()).unwrap();
    run.pass(4).check(&["0 ann: Pick(bean)"], Succeeded);
}

#[test]
fn a_failed_agent_tries_the_new_library_and_one_without_its_goal_is_refused() {
    let mut run = Run::new(&library([]), "Spend()", field());
    run.pass(1).check(&[], Failed);
    let mut strange = spend(["Water(first plant)"]);
    strange.game.goals.retain(|goal| goal.name != "Spend");
    assert!(run.planner.set_library(strange.into()).is_err());
    run.planner.set_library(spend(["Water(first plant)"]).into()).unwrap();
    run.pass(2).check(&["1 ann: Water(bean)"], Succeeded);
}

#[test]
fn an_actor_that_is_handed_back_takes_its_goal_up_where_it_was() {
    let urgent = Step { interrupt: true, ..rule("Pull(any weed where not picked)") };
    let tend = in_order("Tend", [step("Water(crop)"), step("Pick(crop)")]);
    let mut run = Run::new(
        &library([together("Harvest", [urgent, rule("Tend(first plant)")]), tend]),
        "Harvest()",
        field(),
    );
    let was = run.pass(2).planner.take_over(&"ann".into()).unwrap();
    assert_eq!(was.action.to_string(), "Pick(bean)");
    run.planner.note_action(&Action::new("ann", "Water").with("plant", "leek"));
    run.world.order("ann: Water(leek)", &[]).add("dock weed");
    run.pass(3).check(&["0 ann: Water(bean)", "1 ann: Pick(bean)"], Running);

    run.planner.hand_back(&"ann".into());
    run.pass(2).check(
        &["0 ann: Water(bean)", "1 ann: Pick(bean)", "5 ann: Pull(dock)", "6 ann: Pick(bean)"],
        Running,
    );
}

#[test]
fn otherwise_runs_only_where_no_step_before_it_did() {
    let when = |guard, text| Step { guard: expr(guard), ..step(text) };
    for (flag, first) in [
        ("ripe", "0 ann: Pull(bean)"),
        ("dry", "0 ann: Water(bean)"),
        ("other", "0 ann: Water(leek)"),
    ] {
        let second =
            Step { otherwise: true, ..when("any(plant where dry or ripe)", "Water(first plant)") };
        let last = Step { otherwise: true, ..step("Water(last plant)") };
        let behavior =
            in_order("Spend", [when("any(plant where ripe)", "Pull(first plant)"), second, last]);
        let mut run = Run::new(&library([behavior]), "Spend()", field());
        run.world.set("bean", flag, true);
        run.pass(4).check(&[first], Succeeded);
    }
}
