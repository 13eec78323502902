//! When a step that runs once is skipped, and what it waits for.

use std::{collections::HashSet, ops::Range};

use super::{Draft, Lesson, Piece, chance, decisions, once::Slot};
use crate::{
    game::{Expr, Param, expr::Function},
    learn::{
        corpus::Spot,
        guard::{self, Guard},
        intent, median,
        priors::bits,
        share, spread,
    },
    library::{Evidence, Id, Step, Task},
};

/// A step that fewer of the cases have than this, with nothing to tell which, was not meant.
const LEAST_CHANCE: f64 = 0.15;
/// Pauses that differ by less than this factor are one length, given by hand.
const STEADY: f64 = 1.5;

/// For a step that only some cases have: a guard, or failing that, a chance. `is_earlier` tells the pieces that the
/// planner has behind it when the step's turn comes, and `replaced` the cases in which it has no turn. Returns `false`
/// if the step is better left out.
pub(super) fn guard_against_skips(
    lesson: &Lesson<'_>,
    slot: &Slot<'_>,
    pieces: &[Piece],
    is_earlier: impl Fn(usize) -> bool,
    replaced: &HashSet<usize>,
    draft: &mut Draft,
) -> bool {
    let taken_in: HashSet<usize> = slot.pieces.iter().map(|piece| pieces[*piece].case).collect();
    let (mut skipped, mut first) = (Vec::new(), 0);
    for own in pieces.chunk_by(|a, b| a.case == b.case) {
        let next =
            (0..own.len()).rfind(|place| is_earlier(first + place)).map_or(0, |last| last + 1);
        if !taken_in.contains(&own[0].case) && !replaced.contains(&own[0].case) {
            skipped.extend(
                own.get(next)
                    .map(|piece| piece.spot.clone())
                    .or_else(|| ending(lesson, &own[own.len() - 1])),
            );
        }
        first += own.len();
    }
    if skipped.is_empty() {
        return true;
    }
    if slot.pieces.iter().all(|piece| pieces[*piece].has_failed(lesson.corpus))
        && slot.pieces.len() <= skipped.len()
    {
        return false;
    }
    if lesson.team {
        // What only some of a team's demonstrations have would hold up an actor for no known reason.
        return slot.pieces.len() >= skipped.len() || lesson.is_deliberate(slot.pieces[0]);
    }
    let taken = slot.pieces.iter().map(|piece| (pieces[*piece].spot.clone(), 1.0));
    let moments = taken.chain(skipped.into_iter().map(|spot| (spot, -1.0))).collect();
    let (guard, evidence @ Evidence { support, against }) =
        separate(lesson, slot, &draft.step, moments, false);
    let step = &mut draft.step;
    (step.guard, step.evidence) = (guard.condition, evidence);
    draft.length += guard.bits;
    let share = support as f64 / (support + against) as f64;
    if step.guard.is_some() || share > 1.0 - LEAST_CHANCE {
        return true;
    }
    step.chance = Some(chance(support, against));
    draft.length += 2.0 * bits::THRESHOLD;
    share >= LEAST_CHANCE && (support > 1 || against < 3)
}

/// The moment after a case's last piece, if the case ended there with nothing to say that it was over.
fn ending(lesson: &Lesson<'_>, last: &Piece) -> Option<Spot> {
    let entry = last.entries.end.min(lesson.corpus.demos[last.spot.demo].len() - 1);
    (lesson.cases[last.case].met && lesson.goal.success.is_none())
        .then(|| Spot { entry, ..last.spot.clone() })
}

/// Explains the time for which the actor stood idle before a step: by what it waited for, or else as a pause to keep.
pub(super) fn pause_before(
    lesson: &Lesson<'_>,
    slot: &Slot<'_>,
    pieces: &[Piece],
    follows: bool,
    draft: &mut Draft,
) -> Option<Draft> {
    let corpus = lesson.corpus;
    if draft.step.guard.is_some() || draft.step.chance.is_some() {
        return None;
    }
    let waits: Vec<(&Piece, Range<usize>)> = spread(&slot.pieces, 60)
        .map(|place| (&pieces[*place], waiting(lesson, pieces, *place)))
        .collect();
    if waits.iter().all(|(_, entries)| entries.is_empty()) {
        return None;
    }
    let [allowance, longest_delay] = delays_beside(lesson, slot, pieces);
    let mut moments: Vec<(Spot, f64)> = Vec::new();
    for (piece, entries) in &waits {
        let case = lesson.cases[piece.case];
        for sample in decisions::samples(&corpus.demos[case.demo], entries.clone(), allowance, true)
        {
            let spot = Spot {
                params: piece.spot.params.clone(),
                ..corpus.spot(case, sample.entry, piece.actor.as_ref())
            };
            moments.push((spot, -sample.weight));
        }
        moments.push((piece.spot.clone(), 1.0));
    }
    let (guard, evidence) = separate(lesson, slot, &draft.step, moments, true);
    let is_clock = |it: &Expr| it.contains(|part| matches!(part, Expr::Call(Function::Since, _)));
    // A step that waits for ever is worse than one that starts early.
    let is_sure = guard.explains && evidence.support * 10 >= waits.len() * 9;
    if let Some(condition) = guard.condition.filter(|it| is_sure && !is_clock(it)) {
        (draft.step.guard, draft.step.waits, draft.step.evidence) =
            (Some(condition), true, evidence);
        (draft.length, draft.is_awaited) = (draft.length + guard.bits, true);
        return None;
    }

    let length = |(piece, entries): &(&Piece, Range<usize>)| {
        let demo = &corpus.demos[piece.spot.demo];
        demo.time(entries.end) - demo.time(entries.start)
    };
    let lengths: Vec<f64> = waits.iter().map(length).collect();
    // Now and then thinking takes long too, but not twice at the same place.
    let stands_out = lengths.len() > 1 || lengths[0] >= STEADY * longest_delay;
    let is_deliberate = stands_out && share(&lengths, |it| *it > allowance) > 0.75;
    (is_deliberate && follows && !lesson.team).then(|| pause(slot, &draft.step, lengths, allowance))
}

