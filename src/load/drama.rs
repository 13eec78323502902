//! Dramas and their policies on disk.

use std::path::Path;

use crate::{
    drama::{Drama, DramaFile, tree::Tree},
    game::Error,
    project::{files, folder},
};

pub const DRAMA_ENDING: &str = ".drama.json";
pub const POLICY_ENDING: &str = ".policy.json";

pub const BUILT_IN_DRAMAS: [(&str, &str); 3] = [
    ("dungeon-small", include_str!("../../assets/dramas/dungeon-small.drama.json")),
    ("dungeon-medium", include_str!("../../assets/dramas/dungeon-medium.drama.json")),
    ("dungeon-large", include_str!("../../assets/dramas/dungeon-large.drama.json")),
];

fn built_in(path: &Path) -> Option<&'static str> {
    BUILT_IN_DRAMAS
        .iter()
        .find(|(name, _)| path == Path::new(name) && !path.is_file())
        .map(|(_, text)| *text)
}

pub fn built_in_dramas() -> impl Iterator<Item = DramaFile> {
    BUILT_IN_DRAMAS.iter().filter_map(|(_, text)| DramaFile::from_json(text).ok())
}

/// Whether this is a built-in drama's name, or a file that is meant as a drama.
pub fn is_drama(path: &Path) -> bool {
    let says_so = |text: String| {
        serde_json::from_str::<serde_json::Value>(&text).is_ok_and(|file| {
            file["format"].as_str().is_some_and(|tag| tag.starts_with("playact-drama/"))
        })
    };
    // Only a plain file is looked into, since a pipe can be read but once.
    built_in(path).is_some()
        || folder::has_ending(path, DRAMA_ENDING)
        || path.is_file() && files::read_text(path).is_ok_and(says_so)
}

/// Reads a file, or else the built-in drama of that name, without checking its sense.
pub fn read_drama(path: &Path) -> Result<DramaFile, Error> {
    let text = match built_in(path) {
        Some(text) => text.into(),
        None if !path.exists() && path.extension().is_none() => {
            let names = BUILT_IN_DRAMAS.map(|(name, _)| name).join(", ");
            let cause = format!("there is no such file, and the built-in dramas are {names}");
            return Err(Error::new(cause).in_file(path.display()));
        }
        None => files::read_text(path)?,
    };
    DramaFile::from_json(&text).map_err(|error| error.in_file(path.display()))
}

pub fn load_policy(path: &Path, drama: &Drama) -> Result<Tree, Error> {
    Tree::from_json(&files::read_text(path)?, drama).map_err(|error| error.in_file(path.display()))
}
