//! Tells what kind of file something is: by its contents, and where those do not say, by its name.

use std::{fmt, path::Path};

use super::folder::has_ending;
use crate::library::script;

/// The heading of the column that ties a table of annotations to its trace.
pub const ANNOTATIONS_KEY: &str = "Playact key";

/// The kind of a file, which decides whether another may replace it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// JSON or JSON Lines with a format tag. It holds the tag's kind, as `game` of
    /// `playact-game/1`.
    Tagged(String),
    Script,
    Annotations,
    Schema,
    Svg,
    Dot,
    Png,
    Arff,
    /// The text of the leverage experiment's results.
    Report,
    Other,
}

/// The formats whose files are named `NAME.KIND.json`.
const NAMED: [&str; 11] = [
    "game", "library", "pin", "scores", "scene", "lessons", "cast", "pattern", "story", "drama",
    "policy",
];

impl FileKind {
    pub fn tagged(kind: &str) -> Self {
        Self::Tagged(kind.into())
    }

    /// The start of the text is enough. A damaged file is known by its name.
    pub fn of(path: &Path, text: &str) -> Self {
        Self::of_text(text.trim_start()).unwrap_or_else(|| Self::of_name(path))
    }

    fn of_text(text: &str) -> Option<Self> {
        if text.starts_with('{') {
            let is_schema = || {
                text_fields(text, "title").next().is_some_and(|title| title.starts_with("Playact "))
            };
            let kind = text_fields(text, "format")
                .find_map(|tag| tag.strip_prefix("playact-")?.split_once('/'));
            return kind
                .map(|(kind, _)| Self::tagged(kind))
                .or_else(|| is_schema().then_some(Self::Schema));
        }
        let has_line = |start: &str| text.lines().any(|line| line.trim_start().starts_with(start));
        let first_statement =
            text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        Some(if text.starts_with('<') {
            if text.contains("<svg") { Self::Svg } else { Self::Other }
        } else if text.starts_with("digraph") {
            Self::Dot
        } else if script::game_of(text).is_some()
            || first_statement.is_some_and(|it| it.starts_with("behavior ") && it.contains('('))
        {
            Self::Script
        } else if has_line("@relation") {
            Self::Arff
        } else if text.contains(ANNOTATIONS_KEY) {
            Self::Annotations
        } else {
            return None;
        })
    }

    pub fn of_name(path: &Path) -> Self {
        match NAMED.iter().find(|kind| has_ending(path, &format!(".{kind}.json"))) {
            Some(kind) => Self::tagged(kind),
            None if has_ending(path, super::files::TRACE_ENDING) => Self::tagged("trace"),
            None if has_ending(path, ".script") => Self::Script,
            None if has_ending(path, ".png") => Self::Png,
            None if has_ending(path, "report.txt") => Self::Report,
            None => Self::Other,
        }
    }
}

/// The values of the text fields of this name, in JSON that may be damaged or cut short.
fn text_fields<'a>(json: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    json.match_indices(name).filter_map(|(at, name)| {
        let value = json[at + name.len()..].strip_prefix('"')?.trim_start().strip_prefix(':')?;
        value.trim_start().strip_prefix('"')?.split('"').next()
    })
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tagged(kind) => return write!(f, "a Playact {kind}"),
            Self::Script => "a script",
            Self::Annotations => "a table of annotations",
            Self::Schema => "one of Playact's schemas",
            Self::Svg => "an SVG picture",
            Self::Dot => "a Graphviz graph",
            Self::Png => "a PNG picture",
            Self::Report => "a report",
            Self::Arff => "an ARFF file",
            Self::Other => "a file of another kind",
        })
    }
}
