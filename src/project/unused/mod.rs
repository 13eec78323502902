//! Carries what Playact does not use from one version of a file into the next.
//!
//! It is put into the text of the new version, in the part that stands for the one that held it. So
//! the layout of the new text stays, and so does the spelling of what is carried.

mod json;
mod map;

use std::{borrow::Cow, path::Path};

pub(super) use self::json::{fields, items};
use super::FileKind;

pub struct Carried<'a> {
    pub text: Cow<'a, str>,
    /// How many things belonged to a part that the new version does not have.
    pub dropped: usize,
}

/// Whether the text is a map, or one JSON document of ours. A trace holds its unused fields itself.
pub(super) fn applies_to(path: &Path, text: &str) -> bool {
    map::is_map(text)
        || matches!(FileKind::of(path, text), FileKind::Tagged(kind) if kind != "trace")
}

/// The `new` text with what is unused in the `old`. An old text that cannot be read has nothing to
/// carry.
pub fn carry<'a>(old: &str, new: &'a str) -> Carried<'a> {
    let carried = if map::is_map(new) { map::carry(old, new) } else { json::carry(old, new) };
    carried.unwrap_or(Carried { text: new.into(), dropped: 0 })
}
