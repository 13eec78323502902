//! Writes files on a thread of its own, in the order in which they were changed, so that no frame waits for a disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
};

use super::{
    Waker,
    files::{self, io_error},
};
use crate::game::Error;

type Text = Box<dyn Fn() -> String + Send>;

struct Save {
    /// Its place among all saves.
    number: u64,
    path: PathBuf,
    /// `None` removes the file.
    text: Option<Text>,
    /// What the file holds now is to be kept under another name.
    backup: bool,
}

/// How many saves have been tried, for those who wait on another thread.
#[derive(Default)]
struct Progress {
    tried: Mutex<u64>,
    changed: Condvar,
}

pub(super) struct Saver {
    /// The way to the thread, and the thread. Taken when the saver is dropped.
    worker: Option<(Sender<Save>, JoinHandle<()>)>,
    results: Receiver<Result<(), (Save, Error)>>,
    progress: Arc<Progress>,
    sent: u64,
    answered: u64,
    /// The number of each file's last save.
    latest: BTreeMap<PathBuf, u64>,
    failed: Vec<Save>,
}

impl Saver {
    pub fn new(waker: Waker) -> Self {
        let ((requests, inbox), (outbox, results)) = (channel::<Save>(), channel());
        let progress = Arc::new(Progress::default());
        let made = progress.clone();
        let thread = thread::spawn(move || {
            // A backup stays owed until it is made, so that no later save gets past one that failed.
            let mut owed = BTreeSet::new();
            while let Ok(first) = inbox.recv() {
                let mut batch: Vec<Save> = [first].into_iter().chain(inbox.try_iter()).collect();
                while !batch.is_empty() {
                    let save = batch.remove(0);
                    owed.extend(save.backup.then(|| save.path.clone()));
                    let outdated = batch.iter().any(|later| later.path == save.path && later.text.is_some());
                    let result = if outdated { Ok(()) } else { save.carry_out(&mut owed) };
                    // Nobody listens once the project is closed, and the saves are still to be made.
                    let _ = outbox.send(result.map_err(|error| (save, error)));
                    made.tried.lock().into_iter().for_each(|mut tried| *tried += 1);
                    made.changed.notify_all();
                }
                waker();
            }
        });
        let worker = Some((requests, thread));
        Self { worker, results, progress, sent: 0, answered: 0, latest: BTreeMap::new(), failed: Vec::new() }
    }

    pub fn save(&mut self, path: PathBuf, text: Option<Text>, backup: bool) {
        self.sent += 1;
        self.failed.retain(|save| save.path != path);
        self.latest.insert(path.clone(), self.sent);
        let save = Save { number: self.sent, path, text, backup };
        if let Some(Err(unsent)) = self.worker.as_ref().map(|(requests, _)| requests.send(save)) {
            self.answered += 1;
            self.failed.push(unsent.0);
        }
    }

    pub fn retry(&mut self) {
        for Save { path, text, .. } in std::mem::take(&mut self.failed) {
            self.save(path, text, false);
        }
    }

    /// A function that returns once the saves asked for so far have been tried.
    pub fn pending(&self) -> impl FnOnce() + Send + use<> {
        let (progress, sent) = (self.progress.clone(), self.sent);
        move || drop(progress.tried.lock().map(|tried| progress.changed.wait_while(tried, |tried| *tried < sent)))
    }

    pub fn is_busy(&self) -> bool {
        self.answered < self.sent
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// The errors of the saves that failed since the last call, and that no later save makes up for.
    pub fn poll(&mut self) -> Vec<Error> {
        let mut errors = Vec::new();
        for result in self.results.try_iter() {
            self.answered += 1;
            if let Some((save, error)) = result.err().filter(|(save, _)| self.latest[&save.path] == save.number) {
                self.failed.push(save);
                errors.push(error);
            }
        }
        errors
    }
}

/// Waits for the last saves, so that closing the window loses nothing.
impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((requests, thread)) = self.worker.take() {
            drop(requests);
            let _ = thread.join();
        }
    }
}

impl Save {
    fn carry_out(&self, owed: &mut BTreeSet<PathBuf>) -> Result<(), Error> {
        if owed.contains(&self.path) && self.path.exists() {
            files::write_atomically(&backup_path(&self.path), files::read_bytes(&self.path)?)?;
        }
        owed.remove(&self.path);
        match &self.text {
            Some(text) => files::write_atomically(&self.path, text()),
            None if self.path.exists() => {
                fs::remove_file(&self.path).map_err(|error| io_error(&self.path, "remove", &error))
            }
            None => Ok(()),
        }
    }
}

/// `NAME.backup`, or if that is taken, `NAME.backup2` and so on.
fn backup_path(path: &Path) -> PathBuf {
    let (mut backup, mut number) = (path.with_added_extension("backup"), 1);
    while backup.exists() {
        number += 1;
        backup = path.with_added_extension(format!("backup{number}"));
    }
    backup
}
