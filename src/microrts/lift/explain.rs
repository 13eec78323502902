//! The cheapest explanation of one unit's steps, by the Viterbi algorithm. Every change of order
//! has a cost, so the result is the simplest explanation that fits.

use super::{
    evidence::{Hypothesis, Intent},
    steps::Step,
};
use crate::sandbox::rts::Order;

const NEW_ORDER: f64 = 1.0;
/// Costs more, so that a Move is chosen only when nothing else explains a walk.
const NEW_WALK: f64 = 1.5;
/// Cheap, since bots pick the nearest enemy afresh at every step.
const NEW_TARGET: f64 = 0.01;
/// Expensive, or every step of a harvester that hesitates would be a short attack.
const HARVEST_TO_ATTACK: f64 = 2.1;
const STOP: f64 = 1.0;
/// For each step that was left to go. A step or two toward an enemy far away is more likely a step
/// aside.
const STOP_SHORT: f64 = 0.05;
const FAR: i32 = 20;

/// One hypothesis for each step.
pub(super) fn cheapest_explanation(steps: &[Step]) -> Vec<Hypothesis> {
    // For each hypothesis of each step: the least cost of an explanation that ends with it, and the
    // index of the hypothesis before it.
    let mut tables: Vec<Vec<(f64, usize)>> = Vec::with_capacity(steps.len());
    let mut before: (&[Hypothesis], Vec<(f64, usize)>) = (&[Hypothesis::IDLE], vec![(0.0, 0)]);
    for step in steps {
        let best = |hypothesis: &Hypothesis| {
            let totals = before
                .0
                .iter()
                .zip(&before.1)
                .map(|(last, (total, _))| total + change(last, hypothesis, step));
            let (index, total) = least(totals);
            (total + hypothesis.cost, index)
        };
        let table: Vec<_> = step.hypotheses.iter().map(best).collect();
        tables.push(table.clone());
        before = (&step.hypotheses, table);
    }
    let (mut index, _) = least(before.1.iter().map(|(total, _)| *total));
    let mut explanation = Vec::with_capacity(steps.len());
    for (step, table) in steps.iter().zip(&tables).rev() {
        explanation.push(step.hypotheses.get(index).copied().unwrap_or(Hypothesis::IDLE));
        index = table.get(index).map_or(0, |(_, before)| *before);
    }
    explanation.reverse();
    explanation
}

/// The index and the value of the first minimum.
fn least(costs: impl Iterator<Item = f64>) -> (usize, f64) {
    costs.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or((0, 0.0))
}

/// The cost of going from one hypothesis to the next.
fn change(last: &Hypothesis, next: &Hypothesis, step: &Step) -> f64 {
    match (last.intent, next.intent) {
        (last, next) if last == next => 0.0,
        _ if !next.can_start => f64::INFINITY,
        (Intent::Under(_) | Intent::Look(_), Intent::Idle) => {
            let unfinished =
                step.hypotheses.iter().find(|hypothesis| hypothesis.intent == last.intent);
            unfinished
                .map_or(0.0, |hypothesis| STOP + STOP_SHORT * f64::from(hypothesis.away.min(FAR)))
        }
        (_, Intent::Idle) => 0.0,
        (_, Intent::Walk) => NEW_WALK,
        (Intent::Under(Order::Attack(_)), Intent::Under(Order::Attack(_))) if next.nearest => {
            NEW_TARGET
        }
        (Intent::Under(Order::Harvest(_)), Intent::Under(Order::Attack(_)) | Intent::Look(_)) => {
            HARVEST_TO_ATTACK
        }
        (_, Intent::Under(_) | Intent::Look(_)) => NEW_ORDER,
    }
}
