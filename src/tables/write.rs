//! The one CSV writer. A cell that a spreadsheet would run or change starts with an apostrophe,
//! which keeps it text.

use std::borrow::Cow;

use csv::{QuoteStyle, WriterBuilder};

/// Rows as CSV. All text is in quotes, since a spreadsheet may also split at semicolons and tabs.
pub fn write(rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> String {
    let mut writer = WriterBuilder::new()
        .flexible(true)
        .quote_style(QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    for row in rows {
        // Rows of any length are allowed, and memory takes whatever is written to it.
        let _ = writer.write_record(row.into_iter().map(|cell| escaped(cell.as_ref())));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn escaped(cell: &str) -> String {
    if needs_escape(cell) { format!("'{cell}") } else { cell.into() }
}

/// Takes off the apostrophe that [`write`] put on. A spreadsheet may have done so already.
pub(super) fn unescaped(cell: Cow<'_, str>) -> Cow<'_, str> {
    match cell.strip_prefix('\'') {
        Some(text) if needs_escape(text) => text.to_owned().into(),
        _ => cell,
    }
}

fn needs_escape(cell: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    /// A spreadsheet shows a longer number rounded, and saves what it shows.
    const LONGEST_NUMBER: usize = 11;
    let Some(first) = cell.chars().next() else { return false };
    if !first.is_alphabetic() {
        let is_plain = |number: f64| number.is_finite() && number.to_string() == cell;
        return cell.len() > LONGEST_NUMBER || !cell.parse().is_ok_and(is_plain);
    }
    let is_month = cell
        .get(..3)
        .is_some_and(|start| MONTHS.iter().any(|month| start.eq_ignore_ascii_case(month)));
    let is_date = is_month && cell.ends_with(|last: char| last.is_ascii_digit());
    is_date || cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false")
}
