//! Alternative guards for a step. Each is scored as the step's own guard is: by replaying the
//! demonstrations with it.

use super::{Alternative, AlternativeSearch, MAX_OFFERED, length};
use crate::{
    game::{Expr, Param},
    learn::{
        corpus::DecisionPoint,
        distinct,
        evaluate::{Attribution, Evaluator, attributions, evidence},
        generalise::shortened,
        guard::{self, Column, Feature, StepTraits},
    },
    library::Behavior,
};

/// Multiplies the weight of each example. The author judges what is offered, so less evidence is
/// needed than in learning.
const SUGGESTION_WEIGHT: f64 = 4.0;

/// The guards to offer for the step, best first. `behaviors` are the library's, with the author's
/// edits applied.
pub(super) fn alternatives(
    search: &AlternativeSearch<'_>,
    evaluator: &Evaluator<'_>,
    behaviors: &[Behavior],
) -> Vec<Alternative<Option<Expr>>> {
    let (corpus, step) = (search.corpus, search.step);
    let with = |guard: &Option<Expr>| {
        let mut behaviors = behaviors.to_vec();
        let steps = behaviors.iter_mut().flat_map(|behavior| &mut behavior.steps);
        for step in steps.filter(|other| other.id == step.id) {
            step.guard.clone_from(guard);
        }
        behaviors
    };
    // The `unless` is removed too. Otherwise it could explain every skip, and leave no negative
    // example for a guard.
    let mut bare = with(&None);
    for it in bare.iter_mut().flat_map(|it| &mut it.steps).filter(|it| it.id == step.id) {
        it.unless = None;
    }
    let (points, weights) = unguarded_starts(search, evaluator, &bare);
    let known: Vec<Option<Expr>> =
        distinct(search.known.iter().map(|step| step.guard.clone()).chain([None]));
    let wrong = |guard: &Expr| {
        points
            .iter()
            .zip(&weights)
            .filter(|(point, it)| corpus.context(point).holds(guard) != (**it > 0.0))
            .count()
    };
    let proposed = proposals(search, &points, &weights)
        .into_iter()
        .map(|guard| shortened(&guard, &search.names));
    let mut proposed: Vec<Expr> =
        distinct(proposed).into_iter().filter(|it| !known.contains(&Some(it.clone()))).collect();
    proposed.sort_by_cached_key(|guard| (wrong(guard), length(guard)));

    let judged = |choice: Option<Expr>| {
        let behaviors = with(&choice);
        let counts = evidence(corpus, &behaviors, &evaluator.decisions(behaviors.clone()));
        let is_as_learned = search.known.last().is_some_and(|learned| learned.guard == choice);
        let own = counts.get(&step.id).copied().filter(|_| step.is_judged_by_replay());
        Alternative {
            evidence: own.or(is_as_learned.then_some(step.evidence)).unwrap_or_default(),
            choice,
        }
    };
    let others = proposed.into_iter().take(MAX_OFFERED).map(|guard| judged(Some(guard)));
    let mut all: Vec<_> = known.into_iter().map(judged).collect();
    all.extend(others.filter(|it| it.evidence.support > it.evidence.against));
    all.sort_by_key(|it| it.evidence.against);
    all
}

/// The decision points at which the step would start without a guard, with a weight of 1 where the
/// demonstrator agreed and -1 elsewhere.
fn unguarded_starts(
    search: &AlternativeSearch<'_>,
    evaluator: &Evaluator<'_>,
    behaviors: &[Behavior],
) -> (Vec<DecisionPoint>, Vec<f64>) {
    let params = search.step.task.params(search.corpus.game).unwrap_or_default();
    let mut starts = Vec::new();
    for decision in evaluator.decisions(behaviors.to_vec()) {
        for attribution in attributions(search.corpus, behaviors, &decision) {
            let (frame, weight) = match attribution {
                Attribution::Right(step, frame) if step.id == search.step.id => (frame, 1.0),
                Attribution::Wrong(step, frame) if step.id == search.step.id => (frame, -1.0),
                _ => continue,
            };
            // A guard is evaluated before its step binds its aliases, so it must not see them.
            let is_own = |name| search.step.args.iter().any(|arg| arg.alias.as_ref() == Some(name));
            let known: Vec<_> =
                frame.params.iter().filter(|bound| !is_own(&bound.name)).cloned().collect();
            let chosen = frame
                .step
                .as_ref()
                .and_then(|(_, call)| Param::chosen(params, &call.args))
                .cloned();
            starts.push((DecisionPoint { chosen, ..decision.point_with(&known) }, weight));
        }
    }
    starts.into_iter().unzip()
}

fn proposals(
    search: &AlternativeSearch<'_>,
    points: &[DecisionPoint],
    weights: &[f64],
) -> Vec<Expr> {
    let features = guard::features(
        search.corpus,
        &points.iter().collect::<Vec<_>>(),
        &StepTraits::of(search.step),
        &[],
    );
    if weights.iter().all(|weight| *weight > 0.0) {
        // With no negative example, all that can be offered is the flags of the step's actor and
        // arguments.
        let is_concerned = |part: &Expr| match part {
            Expr::Name(name) => search.names.contains(name),
            other => matches!(other, Expr::Actor | Expr::Chosen),
        };
        let flags = features
            .into_iter()
            .filter(|feature| feature.is_flag && feature.expr.contains(is_concerned));
        return flags.flat_map(|flag| [flag.expr.clone(), flag.expr.negated()]).collect();
    }
    // Each feature gets a table of its own, because a shared table drops duplicate columns, and
    // those are the alternatives that are wanted.
    let rows: Vec<Option<&DecisionPoint>> = points.iter().map(Some).collect();
    let column = |feature: Feature| Column::table(search.corpus, vec![feature], &rows);
    let columns: Vec<Column> = features.into_iter().flat_map(column).collect();
    let boosted: Vec<f64> = weights.iter().map(|weight| weight * SUGGESTION_WEIGHT).collect();
    let best = guard::separate(&columns.iter().collect::<Vec<_>>(), weights).condition;
    best.into_iter()
        .chain(columns.iter().filter_map(|column| guard::separate(&[column], &boosted).condition))
        .collect()
}
