//! What a behavior needs to recover from a stall: how long to wait, and the situations in which
//! each step was shown.

use super::{StepDraft, TrainingSet};
use crate::{
    game::{Context, Expr, Value},
    learn::{distinct, sample_evenly},
    library::{Situation, Step, Task},
};

const MAX_PRECEDENTS: usize = 4;
/// A behavior has stalled once it has stood still this many times as long as any of its cases did.
const PATIENCE: f64 = 3.0;

/// Gives precedents to the steps that a learned guard, filter or subgoal can block. Returns the
/// behavior's patience, if any step has precedents.
pub(super) fn prepare(training: &TrainingSet<'_>, drafts: &mut [StepDraft]) -> Option<f64> {
    // In an ongoing goal or a team, an actor may be meant to wait indefinitely.
    let may_stand_by = training.goal.ongoing || training.team;
    let events = &training.corpus.vocabulary().events;
    let is_an_event =
        |part: &Expr| matches!(part, Expr::Const(Value::Text(name)) if events.contains_key(name));
    let is_awaited = |draft: &StepDraft| {
        draft.is_awaited || draft.step.guard.iter().any(|guard| guard.contains(is_an_event))
    };
    for draft in drafts
        .iter_mut()
        .filter(|it| can_be_held_back(&it.step) && !(may_stand_by && is_awaited(it)))
    {
        let situation = |occurrence: &usize| {
            let occurrence = &training.occurrences[*occurrence];
            Situation::of(&Context {
                params: &training.cases[occurrence.case].params,
                ..training.corpus.context(&occurrence.point)
            })
        };
        draft.step.precedents =
            distinct(sample_evenly(&draft.occurrences, MAX_PRECEDENTS).map(situation));
    }
    drafts
        .iter()
        .any(|draft| !draft.step.precedents.is_empty())
        .then(|| PATIENCE * longest_standstill(training))
}

fn can_be_held_back(step: &Step) -> bool {
    let is_filtered = |arg: &crate::library::Argument| {
        let description = &arg.description;
        matches!(description, Expr::Pick(pick) if pick.filter.is_some())
    };
    let is_guarded =
        (step.guard.is_some() || step.group.is_some()) && (step.repeats() || step.waits);
    is_guarded || step.args.iter().any(is_filtered) || matches!(step.task, Task::Goal(_))
}

/// The longest time in any case for which nothing was under way, or the time to react if that is
/// longer.
fn longest_standstill(training: &TrainingSet<'_>) -> f64 {
    let mut longest: f64 = 0.0;
    for case in &training.cases {
        let demo = &training.corpus.demos[case.demo];
        let mut busy_until = training.span(case).start;
        for act in case.acts.iter().map(|act| &demo.acts[*act]) {
            longest = longest.max(demo.time(act.start) - demo.time(busy_until));
            busy_until = busy_until.max(act.end);
        }
        let at_the_end = demo.time(training.span(case).end) - demo.time(busy_until);
        longest = longest.max(at_the_end).max(demo.reaction_window());
    }
    longest
}
