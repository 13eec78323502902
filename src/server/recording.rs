use serde::{Deserialize, de::IgnoredAny};

use crate::{
    game::{Error, Game, count, fog::Memory, json},
    messages::{self, AgentsDecision},
    project,
    sandbox::built_in_game,
    trace::{Entry, EntryReader, Header, Trace},
};

/// One game being recorded over the protocol. A header or a `start` begins another trace.
pub struct RecordingSession<Create> {
    game: Option<Game>,
    header: Option<Header>,
    /// Makes the file for a trace, once it has an entry.
    create: Create,
    /// The trace's file, and how many entries it has.
    current: Option<(project::Recording, usize)>,
    reader: EntryReader,
    memory: Memory,
    /// Entries, over all its traces.
    recorded: usize,
    /// The lines that were refused and not sent again.
    lost: usize,
    /// The time of the last line, if that was refused, and how often a line of that time was.
    refused: Option<(f64, usize)>,
}

/// What tells the other lines from an entry.
#[derive(Default, Deserialize)]
struct LineKind {
    format: Option<IgnoredAny>,
    start: Option<IgnoredAny>,
    time: Option<f64>,
}

impl<Create: FnMut(&Header) -> Result<project::Recording, Error>> RecordingSession<Create> {
    /// With a game, entries are checked against it, and no header is needed.
    pub fn new(game: Option<Game>, create: Create) -> Self {
        let header =
            game.as_ref().map(|game| Header { game: game.name.clone(), ..Header::default() });
        Self {
            game,
            header,
            create,
            current: None,
            reader: EntryReader::default(),
            memory: Memory::default(),
            recorded: 0,
            lost: 0,
            refused: None,
        }
    }

    /// Takes a line, or why it is no text. A line that is refused is not recorded, and can be sent
    /// again.
    pub fn answer(&mut self, line: Result<&str, Error>) -> Result<String, Error> {
        let line = line.inspect_err(|_| {
            self.reader.lose_line();
            self.lost += 1;
        })?;
        let line = messages::trimmed(line)
            .inspect_err(|_| self.lost += usize::from(!line.trim().is_empty()))?;
        let line = json::finite(line);
        let kind: LineKind = serde_json::from_str(&line).unwrap_or_default();
        let answer = self.respond(&line, &kind);
        let tries = self
            .refused
            .take()
            .filter(|(time, _)| Some(*time) == kind.time)
            .map_or(0, |(_, tries)| tries);
        if answer.is_ok() {
            self.lost -= tries;
        } else {
            self.lost += 1;
            self.refused = kind.time.map(|time| (time, tries + 1));
        }
        answer
    }

    /// Fails if the recording is not all that the game sent, or if there is none.
    pub fn finish(self) -> Result<(), Error> {
        match (self.recorded, self.lost) {
            (0, 0) => Err(Error::new("nothing was recorded, since the game sent no entry")),
            (_, 0) => Ok(()),
            (0, lost) => Err(Error::new(format!(
                "nothing was recorded: {} could not be",
                count(lost, "line")
            ))),
            (recorded, lost) => Err(Error::new(format!(
                "the recording lacks {}, and has the other {recorded}",
                count(lost, "line")
            ))),
        }
    }

    /// Whether the game has sent anything to record.
    pub fn is_begun(&self) -> bool {
        self.recorded + self.lost > 0
    }

    fn respond(&mut self, line: &str, kind: &LineKind) -> Result<String, Error> {
        // As when playing, so that one client serves for both.
        let mut reply = AgentsDecision::default();
        if kind.format.is_some() {
            self.set_header(Header::from_line(line)?)?;
        }
        if kind.format.is_some() || kind.start.is_some() {
            (self.current, self.reader) = (None, EntryReader::default());
            self.memory = Memory::default();
        } else {
            let mut reader = std::mem::take(&mut self.reader);
            let read = reader.read_if(line, |entry| self.record(entry));
            self.reader = reader;
            read?;
            if let Some((file, entries)) = &self.current {
                reply.trace = Some(file.path().display().to_string());
                reply.entries = Some(*entries);
            }
        }
        Ok(json::line(&reply))
    }

    fn set_header(&mut self, header: Header) -> Result<(), Error> {
        if let Some(game) = self.game.as_ref().filter(|game| game.name != header.game) {
            return Err(Error::new(format!(
                "this is a header for {}, and the game is {}",
                header.game, game.name
            )));
        }
        self.game = self.game.take().or_else(|| built_in_game(&header.game));
        self.header = Some(header);
        Ok(())
    }

    fn record(&mut self, entry: &Entry) -> Result<(), Error> {
        let nameless = || {
            Error::new(
                "the game has no name yet: send a trace's header first, or record with --game",
            )
        };
        let header = self.header.as_ref().ok_or_else(nameless)?;
        self.game.iter().try_for_each(|game| check(game, entry))?;
        // The rest goes to a new file, in place of one that nobody would find.
        self.current.take_if(|(file, _)| !file.is_in_place());
        let (file, entries) = match &mut self.current {
            Some(current) => current,
            none => none.insert(((self.create)(header)?, 0)),
        };
        let mut entry = entry.clone();
        if let Some(game) = &self.game {
            entry.tick.state = self.memory.recall(game, entry.tick.time, entry.tick.state);
        }
        file.append(&[entry])?;
        *entries += 1;
        self.recorded += 1;
        Ok(())
    }
}

fn check(game: &Game, entry: &Entry) -> Result<(), Error> {
    let trace = Trace { entries: vec![entry.clone()], ..Trace::new("", &game.name) };
    let unknown = entry.actions.iter().filter(|shown| game.action(&shown.action.name).is_none());
    let unknown = unknown.filter_map(|shown| game.conform_action(&shown.action).err());
    let causes: Vec<String> =
        unknown.chain(trace.problems(game)).map(|error| error.cause().into()).collect();
    if causes.is_empty() { Ok(()) } else { Err(Error::new(causes.join(". ")).at("\"actions\"")) }
}
