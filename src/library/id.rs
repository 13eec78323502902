use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::game::stable_hash;

/// Names a case, a behavior or a step. It is made from what the thing is, so learning again gives the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

impl Id {
    pub fn of(identity: impl fmt::Display) -> Self {
        let hash = stable_hash(&identity.to_string());
        Self((hash ^ hash >> 48) & 0xffff_ffff_ffff)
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
        let text = String::deserialize(deserializer)?;
        let refuse = |_| de::Error::custom(format!("\"{text}\" is not an id, which is hexadecimal"));
        u64::from_str_radix(&text, 16).map(Self).map_err(refuse)
    }
}
