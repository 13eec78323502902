//! Playact's runtime: it plays, inside a game, the behaviors that were learned from demonstrations.
//!
//! Load a [`Library`], start an agent on a goal, and each tick give the [`Runtime`] a [`State`] and get actions.
//!
//! ```
//! use playact::{Action, Entity, Library, Runtime, State, Tick};
//!
//! let library = Library::from_json(&std::fs::read_to_string("examples/market/shop.library.json")?)?;
//! let mut runtime = Runtime::new(&library);
//! runtime.start("shop", "KeepShop()", ["keeper"])?;
//!
//! let keeper = Entity::new("keeper", "shopkeeper").at(6, 0);
//! let customer = Entity::new("c1", "customer").at(2, 3).with("name", "Ada");
//! let decision = runtime.tick(&Tick::new(0, State::new([keeper, customer])))?;
//!
//! let greeting = Action::new("keeper", "Greet").with("customer", "c1").with("words", "Good day, Ada!");
//! assert_eq!(decision.actions, [greeting]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Recorder`] writes the demonstrations that `playact learn` makes a library from. With
//! `default-features = false` this crate is only that: it has no window and no commands, and it touches no file,
//! clock or thread. The feature `c` adds a C interface, which `docs/reference/engines.md` describes.
//!
//! All that these pages show keeps working in later versions. That leaves out the wording of messages, the results of
//! a given seed, and the `schemars` traits that the feature `cli` adds to some types.

mod cast;
mod drama;
mod embed;
mod game;

mod library;
mod planner;
mod story;
mod trace;

#[cfg(feature = "cli")]
mod adapter;
#[cfg(feature = "c")]
mod c;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod editing;
#[cfg(feature = "cli")]
mod environment;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "ide")]
mod ide;
#[cfg(feature = "cli")]
mod index;
#[cfg(feature = "cli")]
mod learn;
#[cfg(feature = "cli")]
mod live;
#[cfg(feature = "cli")]
mod load;
#[cfg(feature = "ide")]
mod manual;
#[cfg(feature = "c")]
mod messages;
#[cfg(feature = "cli")]
mod microrts;
#[cfg(feature = "cli")]
mod pins;
#[cfg(feature = "cli")]
mod practice;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod sandbox;
#[cfg(feature = "cli")]
mod schema;
#[cfg(feature = "cli")]
mod scores;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod tables;
#[cfg(feature = "cli")]
mod wording;

pub use embed::*;
pub use game::{Action, Ended, Entity, Error, Name, Point, Record, State, Tick, Value};
pub use planner::{Decision, Fallback, Release, Status};

/// The way in for the binary, the tests and the benchmarks. No promise covers it.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($name:ident),*) => {
            $(pub mod $name { pub use crate::$name::*; })*
        };
    }

    expose!(cast, drama, game, library, planner, story, trace);
    #[cfg(feature = "c")]
    expose!(c, messages);
    #[cfg(feature = "cli")]
    expose!(check, cli, export, load, microrts, pins, project, sandbox, schema, server, tables);
    #[cfg(feature = "cli")]
    expose!(adapter, editing, environment, index, learn, live, practice, scores, wording);
    #[cfg(feature = "ide")]
    expose!(ide, manual);
}
