//! The built-in games. Each describes itself to the learner and the planner as an outside game
//! would.

pub mod casting;
pub mod drama;
pub mod rts;
pub mod stage;
pub mod story;

use crate::game::Game;

/// The definition of the built-in game of this name.
pub fn built_in_game(name: &str) -> Option<Game> {
    match name {
        rts::NAME => Some(rts::game()),
        stage::NAME => Some(stage::game()),
        _ => None,
    }
}
