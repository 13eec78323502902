//! What a watched planner notes as it goes: events for breakpoints, and counts for coverage.

use std::collections::BTreeMap;

use super::{Planner, tree::GoalNode, visitor::TreeVisitor};
use crate::{
    game::{Call, Name},
    library::Id,
};

/// How much a planner notes. Each level includes those before it, and none changes a decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchLevel {
    #[default]
    Nothing,
    /// For [`Planner::tallies`].
    Counts,
    /// For [`Planner::take_events`], and so that [`Planner::explain`] can tell how things stood
    /// when a step started.
    Everything,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannerEvent {
    pub time: f64,
    pub kind: PlannerEventKind,
    /// The goal that it happened to, or whose behavior has the step.
    pub goal: Call,
    /// `None` for the team.
    pub actor: Option<Name>,
    pub behavior: Option<Id>,
    /// For the events of a step: the step, and what it became.
    pub step: Option<(Id, Call)>,
    /// The cause of a failure.
    pub why: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlannerEventKind {
    /// A behavior was retrieved for a goal. If that one fails, the next starts the goal again.
    GoalStarted,
    GoalSucceeded,
    BehaviorFailed,
    /// No behavior is left to try.
    GoalFailed,
    StepStarted,
    StepSucceeded,
    StepFailed,
}

impl PlannerEventKind {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::BehaviorFailed | Self::GoalFailed | Self::StepFailed)
    }
}

/// How often a behavior or a step was begun. Those that neither succeeded nor failed were cut
/// short, or still run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Tally")]
pub struct RunCounts {
    pub ran: u64,
    pub succeeded: u64,
    pub failed: u64,
}

impl std::ops::AddAssign for RunCounts {
    fn add_assign(&mut self, other: Self) {
        self.ran += other.ran;
        self.succeeded += other.succeeded;
        self.failed += other.failed;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct EventLog {
    pub watch: WatchLevel,
    /// This tick's events. Those of a subgoal that was tried out and came to nothing are taken
    /// back.
    pub this_tick: Vec<PlannerEvent>,
    events: Vec<PlannerEvent>,
    tallies: BTreeMap<Id, RunCounts>,
}

impl EventLog {
    pub fn close_tick(&mut self) {
        for event in &self.this_tick {
            let Some(id) = event.step.as_ref().map(|(step, _)| *step).or(event.behavior) else {
                continue;
            };
            let tally = self.tallies.entry(id).or_default();
            match event.kind {
                PlannerEventKind::GoalStarted | PlannerEventKind::StepStarted => tally.ran += 1,
                PlannerEventKind::GoalSucceeded | PlannerEventKind::StepSucceeded => {
                    tally.succeeded += 1
                }
                PlannerEventKind::BehaviorFailed | PlannerEventKind::StepFailed => {
                    tally.failed += 1
                }
                PlannerEventKind::GoalFailed => {}
            }
        }
        if self.watch == WatchLevel::Everything {
            self.events.append(&mut self.this_tick);
        }
        self.this_tick.clear();
    }
}

impl Planner {
    pub fn watch(&mut self, watch: WatchLevel) {
        self.shared.log.watch = watch;
    }

    /// What happened since the last call, in order. They pile up until they are taken.
    pub fn take_events(&mut self) -> Vec<PlannerEvent> {
        std::mem::take(&mut self.shared.log.events)
    }

    /// By the ids of behaviors and of steps. One that never ran has no entry.
    pub fn run_counts(&self) -> &BTreeMap<Id, RunCounts> {
        &self.shared.log.tallies
    }
}

impl TreeVisitor<'_> {
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.shared.log.watch != WatchLevel::Nothing
    }

    /// Notes an event of a goal and its present behavior.
    #[inline]
    pub fn note_goal(&mut self, kind: PlannerEventKind, node: &GoalNode) {
        if self.is_watched() {
            self.shared.log.this_tick.push(PlannerEvent {
                time: self.now,
                kind,
                goal: Call::clone(&node.goal),
                actor: node.actor.clone(),
                behavior: node
                    .attempt
                    .as_ref()
                    .map(|attempt| self.library.behaviors[attempt.behavior_index].source.id),
                step: None,
                why: node
                    .failure
                    .as_ref()
                    .filter(|_| kind.is_failure())
                    .map(|failure| failure.why.clone()),
            });
        }
    }

    /// Notes an event of a step of the goal being visited.
    #[inline]
    pub fn note_step(
        &mut self,
        kind: PlannerEventKind,
        ids: [Id; 2],
        actor: Option<&Name>,
        call: &Call,
        why: Option<&str>,
    ) {
        if let Some((goal, _)) = self.goals.last().filter(|_| self.is_watched()) {
            let [behavior, step] = ids;
            self.shared.log.this_tick.push(PlannerEvent {
                time: self.now,
                kind,
                goal: Call::clone(goal),
                actor: actor.cloned(),
                behavior: Some(behavior),
                step: Some((step, call.clone())),
                why: why.map(String::from),
            });
        }
    }
}
