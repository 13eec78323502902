//! A trace file that grows as the game goes, so that a crash loses at most its last line.
//!
//! The recorder holds the trace locked, so that no command or window replaces it. It also holds a
//! lock on a marker file beside the trace. A marker that nobody holds is the sign of a crash.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use super::{
    files::{io_error, retry_while_in_use},
    flushing::Flusher,
};
use crate::{
    game::Error,
    trace::{Entry, EntryWriter, Header},
};

pub struct Recording {
    path: PathBuf,
    file: File,
    writer: EntryWriter,
    /// Of the file, up to the end of its last whole line.
    length: u64,
    /// Where each entry's line begins.
    starts: Vec<u64>,
    _marker: Marker,
    _flusher: Flusher,
}

struct Marker {
    trace: PathBuf,
    _held: File,
}

impl Drop for Marker {
    fn drop(&mut self) {
        remove_marker(&self.trace);
    }
}

fn marker_of(trace: &Path) -> PathBuf {
    trace.with_added_extension("recording")
}

pub(super) fn remove_marker(trace: &Path) {
    // If this fails, the only harm is that recovery is offered again.
    let _ = fs::remove_file(marker_of(trace));
}

/// Whether this or another window is recording to the file.
pub(super) fn is_under_way(trace: &Path) -> bool {
    File::open(marker_of(trace))
        .is_ok_and(|mark| matches!(mark.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn was_interrupted(trace: &Path) -> bool {
    marker_of(trace).exists() && !is_under_way(trace)
}

impl Recording {
    /// Refuses to replace a file.
    pub fn start(path: PathBuf, header: &Header) -> Result<Self, Error> {
        Self::create(&path, header).map_err(|error| io_error(&path, "write", &error))
    }

    /// As [`Self::start`]. A name that is taken, or about to be, gives
    /// [`io::ErrorKind::AlreadyExists`].
    pub fn create(path: &Path, header: &Header) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if path.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let held = File::create(marker_of(path))?;
        // On a file system without locks, the only harm is that another window takes the recording
        // for crashed.
        if let Err(TryLockError::WouldBlock) = held.try_lock() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let _marker = Marker { trace: path.into(), _held: held };
        let (mut file, line) = (File::create_new(path)?, header.line());
        // On Windows a lock would keep readers out too, so there only the marker is locked.
        if cfg!(unix) {
            let _ = file.lock();
        }
        if let Err(error) = file.write_all(line.as_bytes()) {
            let _ = fs::remove_file(path);
            return Err(error);
        }
        Ok(Self {
            path: path.into(),
            file,
            writer: EntryWriter::for_recording(),
            length: line.len() as u64,
            starts: Vec::new(),
            _marker,
            _flusher: Flusher::start(path),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether its name still leads to what was recorded. A program that ignores locks may have
    /// moved or replaced it.
    pub fn is_in_place(&self) -> bool {
        let mark = |file: fs::Metadata| (file.len(), file.modified().ok());
        self.file.metadata().ok().map(mark) == fs::metadata(&self.path).ok().map(mark)
    }

    /// An entry that cannot be written leaves no part of its line, and those after it are not
    /// tried.
    pub fn append(&mut self, entries: &[Entry]) -> Result<(), Error> {
        for entry in entries {
            let line = self
                .writer
                .checked_line(entry)
                .map_err(|error| error.in_file(self.path.display()))?;
            if let Err(error) = self.write(&line) {
                self.writer.lose_line();
                // If this fails too, the next line is written over the part.
                let _ = self.file.set_len(self.length);
                return Err(io_error(&self.path, "write", &error));
            }
            self.starts.push(self.length);
            self.length += line.len() as u64;
        }
        Ok(())
    }

    /// Keeps only so many of the first entries.
    pub fn truncate(&mut self, entries: usize) -> Result<(), Error> {
        let Some(length) = self.starts.get(entries).copied() else { return Ok(()) };
        self.file.set_len(length).map_err(|error| io_error(&self.path, "write", &error))?;
        self.starts.truncate(entries);
        self.length = length;
        self.writer.lose_line();
        Ok(())
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        self.file.seek(io::SeekFrom::Start(self.length))?;
        self.file.write_all(line.as_bytes())
    }

    /// Removes the file of a recording in which nothing was shown.
    pub fn discard(self) -> Result<(), Error> {
        drop(self.file);
        retry_while_in_use(|| fs::remove_file(&self.path))
            .map_err(|error| io_error(&self.path, "remove", &error))
    }
}
