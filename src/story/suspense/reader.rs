//! A reader who tries to solve the protagonist's problem, and counts the ways.

use std::fmt;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::story::{ActId, Budget, Facts, Halt, IntentPlanner, Solver, Story, Task};

/// The budget for one count.
const COUNT_STEPS: u64 = 300_000;
/// What the reader spends on the reasons for one plan, before it takes that plan for absurd.
const REASON_STEPS: u64 = 30_000;

/// The acts of a plan in ascending order, since another order of the same acts is the same plan.
type ActMultiset = SmallVec<[ActId; 12]>;

/// How many ways to succeed the reader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanCount {
    pub plans: usize,
    /// What the reader hopes for holds already.
    pub is_won: bool,
    /// False if the budget ran out before every plan was found.
    pub is_exact: bool,
}

impl PlanCount {
    /// One over the number of plans. Where the outcome is settled, for better or for worse, there
    /// is none.
    pub fn suspense(self) -> f64 {
        if self.plans == 0 { 0.0 } else { 1.0 / self.plans as f64 }
    }
}

impl fmt::Display for PlanCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubt = if self.is_exact { "" } else { "roughly " };
        match self.plans {
            0 if self.is_won => write!(f, "the hope is met"),
            0 if !self.is_exact => write!(f, "the reader tires before finding a way to succeed"),
            0 => write!(f, "the reader sees no way to succeed"),
            1 => write!(f, "the reader sees {doubt}1 way to succeed"),
            plans => write!(f, "the reader sees {doubt}{plans} ways to succeed"),
        }
    }
}

fn is_within(small: &ActMultiset, large: &ActMultiset) -> bool {
    let mut rest = large.iter();
    small.iter().all(|act| rest.find(|other| *other >= act) == Some(act))
}

/// A model of a story's reader, which counts the plans that reach what the reader hopes for.
pub struct ReaderModel<'a> {
    /// Where characters need reasons, its acts need them to have a goal.
    task: &'a Task,
    intent: Option<IntentPlanner<'a>>,
    solver: Solver,
    depth: usize,
    counts: FxHashMap<Facts, PlanCount>,
}

impl<'a> ReaderModel<'a> {
    /// One who thinks of plans of up to `depth` steps.
    pub fn new(story: &'a Story, depth: usize) -> Self {
        let intent = story.players.plotter(story, &story.repairs).intent();
        let task = intent.map_or(&story.task, IntentPlanner::motivated_task);
        let solver = Solver::new(task, story.hope.clone(), |act| story.is_ordinary(act));
        Self { task, intent, solver, depth, counts: FxHashMap::default() }
    }

    /// The believable plans from these facts of which no smaller part is a plan too.
    pub fn count(&mut self, facts: &Facts, budget: &mut Budget) -> Result<PlanCount, Halt> {
        // Any fact may matter to a reason.
        let facts = if self.intent.is_some() {
            facts.clone()
        } else {
            self.solver.relevant_facts(facts.clone())
        };
        if let Some(known) = self.counts.get(&facts) {
            return Ok(*known);
        }
        let (mut plans, is_won) = (Vec::new(), self.solver.goal.holds(&facts));
        let thorough =
            |budget: &mut Budget| self.find_plans(&facts, self.depth, false, &mut plans, budget);
        let is_exact = is_won || budget.with_limit(COUNT_STEPS, thorough)?.is_some();
        let mut most = plans.len();
        if !is_exact {
            // Short plans first, so that there is something to show when this is cut off too.
            budget.with_limit(COUNT_STEPS, |budget| {
                (1..=self.depth).try_for_each(|depth| {
                    plans.clear();
                    let result = self.find_plans(&facts, depth, true, &mut plans, budget);
                    most = most.max(plans.len());
                    result
                })
            })?;
        }
        if !is_exact && most == 0 {
            let found = budget.with_limit(COUNT_STEPS, |budget| self.finds_one(&facts, budget))?;
            most = usize::from(found == Some(true));
        }
        budget.spend(1)?;
        Ok(*self.counts.entry(facts).or_insert(PlanCount { plans: most, is_won, is_exact }))
    }

    /// Whether the planner's own search, which copes with many options, finds a plan that counts.
    fn finds_one(&self, start: &Facts, budget: &mut Budget) -> Result<bool, Halt> {
        let found = self.solver.any_plan(self.task, start, &FixedBitSet::new(), budget)?;
        let Some(steps) = found else { return Ok(false) };
        let steps = self.solver.trimmed(self.task, start, steps, budget)?;
        let judge = self.intent.map(IntentPlanner::judge);
        Ok(steps.len() <= self.depth
            && judge.map_or(Ok(true), |mut it| it(start, &steps, budget))?)
    }

    /// Finds plans breadth first, so that a plan is found before any that contains it. With
    /// `hasty`, states are pruned by an estimate that may be too high.
    fn find_plans(
        &self,
        start: &Facts,
        depth: usize,
        hasty: bool,
        plans: &mut Vec<ActMultiset>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (solver, task, none) = (&self.solver, self.task, FixedBitSet::new());
        let (mut judge, first) =
            (self.intent.map(IntentPlanner::judge), solver.relevant_facts(start.clone()));
        let mut estimator = solver.estimator(&none);
        // For each state, the fewest steps that it still needs, and the ways that led to it.
        let mut reached: FxHashMap<Facts, (Option<u32>, Vec<ActMultiset>)> = FxHashMap::default();
        reached.insert(first.clone(), (Some(0), vec![ActMultiset::new()]));
        let mut layer = vec![(first, ActMultiset::new(), Vec::new())];
        for left in (0..depth).rev() {
            for (facts, bag, steps) in std::mem::take(&mut layer) {
                for act in solver.options(task, &facts) {
                    let (after, mut bag) =
                        (solver.relevant_facts(task.act(act).apply(&facts)), bag.clone());
                    bag.insert(bag.partition_point(|other| *other < act), act);
                    if !reached.contains_key(&after) {
                        budget.spend(estimator.weight() + after.weight())?;
                    }
                    let (needed, ways) = reached.entry(after.clone()).or_insert_with(|| {
                        (
                            if hasty {
                                estimator.estimate(&after)
                            } else {
                                estimator.at_least(&after)
                            },
                            vec![],
                        )
                    });
                    budget.spend(2 + (ways.len() + plans.len()) / 16)?;
                    let is_too_far = needed.is_none_or(|needed| needed as usize > left);
                    if is_too_far
                        || ways.iter().chain(&*plans).any(|smaller| is_within(smaller, &bag))
                    {
                        continue;
                    }
                    let steps = [&steps[..], &[act]].concat();
                    if !solver.goal.holds(&after) {
                        ways.push(bag.clone());
                        layer.push((after, bag, steps));
                    } else if let Some(judge) = &mut judge {
                        let verdict =
                            budget.with_limit(REASON_STEPS, |it| judge(start, &steps, it))?;
                        plans.extend((verdict == Some(true)).then_some(bag));
                    } else {
                        plans.push(bag);
                    }
                }
            }
            if layer.is_empty() {
                break;
            }
        }
        Ok(())
    }
}
