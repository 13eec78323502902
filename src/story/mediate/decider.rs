//! Decides between accommodating an action and each of its failure modes, by planning from where
//! each would lead.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Mediation, PlanStatus};
use crate::story::{ActId, Budget, Facts, Halt, NoPlan, Players, Plot, Story, pddl::ObjectId};

/// What one search for a plan may spend: about a second.
const SEARCH_STEPS: u64 = Budget::DEFAULT_STEPS / 6;
/// The budget for shortening a plan. It is small, since every entry of the bad list has a plan of
/// its own.
const SHORTENING_STEPS: u64 = 9_000;
/// The same for a plan that is made afresh, such as the first.
const FRESH_SHORTENING_STEPS: u64 = 200_000;

/// What looking for a partner's reason to join in a player's act may spend.
const CONSENT_STEPS: u64 = 100_000;

/// The failure modes that the player has seen, by action and by the object that was blamed.
pub type SeenFailures = BTreeMap<(usize, ObjectId), usize>;

/// The result of a search for a plan.
#[derive(Clone)]
enum SearchResult {
    Found(Plot),
    NoPlan,
    Unknown,
}

/// A way to deal with a threatening act: let it happen and plan again, or substitute a failure
/// mode.
#[derive(Clone, Copy)]
enum Remedy {
    Accommodate { with_repairs: bool },
    Fail(usize),
}

impl Story {
    fn blamed(&self, act: ActId) -> Option<(usize, ObjectId)> {
        let it = self.task.act(act);
        Some((it.action, *it.args.get(self.rules_of(act).blame)?))
    }

    fn seen_mode(&self, seen: &SeenFailures, act: ActId) -> Option<usize> {
        seen.get(&self.blamed(act)?).copied()
    }

    /// Whether any player has seen it fail in a way that lasts.
    pub(super) fn keeps_failing(&self, seen: &SeenFailures, act: ActId) -> bool {
        self.seen_mode(seen, act).is_some_and(|mode| self.rules[mode].lasting)
    }

    pub(super) fn remember(
        &self,
        seen: &SeenFailures,
        tried: ActId,
        happened: ActId,
    ) -> SeenFailures {
        let mut seen = seen.clone();
        seen.extend(
            self.blamed(tried)
                .filter(|_| tried != happened)
                .map(|key| (key, self.task.act(happened).action)),
        );
        seen
    }

    /// What could be done about an act, in order of preference.
    fn remedies(&self, seen: &SeenFailures, act: ActId) -> Vec<Remedy> {
        let [plainly, with_repairs] =
            [false, true].map(|with_repairs| Remedy::Accommodate { with_repairs });
        let rules = self.rules_of(act);
        if rules.observed {
            return vec![plainly, with_repairs];
        }
        let known = self.seen_mode(seen, act);
        let is_spent =
            |mode: &usize| self.rules[*mode].once && seen.values().any(|used| used == mode);
        let others = rules.failure_modes.iter().copied().filter(|mode| Some(*mode) != known);
        let (spent, fresh): (Vec<usize>, Vec<usize>) = others.partition(is_spent);
        let [known, fresh, spent] = [Vec::from_iter(known), fresh, spent]
            .map(|modes| modes.into_iter().map(Remedy::Fail).collect::<Vec<_>>());
        if rules.prevent {
            [known, fresh, vec![plainly, with_repairs], spent].concat()
        } else if self.keeps_failing(seen, act) {
            [known, vec![plainly, with_repairs], fresh, spent].concat()
        } else {
            [vec![plainly], known, vec![with_repairs], fresh, spent].concat()
        }
    }
}

/// Makes the mediator's decisions, and caches its searches. Every search has the same budget, so an
/// answer does not depend on earlier questions or on the thread.
pub struct Decider<'a> {
    story: &'a Story,
    players: &'a Players,
    routes: FxHashMap<(Facts, FixedBitSet, u64), SearchResult>,
    blames: FxHashMap<Facts, NoPlan>,
}

impl<'a> Decider<'a> {
    pub fn new(story: &'a Story, players: &'a Players) -> Self {
        Self { story, players, routes: FxHashMap::default(), blames: FxHashMap::default() }
    }

