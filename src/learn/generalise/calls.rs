//! What a step calls, and with which descriptions.

use super::{StepDraft, StepOccurrence, TrainingSet};
use crate::{
    game::{Entity, Expr, Game, Param, expr::Function},
    learn::{
        corpus::DecisionPoint,
        describe::{Description, Example, Hints, describe},
        priors::{Prior, bits},
        sample_evenly,
    },
    library::{Evidence, Id, Performer, Question, Step, Task},
};

/// How many of the moments that taught a step are stored with it.
const MAX_SOURCES: usize = 24;

/// A description for each argument of these occurrences of one task.
pub(super) fn describe_all(
    training: &TrainingSet<'_>,
    occurrences: &[&StepOccurrence],
) -> Vec<Description> {
    let (corpus, task) = (training.corpus, &occurrences[0].task);
    let params = task.params(corpus.game).unwrap_or_default();
    let described = |(index, param): (usize, &Param)| {
        let points: Vec<DecisionPoint> =
            occurrences.iter().map(|occurrence| occurrence.point_for(corpus, index)).collect();
        let examples = occurrences
            .iter()
            .zip(&points)
            .map(|(occurrence, point)| Example { point, value: &occurrence.call.args[index] });
        let mut hints = hints(corpus.game, task, params, param);
        hints.required.extend(
            unflipped_flag(training, occurrences, index).filter(|_| corpus.uses(Prior::Causes)),
        );
        describe(corpus, param.kind, &examples.collect::<Vec<_>>(), &hints)
    };
    params.iter().enumerate().map(described).collect()
}

/// A test that an argument's flag still has its old value, if these occurrences always flipped it.
/// A door that is open needs no opening.
fn unflipped_flag(
    training: &TrainingSet<'_>,
    occurrences: &[&StepOccurrence],
    param: usize,
) -> Option<Expr> {
    let corpus = training.corpus;
    let before_and_after = |occurrence: &&StepOccurrence| {
        let target = |entry| {
            corpus.entity(occurrence.point.demo, entry, occurrence.call.args[param].as_text()?)
        };
        target(occurrence.point.entry).zip(target(occurrence.entries.end))
    };
    let done = sample_evenly(occurrences, 40).filter(|occurrence| {
        occurrence.finished && !occurrence.has_failed(corpus) && occurrence.subgoal.is_none()
    });
    let targets: Vec<_> = done.map(before_and_after).collect::<Option<_>>()?;
    let [(first, _), _, ..] = targets[..] else { return None };
    first.attributes.iter().find_map(|(name, value)| {
        let was = value.as_bool()?;
        let flag = |entity: &Entity| entity.attributes.value(name)?.as_bool();
        let is_turned = targets
            .iter()
            .all(|(before, after)| (flag(before), flag(after)) == (Some(was), Some(!was)));
        is_turned.then(|| if was { Expr::It.dot(name) } else { Expr::It.dot(name).negated() })
    })
}

/// What the game requires of one parameter: the parts of an action's precondition, or of a goal's
/// being unmet, that mention no other parameter.
pub(in crate::learn) fn hints(game: &Game, task: &Task, params: &[Param], param: &Param) -> Hints {
    let (demands, action): (Vec<Expr>, _) = match task {
        Task::Action(name) => {
            let precondition = game.action(name).and_then(|action| action.precondition.as_ref());
            (
                precondition.iter().flat_map(|it| it.conjuncts()).cloned().collect(),
                Some(Expr::constant(name.clone())),
            )
        }
        Task::Goal(name) => {
            let goal = game.goal(name).filter(|goal| !goal.ongoing);
            let unmet = goal.and_then(|goal| goal.success.clone()).map(Expr::negated);
            (
                unmet.into_iter().chain(goal.and_then(|goal| goal.precondition.clone())).collect(),
                None,
            )
        }
        Task::Wait(_) => (Vec::new(), None),
    };
    let is = |part: &Expr, param: &Param| matches!(part, Expr::Name(name) if *name == param.name);
    let is_foreign = |part: &Expr| {
        matches!(part, Expr::Quantified(_) | Expr::Pick(_) | Expr::Call(Function::Exists, _))
            || params.iter().any(|other| other != param && is(part, other))
    };
    let own = demands
        .iter()
        .filter(|demand| demand.contains(|part| is(part, param)) && !demand.contains(is_foreign));
    Hints {
        required: own.map(|it| it.rewritten(&|part| is(part, param).then_some(Expr::It))).collect(),
        action,
    }
}

/// The step for these occurrences, without a guard or an order.
pub(super) fn draft(
    training: &TrainingSet<'_>,
    id: Id,
    occurrences: &[usize],
    args: &[Description],
) -> StepDraft {
    let first = &training.occurrences[occurrences[0]];
    let source = |occurrence: &usize| {
        let occurrence = &training.occurrences[*occurrence];
        let demo = &training.corpus.demos[occurrence.point.demo];
        demo.moment(
            occurrence
                .acts
                .iter()
                .copied()
                .find(|act| !demo.acts[*act].slip)
                .unwrap_or(occurrence.acts[0]),
        )
    };
    let step = Step {
        args: args.iter().map(Description::argument).collect(),
        by: match first.actor {
            None => Performer::Team,
            Some(_) if training.corpus.actor_kinds.len() == 1 => Performer::Anyone,
            Some(_) => Performer::Kinds(training.kinds(occurrences)),
        },
        evidence: Evidence { support: occurrences.len(), against: 0 },
        sources: sample_evenly(occurrences, MAX_SOURCES).map(source).collect(),
        ..Step::new(id, first.task.clone(), [])
    };
    let question = args.iter().find_map(|arg| {
        let (other, advice) = arg.rival.clone()?;
        Some(Question { step: id, taken: arg.expr.clone(), other, advice })
    });
    let length = bits::STEP + args.iter().map(|arg| arg.length).sum::<f64>();
    StepDraft { step, occurrences: occurrences.to_vec(), question, length, is_awaited: false }
}
