use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use super::files::io_error;
use crate::{
    game::Error,
    trace::{Entry, EntryWriter, Header},
};

/// A trace file that grows as the game goes, so that a crash loses at most its last line.
pub struct Recording {
    path: PathBuf,
    file: File,
    writer: EntryWriter,
}

impl Recording {
    /// Refuses to replace a file.
    pub fn start(path: PathBuf, header: &Header) -> Result<Self, Error> {
        let create = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::create_new(&path)?;
            file.write_all(header.line().as_bytes()).map(|()| file)
        };
        let file = create().map_err(|error| io_error(&path, "write", &error))?;
        Ok(Self { path, file, writer: EntryWriter::default() })
    }

    pub fn append(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let lines: String = entries.iter().map(|entry| self.writer.line(entry)).collect();
        self.file.write_all(lines.as_bytes()).map_err(|error| io_error(&self.path, "write", &error))
    }

    /// Removes the file of a recording in which nothing was shown.
    pub fn discard(self) -> Result<(), Error> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(|error| io_error(&self.path, "remove", &error))
    }
}
