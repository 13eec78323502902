//! The commands through which other programs meet Playact.

mod channel;
mod serve;

use super::Answer;
use crate::game::Error;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play an outside game with a library, over the line protocol
    Serve(serve::Arguments),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Serve(arguments) => arguments.run(),
        }
        .map(|()| Answer::Yes)
    }
}
