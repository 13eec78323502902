use serde::{Deserialize, Serialize};

use super::ActionId;
use crate::game::{Call, json::Object};

/// A goal that an action serves, or is thought to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Annotation {
    pub goal: Call,
    pub status: Status,
    pub seam: Seam,
}

impl Annotation {
    pub fn new(goal: Call, status: Status) -> Self {
        Self { goal, status, seam: Seam::Inferred }
    }
}

/// Whether an action takes its goal up anew, or goes on from the last action that had the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Seam {
    /// Anew if the goal was met in between.
    #[default]
    Inferred,
    Begins,
    Continues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Written or accepted by the author.
    Authored,
    /// Proposed, and learned from only when suggestions are asked for.
    Suggested,
    /// Turned down, and never proposed again for this action.
    Rejected,
}

/// What a relation between two goal intervals means for a behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Link {
    /// The first is done before the second starts.
    Sequence,
    Parallel,
    /// The first is a subgoal of the second.
    Subgoal,
}

/// The author's word on how two goal intervals relate. Each is named by its goal and one of its actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Override {
    pub first: (Call, ActionId),
    pub second: (Call, ActionId),
    pub link: Link,
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    pub other: Object,
}
