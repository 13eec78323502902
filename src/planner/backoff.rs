//! Keeps an agent from repeating a call that has just failed.

use serde::{Deserialize, Serialize};

use crate::{
    game::{Call, Name, Value},
    library::Task,
};

/// The calls that failed recently. Each is avoided for a while, twice as long after each failure,
/// so that something else is tried.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Shunned")]
pub(super) struct FailureBackoff(Vec<RecentFailure>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Setback")]
struct RecentFailure {
    actor: Option<Name>,
    call: Call,
    failures: u32,
    /// Ticks since the last of them.
    age: u32,
}

/// In ticks.
const LONGEST_BACKOFF: u32 = 64;

impl RecentFailure {
    fn is(&self, actor: Option<&Name>, call: &Call) -> bool {
        self.actor.as_ref() == actor && self.call == *call
    }

    fn applies_to(&self, actor: Option<&Name>, task: &Task) -> bool {
        self.is_active() && self.actor.as_ref() == actor && self.call.name == task.name()
    }

    fn is_active(&self) -> bool {
        self.age < 1 << self.failures.min(LONGEST_BACKOFF.ilog2())
    }
}

impl FailureBackoff {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether some call is being avoided. It will be tried again after some ticks, even if nothing
    /// changes.
    pub fn is_active(&self) -> bool {
        self.0.iter().any(RecentFailure::is_active)
    }

    /// Records how a call ended. A success clears its failures.
    pub fn note(&mut self, actor: Option<&Name>, call: &Call, ok: bool) {
        let before = self
            .0
            .iter()
            .position(|failure| failure.is(actor, call))
            .map(|index| self.0.remove(index));
        if !ok {
            let failures = before.map_or(1, |failure| failure.failures.saturating_add(1));
            self.0.push(RecentFailure {
                actor: actor.cloned(),
                call: call.clone(),
                failures,
                age: 0,
            });
        }
    }

    pub fn advance_tick(&mut self) {
        for failure in &mut self.0 {
            failure.age = failure.age.saturating_add(1);
        }
        self.0.retain(|failure| failure.age < 4 * LONGEST_BACKOFF);
    }

    /// Whether this failed more than once, and recently. A single failure may have been bad luck.
    pub fn keeps_failing(&self, actor: Option<&Name>, task: &Task, args: &[Value]) -> bool {
        self.0.iter().any(|failure| {
            failure.failures > 1 && failure.applies_to(actor, task) && failure.call.args == args
        })
    }

    /// The calls of this task that lately failed for this actor.
    pub fn recent_failures<'a>(
        &'a self,
        actor: Option<&'a Name>,
        task: &'a Task,
    ) -> impl Iterator<Item = &'a Call> {
        self.0
            .iter()
            .filter(move |failure| failure.applies_to(actor, task))
            .map(|failure| &failure.call)
    }
}
