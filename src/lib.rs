//! Playact's runtime.

mod embed;
mod game;
mod learn;
mod library;
mod planner;
mod trace;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod exchange;
#[cfg(feature = "ide")]
mod ide;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod sandbox;

pub use embed::{Actors, Annotated, Library, Recorder, Runtime};
pub use game::{Action, Ended, Entity, Error, Name, Point, Record, State, Tick, Value};
pub use planner::{Decision, Status};

/// The way in for the binary, the tests and the benchmarks. No promise covers it.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($name:ident),*) => {
            $(pub mod $name { pub use crate::$name::*; })*
        };
    }

    expose!(game, learn, library, planner, trace);
    #[cfg(feature = "cli")]
    expose!(cli, exchange, project, sandbox);
    #[cfg(feature = "ide")]
    expose!(ide);
}
