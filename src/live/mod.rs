//! Games that are played against the clock: running, recording, rewinding and taking over.
//!
//! A [`LiveGame`] only steps, and asks a [`Pilot`] what its side does. A [`LiveSession`] holds the
//! two, and adds the clock, the recording, the breakpoints and the past. Those are therefore the
//! same code for every game.

mod breakpoint;
mod correction;
mod game;
mod history;
mod intent;
mod lead_up;
pub mod outside;
mod pilot;
mod rewind;
pub mod rts;
mod session;
pub mod stage;
mod take;

pub use breakpoint::Breakpoint;
pub use game::{Ending, LiveGame, Purpose, Remote, Setup, Start};
pub use history::{Alter, Input};
pub use intent::{Declared, is_over};
pub use pilot::Pilot;
pub use session::{LiveSession, SPEEDS};
pub use take::Take;
