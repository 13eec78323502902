//! Learns when a step that runs once is skipped, and what it waits for.

use std::{collections::HashSet, ops::Range};

use super::{StepDraft, StepOccurrence, TrainingSet, chance, decisions, once::SequenceSlot};
use crate::{
    game::{Expr, Param, expr::Function},
    learn::{
        corpus::DecisionPoint,
        guard::{self, Guard},
        intent, median,
        priors::bits,
        sample_evenly, share,
    },
    library::{Evidence, Flag, Id, Step, Task},
};

/// A step without a guard that occurs in fewer than this share of the cases is treated as noise.
const MIN_CHANCE: f64 = 0.15;
/// Pauses that differ by less than this factor are treated as one fixed length.
const STEADY: f64 = 1.5;

/// Gives a step that only some cases have a guard, or failing that, a chance. `is_earlier` says
/// which occurrences the planner has passed when it reaches the step. `replaced` are the cases in
/// which an alternative ran instead. Returns `false` if the step is better left out.
pub(super) fn guard_against_skips(
    training: &TrainingSet<'_>,
    slot: &SequenceSlot<'_>,
    occurrences: &[StepOccurrence],
    is_earlier: impl Fn(usize) -> bool,
    replaced: &HashSet<usize>,
    draft: &mut StepDraft,
) -> bool {
    let taken_in: HashSet<usize> =
        slot.occurrences.iter().map(|occurrence| occurrences[*occurrence].case).collect();
    let (mut skipped, mut first) = (Vec::new(), 0);
    for own in occurrences.chunk_by(|a, b| a.case == b.case) {
        let next =
            (0..own.len()).rfind(|index| is_earlier(first + index)).map_or(0, |last| last + 1);
        if !taken_in.contains(&own[0].case) && !replaced.contains(&own[0].case) {
            skipped.extend(
                own.get(next)
                    .map(|occurrence| occurrence.point.clone())
                    .or_else(|| ending(training, &own[own.len() - 1])),
            );
        }
        first += own.len();
    }
    if skipped.is_empty() {
        return true;
    }
    if slot
        .occurrences
        .iter()
        .all(|occurrence| occurrences[*occurrence].has_failed(training.corpus))
        && slot.occurrences.len() <= skipped.len()
    {
        return false;
    }
    if training.team {
        // A step that only a few of a team's cases have would hold up an actor for no known reason.
        return slot.occurrences.len() >= skipped.len()
            || training.is_deliberate(slot.occurrences[0]);
    }
    let taken =
        slot.occurrences.iter().map(|occurrence| (occurrences[*occurrence].point.clone(), 1.0));
    let moments = taken.chain(skipped.into_iter().map(|point| (point, -1.0))).collect();
    let (guard, evidence @ Evidence { support, against }) =
        separate(training, slot, &draft.step, moments, false);
    let step = &mut draft.step;
    (step.guard, step.evidence) = (guard.condition, evidence);
    draft.length += guard.bits;
    let share = support as f64 / (support + against) as f64;
    if step.guard.is_some() || share > 1.0 - MIN_CHANCE {
        return true;
    }
    step.chance = Some(chance(support, against));
    draft.length += 2.0 * bits::THRESHOLD;
    share >= MIN_CHANCE && (support > 1 || against < 3)
}

/// The decision point after a case's last occurrence, if the case ended there and its goal has no
/// success condition.
fn ending(training: &TrainingSet<'_>, last: &StepOccurrence) -> Option<DecisionPoint> {
    let entry = last.entries.end.min(training.corpus.demos[last.point.demo].len() - 1);
    (training.cases[last.case].met && training.goal.success.is_none())
        .then(|| DecisionPoint { entry, ..last.point.clone() })
}

/// Explains an actor's idle time before a step. It either gives the step a guard to wait for, or
/// returns a pause to put before it.
pub(super) fn pause_before(
    training: &TrainingSet<'_>,
    slot: &SequenceSlot<'_>,
    occurrences: &[StepOccurrence],
    follows: bool,
    draft: &mut StepDraft,
) -> Option<StepDraft> {
    let corpus = training.corpus;
    if draft.step.guard.is_some() || draft.step.chance.is_some() {
        return None;
    }
    let waits: Vec<(&StepOccurrence, Range<usize>)> = sample_evenly(&slot.occurrences, 60)
        .map(|index| (&occurrences[*index], waiting(training, occurrences, *index)))
        .collect();
    if waits.iter().all(|(_, entries)| entries.is_empty()) {
        return None;
    }
    let [reaction_window, longest_delay] = other_delays(training, slot, occurrences);
    let mut moments: Vec<(DecisionPoint, f64)> = Vec::new();
    for (occurrence, entries) in &waits {
        let case = training.cases[occurrence.case];
        for sample in
            decisions::samples(&corpus.demos[case.demo], entries.clone(), reaction_window, true)
        {
            let point = DecisionPoint {
                params: occurrence.point.params.clone(),
                ..corpus.point(case, sample.entry, occurrence.actor.as_ref())
            };
            moments.push((point, -sample.weight));
        }
        moments.push((occurrence.point.clone(), 1.0));
    }
    let (guard, evidence) = separate(training, slot, &draft.step, moments, true);
    let is_clock = |it: &Expr| it.contains(|part| matches!(part, Expr::Call(Function::Since, _)));
    // A step that waits for ever is worse than one that starts early.
    let is_sure = guard.explains && evidence.support * 10 >= waits.len() * 9;
    if let Some(condition) = guard.condition.filter(|it| is_sure && !is_clock(it)) {
        (draft.step.guard, draft.step.evidence) = (Some(condition), evidence);
        draft.step.set_flag(Flag::Waits, true);
        (draft.length, draft.is_awaited) = (draft.length + guard.bits, true);
        return None;
    }

    let length = |(occurrence, entries): &(&StepOccurrence, Range<usize>)| {
        let demo = &corpus.demos[occurrence.point.demo];
        demo.time(entries.end) - demo.time(entries.start)
    };
    let lengths: Vec<f64> = waits.iter().map(length).collect();
    // A single long delay may be thinking, but not a repeated one before the same step.
    let stands_out = lengths.len() > 1 || lengths[0] >= STEADY * longest_delay;
    let is_deliberate = stands_out && share(&lengths, |it| *it > reaction_window) > 0.75;
    (is_deliberate && follows && !training.team)
        .then(|| pause(slot, &draft.step, lengths, reaction_window))
}

