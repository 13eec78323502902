//! A cast as it is written and stored. Conditions stay text here, so that a mistake in one spoils
//! nothing else.

mod casting;
mod catalogue;
mod cue;
mod formula;
mod production;
mod rename;
mod role;

pub use casting::{Casting, Part};
pub use catalogue::Catalogue;
pub use cue::{Cue, CueKind};
pub use formula::{Formula, GoalCall};
pub use production::CastWithLibrary;
pub use role::{Motive, Role, RoleBehavior, RoleChange, RoleOption};
