//! Reading traces from disk, which may be far larger than the memory.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicUsize},
};

use super::{
    files::{self, TRACE_ENDING, io_error},
    folder::has_ending,
    trace_file::TraceFile,
};
use crate::{
    game::Error,
    trace::{LoadedTrace, Loader, Original, Source},
};

/// The bytes of memory that traces share when they are only read. Learning needs a few hundred MB
/// beside them.
const READING_MEMORY: usize = 420 << 20;
/// The same for traces that are shown and changed.
const EDITING_MEMORY: usize = 1 << 30;
/// For editing, a file of up to this size is held as text, so that a project of many does not keep
/// them all open.
const SHORT_FILE: u64 = 1 << 20;
/// The budget of a short file, which is outside the shared one. Only entities with thousands of
/// attributes need this much.
const SHORT_FILE_MEMORY: usize = 256 << 20;

/// The memory that some traces share, in proportion to the sizes of their files.
pub struct MemoryBudget {
    memory: usize,
    total_size: f64,
    held: AtomicUsize,
    is_for_editing: bool,
}

impl MemoryBudget {
    pub fn for_reading(paths: &[impl AsRef<Path>]) -> Self {
        let total_size = paths.iter().map(|path| weight(path.as_ref())).sum();
        Self {
            memory: READING_MEMORY,
            total_size,
            held: AtomicUsize::new(0),
            is_for_editing: false,
        }
    }

    /// Each trace has its [`Original`], from which it is written back whole.
    pub fn for_editing(paths: &[impl AsRef<Path>]) -> Self {
        let long = paths.iter().map(AsRef::as_ref).filter(|path| size(path) > SHORT_FILE);
        Self {
            memory: EDITING_MEMORY,
            is_for_editing: true,
            ..Self::for_reading(&long.collect::<Vec<_>>())
        }
    }

    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// With `salvages`, it goes on past a line that cannot be read.
    pub fn load(&self, path: &Path, salvages: bool) -> Result<LoadedTrace, Error> {
        self.load_with(path, salvages, || File::open(path))
    }

    /// For a file outside the project, which its game may write over while the trace is open.
    pub fn load_copy(&self, path: &Path, scratch: &Path) -> Result<LoadedTrace, Error> {
        self.load_with(path, false, || {
            let mut copy = tempfile::tempfile_in(scratch)?;
            io::copy(&mut File::open(path)?, &mut copy).map(|_| copy)
        })
    }

    pub fn loader(&self, path: &Path, salvages: bool) -> Loader<'_> {
        let share = self.memory as f64 * weight(path) / self.total_size.max(weight(path));
        let memory =
            if self.is_short(path) { self.memory.min(SHORT_FILE_MEMORY) } else { share as usize };
        Loader { skips_bad_lines: salvages, memory: Some(memory), held: Some(&self.held) }
    }

    fn is_short(&self, path: &Path) -> bool {
        self.is_for_editing && size(path) <= SHORT_FILE
    }

    fn load_with(
        &self,
        path: &Path,
        salvages: bool,
        open: impl FnOnce() -> io::Result<File>,
    ) -> Result<LoadedTrace, Error> {
        let (mut loaded, source) =
            read(path, self.loader(path, salvages), self.is_short(path), open)?;
        if self.is_for_editing {
            loaded.trace.original = Original::new(source, !loaded.problems.is_empty());
        }
        Ok(loaded)
    }
}

/// 0 for a pipe.
fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

/// A file's weight in sharing the memory. It has a floor, since a short file can expand a
/// thousandfold and should not be thinned to make room for a long one.
fn weight(path: &Path) -> f64 {
    (size(path) as f64).max(1e7)
}

pub fn load(path: &Path, loader: Loader<'_>) -> Result<LoadedTrace, Error> {
    read(path, loader, false, || File::open(path)).map(|(loaded, _)| loaded)
}

/// The original of a trace that was recorded to this file.
pub fn original(path: &Path, file: File) -> Original {
    Original::new(Arc::new(TraceFile::open(path, file)), false)
}

fn read(
    path: &Path,
    loader: Loader<'_>,
    is_held: bool,
    open: impl FnOnce() -> io::Result<File>,
) -> Result<(LoadedTrace, Arc<TraceFile>), Error> {
    let (in_file, unread) =
        (|error: Error| error.in_file(path.display()), |error| io_error(path, "read", &error));
    files::limit_of(path).check(size(path).try_into().unwrap_or(usize::MAX)).map_err(in_file)?;
    // A pipe cannot be read twice.
    let mut file = match is_held || !path.is_file() {
        true => TraceFile::held(path, files::read_bytes(path)?),
        false => TraceFile::open(path, open().map_err(unread)?),
    };
    let count = file.count_lines()?;
    let loaded = loader.load(&files::stem(path), count, file.lines()).map_err(in_file)?;
    let (problems, cut) =
        (loaded.problems.into_iter().map(in_file).collect(), loaded.cut.map(in_file));
    Ok((LoadedTrace { problems, cut, ..loaded }, file.into()))
}

/// These paths, with each folder replaced by the traces in it and in the folders below it.
/// A folder adds no trace that is there already, which would then count twice.
pub fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let (folders, mut traces): (Vec<_>, Vec<_>) =
        paths.iter().cloned().partition(|path| path.is_dir());
    let mut seen: BTreeSet<PathBuf> = traces.iter().map(real).collect();
    for folder in folders {
        let mut found = Vec::new();
        gather(&folder, &mut found)?;
        if found.is_empty() {
            let cause = format!("this folder has no file whose name ends in {TRACE_ENDING}");
            return Err(Error::new(cause).in_file(folder.display()));
        }
        traces.extend(found.into_iter().filter(|path| seen.insert(real(path))));
    }
    Ok(traces)
}

fn gather(folder: &Path, traces: &mut Vec<PathBuf>) -> Result<(), Error> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listed = listed.map_err(|error| io_error(folder, "read", &error))?;
    listed.sort_by_key(fs::DirEntry::file_name);
    for item in listed.iter().filter(|item| !item.file_name().as_encoded_bytes().starts_with(b"."))
    {
        // A link to a folder is not followed, since it may lead back.
        if item.file_type().is_ok_and(|kind| kind.is_dir()) {
            gather(&item.path(), traces)?;
        } else if has_ending(&item.path(), TRACE_ENDING) {
            traces.push(item.path());
        }
    }
    Ok(())
}
