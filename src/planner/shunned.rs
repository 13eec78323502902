use serde::{Deserialize, Serialize};

use crate::{
    game::{Call, Name, Value},
    library::Task,
};

/// What failed lately. It is left alone for a while, twice as long after each failure, so that something else is tried.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Shunned(Vec<Setback>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Setback {
    actor: Option<Name>,
    call: Call,
    failures: u32,
    /// Ticks since the last of them.
    age: u32,
}

/// In ticks.
const LONGEST: u32 = 64;

impl Setback {
    fn is(&self, actor: Option<&Name>, call: &Call) -> bool {
        self.actor.as_ref() == actor && self.call == *call
    }

    fn bears_on(&self, actor: Option<&Name>, task: &Task) -> bool {
        self.is_fresh() && self.actor.as_ref() == actor && self.call.name == task.name()
    }

    fn is_fresh(&self) -> bool {
        self.age < 1 << self.failures.min(LONGEST.ilog2())
    }
}

impl Shunned {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether something is being left alone, and so will be tried again with no other cause.
    pub fn bars_something(&self) -> bool {
        self.0.iter().any(Setback::is_fresh)
    }

    pub fn note(&mut self, actor: Option<&Name>, call: &Call, ok: bool) {
        let before = self
            .0
            .iter()
            .position(|setback| setback.is(actor, call))
            .map(|place| self.0.remove(place));
        if !ok {
            let failures = before.map_or(1, |setback| setback.failures.saturating_add(1));
            self.0.push(Setback { actor: actor.cloned(), call: call.clone(), failures, age: 0 });
        }
    }

    pub fn grow_older(&mut self) {
        for setback in &mut self.0 {
            setback.age = setback.age.saturating_add(1);
        }
        self.0.retain(|setback| setback.age < 4 * LONGEST);
    }

    /// Whether this failed more than once, and lately. A single failure may have been bad luck.
    pub fn keeps_failing(&self, actor: Option<&Name>, task: &Task, args: &[Value]) -> bool {
        self.0.iter().any(|setback| {
            setback.failures > 1 && setback.bears_on(actor, task) && setback.call.args == args
        })
    }

    /// The calls of this task that lately failed for this actor.
    pub fn lately<'a>(
        &'a self,
        actor: Option<&'a Name>,
        task: &'a Task,
    ) -> impl Iterator<Item = &'a Call> {
        self.0
            .iter()
            .filter(move |setback| setback.bears_on(actor, task))
            .map(|setback| &setback.call)
    }
}
