use std::{fs::File, path::PathBuf};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use crate::{
    embed::Recorder,
    game::{Error, Game, Tick},
    planner::Status,
    sandbox::built_in_game,
    trace::{Entry, EntryReader, EntryWriter, Header, Trace},
};

/// One game being recorded over the protocol. A header or a `start` begins another trace.
pub struct Recording<Create> {
    game: Option<Game>,
    header: Option<Header>,
    /// Makes the file for a trace, once it has an entry.
    create: Create,
    take: Option<Take>,
    reader: EntryReader,
}

/// A trace that has a file.
struct Take {
    path: PathBuf,
    recorder: Recorder<File>,
    entries: usize,
    last: Tick,
}

/// What tells the other lines from an entry.
#[derive(Default, Deserialize)]
struct Marks {
    format: Option<IgnoredAny>,
    start: Option<IgnoredAny>,
}

impl<Create: FnMut() -> Result<(PathBuf, File), Error>> Recording<Create> {
    /// With a game, entries are checked against it, and no header is needed.
    pub fn new(game: Option<Game>, create: Create) -> Self {
        let header = game.as_ref().map(|game| Header { game: game.name.clone(), ..Header::default() });
        Self { game, header, create, take: None, reader: EntryReader::default() }
    }

    /// Neither line has a line break. A line that is refused is not recorded, and can be sent again.
    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        // As when playing, so that one client serves for both.
        let mut reply = json!({"actions": [], "status": Status::Running});
        let Marks { format, start } = serde_json::from_str(line).unwrap_or_default();
        if format.is_some() {
            self.set_header(Header::from_line(line)?)?;
        }
        if format.is_some() || start.is_some() {
            self.take = None;
            self.reader.restart();
        } else {
            let entry = self.reader.read(line)?;
            let (path, entries) = self.record(entry).inspect_err(|_| self.rewind())?;
            (reply["trace"], reply["entries"]) = (json!(path), json!(entries));
        }
        Ok(reply.to_string())
    }

    fn set_header(&mut self, header: Header) -> Result<(), Error> {
        if let Some(game) = self.game.as_ref().filter(|game| game.name != header.game) {
            return Err(Error::new(format!("this is a header for {}, and the game is {}", header.game, game.name)));
        }
        self.game = self.game.take().or_else(|| built_in_game(&header.game));
        self.header = Some(header);
        Ok(())
    }

    /// Returns the trace's file and how many entries it now has.
    fn record(&mut self, entry: Entry) -> Result<(String, usize), Error> {
        let nameless = || Error::new("the game has no name yet: send a trace's header first, or record with --game");
        let header = self.header.as_ref().ok_or_else(nameless)?;
        self.game.iter().try_for_each(|game| check(game, &entry))?;
        let take = match &mut self.take {
            Some(take) => take,
            none => {
                let (path, file) = (self.create)()?;
                let recorder = Recorder::with_header(file, header).map_err(|error| error.in_file(path.display()))?;
                none.insert(Take { path, recorder, entries: 0, last: entry.tick.clone() })
            }
        };
        take.recorder.record_entry(&entry).map_err(|error| error.in_file(take.path.display()))?;
        (take.entries, take.last) = (take.entries + 1, entry.tick);
        Ok((take.path.display().to_string(), take.entries))
    }

    /// Takes the reader back to the last entry that was recorded.
    fn rewind(&mut self) {
        self.reader.restart();
        if let Some(take) = &self.take {
            let line = EntryWriter::default().line(&Entry { tick: take.last.clone(), ..Entry::default() });
            // It was read once already.
            let _ = self.reader.read(&line);
        }
    }
}

fn check(game: &Game, entry: &Entry) -> Result<(), Error> {
    let trace = Trace { entries: vec![entry.clone()], ..Trace::new("", &game.name) };
    let unknown = entry.actions.iter().filter(|shown| game.action(&shown.action.name).is_none());
    let unknown = unknown.filter_map(|shown| game.conform_action(&shown.action).err());
    let causes: Vec<String> = unknown.chain(trace.problems(game)).map(|error| error.cause().into()).collect();
    if causes.is_empty() { Ok(()) } else { Err(Error::new(causes.join(". ")).at("\"actions\"")) }
}
