//! The JSON form of an entry.

use serde::{Deserialize, Serialize};

use super::ActionId;
use crate::game::{
    Call, Ended, Name, Record,
    json::{self, Object},
};

/// One moment of a demonstration.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an entry: an object with \"time\" and \"state\"")]
#[cfg_attr(feature = "cli", schemars(rename = "Entry"))]
pub(super) struct EntryLine<S> {
    /// In any unit, but the same in every trace and at play. It never runs backwards.
    #[serde(serialize_with = "json::number")]
    pub time: f64,
    /// The state in which the actions were chosen.
    pub state: S,
    /// The actions that finished or failed since the last entry. One that was replaced is not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<Ended>"))]
    pub ended: Vec<EndedLine>,
    /// What happened since the last entry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<crate::game::schema::Event>"))]
    pub events: Vec<Record>,
    /// Without any, the demonstrator chose to do nothing new.
    #[serde(default)]
    pub actions: Vec<ActionLine>,
    /// A screenshot, relative to the trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    pub other: Object,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an ended action: an object with \"actor\" and \"ok\"")]
pub(super) struct EndedLine {
    pub actor: Name,
    #[serde(default = "Ended::worked")]
    pub ok: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Name>,
    #[serde(flatten)]
    pub other: Object,
}

/// An action that the demonstrator gave. It replaces whatever its actor was doing on the same channel.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an action: an object with \"actor\" and \"name\"")]
#[cfg_attr(feature = "cli", schemars(rename = "ShownAction"))]
pub(super) struct ActionLine {
    /// It stays with the action when the trace is edited. Left out, one is given.
    pub id: Option<ActionId>,
    pub actor: Name,
    pub name: Name,
    /// By the names of the action's parameters.
    #[serde(default, deserialize_with = "crate::game::arguments")]
    pub args: Record,
    /// The goals that it serves, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Call>,
    /// Goals that were proposed, and are learned from only when suggestions are asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggested: Vec<Call>,
    /// Goals that the author turned down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Call>,
    /// Of those goals, the ones that the author split off here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub begins: Vec<Call>,
    /// Of those goals, the ones that the author merged here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub continues: Vec<Call>,
    #[serde(flatten)]
    #[cfg_attr(feature = "cli", schemars(skip))]
    pub other: Object,
}

#[cfg(feature = "cli")]
impl super::Entry {
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<EntryLine<crate::game::RawState<'_>>>()
    }
}
