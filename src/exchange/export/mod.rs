//! A library in the forms in which it leaves Playact.

mod dot;
pub mod graph;
mod markup;
mod outline;
mod svg;

pub(super) use markup::escaped;

use crate::{
    library::{Library, script},
    project::files::LIBRARY_ENDING,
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
        Format::Script => script::text(library),
        Format::Dot => dot::render(library),
        Format::Svg => svg::render(library),
    }
}
