//! What the planner does with behaviors that are written out here, so that nothing depends on the
//! learner's choices.

mod depot;
mod fallback;
mod goals;
mod groups;
mod live_changes;
mod retrieval;
mod steps;
mod watching;

use playact::internal::{
    game::Expr,
    library::{Behavior, Id, Library, Step, Task},
};

use super::fixture::{Rules, World};
use crate::written::library_from_script;
use playact::internal::library::Recurrence;

fn rules() -> Rules {
    Rules::new()
        .action("Water(plant)", "plant.wet = true")
        .action("Pick(plant)", "plant.picked = true")
        .lasting(3)
        .action("Pull(plant)", "plant.picked = true")
        .failing_if("plant.deep")
        .action("Hire()", "")
        .lasting(5)
        .costing("gold", 3)
        .action("Feast()", "")
        .costing("gold", 2)
        .goal("Harvest()", "all(p in plant: p.picked)")
        .goal("Tend(crop)", "crop.picked")
        .goal("Soak(crop)", "crop.wet")
        .goal("Spend()", "")
        .goal("Count(n: number)", "")
        .ongoing("Irrigate()")
}

fn field() -> World {
    rules().world("ann farmer @0,0 mine; bean plant @0,1; leek plant @0,5")
}

fn expr(text: &str) -> Option<Expr> {
    Some(text.parse().unwrap())
}

/// A step with one description at most, as `Pick(nearest plant)`.
fn step(text: &str) -> Step {
    let (name, description) = text.strip_suffix(')').unwrap().split_once('(').unwrap();
    let task = if rules().game.goal(&name.into()).is_some() { Task::Goal } else { Task::Action };
    Step::new(
        Id::of(text),
        task(name.into()),
        Some(description).filter(|it| !it.is_empty()).and_then(expr),
    )
}

fn rule(text: &str) -> Step {
    Step { recurrence: Recurrence::Rule, ..step(text) }
}

/// With no order among the steps.
fn together<const N: usize>(goal: &str, steps: [Step; N]) -> Behavior {
    let id = Id::of(format_args!("{goal} {}", steps[0].id));
    Behavior {
        id,
        goal: goal.into(),
        steps: steps.into(),
        team: true,
        demonstrations: 1,
        ..Behavior::default()
    }
}

fn in_order<const N: usize>(goal: &str, mut steps: [Step; N]) -> Behavior {
    for index in 1..N {
        steps[index].after = vec![steps[index - 1].id];
    }
    Behavior { team: false, ..together(goal, steps) }
}

fn written(script: &str) -> Library {
    library_from_script(script, &rules().game).unwrap()
}

fn library<const N: usize>(behaviors: [Behavior; N]) -> Library {
    Library { behaviors: behaviors.into(), ..Library::empty(rules().game) }
}
