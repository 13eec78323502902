//! Reading single files, with errors that name them.

use std::{fs, io, path::Path, thread, time::Duration};

pub use super::encoding::{decode, decode_stream};
use crate::{
    game::{Error, Game, limits},
    library::Library,
    trace::{Loader, Trace},
};

pub const GAME_ENDING: &str = ".game.json";
pub const TRACE_ENDING: &str = ".trace.jsonl";
pub const LIBRARY_ENDING: &str = ".library.json";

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
    let size = file
        .metadata()
        .ok()
        .filter(fs::Metadata::is_file)
        .map(|it| it.len().try_into().unwrap_or(usize::MAX));
    let limit = Some(limit_of(path)).filter(|it| size.is_some() || it.max < limits::STREAM.max);
    let (limit, size) = (limit.unwrap_or(limits::STREAM), size.unwrap_or(0));
    let bytes =
        if size > limit.max { None } else { read_up_to(file, size, limit.max).map_err(unread)? };
    bytes.ok_or_else(|| limit.error().in_file(path.display()))
}

/// The limit on a file's size, by its name.
pub(super) fn limit_of(path: &Path) -> limits::Limit {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.strip_suffix(".json").and_then(|name| name.rsplit_once('.')) {
        Some((_, kind)) => limits::of_kind(kind),
        None if name.ends_with(".jsonl") => limits::TRACE_FILE,
        None => limits::FILE,
    }
}

/// Reads all of `input`, or returns `None` if it has more than `most` bytes. Running out of memory
/// is an error and not an abort.
pub fn read_up_to(
    mut input: impl io::Read,
    expected: usize,
    most: usize,
) -> io::Result<Option<Vec<u8>>> {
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

/// Retries a change to a file that is in use. Windows will not replace or remove a file that
/// another program has open, as a virus scanner briefly does with each new one. Elsewhere this
/// tries once.
pub(super) fn retry_while_in_use(mut change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    // Access denied, sharing violation and lock violation.
    let is_in_use =
        |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    for pause in [10, 30, 100, 300, 600] {
        match change() {
            Err(error) if is_in_use(&error) => thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    change()
}

/// A file's name without any of our endings, in whatever letter case. The path may have been
/// written on Windows.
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
    let bare =
        without_ending(name, &["json", "jsonl"]).and_then(|name| without_ending(name, &kinds));
    bare.map_or_else(
        || Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into(),
        String::from,
    )
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (rest, last) = name.rsplit_once('.')?;
    endings.iter().any(|ending| ending.eq_ignore_ascii_case(last)).then_some(rest)
}

pub fn load_game(path: &Path) -> Result<Game, Error> {
    Game::from_json(&read_text(path)?).map_err(|error| error.in_file(path.display()))
}

pub fn load_trace(path: &Path) -> Result<Trace, Error> {
    super::traces::load(path, Loader::default()).map(|loaded| loaded.trace)
}

pub fn load_library(path: &Path) -> Result<Library, Error> {
    Library::from_json(&read_text(path)?).map_err(|error| error.in_file(path.display()))
}
