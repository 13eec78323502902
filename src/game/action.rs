use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Call, Name, Record, Value};

/// Something that an actor is told to do. It replaces whatever that actor was doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Action {
    pub actor: Name,
    pub name: Name,
    /// By the names of the action's parameters.
    #[serde(default, deserialize_with = "super::arguments")]
    pub args: Record,
}

impl Action {
    pub fn new(actor: impl Into<Name>, name: impl Into<Name>) -> Self {
        Self { actor: actor.into(), name: name.into(), args: Record::default() }
    }

    #[must_use]
    pub fn with(mut self, param: impl Into<Name>, value: impl Into<Value>) -> Self {
        self.args.set(param, value);
        self
    }
}

/// As `Name(argument, ...)`, without the actor.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Call::new(&self.name, self.args.values().to_vec()).fmt(f)
    }
}
