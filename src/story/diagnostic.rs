//! Errors and warnings about a story's texts, with their locations.

use std::{fmt, ops::Range};

use crate::game::Error;

/// One of the three texts of a story.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SourceKind {
    #[default]
    Domain,
    Problem,
    Story,
}

/// A stretch of one of the texts, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceSpan {
    pub part: SourceKind,
    pub start: usize,
    pub end: usize,
}

impl SourceSpan {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.part == inner.part && self.range().contains(&inner.start)
    }

    pub fn error(self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic { span: self, is_error: true, message: message.to_string() }
    }

    pub fn warning(self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic { is_error: false, ..self.error(message) }
    }

    /// The line and the column at which it starts, both from 1.
    pub fn position(self, text: &str) -> (usize, usize) {
        let before = text.get(..self.start).unwrap_or(text);
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        (
            breaks + 1,
            before.chars().rev().take_while(|letter| !"\r\n".contains(*letter)).count() + 1,
        )
    }
}

/// An error or a warning, with its location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: SourceSpan,
    pub is_error: bool,
    pub message: String,
}

impl Diagnostic {
    /// With its line and column in `text`, which is that of its part.
    pub fn located(&self, text: &str) -> Error {
        let (line, column) = self.span.position(text);
        Error::new(&self.message).at(format!("line {line}, column {column}"))
    }
}

/// The result of reading: the value, unless there was an error, and all errors and warnings.
#[derive(Clone, Debug)]
pub struct Diagnosed<T> {
    pub value: Option<T>,
    pub notes: Vec<Diagnostic>,
}

impl<T> Diagnosed<T> {
    pub(super) fn new(value: Option<T>, mut notes: Vec<Diagnostic>) -> Self {
        notes.sort_by_key(|note| note.span);
        Self { value: value.filter(|_| !notes.iter().any(|note| note.is_error)), notes }
    }
}
