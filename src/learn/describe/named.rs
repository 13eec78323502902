//! Describes an entity of which only the id is known, as in a trace that was imported from a table.

use super::{Example, picks_out};
use crate::{
    game::{Entity, Expr},
    learn::{commonest, corpus::Corpus, distinct, terms::PathTerm},
};

/// With more ids than this, a constant id cannot be right, and a search is needed.
const MAX_IDS: usize = 40;

/// A parameter, an earlier argument, or else the commonest id as a constant. `None` if the kind of
/// some example is known.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[PathTerm],
) -> Option<Expr> {
    let picked = |example: &Example<'_>| {
        corpus.entity(example.point.demo, example.point.entry, example.value.as_text()?)
    };
    if !examples
        .iter()
        .all(|example| picked(example).is_some_and(|entity| entity.kind == Entity::UNKNOWN_KIND))
    {
        return None;
    }
    let usual = Expr::Const(commonest(examples.iter().map(|example| example.value))?.clone());
    let misses =
        |expr: &Expr| examples.iter().filter(|example| !picks_out(corpus, expr, example)).count();
    let paths = terms.iter().filter(|term| term.is_entity()).map(|term| (&term.expr, term.cost));
    let candidates =
        paths.chain([(&usual, f64::INFINITY)]).map(|(expr, cost)| (misses(expr), cost, expr));
    let (misses, _, best) = candidates.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
    let is_hopeless =
        misses * 2 > examples.len() && distinct(examples.iter().map(|it| it.value)).len() > MAX_IDS;
    (!is_hopeless).then(|| best.clone())
}
