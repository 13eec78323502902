//! Traces and annotations as tables, in the forms in which people type them and spreadsheets save
//! them.
//!
//! `rows` cuts text into cells, `workbook` gives a spreadsheet's file as such text, and `sheet`
//! finds the header among them. `action_rows` reads each row as it is written, with no game in
//! mind. `import` then takes one player's rows, fits their `calls` to a game (`fit`) or works a
//! game out from them (`missing`, `infer`), and makes the trace. `annotations` exports a trace's
//! goals and imports them again.

mod action_rows;
mod annotations;
mod calls;
mod choices;
mod fit;
mod headings;
mod hierarchy;
mod import;
mod infer;
mod layout;
mod missing;
mod moments;
mod names;
mod numbers;
mod observations;
mod rows;
mod sheet;
mod times;
mod typed;
mod workbook;
mod workbook_size;
mod write;

use std::path::Path;

pub use action_rows::{Player, Table};
pub use annotations::Annotations;
pub use choices::{Choices, Players};
pub use import::Imported;
pub use missing::Overlap;
pub use numbers::Decimal;
pub use sheet::Preview;
pub use write::write;

use crate::{
    game::Error,
    project::{FileKind, Output, files},
};

/// What "-" means in a column of goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dash {
    /// The same goals as in that player's row above
    #[value(alias = "continues")]
    Continue,
    /// No goal
    None,
}

impl Dash {
    fn unsaid(line: usize) -> Error {
        let cause = "\"-\" could continue the goal above or mean no goal; say which with --dash continue or --dash none";
        on_line(line, cause)
    }
}

const ENDINGS: [&str; 4] = ["csv", "tsv", "tab", "txt"];
const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Whether a file is named as a table or a workbook is.
pub fn is_named_as_table(path: &Path) -> bool {
    ends_in(path, &ENDINGS) || is_named_as_workbook(path)
}

pub fn is_named_as_workbook(path: &Path) -> bool {
    ends_in(path, &WORKBOOKS) || ends_in(path, &["numbers"])
}

/// The file for a table of annotations. No spreadsheet would open CSV that is named as a workbook.
pub fn annotations_output(path: &Path, inputs: &[&Path]) -> Result<Output, Error> {
    if is_named_as_workbook(path) {
        let cause =
            "annotations are written as CSV, which any spreadsheet opens; end the name in .csv";
        return Err(Error::new(cause).in_file(path.display()));
    }
    Output::new(path, &FileKind::Annotations, inputs)
}

/// Whether a file is a table, by its name or else by a header near its start.
pub fn is_table(path: &Path, bytes: &[u8]) -> bool {
    let start = || String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]).replace('\0', "");
    let has_header =
        |text: &str| !text.trim_start().starts_with('{') && sheet::Sheet::find(text).is_ok();
    is_named_as_table(path) || (!ends_in(path, &["xml", "json", "zip"]) && has_header(&start()))
}

/// The text of a table's file.
pub fn text_of(path: &Path, bytes: Vec<u8>) -> Result<String, Error> {
    let text = if ends_in(path, &WORKBOOKS) {
        workbook::text(&bytes)
    } else if bytes.starts_with(b"PK\x03\x04") {
        Err(Error::new(
            "this is no text; in the spreadsheet, save it as .xlsx, .ods or CSV, and import that",
        ))
    } else {
        files::decode(bytes)
    };
    text.map_err(|error| error.in_file(path.display()))
}

fn on_line(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::new(cause).at(format!("line {line}"))
}

fn unread_columns(headings: impl IntoIterator<Item = impl std::fmt::Display>) -> Option<Error> {
    let unread = listed(headings);
    (!unread.is_empty()).then(|| Error::new(format!("these columns are not read: {unread}")))
}

/// A cell as a message quotes it.
fn quote(cell: &str) -> String {
    const LONGEST: usize = 60;
    let start: String =
        cell.chars().take(LONGEST).map(|it| if it.is_control() { ' ' } else { it }).collect();
    format!("\"{start}{}\"", if cell.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The first few of a list, for a message.
fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(8).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
