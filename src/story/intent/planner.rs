//! Plans believable stories, checks given ones, and says why there is none.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{
    Breadth, KnownPlans, Motives, Plot, Reason, explainer::Explainer, pursuit::Pursuit,
    search::Search, states,
};
use crate::story::{ActId, Budget, Facts, Halt, Task, pddl::ObjectId};

/// What it may take to look for one reason in steps that were not planned with it.
const REASON_STEPS: u64 = 500_000;

#[derive(Clone, Copy)]
pub struct IntentPlanner<'a> {
    pub task: &'a Task,
    pub motives: &'a Motives,
    /// The acts that neither the story nor any character's plan may have.
    pub banned: &'a FixedBitSet,
}

impl<'a> IntentPlanner<'a> {
    fn explainer(self, breadth: Breadth, given: Option<&'a KnownPlans>) -> Explainer<'a> {
        Explainer::new(self.motives.view(self.task, breadth), self.banned, given)
    }

    /// A believable plan for the ending without the `avoided` acts, made as short as `effort`
    /// allows. `None` is a proof that there is none.
    pub fn plan(
        self,
        start: &Facts,
        avoided: &FixedBitSet,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        let (goal, left_out) = (self.task.goal(), avoided | self.banned);
        let mut is_sure = false;
        // Where steps differ in cost, the fewest steps are not the natural way.
        let has_costs = self.task.acts.windows(2).any(|pair| pair[0].cost != pair[1].cost);
        for breadth in Breadth::ALL.into_iter().filter(|it| !has_costs || *it != Breadth::Direct) {
            let mut explainer = self.explainer(breadth, None);
            let pursuit = Pursuit::of_ending(explainer.view, &goal, start);
            let search = Search::new(&pursuit, explainer.view.toward_ending(), &left_out);
            let eighths = match breadth {
                Breadth::Direct => 3,
                Breadth::Narrow => 5,
                Breadth::Wide => 7,
            };
            let most = budget.left() / 8 * eighths;
            let found = budget.with_limit(most, |budget| explainer.solve(search, budget))?;
            is_sure = found.is_some();
            let Some(mut steps) = found.flatten() else { continue };
            budget.with_limit(effort.min(budget.left() / 2), |budget| {
                self.shorten(&mut explainer, search, &mut steps, budget)
            })?;
            return self
                .check(start, &steps, &explainer.found, budget)?
                .ok_or(Halt::GaveUp)
                .map(Some);
        }
        if is_sure { Ok(None) } else { Err(Halt::GaveUp) }
    }

    /// Keeps replacing the steps with a cheaper plan, which without costs is a shorter one.
    fn shorten(
        self,
        explainer: &mut Explainer,
        search: Search,
        steps: &mut Vec<ActId>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let costs = self.task.acts.iter().map(|act| act.cost).filter(|cost| *cost > 0.0);
        let search = Search { weight: 2, cheapest: costs.reduce(f64::min), ..search };
        while search.length(steps) > 0 {
            let cheaper = Search { bound: search.length(steps), ..search };
            match explainer.solve(cheaper, budget)? {
                Some(found) if search.length(&found) < cheaper.bound => *steps = found,
                _ => break,
            }
        }
        Ok(())
    }

    /// An explainer that has found a reason for each step among the `known` plans or in the steps
    /// that follow it. It makes no search. The steps must be possible.
    fn convinced(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &'a KnownPlans,
        budget: &mut Budget,
    ) -> Result<Option<Explainer<'a>>, Halt> {
        for breadth in Breadth::ANALYSED {
            let mut explainer = self.explainer(breadth, Some(known));
            if explainer.accepts(start, steps, None, budget)? {
                return Ok(Some(explainer));
            }
        }
        Ok(None)
    }

    pub fn believes(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &'a KnownPlans,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        Ok(self.convinced(start, steps, known, budget)?.is_some())
    }

    /// The steps with their reasons, if it [`Self::believes`] them.
    fn check(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &'a KnownPlans,
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        let Some(mut explainer) = self.convinced(start, steps, known, budget)? else {
            return Ok(None);
        };
        let reasons = self.each_reason(start, steps, |facts, steps, agent| {
            explainer.reason(facts, steps, agent, budget)
        })?;
        Ok(Some(Plot { steps: steps.into(), reasons, known: Arc::new(explainer.found) }))
    }

    /// As [`Self::check`], for a plan that may have needless steps.
    pub fn trimmed(
        self,
        start: &Facts,
        steps: &[ActId],
        known: &'a KnownPlans,
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        let (view, goal) = (self.motives.view(self.task, Breadth::Wide), self.task.goal());
        let believes =
            |steps: &[ActId], budget: &mut Budget| self.believes(start, steps, known, budget);
        let steps =
            Pursuit::of_ending(view, &goal, start).drop_needless(steps.into(), budget, believes)?;
        self.check(start, &steps, known, budget)
    }

