use std::fmt;

use serde::{Deserialize, Serialize};

use super::Formula;
use crate::game::{Name, json};

/// What starts a latent behavior or changes a role: `said`, `event`, `near`, `after`, `every`,
/// `finished`, or else `if`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Cue {
    /// Something like one of these is said to the character. With none, anything that no other cue
    /// matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said: Option<Vec<String>>,
    /// The character sees or hears an event of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Name>,
    /// Someone comes `within` a distance of this place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<Formula>,
    /// The character has had its role for this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Formula>,
    /// This much time has passed again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Formula>,
    /// The character brings the behavior of this name to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<Name>,
    /// For a range: how near is near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Formula>,
    /// For a range: the kind of entity that counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Name>,
    /// For a range: the one entity that counts, which may be `actor`. Otherwise it is anyone else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Formula>,
    /// What is said to others counts too.
    #[serde(skip_serializing_if = "json::is_default")]
    pub overhears: bool,
    /// By itself, the cue is that this comes to hold. Beside another kind, it must hold as well.
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub condition: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueKind {
    Said,
    Event,
    Range,
    After,
    Every,
    Finished,
    Condition,
}

impl CueKind {
    pub const ALL: [Self; 7] = [
        Self::Said,
        Self::Event,
        Self::Range,
        Self::After,
        Self::Every,
        Self::Finished,
        Self::Condition,
    ];
}

impl Cue {
    /// The kinds that it claims to be, of which a sound cue has one.
    pub fn kinds(&self) -> Vec<CueKind> {
        let given = [
            self.said.is_some(),
            self.event.is_some(),
            self.near.is_some(),
            self.after.is_some(),
            self.every.is_some(),
            self.finished.is_some(),
        ];
        let condition = self.condition.is_some() && !given.contains(&true);
        let given = given.into_iter().chain([condition]);
        CueKind::ALL
            .into_iter()
            .zip(given)
            .filter_map(|(kind, given)| given.then_some(kind))
            .collect()
    }
}

/// As a clause that follows "when".
impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { said: Some(phrases), .. } => match phrases.first() {
                Some(first) => write!(f, "told something like \"{first}\""),
                None => f.write_str("told anything else"),
            },
            Self { event: Some(event), .. } => write!(f, "{event} happens"),
            Self { near: Some(centre), .. } => {
                let anyone =
                    || self.kind.as_ref().map_or("anything".into(), |kind| format!("any {kind}"));
                let who = self.who.as_ref().map_or_else(anyone, Formula::to_string);
                write!(
                    f,
                    "{who} comes within {} of {centre}",
                    self.within.clone().unwrap_or_default()
                )
            }
            Self { after: Some(time), .. } => write!(f, "the role has lasted for {time}"),
            Self { every: Some(time), .. } => write!(f, "another {time} has passed"),
            Self { finished: Some(behavior), .. } => write!(f, "{behavior} is finished"),
            Self { condition: Some(condition), .. } => return write!(f, "{condition}"),
            _ => f.write_str("nothing happens"),
        }?;
        self.condition.iter().try_for_each(|condition| write!(f, ", if {condition}"))
    }
}