    /// Decides what happens when the player tries `act`. `old` is the plan so far, which is kept if
    /// it still works.
    pub fn decide(
        &mut self,
        facts: &Facts,
        seen: &SeenFailures,
        old: &PlanStatus,
        act: ActId,
        budget: &mut Budget,
    ) -> Result<Mediation, Halt> {
        let remedies = self.story.remedies(seen, act);
        self.try_remedies(&remedies, facts, seen, old, act, budget)?.or_else(|is_sure| {
            let after = self.story.task.act(act).apply(facts);
            Ok(Mediation {
                happened: Some(act),
                course: self.without_plan(&after, is_sure, budget)?,
            })
        })
    }

    /// Whether a short search finds a reason for each of an act's agents who is no player.
    pub fn all_agree(&self, facts: &Facts, act: ActId, budget: &mut Budget) -> Result<bool, Halt> {
        let none = FixedBitSet::new();
        let Some(intent) = self.players.plotter(self.story, &none).intent() else {
            return Ok(true);
        };
        let plot = budget.with_limit(CONSENT_STEPS, |it| intent.explain(facts, &[act], it))?;
        budget.spend(1)?;
        Ok(plot.is_some_and(|plot| intent.unexplained(&plot).is_empty()))
    }

    /// What happens instead of an act that one of its agents refuses: a failure mode, or nothing.
    pub fn refuse(
        &mut self,
        facts: &Facts,
        seen: &SeenFailures,
        old: &PlanStatus,
        act: ActId,
        budget: &mut Budget,
    ) -> Result<Mediation, Halt> {
        let mut failures = self.story.remedies(seen, act);
        failures.retain(|it| matches!(it, Remedy::Fail(_)));
        let failure = self.try_remedies(&failures, facts, seen, old, act, budget)?;
        Ok(failure.unwrap_or_else(|_| Mediation { happened: None, course: old.clone() }))
    }

    /// The first remedy that leaves a plan, or else whether it is sure that the act itself leaves
    /// none.
    fn try_remedies(
        &mut self,
        remedies: &[Remedy],
        facts: &Facts,
        seen: &SeenFailures,
        old: &PlanStatus,
        act: ActId,
        budget: &mut Budget,
    ) -> Result<Result<Mediation, bool>, Halt> {
        let (story, task) = (self.story, &self.story.task);
        let mut is_sure = true;
        // A lasting failure gives way only if the ending needs what it would block.
        for keeps_lasting in [true, false] {
            for choice in remedies.iter().copied() {
                let (happened, tiers): (_, &[bool]) = match choice {
                    Remedy::Accommodate { with_repairs } => {
                        (Some(act), if with_repairs { &[true] } else { &[false] })
                    }
                    Remedy::Fail(mode) => {
                        (task.find_act(mode, &task.act(act).args), &[false, true])
                    }
                };
                let Some(happened) = happened.filter(|it| task.act(*it).precondition.holds(facts))
                else {
                    continue;
                };
                let after = task.act(happened).apply(facts);
                let seen = if keeps_lasting {
                    story.remember(seen, act, happened)
                } else {
                    SeenFailures::new()
                };
                for with_repairs in tiers {
                    match self.route(&after, &seen, old, *with_repairs, SHORTENING_STEPS, budget)? {
                        SearchResult::Found(steps) => {
                            let course = PlanStatus::planned(story, &after, steps);
                            return Ok(Ok(Mediation { happened: Some(happened), course }));
                        }
                        SearchResult::Unknown if happened == act => is_sure = false,
                        _ => {}
                    }
                }
            }
        }
        Ok(Err(is_sure))
    }

    /// Plans afresh from `facts`.
    pub fn replan(
        &mut self,
        facts: &Facts,
        seen: &SeenFailures,
        budget: &mut Budget,
    ) -> Result<PlanStatus, Halt> {
        let mut last = SearchResult::Unknown;
        for (seen, with_repairs) in [
            (seen, false),
            (seen, true),
            (&SeenFailures::new(), false),
            (&SeenFailures::new(), true),
        ] {
            last = self.route(
                facts,
                seen,
                &PlanStatus::Pending,
                with_repairs,
                FRESH_SHORTENING_STEPS,
                budget,
            )?;
            if let SearchResult::Found(steps) = last {
                return Ok(PlanStatus::planned(self.story, facts, steps));
            }
        }
        self.without_plan(facts, matches!(last, SearchResult::NoPlan), budget)
    }

