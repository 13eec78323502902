use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::channel::Channel;
use crate::{
    cli::tell,
    exchange::protocol::{Recording, converse},
    game::Error,
    project::files,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The game file to check each entry against. Without it, the game must send a trace's header first
    #[arg(long)]
    game: Option<PathBuf>,
    #[command(flatten)]
    channel: Channel,
    /// The trace to write. Further traces, and all those over TCP, get a number after the name
    #[arg(short, long, value_name = "TRACE")]
    output: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let game = self.game.as_deref().map(files::load_game).transpose()?;
        if self.channel.stdio && self.output.exists() {
            let cause = "it exists already, and a recording replaces nothing; choose another name";
            return Err(Error::new(cause).in_file(self.output.display()));
        }
        if let Some(folder) = self.output.parent() {
            fs::create_dir_all(folder).map_err(|error| files::io_error(folder, "make", &error))?;
        }
        self.channel.open(|input, output| {
            let mut recording = Recording::new(game.clone(), || self.create());
            // Also told here, since a game that only pipes its entries in reads no answers.
            let warn = |error: &Error| tell(format_args!("warning: a line was not recorded: {error}"));
            converse(input, output, |line| recording.answer(line).inspect_err(warn))
        })
    }

    /// The first free name. The file system settles it between connections that ask at once.
    fn create(&self) -> Result<(PathBuf, File), Error> {
        let mut number = 1;
        loop {
            let plain = self.channel.stdio && number == 1;
            let path = if plain { self.output.clone() } else { numbered(&self.output, number) };
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(files::io_error(&path, "write", &error)),
                Ok(file) => {
                    tell(format_args!("recording to {}", path.display()));
                    return Ok((path, file));
                }
            }
        }
    }
}

/// `walk.trace.jsonl` becomes `walk-2.trace.jsonl`.
fn numbered(path: &Path, number: u64) -> PathBuf {
    let (name, stem) = (path.file_name().unwrap_or_default().to_string_lossy(), files::stem(path));
    path.with_file_name(format!("{stem}-{number}{}", name.strip_prefix(&stem).unwrap_or_default()))
}
