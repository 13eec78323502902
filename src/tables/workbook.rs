//! A spreadsheet's own file, as the CSV that the spreadsheet would save.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use csv::{QuoteStyle, WriterBuilder};

use super::{headings::ColumnRole, listed, quote, sheet::Sheet, workbook_size};
use crate::game::{Error, limits};

/// A row, a column and the text that stands there.
type Cell = (usize, usize, String);

/// The one visible sheet that has a column of actions, or else the first with anything on it.
pub fn text(bytes: &[u8]) -> Result<String, Error> {
    workbook_size::check(bytes)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().to_vec();
    let (mut tables, mut other) = (Vec::new(), None);
    for sheet in sheets
        .iter()
        .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible)
    {
        let text = csv_of(filled_cells(&mut workbook, &sheet.name)?)?;
        if Sheet::find(&text).is_ok_and(|found| {
            found.columns(ColumnRole::Action).chain(found.columns(ColumnRole::Key)).count() > 0
        }) {
            tables.push((quote(&sheet.name), text));
        } else if other.is_none() && !text.is_empty() {
            other = Some(text);
        }
    }
    if tables.len() > 1 {
        let names = listed(tables.iter().map(|(name, _)| name));
        return Err(Error::new(format!(
            "the sheets {names} each hold a table; hide all but the one to import"
        )));
    }
    Ok(tables.pop().map(|(_, text)| text).or(other).unwrap_or_default())
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("this is no workbook that can be read, or it is damaged: {error}"))
}

fn filled_cells(workbook: &mut Sheets<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Cell>, Error> {
    let (mut cells, mut size) = (Vec::new(), 0);
    let mut add = |row: usize, column: usize, value: &Data| {
        let text = shown(value);
        size += size_of::<Cell>() + text.len();
        cells.extend((!text.is_empty()).then_some((row, column, text)));
        limits::WORKBOOK.check(size)
    };
    if let Sheets::Xlsx(workbook) = workbook {
        // One at a time, since a whole range has room for every cell up to one that strayed far
        // off.
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let ((row, column), value) = (cell.get_position(), cell.get_value().clone().into());
            if value != Data::Empty {
                add(row as usize, column as usize, &value)?;
            }
        }
    } else {
        let range = workbook.worksheet_range(sheet).map_err(damaged)?;
        let top = range.start().map_or(0, |(row, _)| row as usize);
        range.used_cells().try_for_each(|(row, column, value)| add(top + row, column, value))?;
    }
    Ok(cells)
}

fn csv_of(mut cells: Vec<Cell>) -> Result<String, Error> {
    cells.sort_by_key(|(row, column, _)| (*row, *column));
    let columns = cells.iter().map(|(_, column, _)| *column);
    let (left, right) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
    limits::TABLE_COLUMNS.check(right - left + 1)?;
    let (mut text, mut next_row) = (Vec::new(), 0);
    for filled in cells.chunk_by(|a, b| a.0 == b.0) {
        // Empty lines stand for empty rows, so that a message's line is the sheet's row.
        let start = text.len() + filled[0].0 - next_row;
        limits::WORKBOOK.check(start)?;
        text.resize(start, b'\n');
        next_row = filled[0].0 + 1;
        let mut record = vec![""; right - left + 1];
        for (_, column, cell) in filled {
            record[column - left] = cell;
        }
        let mut writer =
            WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(&mut text);
        writer.write_record(record).map_err(Error::new)?;
        writer.flush().map_err(Error::new)?;
    }
    String::from_utf8(text).map_err(Error::new)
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
        return format!(
            "{}:{:02}:{:02}.{:03}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            millis % 1000
        );
    }
    let (year, month, day, hour, minute, second, millis) = time.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}.{millis:03}")
}
