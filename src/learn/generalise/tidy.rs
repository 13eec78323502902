//! Makes behaviors shorter to read without changing what they do.

use crate::{
    game::{Expr, GoalType, Name, expr::Operator},
    library::{Behavior, Evidence, Id, Performer, Step},
};

pub(super) fn tidy(behavior: &mut Behavior, goal: &GoalType) {
    merge_kinds(&mut behavior.steps);
    let expressions: Vec<Expr> = behavior.expressions().cloned().collect();
    let is_used = |alias: &Name| {
        expressions
            .iter()
            .any(|expr| expr.contains(|part| matches!(part, Expr::Name(name) if name == alias)))
    };
    let mut names: Vec<Name> = goal.params.iter().map(|param| param.name.clone()).collect();
    for arg in behavior.steps.iter_mut().flat_map(|step| &mut step.args) {
        arg.alias = arg.alias.take().filter(is_used);
        names.extend(arg.alias.clone());
    }
    let steps = &behavior.steps;
    behavior.questions.retain(|question| {
        steps.iter().any(|step| {
            step.id == question.step
                && step.args.iter().any(|arg| matches!(arg.description, Expr::Pick(_)))
        })
    });
    let of_steps = behavior.steps.iter_mut().flat_map(|step| {
        step.args
            .iter_mut()
            .map(|arg| &mut arg.description)
            .chain(&mut step.guard)
            .chain(&mut step.unless)
    });
    let of_questions = behavior
        .questions
        .iter_mut()
        .flat_map(|question| [&mut question.taken, &mut question.other]);
    for expr in of_steps.chain(of_questions) {
        *expr = without_weaker_limits(&shortened(expr, &names));
    }
}

/// Of two limits on one number from one side, keeps the stricter.
fn without_weaker_limits(expr: &Expr) -> Expr {
    let implies = |a: &Expr, b: &Expr| match (a, b) {
        (Expr::Binary(side, own, limit), Expr::Binary(other_side, other, weaker))
            if (side, own) == (other_side, other) =>
        {
            match (side, &**limit, &**weaker) {
                (Operator::AtLeast, Expr::Const(a), Expr::Const(b)) => {
                    a.as_number() > b.as_number()
                }
                (Operator::Less, Expr::Const(a), Expr::Const(b)) => a.as_number() < b.as_number(),
                _ => false,
            }
        }
        _ => false,
    };
    expr.rewritten(&|part| {
        let tests = part.conjuncts();
        let needed: Vec<Expr> = tests
            .iter()
            .filter(|it| !tests.iter().any(|other| implies(other, it)))
            .copied()
            .cloned()
            .collect();
        if needed.len() < tests.len() { Expr::all(needed) } else { None }
    })
}

/// Writes `it.colour` as `colour`, wherever no parameter has that name.
pub(in crate::learn) fn shortened(expr: &Expr, params: &[Name]) -> Expr {
    expr.rewritten(&|part| match part {
        Expr::Attribute(owner, name) if **owner == Expr::It && !params.contains(name) => {
            Some(Expr::Name(name.clone()))
        }
        _ => None,
    })
}

/// Joins rules that differ only in who follows them, where no rule between them is for the later
/// one's actors.
fn merge_kinds(steps: &mut Vec<Step>) {
    let comparable = |step: &Step| Step {
        id: Id::default(),
        by: Performer::Anyone,
        evidence: Evidence::default(),
        sources: Vec::new(),
        ..step.clone()
    };
    let mut later = 0;
    while let Some(step) = steps.get(later) {
        let is_awaited = steps.iter().any(|other| other.after.contains(&step.id));
        let has_other_kinds = |other: &Step| match (&step.by, &other.by) {
            (Performer::Kinds(own), Performer::Kinds(theirs)) => {
                !own.iter().any(|kind| theirs.contains(kind))
            }
            _ => false,
        };
        let duplicate = (0..later)
            .rev()
            .take_while(|it| has_other_kinds(&steps[*it]))
            .find(|it| comparable(&steps[*it]) == comparable(step));
        let Some(duplicate) = duplicate.filter(|_| step.repeats() && !is_awaited) else {
            later += 1;
            continue;
        };
        let (merged, kept) = (steps.remove(later), &mut steps[duplicate]);
        if let (Performer::Kinds(own), Performer::Kinds(theirs)) = (&mut kept.by, merged.by) {
            own.extend(theirs);
        }
        kept.evidence.support += merged.evidence.support;
        kept.evidence.against += merged.evidence.against;
        kept.sources.extend(merged.sources);
    }
}

/// Sorts behaviors breadth first from the top goal. Those that it does not reach go last.
pub(in crate::learn) fn callers_first(mut behaviors: Vec<Behavior>, top: &Name) -> Vec<Behavior> {
    let mut goals = vec![top.clone()];
    let mut reached = 0;
    while let Some(goal) = goals.get(reached).cloned() {
        for subgoal in
            behaviors.iter().filter(|behavior| behavior.goal == goal).flat_map(Behavior::subgoals)
        {
            if !goals.contains(subgoal) {
                goals.push(subgoal.clone());
            }
        }
        reached += 1;
    }
    behaviors.sort_by_key(|behavior| {
        goals.iter().position(|goal| *goal == behavior.goal).unwrap_or(goals.len())
    });
    behaviors
}
