//! Gives `strongest` its meaning, by writing into a rule's guard that no rule below it has a stronger urge.

use crate::{
    game::{
        Expr, Game,
        expr::{Function, Operator},
    },
    library::{Behavior, Step, Task},
};

pub(super) fn compare(game: &Game, behavior: &mut Behavior) {
    let channel = |step: &Step| if let Task::Action(name) = &step.task { game.channel_of(name) } else { None };
    for place in 0..behavior.steps.len() {
        let step = &behavior.steps[place];
        let Some((own, _)) = urge(step) else { continue };
        let rivals = behavior.steps[place + 1..].iter().filter(|it| it.by == step.by && channel(it) == channel(step));
        let is_not_outdone = |(theirs, conditions): (&Expr, Vec<Expr>)| {
            let is_stronger = theirs.clone().binary(Operator::Greater, own.clone());
            Some(Expr::all(conditions.into_iter().chain([is_stronger]))?.negated())
        };
        let guard = Expr::all(step.guard.iter().cloned().chain(rivals.filter_map(urge).filter_map(is_not_outdone)));
        behavior.steps[place].guard = guard;
    }
}

/// A step's urge, and the rest of its guard.
fn urge(step: &Step) -> Option<(&Expr, Vec<Expr>)> {
    let mut parts = step.guard.as_ref()?.conjuncts();
    let place = parts.iter().position(|part| matches!(part, Expr::Call(Function::Strongest, _)))?;
    Some((parts.remove(place).children().pop()?, parts.into_iter().cloned().collect()))
}
