//! Weighted A* for a plan that is cheaper than a known one.

use super::{
    Cost, Problem,
    frontier::{BOOST, Edge, Queue, Visited},
};
use crate::story::{ActId, Budget, Halt};

#[derive(Clone, Copy)]
pub struct Weighting {
    /// What the estimate counts for, against the cost so far.
    pub weight: u64,
    /// Whether each helpful option is estimated at once, which is slower and chooses better among
    /// them.
    pub looks_ahead: bool,
}

/// A plan that costs less than `bound`. Where acts differ in cost, `None` proves that there is none.
pub fn cheaper_plan(
    problem: Problem,
    bound: Cost,
    Weighting { weight, looks_ahead }: Weighting,
    budget: &mut Budget,
) -> Result<Option<Vec<ActId>>, Halt> {
    let (solver, costs) = (problem.solver, &problem.solver.costs);
    let mut estimator = solver.estimator_by_cost(problem.banned);
    let [mut helpful, mut all]: [Queue<(Cost, Cost), Edge>; 2] = Default::default();
    let (mut visited, mut spent) = (Visited::default(), Vec::<Cost>::new());
    let (mut facts, mut edge, mut cost) = (problem.first_state(), None, 0);
    let (mut best, mut helpful_turns) = (Cost::MAX, 0);
    let key = |cost: Cost, estimate: Cost| (cost + weight * estimate, estimate);
    loop {
        budget.work(problem.state_work())?;
        let (id, is_new) = visited.insert(facts, edge);
        spent.extend(is_new.then_some(Cost::MAX));
        if cost < spent[id].min(bound) {
            (spent[id], visited.edges[id]) = (cost, edge);
            let facts = &visited.states[id];
            if solver.goal.holds(facts) {
                return Ok(Some(visited.path(id)));
            }
            let estimate = estimator.estimate(facts).map(|_| costs.total(&estimator.helpful));
            budget.spend(facts.weight())?;
            budget.work(estimator.work)?;
            // An estimate can be too high, so a little slack is left. With costs it can be too high
            // by any amount.
            if let Some(estimate) =
                estimate.filter(|it| costs.differ() || cost + it * 3 / 4 < bound)
            {
                if estimate < best {
                    (best, helpful_turns) = (estimate, helpful_turns + BOOST);
                }
                let (mut options, relaxed_plan) =
                    (problem.options(facts, budget)?, estimator.helpful.clone());
                // Ties then fall the other way than in the first search, whose detours often come
                // from one.
                if looks_ahead {
                    options.reverse();
                }
                budget.spend(options.len() / 4)?;
                for act in options {
                    let (edge, own) = ((id as u32, act), key(cost + costs.of(act), estimate));
                    if relaxed_plan.binary_search(&act).is_err() {
                        all.push(own, edge);
                    } else if looks_ahead {
                        if estimator.estimate(&problem.after(facts, act)).is_some() {
                            let further = costs.total(&estimator.helpful);
                            helpful.push(key(cost + costs.of(act), further), edge);
                        }
                        budget.work(estimator.work + problem.state_work())?;
                    } else {
                        helpful.push(own, edge);
                        all.push(own, edge);
                    }
                }
            }
        }
        let next = if helpful_turns > 0 && !helpful.is_empty() {
            helpful_turns -= 1;
            helpful.pop()
        } else {
            helpful_turns = helpful_turns.max(1);
            all.pop().or_else(|| helpful.pop())
        };
        let Some((from, act)) = next else { return Ok(None) };
        facts = problem.after(&visited.states[from as usize], act);
        (edge, cost) = (next, spent[from as usize] + costs.of(act));
    }
}
