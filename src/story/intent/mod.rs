//! Intentional planning, after Ware and Young's Glaive: plans in which every character has a reason
//! for each of its steps.
//!
//! A [`Reason`] is a plan that starts with the step and reaches a goal that the character intends.
//! The step must make a difference to it ([`pursuit`]), and any other character's steps in it need
//! reasons of their own. The story need not carry that plan out, which is how a character fails.
//!
//! One best-first [`search`] finds both stories and reasons. It first ignores reasons, beyond what
//! [`relevance`] can tell without a search, and then has the [`explainer`] check the result. Only
//! if that fails does it check each step as it goes. [`planner`] has the order of these attempts.

mod explainer;
mod motives;
mod planner;
mod pursuit;
mod relevance;
mod search;

use std::{collections::BTreeMap, sync::Arc};

pub use motives::Motives;
pub use planner::IntentPlanner;
use relevance::Breadth;

use super::{ActId, Facts, Intention, Literal, Task};

/// Why one character takes a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// An index into the task's intentions.
    pub intention: usize,
    /// What the character expects to happen, from the step itself until its goal is met.
    pub plan: Arc<[ActId]>,
}

impl Reason {
    pub fn intention<'a>(&self, task: &'a Task) -> &'a Intention {
        &task.intentions[self.intention]
    }

    /// The steps of its plan that never happen. `steps` is the story from this step on.
    pub fn undone(&self, steps: &[ActId]) -> Vec<ActId> {
        let mut left = steps.to_vec();
        let mut happens = |act: &ActId| {
            left.iter().position(|step| step == act).map(|index| left.remove(index)).is_some()
        };
        self.plan.iter().copied().filter(|act| !happens(act)).collect()
    }

    /// The literals of `start` that its plan relies on.
    pub fn premises(&self, task: &Task, start: &Facts) -> Vec<Literal> {
        let (mut facts, mut premises) = (start.clone(), Vec::new());
        for act in self.plan.iter().map(|act| task.act(*act)) {
            premises.extend(act.precondition.reasons(&facts, &|_| 1));
            facts = act.apply(&facts);
        }
        premises.retain(|literal| start.has(*literal));
        premises
    }
}

/// Plans that have served as reasons, by their first step and their intention. They are tried
/// before any search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownPlans(BTreeMap<(ActId, usize), Vec<Arc<[ActId]>>>);

impl KnownPlans {
    pub fn add(&mut self, reason: &Reason) {
        let Some(first) = reason.plan.first() else { return };
        let plans = self.0.entry((*first, reason.intention)).or_default();
        if !plans.contains(&reason.plan) {
            plans.push(reason.plan.clone());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Reason> {
        self.0.iter().flat_map(|((_, intention), plans)| {
            plans.iter().map(|plan| Reason { intention: *intention, plan: plan.clone() })
        })
    }

    fn of(&self, act: ActId, intention: usize) -> &[Arc<[ActId]>] {
        self.0.get(&(act, intention)).map_or(&[], Vec::as_slice)
    }
}

/// A sequence of steps, with the reasons for them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plot {
    pub steps: Vec<ActId>,
    /// For each step, one for each agent that has one. Empty in a story without intentions.
    pub reasons: Vec<Vec<Reason>>,
    /// All that it takes to check the steps again without a search.
    pub known: Arc<KnownPlans>,
}

impl From<Vec<ActId>> for Plot {
    fn from(steps: Vec<ActId>) -> Self {
        Self { steps, ..Self::default() }
    }
}

/// The facts before each of the steps.
fn states(task: &Task, start: &Facts, steps: &[ActId]) -> Vec<Facts> {
    let mut states = vec![start.clone()];
    for (index, act) in steps[..steps.len().saturating_sub(1)].iter().enumerate() {
        states.push(task.act(*act).apply(&states[index]));
    }
    states
}
