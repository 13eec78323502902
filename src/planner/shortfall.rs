//! Finds the part of a description that keeps it from picking anything out.

use super::EvaluatedExpr;
use crate::{
    game::{
        Context, Entity, Expr, Name, Value,
        expr::{Bound, Datum, Pick},
    },
    library::Task,
};

/// Why a description picks out nothing. A `kind` of `None` is every kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    NoneOfKind(Option<Name>),
    /// So many `candidates` pass the tests in `passed`, and none of them passes `test`.
    NonePasses {
        kind: Option<Name>,
        passed: Vec<Expr>,
        candidates: usize,
        test: Expr,
    },
    /// Some fit, but the game refuses the action for each, or else the subgoal is met for each.
    NoneOfUse {
        kind: Option<Name>,
        refusal: Option<EvaluatedExpr>,
    },
    /// This part has no value, though its own parts have.
    Missing(Expr),
}

impl Shortfall {
    /// `description` gives an argument of `task`, and has found none.
    pub(super) fn of<'a>(context: &Context<'a>, task: &Task, description: &'a Expr) -> Self {
        if let Expr::Pick(pick) = description {
            return match context.pick(pick, |_| true) {
                Some(best) => Self::NoneOfUse {
                    kind: pick.kind.clone(),
                    refusal: refusal(context, task, best),
                },
                None => Self::of_filter(context, pick),
            };
        }
        let parts = match description {
            Expr::Quantified(_) => Vec::new(),
            other => other.children(),
        };
        match parts.into_iter().find(|part| matches!(context.eval(part), Datum::Null)) {
            Some(part) => Self::of(context, task, part),
            None => Self::Missing(description.clone()),
        }
    }

    fn of_filter<'a>(context: &Context<'a>, pick: &'a Pick) -> Self {
        let kind = pick.kind.clone();
        let mut left: Vec<&Entity> = context.state.of_kind(kind.as_ref()).collect();
        let mut passed = Vec::new();
        for test in pick.filter.iter().flat_map(Expr::conjuncts) {
            let candidates = left.len();
            left.retain(|entity| context.eval_on(test, entity).holds());
            if left.is_empty() && candidates > 0 {
                return Self::NonePasses { kind, passed, candidates, test: test.clone() };
            }
            passed.push(test.clone());
        }
        Self::NoneOfKind(kind)
    }
}

/// The game's precondition for an action on one entity, if that does not hold.
fn refusal(context: &Context<'_>, task: &Task, target: &Entity) -> Option<EvaluatedExpr> {
    let Task::Action(name) = task else { return None };
    let action = context.game.action(name)?;
    let params = Bound::all(&action.params, &[Value::from(target.id.clone())]);
    let context = Context { params: &params, ..*context };
    Some(EvaluatedExpr::of(&context, action.precondition.as_ref()?)).filter(|it| !it.holds)
}
