//! Finds where an actor saved up for a dearer step.
//!
//! A rule that cannot be paid for passes its actor on to the rules below. Without a test of the
//! stock, a cheap rule would then spend everything before the dear one could ever start.

use rustc_hash::FxHashSet;

use super::{DecisionRow, in_stock};
use crate::{
    game::{Expr, Name, expr::Operator},
    learn::generalise::TrainingSet,
};

/// A test that the stock covers a dearer step of the same actors. It is given if they waited while
/// only this candidate was affordable, and never took it then.
pub(super) fn need(
    training: &TrainingSet<'_>,
    rows: &[DecisionRow],
    candidate: usize,
) -> Option<Expr> {
    let corpus = training.corpus;
    let price = |row: &DecisionRow| {
        let occurrence = &training.occurrences[row.taken?.occurrence];
        let act = &corpus.demos[occurrence.point.demo].acts[occurrence.acts[0]];
        let (stock, amount) = corpus.context(&row.point).cost(&act.call)?;
        Some((stock.clone(), amount))
    };
    let held = |row: &DecisionRow, stock: &Name| in_stock(&corpus.context(&row.point), stock);
    let starts = || rows.iter().filter(|row| row.takes(candidate));
    let (stock, own) = price(starts().next()?)?;
    let least_held = starts().map(|row| held(row, &stock)).reduce(f64::min)?;
    let dearer = rows
        .iter()
        .filter(|row| !row.takes(candidate))
        .filter_map(price)
        .filter(|(other, amount)| *other == stock && own < *amount && *amount <= least_held)
        .map(|(_, amount)| amount)
        .reduce(f64::max)?;
    let started: FxHashSet<usize> =
        starts().filter_map(|row| Some(row.taken?.occurrence)).collect();
    let saves = |row: &DecisionRow| {
        // A wait just before this very step may only be the time to react.
        let is_late = row.before.is_some_and(|next| started.contains(&next));
        let is_waiting = row.running.is_none() && row.taken.is_none() && !is_late;
        is_waiting && (own..dearer).contains(&held(row, &stock))
    };
    let has_saved = rows.iter().any(saves);
    has_saved.then(|| Expr::Global(stock).binary(Operator::AtLeast, Expr::constant(dearer)))
}
