//! Adapts a forced step: without its guard, and with fewer `where` tests if its descriptions pick
//! out nothing.

use super::{
    act::StepRef,
    adapt::{Adapted, Blocker, StepArgs},
    tree::GoalNode,
    visitor::TreeVisitor,
};
use crate::{
    game::{Context, Entity, Expr},
    library::Step,
};

impl<'a> TreeVisitor<'a> {
    /// Also gives the descriptions that took the place of the step's own.
    pub fn adapt_relaxed(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'_>,
        actor: Option<&'a Entity>,
        seed: u64,
    ) -> Option<(Adapted<'a>, Vec<Expr>)> {
        let Step { id, task, args, unless, .. } = step_ref.step;
        let mut step =
            Step { args: args.clone(), unless: unless.clone(), ..Step::new(*id, task.clone(), []) };
        let adapt = |step: &Step| self.adapt(node, StepRef { step, ..step_ref }, actor, seed);
        let arguments_found = |step: &Step| {
            let (context, mut found) =
                (Context { seed, ..self.step_context(node, actor) }, StepArgs::new());
            self.find_arguments(&context, StepRef { step, ..step_ref }, actor, &mut found);
            found.len()
        };
        let mut relaxed = Vec::new();
        loop {
            match adapt(&step) {
                Ok(adapted) => return Some((adapted, relaxed)),
                Err(Blocker::NothingFits) => {}
                Err(_) => return None,
            }
            let index = arguments_found(&step);
            let fitting =
                relaxations(&args.get(index)?.description).into_iter().find(|description| {
                    step.args[index].description.clone_from(description);
                    arguments_found(&step) > index
                        && matches!(adapt(&step), Ok(_) | Err(Blocker::NothingFits))
                });
            relaxed.push(fitting?);
        }
    }
}

/// The description without each one of its tests, the last first, and then without any.
fn relaxations(description: &Expr) -> Vec<Expr> {
    let without = |is_dropped: &dyn Fn(usize) -> bool| {
        let (mut relaxed, mut tests) = (description.clone(), 0);
        drop_tests(&mut relaxed, &mut tests, is_dropped);
        (relaxed, tests)
    };
    let (bare, tests) = without(&|_| true);
    let singly = (0..tests).rev().map(|dropped| without(&|test| test == dropped).0);
    singly.chain((tests > 1).then_some(bare)).collect()
}

/// Tests are numbered as they are written, and `seen` counts them. A description within a test is a
/// part of that test.
fn drop_tests(expr: &mut Expr, seen: &mut usize, is_dropped: &dyn Fn(usize) -> bool) {
    let filter = match expr {
        Expr::Pick(pick) => pick.filter.take(),
        Expr::Quantified(_) => return,
        _ => None,
    };
    for child in expr.children_mut() {
        drop_tests(child, seen, is_dropped);
    }
    if let (Expr::Pick(pick), Some(filter)) = (expr, filter) {
        let tests = filter.conjuncts();
        let kept = (*seen..).zip(&tests).filter(|(number, _)| !is_dropped(*number));
        pick.filter = Expr::all(kept.map(|(_, test)| (*test).clone()));
        *seen += tests.len();
    }
}
