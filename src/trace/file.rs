//! A trace as JSON Lines. Each line can be read and written by itself, so that a recording is stored as it goes.

use serde::Serialize;

use super::{Entry, EntryWriter, Header, Loaded, Loader, Trace};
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

    /// Reads the lines that can be read, and says what is wrong with the others.
    pub fn salvage(name: &str, text: &str) -> Result<(Self, Vec<Error>), Error> {
        Loader { salvages: true, memory: None }.load_text(name, text).map(Loaded::with_faults)
    }

    /// For a trace that was read or recorded, and so is within the limits.
    pub fn to_jsonl(&self) -> String {
        self.written(|writer, entry| Ok(writer.line(entry))).unwrap_or_default()
    }

    /// For one that was made from something else.
    pub fn to_checked_jsonl(&self) -> Result<String, Error> {
        self.written(EntryWriter::checked_line)
    }

    fn written(&self, line: fn(&mut EntryWriter, &Entry) -> Result<String, Error>) -> Result<String, Error> {
        let (mut writer, mut text) = (EntryWriter::default(), self.header.line());
        for entry in &self.entries {
            let line = line(&mut writer, entry)?;
            // Doubling would hold up to twice the size of a long recording's file.
            if text.capacity() - text.len() < line.len() {
                text.reserve_exact(line.len() + text.len() / 8);
            }
            text.push_str(&line);
        }
        Ok(text)
    }
}
