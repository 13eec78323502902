//! How goals are retrieved, kept up and given up.

use playact::internal::{
    library::{Behavior, Library, Outcome, Performer, Situation, Step},
    planner::Status::{Failed, Running, Succeeded},
};

use super::{expr, field, in_order, library, rule, rules, step, together};
use crate::teach::fixture::{Run, assert_mentions};

#[test]
fn an_empty_library_does_nothing() {
    let mut run = Run::new(&library([]), "Harvest()", field());
    run.pass(3).check(&[], Failed);
    assert_mentions(run.failure(), &["no behavior", "Harvest()"]);
}

#[test]
fn a_goal_that_is_met_already_needs_no_action() {
    let world = rules().world("ann farmer mine; bean plant picked");
    Run::new(&library([in_order("Tend", [step("Pick(crop)")])]), "Tend(bean)", world)
        .pass(1)
        .check(&[], Succeeded);
}

#[test]
fn a_behavior_fails_when_its_alive_condition_stops_holding() {
    let behavior =
        Behavior { alive: expr("not crop.rotten"), ..in_order("Tend", [step("Pick(crop)")]) };
    let mut run = Run::new(&library([behavior]), "Tend(bean)", field());
    run.pass(1).world.set("bean", "rotten", true);
    run.pass(1).check(&["0 ann: Pick(bean)", "1 ann: cancel"], Failed);
    assert_mentions(run.failure(), &["not crop.rotten", "Tend(bean)"]);
}

#[test]
fn a_behavior_is_tried_only_where_its_precondition_holds() {
    let pull = Behavior {
        precondition: expr("crop.y > 2"),
        suits: expr("true"),
        ..in_order("Tend", [step("Pull(crop)")])
    };
    let library = library([pull, in_order("Tend", [step("Pick(crop)")])]);
    Run::new(&library, "Tend(leek)", field()).pass(4).check(&["0 ann: Pull(leek)"], Succeeded);
    Run::new(&library, "Tend(bean)", field()).pass(4).check(&["0 ann: Pick(bean)"], Succeeded);
}

#[test]
fn an_action_that_keeps_failing_fails_its_goal() {
    let world = rules().world("ann farmer mine; oak plant deep");
    let mut run = Run::new(&library([in_order("Tend", [step("Pull(crop)")])]), "Tend(oak)", world);
    assert_mentions(run.pass(30).failure(), &["Pull(oak) failed"]);
    assert!((1..6).contains(&run.log.len()), "{:?}", run.log);
}

#[test]
fn recursion_in_a_circle_fails_with_an_explanation() {
    let library =
        library([in_order("Tend", [step("Soak(crop)")]), in_order("Soak", [step("Tend(crop)")])]);
    let mut run = Run::new(&library, "Tend(bean)", field());
    run.pass(1).check(&[], Failed);
    assert_mentions(run.failure(), &["recursion", "Soak(bean) needs Tend(bean)"]);
}

#[test]
fn recursion_that_only_goes_deeper_fails_with_an_explanation() {
    let mut run = Run::new(
        &library([together("Count", [step("Count(n + 1)"), step("Count(n + 1000)")])]),
        "Count(0)",
        field(),
    );
    run.pass(1).check(&[], Failed);
    assert_mentions(run.failure(), &["recursion", "Count("]);
}

#[test]
fn recursion_with_an_end_runs_from_the_inside_out() {
    let tend = in_order(
        "Tend",
        [Step { guard: expr("crop.under"), ..step("Tend(crop.under)") }, step("Pull(crop)")],
    );
    let world = rules().world("ann farmer mine; a plant under=b; b plant under=c; c plant");
    let orders = ["0 ann: Pull(c)", "1 ann: Pull(b)", "2 ann: Pull(a)"];
    Run::new(&library([tend]), "Tend(a)", world).pass(4).check(&orders, Succeeded);
}

#[test]
fn a_goal_whose_entity_vanishes_frees_its_actor() {
    let library = library([
        together("Harvest", [rule("Tend(nearest plant)")]),
        in_order("Tend", [step("Pick(crop)")]),
    ]);
    let mut run = Run::new(&library, "Harvest()", field());
    run.pass(1).world.remove("bean");
    // The game reports at time 3 that the first action came to nothing.
    run.pass(7).check(&["0 ann: Pick(bean)", "3 ann: Pick(leek)"], Succeeded);
}

