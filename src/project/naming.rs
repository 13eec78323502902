//! Names for new files, which every system accepts and tells apart.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use crate::game::expr::continues_word;

const MAX_LETTERS: usize = 60;
/// File systems allow 255 bytes. This leaves room for a number, an extension and a backup's
/// extension.
const MAX_BYTES: usize = 180;

/// The author's words as a file name that every system accepts, and that names no other folder.
pub fn file_name(words: &str) -> String {
    let words: String = words.nfc().collect();
    let parts = words.split(|letter| !continues_word(letter)).filter(|part| !part.is_empty());
    let name: String = parts.collect::<Vec<_>>().join("-").chars().take(MAX_LETTERS).collect();
    match name[..name.floor_char_boundary(MAX_BYTES)].trim_end_matches('-') {
        "" => "untitled".into(),
        device if is_device(device) => format!("{device}_"),
        name => name.into(),
    }
}

/// The first of `name`, `name-2`, `name-3`... that is neither on disk, in any letter case, nor
/// `taken`.
pub fn free_path(
    folder: &Path,
    name: &str,
    ending: &str,
    taken: impl Fn(&Path) -> bool,
) -> PathBuf {
    let on_disk: BTreeSet<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| key(&it.path())).collect();
    let name = file_name(name);
    let (mut path, mut number) = (folder.join(format!("{name}{ending}")), 1);
    while on_disk.contains(&key(&path)) || taken(&path) {
        number += 1;
        path = folder.join(format!("{name}-{number}{ending}"));
    }
    path
}

/// The path that [`free_path`] gave last, or the first that it would give.
pub fn last_path(folder: &Path, name: &str, ending: &str) -> PathBuf {
    let name = file_name(name);
    let numbered = (2..).map(|number| folder.join(format!("{name}-{number}{ending}")));
    numbered.take_while(|path| path.exists()).last().unwrap_or_else(|| folder.join(name + ending))
}

/// A key that is equal for file names that Windows or macOS treats as the same.
pub fn key(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_uppercase()
        .to_lowercase()
        .nfc()
        .collect()
}

/// The index of the first name that cannot be a file's name in a folder with the others, and the
/// reason.
pub fn unfit<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'static str)> {
    let mut keys = BTreeSet::new();
    names.into_iter().enumerate().find_map(|(index, name)| {
        let cause = if name.is_empty()
            || !name.chars().all(|letter| continues_word(letter) || "- ".contains(letter))
        {
            "its name becomes a file's, so it can have only letters, digits, spaces, - and _"
        } else if name.len() > MAX_BYTES {
            "its name becomes a file's, and is too long for that"
        } else if is_device(name) {
            "its name becomes a file's, and Windows keeps that name for a device"
        } else if !keys.insert(key(Path::new(name))) {
            "an earlier one has this name, or one that Windows and macOS take for the same"
        } else {
            return None;
        };
        Some((index, cause))
    })
}

/// Windows takes these for devices in any folder, and with any ending.
pub(super) fn is_device(name: &str) -> bool {
    let name = name
        .split(['.', ':'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(' ')
        .to_ascii_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    let is_port =
        port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number));
    is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&name.as_str())
}
