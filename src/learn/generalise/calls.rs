//! What a step calls, and with which descriptions.

use super::{Draft, Lesson, Piece};
use crate::{
    game::{Entity, Expr, Game, Param, expr::Function},
    learn::{
        corpus::Spot,
        describe::{Described, Example, Hints, describe},
        priors::{Prior, bits},
        spread,
    },
    library::{Evidence, Id, Performer, Question, Step, Task},
};

/// How many of the moments that taught a step it points back to.
const MOST_SOURCES: usize = 24;

/// A description for each argument of these like pieces.
pub(super) fn describe_all(lesson: &Lesson<'_>, pieces: &[&Piece]) -> Vec<Described> {
    let (corpus, task) = (lesson.corpus, &pieces[0].task);
    let params = task.params(corpus.game).unwrap_or_default();
    let described = |(place, param): (usize, &Param)| {
        let spots: Vec<Spot> = pieces.iter().map(|piece| piece.spot_for(corpus, place)).collect();
        let examples = pieces
            .iter()
            .zip(&spots)
            .map(|(piece, spot)| Example { spot, value: &piece.call.args[place] });
        let mut hints = hints(corpus.game, task, params, param);
        hints
            .required
            .extend(still_to_do(lesson, pieces, place).filter(|_| corpus.uses(Prior::Causes)));
        describe(corpus, param.kind, &examples.collect::<Vec<_>>(), &hints)
    };
    params.iter().enumerate().map(described).collect()
}

/// The flag that these pieces always turned on an argument, as it was before. A door that is open needs no opening.
fn still_to_do(lesson: &Lesson<'_>, pieces: &[&Piece], param: usize) -> Option<Expr> {
    let corpus = lesson.corpus;
    let before_and_after = |piece: &&Piece| {
        let target =
            |entry| corpus.entity(piece.spot.demo, entry, piece.call.args[param].as_text()?);
        target(piece.spot.entry).zip(target(piece.entries.end))
    };
    let done = spread(pieces, 40)
        .filter(|piece| piece.finished && !piece.has_failed(corpus) && piece.subgoal.is_none());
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

/// An action's precondition, or that a goal is not met already, as far as either speaks of this one parameter.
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

/// The step for these pieces, with no timing yet.
pub(super) fn draft(lesson: &Lesson<'_>, id: Id, pieces: &[usize], args: &[Described]) -> Draft {
    let first = &lesson.pieces[pieces[0]];
    let source = |piece: &usize| {
        let piece = &lesson.pieces[*piece];
        let demo = &lesson.corpus.demos[piece.spot.demo];
        demo.moment(
            piece.acts.iter().copied().find(|act| !demo.acts[*act].slip).unwrap_or(piece.acts[0]),
        )
    };
    let step = Step {
        args: args.iter().map(Described::argument).collect(),
        by: match first.actor {
            None => Performer::Team,
            Some(_) if lesson.corpus.actor_kinds.len() == 1 => Performer::Anyone,
            Some(_) => Performer::Kinds(lesson.kinds(pieces)),
        },
        evidence: Evidence { support: pieces.len(), against: 0 },
        sources: spread(pieces, MOST_SOURCES).map(source).collect(),
        ..Step::new(id, first.task.clone(), [])
    };
    let question = args.iter().find_map(|arg| {
        let (other, advice) = arg.rival.clone()?;
        Some(Question { step: id, taken: arg.expr.clone(), other, advice })
    });
    let length = bits::STEP + args.iter().map(|arg| arg.length).sum::<f64>();
    Draft { step, pieces: pieces.to_vec(), question, length, is_awaited: false }
}
