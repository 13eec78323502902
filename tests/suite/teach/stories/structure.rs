//! Which steps and behaviors are run.

use playact::internal::planner::Status::Succeeded;

use crate::teach::fixture::{Rules, Run, learned};

#[test]
fn parallel_branches_run_together_and_what_follows_waits_for_both() {
    let rules = Rules::new()
        .action("Roast()", "")
        .lasting(4)
        .action("Lay()", "")
        .lasting(2)
        .action("Serve()", "")
        .goal("Host()", "")
        .goal("Cook()", "")
        .goal("SetTable()", "");
    let mut world = rules.world("ann cook mine; bob waiter mine");
    world.order("ann: Roast()", &["Host()", "Cook()"]).perform("bob: Lay()", &["Host()", "SetTable()"]);
    let library = learned(&rules, &[world.perform("bob: Serve()", &["Host()"]).trace("dinner")]);
    Run::new(&library, "Host()", rules.world("w waiter mine; c cook mine"))
        .pass(6)
        .check(&["0 c: Roast()", "0 w: Lay()", "4 w: Serve()"], Succeeded);
}

#[test]
fn another_behavior_is_tried_when_one_fails() {
    let rules = Rules::new()
        .action("Knock(door)", "")
        .action("Push(door)", "door.open = true")
        .failing_if("door.jammed")
        .action("Aim(door)", "")
        .action("Kick(door)", "door.open = true")
        .goal("Enter(way)", "way.open");
    let shown = [("wood", ["Knock", "Push"]), ("iron", ["Aim", "Kick"])].map(|(material, actions)| {
        let mut world = rules.world(&format!("ann thief mine; gate door !open material={material}"));
        for action in actions {
            world.perform(&format!("ann: {action}(gate)"), &["Enter(gate)"]);
        }
        world.trace(material)
    });
    let world = rules.world("bob thief mine; hatch door !open material=wood jammed");
    let orders = ["0 bob: Knock(hatch)", "1 bob: Push(hatch)", "2 bob: Aim(hatch)", "3 bob: Kick(hatch)"];
    Run::new(&learned(&rules, &shown), "Enter(hatch)", world).pass(6).check(&orders, Succeeded);
}

#[test]
fn a_step_whose_purpose_holds_is_skipped() {
    let rules = Rules::new()
        .action("Unlock(chest)", "chest.locked = false")
        .action("Empty(chest)", "chest.looted = true")
        .goal("Loot(box)", "box.looted");
    let mut world = rules.world("ann thief mine; trunk chest locked !looted");
    world.perform("ann: Unlock(trunk)", &["Loot(trunk)"]).perform("ann: Empty(trunk)", &["Loot(trunk)"]);
    let library = learned(&rules, &[world.trace("attic")]);
    let cellar = || rules.world("bob thief mine; shut chest locked !looted; ajar chest !locked !looted");
    Run::new(&library, "Loot(shut)", cellar()).pass(3).check(&["0 bob: Unlock(shut)", "1 bob: Empty(shut)"], Succeeded);
    Run::new(&library, "Loot(ajar)", cellar()).pass(3).check(&["0 bob: Empty(ajar)"], Succeeded);
}

#[test]
fn a_rule_outlasts_the_demonstration_and_a_step_keeps_its_guard() {
    let rules = Rules::new()
        .action("Wrap(parcel)", "")
        .action("Post(parcel)", "parcel.sent = true")
        .goal("SendAll()", "all(p in parcel: p.sent)")
        .goal("Send(item)", "item.sent");
    let office = |parcels: &[(u32, bool)]| {
        let mut world = rules.world("ann clerk @0,0 mine");
        parcels.iter().for_each(|(x, fragile)| world.add(&format!("p{x} parcel @{x},0 !sent fragile={fragile}")));
        world
    };
    let shown =
        [[(4, true), (1, false), (6, false)], [(7, true), (5, false), (2, true)], [(3, false), (9, false), (8, true)]];
    let shown = shown.map(|mut parcels| {
        let mut world = office(&parcels);
        parcels.sort_unstable();
        for (x, fragile) in parcels {
            for action in &["Wrap", "Post"][usize::from(!fragile)..] {
                world.perform(&format!("ann: {action}(p{x})"), &["SendAll()", &format!("Send(p{x})")]);
            }
        }
        world.trace("office")
    });
    let orders = ["Post(p1)", "Post(p2)", "Wrap(p3)", "Post(p3)", "Post(p11)", "Post(p20)"];
    let orders: Vec<String> = orders.iter().enumerate().map(|(time, order)| format!("{time} ann: {order}")).collect();
    Run::new(
        &learned(&rules, &shown),
        "SendAll()",
        office(&[(20, false), (3, true), (1, false), (11, false), (2, false)]),
    )
    .pass(8)
    .check(&orders.iter().map(String::as_str).collect::<Vec<_>>(), Succeeded);
}

#[test]
fn an_action_that_serves_two_overlapping_goals_is_issued_once() {
    let rules = Rules::new()
        .action("Dress()", "")
        .action("Drive()", "")
        .action("Shop()", "")
        .goal("Morning()", "")
        .goal("GoOut()", "")
        .goal("GetFood()", "");
    let home = || rules.world("ann person mine");
    let mut world = home();
    world.perform("ann: Dress()", &["GoOut()"]).perform("ann: Drive()", &["GoOut()", "GetFood()"]);
    let library = learned(&rules, &[world.perform("ann: Shop()", &["GetFood()"]).trace("morning")]);
    Run::new(&library, "Morning()", home())
        .pass(6)
        .check(&["0 ann: Dress()", "1 ann: Drive()", "2 ann: Shop()"], Succeeded);
}
