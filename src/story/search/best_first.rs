//! Best-first search that estimates a state only when it takes it up. It takes turns between three
//! queues: every option, those in the relaxed plan, and those that bring about something not yet
//! seen at that estimate, which is what gets it off a plateau.

use std::collections::{BTreeMap, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Solver;
use crate::story::{ActId, Budget, Facts, Halt, Task};

/// The turns that the helpful queue gains when the estimate improves.
const BOOST: i64 = 1000;

/// A visited state, and an act to do in it.
type Edge = (u32, ActId);

#[derive(Default)]
struct Queue {
    buckets: BTreeMap<u64, VecDeque<Edge>>,
    turns: i64,
}

impl Queue {
    fn push(&mut self, key: u64, edge: Edge) {
        self.buckets.entry(key).or_default().push_back(edge);
    }

    fn pop(&mut self) -> Option<Edge> {
        self.turns += 1;
        let mut bucket = self.buckets.first_entry()?;
        let edge = bucket.get_mut().pop_front();
        if bucket.get().is_empty() {
            bucket.remove();
        }
        edge
    }
}

struct Visit {
    facts: Facts,
    by: Option<Edge>,
    depth: u32,
}

/// The settings of a search for a plan that is shorter than a known one.
#[derive(Clone, Copy)]
pub struct LengthBound {
    pub length: u32,
    /// What the estimate counts for, against the steps so far.
    pub weight: u64,
    /// Whether each helpful option is estimated at once, which is slower and chooses better among
    /// them.
    pub looks_ahead: bool,
}

/// Searches for a plan. Without `bound` the search is greedy and complete.
pub fn search(
    solver: &Solver,
    task: &Task,
    start: &Facts,
    banned: &FixedBitSet,
    bound: Option<LengthBound>,
    budget: &mut Budget,
) -> Result<Option<Vec<ActId>>, Halt> {
    let mut estimator = solver.estimator(banned);
    let [mut helpful, mut novel, mut all] = std::array::from_fn(|_| Queue::default());
    let (mut visits, mut depths, mut seen) =
        (Vec::<Visit>::new(), FxHashMap::default(), FxHashSet::default());
    let mut best = u32::MAX;
    let mut next = Visit { facts: solver.relevant_facts(start.clone()), by: None, depth: 0 };
    loop {
        budget.spend(1)?;
        let is_new =
            depths.get(&next.facts).is_none_or(|depth| bound.is_some() && next.depth < *depth);
        let is_short = |length: u32| bound.is_none_or(|bound| length < bound.length);
        if is_new && is_short(next.depth) {
            if solver.goal.holds(&next.facts) {
                let edges = std::iter::successors(next.by, |(visit, _)| visits[*visit as usize].by);
                let mut acts: Vec<ActId> = edges.map(|(_, act)| act).collect();
                acts.reverse();
                return Ok(Some(acts));
            }
            budget.spend(estimator.weight() + next.facts.weight())?;
            depths.insert(next.facts.clone(), next.depth);
            // An estimate can be too high, so a little slack is left.
            if let Some(estimate) =
                estimator.estimate(&next.facts).filter(|it| is_short(next.depth + it * 3 / 4))
            {
                if estimate < best {
                    (best, helpful.turns) = (estimate, helpful.turns - BOOST);
                }
                let key = |depth: u32, estimate: u32| {
                    let length = bound
                        .map_or(0, |bound| u64::from(depth) + bound.weight * u64::from(estimate));
                    length << 20 | u64::from(estimate)
                };
                let (mut options, relaxed_plan) =
                    (solver.options(task, &next.facts), estimator.helpful.clone());
                let looks_ahead = bound.is_some_and(|bound| bound.looks_ahead);
                // Ties then fall the other way than in the first search, whose detours often come
                // from one.
                if looks_ahead {
                    options.reverse();
                }
                budget.spend(options.len() / 2)?;
                for act in options.into_iter().filter(|act| !banned.contains(*act as usize)) {
                    let (edge, own_key) = ((visits.len() as u32, act), key(next.depth, estimate));
                    match (relaxed_plan.binary_search(&act).is_ok(), looks_ahead) {
                        (true, true) => {
                            budget.spend(estimator.weight())?;
                            let further = estimator.estimate(&task.act(act).apply(&next.facts));
                            if let Some(further) = further {
                                helpful.push(key(next.depth + 1, further), edge);
                            }
                        }
                        (true, false) => {
                            for it in [&mut helpful, &mut all] {
                                it.push(own_key, edge);
                            }
                        }
                        (false, _) => all.push(own_key, edge),
                    }
                    let news = task
                        .act(act)
                        .literals()
                        .filter(|literal| literal.holds() && !next.facts.has(*literal));
                    if bound.is_none()
                        && news.filter(|literal| seen.insert((estimate, *literal))).count() > 0
                    {
                        novel.push(own_key, edge);
                    }
                }
                visits.push(next);
            }
        }
        let queues = [&mut helpful, &mut novel, &mut all]
            .into_iter()
            .filter(|queue| !queue.buckets.is_empty());
        let Some((visit, act)) = queues.min_by_key(|queue| queue.turns).and_then(Queue::pop) else {
            return Ok(None);
        };
        let from = &visits[visit as usize];
        let facts = solver.relevant_facts(task.act(act).apply(&from.facts));
        next = Visit { facts, by: Some((visit, act)), depth: from.depth + 1 };
    }
}