fn pause(slot: &Slot<'_>, next: &Step, mut lengths: Vec<f64>, allowance: f64) -> Draft {
    lengths.retain(|length| *length > allowance);
    lengths.sort_by(f64::total_cmp);
    let strays = lengths.len() / 10;
    let (least, most) = (lengths[strays], lengths[lengths.len() - 1 - strays]);
    let longest = (most > STEADY * least).then_some(most);
    let evidence = Evidence { support: lengths.len(), against: 0 };
    let task = Task::Wait(if longest.is_some() { least } else { median(lengths) });
    let wait = Step::new(Id::of(format_args!("{} wait", slot.id)), task, []);
    let step =
        Step { by: next.by.clone(), longest, evidence, sources: next.sources.clone(), ..wait };
    Draft {
        step,
        pieces: slot.pieces.clone(),
        question: None,
        length: 2.0 * bits::THRESHOLD,
        is_awaited: true,
    }
}

/// The entries before a piece at which all that it follows was over, and its actor was free.
fn waiting(lesson: &Lesson<'_>, pieces: &[Piece], place: usize) -> Range<usize> {
    let (piece, start) = (&pieces[place], pieces[place].entries.start);
    let before = pieces[..place].iter().rev().take_while(|it| it.case == piece.case).take(50);
    let ends = before
        .filter(|it| it.entries.end <= start || it.actor == piece.actor)
        .map(|it| it.entries.end);
    let ready = ends.max().unwrap_or(lesson.span(lesson.cases[piece.case]).start).min(start);
    // A team's first order may have waited only for its giver to look the level over.
    let ready = if lesson.team {
        ready.max(lesson.corpus.demos[piece.spot.demo].opening()).min(start)
    } else {
        ready
    };
    let was_busy = |entry: &usize| {
        !lesson.team
            && piece
                .actor
                .as_ref()
                .is_some_and(|it| lesson.corpus.act_of(piece.spot.demo, *entry, it).is_some())
    };
    (ready..start).rfind(was_busy).map_or(ready, |busy| busy + 1)..start
}

/// How long the demonstrator takes to think, as a rule and at most, going by all the orders but this step's.
fn delays_beside(lesson: &Lesson<'_>, slot: &Slot<'_>, pieces: &[Piece]) -> [f64; 2] {
    let own: HashSet<(usize, usize)> =
        slot.pieces.iter().map(|it| (pieces[*it].spot.demo, pieces[*it].acts[0])).collect();
    let demos = &lesson.corpus.demos;
    let mut delays = Vec::new();
    for (place, demo) in demos.iter().enumerate() {
        let others = demo.acts.iter().enumerate().filter(|(act, _)| !own.contains(&(place, *act)));
        delays.extend(others.filter_map(|(_, act)| act.delay));
    }
    let longest = delays.iter().copied().fold(0.0, f64::max);
    let reaction = if lesson.corpus.uses(crate::learn::Prior::Reaction) {
        intent::reaction_time(delays)
    } else {
        0.0
    };
    let allowance = reaction.max(2.0 * demos[pieces[slot.pieces[0]].spot.demo].beat);
    // Among several deliberate pauses, the longest says nothing about thinking.
    [allowance, longest.min(allowance)]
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
        let call = decisions::possible(&corpus.context(spot), &step.task, &descriptions);
        spot.chosen = call
            .as_ref()
            .and_then(|call| Param::chosen(params, &call.args).cloned())
            .filter(|_| searched);
        *weight > 0.0 || call.is_some() || !when_possible
    });
    let spots: Vec<&Spot> = moments.iter().map(|(spot, _)| spot).collect();
    let weights: Vec<f64> = moments.iter().map(|(_, weight)| *weight).collect();
    let guard = guard::of_moments(corpus, &spots, &slot.sort.topic(), &weights);
    let count = |sign: f64, held: bool| {
        weights
            .iter()
            .zip(&guard.holds)
            .filter(|(it, holds)| **holds == held && **it * sign > 0.2)
            .count()
    };
    let evidence =
        Evidence { support: count(1.0, true), against: count(-1.0, true) + count(1.0, false) };
    (guard, evidence)
}
