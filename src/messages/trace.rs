use serde_json::json;

use crate::{
    game::Error,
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
        Self { unsent, reader: EntryReader::default(), writer: EntryWriter::default() }
    }

    /// Takes a trace's entry, and answers with the text to append to the trace. One that is refused changes nothing.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        let line = self.writer.checked_line(&self.reader.read(line)?)?;
        Ok(json!({"append": std::mem::take(&mut self.unsent) + &line}).to_string())
    }
}
