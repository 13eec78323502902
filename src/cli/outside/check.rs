use std::path::PathBuf;

use crate::{
    check::{Checked, Severity, check},
    cli::print,
    game::{Error, count},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Any of Playact's files, or project folders. Each file is checked by itself and against the others
    #[arg(required = true, value_name = "FILE_OR_FOLDER")]
    files: Vec<PathBuf>,
    /// The game file that the others must fit, as if it were among them
    #[arg(long)]
    game: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let others = self.files.iter().filter(|file| Some(*file) != self.game.as_ref());
        let paths: Vec<&PathBuf> = self.game.iter().chain(others).collect();
        let Checked { findings, files } = check(&paths, &super::schema::all().collect::<Vec<_>>());
        findings.iter().try_for_each(|finding| print(format_args!("{finding}\n")))?;
        let found =
            |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let (errors, warnings) = (found(Severity::Error), found(Severity::Warning));
        let summary = format!(
            "{} and {} in {}",
            count(errors, "error"),
            count(warnings, "warning"),
            count(files, "file")
        );
        if errors == 0 { print(summary + "\n") } else { Err(Error::new(summary)) }
    }
}
