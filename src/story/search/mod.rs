//! Finds plans by forward search, among the acts and facts that bear on the goal.
//!
//! A brief greedy search finds the plan of most stories. If it does not, the task is analysed for
//! facts that exclude each other and for landmarks, and a greedy search and a width search run side
//! by side. The first plan is then made cheaper: steps are dropped, the states near it are searched,
//! and a weighted search starts afresh. [`problem`] has that order.

mod blame;
mod costs;
mod eliminate;
mod estimate;
mod frontier;
mod greedy;
mod labels;
mod landmarks;
mod lists;
mod mutex;
mod neighbourhood;
mod problem;
mod relaxed;
mod relevance;
mod weighted;
mod width;

pub use blame::Unreachable;
use costs::{Cost, Costs};
pub use estimate::Estimator;
use fixedbitset::FixedBitSet;
use lists::Lists;
use problem::Problem;
use relaxed::Relaxed;

use super::{Act, ActId, Budget, Condition, FactId, Facts, Halt, Literal, Task};

/// What making a plan cheaper may spend at least: about ten milliseconds.
const SHORTENING_STEPS: u64 = 80_000;

/// Finds plans for one goal. It holds the analysis that all searches for that goal share.
#[derive(Clone, Debug)]
pub struct Solver {
    pub goal: Condition,
    /// The acts and the facts that bear on the goal.
    acts: Vec<ActId>,
    relevant: Facts,
    relaxed: Relaxed,
    costs: Costs,
    /// For each relevant fact, the acts that may add it.
    makers: Lists,
    /// For each fact, some of the acts that need it. Each act is here once, or else in `unwatched`.
    watchers: Vec<Vec<Watcher>>,
    unwatched: Vec<ActId>,
    /// The operations that it takes to test an act, and to make a state and look it up.
    test_work: usize,
    state_work: usize,
}

/// An act, and a second fact that it needs, which rules most acts out without a look at them.
type Watcher = (ActId, Literal);

impl Solver {
    pub fn new(task: &Task, goal: Condition, may_use: impl Fn(ActId) -> bool) -> Self {
        let (acts, relevant) = relevance::relevant(task, &goal, may_use);
        let (mut watchers, mut unwatched) = (vec![Vec::new(); task.fact_count()], Vec::new());
        let (mut makers, mut changes) = (Vec::new(), 0);
        for id in &acts {
            let act = task.act(*id);
            let is_relevant = |fact: &FactId| relevant.has(Literal::new(*fact, true));
            makers.extend(adds(act).filter(is_relevant).map(|fact| (fact, *id)));
            changes += act.changes.len();
            // A fact that is false at the start is likely to be false in most states.
            let rank = |fact: &FactId| {
                (task.start.has(Literal::new(*fact, true)), watchers[*fact as usize].len())
            };
            let Some(first) = needed_facts(&act.precondition).min_by_key(rank) else {
                unwatched.push(*id);
                continue;
            };
            let others = needed_facts(&act.precondition).filter(|fact| *fact != first);
            let second = others.min_by_key(rank).unwrap_or(first);
            watchers[first as usize].push((*id, Literal::new(second, true)));
        }
        let relaxed = Relaxed::new(task, &acts, &goal, &relevant);
        Self {
            test_work: 6 + 2 * relaxed.rules.len() / acts.len().max(1),
            state_work: 60
                + relaxed.deriving_work()
                + 4 * task.start.weight()
                + 8 * changes / acts.len().max(1),
            costs: Costs::new(task, &acts),
            makers: Lists::new(task.fact_count(), &makers),
            relaxed,
            goal,
            acts,
            relevant,
            watchers,
            unwatched,
        }
    }

    /// These facts without those that are irrelevant to the goal.
    pub fn relevant_facts(&self, facts: Facts) -> Facts {
        facts.within(&self.relevant)
    }

    /// Estimates in steps, whatever they cost.
    pub fn estimator<'a>(&'a self, banned: &'a FixedBitSet) -> Estimator<'a> {
        Estimator::new(&self.relaxed, banned, |_| 1)
    }

