//! Recording what the author plays.

use std::{collections::BTreeSet, fs::File, path::PathBuf};

use super::controller::StepReport;
use crate::{
    game::Error,
    project::{Edit, Project, Recording, files, traces},
    trace::{ActionId, AttributeInterner, Correction, Thinner, Trace},
};

/// A stretch in which the author is in control, which is written to its trace as it goes.
pub struct Take {
    pub path: PathBuf,
    pub trace: Trace,
    /// Each action that the author has given, with the index of its entry.
    given: Vec<(usize, ActionId)>,
    /// Those that the author has taken back in a game that cannot be rewound.
    withdrawn: BTreeSet<ActionId>,
    /// `None` once its file has failed.
    recording: Option<Recording>,
    /// Its file, to read the exact states from.
    file: File,
    written: usize,
    thinner: Thinner,
    interner: AttributeInterner,
    /// Thins the entries further once the file has them.
    showing: Thinner,
    /// Entries were thinned for showing before the last rewind.
    was_thinned: bool,
}

impl Take {
    pub fn start(
        project: &Project,
        name: &str,
        about: String,
        correction: Option<Correction>,
    ) -> Result<Self, Error> {
        let path = project.new_trace_path(name);
        let mut trace = Trace::new(files::stem(&path), &project.game().name);
        (trace.header.about, trace.header.correction) = (about, correction);
        let recording = Some(Recording::start(path.clone(), &trace.header)?);
        let file = File::open(&path).map_err(|error| files::io_error(&path, "read", &error))?;
        let (given, withdrawn, written, interner, was_thinned) = Default::default();
        let (thinner, showing) = (Thinner::for_recording(), Thinner::for_showing());
        Ok(Self {
            path,
            trace,
            given,
            withdrawn,
            recording,
            file,
            written,
            thinner,
            interner,
            showing,
            was_thinned,
        })
    }

    /// How many actions the author has given.
    pub fn given(&self) -> usize {
        self.given.len()
    }

    /// Has the author's last action left out when the take is closed. Gives the time of that action.
    pub fn withdraw_last(&mut self) -> Option<f64> {
        let (entry, id) = self.given.pop()?;
        self.withdrawn.insert(id);
        Some(self.trace.entries.get(entry)?.tick.time)
    }

    /// Drops the entries after a time, or with `None` all of them, from memory and from the file.
    pub fn cut_after(&mut self, time: Option<f64>) -> Result<(), Error> {
        let kept = self.trace.entries.partition_point(|entry| Some(entry.tick.time) <= time);
        self.trace.entries.truncate(kept);
        self.given.retain(|(entry, _)| *entry < kept);
        self.written = self.written.min(kept);
        // These compare each state with the one before it, which is gone.
        self.was_thinned |= self.showing.has_thinned();
        (self.thinner, self.showing) = (Thinner::for_recording(), Thinner::for_showing());
        self.interner = AttributeInterner::default();
        let Some(recording) = &mut self.recording else { return Ok(()) };
        recording.truncate(kept).inspect_err(|_| self.recording = None)
    }

    pub fn add(&mut self, report: StepReport) {
        for mut entry in report.entries {
            for shown in entry.actions.iter().filter(|shown| report.authored.contains(&shown.id)) {
                self.given.push((self.trace.entries.len(), shown.id));
                // An empty list stands for the whole side.
                let taken =
                    self.trace.header.correction.as_mut().map(|correction| &mut correction.actors);
                if let Some(taken) =
                    taken.filter(|taken| !taken.is_empty() && !taken.contains(&shown.action.actor))
                {
                    taken.push(shown.action.actor.clone());
                }
            }
            self.interner.share(&mut entry);
            self.thinner.thin(&mut entry);
            self.trace.entries.push(entry);
        }
    }

    /// Writes what is new. If the file fails, the take goes on in memory.
    pub fn write(&mut self) -> Result<(), Error> {
        let new = &mut self.trace.entries[self.written..];
        self.written += new.len();
        let Some(recording) = &mut self.recording else { return Ok(()) };
        recording.append(new).inspect_err(|_| self.recording = None)?;
        for entry in new {
            self.showing.thin(entry);
        }
        Ok(())
    }

    /// Makes its trace part of the project, unless it shows nothing. Says where it is.
    pub fn close(mut self, project: &mut Project) -> Result<Option<PathBuf>, Error> {
        // To let time pass in a correction is to show that nothing should be done.
        let from = self.trace.header.correction.as_ref().and_then(|correction| correction.from);
        let waited =
            from.zip(self.trace.entries.last()).is_some_and(|(from, last)| last.tick.time > from);
        if self.given.is_empty() && !waited {
            return self.discard().map(|()| None);
        }
        // Its lock would keep the project from saving.
        drop(self.recording);
        if self.was_thinned || self.showing.has_thinned() {
            self.trace.original = traces::original(&self.path, self.file);
        }
        let revision = (!self.withdrawn.is_empty()).then(|| self.trace.dropping(&self.withdrawn));
        project.add_recorded(self.path.clone(), self.trace);
        if let Some(revision) = revision {
            let edit = Edit::Revise { trace: self.path.clone(), revision };
            project.edit("leave out the orders that were taken back", edit);
        }
        Ok(Some(self.path))
    }

    pub fn discard(self) -> Result<(), Error> {
        self.recording.map_or(Ok(()), Recording::discard)
    }
}
