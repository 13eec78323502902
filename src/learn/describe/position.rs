//! Describes a position as an offset from some anchor. On a grid, the result may be snapped to the
//! free cell that is most like the one shown.

use super::{Example, Hints, entity};
use crate::{
    game::{
        Context, Expr, Point, Value,
        expr::{Function, Rank, free_neighbours, inward_signs},
    },
    learn::{
        corpus::{Corpus, DecisionPoint},
        distinct, median, share,
        terms::PathTerm,
    },
};

/// A position this near to the one shown counts as the same.
const CLOSE: f64 = 2.0;
/// The penalty for each unit of an offset's length, since a long offset generalises less well to
/// other levels.
const ERROR_PER_UNIT: f64 = 0.15;
const MAX_DESCRIPTIONS: usize = 10;

pub(super) fn comes_close(corpus: &Corpus<'_>, description: &Expr, example: &Example<'_>) -> bool {
    let context = corpus.context(example.point);
    let found = context.position(&context.eval(description));
    found
        .zip(example.value.as_point())
        .is_some_and(|(found, shown)| corpus.metric.between(found, shown) <= CLOSE)
}

/// The best description, and those that come next.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[PathTerm],
    hints: &Hints,
) -> (Expr, Vec<Expr>) {
    let shown: Vec<(Context<'_>, Point)> = examples
        .iter()
        .filter_map(|example| Some((corpus.context(example.point), example.value.as_point()?)))
        .collect();
    let mut anchors = anchors(corpus, terms);
    // If it was always done where the actor stood, a landmark fits only because it happened to be
    // beside the actor, and on another level it may be far away.
    if examples.iter().all(|example| comes_close(corpus, &Expr::Actor, example)) {
        anchors.retain(|(anchor, _)| !matches!(anchor, Expr::Pick(_)));
    }
    let typical = |axis: fn(&Point) -> f64| {
        median(shown.iter().map(|(_, position)| axis(position)).collect())
    };
    let fixed = Point {
        x: typical(|position| position.x),
        y: typical(|position| position.y),
        z: typical(|position| position.z),
    };
    // A constant position is the last resort, unless it was shown more than once.
    let mut candidates = vec![(Expr::constant(fixed), if shown.len() > 1 { 1.5 } else { 8.0 })];
    for (anchor, cost) in &anchors {
        candidates
            .extend(offsets(&shown, anchor).into_iter().map(|(expr, reach)| (expr, cost + reach)));
        let ends = anchors
            .iter()
            .filter(|(other, _)| other != anchor && (shown.len() > 2 || *cost < 0.7))
            .take(12);
        candidates.extend(ends.filter_map(|(end, more)| {
            Some((between_anchors(&shown, anchor, end)?, cost + more + 1.0))
        }));
    }
    candidates.extend(entity_there(corpus, examples, terms, hints).map(|entity| (entity, 0.3)));
    let misfit = |(expr, cost): &(Expr, f64)| {
        let error = |(context, position): &(Context<'_>, Point)| {
            context
                .position(&context.eval(expr))
                .map_or(20.0, |found| corpus.metric.between(found, *position).min(20.0))
        };
        cost + shown.iter().map(error).sum::<f64>() / shown.len().max(1) as f64
    };
    let mut ranked: Vec<(f64, &Expr)> =
        candidates.iter().map(|candidate| (misfit(candidate), &candidate.0)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rooms: Vec<Option<usize>> =
        shown.iter().map(|(context, position)| free_neighbours(context, position.cell())).collect();
    let takes_a_cell = share(&rooms, Option::is_some) >= 0.7
        && shown.iter().all(|(_, position)| position.is_whole());
    let room =
        Expr::constant(median(rooms.into_iter().flatten().map(|room| room as f64).collect()));
    let mut written = ranked.into_iter().take(MAX_DESCRIPTIONS).map(|(_, target)| {
        let given = *target != Expr::Actor && terms.iter().any(|term| term.expr == *target);
        if takes_a_cell && !given {
            Function::Free.of([target.clone(), room.clone()])
        } else {
            target.clone()
        }
    });
    (written.next().unwrap_or_else(|| Expr::constant(fixed)), written.collect())
}

/// Where every position shown is that of some entity, a description of those entities.
fn entity_there(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[PathTerm],
    hints: &Hints,
) -> Option<Expr> {
    let there = |example: &Example<'_>| {
        let DecisionPoint { demo, entry, actor, .. } = example.point;
        let others = corpus.demos[*demo]
            .state(*entry)
            .of_kind(None)
            .filter(|it| Some(&it.id) != actor.as_ref());
        let there =
            others.filter(|it| it.position.is_some() && it.position == example.value.as_point());
        there
            .min_by_key(|it| corpus.statistics.moves(&it.kind))
            .map(|it| Value::Text(it.id.clone()))
    };
    let entities: Vec<Value> = examples.iter().map(there).collect::<Option<_>>()?;
    let examples: Vec<Example<'_>> =
        examples.iter().zip(&entities).map(|(it, value)| Example { value, ..*it }).collect();
    Some(
        entity::describe(
            corpus,
            &examples,
            terms,
            &Hints { required: Vec::new(), ..hints.clone() },
            entity::SearchMode::Best,
        )
        .expr,
    )
}

/// The anchors that a position can be measured from, each with its penalty. An entity that never
/// moves is preferred.
fn anchors(corpus: &Corpus<'_>, terms: &[PathTerm]) -> Vec<(Expr, f64)> {
    let known = terms.iter().filter(|term| term.is_entity() || term.seen.lists).take(8);
    let known = known.map(|term| {
        (term.expr.clone(), if term.expr == Expr::Actor { 0.6 } else { term.cost / 4.0 })
    });
    let landmarks = corpus.statistics.groups.iter().filter(|group| group.cost < 1.0).map(|group| {
        let moves = group.kind.as_ref().is_none_or(|kind| corpus.statistics.moves(kind));

        (group.pick(Rank::Nearest(Expr::Actor)), group.cost / 10.0 + if moves { 1.2 } else { 0.4 })
    });
    let mut anchors: Vec<(Expr, f64)> = known.chain(landmarks).collect();
    anchors.sort_by(|a, b| a.1.total_cmp(&b.1));
    anchors
}

fn offsets(shown: &[(Context<'_>, Point)], anchor: &Expr) -> Vec<(Expr, f64)> {
    let offset = |function: Function| {
        let vectors: Vec<[f64; 2]> = shown
            .iter()
            .filter_map(|(context, to)| {
                let from = context.position(&context.eval(anchor))?;
                let [x, y] = if function == Function::Inward {
                    inward_signs(context.state, from)
                } else {
                    [1.0; 2]
                };
                Some([(to.x - from.x) * x, (to.y - from.y) * y])
            })
            .collect();
        let [x, y] = [0, 1].map(|axis| {
            (median(vectors.iter().map(|vector| vector[axis]).collect()) * 100.0).round() / 100.0
                + 0.0
        });
        // A bounded level is mirrored when it is played from the other side, so `inward` is
        // preferred. An unbounded one has no reliable centre.
        let bounded = shown.iter().all(|(context, _)| context.state.terrain().size.is_some());
        let reach = ERROR_PER_UNIT * (x.abs() + y.abs())
            + if (function == Function::Inward) == bounded { 0.01 } else { 0.3 };
        let moved = function.of([anchor.clone(), Expr::constant(x), Expr::constant(y)]);
        (if [x, y] == [0.0; 2] { anchor.clone() } else { moved }, reach)
    };
    // The actor's own position is the target only if the offsets from it cancel out.
    let itself = (*anchor != Expr::Actor).then(|| (anchor.clone(), 0.0));
    distinct(itself.into_iter().chain([offset(Function::Inward), offset(Function::Offset)]))
}

/// A position at some fraction of the way from one anchor to another. The fraction may be negative.
fn between_anchors(shown: &[(Context<'_>, Point)], from: &Expr, to: &Expr) -> Option<Expr> {
    let along = shown.iter().filter_map(|(context, position)| {
        let (a, b) = (context.position(&context.eval(from))?, context.position(&context.eval(to))?);
        let length = (b.x - a.x).powi(2) + (b.y - a.y).powi(2);
        (length > 0.0)
            .then(|| ((position.x - a.x) * (b.x - a.x) + (position.y - a.y) * (b.y - a.y)) / length)
    });
    let along = (median(along.collect()) * 20.0).round() / 20.0;
    (along != 0.0 && (-1.0..1.0).contains(&along))
        .then(|| Function::Between.of([from.clone(), to.clone(), Expr::constant(along)]))
}
