//! Each word of the script, with what the planner does for it.

use playact::internal::{
    library::{Behavior, Performer, Step, script},
    planner::Status::{self, Running, Succeeded},
};

use super::{expr, field, in_order, library, rule, step, together};
use crate::teach::fixture::{Run, assert_mentions};
use playact::internal::library::GuardEnd;

/// Runs a behavior of `Spend()` for six ticks. After the first, `newcomers` arrive and the bean
/// turns `ripe`.
#[track_caller]
fn check(behavior: Behavior, words: &str, newcomers: &str, orders: &[&str], status: Status) {
    let library = library([behavior]);
    assert_mentions(&script::text(&library), &[words]);
    let mut run = Run::new(&library, "Spend()", field());
    run.pass(1).world.add(newcomers);
    run.world.set("bean", "ripe", true);
    run.pass(5).check(orders, status);
}

#[test]
fn if_skips_a_step_and_when_waits_for_it() {
    let steps = |waits| {
        [
            Step { guard: expr("any(plant where ripe)"), waits, ..step("Pull(first plant)") },
            step("Water(last plant)"),
        ]
    };
    check(
        in_order("Spend", steps(false)),
        "if any(plant where ripe): Pull",
        "",
        &["0 ann: Water(leek)"],
        Succeeded,
    );
    let orders = ["1 ann: Pull(bean)", "2 ann: Water(leek)"];
    check(
        in_order("Spend", steps(true)),
        "when any(plant where ripe): Pull",
        "",
        &orders,
        Succeeded,
    );
}

#[test]
fn only_an_interrupt_takes_a_busy_actor() {
    let steps = |interrupt| {
        [Step { interrupt, ..rule("Water(any weed where not wet)") }, step("Pick(first plant)")]
    };
    let orders = ["0 ann: Pick(bean)", "3 ann: Water(dock)"];
    check(together("Spend", steps(false)), "repeat Water", "dock weed", &orders, Succeeded);
    let orders = ["0 ann: Pick(bean)", "1 ann: Water(dock)", "2 ann: Pick(bean)"];
    check(together("Spend", steps(true)), "interrupt Water", "dock weed", &orders, Succeeded);
}

#[test]
fn an_urgent_step_takes_a_busy_actor_once() {
    let urgent = Step { interrupt: true, ..step("Water(any weed where not wet)") };
    let orders = ["0 ann: Pick(bean)", "1 ann: Water(dock)", "2 ann: Pick(bean)"];
    let behavior = together("Spend", [urgent, step("Pick(first plant)")]);
    check(behavior, "urgently Water", "dock weed; vetch weed", &orders, Succeeded);
}

#[test]
fn a_yielding_rule_gives_way_once_its_guard_lapses() {
    let pick = Step {
        guard: expr("not any(weed)"),
        guard_end: GuardEnd::Yields,
        ..rule("Pick(first plant)")
    };
    let behavior = together("Spend", [pick, rule("Water(any weed where not wet)")]);
    check(
        behavior,
        "if not any(weed): Pick(first plant), yielding",
        "dock weed",
        &["0 ann: Pick(bean)", "1 ann: Water(dock)"],
        Succeeded,
    );
}

#[test]
fn retargeting_changes_over_in_mid_action() {
    let pick = |retarget| together("Spend", [Step { retarget, ..step("Pick(nearest plant)") }]);
    check(pick(false), "Pick(nearest plant)", "kale plant @0,0", &["0 ann: Pick(bean)"], Succeeded);
    check(
        pick(true),
        ", retargeting",
        "kale plant @0,0",
        &["0 ann: Pick(bean)", "1 ann: Pick(kale)"],
        Succeeded,
    );
}

#[test]
fn a_named_argument_stays_the_same_entity() {
    let mut water = step("Water(nearest plant)");
    water.args[0].alias = Some("chore".into());
    let behavior = in_order("Spend", [water, step("Pull(chore)")]);
    check(
        behavior,
        "nearest plant as chore",
        "kale plant @0,0",
        &["0 ann: Water(bean)", "1 ann: Pull(bean)"],
        Succeeded,
    );
}

#[test]
fn by_chooses_the_actor() {
    let boys = "bob boy @0,9 mine; cal boy @0,6 mine";
    let water = |by| together("Spend", [Step { by, ..step("Water(last plant)") }]);
    check(
        water(Performer::Kinds(vec!["boy".into()])),
        "by one boy",
        boys,
        &["1 cal: Water(leek)"],
        Succeeded,
    );
    let described = Performer::Described(expr("boy with the greatest y").unwrap());
    check(
        water(described),
        "by (boy with the greatest y)",
        boys,
        &["1 bob: Water(leek)"],
        Succeeded,
    );
    let each = Step { by: Performer::Kinds(vec!["boy".into()]), ..rule("Pick(last plant)") };
    let orders =
        ["1 cal: Pick(leek)", "1 bob: Pick(leek)", "4 cal: Pick(leek)", "4 bob: Pick(leek)"];
    check(together("Spend", [each]), "by each boy", boys, &orders, Running);
}

#[test]
fn a_rule_ends_when_the_step_after_it_begins() {
    let behavior = in_order(
        "Spend",
        [rule("Water(nearest entity where thirsty and not wet)"), step("Pick(first plant)")],
    );
    check(
        behavior,
        "2. Pick(first plant), after 1",
        "dock weed thirsty",
        &["0 ann: Pick(bean)"],
        Succeeded,
    );
}

#[test]
fn a_behavior_can_be_over_before_its_goal_is_met() {
    let library =
        library([Behavior { ends_early: true, ..in_order("Tend", [step("Water(crop)")]) }]);
    assert_mentions(&script::text(&library), &["over when its steps are"]);
    Run::new(&library, "Tend(bean)", field()).pass(3).check(&["0 ann: Water(bean)"], Succeeded);
}
