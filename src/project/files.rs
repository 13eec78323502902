//! Reading and writing single files, with errors that name them.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    thread,
    time::Duration,
};

pub use super::encoding::{decode, decode_stream};
use crate::{
    game::{Error, Game, limits},
    library::Library,
    trace::Trace,
};

pub const GAME_ENDING: &str = ".game.json";
pub const TRACE_ENDING: &str = ".trace.jsonl";
pub const LIBRARY_ENDING: &str = ".library.json";
/// Starts the name of a copy that is being written, to replace a file.
pub(super) const COPY_PREFIX: &str = ".playact-saving-";

/// An error of the file system, in plain words.
pub fn io_error(path: &Path, doing: &str, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        io::ErrorKind::PermissionDenied => "permission is denied".into(),
        io::ErrorKind::ReadOnlyFilesystem => "the disk is read-only".into(),
        io::ErrorKind::StorageFull => "the disk is full".into(),
        _ => error.to_string(),
    };
    Error::new(format!("cannot {doing} it: {cause}")).in_file(path.display())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let unread = |error| io_error(path, "read", &error);
    let file = fs::File::open(path).map_err(unread)?;
    let size = file.metadata().ok().filter(fs::Metadata::is_file).map(|it| it.len().try_into().unwrap_or(usize::MAX));
    let limit = Some(limit_of(path)).filter(|it| size.is_some() || it.most < limits::STREAM.most);
    let (limit, size) = (limit.unwrap_or(limits::STREAM), size.unwrap_or(0));
    let bytes = if size > limit.most { None } else { read_up_to(file, size, limit.most).map_err(unread)? };
    bytes.ok_or_else(|| limit.error().in_file(path.display()))
}

/// The limit on a file's size, by its name.
fn limit_of(path: &Path) -> limits::Limit {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.strip_suffix(".json").and_then(|name| name.rsplit_once('.')) {
        Some((_, kind)) => limits::of_kind(kind),
        None => limits::FILE,
    }
}

/// `None` if there is more. Memory that runs out is an error, and little more is asked for than is filled.
pub fn read_up_to(mut input: impl io::Read, expected: usize, most: usize) -> io::Result<Option<Vec<u8>>> {
    let (mut bytes, mut room) = (Vec::new(), expected + 1);
    while bytes.len() <= most {
        room = room.min(most + 1 - bytes.len());
        bytes.try_reserve_exact(room)?;
        if io::Read::read_to_end(&mut io::Read::take(&mut input, room as u64), &mut bytes)? < room {
            return Ok(Some(bytes));
        }
        room = (bytes.len() / 4).max(1 << 16);
    }
    Ok(None)
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    decode(read_bytes(path)?).map_err(|error| error.in_file(path.display()))
}

/// Replaces a file in one step, so that a reader or a crash finds either all of the old or all of the new.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    limit_of(path).check(contents.as_ref().len()).map_err(|error| error.in_file(path.display()))?;
    let write = || -> io::Result<()> {
        // A device or a pipe cannot be replaced, only written to.
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return fs::write(path, contents);
        }
        // Through a link, so that the link stays one.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Made like any new file, where a temporary one would be readable by its owner alone.
        let mut file =
            tempfile::Builder::new().prefix(COPY_PREFIX).make_in(folder, |name| fs::File::create_new(name))?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        let mut copy = file.into_temp_path();
        patiently(|| fs::rename(&copy, &path))?;
        copy.disable_cleanup(true);
        Ok(())
    };
    write().map_err(|error| io_error(path, "write", &error))
}

/// Windows will not replace or remove a file that another program has open, as a virus scanner has each new one for a
/// moment. Elsewhere this tries once.
pub(super) fn patiently(mut change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    // Access denied, sharing violation and lock violation.
    let is_in_use = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    for pause in [10, 30, 100, 300, 600] {
        match change() {
            Err(error) if is_in_use(&error) => thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    change()
}

/// A file's name without any of our endings, in whatever letter case. The path may have been written on Windows.
pub fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.rsplit('\\').next().unwrap_or_default();
    let kinds = [
        "game",
        "trace",
        "library",
        "pin",
        "pins",
        "rehearsal",
        "scene",
        "cast",
        "pattern",
        "story",
        "drama",
        "policy",
    ];
    let bare = without_ending(name, &["json", "jsonl"]).and_then(|name| without_ending(name, &kinds));
    bare.map_or_else(|| Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into(), String::from)
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (rest, last) = name.rsplit_once('.')?;
    endings.iter().any(|ending| ending.eq_ignore_ascii_case(last)).then_some(rest)
}

pub fn load_game(path: &Path) -> Result<Game, Error> {
    Game::from_json(&read_text(path)?).map_err(|error| error.in_file(path.display()))
}

pub fn load_trace(path: &Path) -> Result<Trace, Error> {
    Trace::from_jsonl(&stem(path), &read_text(path)?).map_err(|error| error.in_file(path.display()))
}

/// Refuses a trace that could not be loaded again.
pub fn save_trace(path: &Path, trace: &Trace) -> Result<(), Error> {
    write_atomically(path, trace.to_checked_jsonl().map_err(|error| error.in_file(path.display()))?)
}

pub fn load_library(path: &Path) -> Result<Library, Error> {
    Library::from_json(&read_text(path)?).map_err(|error| error.in_file(path.display()))
}
