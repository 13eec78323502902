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

/// Whether a goal comes with a built-in game. The window asks in every frame, so each game's file
/// is parsed only once.
pub fn is_built_in_goal(game: &str, goal: &crate::game::Name) -> bool {
    static GAMES: std::sync::LazyLock<[crate::game::Game; 2]> =
        std::sync::LazyLock::new(|| [rts::game(), stage::game()]);
    GAMES.iter().any(|it| it.name == game && it.goal(goal).is_some())
}
