//! The one way in which a file is written, replaced or removed.
//!
//! An [`Output`] is made before the work that fills it, and before the file is read if the work
//! starts from it. It refuses a file that is read-only, that another program holds locked, or that
//! has changed in the meantime. The file is replaced in one step, so a reader or a crash finds
//! either all of the old contents or all of the new.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::TempPath;

use super::{
    FileKind,
    contents::FileContents,
    files::{self, io_error, retry_while_in_use},
    recording,
    stamps::Stamp,
    unused,
};
use crate::{game::Error, trace::Trace};

/// Starts the name of a copy that is being written, to replace a file.
pub(super) const COPY_PREFIX: &str = ".playact-saving-";
/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 1 << 20;

/// A file that is about to be written, with a record of its present state.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// `None` if there was no file.
    stamp: Option<Stamp>,
}

/// Where a file's old contents were kept, if they were.
pub type Backup = Option<PathBuf>;

impl Output {
    /// Also refuses to replace a file of another kind, or one of the `inputs` that the contents are
    /// made from.
    pub fn new(path: &Path, kind: &FileKind, inputs: &[&Path]) -> Result<Self, Error> {
        let output = Self::any(path);
        if !path.is_file() {
            return Ok(output);
        }
        let own = fs::canonicalize(path).ok();
        if inputs.iter().any(|input| fs::canonicalize(input).ok() == own) {
            return Err(
                output.refusal("this file is being read, and would be replaced; write elsewhere")
            );
        }
        let (file, mut head) = (output.lock()?, Vec::new());
        let read =
            files::decode_stream(io::BufReader::new(file)).take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| io_error(path, "read", &error))?;
        let head = String::from_utf8_lossy(&head);
        match FileKind::of(path, &head) {
            found if found == *kind || head.trim().is_empty() => Ok(output),
            found => Err(output
                .refusal(format!("it is {found}, and is not replaced by {kind}; write elsewhere"))),
        }
    }

    /// As [`Self::new`], without checking what the file holds. This is for files that are Playact's
    /// own.
    pub fn any(path: &Path) -> Self {
        Self { path: path.into(), stamp: Stamp::of(path) }
    }

    /// Writes contents that are unrelated to the old ones. If those differ, they are kept as a
    /// backup.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Result<Backup, Error> {
        self.replace(FileContents::Bytes(contents.as_ref()), true)
    }

    /// Replaces the contents, with no backup.
    pub fn overwrite(self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        self.replace(FileContents::Bytes(contents.as_ref()), false).map(drop)
    }

    /// Writes a new version of the file, with the fields of the old one that Playact does not use.
    /// The old one is kept as a backup if `keep_old` says so, or if one of those fields belonged to
    /// something that is gone.
    pub fn update(self, text: &str, keep_old: bool) -> Result<Backup, Error> {
        let is_document = self.path.is_file() && unused::applies_to(&self.path, text);
        // A file that is not text has no fields to keep.
        let old = is_document.then(|| files::read_text(&self.path).ok()).flatten();
        let carried = unused::carry(old.as_deref().unwrap_or_default(), text);
        self.replace(FileContents::Bytes(carried.text.as_bytes()), keep_old || carried.dropped > 0)
    }

    /// Writes a trace. The old file is kept as a backup if `keep_old` is set, or if the trace's
    /// original text is lost, so that its states may be thinned.
    pub fn write_trace(self, trace: &Trace, keep_old: bool) -> Result<Backup, Error> {
        self.replace(FileContents::Trace(trace), keep_old)
    }

    /// Removes the file, and keeps it as a backup.
    pub fn remove(self) -> Result<Backup, Error> {
        if !self.path.exists() {
            return Ok(None);
        }
        let mut old = self.lock()?;
        let backup = back_up(&self.path, &mut old)?;
        retry_while_in_use(|| fs::remove_file(&self.path))
            .map_err(|error| io_error(&self.path, "remove", &error))?;
        Ok(Some(backup))
    }

    pub(super) fn replace(
        self,
        version: FileContents<'_>,
        keep_old: bool,
    ) -> Result<Backup, Error> {
        let check_size = |size| {
            files::limit_of(&self.path).check(size).map_err(|it| it.in_file(self.path.display()))
        };
        if let FileContents::Bytes(bytes) = version {
            check_size(bytes.len())?;
        }
        let failed = |error| io_error(&self.path, "write", &error);
        // A device or a pipe cannot be replaced, only written to.
        if fs::metadata(&self.path).is_ok_and(|old| !old.is_file()) {
            return File::create(&self.path)
                .and_then(|mut it| version.write_to(&mut it))
                .map(|()| None)
                .map_err(failed);
        }
        // Through a link, so that the link stays one.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let mut copy = copy_beside(&target, |file| version.write_to(file)).map_err(failed)?;
        check_size(fs::metadata(&copy).map_err(failed)?.len().try_into().unwrap_or(usize::MAX))?;
        if !target.exists() {
            return copy
                .persist_noclobber(&target)
                .map(|()| None)
                .map_err(|error| failed(error.error));
        }
        let mut old = self.lock()?;
        let keep_old = keep_old || version.is_inexact();
        let is_kept =
            keep_old && old.metadata().map_err(failed)?.len() > 0 && !version.is_in(&mut old);
        let backup = is_kept.then(|| back_up(&self.path, &mut old)).transpose()?;
        // On Windows, not every file system can replace a file that is open.
        if cfg!(windows) {
            drop(old);
        }
        retry_while_in_use(|| fs::rename(&copy, &target)).map_err(failed)?;
        copy.disable_cleanup(true);
        Ok(backup)
    }

    /// Opens and locks the file, so that no other Playact replaces it. Fails if it has changed
    /// since this was made.
    fn lock(&self) -> Result<File, Error> {
        let failed = |error| io_error(&self.path, "write", &error);
        // Asked apart from opening it, which an administrator can do anyway.
        if fs::metadata(&self.path).map_err(failed)?.permissions().readonly() {
            return Err(self.refusal(
                "it is read-only, and is not replaced; make it writable, or write elsewhere",
            ));
        }
        let file = File::options().read(true).write(true).open(&self.path).map_err(failed)?;
        // Another writer holds the lock for a moment, and a recorder until it ends.
        let is_held = [0, 10, 50, 200, 500].into_iter().all(|pause| {
            thread::sleep(Duration::from_millis(pause));
            matches!(file.try_lock(), Err(TryLockError::WouldBlock))
        });
        if is_held || recording::is_under_way(&self.path) {
            return Err(self.refusal(
                "it is being recorded or written, and is not replaced; try again after that",
            ));
        }
        if Stamp::of(&self.path) != self.stamp {
            return Err(self.refusal(
                "something else has changed it meanwhile, so it is not replaced; try again",
            ));
        }
        Ok(file)
    }

    fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(cause).in_file(self.path.display())
    }
}

