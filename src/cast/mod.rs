//! Roles decide which goal each character pursues, and when. The model is ScriptEase's (Cutumisu
//! and others, 2007).
//!
//! `script` is what the author writes. `compiled` checks and compiles it once for all characters,
//! leaving out whatever is at fault. `troupe` runs it, and `speech` tells which example phrase
//! something said is like.

mod compiled;
mod script;
mod speech;
mod troupe;

pub use compiled::{CastFault, FaultLocation, RoleItem, faults};
pub use script::{
    CastWithLibrary, Casting, Catalogue, Cue, CueKind, Formula, GoalCall, Motive, Part, Role,
    RoleBehavior, RoleChange, RoleOption,
};
pub use speech::Lexicon;
pub use troupe::{
    Beat, BehaviorChoice, BehaviorStatus, CharacterSnapshot, Happening, MotiveLevel, Outcome,
    StackEntry, Troupe,
};
