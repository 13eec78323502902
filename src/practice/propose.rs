//! Proposes edits other than to a condition's numbers: the other readings of the demonstrations,
//! and rules that are dropped, loosened or moved.

use super::{Subject, numbers::neighbours, tweak::Tweak};
use crate::{
    game::{
        Expr, Game, ParamType,
        expr::{Operator, Pick, Quantified, Rank},
        workers::{DynWorkers, Workers},
    },
    learn::{Alternatives, Judge, alternatives},
    library::{Behavior, Change, Edit, Flag, Performer, Step, Task},
};

/// How many of a guard's or a description's alternatives are tried.
const MAX_ALTERNATIVES: usize = 3;

/// The learner's other finalists, the other sides of its open questions, and the descriptions and
/// guards that fit the demonstrations nearly as well.
pub(super) fn other_readings(
    subject: Subject<'_>,
    judge: &Judge<'_>,
    workers: &DynWorkers<'_>,
) -> Vec<Tweak> {
    let behaviors = subject.library.edited_behaviors();
    let finalists = judge.finalists(workers).into_iter();
    let mut tweaks: Vec<Tweak> = finalists.map(|it| replacement(&behaviors, it)).collect();
    let steps: Vec<(&Behavior, &Step)> =
        behaviors.iter().flat_map(|it| it.steps.iter().map(move |step| (it, step))).collect();
    let found = workers.map(steps.len(), |index| {
        let (behavior, step) = steps[index];
        let offered = (!workers.is_cancelled())
            .then(|| alternatives(subject.library, subject.traces, step.id));
        let changes = readings_of(
            &subject.library.game,
            behavior,
            step,
            offered.and_then(Result::ok).unwrap_or_default(),
        );
        changes.into_iter().map(|it| Tweak::edit(behavior, Some(step), it)).collect::<Vec<_>>()
    });
    tweaks.extend(found.into_iter().flatten());
    tweaks
}

fn replacement(behaviors: &[Behavior], finalist: Vec<Behavior>) -> Tweak {
    let old = behaviors.iter().filter(|old| finalist.iter().any(|new| new.goal == old.goal));
    let mut edits: Vec<Edit> = old.map(|it| Edit::new(it.id, None, Change::Remove)).collect();
    for behavior in finalist {
        let id = behavior.id;
        edits.push(Edit::new(
            id,
            None,
            Change::Write { behavior: behavior.into(), below: Vec::new() },
        ));
    }
    Tweak::Edits(edits)
}

fn readings_of(
    game: &Game,
    behavior: &Behavior,
    step: &Step,
    offered: Alternatives,
) -> Vec<Change> {
    let mut changes = Vec::new();
    let params = step.task.params(game).unwrap_or_default();
    for (index, (arg, param)) in step.args.iter().zip(params).enumerate() {
        // Any number that happened to have the shown value fits, and would only crowd the race.
        if param.kind == ParamType::Number {
            continue;
        }
        let asked = behavior
            .questions
            .iter()
            .filter(|it| it.step == step.id && it.taken == arg.description);
        let listed = offered.descriptions.get(index).into_iter().flatten().map(|it| &it.choice);
        let others = asked.map(|it| &it.other).chain(listed).filter(|it| **it != arg.description);
        changes.extend(
            others.take(MAX_ALTERNATIVES).map(|to| Change::Description { index, to: to.clone() }),
        );
    }
    let guards = offered.guards.into_iter().map(|it| it.choice).filter(|it| *it != step.guard);
    for other in guards.take(MAX_ALTERNATIVES) {
        // The demonstrator may have had both reasons.
        let either = step.guard.clone().zip(other.clone()).map(|(a, b)| a.binary(Operator::Or, b));
        changes.extend([other].into_iter().chain(either.map(Some)).map(Change::Guard));
    }
    changes
}

pub(super) fn small_edits(behaviors: &[Behavior]) -> Vec<Tweak> {
    let mut tweaks = Vec::new();
    for behavior in behaviors {
        for (index, step) in behavior.steps.iter().enumerate() {
            let removal = (behavior.steps.len() > 1).then_some(Change::Remove);
            let changes = removal.into_iter().chain(looser(step)).chain(settings(step));
            tweaks.extend(changes.map(|change| Tweak::edit(behavior, Some(step), change)));
            tweaks.extend(moves(behavior, index).map(|change| Tweak::edit(behavior, None, change)));
        }
    }
    tweaks
}

