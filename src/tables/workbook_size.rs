//! Refuses a small workbook that would take gigabytes to open.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use super::workbook::damaged;
use crate::game::{Error, limits};

/// What is no zip archive is left to the workbook's reader.
pub fn check(bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut size = 0;
    for index in 0..archive.len() {
        // The size that an archive states may be false. A part that cannot be read may be one that
        // is not needed.
        let Ok(part) = archive.by_index(index) else { continue };
        let mut part = part.take(limits::WORKBOOK.max as u64 + 1);
        let _ = io::copy(&mut part, &mut io::sink());
        size += limits::WORKBOOK.max + 1 - part.limit() as usize;
        limits::WORKBOOK.check(size)?;
    }
    archive.by_name("content.xml").map_or(Ok(()), |content| check_ods(BufReader::new(content)))
}

/// Counts the cells of each sheet up to its last filled row and column. A row or a cell may stand
/// for many.
fn check_ods(content: impl BufRead) -> Result<(), Error> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut earlier_sheets, mut this_sheet, mut width, mut row, mut column) =
        (0, 0, 0, 0_usize, 0_usize);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().into_inner() {
            "table:table" => {
                (earlier_sheets, this_sheet, width, row) = (earlier_sheets + this_sheet, 0, 0, 0)
            }
            "table:table-row" => {
                (row, column) = (row.saturating_add(repeats(&tag, "table:number-rows-repeated")), 0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                column = column.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                let mut names =
                    tag.attributes().flatten().map(|attribute| attribute.key.into_inner());
                if names.any(|name| name.starts_with("office:") || name == "table:formula") {
                    width = width.max(column);
                    this_sheet = row.saturating_mul(width);
                    limits::ODS_CELLS.check(this_sheet.saturating_add(earlier_sheets))?;
                }
            }
            _ => {}
        }
    }
}

fn repeats(tag: &BytesStart<'_>, name: &str) -> usize {
    tag.try_get_attribute(name)
        .ok()
        .flatten()
        .and_then(|count| count.value.parse().ok())
        .unwrap_or(1)
}
