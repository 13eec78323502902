//! Greedy best-first search that estimates a state only when it takes it up, as LAMA does. It takes
//! turns between queues that are ordered by the relaxed plan's length and by the landmarks to come.
//! Each order has a queue of all options, and one of those in the relaxed plan. A fifth has the
//! options that bring about something not yet seen at that estimate, to get off a plateau.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Estimator, Problem, adds, certain,
    frontier::{BOOST, Edge, Progress, Queue, StateId, Visited},
    landmarks::{Landmarks, Passed},
    needed_facts,
};
use crate::story::{ActId, Budget, FactId, Halt, Literal};

/// The queues' indices. The first two are followed by their twins for landmarks.
const HELPFUL: usize = 0;
const ALL: usize = 2;
const NOVEL: usize = 4;

/// A state, and those of its options that a queue has not given out yet.
type Entry = (u32, Range<u32>);

/// A complete search: it is exhausted only if there is no plan.
pub struct GreedySearch<'a> {
    problem: Problem<'a>,
    landmarks: Option<&'a Landmarks>,
    estimator: Estimator<'a>,
    visited: Visited,
    /// For each visited state, if there are landmarks.
    passed: Vec<Passed>,
    /// The options of all visited states, each state's helpful ones first.
    options: Vec<ActId>,
    queues: [Queue<u32, Entry>; 5],
    turns: [i64; 5],
    best: [u32; 2],
    seen: FxHashSet<(u32, FactId)>,
}

impl<'a> GreedySearch<'a> {
    pub fn new(problem: Problem<'a>, landmarks: Option<&'a Landmarks>) -> Self {
        Self {
            problem,
            landmarks,
            estimator: problem.solver.estimator_by_cost(problem.banned),
            visited: Visited::default(),
            passed: Vec::new(),
            options: Vec::new(),
            queues: Default::default(),
            turns: [0; 5],
            best: [u32::MAX; 2],
            seen: FxHashSet::default(),
        }
    }

    /// Takes up one state.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<Progress, Halt> {
        let (facts, edge) = if self.visited.states.is_empty() {
            (self.problem.first_state(), None)
        } else {
            let Some((from, act)) = self.pop() else { return Ok(Progress::Exhausted) };
            (self.problem.after(&self.visited.states[from as usize], act), Some((from, act)))
        };
        budget.work(self.problem.state_work())?;
        let (id, is_new) = self.visited.insert(facts, edge);
        let facts = &self.visited.states[id];
        if !is_new {
            return Ok(Progress::Going);
        } else if self.problem.solver.goal.holds(facts) {
            return Ok(Progress::Found(self.visited.path(id)));
        }
        let estimate = self.estimator.estimate(facts);
        budget.spend(facts.weight() / 2)?;
        budget.work(self.estimator.work)?;
        let mut to_come = None;
        if let Some(landmarks) = self.landmarks {
            budget.work(landmarks.work())?;
            let inherited = edge.map(|(from, _)| self.passed[from as usize].clone());
            let mut passed = inherited.unwrap_or_else(|| landmarks.none_passed());
            to_come = Some(landmarks.count(facts, &mut passed));
            self.passed.push(passed);
        }
        if let Some(estimate) = estimate {
            self.expand(id, estimate, to_come, budget)?;
        }
        Ok(Progress::Going)
    }

    fn pop(&mut self) -> Option<Edge> {
        let filled = (0..self.queues.len()).filter(|index| !self.queues[*index].is_empty());
        let index = filled.min_by_key(|index| self.turns[*index])?;
        self.turns[index] += 1;
        let (state, options) = self.queues[index].first_mut()?;
        let edge = (*state, self.options[options.next()? as usize]);
        if options.start == options.end {
            self.queues[index].pop();
        }
        Some(edge)
    }

    fn expand(
        &mut self,
        id: StateId,
        estimate: u32,
        to_come: Option<u32>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (task, facts) = (self.problem.task, &self.visited.states[id]);
        let (mut helpful, others): (Vec<ActId>, Vec<ActId>) =
            (self.problem.options(facts, budget)?)
                .into_iter()
                .partition(|act| self.estimator.helpful.binary_search(act).is_ok());
        budget.work(24 * (helpful.len() + others.len()) + 16 * helpful.len())?;
        // Doing all that there is to do in a place before leaving it makes for shorter plans.
        let mut needs: Vec<FactId> =
            helpful.iter().flat_map(|act| needed_facts(&task.act(*act).precondition)).collect();
        needs.sort_unstable();
        helpful.sort_by_cached_key(|act| {
            let removed = certain(task.act(*act)).filter(|literal| !literal.holds());
            let users = |fact: FactId| {
                needs.partition_point(|need| *need <= fact)
                    - needs.partition_point(|need| *need < fact)
            };
            removed.map(|literal| users(literal.fact()).saturating_sub(1)).max()
        });
        let first = self.options.len() as u32;
        self.options.extend(helpful.iter().chain(&others));
        let (middle, end) = (first + helpful.len() as u32, self.options.len() as u32);
        let mut push = |queue: usize, key: u32, options: Range<u32>| {
            if !options.is_empty() {
                self.queues[queue].push(key, (id as u32, options));
            }
        };
        for (order, key) in [Some(estimate), to_come].into_iter().flatten().enumerate() {
            push(HELPFUL + order, key, first..middle);
            push(ALL + order, key, first..end);
            if key < self.best[order] {
                self.best[order] = key;
                // The gains do not add up, or a long plateau would be searched by helpful acts alone.
                for queue in [HELPFUL, HELPFUL + 1] {
                    self.turns[queue] = (self.turns[queue] - BOOST).max(self.turns[ALL] - BOOST);
                }
            }
        }
        for at in first..end {
            let added = adds(task.act(self.options[at as usize]));
            let news = added.filter(|fact| !facts.has(Literal::new(*fact, true)));
            if news.filter(|fact| self.seen.insert((estimate, *fact))).count() > 0 {
                push(NOVEL, estimate, at..at + 1);
            }
        }
        Ok(())
    }
}
