//! The one way to a story's plans, whether or not its characters need reasons.

use std::fmt;

use fixedbitset::FixedBitSet;

use super::{
    ActId, Budget, Facts, Halt, IntentPlanner, KnownPlans, Motives, Plot, Solver, Task,
    Unreachable, pddl::ObjectId,
};

/// What shortening the first believable plan of a story may spend: about a tenth of a second.
const FIRST_EFFORT: u64 = 1_500_000;
/// What a check of a plan's reasons may spend. It makes no search, so this is seldom reached.
const CHECK_STEPS: u64 = 100_000;

/// Why a story has no plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoPlan {
    Unreachable(Unreachable),
    /// There are plans, but in each some character acts without a reason. This names such a
    /// character and its step, unless the budget ran out first.
    Unbelievable(Option<String>),
}

impl fmt::Display for NoPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(why) => why.fmt(f),
            Self::Unbelievable(Some(why)) => write!(f, "no believable plan: {why}"),
            Self::Unbelievable(None) => write!(f, "no believable plan"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Plotter<'a> {
    pub task: &'a Task,
    /// For the ending.
    pub solver: &'a Solver,
    /// `None` where nobody needs a reason.
    pub motives: Option<&'a Motives>,
    pub banned: &'a FixedBitSet,
}

impl<'a> Plotter<'a> {
    pub fn intent(self) -> Option<IntentPlanner<'a>> {
        Some(IntentPlanner { task: self.task, motives: self.motives?, banned: self.banned })
    }

    /// These facts without those that cannot change the answer of [`Self::find`].
    pub fn key(self, facts: &Facts) -> Facts {
        match self.motives {
            Some(_) => facts.clone(),
            None => self.solver.relevant_facts(facts.clone()),
        }
    }

    /// A plan without the `avoided` acts, which characters may still intend to use. Finding it may
    /// spend `most`, and shortening it `effort`. `None` is a proof that there is none.
    pub fn find(
        self,
        start: &Facts,
        avoided: &FixedBitSet,
        [most, effort]: [u64; 2],
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        let Self { task, solver, .. } = self;
        let (left_out, most) = (avoided | self.banned, most.min(budget.left()));
        let any_plan = |budget: &mut Budget| solver.any_plan(task, start, &left_out, budget);
        let Some(intent) = self.intent() else {
            let found = budget.with_limit(most, any_plan)?.ok_or(Halt::GaveUp)?;
            let shorten = |steps| solver.shortened(task, start, steps, &left_out, effort, budget);
            return Ok(found.map(shorten).transpose()?.map(Plot::from));
        };
        // The classical search proves much sooner that there is no plan at all.
        if budget.with_limit(most / 8, any_plan)? == Some(None) {
            return Ok(None);
        }
        let plan = |it: &mut Budget| intent.plan(start, avoided, effort, it);
        budget.with_limit(most, plan)?.ok_or(Halt::GaveUp)
    }

    /// Whether everyone has a reason for these steps, as far as can be told without a search.
    pub fn believes(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &KnownPlans,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        let Some(intent) = self.intent() else { return Ok(true) };
        let check = |budget: &mut Budget| intent.believes(start, steps, known, budget);
        Ok(budget.with_limit(CHECK_STEPS, check)? == Some(true))
    }

    /// The steps without those that are needless, if they are still a plan. It makes no search.
    pub fn keep(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &KnownPlans,
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        if steps.iter().any(|act| self.banned.contains(*act as usize))
            || !self.solver.solves(self.task, start, steps)
        {
            return Ok(None);
        }
        let Some(intent) = self.intent() else {
            return Ok(Some(self.solver.trimmed(self.task, start, steps.into(), budget)?.into()));
        };
        let keep = |budget: &mut Budget| intent.trimmed(start, steps, known, budget);
        Ok(budget.with_limit(10 * CHECK_STEPS, keep)?.flatten())
    }

    /// Any possible steps, with the reasons that a search finds for them.
    pub fn explain(
        self,
        start: &Facts,
        steps: &[ActId],
        budget: &mut Budget,
    ) -> Result<Plot, Halt> {
        match self.intent() {
            Some(intent) => intent.explain(start, steps, budget),
            None => Ok(steps.to_vec().into()),
        }
    }

    /// Why there is no plan, once that is known. The acts that it `may_use` are the solver's.
    pub fn why_none(
        self,
        start: &Facts,
        may_use: impl Fn(ActId) -> bool,
        budget: &mut Budget,
    ) -> Result<NoPlan, Halt> {
        let Self { task, solver, banned, .. } = self;
        if let Some(intent) = self.intent() {
            let step = budget.with_limit(Budget::DEFAULT_STEPS / 6, |budget| {
                let classical = solver.any_plan(task, start, banned, budget)?;
                classical.map(|steps| intent.blame(start, &steps, budget)).transpose()
            })?;
            if step != Some(None) {
                let named = step.flatten().flatten().map(|(act, agent)| task.no_reason(act, agent));
                return Ok(NoPlan::Unbelievable(named));
            }
        }
        task.blame(start, may_use, budget).map(NoPlan::Unreachable)
    }
}

impl Task {
    pub fn no_reason(&self, act: ActId, agent: ObjectId) -> String {
        format!(
            "{} has no reason for {}",
            self.pddl.objects[agent as usize].name,
            self.act_text(act)
        )
    }

    /// Up to `count` different plans from the start, out of the acts that it `may_use`. The first
    /// is the same whatever the count.
    pub fn plots(
        &self,
        motives: Option<&Motives>,
        may_use: impl Fn(ActId) -> bool,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Result<Vec<Plot>, NoPlan>, Halt> {
        let mut first = None;
        if motives.is_none() {
            match self.solve(&may_use, budget)? {
                Ok(steps) if count == 1 => return Ok(Ok(vec![steps.into()])),
                Ok(steps) => first = Some(steps.into()),
                Err(why) => return Ok(Err(NoPlan::Unreachable(why))),
            }
        }
        let banned = self.act_ids().filter(|act| !may_use(*act)).map(|act| act as usize).collect();
        let solver = Solver::new(self, self.goal(), &may_use);
        let plotter = Plotter { task: self, solver: &solver, motives, banned: &banned };
        if first.is_none() {
            first =
                plotter.find(&self.start, &FixedBitSet::new(), [u64::MAX, FIRST_EFFORT], budget)?;
        }
        match first {
            Some(first) => plotter.alternatives(&self.start, first, count, budget).map(Ok),
            None => plotter.why_none(&self.start, may_use, budget).map(Err),
        }
    }
}
