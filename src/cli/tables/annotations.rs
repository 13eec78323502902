use std::path::{Path, PathBuf};

use super::game_of;
use crate::{
    cli::{is_same_file, print, tell, tell_kept, write},
    game::{Error, count},
    project::{FileKind, Output, files, traces::MemoryBudget},
    tables,
    tables::{Annotations, Dash},
    trace::LoadedTrace,
};

/// For the trace's changing numbers, of which a table shows none.
const MEMORY: usize = 64 << 20;

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    /// Write a trace's actions and their goals as CSV
    Export {
        trace: PathBuf,
        /// The table to write [default: standard output]
        #[arg(short, long, value_name = "TABLE")]
        output: Option<PathBuf>,
    },
    /// Give a trace the goals of a table that was exported from it
    Import(Import),
}

#[derive(clap::Args)]
pub(in crate::cli) struct Import {
    trace: PathBuf,
    table: PathBuf,
    /// The game that new goals must fit [default: the built-in one, or the game file beside the trace]
    #[arg(long)]
    game: Option<PathBuf>,
    /// What "-" means among the goals
    #[arg(long, value_enum, ignore_case = true)]
    dash: Option<Dash>,
    /// The trace to write [default: the one that is read]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command {
    pub(super) fn run(self) -> Result<(), Error> {
        match self {
            Self::Export { trace, output: None } => print(table_of(&trace)?),
            Self::Export { trace, output: Some(output) } => {
                let output = tables::annotations_output(&output, &[&trace])?;
                write(output, table_of(&trace)?)
            }
            Self::Import(import) => import.run(),
        }
    }
}

fn table_of(trace: &Path) -> Result<String, Error> {
    let LoadedTrace { trace, cut, .. } =
        MemoryBudget::for_reading(&[trace]).with_memory(MEMORY).load(trace, false)?;
    if let Some(cut) = &cut {
        tell(format_args!("warning: {cut}"));
    }
    Ok(Annotations::export(&trace))
}

impl Import {
    fn run(self) -> Result<(), Error> {
        let path = self.output.as_ref().unwrap_or(&self.trace);
        let output = Output::new(path, &FileKind::tagged("trace"), &[&self.table])?;
        let LoadedTrace { mut trace, cut, .. } = MemoryBudget::for_editing(&[&self.trace])
            .with_memory(MEMORY)
            .load(&self.trace, false)?;
        if let Some(cut) = &cut {
            tell(format_args!("warning: {cut}"));
        }
        let game = game_of(&trace, &self.trace, self.game.as_deref())?;
        if let Some(game) = game.as_ref().filter(|game| game.name != trace.header.game) {
            let cause =
                format!("this is a trace of {}, and the game is {}", trace.header.game, game.name);
            return Err(Error::new(cause).in_file(self.trace.display()));
        }
        let text = tables::text_of(&self.table, files::read_bytes(&self.table)?)?;
        let in_table = |error: Error| error.in_file(self.table.display());
        let table = Annotations::read(&text).map_err(in_table)?;
        let mut revision = table.revision(&trace, game.as_ref(), self.dash).map_err(in_table)?;
        let undone = table.undone(&trace, &revision);
        for warning in table.warning.iter().chain(&undone).cloned() {
            tell(format_args!("warning: {}", in_table(warning)));
        }
        let changed = revision.annotated();
        revision.swap_with(&mut trace);
        let is_in_place = is_same_file(path, &self.trace);
        if changed > 0 || !is_in_place {
            tell_kept(
                output.write_trace(&trace, !is_in_place || !undone.is_empty() || cut.is_some())?,
            );
        }
        if changed > 0 && game.is_none() {
            tell(format_args!(
                "warning: the goals were not checked; give the game file of {} with --game",
                trace.header.game
            ));
        }
        print(format_args!(
            "{}: the goals of {} changed\n",
            path.display(),
            count(changed, "action")
        ))
    }
}
