//! Explanations, events and counts.

use playact::internal::{
    game::Value,
    planner::{
        ActorActivity, ConditionKind, Explanation, PlannerEventKind, RetrievalResult, RunCounts,
        StepObstacle, WatchLevel,
    },
};

use super::*;
use crate::teach::fixture::{Run, learned};

fn watched(library: &Library, goal: &str, world: World) -> Run {
    let mut run = Run::new(library, goal, world);
    run.planner.watch(WatchLevel::Everything);
    run
}

fn explain(run: &Run, actor: &str) -> Explanation {
    run.planner.explain(&actor.into(), &run.world.state())
}

#[test]
fn an_action_is_explained_as_things_stood_when_it_started() {
    let tend =
        Step { guard: expr("count(plant) >= 2 and not chosen.wet"), ..rule("Tend(nearest plant)") };
    let barred =
        Behavior { precondition: expr("crop.deep"), ..in_order("Tend", [step("Pull(crop)")]) };
    let library =
        library([together("Harvest", [tend]), barred, in_order("Tend", [step("Pick(crop)")])]);
    let mut run = watched(&library, "Harvest()", field());
    run.pass(1).world.remove("leek");
    let Explanation { activity, chain, .. } = explain(run.pass(1), "ann");

    assert_eq!(activity, ActorActivity::Acting("Pick(bean)".parse().unwrap()));
    assert_eq!(
        chain.iter().map(|level| level.goal.to_string()).collect::<Vec<_>>(),
        ["Harvest()", "Tend(bean)"]
    );
    assert_eq!((chain[0].time, &chain[0].parameters[0].adapted), (0.0, &Some("bean".into())));
    let guard = &chain[0].checks[0];
    assert_eq!((guard.kind, guard.passed), (ConditionKind::Guard, true));
    assert_eq!(
        guard.evaluated.parts[0].parts[0].value,
        Value::from(2),
        "there were two plants then"
    );
    assert_eq!(
        chain[1].considered.iter().map(|it| it.result).collect::<Vec<_>>(),
        [RetrievalResult::Chosen, RetrievalResult::Barred]
    );
}

#[test]
fn the_lesson_is_the_teaching_moment_most_like_the_present() {
    let mut world =
        rules().world("ann farmer @0,0 mine; pea plant @0,1 size=1; marrow plant @0,2 size=9");
    for crop in ["pea", "marrow"] {
        let goals = ["Harvest()", &format!("Tend({crop})")];
        world
            .perform(&format!("ann: Water({crop})"), &goals)
            .perform(&format!("ann: Pick({crop})"), &goals);
    }
    let library = learned(&rules(), &[world.trace("garden")]);
    for (size, taught) in [(2, "pea"), (8, "marrow")] {
        let mut run = watched(
            &library,
            "Harvest()",
            rules().world(&format!("bo farmer @0,0 mine; kale plant @3,3 size={size}")),
        );
        run.planner.set_library(library.clone().into()).unwrap();
        let level = explain(run.pass(1), "bo").chain.pop().unwrap();
        assert_eq!(level.parameters[0].taught, Some(taught.into()));
        assert_eq!(level.parameters[0].adapted, Some("kale".into()));
        assert_eq!(level.nearest_moment.unwrap().actor, Some("ann".into()));
        assert_eq!(
            library.case(level.considered[0].cases[0].0).unwrap().goal.args,
            [taught.into()]
        );
    }
}

#[test]
fn a_behavior_is_as_alike_as_its_nearest_case_whether_one_or_several_act() {
    let farm =
        |farmers: &str| rules().world(&format!("{farmers}; pea plant @0,1; marrow plant @0,2"));
    let crews = ["ann farmer @0,0 mine", "ann farmer @0,0 mine; bo farmer @4,4 mine"];
    for (teachers, second) in crews.into_iter().zip(["ann", "bo"]) {
        let mut world = farm(teachers);
        world.perform("ann: Pick(pea)", &["Harvest()", "Tend(pea)"]);
        world.perform(&format!("{second}: Pick(marrow)"), &["Harvest()", "Tend(marrow)"]);
        let library = learned(&rules(), &[world.trace("garden")]);
        for crew in crews {
            let mut run = watched(&library, "Harvest()", farm(crew));
            run.planner.set_library(library.clone().into()).unwrap();
            let top = explain(run.pass(1), "ann").chain.remove(0).considered.remove(0);
            assert_eq!(top.similarity, top.cases[0].1, "shown by {teachers}, and run by {crew}");
        }
    }
}

