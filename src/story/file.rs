use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{
    Error,
    json::{Format, is_default},
};

pub const ENDING: &str = ".story.json";
const FORMAT: Format = Format { kind: "story", version: 1 };

/// What the author says of a story beside its PDDL. Its maps and lists name actions, unless a comment says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct StoryFile {
    format: String,
    /// The PDDL domain, relative to this file.
    pub domain: String,
    /// The PDDL problem, relative to this file.
    pub problem: String,
    /// The object whose actions are the player's: those of which it is the actor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: Option<String>,
    /// For an action, those that may happen instead of it, in order of preference.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure_modes: BTreeMap<String, Vec<String>>,
    /// The parameter whose object a failure is put down to. Otherwise it is the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blame: BTreeMap<String, String>,
    /// Stopped whenever they threaten the plan, even if another plan exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prevent: Vec<String>,
    /// Never stopped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub observed: Vec<String>,
    /// Planned only when the ending cannot be reached without them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repairs: Vec<String>,
    /// Failure modes that are kept from a second object while there is an alternative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: Vec<String>,
    /// Failure modes that an object goes on showing, even when the action would do no harm.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: Vec<String>,
    /// How long an undecided action waits, in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "cli", schemars(range(min = 0)))]
    pub patience: Option<f64>,
    /// What prose calls each object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, String>,
    /// For an action, the sentence that tells it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub templates: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspense: Suspense,
    /// The name of the scene in which it is played.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scene: Option<String>,
    /// The game's id for each object whose name is not that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entities: BTreeMap<String, String>,
    /// The goals that carry an action out, one after another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub goals: BTreeMap<String, Vec<String>>,
    /// For a predicate, the condition on the game under which its facts hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: BTreeMap<String, String>,
    /// Fields that mean nothing to us, which are warned of and kept.
    #[serde(flatten)]
    pub others: BTreeMap<String, serde_json::Value>,
}

/// How a telling is chosen for suspense.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Suspense {
    /// What the reader hopes for, in PDDL. Otherwise it is the problem's goal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hope: Option<String>,
    /// The longest plan that the reader thinks of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: Option<usize>,
    /// How many events have happened where suspense is measured.
    #[serde(default, skip_serializing_if = "is_default")]
    pub point: Option<usize>,
    /// How many of those are told.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Option<usize>,
    /// All that happens, in order. Otherwise it is the plan.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plot: Vec<String>,
}

impl Suspense {
    pub fn usual_depth(events: usize) -> usize {
        events.min(12)
    }
}

impl StoryFile {
    pub const PATIENCE: f64 = 0.5;

    pub fn new(domain: &str, problem: &str) -> Self {
        Self {
            format: FORMAT.tag(),
            domain: domain.into(),
            problem: problem.into(),
            ..Self::default()
        }
    }

    /// Removes every mention of an action.
    pub fn forget_action(&mut self, name: &str) {
        let differs = |other: &String| other.to_lowercase() != name.to_lowercase();
        let lists = [
            &mut self.prevent,
            &mut self.observed,
            &mut self.repairs,
            &mut self.once,
            &mut self.lasting,
        ];
        for list in lists.into_iter().chain(self.failure_modes.values_mut()) {
            list.retain(differs);
        }
        for lists in [&mut self.failure_modes, &mut self.goals] {
            lists.retain(|key, list| differs(key) && !list.is_empty());
        }
        for map in [&mut self.blame, &mut self.templates] {
            map.retain(|key, _| differs(key));
        }
    }

    pub fn forget_object(&mut self, name: &str) {
        self.player.take_if(|player| player.to_lowercase() == name.to_lowercase());
        for map in [&mut self.names, &mut self.entities] {
            map.retain(|key, _| key.to_lowercase() != name.to_lowercase());
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Self>(generator)
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        FORMAT.parse(text)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
