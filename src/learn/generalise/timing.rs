//! When a step that runs once is skipped, and what it waits for.

use super::{Draft, Lesson, Piece, chance, once::Slot, rows};
use crate::{
    game::{Expr, Param, expr::Function},
    learn::{
        corpus::Spot,
        guard::{self, Guard},
        median, spread,
    },
    library::{Evidence, Id, Step, Task},
};

/// A pause is deliberate if it is this many times as long as the usual one, and as a tick.
const DELIBERATE: f64 = 4.0;
/// Taking or skipping a step is a whole decision, and says more than one moment among many does.
const DECISION: f64 = 1.5;

/// For a step that only some cases have: a guard, or failing that, a chance.
pub(super) fn guard_against_skips(
    lesson: &Lesson<'_>,
    slot: &Slot<'_>,
    pieces: &[Piece],
    later: &[Slot<'_>],
    step: &mut Step,
) {
    let mut turns: Vec<Option<Spot>> = vec![None; lesson.cases.len()];
    // Its turn came when the next step was begun, or when a case ended with nothing to say that it was over.
    for last in pieces.chunk_by(|a, b| a.case == b.case).filter_map(<[Piece]>::last) {
        let entry = last.entries.end.min(lesson.corpus.demos[last.spot.demo].len() - 1);
        let ended_unaided = lesson.cases[last.case].met && lesson.goal.success.is_none();
        turns[last.case] = ended_unaided.then(|| Spot { entry, ..last.spot.clone() });
    }
    for piece in later.iter().rev().flat_map(|slot| &slot.pieces).map(|piece| &pieces[*piece]) {
        turns[piece.case] = Some(piece.spot.clone());
    }
    slot.pieces.iter().for_each(|piece| turns[pieces[*piece].case] = None);
    let skipped: Vec<(Spot, f64)> = turns.into_iter().flatten().map(|spot| (spot, -DECISION)).collect();
    if skipped.is_empty() || lesson.team {
        return;
    }
    let taken = slot.pieces.iter().map(|piece| (pieces[*piece].spot.clone(), DECISION));
    let (guard, evidence @ Evidence { support, against }) =
        separate(lesson, slot, step, taken.chain(skipped).collect(), false);
    (step.guard, step.evidence) = (guard.condition, evidence);
    step.chance = (step.guard.is_none() && against * 6 > support).then(|| chance(support, against));
}

/// Explains the time for which the actor stood idle before a step: by what it waited for, or else as a pause to keep.
pub(super) fn pause_before(
    lesson: &Lesson<'_>,
    slot: &Slot<'_>,
    pieces: &[Piece],
    follows: bool,
    step: &mut Step,
) -> Option<Draft> {
    let corpus = lesson.corpus;
    let ready_at = |place: usize| {
        let piece = &pieces[place];
        let before = pieces[..place].iter().rev().take_while(|it| it.case == piece.case).take(50);
        let ends = before
            .filter(|it| it.entries.end <= piece.entries.start || it.actor == piece.actor)
            .map(|it| it.entries.end);
        ends.max().unwrap_or(lesson.span(lesson.cases[piece.case]).start).min(piece.entries.start)
    };
    let pause = |place: &usize| {
        let demo = &corpus.demos[pieces[*place].spot.demo];
        let (piece, case) = (&pieces[*place], lesson.cases[pieces[*place].case]);
        let was_busy =
            |entry: &usize| piece.actor.as_ref().is_some_and(|it| corpus.act_of(case.demo, *entry, it).is_some());
        let free =
            (ready_at(*place)..piece.entries.start).rev().find(was_busy).map_or(ready_at(*place), |busy| busy + 1);
        demo.time(piece.entries.start) - demo.time(free)
    };
    let mut moments: Vec<(Spot, f64)> = Vec::new();
    for place in spread(&slot.pieces, 60) {
        let (piece, case) = (&pieces[*place], lesson.cases[pieces[*place].case]);
        let is_idle = |entry: &usize| {
            piece.actor.as_ref().is_none_or(|it| lesson.team || corpus.act_of(case.demo, *entry, it).is_none())
        };
        let waited: Vec<usize> = (ready_at(*place)..piece.entries.start).filter(is_idle).collect();
        let idle =
            |entry: usize| Spot { params: piece.spot.params.clone(), ..corpus.spot(case, entry, piece.actor.as_ref()) };
        moments.extend(rows::weighed(&waited, true).into_iter().map(|(entry, weight, _)| (idle(entry), -weight)));
        moments.push((piece.spot.clone(), 1.0));
    }
    if moments.iter().all(|(_, weight)| *weight > 0.0) || step.guard.is_some() || step.chance.is_some() {
        return None;
    }
    let (guard, evidence) = separate(lesson, slot, step, moments, true);
    let is_clock = |it: &Expr| it.contains(|part| matches!(part, Expr::Call(Function::Since, _)));
    if let Some(condition) = guard.condition.filter(|it| guard.explains && !is_clock(it)) {
        (step.guard, step.waits, step.evidence) = (Some(condition), true, evidence);
        return None;
    }
    let own: Vec<f64> = slot.pieces.iter().map(pause).collect();
    let others: Vec<usize> = (0..pieces.len()).filter(|piece| slot.pieces.binary_search(piece).is_err()).collect();
    let usual =
        median(spread(&others, 200).map(pause).collect()).max(corpus.demos[pieces[slot.pieces[0]].spot.demo].beat);
    let length = median(own.clone());
    let deliberate = length >= DELIBERATE * usual && own.iter().all(|it| (length / 2.0..=length * 2.0).contains(it));
    (deliberate && follows && !lesson.team).then(|| {
        let wait = Step::new(Id::of(format_args!("{} wait", slot.id)), Task::Wait(length), []);
        let evidence = Evidence { support: own.len(), against: 0 };
        let step = Step { by: step.by.clone(), evidence, sources: step.sources.clone(), ..wait };
        Draft { step, pieces: slot.pieces.clone(), question: None }
    })
}

/// With `when_possible`, a moment at which the step could not have started does not count against it.
fn separate(
    lesson: &Lesson<'_>,
    slot: &Slot<'_>,
    step: &Step,
    mut moments: Vec<(Spot, f64)>,
    when_possible: bool,
) -> (Guard, Evidence) {
    let corpus = lesson.corpus;
    let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
    let params = step.task.params(corpus.game).unwrap_or_default();
    // What a path leads to can be asked about by that path.
    let searched = descriptions.iter().any(|it| matches!(it, Expr::Pick(_)));
    moments.retain_mut(|(spot, weight)| {
        let call = rows::possible(&corpus.context(spot), &step.task, &descriptions);
        spot.chosen = call.as_ref().and_then(|call| Param::chosen(params, &call.args).cloned()).filter(|_| searched);
        *weight > 0.0 || call.is_some() || !when_possible
    });
    let spots: Vec<&Spot> = moments.iter().map(|(spot, _)| spot).collect();

    let weights: Vec<f64> = moments.iter().map(|(_, weight)| *weight).collect();
    let guard = guard::of_moments(corpus, &spots, &slot.sort.topic(), &weights);
    let count = |sign: f64, held: bool| {
        weights.iter().zip(&guard.holds).filter(|(it, holds)| **holds == held && **it * sign > 0.2).count()
    };
    let evidence = Evidence { support: count(1.0, true), against: count(-1.0, true) + count(1.0, false) };
    (guard, evidence)
}
