//! Finds plans by forward search. A greedy search finds a first one, steps that it can do without
//! are dropped, and a short weighted search looks for a shorter one. Only the acts and facts that
//! bear on the goal take part.

mod best_first;
mod relaxed;
mod relevance;

use std::fmt;

use best_first::LengthBound;
use fixedbitset::FixedBitSet;
pub use relaxed::Estimator;
use relaxed::Relaxed;

use super::{ActId, Budget, Condition, Facts, Halt, Literal, Task};

/// What the searches for a shorter plan may spend: some milliseconds.
const SHORTENING_STEPS: u64 = 60_000;

/// Finds plans for one goal. It holds the analysis that all searches for that goal share.
#[derive(Clone, Debug)]
pub struct Solver {
    pub goal: Condition,
    /// The facts that bear on the goal.
    relevant: Facts,
    relaxed: Relaxed,
    /// For each fact, some of the acts that need it. Each act is here once, or else in `unwatched`.
    watchers: Vec<Vec<ActId>>,
    unwatched: Vec<ActId>,
}

impl Solver {
    pub fn new(task: &Task, goal: Condition, may_use: impl Fn(ActId) -> bool) -> Self {
        let (acts, relevant) = relevance::relevant(task, &goal, may_use);
        let (mut watchers, mut unwatched) = (vec![Vec::new(); task.fact_count()], Vec::new());
        for act in &acts {
            let needs =
                task.act(*act).precondition.conjuncts().iter().filter_map(|part| match part {
                    Condition::Is(literal) if literal.holds() => Some(*literal),
                    _ => None,
                });
            // A fact that is false at the start is likely to be false in most states.
            match needs
                .min_by_key(|need| (task.start.has(*need), watchers[need.fact() as usize].len()))
            {
                Some(need) => watchers[need.fact() as usize].push(*act),
                None => unwatched.push(*act),
            }
        }
        Self {
            relaxed: Relaxed::new(task, &acts, &goal, &relevant),
            goal,
            relevant,
            watchers,
            unwatched,
        }
    }

    /// These facts without those that are irrelevant to the goal.
    pub fn relevant_facts(&self, facts: Facts) -> Facts {
        facts.within(&self.relevant)
    }

    pub fn estimator<'a>(&'a self, banned: &'a FixedBitSet) -> Estimator<'a> {
        Estimator::new(&self.relaxed, banned)
    }

    /// The acts that are possible and bear on the goal, in the task's order.
    pub fn options(&self, task: &Task, facts: &Facts) -> Vec<ActId> {
        let watching =
            facts.iter().flat_map(|fact| &self.watchers[fact as usize]).chain(&self.unwatched);
        let mut acts: Vec<ActId> =
            watching.copied().filter(|act| task.act(*act).precondition.holds(facts)).collect();
        acts.sort_unstable();
        acts
    }

    /// Some plan without needless steps. `None` is a proof that there is none.
    pub fn any_plan(
        &self,
        task: &Task,
        start: &Facts,
        banned: &FixedBitSet,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        let found = best_first::search(self, task, start, banned, None, budget)?;
        found.map(|acts| self.trimmed(task, start, acts, budget)).transpose()
    }

