//! Text as rows of cells.
//!
//! It is CSV, but for two things that people type: a space before a cell's opening quote, and a
//! call such as `Give(cup, Ann)` with no quotes around it. A row with either is [cut
//! anew](super::typed).

use std::{borrow::Cow, io::Cursor};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::{on_line, typed, write::unescaped};
use crate::game::{Error, limits::TABLE_COLUMNS};

pub struct Row<'a> {
    /// The line of the file on which it starts.
    pub line: usize,
    /// Later, if a cell in quotes has line breaks.
    pub last_line: usize,
    /// Without the spaces around them.
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// Empty where the row or the table has no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim())
    }
}

/// The rows that have something in them.
pub struct Rows<'a> {
    text: &'a str,
    reader: Reader<Cursor<&'a str>>,
    line: usize,
    pub separator: char,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: char) -> Self {
        let mut builder = ReaderBuilder::new();
        let reader = builder
            .has_headers(false)
            .flexible(true)
            .delimiter(separator as u8)
            .from_reader(Cursor::new(text));
        Self { text, reader, line: 1, separator }
    }

    fn offset(&self) -> usize {
        self.reader.position().byte() as usize
    }

    fn row(&mut self) -> Result<Option<Row<'a>>, Error> {
        let (before, mut record) = (self.offset(), StringRecord::new());
        if !self.reader.read_record(&mut record).map_err(|error| on_line(self.line, error))? {
            return Ok(None);
        }
        let rest = self.text[before..].trim_start_matches(['\r', '\n']);
        let start = self.text.len() - rest.len();
        let mut cells: Vec<Cow<'_, str>> =
            record.iter().take(TABLE_COLUMNS.max + 1).map(Cow::Borrowed).collect();
        if !typed::is_plain_csv(rest, &record, self.separator) {
            let length;
            (cells, length) = typed::cells(rest, self.separator);
            self.reader
                .seek(Position::new().set_byte((start + length) as u64).clone())
                .map_err(Error::new)?;
        }
        let end = start + self.text[start..self.offset()].trim_end_matches(['\r', '\n']).len();
        let line = self.line + self.breaks(before..start);
        let last_line = line + self.breaks(start..end);
        self.line = last_line + self.breaks(end..self.offset());
        TABLE_COLUMNS.check(cells.len()).map_err(|error| error.at(format!("line {line}")))?;
        let tidy = |cell: &Cow<'_, str>| {
            unescaped(cell.trim().replace("\r\n", "\n").replace('\r', "\n").into())
        };
        Ok(Some(Row { line, last_line, cells: cells.iter().map(tidy).collect() }))
    }

    /// How many lines end within these bytes.
    fn breaks(&self, within: std::ops::Range<usize>) -> usize {
        let bytes = self.text.as_bytes();
        within
            .filter(|at| {
                bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
            })
            .count()
    }
}

impl Clone for Rows<'_> {
    fn clone(&self) -> Self {
        Self { line: self.line, ..Self::new(&self.text[self.offset()..], self.separator) }
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut rows = std::iter::from_fn(|| self.row().transpose());
        rows.find(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(|cell| cell.is_empty())))
    }
}