/// The condition without each of its parts in turn, however deep the part lies.
fn without_a_part(condition: &Expr) -> Vec<Expr> {
    let Expr::Binary(operator @ (Operator::And | Operator::Or), left, right) = condition else {
        return Vec::new();
    };
    let (left, right) = ((**left).clone(), (**right).clone());
    let mut shorter = vec![left.clone(), right.clone()];
    shorter.extend(without_a_part(&left).into_iter().map(|it| it.binary(*operator, right.clone())));
    shorter.extend(without_a_part(&right).into_iter().map(|it| left.clone().binary(*operator, it)));
    shorter
}

/// The guard with each cap on a count multiplied by how many follow the rule. Demonstrations that
/// all had one of them cannot say whether a cap is for each or for all.
fn capped_for_each(step: &Step) -> Option<Expr> {
    let Performer::Kinds(kinds) = &step.by else { return None };
    let ([kind], guard) = (&kinds[..], step.guard.as_ref()?) else { return None };
    let scaled = guard.rewritten(&|part| {
        let Expr::Binary(Operator::Less, sum, cap) = part else { return None };
        let (Expr::Binary(Operator::Add, count, _), Expr::Const(_)) = (&**sum, &**cap) else {
            return None;
        };
        let Expr::Quantified(counted) = &**count else { return None };
        let makers = Quantified { kind: Some(kind.clone()), ..(**counted).clone() };
        let cap = (**cap).clone().binary(Operator::Multiply, Expr::Quantified(makers.into()));
        Some((**sum).clone().binary(Operator::Less, cap))
    });
    (scaled != *guard).then_some(scaled)
}

/// The step with a simpler guard or a higher cap, or with the nearest target.
fn looser(step: &Step) -> Vec<Change> {
    let guards = step.guard.iter().flat_map(without_a_part).chain(capped_for_each(step));
    let unguarded = step.guard.is_some().then_some(None);
    let mut changes: Vec<Change> = guards.map(Some).chain(unguarded).map(Change::Guard).collect();
    for (index, arg) in step.args.iter().enumerate() {
        let Expr::Pick(pick) = &arg.description else { continue };
        let nearest = Pick { rank: Rank::Nearest(Expr::Actor), ..(**pick).clone() };
        changes
            .extend((nearest != **pick).then(|| Change::Description { index, to: nearest.into() }));
    }
    changes
}

/// Other pauses, chances, group sizes and switches.
fn settings(step: &Step) -> Vec<Change> {
    let mut changes = Vec::new();
    if let (Task::Wait(time), None) = (&step.task, step.longest) {
        changes.extend(neighbours(*time).into_iter().map(Change::Pause));
    }
    let chances = step.chance.into_iter().flat_map(neighbours);
    changes.extend(chances.map(|chance| Change::Chance((chance < 1.0).then_some(chance))));
    let sizes = step.group.into_iter().flat_map(|size| neighbours(size.into()));
    changes.extend(sizes.map(|size| Change::Group((size > 1.0).then_some(size as u32))));
    let has_target = step.args.iter().any(|arg| matches!(arg.description, Expr::Pick(_)));
    let flags = [
        (Flag::Retarget, has_target),
        (Flag::Interrupt, step.repeats() && (has_target || step.guard.is_some())),
        (Flag::Yields, step.repeats() && step.guard.is_some()),
    ];
    let flags = flags.into_iter().filter(|(flag, applies)| *applies && step.can_have(*flag));
    changes.extend(flags.map(|(flag, _)| Change::Flag(flag, !step.flag(flag))));
    changes
}

/// A rule one place higher, and at the top.
fn moves(behavior: &Behavior, index: usize) -> impl Iterator<Item = Change> {
    let targets = (0..index)
        .filter(move |to| behavior.steps[index].repeats() && (*to == 0 || to + 1 == index));
    targets.map(move |to| {
        let mut steps: Vec<_> = behavior.steps[to..=index].iter().map(|step| step.id).collect();
        steps.rotate_right(1);
        Change::Order { steps, in_sequence: false }
    })
}
