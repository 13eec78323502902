use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cue, Formula, GoalCall};
use crate::game::{
    Error, Name, ParamType,
    json::{self, Format},
};

/// A set of behaviors, with the motives that choose among them. A role in a catalogue is a pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub name: Name,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<RoleOption>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub motives: Vec<Motive>,
    /// A behavior's chance goes with its appeal to this power: 1 if left out, and the higher the
    /// more single-minded.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "small")]
    #[cfg_attr(feature = "cli", schemars(with = "u8"))]
    pub focus: Option<u8>,
    #[serde(default)]
    pub behaviors: Vec<RoleBehavior>,
    /// The cues on which it gives way to another role.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<RoleChange>,
}

/// Something that is set for each character who plays a role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RoleOption {
    pub name: Name,
    #[serde(rename = "type")]
    pub kind: ParamType,
    /// For an entity: the kind to offer in a form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Name>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// Worked out when the role is taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<Formula>,
    /// It may be left unset, which switches off whatever speaks of it.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub optional: bool,
}

/// A need that stands between 0 and 100.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Motive {
    pub name: Name,
    #[serde(default, serialize_with = "json::number")]
    pub start: f64,
    /// What each unit of time adds.
    #[serde(default, serialize_with = "json::number")]
    pub rate: f64,
}

impl Motive {
    pub const FULL: f64 = 100.0;
}

/// Goals of the library, with when to pursue them. With a cue it is latent, and with a topic
/// collaborative.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "cli", schemars(rename = "RoleBehavior"))]
pub struct RoleBehavior {
    pub name: Name,
    /// Pursued in order. Partners take turns, a goal at a time.
    #[serde(default)]
    pub goals: Vec<GoalCall>,
    /// What begins it. Without one, the motives choose it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cue: Option<Cue>,
    /// Among latent behaviors, a higher one interrupts a lower.
    #[serde(default, skip_serializing_if = "json::is_default", deserialize_with = "small")]
    pub priority: u8,
    /// What it is done about together with a partner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topic: Option<Name>,
    /// It answers another character's behavior on its topic, and never begins by itself.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub reactive: bool,
    /// How far away a partner may be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<Formula>,
    /// The partners pursue each turn's goals at the same time.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub together: bool,
    /// It begins only while this holds, which may speak of `partner`.
    #[serde(rename = "if", default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Formula>,
    /// Its appeal before motives count. Left out, it is 0 with urges and 50 without.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appeal: Option<f64>,
    /// What each point of a motive adds to its appeal.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub urges: BTreeMap<Name, f64>,
    /// What finishing it adds to each motive.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub effects: BTreeMap<Name, f64>,
    /// It counts as finished once it has run for this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Formula>,
    /// The time from its end until it can begin again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cooldown: Option<Formula>,
    /// Once finished, it is not begun again in this role.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub once: bool,
}

impl RoleBehavior {
    pub const PLAIN_APPEAL: f64 = 50.0;

    /// Whether motives choose it.
    pub fn is_spontaneous(&self) -> bool {
        self.cue.is_none() && !self.reactive
    }

    pub fn base_appeal(&self) -> f64 {
        self.appeal.unwrap_or(if self.urges.is_empty() { Self::PLAIN_APPEAL } else { 0.0 })
    }

    /// Its class on ScriptEase's three axes, in words.
    pub fn classification(&self) -> String {
        let start = if self.cue.is_some() { "latent" } else { "ambient" };
        let partners = if self.topic.is_some() { "collaborative" } else { "independent" };
        format!("{start}, {partners}, {}", if self.reactive { "reactive" } else { "proactive" })
    }
}

/// A cue that gives the character another role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "cli", schemars(rename = "RoleChange"))]
pub struct RoleChange {
    pub cue: Cue,
    /// The role to change to.
    pub role: Name,
    /// Options to set as it changes, worked out in the old role.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<Name, Formula>,
    /// It does not wait for a latent behavior to finish.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub urgent: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct PatternFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    format: String,
    pattern: Role,
}

impl Role {
    pub const FORMAT: Format = Format { kind: "pattern", version: 1 };

    #[cfg(feature = "cli")]
    pub(crate) fn pattern_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Self::FORMAT.schema::<PatternFile>(generator)
    }

    /// Reads a pattern's file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::FORMAT.parse(text).map(|file: PatternFile| file.pattern)
    }

    pub fn to_json(&self) -> String {
        let file = PatternFile { schema: None, format: Self::FORMAT.tag(), pattern: self.clone() };
        serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
    }

    pub fn option(&self, name: &Name) -> Option<&RoleOption> {
        self.options.iter().find(|option| option.name == *name)
    }
}

impl RoleOption {
    pub fn new(name: impl Into<Name>, kind: ParamType) -> Self {
        Self {
            name: name.into(),
            kind,
            of: None,
            about: String::new(),
            default: None,
            optional: false,
        }
    }
}

/// A whole number from 0 to 255, which may be written with a point.
fn small<'de, D: serde::Deserializer<'de>, T: From<u8>>(deserializer: D) -> Result<T, D::Error> {
    let json::Whole(number) = Deserialize::deserialize(deserializer)?;
    u8::try_from(number)
        .map(T::from)
        .map_err(|_| serde::de::Error::custom(format!("{number} is not from 0 to 255")))
}
