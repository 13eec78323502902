//! What the planner did when it was run beside the demonstrations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Id, Moment};
use crate::game::{Call, Name};

/// How well a library fits the demonstrations that it was learned from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Report {
    pub traces: Vec<TraceFit>,
    /// The steps that did not start at any moment of the demonstrations, though their behaviors ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub never_started: Vec<Id>,
}

/// How well a library fits one demonstration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct TraceFit {
    pub trace: Name,
    /// The demonstrator's orders and deliberate waits. A group order counts once, and a slip not at all.
    pub decisions: usize,
    /// Those that the library would have made too.
    pub matched: usize,
    /// The first that it would not have made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub divergence: Option<Divergence>,
}

/// A moment at which the library and the demonstrator part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Divergence {
    pub moment: Moment,
    pub actor: Name,
    /// What the demonstrator ordered. `None` is a wait.
    pub shown: Option<Call>,
    /// What the library would have the actor do. `None` is nothing.
    pub wanted: Option<Call>,
    /// The kinds of those among the actor and the arguments whose ids are mere numbers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: BTreeMap<Name, Name>,
    /// The step that is to blame, if one is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<Id>,
    /// A clause that can follow "because".
    pub why: String,
}
