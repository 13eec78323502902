//! What a run pauses at.

use super::Controller;
use crate::{
    game::{Context, Expr, Name},
    index::EntityLabels,
    library::Id,
    planner::{PlannerEvent, PlannerEventKind},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Breakpoint {
    /// A behavior for this goal is begun.
    Goal(Name),
    /// This step starts.
    Step(Id),
    /// Any step, behavior or goal fails.
    Failure,
    /// This turns from false to true; if it speaks of `actor`, for any one actor.
    Condition(Expr),
}

/// Why a run has paused by itself.
#[derive(Clone, Debug)]
pub struct PauseReason {
    pub words: String,
    pub actor: Option<Name>,
}

impl Breakpoint {
    /// For whom a condition holds. `None` stands for all, in one that does not speak of `actor`.
    pub(super) fn holders(&self, controller: &Controller, actors: &[Name]) -> Vec<Option<Name>> {
        let (Self::Condition(condition), Some(context)) = (self, controller.context()) else {
            return Vec::new();
        };
        if !condition.contains(|part| *part == Expr::Actor) {
            return context.holds(condition).then_some(None).into_iter().collect();
        }
        let holds = |id: &Name| {
            context
                .state
                .entity(id)
                .is_some_and(|it| Context { actor: Some(it), ..context }.holds(condition))
        };
        actors.iter().filter(|id| holds(id)).cloned().map(Some).collect()
    }

    /// Whether the step that `controller` has just taken is one to pause after. `held` are the holders before
    /// it.
    pub(super) fn pause_reason(
        &self,
        controller: &Controller,
        actors: &[Name],
        events: &[PlannerEvent],
        held: &[Option<Name>],
        labels: &EntityLabels,
    ) -> Option<PauseReason> {
        let by = |actor: &Option<Name>| {
            actor.as_ref().map(|it| format!(" for {}", labels.label(it))).unwrap_or_default()
        };
        let is_of =
            |event: &PlannerEvent, id| event.step.as_ref().is_some_and(|(step, _)| step == id);
        let event = match self {
            Self::Goal(goal) => events
                .iter()
                .find(|it| it.kind == PlannerEventKind::GoalStarted && it.goal.name == *goal),
            Self::Step(id) => {
                events.iter().find(|it| it.kind == PlannerEventKind::StepStarted && is_of(it, id))
            }
            Self::Failure => events.iter().find(|event| event.kind.is_failure()),
            Self::Condition(condition) => {
                let actor = self
                    .holders(controller, actors)
                    .into_iter()
                    .find(|holder| !held.contains(holder))?;
                return Some(PauseReason {
                    words: format!("{condition} came true{}", by(&actor)),
                    actor,
                });
            }
        }?;
        let subject = labels
            .call(&controller.game, event.step.as_ref().map_or(&event.goal, |(_, call)| call));
        let verb = if event.kind.is_failure() { "failed" } else { "started" };
        let why = event.why.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
        Some(PauseReason {
            words: format!("“{subject}” {verb}{}{why}", by(&event.actor)),
            actor: event.actor.clone(),
        })
    }
}
