//! Finds a character's reason for a step, and remembers what it has found.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    Breadth, KnownPlans, Reason, motives::MotiveView, pursuit::Pursuit, search::Search, states,
};
use crate::story::{ActId, Budget, Facts, Halt, pddl::ObjectId};

/// How many characters' plans may lie within each other. It bounds the stack.
const MAX_NESTING: usize = 12;
/// How many known plans for a step are tried before a search, latest first.
const PLANS_TRIED: usize = 4;

type Question = (Facts, ActId, ObjectId);

pub struct Explainer<'a> {
    pub view: MotiveView<'a>,
    banned: &'a FixedBitSet,
    /// If set, there is no search, and a reason is either one of these or what the steps go on to do.
    given: Option<&'a KnownPlans>,
    /// The plans that it found, or that it used of those given.
    pub found: KnownPlans,
    /// The rest of each plan that it found, from each later step of its owner on.
    sequels: KnownPlans,
    answers: FxHashMap<Question, Option<Reason>>,
    /// The length of a short plan by which a character meets a goal alone, by the facts and the
    /// intention.
    abilities: FxHashMap<(Facts, usize), Option<u32>>,
    /// The questions that are being answered, outermost first.
    asking: Vec<Question>,
}

/// A plan that may serve as a reason.
struct Candidate {
    reason: Reason,
    counts_on_others: bool,
    /// Whether it is simply what the steps go on to do.
    is_carried_out: bool,
}

impl<'a> Explainer<'a> {
    pub fn new(
        view: MotiveView<'a>,
        banned: &'a FixedBitSet,
        given: Option<&'a KnownPlans>,
    ) -> Self {
        let (found, sequels, answers, abilities, asking) = Default::default();
        Self { view, banned, given, found, sequels, answers, abilities, asking }
    }

