//! Alternative guards for a step. Each is scored as the step's own guard is: by replaying the
//! demonstrations with it.

use super::{Alternative, AlternativeSearch, MAX_OFFERED};
use crate::{
    game::{
        Expr, Name, Param,
        expr::{Operator, Quantifier},
    },
    learn::{
        corpus::DecisionPoint,
        evaluate::{Attribution, Evaluator, attributions, evidence},
        generalise::shortened,
        guard::{self, Column, Feature, StepTraits},
    },
    library::{Behavior, Performer, Step},
};

/// Multiplies the weight of each example. The author judges what is offered, so less evidence is
/// needed than in learning.
const SUGGESTION_WEIGHT: f64 = 4.0;
/// In ordering the list, one moment against a guard weighs as much as this many bits of its length.
const MISTAKE_BITS: f64 = 3.0;
/// Each guard that is tried costs a replay of the demonstrations.
const MAX_TRIED: usize = 2 * MAX_OFFERED;

/// The guards to offer for the step, best first. `behaviors` are the library's, with the author's
/// edits applied.
pub(super) fn alternatives(
    search: &AlternativeSearch<'_>,
    evaluator: &Evaluator<'_>,
    behaviors: &[Behavior],
) -> Vec<Alternative<Option<Expr>>> {
    // The `unless` and the group are removed too. Otherwise they could explain every skip, and
    // leave no negative example for a guard.
    let bare =
        with_step(search, behaviors, |it| (it.guard, it.unless, it.group) = (None, None, None));
    let (points, weights) = unguarded_starts(search, evaluator, &bare);
    let wrong = |guard: &Expr| {
        let is_wrong = |(point, weight): &(&DecisionPoint, &f64)| {
            search.corpus.context(point).holds(guard) != (**weight > 0.0)
        };
        points.iter().zip(&weights).filter(is_wrong).count() as f64
    };
    let mut proposed = proposals(search, &points, &weights);
    proposed.retain(|(guard, _)| !guard.contains(compares_unlike_things));
    let mut proposed: Vec<_> = proposed
        .into_iter()
        .map(|(guard, bits)| (bits + MISTAKE_BITS * wrong(&guard), guard, bits))
        .collect();
    proposed.sort_by(|a, b| a.0.total_cmp(&b.0));

    let known: Vec<Option<Expr>> =
        search.known.iter().map(|step| step.guard.clone()).chain([None]).collect();
    let obvious =
        search.named_conditions().into_iter().chain(headcounts(search)).map(|it| (it, 0.0));
    let others = obvious.chain(proposed.into_iter().map(|(_, guard, bits)| (guard, bits)));
    let others = others.map(|(guard, bits)| (Some(shortened(&guard, &search.names)), bits));
    let (mut tried, mut all) = (Vec::new(), Vec::new());
    for (guard, bits) in known.iter().map(|guard| (guard.clone(), 0.0)).chain(others) {
        if tried.contains(&guard) {
            continue;
        }
        if tried.len() >= known.len() + MAX_TRIED || all.len() >= known.len() + MAX_OFFERED {
            break;
        }
        tried.push(guard.clone());
        let it = judged(search, evaluator, behaviors, guard);
        if known.contains(&it.choice) || it.evidence.support > it.evidence.against {
            all.push((bits + MISTAKE_BITS * it.evidence.against as f64, it));
        }
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, alternative)| alternative).collect()
}

fn with_step(
    search: &AlternativeSearch<'_>,
    behaviors: &[Behavior],
    change: impl Fn(&mut Step),
) -> Vec<Behavior> {
    let mut behaviors = behaviors.to_vec();
    let steps = behaviors.iter_mut().flat_map(|behavior| &mut behavior.steps);
    for step in steps.filter(|step| step.id == search.step.id) {
        change(step);
    }
    behaviors
}

/// A guard with its evidence, from replaying the demonstrations with it.
pub(super) fn judged(
    search: &AlternativeSearch<'_>,
    evaluator: &Evaluator<'_>,
    behaviors: &[Behavior],
    choice: Option<Expr>,
) -> Alternative<Option<Expr>> {
    let (step, behaviors) =
        (search.step, with_step(search, behaviors, |it| it.guard.clone_from(&choice)));
    let counts = evidence(search.corpus, &behaviors, &evaluator.decisions(behaviors.clone()));
    let is_as_learned = search.known.last().is_some_and(|learned| learned.guard == choice);
    let own = counts.get(&step.id).copied().filter(|_| step.is_judged_by_replay());
    Alternative {
        evidence: own.or(is_as_learned.then_some(step.evidence)).unwrap_or_default(),
        choice,
    }
}

/// For each kind that does the step, that there are as many as when it was first done in every
/// demonstration. A designer thinks of this first, even where nothing in the traces calls for it.
fn headcounts(search: &AlternativeSearch<'_>) -> Vec<Expr> {
    let corpus = search.corpus;
    let kinds =
        if let Performer::Kinds(kinds) = &search.step.by { kinds } else { &corpus.actor_kinds };
    let firsts =
        || search.taken.chunk_by(|a, b| a.point.demo == b.point.demo).map(|own| &own[0].point);
    let headcount = |kind: &Name| {
        let count =
            Expr::quantified(Quantifier::Count, Some(kind.clone()), corpus.own_side.clone());
        let least = firsts()
            .filter_map(|point| corpus.context(point).eval(&count).number())
            .reduce(f64::min)?;
        (least > 1.0).then(|| count.binary(Operator::AtLeast, Expr::constant(least)))
    };
    kinds.iter().filter_map(headcount).collect()
}

/// Whether it compares two different quantities, such as a stock with a target's health. Those fit
/// a few demonstrations by chance.
fn compares_unlike_things(test: &Expr) -> bool {
    let Expr::Binary(Operator::Less | Operator::Greater, left, right) = test else { return false };
    match (&**left, &**right) {
        (Expr::Global(a) | Expr::Attribute(_, a), Expr::Global(b) | Expr::Attribute(_, b)) => {
            !a.split('_').any(|word| b.split('_').any(|other| other == word))
        }
        _ => false,
    }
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

/// Each with the bits that the learner would pay for it, which are fewer for a likelier guard.
fn proposals(
    search: &AlternativeSearch<'_>,
    points: &[DecisionPoint],
    weights: &[f64],
) -> Vec<(Expr, f64)> {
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
        return flags
            .flat_map(|flag| [(flag.expr.clone(), flag.cost), (flag.expr.negated(), flag.cost)])
            .collect();
    }
    // Each feature gets a table of its own, because a shared table drops duplicate columns, and
    // those are the alternatives that are wanted.
    let rows: Vec<Option<&DecisionPoint>> = points.iter().map(Some).collect();
    let column = |feature: Feature| Column::table(search.corpus, vec![feature], &rows);
    let columns: Vec<Column> = features.into_iter().flat_map(column).collect();
    let boosted: Vec<f64> = weights.iter().map(|weight| weight * SUGGESTION_WEIGHT).collect();
    let single = |column: &Column| {
        Some((guard::separate(&[column], &boosted).condition?, column.feature.cost))
    };
    let best = guard::separate(&columns.iter().collect::<Vec<_>>(), weights);
    let best = best.condition.map(|condition| (condition, best.bits));
    best.into_iter().chain(columns.iter().filter_map(single)).collect()
}
