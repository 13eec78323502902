//! The grammar of a description's rank: the orders in which candidates can be put, and what each
//! costs.

use super::{Hints, candidates::CandidateTable};
use crate::{
    game::{
        Entity, Expr, Metric, Name, Record, Value,
        expr::{Function, Rank},
    },
    learn::{commonest, corpus::Corpus, distinct, median, priors::bits, terms::PathTerm},
};

/// The ranks that a description may use, each with its cost in bits.
pub(super) fn ranks(
    corpus: &Corpus<'_>,
    table: &CandidateTable<'_>,
    terms: &[PathTerm],
    hints: &Hints,
) -> Vec<(Rank, f64)> {
    let other_metric =
        if corpus.metric == Metric::Steps { Function::Distance } else { Function::Steps };
    let mut ranks = vec![
        (Rank::Any, 0.0),
        (Rank::Nearest(Expr::Actor), bits::NEAREST_RANK),
        (Rank::Random, bits::RANDOM_RANK),
        (Rank::First, bits::LIST_ORDER_RANK),
        (Rank::Last, bits::LIST_ORDER_RANK + bits::FLAG),
        (Rank::Farthest(Expr::Actor), bits::INDIRECT_RANK),
        (Rank::Least(other_metric.of([Expr::Actor, Expr::It])), bits::INDIRECT_RANK + bits::FLAG),
    ];
    let mut by = |measure: Expr, cost: f64| {
        ranks.extend([(Rank::Least(measure.clone()), cost), (Rank::Greatest(measure), cost)])
    };
    let kinds = table.kinds();
    let attributes = corpus.vocabulary().attributes(&kinds);
    for (name, seen) in &attributes {
        if seen.is_varying_number() {
            // An attribute that some candidates lack costs more, since it ranks mainly by its
            // presence.
            by(Expr::It.dot(name), bits::ATTRIBUTE_RANK + if seen.null { bits::FLAG } else { 0.0 });
        }
        if seen.refers() {
            let referred = table
                .picks()
                .filter_map(|(it, picked)| it.context.entity(&it.context.attribute(picked, name)));
            for (next, seen) in
                corpus.vocabulary().attributes(distinct(referred.map(|entity| &entity.kind)))
            {
                if seen.is_varying_number() {
                    by(Expr::It.dot(name).dot(next), bits::INDIRECT_RANK);
                }
            }
        }
    }
    if let Some(action) = &hints.action {
        by(Function::Since.of([action.clone(), Expr::It]), bits::INDIRECT_RANK - 0.5);
    }

    let anchors = terms.iter().filter(|term| term.is_entity() && term.expr != Expr::Actor).take(6);
    let anchors = anchors.map(|term| (term.expr.clone(), bits::ATTRIBUTE_RANK + term.cost));
    let is_another_kind = |kind: &Name| !kinds.contains(kind) || kinds.len() > 1;
    let groups = corpus.statistics.groups.iter();
    let landmarks = groups
        .filter(|group| group.cost < 0.6 && group.kind.as_ref().is_some_and(is_another_kind))
        .take(16);
    let landmarks = landmarks
        .map(|group| (group.pick(Rank::Nearest(Expr::Actor)), bits::LANDMARK_RANK + group.cost));
    for (anchor, cost) in anchors.chain(landmarks) {
        ranks.extend([
            (Rank::Nearest(anchor.clone()), cost),
            (Rank::Farthest(anchor), cost + bits::WORD),
        ]);
    }

    let informative = attributes.iter().filter(|(_, seen)| {
        !seen.refers() && (seen.is_flag() || seen.is_varying_number() || seen.words.len() > 1)
    });
    let model: Record = informative.map(|(name, _)| (name, typical(table, name))).collect();
    if !model.is_empty() {
        // With a single example, picking the most similar entity is the safest generalisation.
        let is_lone = table.picks().count() == 1;
        ranks.push((
            Rank::Like(model),
            if is_lone { 0.8 } else { bits::LANDMARK_RANK + bits::NUMBER },
        ));
    }
    ranks
}

/// The usual value of an attribute among the picks.
fn typical(table: &CandidateTable<'_>, name: &Name) -> Value {
    let value = |(set, picked): (&super::candidates::CandidateSet<'_>, &Entity)| {
        set.context.attribute(picked, name).to_value()
    };
    let values: Vec<Value> = table.picks().map(value).collect();
    let numbers: Option<Vec<f64>> = values.iter().map(Value::as_number).collect();
    numbers.map(|numbers| median(numbers).into()).or_else(|| commonest(values)).unwrap_or_default()
}

/// The rank in words, to complete the question "Or ...?".
pub(super) fn phrase(rank: &Rank) -> String {
    match rank {
        Rank::Any | Rank::Nearest(Expr::Actor) => "the nearest".into(),
        Rank::Least(Expr::Attribute(_, name)) => format!("the one with the least {name}"),
        Rank::Greatest(Expr::Attribute(_, name)) => format!("the one with the greatest {name}"),
        _ => "the one that it picks".into(),
    }
}
