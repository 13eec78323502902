//! How planning stands, and what is left of a plan when the facts change.

use std::sync::{Arc, atomic::AtomicBool};

use fixedbitset::FixedBitSet;

use crate::story::{ActId, Budget, Facts, KnownPlans, NoPlan, Plan, Players, Plot, Story};

/// The state of planning from some facts: a plan, or why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlanStatus {
    Planned(Plan),
    /// No search has been made yet.
    Pending,
    GaveUp,
    Lost(NoPlan),
}

impl PlanStatus {
    pub(super) fn planned(story: &Story, facts: &Facts, plot: Plot) -> Self {
        Self::Planned(Plan::new(&story.task, facts, &story.solver.goal, plot))
    }

    /// The steps without those that are needless, if they are a plan. It makes no search.
    pub(super) fn of(
        story: &Story,
        players: &Players,
        facts: &Facts,
        steps: &[ActId],
        known: &KnownPlans,
    ) -> Option<Self> {
        let (none, never) = (FixedBitSet::new(), AtomicBool::new(false));
        let plot = players.plotter(story, &none).keep(
            facts,
            steps,
            known,
            &mut Budget::new(u64::MAX, &never),
        );
        plot.ok().flatten().map(|plot| Self::planned(story, facts, plot))
    }

    /// What is left of the plan once the facts are these, perhaps because one of its steps is
    /// `done`.
    pub(super) fn kept(
        &self,
        story: &Story,
        players: &Players,
        facts: &Facts,
        done: Option<ActId>,
    ) -> Self {
        let (steps, known) = (self.steps(), self.known());
        let without = |at: usize| [&steps[..at], &steps[at + 1..]].concat();
        let shorter = (0..steps.len()).filter(|at| Some(steps[*at]) == done).map(without);
        let mut rests = shorter.chain([steps.to_vec(), Vec::new()]);
        rests
            .find_map(|rest| Self::of(story, players, facts, &rest, &known))
            .unwrap_or(Self::Pending)
    }

    pub(super) fn known(&self) -> Arc<KnownPlans> {
        self.plan().map(|plan| plan.known.clone()).unwrap_or_default()
    }

    pub fn plan(&self) -> Option<&Plan> {
        if let Self::Planned(plan) = self { Some(plan) } else { None }
    }

    pub fn steps(&self) -> &[ActId] {
        self.plan().map_or(&[], |plan| &plan.steps)
    }

    /// The acts of the steps that wait for no other.
    pub fn ready(&self) -> Vec<ActId> {
        self.plan()
            .map(|plan| plan.ready().map(|step| plan.steps[step]).collect())
            .unwrap_or_default()
    }

    /// Why no plan is coming, if none is.
    pub fn trouble(&self) -> Option<String> {
        match self {
            Self::Planned(_) | Self::Pending => None,
            Self::GaveUp => Some("the search for a plan gave up".into()),
            Self::Lost(why) => Some(why.to_string()),
        }
    }

    pub fn is_over(&self) -> bool {
        self.plan().is_some_and(|plan| plan.steps.is_empty())
    }
}