    /// Whether every agent of these steps, but for `owner`, has a reason for its step.
    pub fn accepts(
        &mut self,
        start: &Facts,
        steps: &[ActId],
        owner: Option<ObjectId>,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
        budget.spend(steps.len())?;
        // From the last, so that a reason that rests on later steps finds them checked.
        for (index, facts) in states(self.view.task, start, steps).iter().enumerate().rev() {
            let Some(act) = steps.get(index) else { break };
            for agent in self.view.reasoners(*act).filter(|agent| Some(*agent) != owner) {
                if self.reason(facts, &steps[index..], agent, budget)?.is_none() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// An agent's reason for the first of these steps. The others are what would follow it.
    pub fn reason(
        &mut self,
        facts: &Facts,
        steps: &[ActId],
        agent: ObjectId,
        budget: &mut Budget,
    ) -> Result<Option<Reason>, Halt> {
        budget.spend(1)?;
        let question = (facts.clone(), steps[0], agent);
        if let Some(known) = self.answers.get(&question) {
            return Ok(known.clone());
        } else if self.asking.contains(&question) {
            return Ok(None);
        } else if self.asking.len() == MAX_NESTING {
            return Err(Halt::GaveUp);
        }
        self.asking.push(question.clone());
        let answer = self.find_reason(facts, steps, agent, budget);
        self.asking.pop();
        let answer = answer?;
        // Without a search, there may yet be a reason where other steps follow.
        if answer.is_some() || self.given.is_none() {
            budget.spend(facts.weight())?;
            self.answers.insert(question, answer.clone());
        }
        Ok(answer)
    }

    /// Prefers a plan that is known to one that is not, and above all one that needs no favours.
    fn find_reason(
        &mut self,
        facts: &Facts,
        steps: &[ActId],
        agent: ObjectId,
        budget: &mut Budget,
    ) -> Result<Option<Reason>, Halt> {
        let act = steps[0];
        let intentions: Vec<usize> = self.view.open_intentions(facts, act, agent).collect();
        let candidates = self.candidates(facts, steps, &intentions, budget)?;
        let searched = if self.given.is_some() { &[][..] } else { &intentions };
        let mut is_sure = true;
        // No one attempt may use up the budget of the others.
        let mut share =
            |budget: &mut Budget,
             attempt: &mut dyn FnMut(&mut Budget) -> Result<Option<Reason>, Halt>| {
                let answer = budget.with_limit(budget.left() / 3 * 2, attempt)?;
                is_sure &= answer.is_some();
                Ok(answer.flatten())
            };
        for with_others in [false, true] {
            for it in candidates.iter().filter(|it| it.counts_on_others == with_others) {
                let found = share(budget, &mut |budget| self.confirm(facts, it, budget))?;
                if found.is_some() {
                    return Ok(found);
                }
            }
            for id in searched {
                let search = &mut |budget: &mut Budget| {
                    self.search_reason(facts, act, *id, with_others, budget)
                };
                if let Some(found) = share(budget, search)? {
                    self.found.add(&found);
                    self.add_sequels(&found, agent);
                    return Ok(Some(found));
                }
            }
        }
        if is_sure { Ok(None) } else { Err(Halt::GaveUp) }
    }

    fn add_sequels(&mut self, Reason { intention, plan }: &Reason, owner: ObjectId) {
        for at in 1..plan.len() {
            if self.view.task.act(plan[at]).agents.contains(&owner) {
                self.sequels.add(&Reason { intention: *intention, plan: plan[at..].into() });
            }
        }
    }

    /// The plans at hand in which the step makes a difference: first what follows it, and then
    /// those that are known.
    fn candidates(
        &self,
        facts: &Facts,
        steps: &[ActId],
        intentions: &[usize],
        budget: &mut Budget,
    ) -> Result<Vec<Candidate>, Halt> {
        let tried = if self.given.is_some() { usize::MAX } else { PLANS_TRIED };
        let known = intentions.iter().flat_map(|id| {
            let stores = [self.given.unwrap_or(&self.found), &self.sequels];
            let plans = stores.map(|it| it.of(steps[0], *id).iter().rev().take(tried));
            plans.into_iter().flatten().map(|plan| (*id, &plan[..], false))
        });
        let mut candidates = Vec::new();
        for (intention, plan, is_carried_out) in
            intentions.iter().map(|id| (*id, steps, true)).chain(known)
        {
            let pursuit = Pursuit::of_intention(self.view, intention, facts, Some(steps[0]));
            let Some(success) = pursuit.follow(plan, budget)? else { continue };
            let plan: Arc<[ActId]> = plan[..success.length].into();
            if plan.iter().all(|act| !self.banned.contains(*act as usize)) {
                let (reason, counts_on_others) =
                    (Reason { intention, plan }, success.counts_on_others);
                candidates.push(Candidate { reason, counts_on_others, is_carried_out });
            }
        }
        // A plan that is carried out says most, and then the nearest goal.
        candidates.sort_by_key(|it| (!it.is_carried_out, it.reason.plan.len()));
        Ok(candidates)
    }

    fn confirm(
        &mut self,
        facts: &Facts,
        candidate: &Candidate,
        budget: &mut Budget,
    ) -> Result<Option<Reason>, Halt> {
        let (task, Reason { intention, plan }) = (self.view.task, &candidate.reason);
        let (after, owner) = (task.act(plan[0]).apply(facts), task.intentions[*intention].agent);
        let own_steps = plan.iter().filter(|act| task.act(**act).agents.contains(&owner)).count();
        let bound = self.bound(facts, plan[0], *intention, candidate.counts_on_others, budget)?;
        if bound.is_none_or(|bound| own_steps > bound as usize)
            || !self.accepts(&after, &plan[1..], Some(owner), budget)?
        {
            return Ok(None);
        }
        if !candidate.is_carried_out {
            self.found.add(&candidate.reason);
        }
        Ok(Some(candidate.reason.clone()))
    }

    fn search_reason(
        &mut self,
        facts: &Facts,
        act: ActId,
        intention: usize,
        with_others: bool,
        budget: &mut Budget,
    ) -> Result<Option<Reason>, Halt> {
        let Some(bound) = self.bound(facts, act, intention, with_others, budget)? else {
            return Ok(None);
        };
        let pursuit = Pursuit::of_intention(self.view, intention, facts, Some(act));
        let options = self.view.toward_goal(intention, !with_others);
        let plan =
            self.solve(Search { bound, ..Search::new(&pursuit, options, self.banned) }, budget)?;
        Ok(plan.map(|plan| Reason { intention, plan: plan.into() }))
    }

    /// The most steps that a character may take in a plan that starts with `act`. `None` if the
    /// breadth allows no such plan.
    fn bound(
        &mut self,
        facts: &Facts,
        act: ActId,
        intention: usize,
        with_others: bool,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Halt> {
        let task = self.view.task;
        let (after, owner) = (task.act(act).apply(facts), task.intentions[intention].agent);
        let gives_a_goal = after.unlike(facts).any(|literal| {
            let given = task.intentions.binary_search_by_key(&literal.fact(), |it| it.fact);
            let given = given.ok().map(|id| &task.intentions[id]).filter(|_| literal.holds());
            // A wish to undo this very step is no errand.
            given.is_some_and(|given| given.agent != owner && !given.goal.holds(facts))
        });
        let is_free = match self.view.breadth {
            Breadth::Direct => with_others && gives_a_goal,
            Breadth::Narrow => !with_others || gives_a_goal,
            Breadth::Wide => true,
        };
        if is_free || self.given.is_some() {
            return Ok(Some(u32::MAX));
        }
        Ok(match self.length_alone(facts, intention, budget)? {
            Some(length) => (!with_others).then_some(length),
            None => Some(u32::MAX),
        })
    }

    fn length_alone(
        &mut self,
        facts: &Facts,
        intention: usize,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Halt> {
        let key = (facts.clone(), intention);
        if let Some(known) = self.abilities.get(&key) {
            return Ok(*known);
        }
        let pursuit = Pursuit::of_intention(self.view, intention, facts, None);
        let search = Search::new(&pursuit, self.view.toward_goal(intention, true), self.banned);
        // Partners are taken to be willing, since their reasons may in turn ask for this length.
        let length = search.guess(budget)?.map(|plan| plan.len() as u32);
        self.abilities.insert(key, length);
        Ok(length)
    }

    /// Steps for a pursuit, for each of which the other characters have reasons.
    pub fn solve(
        &mut self,
        search: Search,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        let (pursuit, task) = (search.pursuit, self.view.task);
        let (owner, skipped) = (pursuit.owner(), usize::from(pursuit.first.is_some()));
        let start =
            pursuit.first.map_or(pursuit.start.clone(), |it| task.act(it).apply(&pursuit.start));
        let Some(guess) = search.guess(budget)? else { return Ok(None) };
        let accepts = |explainer: &mut Self, steps: &[ActId], most: u64, budget: &mut Budget| {
            let check =
                |budget: &mut Budget| explainer.accepts(&start, &steps[skipped..], owner, budget);
            Ok(budget.with_limit(most, check)? == Some(true))
        };
        if accepts(self, &guess, budget.left() / 8, budget)? {
            return Ok(Some(guess));
        }
        let check =
            |facts: &Facts, act, budget: &mut Budget| self.accepts(facts, &[act], owner, budget);
        let before = budget.left();
        let Some(steps) = search.run(check, budget)? else { return Ok(None) };
        let each = (before - budget.left()).min(budget.left() / 2) / steps.len().max(1) as u64;
        let fewer = pursuit
            .drop_needless(steps, budget, |steps, budget| accepts(self, steps, each, budget))?;
        Ok(Some(fewer))
    }
}