/// Writes files of any kinds into a folder, and gives the backups. If one is refused, none is
/// written.
pub fn write_all(
    folder: &Path,
    files: &[(String, String)],
    inputs: &[&Path],
) -> Result<Vec<PathBuf>, Error> {
    let output = |(name, text): &(String, String)| {
        Output::new(&folder.join(name), &FileKind::of(name.as_ref(), text), inputs)
    };
    let outputs = files.iter().map(output).collect::<Result<Vec<_>, _>>()?;
    outputs
        .into_iter()
        .zip(files)
        .filter_map(|(output, (_, text))| output.write(text).transpose())
        .collect()
}

/// A temporary file with the contents, in the folder of `target` and with its permissions.
fn copy_beside(
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made like any new file, where a temporary one would be readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(COPY_PREFIX)
        .make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(target) {
        file.as_file().set_permissions(old.permissions())?;
    }
    let mut buffered = BufWriter::with_capacity(1 << 16, file.as_file_mut());
    fill(&mut buffered)?;
    buffered.into_inner()?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn back_up(path: &Path, old: &mut File) -> Result<PathBuf, Error> {
    old.rewind().map_err(|error| io_error(path, "read", &error))?;
    keep_beside(path, |copy| io::copy(old, copy).map(drop))
}

/// Writes a version of a file as `NAME.bak`, or if that is taken, as `NAME.bak2` and so on.
pub(super) fn keep_beside(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PathBuf, Error> {
    let (mut backup, mut number) = (path.with_added_extension("bak"), 1);
    let mut copy = copy_beside(path, fill).map_err(|error| io_error(&backup, "write", &error))?;
    loop {
        match copy.persist_noclobber(&backup) {
            Ok(()) => return Ok(backup),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.path,
            Err(failure) => return Err(io_error(&backup, "write", &failure.error)),
        }
        number += 1;
        backup = path.with_added_extension(format!("bak{number}"));
    }
}
