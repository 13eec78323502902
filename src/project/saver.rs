//! Writes files on threads of its own, each in the order of its changes, so that no frame waits for
//! a disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
};

use super::{
    Waker,
    contents::FileContents,
    files::{self, LIBRARY_ENDING, TRACE_ENDING},
    folder,
    journal::Journal,
    output::{self, Output},
    stamps::{Stamp, Stamps, locked},
    unused,
};
use crate::{game::Error, trace::Trace};

/// A lock file, held while a file is compared and replaced, so that two windows do not save at
/// once.
pub(super) const LOCK_FILE: &str = ".playact.lock";

/// What is to be saved. It becomes text on the saver's thread.
pub(super) enum Contents {
    Text(Box<dyn Fn() -> String + Send>),
    Trace(Arc<Trace>),
}

/// Which of two versions a file is to hold. The other is kept beside it as a backup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Theirs,
}

struct Save {
    /// Its serial number.
    number: u64,
    path: PathBuf,
    /// `None` removes the file.
    contents: Option<Contents>,
    /// What the file holds now is to be kept under another name.
    backup: bool,
    /// The author's answer to a conflict.
    keep: Option<Keep>,
}

enum Failure {
    Disk(Error),
    /// Someone else has changed the file.
    Conflict,
}

struct SaverState {
    folder: PathBuf,
    stamps: Stamps,
    journal: Journal,
    /// For a library that has no file yet, the file that holds its unused fields: its source or its
    /// backup.
    origins: Mutex<BTreeMap<PathBuf, PathBuf>>,
    /// The saves that have not been tried.
    waiting: Mutex<BTreeSet<u64>>,
    tried: Condvar,
}

/// Saves a project's files in the background, and keeps the saves that failed for another try.
pub(super) struct Saver {
    /// One thread for traces and one for the rest, so that a long trace holds up no small file.
    workers: Vec<(Sender<Save>, JoinHandle<()>)>,
    results: Receiver<(Save, Result<(), Failure>)>,
    shared: Arc<SaverState>,
    sent: u64,
    /// The number of each file's last save, until it is answered.
    unanswered: BTreeMap<PathBuf, u64>,
    failed: Vec<(Save, Failure)>,
}

impl Saver {
    pub fn new(folder: PathBuf, stamps: Stamps, waker: &Waker) -> Self {
        let (journal, origins, waiting, tried) = Default::default();
        let shared = Arc::new(SaverState { folder, stamps, journal, origins, waiting, tried });
        let (outbox, results) = channel();
        let worker = |_| {
            let ((requests, inbox), shared, outbox, waker) =
                (channel(), shared.clone(), outbox.clone(), waker.clone());
            (requests, thread::spawn(move || shared.work(&inbox, &outbox, &waker)))
        };
        let workers = (0..2).map(worker).collect();
        Self { workers, results, shared, sent: 0, unanswered: BTreeMap::new(), failed: Vec::new() }
    }

    pub fn journal(&self) -> &Journal {
        &self.shared.journal
    }

    pub fn save(&mut self, path: PathBuf, contents: Option<Contents>, backup: bool) {
        self.send(Save { number: 0, path, contents, backup, keep: None });
    }

    pub fn note_origin(&self, library: &Path, origin: &Path) {
        locked(&self.shared.origins).insert(library.into(), origin.into());
    }

    fn send(&mut self, mut save: Save) {
        self.sent += 1;
        save.number = self.sent;
        self.failed.retain(|(failed, _)| failed.path != save.path);
        self.unanswered.insert(save.path.clone(), save.number);
        locked(&self.shared.waiting).insert(save.number);
        let (requests, _) =
            &self.workers[usize::from(folder::has_ending(&save.path, TRACE_ENDING))];
        if let Err(unsent) = requests.send(save) {
            self.unanswered.remove(&unsent.0.path);
            locked(&self.shared.waiting).remove(&self.sent);
            self.failed.push((
                unsent.0,
                Failure::Disk(Error::new("saving stopped on a fault in Playact")),
            ));
        }
    }

