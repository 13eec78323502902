//! What a run pauses at.

use super::pilot::Report;
use crate::{
    game::{Context, Expr, Game, Name, State},
    ide::roster::Roster,
    library::Id,
    planner::{Event, EventKind},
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
pub struct Halt {
    pub words: String,
    pub actor: Option<Name>,
}

/// One step of a run, as breakpoints see it.
pub struct Passage<'a> {
    pub game: &'a Game,
    pub roster: &'a Roster,
    /// At the last moment of choice before it.
    pub before: Option<&'a State>,
    pub report: &'a Report,
    pub actors: &'a dyn Fn() -> Vec<Name>,
}

impl Breakpoint {
    pub fn halt(&self, passage: &Passage<'_>) -> Option<Halt> {
        let mut events = passage.report.events.iter();
        let event = match self {
            Self::Goal(goal) => events.find(|it| it.kind == EventKind::GoalStarted && it.goal.name == *goal),
            Self::Step(id) => events
                .find(|it| it.kind == EventKind::StepStarted && it.step.as_ref().is_some_and(|(step, _)| step == id)),
            Self::Failure => events.find(|event| event.kind.is_failure()),
            Self::Condition(condition) => return passage.comes_true(condition),
        };
        event.map(|event| passage.tell(event))
    }
}

impl Passage<'_> {
    fn tell(&self, event: &Event) -> Halt {
        let subject = self.roster.call(self.game, event.step.as_ref().map_or(&event.goal, |(_, call)| call));
        let verb = if event.kind.is_failure() { "failed" } else { "started" };
        let by = event.actor.as_ref().map(|actor| format!(" for {}", self.roster.label(actor))).unwrap_or_default();
        let why = event.why.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
        Halt { words: format!("{subject} {verb}{by}{why}"), actor: event.actor.clone() }
    }

    fn comes_true(&self, condition: &Expr) -> Option<Halt> {
        let now = &self.report.entries.last()?.tick.state;
        let holds = |state: &State, actor: Option<&Name>| {
            let entity = actor.and_then(|id| state.entity(id));
            entity.is_some() == actor.is_some()
                && Context { actor: entity, ..Context::new(self.game, state) }.holds(condition)
        };
        let is_personal = condition.contains(|part| *part == Expr::Actor);
        let actors = if is_personal { (self.actors)().into_iter().map(Some).collect() } else { vec![None] };
        let turned = |actor: &Option<Name>| {
            holds(now, actor.as_ref()) && !self.before.is_some_and(|it| holds(it, actor.as_ref()))
        };
        let actor = actors.into_iter().find(turned)?;
        let by = actor.as_ref().map(|actor| format!(" for {}", self.roster.label(actor))).unwrap_or_default();
        Some(Halt { words: format!("{condition} came true{by}"), actor })
    }
}
