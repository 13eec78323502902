//! A trace file that grows as the game goes, so that a crash loses at most its last line.
//!
//! A mark lies beside it meanwhile, which the recorder holds locked. A mark that nobody holds tells of a crash.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

use super::files::{io_error, patiently};
use crate::{
    game::Error,
    trace::{Entry, EntryWriter, Header},
};

pub struct Recording {
    path: PathBuf,
    file: File,
    writer: EntryWriter,
    _mark: Mark,
}

struct Mark {
    trace: PathBuf,
    _held: File,
}

impl Drop for Mark {
    fn drop(&mut self) {
        unmark(&self.trace);
    }
}

fn mark_of(trace: &Path) -> PathBuf {
    trace.with_added_extension("recording")
}

pub(super) fn unmark(trace: &Path) {
    // One that stays only brings the offer to recover again.
    let _ = fs::remove_file(mark_of(trace));
}

/// Whether this or another window is recording to the file.
pub(super) fn is_under_way(trace: &Path) -> bool {
    File::open(mark_of(trace)).is_ok_and(|mark| matches!(mark.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn was_cut(trace: &Path) -> bool {
    mark_of(trace).exists() && !is_under_way(trace)
}

impl Recording {
    /// Refuses to replace a file.
    pub fn start(path: PathBuf, header: &Header) -> Result<Self, Error> {
        let create = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            if path.exists() {
                return Err(std::io::ErrorKind::AlreadyExists.into());
            }
            let held = File::create(mark_of(&path))?;
            // Without locks, another window would take the recording for cut short, and no more.
            let _ = held.lock();
            let (mark, mut file) = (Mark { trace: path.clone(), _held: held }, File::create_new(&path)?);
            file.write_all(header.line().as_bytes()).map(|()| (file, mark))
        };
        let (file, _mark) = create().map_err(|error| io_error(&path, "write", &error))?;
        Ok(Self { path, file, writer: EntryWriter::default(), _mark })
    }

    pub fn append(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let mut writer = self.writer.clone();
        let lines = entries.iter().map(|entry| writer.checked_line(entry)).collect::<Result<String, _>>();
        let lines = lines.map_err(|error| error.in_file(self.path.display()))?;
        self.writer = writer;
        self.file.write_all(lines.as_bytes()).map_err(|error| io_error(&self.path, "write", &error))
    }

    /// Removes the file of a recording in which nothing was shown.
    pub fn discard(self) -> Result<(), Error> {
        drop(self.file);
        patiently(|| fs::remove_file(&self.path)).map_err(|error| io_error(&self.path, "remove", &error))
    }
}
