//! Saretto and Young's mediation: the player acts freely, and the mediator keeps the story's ending
//! within reach.
//!
//! The "bad list" holds the player's possible actions that threaten the plan. For each, the
//! mediator decides ahead of time whether to accommodate it with a new plan, or to intervene with a
//! failure mode.

mod choosing;
mod decider;
mod moment;
mod saved;
mod several;
mod status;
mod survey;

use std::sync::{Arc, atomic::AtomicBool};

use decider::Decider;
pub use moment::{Choice, Speculation};
use moment::{Moment, locked};
use serde::{Deserialize, Serialize};
pub use status::PlanStatus;
pub use survey::Survey;

use super::{ActId, Budget, Facts, Halt, Literal, Story, StoryFile};

/// How an action of the player relates to the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceKind {
    /// It is a step of the plan that is ready.
    Constituent,
    Consistent,
    /// It breaks a causal link that spans the present.
    Threatening,
}

/// What the mediator made of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ruling {
    /// It happened, and the plan stands.
    Allow,
    /// It happened, and the story was planned anew.
    Accommodate,
    /// One of its failure modes happened instead.
    Intervene,
    /// Nothing happened, because the player cannot do it now or another of its agents refuses.
    Impossible,
}

/// An entry of the bad list: the action itself or a failure mode, and how the story goes on after
/// that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mediation {
    /// `None` if another of its agents refuses.
    pub happened: Option<ActId>,
    pub course: PlanStatus,
}

/// The ruling on an action that the player tried, and the act that really happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RulingOutcome {
    pub ruling: Ruling,
    pub happened: Option<ActId>,
}

impl RulingOutcome {
    pub const IMPOSSIBLE: Self = Self { ruling: Ruling::Impossible, happened: None };
}

impl Choice {
    pub fn outcome(&self, happened: Option<ActId>) -> RulingOutcome {
        let ruling = match self.kind {
            _ if happened.is_none() => Ruling::Impossible,
            _ if happened != Some(self.act) => Ruling::Intervene,
            ChoiceKind::Threatening => Ruling::Accommodate,
            ChoiceKind::Constituent | ChoiceKind::Consistent => Ruling::Allow,
        };
        RulingOutcome { ruling, happened }
    }
}

/// Follows a story as it is played, and rules on each action that the player tries.
#[derive(Debug)]
pub struct Mediator {
    moment: Arc<Moment>,
    /// Whether this moment's speculation has been handed out.
    is_speculating: bool,
    /// The acts that wait for a decision, each with the time at which it was first attempted. They
    /// are in that order, and a player has at most one.
    waiting: Vec<(ActId, f64)>,
    history: Vec<ActId>,
}

impl Drop for Mediator {
    fn drop(&mut self) {
        self.moment.end();
    }
}

impl Mediator {
    /// At the story's start. The first plan comes from [`Self::settle`] or from the speculation.
    pub fn new(story: Arc<Story>) -> Self {
        let (start, players) = (story.task.start.clone(), story.players.clone());
        let moment =
            Arc::new(Moment::new(story, players, start, Default::default(), PlanStatus::Pending));
        Self { moment, is_speculating: false, waiting: Vec::new(), history: Vec::new() }
    }

    pub fn story(&self) -> &Arc<Story> {
        &self.moment.story
    }

    pub fn facts(&self) -> &Facts {
        &self.moment.facts
    }

    pub fn course(&self) -> &PlanStatus {
        &self.moment.course
    }

    /// All that has happened.
    pub fn history(&self) -> &[ActId] {
        &self.history
    }

    /// Everything that the player can do now. The choices with `is_listed` make up the bad list.
    pub fn choices(&self) -> &[Choice] {
        &self.moment.choices
    }

    /// The steps that are ready, and are no player's.
    pub fn cues(&self) -> Vec<ActId> {
        self.moment.cues.clone()
    }

    /// The background planning that this moment needs. It is handed out once for each moment, so
    /// ask again after every act.
    pub fn speculation(&mut self) -> Option<Speculation> {
        self.take_new_plan();
        let has_work = *self.course() == PlanStatus::Pending
            || self.choices().iter().any(Choice::is_undecided);
        (has_work && !std::mem::replace(&mut self.is_speculating, true))
            .then(|| Speculation(self.moment.clone()))
    }

    /// Takes up the plan that the speculation has found for a pending course, and says whether
    /// there was one.
    pub fn take_new_plan(&mut self) -> bool {
        let found = locked(&self.moment.replanned).clone();
        found.map(|course| self.revise(self.facts().clone(), course)).is_some()
    }

    /// Plans on this thread, if there is no plan yet.
    pub fn settle(&mut self, cancel: &AtomicBool) -> Result<(), Halt> {
        if !self.take_new_plan() && *self.course() == PlanStatus::Pending {
            let budget = &mut Budget::new(u64::MAX, cancel);
            let course = Decider::new(self.story(), self.players()).replan(
                self.facts(),
                &self.moment.seen,
                budget,
            )?;
            self.revise(self.facts().clone(), course);
        }
        Ok(())
    }

    /// The index of the choice with this text, or `None` if the player cannot do it now. Text in
    /// the form that plans print is found without parsing.
    pub fn find(&self, action: &str) -> Result<Option<usize>, String> {
        if let Some(index) = self.moment.index.get(action) {
            return Ok(Some(*index));
        }
        let act = self.story().task.read_act(action)?;
        Ok(act.and_then(|act| self.choice_of(act)))
    }

