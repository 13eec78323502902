//! The other guards that a step could have. Each is counted as the script's own is, by running the planner with it.

use super::{Alternative, MOST_OFFERED, Search, length};
use crate::{
    game::{Expr, Param},
    learn::{
        corpus::Spot,
        distinct,
        generalise::shortened,
        guard::{self, Column, Feature, Topic},
        prove::{Bearing, Prover, bearings, evidence},
    },
    library::Behavior,
};

/// The author judges what is offered, so a few moments may suggest a guard that they would not prove.
const BOLDNESS: f64 = 4.0;

/// `behaviors` are those of the library as they run.
pub(super) fn alternatives(
    search: &Search<'_>,
    prover: &Prover<'_>,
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
    // Without its `unless` too, or there may be no skip left for a guard to explain.
    let mut bare = with(&None);
    for it in bare.iter_mut().flat_map(|it| &mut it.steps).filter(|it| it.id == step.id) {
        it.unless = None;
    }
    let (spots, weights) = unguarded_starts(search, prover, &bare);
    let known: Vec<Option<Expr>> =
        distinct(search.known.iter().map(|step| step.guard.clone()).chain([None]));
    let wrong = |guard: &Expr| {
        spots
            .iter()
            .zip(&weights)
            .filter(|(spot, it)| corpus.context(spot).holds(guard) != (**it > 0.0))
            .count()
    };
    let proposed = proposals(search, &spots, &weights)
        .into_iter()
        .map(|guard| shortened(&guard, &search.names));
    let mut proposed: Vec<Expr> =
        distinct(proposed).into_iter().filter(|it| !known.contains(&Some(it.clone()))).collect();
    proposed.sort_by_cached_key(|guard| (wrong(guard), length(guard)));

    let judged = |choice: Option<Expr>| {
        let behaviors = with(&choice);
        let counts = evidence(corpus, &behaviors, &prover.decisions(behaviors.clone()));
        let is_as_learned = search.known.last().is_some_and(|learned| learned.guard == choice);
        let own = counts.get(&step.id).copied().filter(|_| step.is_judged_by_replay());
        Alternative {
            evidence: own.or(is_as_learned.then_some(step.evidence)).unwrap_or_default(),
            choice,
        }
    };
    let others = proposed.into_iter().take(MOST_OFFERED).map(|guard| judged(Some(guard)));
    let mut all: Vec<_> = known.into_iter().map(judged).collect();
    all.extend(others.filter(|it| it.evidence.support > it.evidence.against));
    all.sort_by_key(|it| it.evidence.against);
    all
}

/// The moments at which the step would start without a guard, each weighing 1 if it should have, and else -1.
fn unguarded_starts(
    search: &Search<'_>,
    prover: &Prover<'_>,
    behaviors: &[Behavior],
) -> (Vec<Spot>, Vec<f64>) {
    let params = search.step.task.params(search.corpus.game).unwrap_or_default();
    let mut starts = Vec::new();
    for decision in prover.decisions(behaviors.to_vec()) {
        for bearing in bearings(search.corpus, behaviors, &decision) {
            let (frame, weight) = match bearing {
                Bearing::Right(step, frame) if step.id == search.step.id => (frame, 1.0),
                Bearing::Wrong(step, frame) if step.id == search.step.id => (frame, -1.0),
                _ => continue,
            };
            // The step has already named its own arguments, which its guard cannot know.
            let is_own = |name| search.step.args.iter().any(|arg| arg.alias.as_ref() == Some(name));
            let known: Vec<_> =
                frame.params.iter().filter(|bound| !is_own(&bound.name)).cloned().collect();
            let chosen = frame
                .step
                .as_ref()
                .and_then(|(_, call)| Param::chosen(params, &call.args))
                .cloned();
            starts.push((Spot { chosen, ..decision.spot_with(&known) }, weight));
        }
    }
    starts.into_iter().unzip()
}

fn proposals(search: &Search<'_>, spots: &[Spot], weights: &[f64]) -> Vec<Expr> {
    let features = guard::features(
        search.corpus,
        &spots.iter().collect::<Vec<_>>(),
        &Topic::of(search.step),
        &[],
    );
    if weights.iter().all(|weight| *weight > 0.0) {
        // It was never let pass, so all that can be offered is what held of its actor and arguments at each start.
        let is_concerned = |part: &Expr| match part {
            Expr::Name(name) => search.names.contains(name),
            other => matches!(other, Expr::Actor | Expr::Chosen),
        };
        let flags = features
            .into_iter()
            .filter(|feature| feature.is_flag && feature.expr.contains(is_concerned));
        return flags.flat_map(|flag| [flag.expr.clone(), flag.expr.negated()]).collect();
    }
    // One by one, since a table keeps only one of those that fit equally, and they are what is asked for.
    let rows: Vec<Option<&Spot>> = spots.iter().map(Some).collect();
    let column = |feature: Feature| Column::table(search.corpus, vec![feature], &rows);
    let columns: Vec<Column> = features.into_iter().flat_map(column).collect();
    let bold: Vec<f64> = weights.iter().map(|weight| weight * BOLDNESS).collect();
    let best = guard::separate(&columns.iter().collect::<Vec<_>>(), weights).condition;
    best.into_iter()
        .chain(columns.iter().filter_map(|column| guard::separate(&[column], &bold).condition))
        .collect()
}
