//! A small real-time strategy game with the rules of microRTS.
//!
//! There are three levels. The [`Engine`] changes a [`World`] by [`Primitive`] actions, one cell or
//! one blow at a time. An [`Executor`] turns one side's [`Order`]s into those. A [`Seat`] gets
//! orders from a [`Player`], who sees the world through an [`Observer`]. A [`Match`] is an engine
//! and two seats; a seat can also face the real microRTS. Under [`Fog`], a seat
//! shows its player and its executor only the world that its [`SideMemory`] knows.

mod engine;
mod executor;
mod fog;
mod grid;
mod observer;
mod order;
mod path;
mod play;
mod primitive;
mod recorder;
mod rehearsal;
mod script;
mod seat;
mod table;
mod world;

pub use engine::Engine;
pub use executor::Executor;
pub use fog::{Fog, SideMemory};
pub use grid::{Cell, Direction, Ground};
pub use observer::Observer;
pub use order::Order;
pub use path::{Crowd, Pathfinder, Route};
pub use play::{Map, Match, MatchResult, demonstrate};
pub use primitive::{Pending, Primitive};
pub use recorder::Recorder;
pub use rehearsal::{Comparison, Entrant, Finish, Played, Rehearsal, Results, Score};
pub use script::Script;
pub use seat::{AGENT, Guide, Player, Seat, own_units, planner_seed};
pub use table::{ClashRule, UnitKind, UnitTable, UnitType};
pub use world::{Side, Unit, UnitId, World};

use crate::game::Game;

/// The game's name in traces and libraries.
pub const NAME: &str = "rts";

/// The game file, as it is embedded.
pub const GAME_FILE: &str = include_str!("../../../assets/games/rts.game.json");

/// The game's actions and goals.
pub fn game() -> Game {
    // A test checks that the embedded file parses.
    Game::from_json(GAME_FILE).unwrap_or_default()
}
