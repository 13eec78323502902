//! The commands through which other programs meet Playact.

mod channel;
mod export;
mod serve;

use super::Answer;
use crate::game::Error;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a library as JSON, a script, a Graphviz graph or a picture
    Export(export::Arguments),
    /// Play an outside game with a library, over the line protocol
    Serve(serve::Arguments),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Export(arguments) => arguments.run(),
            Self::Serve(arguments) => arguments.run(),
        }
        .map(|()| Answer::Yes)
    }
}