    /// An estimator whose relaxed plans prefer cheap acts.
    fn estimator_by_cost(&self, banned: &FixedBitSet) -> Estimator<'_> {
        Estimator::new(&self.relaxed, banned, |act| self.costs.length(act))
    }

    /// The acts that are possible and bear on the goal, in the task's order.
    pub fn options(&self, task: &Task, facts: &Facts) -> Vec<ActId> {
        self.tested_options(task, facts).0
    }

    /// The options, and the operations that it took to find them.
    fn tested_options(&self, task: &Task, facts: &Facts) -> (Vec<ActId>, usize) {
        let (mut acts, mut work) = (self.unwatched.clone(), 0);
        for watchers in facts.iter().map(|fact| &self.watchers[fact as usize]) {
            work += 2 + watchers.len() / 2;
            acts.extend(watchers.iter().filter(|(_, need)| facts.has(*need)).map(|(act, _)| act));
        }
        work += acts.len() * self.test_work;
        acts.retain(|act| task.act(*act).precondition.holds(facts));
        acts.sort_unstable();
        (acts, work)
    }

    /// Some plan, without needless steps if the budget lasts. `None` is a proof that there is none.
    pub fn any_plan(
        &self,
        task: &Task,
        start: &Facts,
        banned: &FixedBitSet,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        let problem = Problem { solver: self, task, start, banned };
        let Some(mut acts) = problem.first_plan(budget)? else { return Ok(None) };
        budget
            .with_limit(u64::MAX, |budget| eliminate::drop_needless(problem, &mut acts, budget))?;
        Ok(Some(acts))
    }

    /// A first plan by the analysis and the searches that [`Self::any_plan`] keeps for hard tasks.
    pub fn plan_with_analysis(
        &self,
        task: &Task,
        start: &Facts,
        banned: &FixedBitSet,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        Problem { solver: self, task, start, banned }.plan_with_analysis(budget)
    }

    /// As cheap a plan as is found with so much more `effort`. Without costs, that is as short a
    /// one.
    pub fn shortened(
        &self,
        task: &Task,
        start: &Facts,
        mut acts: Vec<ActId>,
        banned: &FixedBitSet,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<Vec<ActId>, Halt> {
        Problem { solver: self, task, start, banned }.shorten(&mut acts, effort, budget)?;
        Ok(acts)
    }

    pub fn solves(&self, task: &Task, start: &Facts, acts: &[ActId]) -> bool {
        task.run(start, acts).is_some_and(|end| self.goal.holds(&end))
    }

    /// Drops each step, with the later ones that then become impossible, if the goal is still
    /// reached.
    pub fn trimmed(
        &self,
        task: &Task,
        start: &Facts,
        mut acts: Vec<ActId>,
        budget: &mut Budget,
    ) -> Result<Vec<ActId>, Halt> {
        let problem = Problem { solver: self, task, start, banned: &FixedBitSet::new() };
        eliminate::drop_needless(problem, &mut acts, budget)?;
        Ok(acts)
    }
}

impl Task {
    /// A cheap plan from the start, out of the acts that it `may_use`.
    pub fn solve(
        &self,
        may_use: impl Fn(ActId) -> bool,
        budget: &mut Budget,
    ) -> Result<Result<Vec<ActId>, Unreachable>, Halt> {
        let (solver, none) = (Solver::new(self, self.goal(), &may_use), FixedBitSet::new());
        let left = budget.left();
        let Some(acts) = solver.any_plan(self, &self.start, &none, budget)? else {
            return self.blame(&self.start, may_use, budget).map(Err);
        };
        // Whoever has waited for a large task or a long search does not notice a little more.
        let effort = SHORTENING_STEPS + 8 * self.acts.len() as u64 + (left - budget.left()) / 2;
        solver.shortened(self, &self.start, acts, &none, effort, budget).map(Ok)
    }
}

/// Both literals of a fact.
fn either(literal: Literal) -> [Literal; 2] {
    [literal, !literal]
}

/// The facts without which a condition cannot hold.
fn needed_facts(condition: &Condition) -> impl Iterator<Item = FactId> {
    condition.conjuncts().iter().filter_map(|part| match part {
        Condition::Is(literal) if literal.holds() => Some(literal.fact()),
        _ => None,
    })
}

/// The facts that an act may add.
fn adds(act: &Act) -> impl Iterator<Item = FactId> {
    act.literals().filter(|literal| literal.holds()).map(Literal::fact)
}

/// The literals that an act has as effects in every state.
fn certain(act: &Act) -> impl Iterator<Item = Literal> {
    let changes = act.changes.iter().filter(|change| change.when.conjuncts().is_empty());
    changes.flat_map(|change| change.literals.iter().copied())
}