    /// Rules on a choice without any search. If it is undecided, the answer is `None` until the
    /// speculation has come to it, or until `now`, in seconds, has moved on by the story's
    /// patience; it is then accommodated.
    pub fn attempt(&mut self, index: usize, now: f64) -> Option<RulingOutcome> {
        let moment = self.moment.clone();
        let Some(choice) = moment.choices.get(index) else {
            return Some(RulingOutcome::IMPOSSIBLE);
        };
        let decision = choice.decision();
        if decision.is_none() && choice.is_listed && !moment.story.rules_of(choice.act).observed {
            let since = self.waiting.iter().find(|(act, _)| *act == choice.act).map(|it| it.1);
            let since = since.unwrap_or_else(|| {
                self.stop_waiting(choice.act);
                self.waiting.push((choice.act, now));
                now
            });
            if now - since < moment.story.file.patience.unwrap_or(StoryFile::PATIENCE) {
                // Only the longest wait is urgent, or two players would keep interrupting each other.
                let mut waits = self.waiting.iter().filter_map(|(act, _)| self.choice_of(*act));
                moment.prioritise(
                    waits.find(|it| moment.choices[*it].is_undecided()).unwrap_or(index),
                );
                return None;
            }
        }
        Some(
            self.commit(
                choice,
                &decision.unwrap_or_else(|| Arc::new(moment.let_happen(choice.act))),
            ),
        )
    }

    /// Rules on a choice, and searches for as long as that takes.
    pub fn rule(&mut self, index: usize, cancel: &AtomicBool) -> Result<RulingOutcome, Halt> {
        let moment = self.moment.clone();
        let Some(choice) = moment.choices.get(index) else { return Ok(RulingOutcome::IMPOSSIBLE) };
        let decision = moment.decide(
            choice,
            &mut Decider::new(&moment.story, &moment.players),
            &mut Budget::new(u64::MAX, cancel),
        )?;
        Ok(self.commit(choice, &decision))
    }

    /// Forgets what the player of this act was waiting for.
    fn stop_waiting(&mut self, act: ActId) {
        let actor = |act: ActId| self.moment.story.task.act(act).actor();
        self.waiting.retain(|(other, _)| actor(*other) != actor(act));
    }

    fn commit(&mut self, choice: &Choice, decision: &Mediation) -> RulingOutcome {
        self.take_effect(choice.act, decision);
        self.stop_waiting(choice.act);
        choice.outcome(decision.happened)
    }

    fn take_effect(&mut self, tried: ActId, decision: &Mediation) {
        if let Some(happened) = decision.happened {
            self.enter(self.moment.after(tried, happened, decision.course.clone()));
            self.history.push(happened);
        }
    }

    /// Records an act that has already happened, whoever did it. Returns whether its precondition
    /// held; if not, it is ignored.
    pub fn observe(&mut self, act: ActId) -> bool {
        self.take_new_plan();
        if !self.story().task.act(act).precondition.holds(self.facts()) {
            return false;
        }
        let known =
            self.choices().iter().find(|choice| choice.act == act).and_then(Choice::decision);
        let decision = known
            .filter(|it| it.happened == Some(act))
            .unwrap_or_else(|| Arc::new(self.moment.let_happen(act)));
        self.take_effect(act, &decision);
        true
    }

    /// Records changes that no act of the story made.
    pub fn observe_facts(&mut self, literals: &[Literal]) {
        self.take_new_plan();
        let facts = self.story().task.changed(self.facts().clone(), literals);
        if facts != *self.facts() {
            let course = self.course().kept(self.story(), self.players(), &facts, None);
            self.revise(facts, course);
        }
    }

    /// Records the facts that a game shows. If an act of the player explains them, it is taken to
    /// have happened.
    pub fn sense(&mut self, shown: &[Literal]) -> Option<RulingOutcome> {
        if shown.iter().all(|literal| self.facts().has(*literal)) {
            return None;
        }
        let explains = |choice: &&Choice| {
            let after = self.story().task.act(choice.act).apply(self.facts());
            shown.iter().all(|literal| after.has(*literal))
        };
        // A game may change more at once than the story's action says, as when crossing a bridge
        // also leaves its foot.
        let explains_part = |choice: &&Choice| {
            let (before, after) =
                (self.facts(), self.story().task.act(choice.act).apply(self.facts()));
            let mut changed =
                shown.iter().filter(|it| before.has(**it) != after.has(**it)).peekable();
            changed.peek().is_some() && changed.all(|literal| after.has(*literal))
        };
        let choice = self
            .choices()
            .iter()
            .find(explains)
            .or_else(|| self.choices().iter().find(explains_part));
        let outcome = choice.map(|choice| choice.outcome(Some(choice.act)));
        if let Some(act) = outcome.and_then(|outcome| outcome.happened) {
            self.observe(act);
        }
        self.observe_facts(shown);
        outcome
    }

    pub fn choice_of(&self, act: ActId) -> Option<usize> {
        self.choices().binary_search_by_key(&act, |choice| choice.act).ok()
    }

    fn revise(&mut self, facts: Facts, course: PlanStatus) {
        self.enter(self.moment.revised(facts, course));
    }

    fn enter(&mut self, moment: Moment) {
        std::mem::replace(&mut self.moment, Arc::new(moment)).end();
        self.is_speculating = false;
    }
}
