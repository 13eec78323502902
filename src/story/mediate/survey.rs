//! Plays every way through a mediated story, shortest first, to find those that put the ending out
//! of reach.

use std::{collections::VecDeque, fmt, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    Mediation, PlanStatus,
    decider::{Decider, SeenFailures},
    moment::Moment,
};
use crate::game::count;
use crate::story::{ActId, Budget, FactId, Facts, Halt, Literal, NoPlan, Plan, Players, Story};

/// An act of the player that can lose the ending, with no failure mode to stop it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// The way there: what the player tries and the steps that others take, and last the act
    /// itself.
    pub sequence: Vec<ActId>,
    pub lost: NoPlan,
    /// Whether every shorter way was tried.
    pub is_shortest: bool,
}

/// The result of searching a story for ways in which the player can make its ending unreachable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    /// How the story stands before anyone has acted.
    pub start: PlanStatus,
    pub breaches: Vec<Breach>,
    /// How many of the nearest situations were looked at.
    pub situations: usize,
    /// Every sequence of this many acts was tried.
    pub depth: usize,
    /// Whether those situations were all, and no search gave up.
    pub is_complete: bool,
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.breaches.len() {
            0 => write!(f, "no way to break the story")?,
            1 => write!(f, "1 way to break the story")?,
            count => write!(f, "{count} ways to break the story")?,
        }
        match self.is_complete {
            true => write!(f, " in all {} situations", self.situations),
            false => write!(
                f,
                " found, in every sequence of up to {} and in some longer ones",
                count(self.depth, "action")
            ),
        }
    }
}

/// Decides which situations a pass of the search expands.
enum SituationFilter {
    /// Every one that differs in its facts, in the failures seen, or in what the plan has the
    /// others do.
    All(FxHashSet<(Facts, SeenFailures, Vec<ActId>)>),
    /// Those in which a changed fact holds together with another for the first time (Lipovetzky and
    /// Geffner's width).
    Novel(FxHashSet<(Literal, Option<FactId>)>, bool),
}

impl SituationFilter {
    fn admits(
        &mut self,
        is_players: impl Fn(ActId) -> bool,
        before: &Facts,
        after: &Facts,
        seen: &SeenFailures,
        steps: &[ActId],
    ) -> bool {
        match self {
            Self::All(known) => {
                let mut others: Vec<_> =
                    steps.iter().copied().filter(|act| !is_players(*act)).collect();
                others.sort_unstable();
                known.insert((after.clone(), seen.clone(), others))
            }
            Self::Novel(known, in_pairs) => {
                let now = before.iter().chain(after.iter()).map(|it| after.literal(it));
                let partners = || after.iter().filter(|_| *in_pairs).map(Some).chain([None]);
                let pairs = now
                    .filter(|it| !before.has(*it))
                    .flat_map(|it| partners().map(move |other| (it, other)));
                pairs.filter(|pair| known.insert(*pair)).count() > 0
            }
        }
    }
}

impl Survey {
    /// Half the budget goes on every situation, nearest first. If there are more, the rest goes on
    /// those with something new in them, which reaches far deeper. Its only error is to be
    /// cancelled.
    pub fn of(
        story: &Arc<Story>,
        players: &Arc<Players>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let mut survey = Self {
            start: PlanStatus::GaveUp,
            breaches: vec![],
            situations: 0,
            depth: 0,
            is_complete: true,
        };
        let mut decider = Decider::new(story, players);
        let start = budget.with_limit(u64::MAX, |budget| {
            decider.replan(&story.task.start, &SeenFailures::new(), budget)
        })?;
        survey.start = start.unwrap_or(PlanStatus::GaveUp);
        if survey.start.plan().is_none() {
            return Ok(Self { is_complete: survey.start != PlanStatus::GaveUp, ..survey });
        }
        let filters =
            [false, true].map(|in_pairs| SituationFilter::Novel(FxHashSet::default(), in_pairs));
        let mut pass = |filter, most, budget: &mut Budget| {
            budget.with_limit(most, |it| survey.explore(story, players, &mut decider, filter, it))
        };
        if pass(SituationFilter::All(FxHashSet::default()), budget.left() / 2, budget)?.is_none() {
            filters.into_iter().try_for_each(|filter| pass(filter, u64::MAX, budget).map(drop))?;
            survey.is_complete = false;
        }
        Ok(survey)
    }

    fn explore(
        &mut self,
        story: &Arc<Story>,
        players: &Arc<Players>,
        decider: &mut Decider,
        mut filter: SituationFilter,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (task, is_exhaustive) = (&story.task, matches!(filter, SituationFilter::All(_)));
        let is_players = |act| players.own(story, act);
        filter.admits(
            is_players,
            &task.start,
            &task.start,
            &SeenFailures::new(),
            self.start.steps(),
        );
        let mut open = VecDeque::from([(
            task.start.clone(),
            SeenFailures::new(),
            self.start.plan().map(Plan::plot).unwrap_or_default(),
            vec![],
        )]);
        while let Some((facts, seen, plot, way)) = open.pop_front() {
            if plot.steps.is_empty() {
                continue;
            } else if is_exhaustive {
                (self.situations, self.depth) = (self.situations + 1, way.len());
            }
            budget.spend(task.acts.len() / 16)?;
            let course = PlanStatus::planned(story, &facts, plot);
            let moment = Moment::new(story.clone(), players.clone(), facts, seen, course);
            // Each turn checks the reasons once more, and gives them.
            budget.spend(3 * moment.work)?;
            let cues = moment.cues.iter().copied();
            let mut turns: Vec<(ActId, Arc<Mediation>)> =
                cues.map(|act| (act, moment.let_happen(act).into())).collect();
            for choice in &moment.choices {
                turns.push((choice.act, moment.decide(choice, decider, budget)?));
            }
            for (tried, decision) in turns {
                budget.spend(
                    10 + moment.facts.weight() + 8 * decision.course.steps().len() + way.len(),
                )?;
                let Some(happened) = decision.happened else { continue };
                let sequence = [&way[..], &[tried]].concat();
                match &decision.course {
                    PlanStatus::Planned(plan) => {
                        let facts = task.act(happened).apply(&moment.facts);
                        let seen = story.remember(&moment.seen, tried, happened);
                        if filter.admits(is_players, &moment.facts, &facts, &seen, &plan.steps) {
                            open.push_back((facts, seen, plan.plot(), sequence));
                        }
                    }
                    PlanStatus::Lost(lost) => self.note(Breach {
                        sequence,
                        lost: lost.clone(),
                        is_shortest: is_exhaustive,
                    }),
                    PlanStatus::Pending | PlanStatus::GaveUp => self.is_complete = false,
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, breach: Breach) {
        match self.breaches.iter_mut().find(|known| known.sequence.last() == breach.sequence.last())
        {
            Some(known) if breach.sequence.len() < known.sequence.len() => *known = breach,
            Some(_) => {}
            None => self.breaches.push(breach),
        }
    }
}
