//! The size and times of each file when this window last read or wrote it, which reveal a change
//! from outside.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(Self::from_metadata)
    }

    pub fn of_open(file: &fs::File) -> Option<Self> {
        file.metadata().ok().map(Self::from_metadata)
    }

    fn from_metadata(file: fs::Metadata) -> Self {
        Self { length: file.len(), modified: file.modified().ok(), created: file.created().ok() }
    }
}

/// Shared by the window, the saver and the watcher.
#[derive(Clone, Default)]
pub(super) struct Stamps(Arc<Mutex<BTreeMap<PathBuf, Stamp>>>);

impl Stamps {
    pub fn get(&self, path: &Path) -> Option<Stamp> {
        locked(&self.0).get(path).copied()
    }

    pub fn set(&self, path: &Path, stamp: Option<Stamp>) {
        match stamp {
            Some(stamp) => locked(&self.0).insert(path.into(), stamp),
            None => locked(&self.0).remove(path),
        };
    }

    /// Records the file's present stamp.
    pub fn renew(&self, path: &Path) {
        self.set(path, Stamp::of(path));
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        locked(&self.0).keys().cloned().collect()
    }
}

/// Locks a mutex, ignoring poisoning. What these locks guard is consistent after every step.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
