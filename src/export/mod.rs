//! A library in the forms in which it leaves Playact.

mod dot;
pub mod graph;
pub mod leverage;
mod markup;
mod outline;
mod svg;

pub(crate) use markup::escaped;

use std::path::Path;

use crate::{
    game::Error,
    library::{Library, script},
    project::{
        FileKind,
        files::{self, LIBRARY_ENDING},
        unused,
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The whole library, which runs with no other file beside it.
    #[default]
    Json,
    /// The same without the demonstrations, which decisions do not need.
    Shipping,
    Script,
    Dot,
    Svg,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Json, Self::Shipping, Self::Script, Self::Dot, Self::Svg];

    pub fn label(self) -> &'static str {
        match self {
            Self::Json => "Library (JSON)",
            Self::Shipping => "Library for shipping (JSON)",
            Self::Script => "Script (text)",
            Self::Dot => "Graph (DOT)",
            Self::Svg => "Picture (SVG)",
        }
    }

    pub fn kind(self) -> FileKind {
        match self {
            Self::Json | Self::Shipping => FileKind::tagged(Library::FORMAT.kind),
            Self::Script => FileKind::Script,
            Self::Dot => FileKind::Dot,
            Self::Svg => FileKind::Svg,
        }
    }

    /// With its dot. Each is different, so that one export does not replace another.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Json => LIBRARY_ENDING,
            Self::Shipping => ".shipping.json",
            Self::Script => ".txt",
            Self::Dot => ".dot",
            Self::Svg => ".svg",
        }
    }
}

pub fn render(library: &Library, format: Format) -> String {
    match format {
        Format::Json => library.to_json(),
        Format::Shipping => library.for_shipping().to_json(),
        Format::Script => script::file_text(library),
        Format::Dot => dot::render(library),
        Format::Svg => svg::render(library),
    }
}

/// As [`render`], for a library that has a file. A whole copy also has the fields of that file
/// which Playact does not use.
pub fn render_file(library: &Library, path: &Path, format: Format) -> Result<String, Error> {
    let rendered = render(library, format);
    let text =
        (format == Format::Json && path.is_file()).then(|| files::read_text(path)).transpose()?;
    Ok(unused::carry(&text.unwrap_or_default(), &rendered).text.into())
}
