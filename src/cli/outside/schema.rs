use std::path::PathBuf;

use crate::{
    cli::print,
    game::Error,
    project::{FileKind, Output},
    schema,
    schema::SchemaEntry,
};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A format's name, such as game, or its tag [default: list them, or with -o write them all]
    format: Option<String>,
    /// The folder in which to write FORMAT.schema.json [default: standard output]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self) -> Result<(), Error> {
        let chosen = self.format.as_deref().map(find).transpose()?;
        match (chosen, self.output) {
            (Some(subject), None) => print(subject.text()),
            (None, None) => all().try_for_each(|subject| {
                print(format_args!("{:15}{}\n", subject.name, subject.about))
            }),
            (chosen, Some(folder)) => all()
                .filter(|subject| chosen.is_none_or(|chosen| chosen.name == subject.name))
                .try_for_each(|subject| {
                    Output::new(&folder.join(subject.file_name()), &FileKind::Schema, &[])?
                        .overwrite(subject.text())
                }),
        }
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static SchemaEntry> {
    #[cfg(feature = "ide")]
    let of_window = crate::ide::SCHEMAS;
    #[cfg(not(feature = "ide"))]
    let of_window: &[SchemaEntry] = &[];
    schema::FILES.iter().chain(of_window).chain(schema::LINES)
}

fn find(asked: &str) -> Result<&'static SchemaEntry, Error> {
    let is_tagged = |subject: &SchemaEntry| {
        let name = asked
            .strip_prefix("playact-")
            .and_then(|rest| rest.split_once('/'))
            .map(|(name, _)| name);
        name == Some(subject.name) && subject.text().contains(&format!("\"{asked}\""))
    };
    all().find(|subject| subject.name.eq_ignore_ascii_case(asked) || is_tagged(subject)).ok_or_else(
        || {
            let names: Vec<&str> = all().map(|subject| subject.name).collect();
            Error::new(format!(
                "there is no format \"{asked}\"; the formats are {}",
                names.join(", ")
            ))
        },
    )
}
