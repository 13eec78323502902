use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Behavior, Id};
use crate::game::Expr;

/// The author's changes, by the ids of what they change. One whose behavior or step is gone lies unused, and applies
/// again if that comes back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    /// Behaviors and steps that do not run.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub switched_off: BTreeSet<Id>,
    /// Guards in place of the learned ones, by step.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub guards: BTreeMap<Id, Expr>,
}

impl Edits {
    pub(super) fn apply(&self, learned: &Behavior) -> Option<Behavior> {
        let mut behavior = Some(learned).filter(|behavior| !self.switched_off.contains(&behavior.id))?.clone();
        while let Some(place) = behavior.steps.iter().position(|step| self.switched_off.contains(&step.id)) {
            let removed = behavior.steps.remove(place);
            // What followed the step still follows what the step followed.
            for step in behavior.steps.iter_mut().filter(|step| step.after.contains(&removed.id)) {
                step.after.retain(|id| *id != removed.id && !removed.after.contains(id));
                step.after.extend(&removed.after);
            }
        }
        for step in &mut behavior.steps {
            step.guard = self.guards.get(&step.id).cloned().or(step.guard.take());
        }
        Some(behavior)
    }
}
