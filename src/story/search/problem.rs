//! One request for a plan, and the order in which the searches are tried on it.

use fixedbitset::FixedBitSet;

use super::{
    Solver, eliminate,
    frontier::Progress,
    greedy::GreedySearch,
    landmarks::Landmarks,
    mutex::Mutexes,
    neighbourhood,
    weighted::{Weighting, cheaper_plan},
    width::WidthSearch,
};
use crate::story::{ActId, Budget, Facts, Halt, Task};

/// What the search may spend before landmarks are worth finding. Most stories need far less.
const QUICK_STEPS: u64 = 20_000;
/// Each analysis of the task may take this fraction of the budget, and is otherwise done without.
const ANALYSIS_SHARE: u64 = 32;
/// A shorter plan than this is better searched for afresh than improved in parts.
const LONG_PLAN: usize = 30;
const WEIGHTINGS: [Weighting; 3] = [
    Weighting { weight: 3, looks_ahead: true },
    Weighting { weight: 2, looks_ahead: false },
    Weighting { weight: 1, looks_ahead: false },
];

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub solver: &'a Solver,
    pub task: &'a Task,
    pub start: &'a Facts,
    pub banned: &'a FixedBitSet,
}

impl<'a> Problem<'a> {
    /// The acts that a plan may have.
    pub fn acts(self) -> impl Iterator<Item = ActId> + 'a {
        self.solver.acts.iter().copied().filter(move |act| !self.banned.contains(*act as usize))
    }

    pub fn first_state(self) -> Facts {
        self.solver.relevant_facts(self.start.clone())
    }

    pub fn after(self, facts: &Facts, act: ActId) -> Facts {
        self.solver.relevant_facts(self.task.act(act).apply(facts))
    }

    /// The operations that it takes to make a state and look it up.
    pub fn state_work(self) -> usize {
        self.solver.state_work
    }

    pub fn options(self, facts: &Facts, budget: &mut Budget) -> Result<Vec<ActId>, Halt> {
        let (mut options, tested) = self.solver.tested_options(self.task, facts);
        budget.work(40 + tested)?;
        options.retain(|act| !self.banned.contains(*act as usize));
        Ok(options)
    }

    /// Any plan. `None` is a proof that there is none.
    pub fn first_plan(self, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
        let quick = budget.with_limit(QUICK_STEPS, |budget| {
            let mut search = GreedySearch::new(self, None);
            loop {
                match search.advance(budget)? {
                    Progress::Going => {}
                    Progress::Found(acts) => return Ok(Some(acts)),
                    Progress::Exhausted => return Ok(None),
                }
            }
        })?;
        quick.map_or_else(|| budget.for_long_search(|budget| self.plan_with_analysis(budget)), Ok)
    }

    pub fn plan_with_analysis(self, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
        let most = budget.left().min(Budget::DEFAULT_STEPS) / ANALYSIS_SHARE;
        let mutexes = budget.with_limit(most, |budget| Mutexes::new(self, budget))?;
        let mut useful = None;
        if let Some(mutexes) = &mutexes {
            if !mutexes.may_hold(&self.solver.goal) {
                return Ok(None);
            }
            useful = budget.with_limit(most, |budget| mutexes.useful_acts(self, budget))?;
        }
        budget.work(200 * self.solver.acts.len())?;
        let useful = useful.unwrap_or_else(|| self.acts().map(|act| act as usize).collect());
        let solver =
            Solver::new(self.task, self.solver.goal.clone(), |act| useful.contains(act as usize));
        let problem = Problem { solver: &solver, ..self };
        let mut landmarks = Landmarks::of_goal(&solver.goal);
        budget.with_limit(most, |budget| landmarks.extend(problem, mutexes.as_ref(), budget))?;
        problem.race(&landmarks, budget)
    }

    /// Runs the greedy search and the width search side by side, since each is quick on tasks where
    /// the other is not.
    fn race(self, landmarks: &Landmarks, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
        let mut greedy = GreedySearch::new(self, Some(landmarks));
        let mut width = Some(WidthSearch::new(self, landmarks));
        let (mut greedy_steps, mut width_steps) = (0, 0);
        loop {
            let left = budget.left();
            if let Some(search) = width.as_mut().filter(|_| width_steps < greedy_steps) {
                match search.advance(budget)? {
                    Progress::Going => width_steps += left - budget.left(),
                    Progress::Found(acts) => return Ok(Some(acts)),
                    Progress::Exhausted => width = None,
                }
            } else {
                match greedy.advance(budget)? {
                    Progress::Going => greedy_steps += left - budget.left(),
                    Progress::Found(acts) => return Ok(Some(acts)),
                    Progress::Exhausted => return Ok(None),
                }
            }
        }
    }

    /// Makes a plan as cheap as it can with so much `effort`.
    pub fn shorten(
        self,
        acts: &mut Vec<ActId>,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        // States here leave out the facts that only other acts depend on.
        if acts.iter().any(|act| self.solver.acts.binary_search(act).is_err()) {
            return Ok(());
        }
        let end = budget.left().saturating_sub(effort);
        let left = |budget: &Budget| budget.left().saturating_sub(end);
        budget.with_limit(effort / 3 * 2, |budget| eliminate::drop_detours(self, acts, budget))?;
        if acts.len() >= LONG_PLAN {
            budget.with_limit(left(budget) / 2, |budget| {
                neighbourhood::improve(self, acts, budget)
            })?;
        }
        let costs = &self.solver.costs;
        // With costs, the first of these that finds nothing has proved that there is nothing.
        let weightings = &WEIGHTINGS[..if costs.differ() { 1 } else { WEIGHTINGS.len() }];
        budget.with_limit(left(budget), |budget| {
            for weighting in weightings {
                while let Some(cheaper) = cheaper_plan(self, costs.total(acts), *weighting, budget)?
                {
                    *acts = cheaper;
                    eliminate::drop_detours(self, acts, budget)?;
                }
            }
            Ok(())
        })?;
        budget.with_limit(u64::MAX, |budget| eliminate::drop_needless(self, acts, budget)).map(drop)
    }
}