fn pause(
    slot: &SequenceSlot<'_>,
    next: &Step,
    mut lengths: Vec<f64>,
    reaction_window: f64,
) -> StepDraft {
    lengths.retain(|length| *length > reaction_window);
    lengths.sort_by(f64::total_cmp);
    let strays = lengths.len() / 10;
    let (least, most) = (lengths[strays], lengths[lengths.len() - 1 - strays]);
    let longest = (most > STEADY * least).then_some(most);
    let evidence = Evidence { support: lengths.len(), against: 0 };
    let task = Task::Wait(if longest.is_some() { least } else { median(lengths) });
    let wait = Step::new(Id::of(format_args!("{} wait", slot.id)), task, []);
    let step =
        Step { by: next.by.clone(), longest, evidence, sources: next.sources.clone(), ..wait };
    StepDraft {
        step,
        occurrences: slot.occurrences.clone(),
        question: None,
        length: 2.0 * bits::THRESHOLD,
        is_awaited: true,
    }
}

/// The entries before an occurrence at which its predecessors had ended and its actor was free.
fn waiting(
    training: &TrainingSet<'_>,
    occurrences: &[StepOccurrence],
    index: usize,
) -> Range<usize> {
    let (occurrence, start) = (&occurrences[index], occurrences[index].entries.start);
    let before =
        occurrences[..index].iter().rev().take_while(|it| it.case == occurrence.case).take(50);
    let ends = before
        .filter(|it| it.entries.end <= start || it.actor == occurrence.actor)
        .map(|it| it.entries.end);
    let ready =
        ends.max().unwrap_or(training.span(training.cases[occurrence.case]).start).min(start);
    // The delay before a team's first order may only be the demonstrator looking over the level.
    let ready = if training.team {
        ready.max(training.corpus.demos[occurrence.point.demo].first_order_entry()).min(start)
    } else {
        ready
    };
    let was_busy = |entry: &usize| {
        !training.team
            && occurrence.actor.as_ref().is_some_and(|it| {
                training.corpus.act_of(occurrence.point.demo, *entry, it).is_some()
            })
    };
    (ready..start).rfind(was_busy).map_or(ready, |busy| busy + 1)..start
}

/// The demonstrator's reaction window and longest delay, estimated from all the orders but this
/// step's.
fn other_delays(
    training: &TrainingSet<'_>,
    slot: &SequenceSlot<'_>,
    occurrences: &[StepOccurrence],
) -> [f64; 2] {
    let own: HashSet<(usize, usize)> = slot
        .occurrences
        .iter()
        .map(|it| (occurrences[*it].point.demo, occurrences[*it].acts[0]))
        .collect();
    let demos = &training.corpus.demos;
    let mut delays = Vec::new();
    for (index, demo) in demos.iter().enumerate() {
        let others = demo.acts.iter().enumerate().filter(|(act, _)| !own.contains(&(index, *act)));
        delays.extend(others.filter_map(|(_, act)| act.delay));
    }
    let longest = delays.iter().copied().fold(0.0, f64::max);
    let reaction = if training.corpus.uses(crate::learn::Prior::Reaction) {
        intent::reaction_time(delays)
    } else {
        0.0
    };
    let reaction_window =
        reaction.max(2.0 * demos[occurrences[slot.occurrences[0]].point.demo].tick_length);
    // The longest delay is capped, since it may be another deliberate pause.
    [reaction_window, longest.min(reaction_window)]
}

/// Learns a guard from weighted decision points. With `when_possible`, negative examples at which
/// the step could not have started are dropped.
fn separate(
    training: &TrainingSet<'_>,
    slot: &SequenceSlot<'_>,
    step: &Step,
    mut moments: Vec<(DecisionPoint, f64)>,
    when_possible: bool,
) -> (Guard, Evidence) {
    let corpus = training.corpus;
    let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
    let params = step.task.params(corpus.game).unwrap_or_default();
    // `chosen` is needed only for a searched argument. A guard can refer to any other by its path.
    let searched = descriptions.iter().any(|it| matches!(it, Expr::Pick(_)));
    moments.retain_mut(|(point, weight)| {
        let call = decisions::possible(&corpus.context(point), &step.task, &descriptions);
        point.chosen = call
            .as_ref()
            .and_then(|call| Param::chosen(params, &call.args).cloned())
            .filter(|_| searched);
        *weight > 0.0 || call.is_some() || !when_possible
    });
    let points: Vec<&DecisionPoint> = moments.iter().map(|(point, _)| point).collect();
    let weights: Vec<f64> = moments.iter().map(|(_, weight)| *weight).collect();
    let guard = guard::of_moments(corpus, &points, &slot.cluster.traits(), &weights);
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
