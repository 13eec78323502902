//! Infers a step's `unless` condition from what the step changed, so that it is skipped where that
//! already holds.

use super::{StepOccurrence, TrainingSet};
use crate::{
    game::{
        Expr, Name,
        expr::{Function, Operator},
    },
    learn::{corpus::DecisionPoint, sample_evenly, terms},
    library::Task,
};

/// For an action that also served an earlier goal, the condition that it has just been done, so
/// that it is not issued twice.
pub(super) fn shared(training: &TrainingSet<'_>, occurrences: &[&StepOccurrence]) -> Option<Expr> {
    let Task::Action(action) = &occurrences[0].task else { return None };
    let gap = |occurrence: &&StepOccurrence| {
        let demo = &training.corpus.demos[occurrence.point.demo];
        let end = training
            .corpus
            .end_of_earlier_claim(training.cases[occurrence.case], occurrence.last_act())?;
        Some(2.0 * (demo.time(end) - demo.time(occurrence.entries.end)) + demo.tick_length)
    };
    let longest = occurrences.iter().filter_map(gap).reduce(f64::max)?;
    let since = Function::Since.of([Expr::constant(action.clone()), Expr::Actor]);
    Some(since.binary(Operator::AtMost, Expr::constant(longest)))
}

/// A condition about the goal's own entities that the action made true in every case.
pub(super) fn of(training: &TrainingSet<'_>, occurrences: &[&StepOccurrence]) -> Option<Expr> {
    let corpus = training.corpus;
    if !matches!(occurrences[0].task, Task::Action(_)) {
        return None;
    }
    let moments = |occurrence: &&StepOccurrence| {
        let before = occurrence.point_for(corpus, occurrence.call.args.len());
        let entry = occurrence.entries.end.min(corpus.demos[before.demo].len() - 1);
        (DecisionPoint { entry, ..before.clone() }, before)
    };
    let (afters, befores): (Vec<DecisionPoint>, Vec<DecisionPoint>) =
        sample_evenly(occurrences, 40)
            .filter(|occurrence| occurrence.finished)
            .map(moments)
            .unzip();
    let terms = terms::at(corpus, &befores.iter().chain(&afters).collect::<Vec<_>>());
    // Only named entities count. One that the step searched for may be in that state for another
    // reason, as a lit oven may hold another's loaf.
    let subjects: Vec<&Expr> =
        terms.iter().map(|term| &term.expr).filter(|it| matches!(it, Expr::Name(_))).collect();
    // A flag that always changed on other entities too is a side effect: walking up to someone
    // brings a whole room into view.
    let is_side_effect = |attribute: &Name| {
        befores.iter().zip(&afters).all(|(before, after)| {
            let [before, after] =
                [before, after].map(|point| corpus.demos[point.demo].state(point.entry));
            let flipped = after.of_kind(None).filter(|now| {
                before.entity(&now.id).is_some_and(|was| {
                    was.attributes.value(attribute) != now.attributes.value(attribute)
                })
            });
            flipped.count() > 2
        })
    };
    let mut candidates = Vec::new();
    for term in &terms {
        let Expr::Attribute(owner, attribute) = &term.expr else { continue };
        let is = |other: &Expr| term.expr.clone().binary(Operator::Equal, other.clone());
        match (subjects.contains(&&**owner), term.is_entity()) {
            (true, true) => candidates.push(is(&Expr::Actor)),
            (true, false) if term.seen.truths == [true; 2] && !is_side_effect(attribute) => {
                candidates.extend([term.expr.clone(), term.expr.clone().negated()])
            }
            (false, true) if **owner == Expr::Actor => {
                candidates.extend(subjects.iter().map(|subject| is(subject)))
            }
            _ => {}
        }
    }
    let holds = |points: &[DecisionPoint], test: &Expr, wanted: bool| {
        points.iter().all(|point| corpus.context(point).holds(test) == wanted)
    };
    candidates.into_iter().find(|test| holds(&befores, test, false) && holds(&afters, test, true))
}
