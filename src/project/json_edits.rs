//! Replaces values in a JSON text. The rest of it, with its layout and unused fields, stays as it
//! is.

use serde_json::value::RawValue;

use super::unused::{fields, items};
use crate::game::json;

/// No format has anything to rename deeper than this.
const MAX_DEPTH: usize = 12;

/// Given the fields that lead to a value, and its JSON, returns the JSON to replace it with.
type Replace<'a> = &'a dyn Fn(&[&str], &str) -> Option<String>;

/// `None` if nothing is replaced, or the text is not JSON.
pub fn with_values(text: &str, replace: Replace<'_>) -> Option<String> {
    let mut found = Vec::new();
    visit(serde_json::from_str(text).ok()?, &[], 0, replace, &mut found);
    found.sort_by_key(|(old, _)| old.as_ptr());
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (old, new) in &found {
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        result.extend([&text[copied..start], new]);
        copied = start + old.len();
    }
    (!found.is_empty()).then(|| result + &text[copied..])
}

/// As [`with_values`], for strings alone.
pub fn with_strings(
    text: &str,
    replace: impl Fn(&[&str], &str) -> Option<String>,
) -> Option<String> {
    with_values(text, &|keys, value| {
        replace(keys, &serde_json::from_str::<String>(value).ok()?).map(|new| json::line(&new))
    })
}

fn visit<'a>(
    value: &'a RawValue,
    keys: &[&str],
    level: usize,
    replace: Replace<'_>,
    found: &mut Vec<(&'a str, String)>,
) {
    if let Some(new) = replace(keys, value.get()) {
        return found.push((value.get(), new));
    }
    // A pin's moments are recorded states, which are large and name nothing that is renamed.
    if level >= MAX_DEPTH || keys == ["moments"] {
        return;
    }
    for (key, field) in fields(value).unwrap_or_default() {
        visit(field, &[keys, &[&key]].concat(), level + 1, replace, found);
    }
    for item in items(value).into_iter().flatten() {
        visit(item, keys, level + 1, replace, found);
    }
}
