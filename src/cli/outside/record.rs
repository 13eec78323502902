use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::channel::Channel;
use crate::{
    cli::tell,
    game::{DistinctErrors, Error},
    project,
    project::files,
    server::{RecordingSession, answer_every_line},
    trace::Header,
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
            let (mut recording, mut refusals) = (
                RecordingSession::new(game.clone(), |it| self.create(it)),
                DistinctErrors::default(),
            );
            let mut number = 0;
            answer_every_line(input, output, |line| {
                number += 1;
                // Also told here, since a game that only pipes its entries in reads no answers.
                recording.answer(line).inspect_err(|error| {
                    if refusals.add(error) {
                        tell(format_args!("warning: line {number} was not recorded: {error}"));
                    }
                })
            })?;
            if self.channel.stdio || recording.is_begun() { recording.finish() } else { Ok(()) }
        })
    }

    /// Under the first free name. The file system settles it between connections that ask at once.
    fn create(&self, header: &Header) -> Result<project::Recording, Error> {
        let mut number = 1;
        loop {
            let plain = self.channel.stdio && number == 1;
            let path = if plain { self.output.clone() } else { numbered(&self.output, number) };
            match project::Recording::create(&path, header) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(files::io_error(&path, "write", &error)),
                Ok(file) => {
                    tell(format_args!("recording to {}", path.display()));
                    return Ok(file);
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
