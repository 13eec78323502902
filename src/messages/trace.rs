//! Recording through the C interface, where the game stores the trace itself.

use super::agents::AgentsAnswer;
use crate::{
    game::{Error, json},
    trace::{EntryReader, EntryWriter, Header},
};

/// One demonstration, checked and made compact for a game that stores the trace itself.
#[derive(Debug)]
pub struct TraceSession {
    /// The header, until it has gone out with the first entry.
    unsent: String,
    reader: EntryReader,
    writer: EntryWriter,
}

impl TraceSession {
    pub fn new(game: &str) -> Self {
        let unsent = Header { game: game.into(), ..Header::default() }.line();
        Self { unsent, reader: EntryReader::default(), writer: EntryWriter::for_recording() }
    }

    /// Takes a trace's entry, and answers with the text to append to the trace. One that is refused
    /// adds none.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        let mut text = String::new();
        self.reader
            .read_if(line, |entry| self.writer.checked_line(entry).map(|line| text = line))?;
        let append = std::mem::take(&mut self.unsent) + &text;
        Ok(json::line(&AgentsAnswer::Recorded { append }))
    }
}
