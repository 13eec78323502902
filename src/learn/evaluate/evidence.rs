//! Attributes each replayed decision to steps, for or against. These are the counts that the script
//! shows.

use std::collections::BTreeMap;

use super::replay::{Agreement, ReplayedDecision, step_of};
use crate::{
    game::{Call, Expr, Name, Value},
    learn::corpus::Corpus,
    library::{Behavior, Evidence, Id, Performer, Step, Task},
    planner::LiveGoal,
};

/// What a replayed decision says about one step.
pub(in crate::learn) enum Attribution<'a> {
    /// It started, and the demonstrator did that.
    Right(&'a Step, &'a LiveGoal),
    /// It started, and the demonstrator did something else or waited.
    Wrong(&'a Step, &'a LiveGoal),
    /// The demonstrator did what it does, and it did not start.
    Missed(&'a Step),
}

pub(in crate::learn) fn attributions<'a>(
    corpus: &Corpus<'_>,
    behaviors: &'a [Behavior],
    decision: &'a ReplayedDecision,
) -> Vec<Attribution<'a>> {
    let frames = &decision.intent.goals;
    let started = frames
        .iter()
        .filter(|frame| frame.fresh)
        .filter_map(|frame| Some((step_of(behaviors, frame)?, frame)));
    let shown = decision.act.map(|act| &corpus.demos[decision.point.demo].acts[act].call);
    if decision.agreement > Agreement::None {
        return started
            .filter(|_| shown.is_some())
            .map(|(step, frame)| Attribution::Right(step, frame))
            .collect();
    }
    // A goal that could have led to the order was right to start, and the fault lies in one of its
    // steps.
    let is_on_the_way = |step: &Step| shown.is_some_and(|shown| could_give(behaviors, step, shown));
    let mut attributions = Vec::new();
    for (step, frame) in started {
        let is_right = step.task.goal().is_some() && is_on_the_way(step);
        attributions.push(if is_right {
            Attribution::Right(step, frame)
        } else {
            Attribution::Wrong(step, frame)
        });
        if !is_right {
            break;
        }
    }
    attributions.extend(missed_step(corpus, behaviors, decision).map(Attribution::Missed));
    attributions
}

/// The step that would have given the order that was shown, in the innermost goal that has one.
pub(super) fn missed_step<'a>(
    corpus: &Corpus<'_>,
    behaviors: &'a [Behavior],
    decision: &'a ReplayedDecision,
) -> Option<&'a Step> {
    let demo = &corpus.demos[decision.point.demo];
    let act = &demo.acts[decision.act?];
    let kind = &demo.actor_at(act, act.start)?.kind;
    let steps = decision.intent.goals.iter().rev().flat_map(|frame| {
        let own = behaviors
            .iter()
            .filter(|behavior| behavior.id == frame.behavior)
            .flat_map(|behavior| &behavior.steps);
        own.filter(|step| frame.step.as_ref().is_none_or(|(running, _)| *running != step.id))
    });
    let is_for_it =
        |step: &Step| !matches!(&step.by, Performer::Kinds(kinds) if !kinds.contains(kind));
    let fitting: Vec<_> =
        steps.filter(|step| is_for_it(step) && could_give(behaviors, step, &act.call)).collect();
    let is_taught_by_it = |step: &Step| {
        step.sources.iter().any(|it| it.trace == demo.name && it.action == act.shown.id.0)
    };
    fitting.iter().find(|step| is_taught_by_it(step)).or(fitting.first()).copied()
}

/// Whether a step leads to this action, and has no fixed word that the action lacks.
fn could_give(behaviors: &[Behavior], step: &Step, shown: &Call) -> bool {
    let mut words = step.args.iter().filter_map(|arg| match &arg.description {
        Expr::Const(word @ Value::Text(_)) => Some(word),
        _ => None,
    });
    leads_to(behaviors, step, &shown.name) && words.all(|word| shown.args.contains(word))
}

/// Whether a step is this action, or calls a goal that comes to it.
pub fn leads_to(behaviors: &[Behavior], step: &Step, action: &Name) -> bool {
    let (mut tasks, mut reached) = (vec![&step.task], 0);
    while let Some(task) = tasks.get(reached) {
        let called = behaviors.iter().filter(|behavior| Some(&behavior.goal) == task.goal());
        let onward: Vec<&Task> = called
            .flat_map(|it| &it.steps)
            .map(|it| &it.task)
            .filter(|it| !tasks.contains(it))
            .collect();
        tasks.extend(onward);
        reached += 1;
    }
    tasks.contains(&&Task::Action(action.clone()))
}

/// The counts for each step that any of these decisions is attributed to.
pub(in crate::learn) fn evidence<'a>(
    corpus: &Corpus<'_>,
    behaviors: &[Behavior],
    decisions: impl IntoIterator<Item = &'a ReplayedDecision>,
) -> BTreeMap<Id, Evidence> {
    let mut counts: BTreeMap<Id, Evidence> = BTreeMap::new();
    for decision in decisions {
        for attribution in attributions(corpus, behaviors, decision) {
            match attribution {
                Attribution::Right(step, _) => counts.entry(step.id).or_default().support += 1,
                Attribution::Wrong(step, _) | Attribution::Missed(step) => {
                    counts.entry(step.id).or_default().against += 1
                }
            }
        }
    }
    counts
}
