//! When a step starts and ends. A library's file has these as separate flags.

use serde::{Deserialize, Serialize};

use crate::game::json;

/// Whether a step runs once, in its turn, or is a standing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(from = "RecurrenceFlags", into = "RecurrenceFlags")]
pub enum Recurrence {
    Once,
    /// It runs once, and the behavior goes on even if it fails.
    Tentative,
    /// It starts again and again, for every actor that fits.
    Rule,
}

/// What a running step does once its guard stops holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(from = "GuardEndFlags", into = "GuardEndFlags")]
pub enum GuardEnd {
    Continues,
    /// It goes on until any other rule wants its actor.
    Yields,
    Stops,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct RecurrenceFlags {
    /// A step that does not repeat may fail, and the behavior goes on.
    #[serde(default, skip_serializing_if = "json::is_default")]
    tentative: bool,
    /// A standing rule: it starts again and again, for every actor that fits.
    #[serde(default, skip_serializing_if = "json::is_default")]
    repeat: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct GuardEndFlags {
    /// While it runs, it gives way to any other rule once its guard stops holding.
    #[serde(default, skip_serializing_if = "json::is_default")]
    yields: bool,
    /// It is ended as soon as its guard stops holding.
    #[serde(default, skip_serializing_if = "json::is_default")]
    stops: bool,
}

impl From<RecurrenceFlags> for Recurrence {
    fn from(flags: RecurrenceFlags) -> Self {
        match flags {
            RecurrenceFlags { repeat: true, .. } => Self::Rule,
            RecurrenceFlags { tentative: true, .. } => Self::Tentative,
            _ => Self::Once,
        }
    }
}

impl From<Recurrence> for RecurrenceFlags {
    fn from(recurrence: Recurrence) -> Self {
        Self {
            tentative: recurrence == Recurrence::Tentative,
            repeat: recurrence == Recurrence::Rule,
        }
    }
}

impl From<GuardEndFlags> for GuardEnd {
    fn from(flags: GuardEndFlags) -> Self {
        match flags {
            GuardEndFlags { stops: true, .. } => Self::Stops,
            GuardEndFlags { yields: true, .. } => Self::Yields,
            _ => Self::Continues,
        }
    }
}

impl From<GuardEnd> for GuardEndFlags {
    fn from(end: GuardEnd) -> Self {
        Self { yields: end == GuardEnd::Yields, stops: end == GuardEnd::Stops }
    }
}
