use std::{collections::BTreeSet, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::{Error, stable_hash};

/// Names a case, a behavior or a step. It is made from what the thing is, so learning again gives
/// the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

impl Id {
    pub fn of(identity: impl fmt::Display) -> Self {
        let hash = stable_hash(&identity.to_string());
        Self((hash ^ hash >> 48) & 0xffff_ffff_ffff)
    }

    /// A new id for something that the author wrote. It is added to `taken`.
    pub fn fresh(taken: &mut BTreeSet<Self>) -> Self {
        let mut candidates =
            (taken.len()..).map(|number| Self::of(format_args!("written {number}")));
        candidates.find(|id| taken.insert(*id)).unwrap_or_default()
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |_| Error::new(format!("\"{text}\" is not an id, which is hexadecimal"));
        u64::from_str_radix(text, 16).map(Self).map_err(refuse)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
