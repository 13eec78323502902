//! A spreadsheet's own file, as the CSV that the spreadsheet would save.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible};
use csv::{QuoteStyle, WriterBuilder};

use super::{headings::Role, listed, quote, sheet::Sheet};
use crate::game::Error;

/// The one visible sheet that has a column of actions, or else the first with anything on it.
pub fn text(bytes: &[u8]) -> Result<String, Error> {
    let damaged = |error| Error::new(format!("this is no workbook that can be read, or it is damaged: {error}"));
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let (mut tables, mut other) = (Vec::new(), None);
    for sheet in sheets.iter().filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible) {
        let text = csv_of(&workbook.worksheet_range(&sheet.name).map_err(damaged)?)?;
        if Sheet::find(&text).is_ok_and(|found| found.columns(Role::Action).chain(found.columns(Role::Key)).count() > 0)
        {
            tables.push((quote(&sheet.name), text));
        } else if other.is_none() && !text.is_empty() {
            other = Some(text);
        }
    }
    if tables.len() > 1 {
        let names = listed(tables.iter().map(|(name, _)| name));
        return Err(Error::new(format!("the sheets {names} each hold a table; hide all but the one to import")));
    }
    Ok(tables.pop().map(|(_, text)| text).or(other).unwrap_or_default())
}

fn csv_of(cells: &Range<Data>) -> Result<String, Error> {
    // Empty lines stand for the rows above the first cell, so that a message's line is the sheet's row.
    let above = vec![b'\n'; cells.start().map_or(0, |(row, _)| row as usize)];
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(above);
    cells.rows().try_for_each(|row| writer.write_record(row.iter().map(shown))).map_err(Error::new)?;
    String::from_utf8(writer.into_inner().map_err(Error::new)?).map_err(Error::new)
}

fn shown(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) => clock_time(time),
        // As in PT00H02M17.5S.
        Data::DurationIso(time) => time.trim_matches(['P', 'T', 'S']).replace(['H', 'M'], ":"),
        other => other.to_string(),
    }
}

/// A workbook counts in days.
fn clock_time(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let millis = (time.as_f64() * 86_400_000.0).round() as i64;
        let seconds = millis / 1000;
        return format!("{}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, millis % 1000);
    }
    let (year, month, day, hour, minute, second, millis) = time.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}.{millis:03}")
}
