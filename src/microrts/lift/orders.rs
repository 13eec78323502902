//! Turns the explanation of a unit's steps into the orders that it was given, and when.

use super::{
    evidence::{Hypothesis, Intent},
    steps::{Log, ObservedAction, Step, WAIT},
};
use crate::sandbox::rts::{Cell, Order, UnitId, UnitTable};

/// A change in what a unit is to do.
#[derive(Clone, Copy, Debug)]
pub(super) struct LiftedOrder {
    pub frame: usize,
    pub unit: UnitId,
    /// A Stop says only that the unit is idle from here on; it is written if an order was still
    /// running.
    pub order: Order,
    /// The frame at which what the order makes appears.
    pub delivered: Option<usize>,
}

pub(super) fn of_unit(
    unit: UnitId,
    steps: &[Step],
    explanation: &[Hypothesis],
) -> Vec<LiftedOrder> {
    // A look is a new Move whenever its lead changes.
    let intent = |it: &Hypothesis| it.lead.map_or(it.intent, |to| Intent::Under(Order::Move(to)));
    let told: Vec<(&Step, Intent)> = steps.iter().zip(explanation.iter().map(intent)).collect();
    let mut given = Vec::new();
    // A produce ends its order, even if the next is the same.
    for stretch in told
        .chunk_by(|(step, a), (_, b)| a == b && !matches!(step.action, ObservedAction::Produce(..)))
    {
        let ((first, intent), (last, _)) = (stretch[0], stretch[stretch.len() - 1]);
        let at = |step: &Step, order| LiftedOrder {
            frame: step.frame,
            unit,
            order,
            delivered: last.delivered,
        };
        match intent {
            Intent::Idle => given.push(at(first, Order::Stop)),
            Intent::Under(order) => given.push(at(first, order)),
            Intent::Walk | Intent::Look(_) => {
                let legs = legs(stretch.iter().map(|(step, _)| *step));
                given.extend(legs.into_iter().map(|(start, end)| at(start, Order::Move(end))));
            }
        }
    }
    given
}

/// Cuts a walk where it turns back toward its start, since one Move would have cut that corner.
/// Each leg is its first step and its last cell.
fn legs<'a>(walk: impl Iterator<Item = &'a Step>) -> Vec<(&'a Step, Cell)> {
    let mut legs: Vec<(&Step, Cell)> = Vec::new();
    for step in walk {
        let ObservedAction::Move(way) = step.action else { continue };
        let to = step.from.toward(way);
        match legs.last_mut() {
            Some((start, end)) if start.from.steps_to(to) > start.from.steps_to(step.from) => {
                *end = to
            }
            _ => legs.push((step, to)),
        }
    }
    legs
}

/// An idle building is told to wait, and cannot be told anything else until the wait is over. Where
/// the stock for a Train arrived during that wait, the order moves to that moment, so that the
/// trace does not show a building which could pay and chose not to. `given` is by frame and unit,
/// and stays so.
pub(super) fn remove_training_lag(given: &mut [LiftedOrder], log: &Log, table: &UnitTable) {
    let mut spare = log.stocks.clone();
    let spend = |frames: &mut [i32], cost: i32| {
        for left in frames.iter_mut() {
            *left = left.saturating_sub(cost);
        }
    };
    for order in given.iter().filter(|given| given.order.product().is_some()) {
        let alive = log
            .steps
            .get(&order.unit)
            .and_then(|steps| steps.last())
            .map_or(0, |step| step.frame + 1);
        spend(
            &mut spare[order.frame..order.delivered.unwrap_or(alive).max(order.frame)],
            order.order.cost(table),
        );
    }
    for order in given.iter_mut().filter(|given| matches!(given.order, Order::Train(_))) {
        let steps = log.steps.get(&order.unit).map_or(&[][..], Vec::as_slice);
        let before = steps[..steps.partition_point(|step| step.frame < order.frame)].last();
        let waited =
            before.filter(|step| step.is_wait() && log.times[order.frame] - step.time <= WAIT);
        let cost = order.order.cost(table);
        if let Some(short) =
            waited.and_then(|wait| (wait.frame..order.frame).rfind(|frame| spare[*frame] < cost))
        {
            spend(&mut spare[short + 1..order.frame], cost);
            order.frame = short + 1;
        }
    }
    given.sort_by_key(|given| (given.frame, given.unit));
}
