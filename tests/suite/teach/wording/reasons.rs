use playact::internal::{game::Value, wording::Glossary};

use super::library;
use crate::teach::fixture::{Rules, Run};

/// Why ann does not start the one step of Harvest.
#[track_caller]
fn check(step: &str, expected: &str) {
    let mut rules = Rules::new()
        .action("Pick(plant)", "")
        .action("Cut(plant)", "")
        .goal("Harvest()", "false")
        .goal("Tend(crop)", "crop.picked");
    rules.game.actions[1].precondition = "actor.mine and plant.size > 5".parse().ok();
    let script = format!(
        "behavior Harvest()\n  repeat {step}\nbehavior Tend(crop)\n  when crop.size > 7: Pick(crop)"
    );
    let library = library(&rules.game, &script);
    let world = rules.world("ann farmer @0,0 mine; bean plant @0,2 wet !picked size=2; leek plant @0,3 !wet picked size=4");
    let mut run = Run::new(&library, "Harvest()", world);
    run.pass(1);
    let explanation = run.planner.explain(&"ann".into(), &run.world.state());
    let label = |value: &Value| value.to_string();
    let reason = Glossary::of(&library).reason(
        &library.edited_behaviors(),
        &explanation.unstarted[0],
        &label,
    );
    assert_eq!(reason.cause, expected);
}

#[test]
fn only_the_clause_that_fails_is_named() {
    check(
        "if actor.mine and count(plant) >= 3: Pick(any plant)",
        "only if there are at least 3 plants; it is 2",
    );
    check(
        "if actor.tired or actor.x > 1: Pick(any plant)",
        "only if the actor is tired or the actor's x is more than 1; it is 0",
    );
    check("Pick(any plant) unless actor.mine", "not needed, as the actor is ours");
    check("Tend(nearest plant)", "only if that crop's size is more than 7; it is 2");
}

#[test]
fn a_description_that_finds_nothing_names_the_test_that_none_passes() {
    check("Pick(any tree)", "there is no tree");
    check(
        "Pick(any plant where size > 9 and wet)",
        "for each of the plants (2), its size is not more than 9",
    );
    check(
        "Pick(any plant where wet and picked)",
        "there is just one plant that is wet, and it is not picked",
    );
    check("Pick(actor.favourite.next)", "the actor has no favourite");
    check(
        "Cut(nearest plant)",
        "the game allows it for no plant: only if that plant's size is more than 5; it is 2",
    );
    check("Tend(any plant where picked)", "it is done already for every plant that fits");
}
