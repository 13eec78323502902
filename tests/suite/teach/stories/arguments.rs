//! Whom and what an action is aimed at.

use playact::internal::{
    game::Expr,
    library::{Id, Question, Step, Task, script},
    planner::Status::{Running, Succeeded},
};

use crate::teach::fixture::{Rules, Run, assert_mentions, learned, learned_with};

#[test]
fn an_introduction_shown_on_tracy_greets_another_person_by_name() {
    let rules = Rules::new()
        .action("Walk(to)", "")
        .action("Smile()", "")
        .action("Talk(to, words: text)", "to.greeted = true")
        .goal("Introduce(person)", "person.greeted");
    let goals = ["Introduce(tracy)"];
    let mut world = rules.world(
        "me host @0,0 mine name=Sam; tracy guest @4,4 name=Tracy; omar guest @1,1 name=Omar",
    );
    world.perform("me: Walk(tracy)", &goals).perform("me: Smile()", &goals);
    world.perform(r#"me: Talk(tracy, "Hi Tracy, I am Sam")"#, &goals);
    let party = rules
        .world("you host @0,0 mine name=Kim; g1 guest @1,0 name=Tracy; g2 guest @9,9 name=Zoë");
    Run::new(&learned(&rules, &[world.trace("party")]), "Introduce(g2)", party).pass(4).check(
        &["0 you: Walk(g2)", "1 you: Smile()", r#"2 you: Talk(g2, "Hi Zoë, I am Kim")"#],
        Succeeded,
    );
}

#[test]
fn a_single_case_falls_back_on_the_most_similar_entity() {
    let rules = Rules::new().action("Take(tool)", "").goal("Equip()", "");
    // It is neither the nearest nor the farthest, the first nor the last, and no one attribute sets it apart.
    let mut shed = rules.world(
        "ann smith @0,0 mine; a tool @1,0 weight=1 length=50; b tool @2,0 weight=9 length=10; \
         c tool @3,0 weight=5 length=30; d tool @4,0 weight=5 length=90; e tool @5,0 weight=20 length=30",
    );
    let library = learned(&rules, &[shed.perform("ann: Take(c)", &["Equip()"]).trace("shed")]);
    let other = rules.world(
        "bob smith @0,0 mine; p tool @1,0 weight=30 length=3; q tool @6,0 weight=6 length=28; r tool @9,0 weight=1 length=99",
    );
    Run::new(&library, "Equip()", other).pass(2).check(&["0 bob: Take(q)"], Succeeded);
}

#[test]
fn a_building_shown_where_there_is_now_a_wall_goes_beside_it() {
    let rules = Rules::new().action("Erect(at: position)", "").goal("Fortify(home)", "");
    let level = |entities: &str, walls: &[[i32; 2]]| {
        let mut world = rules.world(entities);
        world.setting = world.setting.with_size(20, 20).with_blocked(walls.iter().copied());
        world
    };
    let shown = [(2, 2, "0,7"), (5, 3, "9,9"), (3, 6, "1,1")].map(|(x, y, mason)| {
        let mut world = level(&format!("ann mason @{mason} mine; keep castle @{x},{y}"), &[]);
        world.perform(&format!("ann: Erect([{}, {y}])", x + 2), &["Fortify(keep)"]).trace("fort")
    });
    let library = learned(&rules, &shown);
    let check = |walls: &[[i32; 2]], order: &str| {
        let world = level("bob mason @0,0 mine; hall castle @4,8", walls);
        Run::new(&library, "Fortify(hall)", world).pass(2).check(&[order], Succeeded);
    };
    check(&[], "0 bob: Erect([6, 8])");
    // Of the four cells beside the one that was shown, only this one is open.
    check(&[[6, 8], [5, 8], [6, 7], [6, 9]], "0 bob: Erect([7, 8])");
}

#[test]
fn what_is_always_put_beside_the_actor_is_not_tied_to_a_landmark_that_stood_by() {
    let rules = Rules::new().action("Pitch(at: position)", "").goal("Camp()", "");
    // The well fits each place exactly, and the actor only to within a step.
    let shown = [(2, 2, 0), (7, 3, 1), (4, 8, 0)].map(|(x, y, aside)| {
        let mut world =
            rules.world(&format!("ann scout @{},{} mine; w well @{x},{y}", x + aside, y + 1));
        world.perform(&format!("ann: Pitch([{}, {}])", x + 1, y + 1), &["Camp()"]).trace("camp")
    });
    let world = rules.world("bob scout @20,20 mine; w well @0,0");
    Run::new(&learned(&rules, &shown), "Camp()", world)
        .pass(2)
        .check(&["0 bob: Pitch([21, 20])"], Succeeded);
}

#[test]
fn a_price_is_worked_out_from_the_cost() {
    let rules = Rules::new()
        .action("Tag(ware, price: number)", "ware.price = price")
        .goal("Sell(item)", "item.price > 0");
    let shown = [(10, 7, 12.0), (25, 3, 30.0), (4, 9, 4.8)].map(|(cost, weight, price)| {
        let mut shop =
            rules.world(&format!("ann keeper mine; jam ware cost={cost} weight={weight}"));
        shop.perform(&format!("ann: Tag(jam, {price})"), &["Sell(jam)"]).trace("shop")
    });
    let shop = rules.world("bob keeper mine; tea ware cost=50 weight=1");
    Run::new(&learned(&rules, &shown), "Sell(tea)", shop)
        .pass(2)
        .check(&["0 bob: Tag(tea, 60)"], Succeeded);
}

#[test]
fn a_choice_that_the_demonstrations_leave_open_is_asked_about() {
    let rules = Rules::new().action("Strike(foe)", "foe.down = true").goal("Fight()", "");
    let script_after = |fights: &[[(u32, u32); 3]]| {
        let traces = fights.iter().map(|foes| {
            let mut world = rules.world("ann knight @0,0 mine");
            // The one that is struck stands in the middle of the list.
            for place in [1, 0, 2] {
                world.add(&format!("f{place} foe @{},0 health={}", foes[place].0, foes[place].1));
            }
            world.perform("ann: Strike(f0)", &["Fight()"]).trace("fight")
        });
        script::text(&learned(&rules, &traces.collect::<Vec<_>>()))
    };
    let mut fights =
        vec![[(1, 2), (4, 5), (6, 9)], [(5, 6), (9, 8), (7, 7)], [(3, 9), (4, 14), (8, 11)]];
    assert_mentions(
        &script_after(&fights),
        &["Strike(nearest foe)", "the least health", "Show a moment"],
    );
    fights.extend([[(8, 1), (2, 6), (3, 4)], [(4, 7), (1, 12), (9, 9)]]);
    let settled = script_after(&fights);
    assert!(
        settled.contains("Strike(foe with the least health)") && !settled.contains("nearest"),
        "{settled}"
    );
}

#[test]
fn a_misclick_that_was_replaced_at_once_is_discounted() {
    let rules = Rules::new()
        .action("Pick(plant)", "plant.picked = true")
        .lasting(6)
        .action("Burn(plant)", "")
        .lasting(6)
        .goal("Tend(crop)", "crop.picked");
    let field =
        || rules.world("ann farmer @0,0 mine; bean plant @0,2; leek plant @0,3; kale plant @0,1");
    let shown = ["ann: Pick(leek)", "ann: Pick(kale)", "ann: Burn(bean)"].map(|slip| {
        field()
            .order(slip, &["Tend(bean)"])
            .pass(1)
            .perform("ann: Pick(bean)", &["Tend(bean)"])
            .trace("field")
    });
    Run::new(&learned(&rules, &shown), "Tend(leek)", field())
        .pass(8)
        .check(&["0 ann: Pick(leek)"], Succeeded);
}

#[test]
fn a_rule_asks_for_one_more_even_where_losses_kept_pace_with_the_work() {
    let rules = Rules::new().action("Stoke()", "actor.heat = actor.heat + 1").lasting(3);
    let rules = rules.ongoing("Mind()").goal("Warm(level: number)", "actor.heat >= level");
    let mut forge = rules.world("ann smith mine heat=2");
    for heat in [2.0, 3.0, 4.0] {
        // Two stokings of three only make up for what is lost meanwhile.
        for _ in 0..3 {
            forge.order("ann: Stoke()", &["Mind()"]).pass(1).set("ann", "heat", heat);
            forge.pass(2);
        }
    }
    let library = learned_with(&rules.game, &[forge.trace("forge")], true);
    assert_mentions(&script::text(&library), &["Warm(actor.heat + 1)"]);
    let mut run = Run::new(&library, "Mind()", rules.world("bob smith mine heat=5"));
    run.pass(4).check(&["0 bob: Stoke()", "3 bob: Stoke()"], Running);
}

#[test]
fn the_same_question_is_printed_once() {
    let rules = Rules::new().action("Greet(foe)", "").action("Strike(foe)", "").goal("Fight()", "");
    let mut world = rules.world(
        "ann knight @0,0 mine; a foe @4,0 health=5; b foe @1,0 health=2; c foe @6,0 health=9",
    );
    let mut library =
        learned(&rules, &[world.perform("ann: Strike(b)", &["Fight()"]).trace("fight")]);
    let (behavior, description) =
        (&mut library.behaviors[0], "nearest foe".parse::<Expr>().unwrap());
    behavior.steps = ["Greet", "Strike"]
        .map(|it| Step::new(Id::of(it), Task::Action(it.into()), [description.clone()]))
        .into();
    let advice = "Or the weakest?".to_string();
    let ask = |step: &Step| Question {
        step: step.id,
        taken: description.clone(),
        other: Expr::Actor,
        advice: advice.clone(),
    };
    behavior.questions = behavior.steps.iter().map(ask).collect();
    assert_eq!(script::text(&library).matches(&advice).count(), 1);
}
