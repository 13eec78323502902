use std::io::{self, Write};

use super::runtime::{check_ids, check_moment};
use crate::{
    game::{Action, Error, Tick},
    trace::{ActionId, Entry, EntryWriter, ShownAction, Status, Trace},
};

/// Writes a demonstration as a trace, a line at a time, so that a crash loses nothing that was
/// recorded.
#[derive(Debug)]
pub struct Recorder<W> {
    output: W,
    entries: EntryWriter,
    time: Option<f64>,
    actions: u32,
    /// The rest of a line that the output took only a part of, and that line's entry.
    unwritten: Vec<u8>,
    interrupted: Option<Entry>,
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
        let (unwritten, entries) =
            (Trace::new("", game).header.line().into_bytes(), EntryWriter::for_recording());
        let mut recorder =
            Self { output, entries, time: None, actions: 0, unwritten, interrupted: None };
        recorder.write().map(|()| recorder)
    }

    /// Records a moment and the actions chosen in it. Record the moments without actions too: they
    /// teach when to wait.
    ///
    /// # Errors
    /// If time runs backwards, two entities share an id, a goal cannot be read, the trace would be
    /// over a limit, or the output cannot be written. The next call first finishes a line that was
    /// written in part. It may be for the same moment again, which is not recorded twice.
    pub fn record(&mut self, tick: &Tick, actions: &[Annotated]) -> Result<(), Error> {
        check_moment(self.time, tick.time, &tick.events)?;
        check_ids(&tick.state)?;
        let mut entry = Entry { tick: tick.clone(), ..Entry::default() };
        for Annotated { action, goals } in actions {
            let mut shown = ShownAction::new(ActionId::default(), action.clone());
            for goal in goals {
                shown.annotate(goal.parse()?, Status::Authored);
            }
            entry.actions.push(shown);
        }
        if self.interrupted.is_some() {
            self.write()?;
        }
        if self.interrupted.take().is_some_and(|interrupted| interrupted == entry) {
            return Ok(());
        }
        let mut numbered = entry.clone();
        for (shown, id) in numbered.actions.iter_mut().zip(self.actions..) {
            shown.id = ActionId(id);
        }
        self.unwritten = self.entries.checked_line(&numbered)?.into_bytes();
        (self.time, self.actions) = (Some(tick.time), self.actions + actions.len() as u32);
        self.write().inspect_err(|_| self.interrupted = Some(entry))
    }

    /// Unlike `write_all`, it knows how far it got.
    fn write(&mut self) -> Result<(), Error> {
        let failed = |error: io::Error| Error::new(format!("cannot write the trace: {error}"));
        while !self.unwritten.is_empty() {
            match self.output.write(&self.unwritten) {
                Ok(0) => return Err(failed(io::ErrorKind::WriteZero.into())),
                Ok(length) => drop(self.unwritten.drain(..length)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(failed(error)),
            }
        }
        self.output.flush().map_err(failed)
    }
}
