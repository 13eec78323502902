//! Plan neighbourhood graph search (Nakhost and Müller): explores a few states around each state of
//! a plan, and finds the cheapest way through all of them.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use rustc_hash::FxHashSet;

use super::{Cost, Problem, frontier::Visited};
use crate::story::{ActId, Budget, Halt};

/// The states near a plan, and the acts between them.
#[derive(Default)]
struct Neighbourhood {
    visited: Visited,
    /// For each state, its part of `arcs` once it is expanded.
    expansions: Vec<Option<Range<usize>>>,
    arcs: Vec<(ActId, u32)>,
}

/// Looks ever further around the plan until the budget is spent or no state is left.
pub fn improve(problem: Problem, acts: &mut Vec<ActId>, budget: &mut Budget) -> Result<(), Halt> {
    let mut near = Neighbourhood::default();
    near.visited.insert(problem.first_state(), None);
    near.expansions.push(None);
    let mut breadth = 1;
    loop {
        let mut facts = problem.first_state();
        for act in acts.iter() {
            let (id, _) = near.visited.insert(facts.clone(), None);
            near.explore(problem, id, breadth, budget)?;
            facts = problem.after(&facts, *act);
        }
        let costs = &problem.solver.costs;
        match near.cheapest(problem, budget)? {
            Some(path) if costs.total(&path) < costs.total(acts) => *acts = path,
            _ if breadth > near.visited.states.len() => return Ok(()),
            _ => breadth *= 3,
        }
    }
}

impl Neighbourhood {
    /// Expands the `breadth` states that are the fewest steps from `centre`.
    fn explore(
        &mut self,
        problem: Problem,
        centre: usize,
        breadth: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let mut order = vec![centre];
        let mut is_listed: FxHashSet<usize> = [centre].into_iter().collect();
        for turn in 0..breadth {
            let Some(id) = order.get(turn).copied() else { break };
            self.expansions.resize(self.visited.states.len(), None);
            if self.expansions[id].is_none() {
                let (facts, first) = (self.visited.states[id].clone(), self.arcs.len());
                for act in problem.options(&facts, budget)? {
                    budget.work(problem.state_work())?;
                    let (to, _) = self.visited.insert(problem.after(&facts, act), None);
                    self.arcs.push((act, to as u32));
                }
                self.expansions[id] = Some(first..self.arcs.len());
            }
            for (_, to) in &self.arcs[self.expansions[id].clone().unwrap_or_default()] {
                budget.work(6)?;
                if order.len() < breadth && is_listed.insert(*to as usize) {
                    order.push(*to as usize);
                }
            }
        }
        Ok(())
    }

    /// Dijkstra's search from the start to any state in which the goal holds.
    fn cheapest(
        &mut self,
        problem: Problem,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        budget.work(4 * self.arcs.len() + 24 * self.visited.states.len())?;
        let mut spent = vec![Cost::MAX; self.visited.states.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        spent[0] = 0;
        while let Some(Reverse((cost, id))) = queue.pop() {
            if cost > spent[id] {
                continue;
            } else if problem.solver.goal.holds(&self.visited.states[id]) {
                return Ok(Some(self.visited.path(id)));
            }
            let arcs = self.expansions.get(id).cloned().flatten().unwrap_or_default();
            for (act, to) in &self.arcs[arcs] {
                let (to, cost) = (*to as usize, cost + problem.solver.costs.of(*act));
                if cost < spent[to] {
                    (spent[to], self.visited.edges[to]) = (cost, Some((id as u32, *act)));
                    queue.push(Reverse((cost, to)));
                }
            }
        }
        Ok(None)
    }
}
