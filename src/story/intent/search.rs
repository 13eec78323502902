//! Weighted best-first search for the steps of a pursuit. A step is checked only when the search
//! takes it up, since checking may take a search of its own. A check that does not end within its
//! allowance is tried again later with more.
//!
//! The estimate knows little of reasons, so it can lead into a wide plateau. Two more queues lead
//! out of those: the steps of the relaxed plan, and steps that bring about something new. They and
//! the retries share the time with the main queue.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    motives::Options,
    pursuit::{Position, Progress, Pursuit},
};
use crate::story::{ActId, Budget, Facts, Halt, Literal, search::Estimator};

/// The most that the first check of a step may spend.
const FIRST_ALLOWANCE: u64 = 40_000;
/// The length of the cheapest act. Lengths are whole numbers, and costs are rounded to them.
const COST_RESOLUTION: u32 = 16;

/// Says whether an act may be taken in some facts.
pub trait Check: FnMut(&Facts, ActId, &mut Budget) -> Result<bool, Halt> {}
impl<F: FnMut(&Facts, ActId, &mut Budget) -> Result<bool, Halt>> Check for F {}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub pursuit: &'a Pursuit<'a>,
    pub options: &'a Options,
    pub banned: &'a FixedBitSet,
    /// What the estimate counts for, against the steps so far.
    pub weight: u32,
    /// Only shorter plans are wanted, not counting the pursuit's first step.
    pub bound: u32,
    /// The cost of the cheapest act that has one, if a plan's length is to be its cost.
    pub cheapest: Option<f64>,
}

/// A visited position, and an act to do in it.
type Edge = (usize, ActId);

struct Visit {
    position: Position,
    by: Option<Edge>,
    depth: u32,
}

struct Frontier<'a> {
    search: Search<'a>,
    estimator: Estimator<'a>,
    visits: Vec<Visit>,
    depths: FxHashMap<Position, u32>,
    /// For each [`Queue`] but the last. By the weighted length of a plan through the edge, and then
    /// by the estimate.
    open: [BinaryHeap<Reverse<(u32, u32, Edge)>>; 3],
    /// With the allowance of each.
    retries: VecDeque<(Edge, u64)>,
    taken: FxHashSet<Edge>,
    /// The literals that a step has brought about, with the estimate before it.
    seen: FxHashSet<(u32, Literal)>,
}

#[derive(Clone, Copy)]
enum Queue {
    All,
    Helpful,
    Novel,
    Retries,
}

impl Queue {
    const ALL: [Self; 4] = [Self::All, Self::Helpful, Self::Novel, Self::Retries];
}

impl<'a> Search<'a> {
    pub fn new(pursuit: &'a Pursuit<'a>, options: &'a Options, banned: &'a FixedBitSet) -> Self {
        Self { pursuit, options, banned, weight: 3, bound: u32::MAX, cheapest: None }
    }

    /// The length that a step is taken to have where it is only estimated.
    fn unit(self) -> u32 {
        if self.cheapest.is_some() { COST_RESOLUTION } else { 1 }
    }

    pub fn length(self, steps: &[ActId]) -> u32 {
        let Some(cheapest) = self.cheapest else { return steps.len() as u32 };
        let cost: f64 = steps.iter().map(|act| self.pursuit.view.task.act(*act).cost).sum();
        (cost / cheapest * f64::from(COST_RESOLUTION)).round() as u32
    }

    /// Steps for which everyone has an intention that they may serve, though perhaps no reason.
    pub fn guess(self, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
        let found = self.run(|_, _, _| Ok(true), budget)?;
        found.map(|steps| self.pursuit.drop_needless(steps, budget, |_, _| Ok(true))).transpose()
    }

    /// The steps, beginning with the pursuit's first. `None` is a proof that there are none.
    pub fn run(
        self,
        mut check: impl Check,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        let position = match self.pursuit.begin() {
            Progress::Going(position) => position,
            Progress::Reached => return Ok(Some(Vec::from_iter(self.pursuit.first))),
            Progress::Failed => return Ok(None),
        };
        let mut frontier = Frontier {
            search: self,
            estimator: self.options.solver.estimator(self.banned),
            visits: Vec::new(),
            depths: FxHashMap::default(),
            open: Default::default(),
            retries: VecDeque::new(),
            taken: FxHashSet::default(),
            seen: FxHashSet::default(),
        };
        if let Some(estimate) = frontier.estimate(&position.facts, budget)? {
            frontier.expand(Visit { position, by: None, depth: 0 }, estimate, budget)?;
        }
        // The main queue starts alone, since its plans are the shortest.
        let (mut spent, mut is_sure) = ([0, FIRST_ALLOWANCE, FIRST_ALLOWANCE, 0], true);
        loop {
            let (before, mut queues) = (budget.left(), Queue::ALL);
            queues.sort_by_key(|queue| spent[*queue as usize]);
            let next = queues.into_iter().find_map(|it| Some((it, frontier.pop(it, before)?)));
            let Some((queue, (edge, allowance))) = next else {
                return if is_sure { Ok(None) } else { Err(Halt::GaveUp) };
            };
            match frontier.take(edge, allowance, &mut check, budget)? {
                Some(true) => return Ok(Some(frontier.steps_to(edge))),
                Some(false) => {}
                None if allowance >= before => is_sure = false,
                None => frontier.retries.push_back((edge, allowance.saturating_mul(4))),
            }
            spent[queue as usize] += before - budget.left();
        }
    }
}