    /// The task in which an act also needs each agent to have an unmet goal that it can serve.
    pub fn motivated_task(self) -> &'a Task {
        self.motives.view(self.task, Breadth::Wide).motivated()
    }

    /// Says of each sequence of possible steps whether everyone has a reason for it, and remembers
    /// the reasons from one to the next.
    pub fn judge(self) -> impl FnMut(&Facts, &[ActId], &mut Budget) -> Result<bool, Halt> + 'a {
        let mut explainer = self.explainer(Breadth::Wide, None);
        move |start, steps, budget| explainer.accepts(start, steps, None, budget)
    }

    /// The reasons that a search finds for any steps that are possible. Some steps may lack theirs.
    pub fn explain(
        self,
        start: &Facts,
        steps: &[ActId],
        budget: &mut Budget,
    ) -> Result<Plot, Halt> {
        let mut explainers = Breadth::ALL.map(|breadth| self.explainer(breadth, None));
        let reasons = self.each_reason(start, steps, |facts, steps, agent| {
            for explainer in &mut explainers {
                let find = |budget: &mut Budget| explainer.reason(facts, steps, agent, budget);
                if let Some(Some(reason)) = budget.with_limit(REASON_STEPS, find)? {
                    return Ok(Some(reason));
                }
            }
            budget.spend(1).map(|()| None)
        })?;
        let mut known = KnownPlans::default();
        for reason in explainers.iter().flat_map(|explainer| explainer.found.iter()) {
            known.add(&reason);
        }
        Ok(Plot { steps: steps.into(), reasons, known: Arc::new(known) })
    }

    fn each_reason(
        self,
        start: &Facts,
        steps: &[ActId],
        mut find: impl FnMut(&Facts, &[ActId], ObjectId) -> Result<Option<Reason>, Halt>,
    ) -> Result<Vec<Vec<Reason>>, Halt> {
        let (states, mut reasons) = (states(self.task, start, steps), vec![vec![]; steps.len()]);
        for (index, act) in steps.iter().enumerate().rev() {
            for agent in &self.task.act(*act).agents {
                reasons[index].extend(find(&states[index], &steps[index..], *agent)?);
            }
        }
        Ok(reasons)
    }

    /// The steps that lack a reason, by their index, each with the agent that has none.
    pub fn unexplained(self, plot: &Plot) -> Vec<(usize, ObjectId)> {
        let view = self.motives.view(self.task, Breadth::Wide);
        let mut missing = Vec::new();
        for (index, (act, reasons)) in plot.steps.iter().zip(&plot.reasons).enumerate() {
            let lacks =
                |agent: &ObjectId| reasons.iter().all(|it| it.intention(self.task).agent != *agent);
            missing.extend(view.reasoners(*act).filter(lacks).map(|agent| (index, agent)));
        }
        missing
    }

    /// Where no plan is believable, a step that the ending calls for and an agent who has no reason
    /// for it. `classical` is a plan that ignores intentions.
    pub fn blame(
        self,
        start: &Facts,
        classical: &[ActId],
        budget: &mut Budget,
    ) -> Result<Option<(ActId, ObjectId)>, Halt> {
        let lacking = |steps: &[ActId], budget: &mut Budget| {
            let missing = self.unexplained(&self.explain(start, steps, budget)?).into_iter();
            Ok(missing.map(|(index, agent)| (steps[index], agent)).collect::<Vec<_>>())
        };
        let absurd = lacking(classical, budget)?;
        // Best is a character who alone stands in the way, and with the fewest steps.
        let view = self.motives.view(self.task, Breadth::Wide);
        let others = view.toward_ending().acts.iter().flat_map(|act| view.reasoners(*act));
        let mut suspects: Vec<ObjectId> = Vec::new();
        for agent in absurd.iter().map(|(_, agent)| *agent).chain(others) {
            suspects.extend(Some(agent).filter(|it| !suspects.contains(it)));
        }
        let (mut cases, share) = (Vec::new(), budget.left() / 2 / suspects.len().max(1) as u64);
        for suspect in suspects {
            let case = budget.with_limit(share, |budget| {
                budget.spend(self.task.acts.len())?;
                let (motives, none) = (&self.motives.also_excusing(suspect), FixedBitSet::new());
                let plot =
                    IntentPlanner { motives, ..self }.plan(start, &none, share / 8, budget)?;
                let mut missing = lacking(&plot.unwrap_or_default().steps, budget)?;
                // The others' reasons may count on that character.
                missing.retain(|(_, agent)| *agent == suspect);
                Ok(missing)
            })?;
            cases.extend(case.filter(|missing| !missing.is_empty()));
        }
        Ok(cases.into_iter().min_by_key(Vec::len).unwrap_or(absurd).first().copied())
    }
}
