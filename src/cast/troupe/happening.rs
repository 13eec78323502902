use serde::{Deserialize, Serialize};

use crate::game::{Name, json};

/// A behavior that began, stopped or went on, or a role that was taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Happening {
    #[serde(serialize_with = "json::number")]
    pub time: f64,
    pub actor: Name,
    pub event: Beat,
    /// Of the behavior or the role.
    pub name: Name,
    /// The partner in a collaboration.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Name>,
    /// How a behavior finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

/// Every `Start` has its `Finish`, and every `Interrupt` its `Resume` unless the behavior is
/// abandoned first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Beat {
    Start,
    Interrupt,
    Resume,
    Finish,
    Role,
}

/// How a behavior finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    Done,
    /// One of its goals could not be reached.
    Failed,
    /// The role changed, the character left, or its partner did not come back.
    Abandoned,
}