impl Frontier<'_> {
    /// A queue's next edge, with the allowance for its check.
    fn pop(&mut self, queue: Queue, left: u64) -> Option<(Edge, u64)> {
        let Some(open) = self.open.get_mut(queue as usize) else { return self.retries.pop_front() };
        let mut edges = std::iter::from_fn(|| open.pop()).map(|Reverse((.., edge))| edge);
        let edge = edges.find(|edge| self.taken.insert(*edge))?;
        Some((edge, (left / 8).clamp(1, FIRST_ALLOWANCE)))
    }

    fn estimate(&mut self, facts: &Facts, budget: &mut Budget) -> Result<Option<u32>, Halt> {
        budget.spend(self.estimator.weight())?;
        Ok(self.estimator.estimate(facts).map(|steps| steps * self.search.unit()))
    }

    /// Follows an edge, and says whether it reaches the goal. `None` if its check was cut short.
    fn take(
        &mut self,
        edge @ (from, act): Edge,
        allowance: u64,
        check: &mut impl Check,
        budget: &mut Budget,
    ) -> Result<Option<bool>, Halt> {
        budget.spend(2)?;
        let depth = self.visits[from].depth.saturating_add(self.search.length(&[act]));
        let next = match self.search.pursuit.advance(&self.visits[from].position, act) {
            Progress::Reached => None,
            Progress::Going(position) if self.is_new(&position, depth) => {
                let Some(estimate) = self.estimate(&position.facts, budget)? else {
                    self.depths.insert(position, 0);
                    return Ok(Some(false));
                };
                Some((position, estimate))
            }
            _ => return Ok(Some(false)),
        };
        // An estimate can be too high, so a little slack is left.
        let rest = next.as_ref().map_or(0, |(_, estimate)| estimate * 3 / 4);
        if depth.saturating_add(rest) >= self.search.bound {
            return Ok(Some(false));
        }
        let facts = &self.visits[from].position.facts;
        match (budget.with_limit(allowance, |budget| check(facts, act, budget))?, next) {
            (Some(true), Some((position, estimate))) => {
                self.expand(Visit { position, by: Some(edge), depth }, estimate, budget)?;
                Ok(Some(false))
            }
            (answer, _) => Ok(answer),
        }
    }

    fn is_new(&self, position: &Position, depth: u32) -> bool {
        self.depths.get(position).is_none_or(|known| self.search.bound < u32::MAX && depth < *known)
    }

    /// The estimator must have been given the visit's facts last.
    fn expand(&mut self, visit: Visit, estimate: u32, budget: &mut Budget) -> Result<(), Halt> {
        let Search { pursuit, options, banned, weight, .. } = self.search;
        let (facts, helpful) = (&visit.position.facts, self.estimator.helpful.clone());
        budget.spend(4 * facts.weight() + options.acts.len() / 8)?;
        for act in options.acts.iter().copied() {
            if !pursuit.view.may_happen(facts, act) || banned.contains(act as usize) {
                continue;
            }
            budget.spend(1)?;
            let (it, is_helpful) =
                (pursuit.view.task.act(act), helpful.binary_search(&act).is_ok());
            let further = match is_helpful {
                true => self.estimate(&it.apply(facts), budget)?,
                false => Some(estimate + self.search.unit()),
            };
            let Some(further) = further else { continue };
            let length = self.search.length(&[act]).saturating_add(weight * further);
            let entry = (visit.depth.saturating_add(length), further, (self.visits.len(), act));
            let made = it.literals().filter(|literal| !facts.has(*literal));
            let is_novel =
                made.filter(|literal| self.seen.insert((estimate, *literal))).count() > 0;
            for (open, belongs) in self.open.iter_mut().zip([true, is_helpful, is_novel]) {
                open.extend(belongs.then_some(Reverse(entry)));
            }
        }
        self.depths.insert(visit.position.clone(), visit.depth);
        self.visits.push(visit);
        Ok(())
    }

    fn steps_to(&self, last: Edge) -> Vec<ActId> {
        let edges = std::iter::successors(Some(last), |(visit, _)| self.visits[*visit].by);
        let mut steps: Vec<_> =
            edges.map(|(_, act)| act).chain(self.search.pursuit.first).collect();
        steps.reverse();
        steps
    }
}
