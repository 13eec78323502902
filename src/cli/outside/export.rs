use std::path::PathBuf;

use crate::{
    cli::{print, write},
    export::{Format, render_file},
    game::Error,
    project::{Output, files},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The library to export
    library: PathBuf,
    #[arg(long, value_enum, default_value = "json")]
    format: Choice,
    /// Leave out the demonstrations. The result is a smaller library that decides exactly as this one does
    #[arg(long)]
    shipping: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// A library that runs with no other file beside it
    Json,
    /// The behaviors as text
    Script,
    /// The hierarchy for Graphviz
    Dot,
    /// The hierarchy as a picture
    Svg,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let format = match (self.format, self.shipping) {
            (Choice::Json, true) => Format::Shipping,
            (_, true) => {
                return Err(Error::new(
                    "--shipping makes a library, so it goes only with --format json",
                ));
            }
            (Choice::Json, _) => Format::Json,
            (Choice::Script, _) => Format::Script,
            (Choice::Dot, _) => Format::Dot,
            (Choice::Svg, _) => Format::Svg,
        };
        let output = self
            .output
            .map(|path| Output::new(&path, &format.kind(), &[&self.library]))
            .transpose()?;
        let text = render_file(&files::load_library(&self.library)?, &self.library, format)?;
        match output {
            Some(output) => write(output, text),
            None => print(text),
        }
    }
}
