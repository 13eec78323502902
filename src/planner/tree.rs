//! The running state of a goal, apart from the behaviors that define it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Forced, Status, compiled::CompiledLibrary, group::GroupMembers, snapshot::DecisionSnapshot,
    stall::Stall,
};
use crate::{
    game::{Call, Name, expr::Bound, json},
    library::{Id, Outcome, Situation},
};

/// A goal being pursued.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Node")]
pub(super) struct GoalNode {
    pub goal: Arc<Call>,
    /// The one actor that pursues it; `None` for the whole team.
    pub actor: Option<Name>,
    /// Where the team was given a behavior for one actor, the one that began it.
    pub lead: Option<Name>,
    /// The goal's parameters, then the arguments that its steps have named.
    pub params: Vec<Bound>,
    pub status: Status,
    pub attempt: Option<Attempt>,
    /// The indices of the behaviors that failed to reach it.
    pub tried: Vec<usize>,
    /// How often a behavior ran to its end and was begun again.
    pub rounds: u32,
    /// Why the last behavior failed.
    pub failure: Option<Box<GoalFailure>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Failure")]
pub(super) struct GoalFailure {
    pub why: String,
    /// Trying again cannot help, as with recursion that has no end.
    pub hopeless: bool,
}

/// One behavior being tried for a goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Attempt {
    /// The behavior's index among those of the library.
    #[serde(rename = "play")]
    pub behavior_index: usize,
    pub steps: Box<[StepRun]>,
    /// Kept only where its outcome is to be remembered.
    pub situation: Option<Box<(Id, Situation)>>,
    /// Some step of it has done something.
    pub acted: bool,
    /// The jobs that failed since one last worked.
    #[serde(rename = "setbacks")]
    pub failures_in_a_row: u32,
    /// The ticks for which it has had nothing to do.
    pub stalled: u32,
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub members: GroupMembers,
    /// `None` until a behavior with patience first stands still.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall: Option<Box<Stall>>,
    /// It waits at a `when` of the author's, so nothing is forced. Each tick works this out anew.
    #[serde(skip)]
    pub at_written_wait: bool,
    /// How things stood when it was retrieved, if the planner was watched.
    #[serde(skip)]
    pub snapshot: Option<Arc<DecisionSnapshot>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct StepRun {
    pub phase: Phase,
    pub jobs: Vec<Job>,
}

impl StepRun {
    pub fn add_job(&mut self, job: Job) {
        // Most steps never have a second.
        if self.jobs.is_empty() {
            self.jobs.reserve_exact(1);
        }
        self.jobs.push(job);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) enum Phase {
    /// Its turn has not come, or it waits for an actor, its guard or the stock.
    #[default]
    Pending,
    /// Its descriptions pick out nothing.
    Lacking,
    /// A `repeat` step that had an actor free for it, and no cause to start.
    Resting,
    Done,
    Skipped,
    /// An `otherwise` whose step before was carried out.
    Replaced,
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Done | Self::Skipped | Self::Replaced)
    }
}

/// A step being carried out, once, by one actor or the team.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Job {
    pub ticket: u64,
    pub actor: Option<Name>,
    pub call: Call,
    pub work: Work,
    /// Why it was started as a fall-back, if it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forced: Option<Box<Forced>>,
    /// How things stood when it started, if the planner was watched.
    #[serde(skip)]
    pub snapshot: Option<Arc<DecisionSnapshot>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) enum Work {
    Action,
    Wait {
        until: f64,
    },
    #[serde(skip)]
    Goal(Box<GoalNode>),
    /// Only in a save: a goal that is kept in the save's list.
    Stored,
}

impl GoalNode {
    pub fn new(library: &CompiledLibrary, goal: impl Into<Arc<Call>>, actor: Option<Name>) -> Self {
        let goal = goal.into();
        let params =
            Bound::all(library.goal(&goal.name).map_or(&[], |known| &known.params), &goal.args);
        Self {
            goal,
            actor,
            lead: None,
            params,
            status: Status::Running,
            attempt: None,
            tried: Vec::new(),
            rounds: 0,
            failure: None,
        }
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.attempt.iter().flat_map(|attempt| &attempt.steps).flat_map(|step| &step.jobs)
    }

    /// When the first pause beneath it that outlasts `now` ends.
    pub fn end_of_pause(&self, now: f64) -> Option<f64> {
        let end = |job: &Job| match &job.work {
            Work::Wait { until } => Some(*until).filter(|until| *until > now),
            _ => job.node()?.end_of_pause(now),
        };
        self.jobs().filter_map(end).min_by(f64::total_cmp)
    }

    /// Whether an action or a pause is under way somewhere beneath it.
    pub fn is_busy(&self) -> bool {
        self.jobs().any(|job| job.node().is_none_or(Self::is_busy))
    }

    /// Whether dropping it would waste something.
    pub fn has_progress(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.acted)
            || self.jobs().filter_map(Job::node).any(Self::has_progress)
    }

    pub fn concerns_an_entity(&self) -> bool {
        self.params.iter().take(self.goal.args.len()).any(|bound| bound.entity)
    }
}

impl Job {
    pub fn node(&self) -> Option<&GoalNode> {
        if let Work::Goal(node) = &self.work { Some(node) } else { None }
    }
}

impl Attempt {
    /// Given once at most.
    pub fn outcome(&mut self, score: f64) -> Option<Outcome> {
        self.situation.take().map(|kept| *kept).map(|(behavior, situation)| Outcome {
            behavior,
            situation,
            runs: 1,
            score,
        })
    }
}

impl GoalFailure {
    pub fn new(why: impl Into<String>) -> Self {
        Self { why: why.into(), hopeless: false }
    }
}
