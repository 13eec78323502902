//! Implements `strongest(urge)`, by adding to a rule's guard that no rule below it has a greater
//! urge.

use crate::{
    game::{
        Expr, Game,
        expr::{Function, Operator},
    },
    library::{Behavior, Step, Task, script},
};

pub(super) fn compare(game: &Game, behavior: &mut Behavior) {
    let channel = |step: &Step| {
        if let Task::Action(name) = &step.task { game.channel_of(name) } else { None }
    };
    for index in 0..behavior.steps.len() {
        let step = &behavior.steps[index];
        let Some((own, _)) = urge(step) else { continue };
        let rivals = behavior.steps[index + 1..]
            .iter()
            .filter(|it| it.by == step.by && channel(it) == channel(step));
        let is_not_outdone = |(theirs, conditions): (&Expr, Vec<Expr>)| {
            let is_stronger = theirs.clone().binary(Operator::Greater, own.clone());
            Some(Expr::all(conditions.into_iter().chain([is_stronger]))?.negated())
        };
        let guard = Expr::all(
            step.guard.iter().cloned().chain(rivals.filter_map(urge).filter_map(is_not_outdone)),
        );
        behavior.steps[index].guard = guard;
    }
}

/// A step's urge, and the rest of its guard.
fn urge(step: &Step) -> Option<(&Expr, Vec<Expr>)> {
    let mut parts = step.guard.as_ref()?.conjuncts();
    let index = parts.iter().position(|part| matches!(part, Expr::Call(Function::Strongest, _)))?;
    Some((parts.remove(index).children().pop()?, parts.into_iter().cloned().collect()))
}

/// A guard as the script has it, and the comparisons that [`compare`] added to it.
pub(super) fn split_guard(step: &Step) -> (Option<Expr>, Option<Expr>) {
    let Some(((own, _), guard)) = urge(step).zip(step.guard.as_ref()) else {
        return (step.guard.clone(), None);
    };
    let is_added = |part: &Expr| {
        let Expr::Not(outdone) = part else { return false };
        matches!(outdone.conjuncts().last(), Some(Expr::Binary(Operator::Greater, _, weaker)) if **weaker == *own)
    };
    let (added, written): (Vec<_>, Vec<_>) =
        guard.conjuncts().into_iter().cloned().partition(is_added);
    (Expr::all(written), Expr::all(added))
}

/// A step that runs, as the script has it.
pub(super) fn statement(step: &Step) -> String {
    match split_guard(step) {
        (guard, Some(_)) => script::statement(&Step { guard, ..step.clone() }),
        _ => script::statement(step),
    }
}
