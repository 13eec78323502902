//! When an action is started.

use playact::internal::{
    library::script,
    planner::Status::{Running, Succeeded},
};

use crate::teach::fixture::{Rules, Run, assert_mentions, learned};

#[test]
fn a_deliberate_pause_is_kept() {
    let rules = Rules::new()
        .action("Bow()", "")
        .action("Speak()", "")
        .action("Leave()", "")
        .goal("Perform()", "");
    let (stage, goals) = (|| rules.world("ann player mine"), ["Perform()"]);
    let shown = [9, 10, 11].map(|pause| {
        let mut world = stage();
        world.perform("ann: Bow()", &goals).pass(pause).perform("ann: Speak()", &goals);
        world.perform("ann: Leave()", &goals).trace("show")
    });
    let library = learned(&rules, &shown);
    assert_mentions(&script::text(&library), &["Wait(10)"]);
    let orders = ["0 ann: Bow()", "11 ann: Speak()", "12 ann: Leave()"];
    Run::new(&library, "Perform()", stage()).pass(14).check(&orders, Succeeded);
}

#[test]
fn alternatives_that_nothing_separates_are_a_seeded_and_weighted_choice() {
    let rules = Rules::new().action("Nod()", "").action("Wave()", "").goal("Acknowledge()", "");
    let street = || rules.world("ann walker mine");
    let shown = ["Nod", "Nod", "Wave", "Nod", "Nod", "Wave", "Nod", "Nod"].map(|gesture| {
        street().perform(&format!("ann: {gesture}()"), &["Acknowledge()"]).trace("street")
    });
    let library = learned(&rules, &shown);
    let gestures = || -> Vec<String> {
        (0..200)
            .map(|seed| {
                Run::seeded(&library, "Acknowledge()", street(), seed).pass(3).log.join(", ")
            })
            .collect()
    };
    let count = |order: &str| gestures().iter().filter(|it| *it == order).count();
    let (nods, waves) = (count("0 ann: Nod()"), count("0 ann: Wave()"));
    // Three in four is 150, with a standard deviation of 6.
    assert!(
        (130..=170).contains(&nods) && nods + waves == 200,
        "{nods}, {waves}:\n{}",
        script::text(&library)
    );
    assert_eq!(gestures(), gestures());
}

#[test]
fn an_event_sets_off_a_rule_of_an_ongoing_goal() {
    let rules = Rules::new().action("Answer()", "").ongoing("MindDoor()");
    let shown = [[3, 9, 5, 14], [12, 4, 7, 6], [6, 15, 3, 8]].map(|gaps| {
        let mut world = rules.world("ann butler mine");
        for gap in gaps {
            world.pass(2).happen("Creak");
            world.pass(gap).happen("Knock");
            world.perform("ann: Answer()", &["MindDoor()"]);
        }
        world.pass(5).trace("hall")
    });
    let mut run = Run::new(&learned(&rules, &shown), "MindDoor()", rules.world("bob butler mine"));
    for (gap, event) in [(20, "Creak"), (20, "Knock"), (5, "Knock"), (100, "Knock")] {
        run.pass(gap).world.happen(event);
    }
    run.pass(20).check(&["40 bob: Answer()", "45 bob: Answer()", "145 bob: Answer()"], Running);
}

#[test]
fn a_step_waits_for_what_the_demonstrator_waited_for() {
    let rules = Rules::new()
        .action("Light(oven)", "")
        .action("Load(oven)", "oven.loaded = true")
        .goal("Bake(stove)", "stove.loaded");
    let bakery = || rules.world("ann baker mine; kiln oven !hot !loaded");
    let shown = [3, 12, 7].map(|warming| {
        let mut world = bakery();
        world.perform("ann: Light(kiln)", &["Bake(kiln)"]).pass(warming).set("kiln", "hot", true);
        world.perform("ann: Load(kiln)", &["Bake(kiln)"]).trace("bakery")
    });
    let mut run = Run::new(&learned(&rules, &shown), "Bake(kiln)", bakery());
    run.pass(30).world.set("kiln", "hot", true);
    run.pass(2).check(&["0 ann: Light(kiln)", "30 ann: Load(kiln)"], Succeeded);
}

#[test]
fn a_procedure_goes_on_where_it_was_after_an_interrupt() {
    let rules = Rules::new()
        .action("Knead(loaf)", "")
        .lasting(5)
        .action("Shape(loaf)", "")
        .lasting(5)
        .action("Glaze(loaf)", "loaf.done = true")
        .lasting(5)
        .action("Douse(stove)", "stove.burning = false")
        .lasting(2)
        .goal("Work()", "all(l in loaf: l.done)")
        .goal("Make(bread)", "bread.done")
        .goal("PutOut(fire)", "not fire.burning");
    let bakery = || {
        rules.world(
            "ann baker @0,0 mine; a loaf @1,0 !done; b loaf @2,0 !done; hob stove @0,3 !burning",
        )
    };
    let shown = [[0, 4], [2, 3], [1, 5]].map(|fires| {
        let mut world = bakery();
        let steps = ["a", "b"]
            .into_iter()
            .flat_map(|loaf| ["Knead", "Shape", "Glaze"].map(|action| (action, loaf)));
        for (place, (action, loaf)) in steps.enumerate() {
            let (order, goals) =
                (format!("ann: {action}({loaf})"), ["Work()", &format!("Make({loaf})")]);
            if fires.contains(&place) {
                world.order(&order, &goals).pass(3).set("hob", "burning", true);
                world.perform("ann: Douse(hob)", &["Work()", "PutOut(hob)"]);
            }
            world.perform(&order, &goals);
        }
        world.trace("bakery")
    });
    let mut run = Run::new(&learned(&rules, &shown), "Work()", bakery());
    run.world.remove("b");
    run.pass(7).world.set("hob", "burning", true);
    let orders = [
        "0 ann: Knead(a)",
        "5 ann: Shape(a)",
        "7 ann: Douse(hob)",
        "9 ann: Shape(a)",
        "14 ann: Glaze(a)",
    ];
    run.pass(14).check(&orders, Succeeded);
}

#[test]
fn a_loss_that_was_made_good_once_is_not_taken_for_a_habit() {
    let rules = Rules::new()
        .action("Hire(trade: text)", "")
        .lasting(2)
        .action("Sweep()", "")
        .ongoing("KeepInn()");
    let (inn, goals) =
        (|| rules.world("ann keeper mine; bob porter mine; cy cook mine"), ["KeepInn()"]);
    let mut shown = inn();
    for round in 0..10 {
        // With much else that varies, one moment does not pay for a condition.
        for number in 0..60 {
            shown.set(
                "ann",
                &format!("mood{number}"),
                f64::from((round * number + number / 7) % 11),
            );
        }
        if round == 4 {
            shown.remove("cy");
            shown.order(r#"ann: Hire("cook")"#, &goals);
        }
        if round == 6 {
            shown.add("dee cook mine");
        }
        shown.order("bob: Sweep()", &goals).pass(1);
    }
    let library = learned(&rules, &[shown.trace("inn")]);
    let mut run = Run::new(&library, "KeepInn()", inn());
    run.pass(20).world.remove("cy");
    let hired: Vec<&String> =
        run.pass(1).log.iter().filter(|order| order.contains("Hire")).collect();
    assert_eq!(hired, ["20 ann: Hire(cook)"], "{}", script::text(&library));
}
