//! Says which parts of a goal are the reason that there is no plan.

use std::fmt;

use fixedbitset::FixedBitSet;

use super::{Problem, Solver};
use crate::story::{ActId, Budget, Condition, Facts, Halt, Task};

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
                Problem { solver: &solver, task: self, start, banned: &FixedBitSet::new() }
                    .first_plan(budget)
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
