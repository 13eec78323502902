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

pub use compiled::{Fault, Item, Place, faults};
pub use script::{
    Behavior, Casting, Catalogue, Change, Cue, CueKind, Errand, Formula, Motive, Part, Production,
    Role, RoleOption,
};
pub use speech::Lexicon;
pub use troupe::{Beat, Choice, Gauge, Happening, Layer, Outcome, Portrait, Standing, Troupe};
