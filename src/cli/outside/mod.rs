//! The commands through which other programs meet Playact.

mod channel;
mod check;
mod export;
mod record;
mod schema;
mod serve;

use super::Answer;
use crate::game::Error;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a library as JSON, a script, a Graphviz graph or a picture
    Export(export::Arguments),
    /// Name everything that is wrong with some files, or with a whole project
    Check(check::Arguments),
    /// Print the JSON Schema of a file format or protocol, or list them
    Schema(schema::Arguments),
    /// Write a trace of what an outside game sends over the line protocol
    Record(record::Arguments),
    /// Play an outside game with a library, over the line protocol
    Serve(serve::Arguments),
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        match self {
            Self::Export(arguments) => arguments.run(),
            Self::Check(arguments) => arguments.run(),
            Self::Schema(arguments) => arguments.run(),
            Self::Record(arguments) => arguments.run(),
            Self::Serve(arguments) => arguments.run(),
        }
        .map(|()| Answer::Yes)
    }
}
