//! The commands of the RTS sandbox and of microRTS's files.

mod demonstrate;
mod rehearse;
mod verify;

use std::{path::Path, sync::Arc};

use super::Answer;
use crate::{
    game::{Error, did_you_mean},
    project::files,
    sandbox::rts::{Entrant, Player, Script},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Re-simulate microRTS replays, and compare every state
    Verify(verify::Arguments),
    /// Score a library on many levels of any game, or in the RTS on every map against every opponent
    Rehearse(rehearse::Arguments),
    /// Record a built-in script's game as a trace
    Demonstrate(demonstrate::Arguments),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Verify(arguments) => arguments.run(),
            Self::Rehearse(arguments) => arguments.run(),
            Self::Demonstrate(arguments) => arguments.run(),
        }
    }
}

fn script_hint(name: &str) -> String {
    did_you_mean(name, Script::ALL.map(Script::name))
}

/// The built-in script of this name, or else the library at this path.
pub(super) fn entrant(name: &str) -> Result<Entrant, Error> {
    let player = match Script::named(name) {
        Some(script) => Player::Script(script),
        None if Path::new(name).exists() => {
            Player::Library(Arc::new(files::load_library(Path::new(name))?))
        }
        None => {
            let cause = format!(
                "there is no such library, and no built-in script of this name; {}",
                script_hint(name)
            );
            return Err(Error::new(cause).in_file(name));
        }
    };
    player.check().map_err(|error| error.in_file(name))?;
    Ok(Entrant { name: name.into(), player })
}
