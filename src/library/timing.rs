//! When a step starts and ends. A library's file has these as separate flags.

use serde::{Deserialize, Serialize};

use crate::game::json;

/// Whether a step runs once, in its turn, or is a standing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(from = "RecurrenceFlags", into = "RecurrenceFlags")]
pub enum Recurrence {
    Once {
        /// If its guard does not hold in its turn, it waits instead of being skipped.
        waits: bool,
        /// The behavior goes on if it fails.
        tentative: bool,
    },
    /// It starts again and again, for every actor that fits.
    Rule,
}

impl Recurrence {
    pub const ONCE: Self = Self::Once { waits: false, tentative: false };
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
    /// A step that does not repeat waits for its guard to hold, and is not skipped.
    #[serde(default, skip_serializing_if = "json::is_default")]
    waits: bool,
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
    fn from(RecurrenceFlags { waits, tentative, repeat }: RecurrenceFlags) -> Self {
        if repeat { Self::Rule } else { Self::Once { waits, tentative } }
    }
}

impl From<Recurrence> for RecurrenceFlags {
    fn from(recurrence: Recurrence) -> Self {
        match recurrence {
            Recurrence::Once { waits, tentative } => Self { waits, tentative, repeat: false },
            Recurrence::Rule => Self { waits: false, tentative: false, repeat: true },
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
