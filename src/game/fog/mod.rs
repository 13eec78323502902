//! Fog: what a side makes of a game that shows it only what is in sight.
//!
//! [`Sight`] says which places are in view. [`LastSeen`] keeps the things that have gone out of
//! view, and [`SearchMap`] says where to look for those that were never in it. [`Memory`] puts the
//! three together for a game whose file declares [`Fog`]. What it knows becomes ordinary entities
//! and attributes, so the learner and the planner need nothing new to use it.

mod last_seen;
mod memory;
mod search;
mod sight;

use serde::{Deserialize, Serialize};

pub use last_seen::{LastSeen, Located};
pub use memory::{Memory, annotate, is_annotated};
pub use search::{Leads, SearchMap};
pub use sight::{Eye, Sight};

use super::{Expr, json};

/// How a side sees, in a game whose states hold only what is in sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Fog {
    /// How far the entity `it` sees for the side. It is null for an entity that does not.
    pub sight: Expr,
    /// Nothing is seen through a blocked cell.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub walls_hide: bool,
    /// A condition on `it`: the entity cannot be walked through, so a search must go round it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solid: Option<Expr>,
    /// How long after it was last seen an entity is remembered, even though its place is seen to be empty.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub linger: f64,
}