    /// As short a plan as is found with so much more `effort`.
    pub fn shortened(
        &self,
        task: &Task,
        start: &Facts,
        mut acts: Vec<ActId>,
        banned: &FixedBitSet,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<Vec<ActId>, Halt> {
        budget.with_limit(effort, |budget| {
            self.remove_detours(task, start, &mut acts, banned, budget)
        })?;
        for (weight, looks_ahead) in [(3, true), (2, false), (1, false)] {
            let bound = |acts: &[ActId]| {
                Some(LengthBound { length: acts.len() as u32, weight, looks_ahead })
            };
            budget.with_limit(effort / 3, |budget| {
                while let Some(shorter) =
                    best_first::search(self, task, start, banned, bound(&acts), budget)?
                {
                    acts = self.trimmed(task, start, shorter, budget)?;
                    self.remove_detours(task, start, &mut acts, banned, budget)?;
                }
                Ok(())
            })?;
        }
        Ok(acts)
    }

    /// Removes detours: drops a step if the later ones can be replaced by acts that add the same
    /// facts.
    fn remove_detours(
        &self,
        task: &Task,
        start: &Facts,
        acts: &mut Vec<ActId>,
        banned: &FixedBitSet,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let adds = |act: ActId| task.act(act).literals().filter(|literal| literal.holds());
        for dropped in (0..acts.len()).rev() {
            budget.spend(acts.len())?;
            let (mut facts, mut shorter) = (start.clone(), Vec::new());
            for (_, act) in acts.iter().copied().enumerate().filter(|(at, _)| *at != dropped) {
                let is_like = |other: &ActId| {
                    task.act(*other).action == task.act(act).action
                        && !banned.contains(*other as usize)
                        && adds(*other).eq(adds(act))
                };
                let possible = Some(act).filter(|act| task.act(*act).precondition.holds(&facts));
                let Some(act) =
                    possible.or_else(|| self.options(task, &facts).into_iter().find(is_like))
                else {
                    break;
                };
                facts = task.act(act).apply(&facts);
                shorter.push(act);
            }
            if self.goal.holds(&facts) {
                *acts = self.trimmed(task, start, shorter, budget)?;
            }
        }
        Ok(())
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
        loop {
            let (length, mut before, mut at) = (acts.len(), start.clone(), 0);
            while at < acts.len() {
                budget.spend((acts.len() - at) / 4)?;
                let (mut facts, mut rest) = (before.clone(), acts[at + 1..].to_vec());
                rest.retain(|act| {
                    let is_possible = task.act(*act).precondition.holds(&facts);
                    if is_possible {
                        facts = task.act(*act).apply(&facts);
                    }
                    is_possible
                });
                if self.goal.holds(&facts) {
                    acts.splice(at.., rest);
                } else {
                    before = task.act(acts[at]).apply(&before);
                    at += 1;
                }
            }
            if acts.len() == length {
                return Ok(acts);
            }
        }
    }
}

/// The parts of a goal that no plan reaches together, though it may reach any fewer of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreachable(pub Vec<String>);

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [one] => write!(f, "{one} cannot be reached"),
            parts => write!(f, "{} cannot be reached together", parts.join(" and ")),
        }
    }
}

impl Task {
    /// A short plan from the start, out of the acts that it `may_use`.
    pub fn solve(
        &self,
        may_use: impl Fn(ActId) -> bool,
        budget: &mut Budget,
    ) -> Result<Result<Vec<ActId>, Unreachable>, Halt> {
        let (solver, none) = (Solver::new(self, self.goal(), &may_use), FixedBitSet::new());
        match solver.any_plan(self, &self.start, &none, budget)? {
            Some(acts) => {
                solver.shortened(self, &self.start, acts, &none, SHORTENING_STEPS, budget).map(Ok)
            }
            None => self.blame(&self.start, may_use, budget).map(Err),
        }
    }

    /// Narrows down a goal that is known to be out of reach from `start`.
    pub fn blame(
        &self,
        start: &Facts,
        may_use: impl Fn(ActId) -> bool,
        budget: &mut Budget,
    ) -> Result<Unreachable, Halt> {
        let each =
            budget.left().min(Budget::DEFAULT_STEPS / 10) / (2 * self.goals.len() as u64).max(1);
        let mut is_hopeless = |parts: &[usize]| {
            let proof = budget.with_limit(each, |budget| {
                budget.spend(self.acts.len() + self.fact_count() / 8 + parts.len())?;
                let goal =
                    Condition::All(parts.iter().map(|part| self.goals[*part].clone()).collect());
                let solver = Solver::new(self, goal, &may_use);
                best_first::search(&solver, self, start, &FixedBitSet::new(), None, budget)
            });
            proof.map(|proof| proof == Some(None))
        };
        let named = |parts: &[usize]| {
            Unreachable(parts.iter().map(|it| self.pddl.goal[*it].text.clone()).collect())
        };
        let mut parts: Vec<usize> = (0..self.goals.len()).collect();
        for part in &parts {
            if parts.len() == 1 || self.goals[*part].is_constant(false) || is_hopeless(&[*part])? {
                return Ok(named(&[*part]));
            }
        }
        for part in 0..self.goals.len() {
            let others: Vec<usize> = parts.iter().copied().filter(|other| *other != part).collect();
            if is_hopeless(&others)? {
                parts = others;
            }
        }
        Ok(named(&parts))
    }
}

/// Both literals of a fact.
fn either(literal: Literal) -> [Literal; 2] {
    [literal, !literal]
}
