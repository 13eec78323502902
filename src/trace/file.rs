//! A trace as JSON Lines. Each line can be read and written by itself, so that a recording is
//! stored as it goes.

use serde::Serialize;

use super::{EntryWriter, Header, Loader, Trace};
use crate::game::{
    Error,
    json::{self, Format},
};

/// Version 2 only adds `updates` to a state, so the same types read version 1.
pub const FORMAT: Format = Format { kind: "trace", version: 2 };

impl Header {
    pub fn from_line(line: &str) -> Result<Self, Error> {
        let mut header: Self = FORMAT.parse(&json::finite(line))?;
        header.other.shift_remove("format");
        Ok(header)
    }

    /// With its line break.
    pub fn line(&self) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            format: String,
            #[serde(flatten)]
            header: &'a Header,
        }

        json::line(&Line { format: FORMAT.tag(), header: self }) + "\n"
    }
}

impl Trace {
    /// Reads a whole trace, and refuses one with a bad line.
    pub fn from_jsonl(name: &str, text: &str) -> Result<Self, Error> {
        Loader::default().load_text(name, text).map(|loaded| loaded.trace)
    }

    /// The trace as text, without checking the limits. To write a file use `project::Output`.
    pub fn to_jsonl(&self) -> String {
        let (mut writer, mut text) = (EntryWriter::default(), self.header.line());
        text.extend(self.entries.iter().map(|entry| writer.line(entry)));
        text
    }
}
