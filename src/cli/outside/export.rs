use std::path::PathBuf;

use crate::{
    cli::{is_same_file, print},
    exchange::export::{Format, render},
    game::Error,
    project::files,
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
            (_, true) => return Err(Error::new("--shipping makes a library, so it goes only with --format json")),
            (Choice::Json, _) => Format::Json,
            (Choice::Script, _) => Format::Script,
            (Choice::Dot, _) => Format::Dot,
            (Choice::Svg, _) => Format::Svg,
        };
        let text = render(&files::load_library(&self.library)?, format);
        let Some(output) = &self.output else { return print(text) };
        if is_same_file(output, &self.library) && format != Format::Json {
            let cause = "this is the library itself, which the export would replace; choose another file";
            return Err(Error::new(cause).in_file(output.display()));
        }
        files::write_atomically(output, text)
    }
}