    pub fn retry(&mut self) {
        for (save, _) in std::mem::take(&mut self.failed) {
            self.send(save);
        }
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &Path> {
        self.failed
            .iter()
            .filter(|(_, failure)| matches!(failure, Failure::Conflict))
            .map(|(save, _)| &*save.path)
    }

    pub fn settle(&mut self, path: &Path, keep: Keep) {
        if let Some(index) = self.failed.iter().position(|(save, _)| save.path == path) {
            let (save, _) = self.failed.remove(index);
            self.send(Save { keep: Some(keep), backup: keep == Keep::Mine, ..save });
        }
    }

    /// A function that returns once the saves asked for so far have been tried.
    pub fn pending(&self) -> impl FnOnce() + Send + use<> {
        let (shared, sent) = (self.shared.clone(), self.sent);
        move || {
            drop(
                shared.tried.wait_while(locked(&shared.waiting), |it| {
                    it.first().is_some_and(|it| *it <= sent)
                }),
            )
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.unanswered.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Whether this file has a change that is not yet on disk.
    pub fn has_unsaved(&self, path: &Path) -> bool {
        self.unanswered.contains_key(path) || self.failed.iter().any(|(save, _)| save.path == path)
    }

    /// The errors of the saves that failed since the last call, and that no later save makes up
    /// for.
    pub fn poll(&mut self) -> Vec<Error> {
        let mut errors = Vec::new();
        for (save, result) in self.results.try_iter() {
            if self.unanswered.get(&save.path) == Some(&save.number) {
                self.unanswered.remove(&save.path);
                if let Err(Failure::Disk(error)) = &result {
                    errors.push(error.clone());
                }
                self.failed.extend(result.err().map(|failure| (save, failure)));
            }
        }
        if !self.is_busy() && !self.has_failed() {
            self.shared.journal.clear();
        }
        errors
    }
}

/// Waits for the last saves, so that closing the window loses nothing.
impl Drop for Saver {
    fn drop(&mut self) {
        for (requests, thread) in self.workers.drain(..) {
            drop(requests);
            let _ = thread.join();
        }
        self.poll();
    }
}

impl SaverState {
    fn work(
        &self,
        inbox: &Receiver<Save>,
        outbox: &Sender<(Save, Result<(), Failure>)>,
        waker: &Waker,
    ) {
        // A backup that was asked for stays pending until it is made, even if a later save replaces
        // the one that asked.
        let mut pending_backups = BTreeSet::new();
        while let Ok(first) = inbox.recv() {
            let mut batch: Vec<Save> = [first].into_iter().chain(inbox.try_iter()).collect();
            while !batch.is_empty() {
                let mut save = batch.remove(0);
                pending_backups.extend(save.backup.then(|| save.path.clone()));
                let outdated =
                    batch.iter().any(|later| later.path == save.path && later.contents.is_some());
                let mut result = Ok(());
                if !outdated || save.keep.is_some() {
                    result = self.attempt(&save, &mut pending_backups);
                }
                // This may be the last reference to a long trace, so it is freed here and not on
                // the UI thread.
                save.contents.take_if(|_| result.is_ok());
                let number = save.number;
                // Nobody listens once the project is closed, and the saves are still to be made.
                let _ = outbox.send((save, result));
                locked(&self.waiting).remove(&number);
                self.tried.notify_all();
            }
            waker();
        }
    }

    /// What cannot be saved goes into the journal.
    fn attempt(&self, save: &Save, pending_backups: &mut BTreeSet<PathBuf>) -> Result<(), Failure> {
        let text;
        let version = match &save.contents {
            Some(Contents::Text(make)) => {
                text = self.with_fields_of_origin(&save.path, make());
                Some(FileContents::Text(&text))
            }
            Some(Contents::Trace(trace)) => Some(FileContents::Trace(trace)),
            None => None,
        };
        let result = self.carry_out(save, version, pending_backups);
        self.journal.spare(&save.path, version.filter(|_| result.is_err()));
        result
    }

    fn with_fields_of_origin(&self, path: &Path, text: String) -> String {
        let origin = locked(&self.origins).get(path).filter(|_| !path.exists()).cloned();
        match origin.and_then(|origin| files::read_text(&origin).ok()) {
            Some(old) => unused::carry(&old, &text).text.into(),
            None => text,
        }
    }

    fn carry_out(
        &self,
        save: &Save,
        version: Option<FileContents<'_>>,
        pending_backups: &mut BTreeSet<PathBuf>,
    ) -> Result<(), Failure> {
        let path = &save.path;
        // Where there are no locks, the comparison below still catches all but saves at the very
        // same moment. Windows locks no file that is open only for appending.
        let turn =
            File::options().read(true).append(true).create(true).open(self.folder.join(LOCK_FILE));
        let _ = turn.as_ref().map(File::lock);
        if save.keep == Some(Keep::Theirs) {
            let kept =
                version.map(|it| output::keep_beside(path, |file| it.write_to(file))).transpose();
            return kept.map(drop).map_err(Failure::Disk);
        }
        let output = Output::any(path);
        let changed = Stamp::of(path).is_some_and(|stamp| Some(stamp) != self.stamps.get(path));
        let is_same = || {
            version.zip(File::open(path).ok()).is_some_and(|(version, file)| version.is_in(file))
        };
        if changed && save.keep.is_none() && !is_same() {
            return Err(Failure::Conflict);
        }
        let backup = match version {
            Some(FileContents::Text(text)) => output.update(text, pending_backups.contains(path)),
            Some(version) => output.replace(version, pending_backups.contains(path)),
            None => output.remove(),
        };
        let backup = backup.map_err(Failure::Disk)?;
        if let Some(backup) =
            backup.filter(|_| version.is_none() && folder::has_ending(path, LIBRARY_ENDING))
        {
            locked(&self.origins).insert(path.clone(), backup);
        }
        pending_backups.remove(path);
        self.stamps.renew(path);
        Ok(())
    }
}
