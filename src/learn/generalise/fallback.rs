//! What a behavior needs to get out of a stall: how long to stand still, and where each step was shown.

use super::{Draft, Lesson};
use crate::{
    game::{Context, Expr, Value},
    learn::{distinct, spread},
    library::{Situation, Step, Task},
};

const MOST_PRECEDENTS: usize = 4;
/// A behavior has stalled once it has stood still this many times as long as any of its cases did.
const PATIENCE: f64 = 3.0;

/// Gives precedents to the steps that something learned can hold back. Returns the patience, if any has them.
pub(super) fn prepare(lesson: &Lesson<'_>, drafts: &mut [Draft]) -> Option<f64> {
    // Where the work goes on for good, or others do it, standing by can be the whole of an actor's part.
    let may_stand_by = lesson.goal.ongoing || lesson.team;
    let events = &lesson.corpus.vocabulary().events;
    let is_an_event =
        |part: &Expr| matches!(part, Expr::Const(Value::Text(name)) if events.contains_key(name));
    let is_awaited = |draft: &Draft| {
        draft.is_awaited || draft.step.guard.iter().any(|guard| guard.contains(is_an_event))
    };
    for draft in drafts
        .iter_mut()
        .filter(|it| can_be_held_back(&it.step) && !(may_stand_by && is_awaited(it)))
    {
        let situation = |piece: &usize| {
            let piece = &lesson.pieces[*piece];
            Situation::of(&Context {
                params: &lesson.cases[piece.case].params,
                ..lesson.corpus.context(&piece.spot)
            })
        };
        draft.step.precedents = distinct(spread(&draft.pieces, MOST_PRECEDENTS).map(situation));
    }
    drafts
        .iter()
        .any(|draft| !draft.step.precedents.is_empty())
        .then(|| PATIENCE * longest_standstill(lesson))
}

fn can_be_held_back(step: &Step) -> bool {
    let is_filtered = |arg: &crate::library::Argument| matches!(&arg.description, Expr::Pick(pick) if pick.filter.is_some());
    let is_guarded = (step.guard.is_some() || step.group.is_some()) && (step.repeat || step.waits);
    is_guarded || step.args.iter().any(is_filtered) || matches!(step.task, Task::Goal(_))
}

/// The longest time in any case for which nothing was under way, or the time to react if that is longer.
fn longest_standstill(lesson: &Lesson<'_>) -> f64 {
    let mut longest: f64 = 0.0;
    for case in &lesson.cases {
        let demo = &lesson.corpus.demos[case.demo];
        let mut busy_until = lesson.span(case).start;
        for act in case.acts.iter().map(|act| &demo.acts[*act]) {
            longest = longest.max(demo.time(act.start) - demo.time(busy_until));
            busy_until = busy_until.max(act.end);
        }
        let at_the_end = demo.time(lesson.span(case).end) - demo.time(busy_until);
        longest = longest.max(at_the_end).max(demo.allowance());
    }
    longest
}
