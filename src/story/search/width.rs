//! Best-first width search (Lipovetzky and Geffner). States are grouped by their progress, and one
//! is followed only if it has a fact, or a pair of facts, that is new to its group. A relaxed plan is
//! made only when the landmarks to come get fewer, so most states cost very little.

use std::{cmp::Reverse, collections::hash_map::Entry, rc::Rc};

use rustc_hash::FxHashMap;

use super::{
    Estimator, Problem, adds,
    frontier::{Edge, Progress, Queue, Visited},
    landmarks::{Landmarks, Passed},
};
use crate::story::{ActId, Budget, FactId, Facts, Halt, Literal};

/// How far the way to a state has got.
#[derive(Clone)]
struct Standing {
    passed: Passed,
    to_come: u32,
    /// The facts that the last relaxed plan has to reach, and that have not held since.
    subgoals: Rc<Facts>,
    reached: u32,
}

/// An incomplete search: it can be exhausted though there is a plan.
pub struct WidthSearch<'a> {
    problem: Problem<'a>,
    landmarks: &'a Landmarks,
    estimator: Estimator<'a>,
    visited: Visited,
    standings: Vec<Standing>,
    /// By the number of facts that it takes to make the state new, then by progress.
    queue: Queue<(u8, u32, Reverse<u32>), Edge>,
    /// For a group and a fact, the facts that held when it was brought about.
    seen: FxHashMap<(u32, u32, FactId), Facts>,
}

impl<'a> WidthSearch<'a> {
    pub fn new(problem: Problem<'a>, landmarks: &'a Landmarks) -> Self {
        Self {
            problem,
            landmarks,
            estimator: problem.solver.estimator_by_cost(problem.banned),
            visited: Visited::default(),
            standings: Vec::new(),
            queue: Queue::default(),
            seen: FxHashMap::default(),
        }
    }

    /// Takes up one state.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<Progress, Halt> {
        let problem = self.problem;
        let (facts, edge, mut standing, is_closer);
        if self.visited.states.is_empty() {
            (facts, edge, is_closer) = (problem.first_state(), None, true);
            let mut passed = self.landmarks.none_passed();
            let to_come = self.landmarks.count(&facts, &mut passed);
            standing = Standing { passed, to_come, subgoals: Rc::new(Facts::none(0)), reached: 0 };
        } else {
            let Some((from, act)) = self.queue.pop() else { return Ok(Progress::Exhausted) };
            let before = &self.standings[from as usize];
            facts = problem.after(&self.visited.states[from as usize], act);
            standing = self.standing_after(before, act, &facts);
            (edge, is_closer) = (Some((from, act)), standing.to_come < before.to_come);
        }
        budget.work(problem.state_work() + self.landmarks.work())?;
        let (id, is_new) = self.visited.insert(facts.clone(), edge);
        if !is_new {
            return Ok(Progress::Going);
        } else if problem.solver.goal.holds(&facts) {
            return Ok(Progress::Found(self.visited.path(id)));
        }
        budget.spend(facts.weight())?;
        let mut is_dead_end = false;
        if is_closer {
            is_dead_end = self.estimator.estimate(&facts).is_none();
            budget.work(self.estimator.work)?;
            let mut subgoals = Facts::none(problem.task.fact_count());
            for node in &self.estimator.subgoals {
                if let Some(literal) = problem.solver.relaxed.literal(*node) {
                    subgoals.set(literal);
                }
            }
            (standing.subgoals, standing.reached) = (Rc::new(subgoals), 0);
        }
        if !is_dead_end {
            for act in problem.options(&facts, budget)? {
                budget.work(problem.state_work() / 2 + self.landmarks.work())?;
                let after = problem.after(&facts, act);
                let next = self.standing_after(&standing, act, &after);
                if let Some(width) = self.novelty(&next, &facts, act, &after, budget)? {
                    self.queue.push((width, next.to_come, Reverse(next.reached)), (id as u32, act));
                }
            }
        }
        self.standings.push(standing);
        Ok(Progress::Going)
    }

    fn standing_after(&self, before: &Standing, act: ActId, after: &Facts) -> Standing {
        let mut standing = before.clone();
        standing.to_come = self.landmarks.count(after, &mut standing.passed);
        for literal in adds(self.problem.task.act(act)).map(|fact| Literal::new(fact, true)) {
            if standing.subgoals.has(literal) && after.has(literal) {
                Rc::make_mut(&mut standing.subgoals).set(!literal);
                standing.reached += 1;
            }
        }
        standing
    }

    /// 1 if the act brings about a fact that is new to the group, 2 if only a pair is, or `None`.
    fn novelty(
        &mut self,
        standing: &Standing,
        before: &Facts,
        act: ActId,
        after: &Facts,
        budget: &mut Budget,
    ) -> Result<Option<u8>, Halt> {
        let mut width = None;
        for fact in adds(self.problem.task.act(act)) {
            let literal = Literal::new(fact, true);
            if before.has(literal) || !after.has(literal) {
                continue;
            }
            budget.work(4 * after.weight())?;
            match self.seen.entry((standing.to_come, standing.reached, fact)) {
                Entry::Vacant(entry) => {
                    budget.spend(entry.insert(after.clone()).weight() / 2)?;
                    width = Some(1);
                }
                Entry::Occupied(mut entry) => {
                    if entry.get_mut().include(after) {
                        width = width.or(Some(2));
                    }
                }
            }
        }
        Ok(width)
    }
}
