//! Rows that a person typed, and that no program writing CSV would have.

use std::borrow::Cow;

use csv::StringRecord;

use crate::game::{CallSyntax, limits::TABLE_COLUMNS};

/// Whether the CSV reader's `cells` are the right reading of the row with which `text` starts.
pub fn is_plain_csv(mut text: &str, cells: &StringRecord, separator: char) -> bool {
    cells.iter().all(|cell| {
        let rest = match text.strip_prefix('"') {
            Some(inside) => inside
                .strip_prefix(&cell.replace('"', "\"\""))
                .and_then(|rest| rest.strip_prefix('"')),
            None if cell.trim_start().starts_with('"')
                || (separator != '\t' && opens_call(cell)) =>
            {
                None
            }
            None => text.strip_prefix(cell),
        };
        rest.map(|rest| text = rest.get(1..).unwrap_or_default()).is_some()
    })
}

/// Whether it is such as `Give(cup`.
fn opens_call(cell: &str) -> bool {
    let name = cell.split_once(['(', '[']).map(|(name, _)| name.trim_end());
    name.is_some_and(|name| !name.ends_with(|last: char| last.is_ascii_punctuation()))
        && CallSyntax::Typed.is_unclosed(cell)
}

/// The cells of the row with which `text` starts, and its length.
pub fn cells(text: &str, separator: char) -> (Vec<Cow<'_, str>>, usize) {
    // After a bracket that its line does not close, brackets count for nothing, so no line is
    // searched twice.
    let (mut cells, mut rest, mut minds_brackets) = (Vec::new(), text, separator != '\t');
    let ends = [separator, '\r', '\n'];
    loop {
        rest = rest.trim_start_matches(' ');
        let mut end = rest.find(ends).unwrap_or(rest.len());
        if let Some((inside, after)) =
            quoted(rest).filter(|(_, after)| after.is_empty() || after.starts_with(ends))
        {
            cells.push(inside.replace("\"\"", "\"").into());
            end = rest.len() - after.len();
        } else {
            if minds_brackets && opens_call(&rest[..end]) {
                let mut scan = CallSyntax::Typed.scan(rest);
                let stop = scan.find(|it| {
                    ends.contains(&it.letter) && (it.is_outside || it.letter != separator)
                });
                minds_brackets = !scan.is_open();
                end =
                    if minds_brackets { stop.map_or(rest.len(), |stop| stop.offset) } else { end };
            }
            cells.push(rest[..end].into());
        }
        match rest[end..].strip_prefix(separator).filter(|_| cells.len() <= TABLE_COLUMNS.max) {
            Some(more) => rest = more,
            None => return (cells, text.len() - rest.len() + end),
        }
    }
}

/// What stands in the quotes with which `text` starts, and what follows them and any spaces.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('"')?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    Some((&inside[..end], inside[end + 1..].trim_start_matches(' ')))
}