    /// Steps that were not planned here, with their reasons, or why they cannot be the plan.
    pub fn explain(
        &self,
        facts: &Facts,
        steps: &[ActId],
        budget: &mut Budget,
    ) -> Result<Result<Plot, String>, Halt> {
        let (story, task, none) = (self.story, &self.story.task, FixedBitSet::new());
        let mut now = facts.clone();
        for act in steps {
            if story.rules_of(*act).is_failure_mode {
                return Ok(Err(format!("{} is a failure mode", task.act_text(*act))));
            }
            let Some(next) = task.run(&now, &[*act]) else {
                return Ok(Err(format!("{} is not possible in its turn", task.act_text(*act))));
            };
            now = next;
        }
        if !story.solver.goal.holds(&now) {
            return Ok(Err("these steps do not reach the ending".into()));
        }
        let plotter = self.players.plotter(story, &none);
        let plot = plotter.explain(facts, steps, budget)?;
        let missing = plotter.intent().and_then(|it| it.unexplained(&plot).first().copied());
        Ok(missing.map_or(Ok(plot), |(step, agent)| Err(task.no_reason(steps[step], agent))))
    }

    /// The acts that a plan is to do without.
    pub fn banned(&self, seen: &SeenFailures, with_repairs: bool) -> FixedBitSet {
        let story = self.story;
        let mut banned = FixedBitSet::with_capacity(story.task.acts.len());
        if seen.values().any(|mode| story.rules[*mode].lasting) {
            let fails =
                |act: &ActId| story.keeps_failing(seen, *act) && self.players.own(story, *act);
            banned.extend(story.task.act_ids().filter(fails).map(|act| act as usize));
        }
        if !with_repairs {
            banned.union_with(&story.repairs);
        }
        banned
    }

    fn without_plan(
        &mut self,
        facts: &Facts,
        is_sure: bool,
        budget: &mut Budget,
    ) -> Result<PlanStatus, Halt> {
        let (story, none) = (self.story, FixedBitSet::new());
        let plotter = self.players.plotter(story, &none);
        let key = plotter.key(facts);
        if !is_sure {
            return Ok(PlanStatus::GaveUp);
        } else if let Some(known) = self.blames.get(&key) {
            return Ok(PlanStatus::Lost(known.clone()));
        }
        let blame = plotter.why_none(facts, |act| !story.rules_of(act).is_failure_mode, budget)?;
        Ok(PlanStatus::Lost(self.blames.entry(key).or_insert(blame).clone()))
    }

    fn route(
        &mut self,
        facts: &Facts,
        seen: &SeenFailures,
        old: &PlanStatus,
        with_repairs: bool,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<SearchResult, Halt> {
        let (story, task) = (self.story, &self.story.task);
        let mut banned = self.banned(seen, with_repairs);
        let plotter = self.players.plotter(story, &banned);
        if let Some(plot) = plotter.keep(facts, old.steps(), &old.known(), budget)? {
            return Ok(SearchResult::Found(plot));
        }
        let mut route = self.search(facts, &banned, effort, budget)?;
        // A repair is often a shortcut too, so each kind of repair is kept only if there is no plan
        // without it.
        for action in
            (0..story.rules.len()).filter(|action| with_repairs && story.rules[*action].is_repair)
        {
            let SearchResult::Found(Plot { steps, .. }) = &route else { break };
            let is_this = |act: &ActId| task.act(*act).action == action;
            let mut fewer = banned.clone();
            fewer.extend(task.act_ids().filter(is_this).map(|act| act as usize));
            if !steps.iter().any(is_this) {
                banned = fewer;
            } else if let found @ SearchResult::Found(_) =
                self.search(facts, &fewer, effort, budget)?
            {
                (route, banned) = (found, fewer);
            }
        }
        Ok(route)
    }

    fn search(
        &mut self,
        facts: &Facts,
        banned: &FixedBitSet,
        effort: u64,
        budget: &mut Budget,
    ) -> Result<SearchResult, Halt> {
        let (plotter, task) = (self.players.plotter(self.story, banned), &self.story.task);
        let key = (plotter.key(facts), banned.clone(), effort);
        if let Some(known) = self.routes.get(&key) {
            return Ok(known.clone());
        }
        let limits = [SEARCH_STEPS, effort];
        let route = match plotter.find(facts, &FixedBitSet::new(), limits, budget) {
            Ok(Some(plot)) => SearchResult::Found(plot),
            Ok(None) => SearchResult::NoPlan,
            Err(Halt::GaveUp) => SearchResult::Unknown,
            Err(cancelled) => return Err(cancelled),
        };
        // A search that was cut short because the whole budget ran out says nothing about the
        // story.
        budget.spend(1 + task.acts.len() / 256)?;
        Ok(self.routes.entry(key).or_insert(route).clone())
    }
}
