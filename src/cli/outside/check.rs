use std::path::PathBuf;

use crate::{
    cli::print,
    exchange::check::{Severity, check},
    game::Error,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Game files, traces and libraries. Each is checked by itself and against the others
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The game file that the others must fit, as if it were among them
    #[arg(long)]
    game: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let others = self.files.iter().filter(|file| Some(*file) != self.game.as_ref());
        let paths: Vec<&PathBuf> = self.game.iter().chain(others).collect();
        let findings = check(&paths);
        findings.iter().try_for_each(|finding| print(format_args!("{finding}\n")))?;
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        let summary =
            format!("{} and {} in {}", some(errors, "error"), some(warnings, "warning"), some(paths.len(), "file"));
        if errors == 0 { print(summary + "\n") } else { Err(Error::new(summary)) }
    }
}

fn some(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