#[test]
fn the_work_of_an_actor_that_vanishes_goes_to_another() {
    let library = library([
        together("Harvest", [rule("Tend(nearest plant)")]),
        in_order("Tend", [step("Pick(crop)")]),
    ]);
    let mut run = Run::new(&library, "Harvest()", rules().world("ann farmer mine; bean plant"));
    run.pass(1).world.remove("ann");
    run.world.add("bob farmer mine");
    run.pass(4).check(&["0 ann: Pick(bean)", "1 bob: Pick(bean)"], Succeeded);
}

#[test]
fn a_shared_stock_goes_to_the_more_urgent_step() {
    let check = |gold: i32, steps: [Step; 2], orders: &[&str]| {
        let mut world = rules().world("ann farmer mine; bob farmer mine");
        world.setting = world.setting.with_global("gold", gold);
        Run::new(&library([together("Spend", steps)]), "Spend()", world)
            .pass(1)
            .check(orders, Running);
    };
    check(4, [step("Hire()"), step("Feast()")], &["0 ann: Hire()"]);
    check(4, [step("Feast()"), step("Hire()")], &["0 ann: Feast()"]);
    check(5, [step("Hire()"), step("Feast()")], &["0 ann: Hire()", "0 bob: Feast()"]);
}

#[test]
fn an_ongoing_subgoal_holds_nothing_up_and_ends_with_its_parent() {
    let irrigate = Step { by: Performer::Team, ..step("Irrigate()") };
    let tend = Behavior { team: true, ..in_order("Tend", [irrigate, step("Pick(crop)")]) };
    let library = library([
        tend,
        together(
            "Irrigate",
            [rule("Water(nearest plant where dry and not wet and not claimed(it))")],
        ),
    ]);
    let mut run = Run::new(
        &library,
        "Tend(bean)",
        rules().world("ann farmer mine; bob farmer mine; bean plant"),
    );
    run.pass(1).world.add("leek plant dry");
    run.pass(3).world.add("kale plant dry");
    run.pass(2).check(&["0 ann: Pick(bean)", "1 bob: Water(leek)"], Succeeded);
}

#[test]
fn outcomes_steer_retrieval_toward_what_worked_in_a_like_situation() {
    let mut library =
        library([in_order("Tend", [step("Pull(crop)")]), in_order("Tend", [step("Pick(crop)")])]);
    let field = || rules().world("ann farmer mine; oak plant deep; bean plant !deep");
    for (crop, seed) in ["Tend(oak)", "Tend(bean)"]
        .into_iter()
        .flat_map(|crop| (0..6).map(move |seed| (crop, seed)))
    {
        let mut run =
            Run::seeded(&Library { outcomes: Vec::new(), ..library.clone() }, crop, field(), seed);
        run.planner.keep_outcomes();
        for outcome in run.pass(6).planner.take_outcomes(0.5) {
            library.remember(outcome);
        }
    }
    assert!(library.outcomes.iter().any(|outcome| outcome.score == 0.0));
    for seed in 0..8 {
        Run::seeded(&library, "Tend(oak)", field(), seed)
            .pass(4)
            .check(&["0 ann: Pick(oak)"], Succeeded);
    }
}

#[test]
fn the_better_record_decides_between_like_behaviors() {
    for (scores, order) in [([3.0, 1.0], "0 ann: Pull(bean)"), ([1.0, 3.0], "0 ann: Pick(bean)")] {
        let mut library = library([
            in_order("Tend", [step("Pull(crop)")]),
            in_order("Tend", [step("Pick(crop)")]),
        ]);
        for (index, score) in scores.into_iter().enumerate() {
            let behavior = library.behaviors[index].id;
            library.remember(Outcome { behavior, situation: Situation::default(), runs: 4, score });
        }
        Run::new(&library, "Tend(bean)", field()).pass(4).check(&[order], Succeeded);
    }
}
