use std::io::Write;

use super::runtime::{check_ids, check_moment};
use crate::{
    game::{Action, Error, Tick},
    trace::{ActionId, Entry, EntryWriter, Header, Shown, Status},
};

/// Writes a demonstration as a trace, a line at a time, so that a crash loses nothing that was recorded.
#[derive(Debug)]
pub struct Recorder<W> {
    output: W,
    entries: EntryWriter,
    time: Option<f64>,
    actions: u32,
}

/// An action that the demonstrator chose, with the goals that it serves if the game knows them.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotated {
    action: Action,
    goals: Vec<String>,
}

impl Annotated {
    /// An action without goals. The author can add them in the IDE, or have them suggested.
    pub fn new(action: Action) -> Self {
        Self { action, goals: Vec::new() }
    }

    /// Adds a goal such as `Deliver(e7)`. The outermost comes first.
    #[must_use]
    pub fn serving(mut self, goal: impl Into<String>) -> Self {
        self.goals.push(goal.into());
        self
    }

    /// The action, for the game to carry out.
    pub fn action(&self) -> &Action {
        &self.action
    }
}

impl<W: Write> Recorder<W> {
    /// Begins a trace of the game that has this name in its game file.
    ///
    /// # Errors
    /// If the output cannot be written.
    pub fn new(output: W, game: &str) -> Result<Self, Error> {
        Self::with_header(output, &Header { game: game.into(), ..Header::default() })
    }

    pub(crate) fn with_header(output: W, header: &Header) -> Result<Self, Error> {
        let mut recorder = Self { output, entries: EntryWriter::default(), time: None, actions: 0 };
        recorder.write(&header.line()).map(|()| recorder)
    }

    /// Records a moment and the actions chosen in it. Record the moments without actions too: they teach when to wait.
    ///
    /// # Errors
    /// If time runs backwards, two entities share an id, a goal cannot be read, the trace would be over a limit,
    /// or the output cannot be written.
    pub fn record(&mut self, tick: &Tick, actions: &[Annotated]) -> Result<(), Error> {
        check_moment(self.time, tick.time, &tick.events)?;
        check_ids(&tick.state)?;
        let mut entry = Entry { tick: tick.clone(), ..Entry::default() };
        for (id, Annotated { action, goals }) in (self.actions..).zip(actions) {
            let mut shown = Shown::new(ActionId(id), action.clone());
            for goal in goals {
                shown.annotate(goal.parse()?, Status::Authored);
            }
            entry.actions.push(shown);
        }
        self.record_entry(&entry)
    }

    pub(crate) fn record_entry(&mut self, entry: &Entry) -> Result<(), Error> {
        // Each line holds only what changed, so one that was not written must not count as the last.
        let mut entries = self.entries.clone();
        self.write(&entries.checked_line(entry)?)?;
        (self.entries, self.time) = (entries, Some(entry.tick.time));
        self.actions += entry.actions.len() as u32;
        Ok(())
    }

    fn write(&mut self, line: &str) -> Result<(), Error> {
        let written = self.output.write_all(line.as_bytes()).and_then(|()| self.output.flush());
        written.map_err(|error| Error::new(format!("cannot write the trace: {error}")))
    }
}
