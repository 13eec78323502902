//! Reorders rules that spend a shared stock. They are for different kinds of actor, so no single
//! decision table can order them.

use crate::{
    game::Game,
    library::{Behavior, Performer, Step, Task},
};

/// The behaviors with one rule that spends moved above another, in each way that changes nothing
/// else.
pub(super) fn reorderings(game: &Game, behaviors: &[Behavior]) -> Vec<Vec<Behavior>> {
    let spends = |step: &Step| {
        let mut costly = game.actions.iter().filter(|action| action.cost.is_some());
        step.repeats()
            && !matches!(step.task, Task::Wait(_))
            && costly.any(|it| super::leads_to(behaviors, step, &it.name))
    };
    let mut all = Vec::new();
    for (index, behavior) in behaviors.iter().enumerate() {
        let steps = &behavior.steps;
        for lower in (0..steps.len()).filter(|it| spends(&steps[*it])) {
            let above =
                (0..lower).rev().take_while(|it| are_for_other_actors(&steps[*it], &steps[lower]));
            for upper in above.filter(|it| spends(&steps[*it])) {
                let mut moved = behaviors.to_vec();
                moved[index].steps[upper..=lower].rotate_right(1);
                all.push(moved);
            }
        }
    }
    all
}

fn are_for_other_actors(a: &Step, b: &Step) -> bool {
    match (&a.by, &b.by) {
        (Performer::Kinds(own), Performer::Kinds(theirs)) => {
            !own.iter().any(|kind| theirs.contains(kind))
        }
        _ => false,
    }
}
