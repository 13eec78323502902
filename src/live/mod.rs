//! Games that are played against the clock: running, recording, rewinding and taking over.
//!
//! A [`LiveGame`] only steps, and asks a [`Controller`] what its side does. A [`LiveSession`] holds
//! the two, and adds the clock, the recording, the breakpoints and the past. Those are therefore
//! the same code for every game.

mod author_goals;
mod breakpoint;
mod comparison;
mod controller;
mod correction;
mod game;
mod history;
mod lead_up;
pub mod outside;
mod remote;
mod retake;
mod rewind;
pub mod rts;
mod session;
pub mod stage;
mod take;

pub use author_goals::{DeclaredGoal, is_over};
pub use breakpoint::{Breakpoint, PauseReason};
pub use comparison::{Comparison, Difference};
pub use controller::Controller;
pub use game::{GameEnding, LiveGame, PlayMode, Remote, RemoteMode, Setup, StartedGame};
pub use history::{GameChange, SessionInput};
pub use session::{LiveSession, SPEEDS};
pub use take::Take;
