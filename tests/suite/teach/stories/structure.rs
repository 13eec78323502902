//! Which steps and behaviors are run.

use playact::internal::{
    game::{Context, Entity, Game, State},
    planner::Status::Succeeded,
};

use crate::teach::fixture::{Rules, Run, learned, learned_with};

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
    world
        .order("ann: Roast()", &["Host()", "Cook()"])
        .perform("bob: Lay()", &["Host()", "SetTable()"]);
    let library = learned(&rules, &[world.perform("bob: Serve()", &["Host()"]).trace("dinner")]);
    Run::new(&library, "Host()", rules.world("w waiter mine; c cook mine"))
        .pass(6)
        .check(&["0 w: Lay()", "0 c: Roast()", "4 w: Serve()"], Succeeded);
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
    let shown =
        [("wood", ["Knock", "Push"]), ("iron", ["Aim", "Kick"])].map(|(material, actions)| {
            let mut world =
                rules.world(&format!("ann thief mine; gate door !open material={material}"));
            for action in actions {
                world.perform(&format!("ann: {action}(gate)"), &["Enter(gate)"]);
            }
            world.trace(material)
        });
    let world = rules.world("bob thief mine; hatch door !open material=wood jammed");
    let orders =
        ["0 bob: Knock(hatch)", "1 bob: Push(hatch)", "2 bob: Aim(hatch)", "3 bob: Kick(hatch)"];
    Run::new(&learned(&rules, &shown), "Enter(hatch)", world).pass(6).check(&orders, Succeeded);
}

#[test]
fn a_step_whose_purpose_holds_is_skipped() {
    let rules = Rules::new()
        .action("Unlock(chest)", "chest.locked = false")
        .action("Empty(chest)", "chest.looted = true")
        .goal("Loot(box)", "box.looted");
    let mut world = rules.world("ann thief mine; trunk chest locked !looted");
    world
        .perform("ann: Unlock(trunk)", &["Loot(trunk)"])
        .perform("ann: Empty(trunk)", &["Loot(trunk)"]);
    let library = learned(&rules, &[world.trace("attic")]);
    let cellar =
        || rules.world("bob thief mine; shut chest locked !looted; ajar chest !locked !looted");
    Run::new(&library, "Loot(shut)", cellar())
        .pass(3)
        .check(&["0 bob: Unlock(shut)", "1 bob: Empty(shut)"], Succeeded);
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
        for (x, fragile) in parcels {
            world.add(&format!("p{x} parcel @{x},0 !sent fragile={fragile}"));
        }
        world
    };
    let shown = [
        [(4, true), (1, false), (6, false)],
        [(7, true), (5, false), (2, true)],
        [(3, false), (9, false), (8, true)],
    ];
    let shown = shown.map(|mut parcels| {
        let mut world = office(&parcels);
        parcels.sort_unstable();
        for (x, fragile) in parcels {
            for action in &["Wrap", "Post"][usize::from(!fragile)..] {
                world.perform(
                    &format!("ann: {action}(p{x})"),
                    &["SendAll()", &format!("Send(p{x})")],
                );
            }
        }
        world.trace("office")
    });
    let orders = ["Post(p1)", "Post(p2)", "Wrap(p3)", "Post(p3)", "Post(p11)", "Post(p20)"];
    let orders: Vec<String> =
        orders.iter().enumerate().map(|(time, order)| format!("{time} ann: {order}")).collect();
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

#[test]
fn a_step_that_was_seen_to_fail_is_followed_by_what_the_demonstrator_did_next() {
    let rules = Rules::new()
        .action("Push(door)", "door.open = true")
        .failing_if("door.jammed")
        .action("Kick(door)", "door.open = true")
        .goal("Enter(way)", "way.open");
    let mut world = rules.world("ann thief mine; gate door !open jammed");
    world.perform("ann: Push(gate)", &["Enter(gate)"]).perform("ann: Kick(gate)", &["Enter(gate)"]);
    let library = learned(&rules, &[world.trace("jammed")]);
    let enter = |door: &str| {
        Run::new(&library, "Enter(back)", rules.world(&format!("bob thief mine; {door}")))
    };
    enter("back door !open jammed")
        .pass(4)
        .check(&["0 bob: Push(back)", "1 bob: Kick(back)"], Succeeded);
    enter("back door !open !jammed").pass(4).check(&["0 bob: Push(back)"], Succeeded);
}

#[test]
fn a_routine_that_ends_as_it_began_is_one_case() {
    let rules =
        Rules::new().action("Bow(person)", "").action("Talk(person)", "").goal("Visit(host)", "");
    let mut world = rules.world("ann guest mine; duke lord");
    for action in ["Bow", "Talk", "Bow"] {
        world.perform(&format!("ann: {action}(duke)"), &["Visit(duke)"]);
    }
    Run::new(
        &learned(&rules, &[world.trace("court")]),
        "Visit(earl)",
        rules.world("bob guest mine; earl lord"),
    )
    .pass(5)
    .check(&["0 bob: Bow(earl)", "1 bob: Talk(earl)", "2 bob: Bow(earl)"], Succeeded);
}

#[test]
fn suggestions_find_a_recursion_that_goes_by_matching_words() {
    let rules = Rules::new()
        .action("Read(scroll)", "scroll.known = true")
        .action("Dispel(ward)", "ward.down = true")
        .goal("Rescue()", "all(p in prisoner: p.behind.down)")
        .goal("Break(barrier)", "barrier.down")
        .goal("Learn(text)", "text.known");
    // Each ward falls to the scroll of its rune, which lies behind the next. The last scroll and ward are a decoy.
    let tower = |runes: &[&str]| {
        let mut entities = format!("ann wizard mine; cy prisoner behind=w{}", runes[0]);
        for (place, rune) in runes.iter().enumerate() {
            let behind = runes[..runes.len() - 1]
                .get(place + 1)
                .map_or(String::new(), |next| format!("behind=w{next}"));
            entities += &format!(
                "; w{rune} ward !down rune={rune}; s{rune} scroll !known rune={rune} {behind}"
            );
        }
        rules.world(&entities)
    };
    let shown = [["a", "b", "c", "d"], ["e", "f", "g", "h"]].map(|runes| {
        let mut world = tower(&runes);
        for rune in runes[..3].iter().rev() {
            world
                .perform(&format!("ann: Read(s{rune})"), &[])
                .perform(&format!("ann: Dispel(w{rune})"), &[]);
        }
        world.trace(runes[0])
    });
    Run::new(&learned_with(&rules.game, &shown, true), "Rescue()", tower(&["p", "q", "r"]))
        .pass(6)
        .check(
            &["0 ann: Read(sq)", "1 ann: Dispel(wq)", "2 ann: Read(sp)", "3 ann: Dispel(wp)"],
            Succeeded,
        );
}

#[test]
fn a_parameter_may_be_called_by_a_word_of_the_language() {
    let file = r#"{"format": "playact-game/1", "name": "farm", "goals": [
        {"name": "Tend", "params": [{"name": "it", "type": "entity"}], "success": "it.picked"}]}"#;
    let game = Game::from_json(&Game::from_json(file).unwrap().to_json()).unwrap();
    let state = State::new([
        Entity::new("bean", "plant").with("picked", true),
        Entity::new("leek", "plant"),
    ]);
    let is_met = |goal: &str| Context::new(&game, &state).is_met(&goal.parse().unwrap());
    assert_eq!((is_met("Tend(bean)"), is_met("Tend(leek)")), (Some(true), Some(false)));
}
