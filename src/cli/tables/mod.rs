//! `import`, which takes a table or a replay, and `annotations`.

mod annotations;
mod import;

use std::path::{Path, PathBuf};

use super::Answer;
use crate::{
    game::{Error, Game},
    project::{
        files::{self, GAME_ENDING},
        folder,
    },
    sandbox::built_in_game,
    trace::Trace,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Turn one player's actions in a table or a microRTS replay into a trace
    Import(import::Arguments),
    /// Send a trace's annotations to a table, and take them back
    #[command(subcommand)]
    Annotations(annotations::Command),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Import(arguments) => arguments.run(),
            Self::Annotations(command) => command.run(),
        }
        .map(|()| Answer::Yes)
    }
}

/// The game in this file, or else the built-in one of this name.
fn named_game(game: &Path) -> Result<Game, Error> {
    let built_in = game.to_str().and_then(built_in_game).filter(|_| !game.is_file());
    built_in.map_or_else(|| files::load_game(game), Ok)
}

fn game_file_beside(trace: &Path, game: &str) -> PathBuf {
    trace.with_file_name(folder::file_name(game) + GAME_ENDING)
}

/// A trace's game: the one that is named, a built-in one, or the one in a file of its name beside
/// the trace.
pub(super) fn game_of(
    trace: &Trace,
    path: &Path,
    named: Option<&Path>,
) -> Result<Option<Game>, Error> {
    let beside = Some(game_file_beside(path, &trace.header.game)).filter(|file| file.is_file());
    match (named, built_in_game(&trace.header.game)) {
        (Some(game), _) => named_game(game).map(Some),
        (None, Some(game)) => Ok(Some(game)),
        (None, None) => beside.map(|file| files::load_game(&file)).transpose(),
    }
}
