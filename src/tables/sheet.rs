//! Finding the table in a file: its separator, its header and the rows below.

use std::collections::BTreeSet;

use super::{
    headings::{ColumnRole, Heading},
    on_line, quote,
    rows::{Row, Rows},
};
use crate::game::Error;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How many rows may stand above the header.
const TITLE_ROWS: usize = 50;
const PREVIEW_ROWS: usize = 6;

/// A table's header, with the meaning of each column, and the rows below it.
pub struct Sheet<'a> {
    pub header: Row<'a>,
    /// Each heading with its index in a row, sorted by meaning and not by the order in the file.
    columns: Vec<(Heading, usize)>,
    below: Rows<'a>,
}

/// The start of a table, to show to the author.
#[derive(Clone, Debug, Default)]
pub struct Preview {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl<'a> Sheet<'a> {
    /// The header is the first row with the most headings that we know, under any separator.
    pub fn find(text: &'a str) -> Result<Self, Error> {
        let mut best: Option<(usize, Self)> = None;
        for separator in SEPARATORS {
            let mut below = Rows::new(text, separator);
            for _ in 0..=TITLE_ROWS {
                let Some(Ok(header)) = below.next() else { break };
                let sheet = Self::new(header, below.clone());
                let roles = sheet
                    .columns
                    .iter()
                    .map(|(heading, _)| heading.role)
                    .filter(|role| *role != ColumnRole::Other);
                let known = roles.collect::<BTreeSet<_>>().len();
                if known > best.as_ref().map_or(1, |(most, _)| *most) {
                    best = Some((known, sheet));
                }
            }
        }
        best.map(|(_, sheet)| sheet).ok_or_else(|| match text.split(['\r', '\n']).find(|it| !it.trim().is_empty()) {
            None => Error::new("the file is empty"),
            Some(first) => Error::new(format!(
                "no row names the columns (the first is {}); add a header such as Time, Actor, Action, Goals",
                quote(first)
            )),
        })
    }

    fn new(header: Row<'a>, below: Rows<'a>) -> Self {
        let mut columns: Vec<(Heading, usize)> = Vec::new();
        for (index, cell) in header.cells.iter().enumerate() {
            // One heading may stand over several columns of arguments.
            let spanning = columns
                .last()
                .filter(|(left, _)| cell.is_empty() && left.role == ColumnRole::Arguments);
            columns.push((
                spanning.map_or_else(|| Heading::read(cell), |(left, _)| left.clone()),
                index,
            ));
        }
        columns.sort();
        Self { header, columns, below }
    }

    pub fn separator(&self) -> char {
        self.below.separator
    }

    pub fn columns(&self, role: ColumnRole) -> impl Iterator<Item = (&Heading, usize)> {
        self.columns
            .iter()
            .filter(move |(heading, _)| heading.role == role)
            .map(|(heading, index)| (heading, *index))
    }

    /// The column for something of which a row has one.
    pub fn column(&self, role: ColumnRole) -> Result<Option<usize>, Error> {
        let mut columns = self.columns(role);
        match (columns.next(), columns.next()) {
            (Some((first, a)), Some((second, b))) if first.rank == second.rank => {
                let (name, a, b) = (quote(self.header.cell(a)), a + 1, b + 1);
                Err(on_line(
                    self.header.line,
                    format!("columns {a} and {b} are both {name}; rename one of them"),
                ))
            }
            (first, _) => Ok(first.map(|(_, index)| index)),
        }
    }

    pub fn lacks(&self, heading: &str) -> Error {
        let headings =
            super::listed(self.header.cells.iter().filter(|it| !it.is_empty()).map(|it| quote(it)));
        on_line(
            self.header.line,
            format!("no column is headed {heading}, only {headings}; add one, or rename one"),
        )
    }

    /// The rows below the header, without the header where it is repeated.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'a>, Error>> {
        let rows = self
            .below
            .clone()
            .filter(|row| !row.as_ref().is_ok_and(|row| row.cells == self.header.cells));
        rows.map(|row| {
            let row = row?;
            match row.cells.iter().skip(self.header.cells.len()).find(|cell| !cell.is_empty()) {
                None => Ok(row),
                Some(cell) => Err(on_line(
                    row.line,
                    format!(
                        "{} stands beyond the last heading; put quotes around any cell with {:?} in it, or add a heading",
                        quote(cell),
                        self.separator()
                    ),
                )),
            }
        })
    }

    /// A warning if two stray quotes, or two ditto marks, have made one cell of the rows between
    /// them.
    pub fn swallowed(&self, row: &Row<'_>) -> Option<Error> {
        let holds_a_row =
            |cell: &str| cell.matches(self.separator()).count() + 1 >= self.header.cells.len();
        let cell = (row.last_line > row.line)
            .then(|| row.cells.iter().find(|cell| holds_a_row(cell)))??;
        let cause = format!(
            "quotes make one cell of {}, down to line {}; if that is meant as rows, take the quotes out",
            quote(cell),
            row.last_line
        );
        Some(on_line(row.line, cause))
    }

    pub fn preview(&self) -> Preview {
        let named: Vec<_> =
            (0..self.header.cells.len()).filter(|it| !self.header.cell(*it).is_empty()).collect();
        let shown = |cell: &str| {
            cell.chars().take(120).map(|it| if it.is_control() { ' ' } else { it }).collect()
        };
        let cells =
            |row: &Row<'_>| named.iter().take(12).map(|column| shown(row.cell(*column))).collect();
        let rows = self.rows().flatten().take(PREVIEW_ROWS);
        Preview { headings: cells(&self.header), rows: rows.map(|row| cells(&row)).collect() }
    }
}
