//! What can be wrong in a cast, and where.

use std::fmt;

use crate::{
    cast::Part,
    game::{Error, Name},
};

/// Something wrong in a cast. What it stands in is left out, and the rest runs.
#[derive(Clone, Debug, PartialEq)]
pub struct CastFault {
    pub location: FaultLocation,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FaultLocation {
    Cast,
    Role { role: Name, item: Option<RoleItem> },
    Part { actor: Name, role: Name, option: Option<Name> },
}

/// An option, motive, behavior or change of a role, with its index in its list.
#[derive(Clone, Debug, PartialEq)]
pub enum RoleItem {
    Option(usize, Name),
    Motive(usize, Name),
    Behavior(usize, Name),
    /// With the role that it changes to.
    Change(usize, Name),
}

impl CastFault {
    pub fn into_error(self) -> Error {
        Error::new(self.cause).at(self.location)
    }

    pub fn of_part(part: &Part, option: Option<&Name>, cause: impl Into<String>) -> Self {
        let location = FaultLocation::Part {
            actor: part.actor.clone(),
            role: part.role.clone(),
            option: option.cloned(),
        };
        Self { location, cause: cause.into() }
    }
}

impl fmt::Display for FaultLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cast => f.write_str("the cast"),
            Self::Role { role, item: None } => write!(f, "role {role}"),
            Self::Role { role, item: Some(RoleItem::Option(_, name)) } => {
                write!(f, "role {role}, option {name}")
            }
            Self::Role { role, item: Some(RoleItem::Motive(_, name)) } => {
                write!(f, "role {role}, motive {name}")
            }
            Self::Role { role, item: Some(RoleItem::Behavior(_, name)) } => {
                write!(f, "role {role}, behavior {name}")
            }
            Self::Role { role, item: Some(RoleItem::Change(_, name)) } => {
                write!(f, "role {role}, change to {name}")
            }
            Self::Part { actor, role, option: None } => write!(f, "{actor} as {role}"),
            Self::Part { actor, role, option: Some(option) } => {
                write!(f, "{actor} as {role}, option {option}")
            }
        }
    }
}

impl fmt::Display for CastFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.cause)
    }
}
