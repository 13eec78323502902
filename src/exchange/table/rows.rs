//! Text as rows of cells.
//!
//! This is CSV, and two things that people type and the `csv` crate reads wrongly: a space before a cell's opening quote,
//! and a call such as `Give(cup, Ann)` with no quotes around it.

use std::borrow::Cow;

use super::{calls::Scan, on_line, write::unescaped};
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
#[derive(Clone)]
pub struct Rows<'a> {
    rest: &'a str,
    line: usize,
    pub separator: char,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}'), line: 1, separator }
    }

    fn row(&mut self) -> Result<Row<'a>, Error> {
        let mut row = Row { line: self.line, last_line: self.line, cells: Vec::new() };
        let mut minds_brackets = self.separator != '\t';
        while row.cells.len() < TABLE_COLUMNS.most {
            self.rest = self.rest.trim_start_matches(' ');
            let cell = self.quoted().unwrap_or_else(|| self.bare(&mut minds_brackets).into());
            row.cells.push(unescaped(cell));
            let Some(rest) = self.rest.strip_prefix(self.separator) else {
                let rest = self.rest.strip_prefix('\r').unwrap_or(self.rest);
                row.last_line = self.line;
                (self.rest, self.line) = (rest.strip_prefix('\n').unwrap_or(rest), self.line + 1);
                return Ok(row);
            };
            self.rest = rest;
        }
        self.rest = "";
        Err(on_line(row.line, TABLE_COLUMNS.cause()))
    }

    /// Takes a cell that is in quotes from end to end.
    fn quoted(&mut self) -> Option<Cow<'a, str>> {
        let inside = self.rest.strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let (cell, rest) = (&inside[..end], inside[end + 1..].trim_start_matches(' '));
        if !rest.is_empty() && !rest.starts_with([self.separator, '\r', '\n']) {
            return None;
        }
        self.rest = rest;
        if !cell.contains(['"', '\r', '\n']) {
            return Some(cell.trim().into());
        }
        let cell = cell.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n");
        self.line += cell.matches('\n').count();
        Some(cell.trim().to_owned().into())
    }

    /// After a bracket that its line does not close, brackets count for nothing, so no line is searched twice.
    fn bare(&mut self, minds_brackets: &mut bool) -> &'a str {
        let mut end = self.rest.find([self.separator, '\r', '\n']).unwrap_or(self.rest.len());
        let before_bracket = self.rest[..end].split_once(['(', '[']).map(|(before, _)| before.trim_end());
        let is_call = before_bracket.is_some_and(|name| !name.ends_with(|last: char| last.is_ascii_punctuation()));
        if *minds_brackets && is_call {
            let mut scan = Scan::new(self.rest);
            let stop = scan.find(|it| matches!(it.letter, '\r' | '\n') || (it.outside && it.letter == self.separator));
            *minds_brackets = !scan.is_open();
            if *minds_brackets {
                end = stop.map_or(self.rest.len(), |stop| stop.at);
            }
        }
        let (cell, rest) = self.rest.split_at(end);
        self.rest = rest;
        cell.trim()
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let row = self.row();
            if !row.as_ref().is_ok_and(|row| row.cells.iter().all(|cell| cell.is_empty())) {
                return Some(row);
            }
        }
        None
    }
}
