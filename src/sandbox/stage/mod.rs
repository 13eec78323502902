//! A top-down stage for characters, whose scenes are data.
//!
//! A [`Scene`] lists rooms, doors, furniture, props and characters. A [`Stage`] plays one: it takes
//! nine actions and four keys, walks each actor into reach, and keeps what each character has seen
//! or heard. A character's view is an ordinary state, so the learner and the planner meet the stage
//! as they meet any outside game. Nothing is left to luck.

mod action;
mod approach;
mod direct;
mod edit;
mod effects;
mod engine;
mod ensemble;
mod event;
mod floor;
pub mod heist;
mod lenient;
mod lessons;
mod mind;
pub mod mystery;
mod orders;
mod perceive;
mod piece;
mod problems;
mod pursuits;
mod record;
mod scene;
mod script;
mod setup;
mod stakes;
mod talk;
mod thing;

pub use action::{GESTURES, is_key};
pub use direct::Destination;
pub use engine::{CharacterId, Stage, TICKS_PER_SECOND};
pub use ensemble::{Ensemble, Layer};
pub use event::{Event, EventKind};
pub use floor::{Area, Cell, LONGEST_SIDE};
pub use lessons::{Lesson, Lessons};
pub use mind::{Claim, News, Passion};
pub use piece::{Kind, Piece, Purpose};
pub use problems::Problem;
pub use pursuits::Pursuits;
pub use scene::Scene;
pub use script::{Line, REPEATS_SCRIPT};
pub use stakes::{CATCH_RADIUS, REACH_TO_WIN, SceneOutcome};
pub use talk::Words;

use crate::{game::Game, library::Library};

/// The game's name in traces and libraries.
pub const NAME: &str = "stage";

/// The game file, as it is embedded.
pub const GAME_FILE: &str = include_str!("../../../assets/games/stage.game.json");

/// The game's actions and goals.
pub fn game() -> Game {
    // A test checks that the embedded file parses.
    Game::from_json(GAME_FILE).unwrap_or_default()
}

/// The built-in library of this name, which a scene can name in place of a file.
pub fn built_in_library(name: &str) -> Option<Library> {
    (name == mystery::NAME).then(mystery::library)?.ok()
}
