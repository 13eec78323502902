//! The commands. Results go to standard output, and everything else to standard error.

mod cast;
mod drama;
mod outside;
mod pins;
mod practice;
mod progress;
mod rts;
mod stage;
mod story;
mod tables;
mod teach;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{game::Error, project::Output, trace::Trace};

/// Author game behavior by showing it. Without a command, opens the IDE.
#[derive(Parser)]
#[command(name = "playact", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The project folder or the file to open [default: the last one, or the sample]
    folder: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Teach(teach::Command),
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Rts(rts::Command),
    /// Improve a library by playing many games, and keep it in character
    Practice(practice::Arguments),
    #[command(flatten)]
    Outside(outside::Command),
    #[command(flatten)]
    Pins(pins::Command),
    /// Record the scripted demonstrations of the stage
    #[command(subcommand)]
    Stage(stage::Command),
    /// Run characters in their roles
    #[command(subcommand)]
    Cast(cast::Command),
    /// Plan, mediate, check and tell stories
    #[command(subcommand)]
    Story(story::Command),
    /// Run a drama manager, and measure what it saves
    #[command(subcommand)]
    Drama(drama::Command),
}

/// How a command ends when its input was valid. Bad input is an [`Error`], and exit code 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Yes = 0,
    No = 1,
    /// A search hit its limit.
    GaveUp = 3,
}

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let answer = match arguments.command {
        Some(Command::Teach(command)) => command.run(),
        Some(Command::Tables(command)) => command.run(),
        Some(Command::Rts(command)) => command.run(),
        Some(Command::Practice(arguments)) => arguments.run(),
        Some(Command::Outside(command)) => command.run(),
        Some(Command::Pins(command)) => command.run(),
        Some(Command::Stage(command)) => command.run(),
        Some(Command::Cast(command)) => command.run(),
        Some(Command::Story(command)) => command.run(),
        Some(Command::Drama(command)) => command.run(),
        None => open(arguments.folder),
    };
    ExitCode::from(answer.map_or_else(
        |error| {
            tell(format_args!("error: {error}"));
            2
        },
        |answer| answer as u8,
    ))
}

#[cfg(feature = "ide")]
fn open(folder: Option<PathBuf>) -> Result<Answer, Error> {
    crate::ide::run(folder).map(|()| Answer::Yes)
}

#[cfg(not(feature = "ide"))]
fn open(_: Option<PathBuf>) -> Result<Answer, Error> {
    Err(Error::new("this build has no window; playact --help lists its commands"))
}

/// Writes a result. A reader that has seen enough, as `head` has, is no error.
fn print(text: impl std::fmt::Display) -> Result<(), Error> {
    match write!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error, which has nowhere to report its own failure.
fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Fails if there are errors. It prints all but the last, which it returns.
fn refuse(errors: impl Iterator<Item = Error>) -> Result<(), Error> {
    let mut errors: Vec<Error> = errors.collect();
    let last = errors.pop();
    for error in &errors {
        tell(format_args!("error: {error}"));
    }
    last.map_or(Ok(()), Err)
}

/// Writes a file, and says where its old contents were kept.
fn write(output: Output, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    output.write(contents).map(tell_kept)
}

fn write_trace(output: Output, trace: &Trace) -> Result<(), Error> {
    output.write_trace(trace, true).map(tell_kept)
}

fn tell_kept(backups: impl IntoIterator<Item = PathBuf>) {
    for backup in backups {
        let file = backup.with_extension("");
        tell(format_args!(
            "note: {} is replaced, and what it held is kept as {}",
            file.display(),
            backup.display()
        ));
    }
}

/// Whether two paths lead to one file that exists.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// So many threads, or one for each core.
fn pool(threads: Option<u16>) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))
}