#[test]
fn an_idle_actor_is_told_why_each_step_is_not_starting() {
    let guarded = |text| Step { guard: expr("any(plant where ripe)"), ..rule(text) };
    let waiting = Step { guard: expr("any(weed)"), waits: true, ..step("Pull(last plant)") };
    let follower = Step { after: vec![waiting.id], ..step("Pick(last plant)") };
    let awaited = StepObstacle::Follows(vec![waiting.id]);
    let needless = Step { unless: expr("not chosen.wet"), ..rule("Pull(first plant)") };
    let rules = [guarded("Pick(first plant)"), rule("Water(any weed)"), rule("Hire()"), needless];
    let mut top = together("Spend", rules);
    top.steps.extend([rule("Tend(first plant)"), waiting, follower]);
    let library = library([top, together("Tend", [guarded("Pick(crop)")])]);
    let explanation = explain(watched(&library, "Spend()", field()).pass(2), "ann");

    assert_eq!((&explanation.activity, explanation.chain.len()), (&ActorActivity::Idle, 0));
    let obstacles: Vec<StepObstacle> =
        explanation.unstarted.iter().map(|it| it.obstacle.clone()).collect();
    use StepObstacle::*;
    assert_eq!(
        obstacles,
        [Guard, NothingFits("plant".into()), CannotPay, Needless, NothingToDo, Guard, awaited]
    );
    assert!(!explanation.unstarted[0].checks[0].passed);
    assert_eq!(explanation.unstarted[4].within[0].obstacle, Guard);
    assert_eq!(
        explain(&watched(&library, "Spend()", field()), "bean").activity,
        ActorActivity::Unassigned
    );
}

#[test]
fn events_and_tallies_count_what_ran_and_not_what_was_only_tried_out() {
    let idle = together("Soak", [Step { guard: expr("false"), ..rule("Water(crop)") }]);
    let pull = Behavior { suits: expr("true"), ..in_order("Tend", [step("Pull(crop)")]) };
    let top = together("Harvest", [rule("Soak(first plant)"), rule("Tend(nearest plant)")]);
    let library = library([top, idle, pull, in_order("Tend", [step("Pick(crop)")])]);
    let mut world = field();
    world.set("leek", "deep", true);
    let mut run = watched(&library, "Harvest()", world);
    run.pass(8);

    let tallies: Vec<_> =
        library.behaviors.iter().map(|it| run.planner.run_counts().get(&it.id).copied()).collect();
    let tally = |ran, succeeded, failed| Some(RunCounts { ran, succeeded, failed });
    assert_eq!(tallies, [tally(1, 1, 0), None, tally(2, 1, 1), tally(1, 1, 0)]);
    let events = run.planner.take_events();
    let failures: Vec<_> = events
        .iter()
        .filter(|it| it.kind.is_failure())
        .map(|it| (it.kind, it.why.as_deref()))
        .collect();
    let why = Some("Pull(leek) failed");
    assert_eq!(
        failures,
        [(PlannerEventKind::StepFailed, why), (PlannerEventKind::BehaviorFailed, why)]
    );
    assert_eq!(run.planner.take_events(), []);
}

#[test]
fn watching_and_asking_change_no_decision() {
    let sometimes = Step { chance: Some(0.5), ..rule("Water(random plant)") };
    let library = library([
        together("Spend", [sometimes, rule("Tend(random plant)")]),
        in_order("Tend", [step("Pull(crop)")]),
    ]);
    let (mut plain, mut asked) =
        (Run::new(&library, "Spend()", field()), watched(&library, "Spend()", field()));
    for _ in 0..20 {
        plain.pass(1);
        explain(asked.pass(1), "ann");
    }
    assert!(plain.log.len() > 3);
    assert_eq!(plain.log, asked.log);
    assert!(plain.planner.run_counts().is_empty());
}
