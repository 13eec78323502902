//! Where things are in a project folder.

use std::{
    fs,
    path::{Component, Path, PathBuf},
    time::Duration,
};

use super::{
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING, io_error},
    recording,
};
use crate::{game::Error, sandbox::stage};

pub const TRACES: &str = "traces";
pub const BEHAVIORS: &str = "behaviors";
pub const MAPS: &str = "maps";
pub const MAP_ENDING: &str = ".xml";

/// Refuses a path that is not a folder that can be read.
pub fn check(folder: &Path) -> Result<(), Error> {
    if folder.is_file() {
        return Err(Error::new("this is a file, where a project folder was expected").in_file(folder.display()));
    }
    fs::read_dir(folder).map(drop).map_err(|error| io_error(folder, "open", &error))
}

/// The game that a new project is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Rts,
    Stage,
    GameFile(PathBuf),
}

pub fn create(folder: &Path, start: &Start) -> Result<(), Error> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::new("this folder is not empty; open it, or choose another").in_file(folder.display()));
    }
    let game = match start {
        Start::Rts => None,
        Start::Stage => Some((stage::game(), stage::GAME_FILE.into())),
        Start::GameFile(path) => Some((files::load_game(path)?, files::read_text(path)?)),
    };
    for subfolder in [TRACES, BEHAVIORS] {
        fs::create_dir_all(folder.join(subfolder)).map_err(|error| io_error(folder, "make", &error))?;
    }
    game.map_or(Ok(()), |(game, text)| files::write_atomically(&folder.join(file_name(&game.name) + GAME_ENDING), text))
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().ends_with(ending))
}

/// The folders that hold the files which are kept as text, directly or a folder down.
const TEXT_FOLDERS: [&str; 8] = [MAPS, "pins", "rehearsals", "scenes", "casts", "stories", "dramas", "drafts"];

fn within(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Every folder of a project that may hold its files.
pub(super) fn folders(project: &Path) -> Vec<PathBuf> {
    let texts = TEXT_FOLDERS.map(|name| project.join(name));
    let inner: Vec<_> = texts.iter().flat_map(|folder| within(folder)).collect();
    let own = [project.into(), project.join(TRACES), project.join(BEHAVIORS)];
    own.into_iter().chain(texts).chain(inner).filter(|path| path.is_dir()).collect()
}

/// The files of a project, by name, without traces that are still being recorded.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let is_ours = |folder: &Path, path: &Path| {
        let ends = |endings: &[&str]| endings.iter().any(|ending| has_ending(path, ending));
        match folder.strip_prefix(project).ok().and_then(Path::to_str) {
            Some("") => ends(&[GAME_ENDING, TRACE_ENDING, LIBRARY_ENDING]),
            Some(TRACES) => ends(&[TRACE_ENDING]),
            Some(BEHAVIORS) => ends(&[LIBRARY_ENDING]),
            _ => ends(&[".json", ".pddl", ".txt", MAP_ENDING]) && !ends(&[GAME_ENDING, LIBRARY_ENDING]),
        }
    };
    let folders = folders(project);
    let ours = folders.iter().flat_map(|folder| within(folder).filter(move |path| is_ours(folder, path)));
    let mut paths: Vec<_> = ours.filter(|path| !recording::is_under_way(path)).collect();
    paths.sort_by_cached_key(|path| files::stem(path));
    paths
}

/// Removes what a crash left that holds no work: half-written copies, and recordings without a first line.
pub(super) fn sweep(project: &Path) {
    const LONGEST_SAVE: Duration = Duration::from_secs(600);
    for path in folders(project).iter().flat_map(|folder| within(folder)) {
        let Ok(file) = fs::metadata(&path) else { continue };
        let is_copy = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(files::COPY_PREFIX));
        let is_old = file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_SAVE));
        if (is_copy && is_old || file.len() == 0 && recording::was_cut(&path)) && fs::remove_file(&path).is_ok() {
            recording::unmark(&path);
        }
    }
}

/// The author's words as a file name that every system accepts, and that names no other folder.
pub fn file_name(words: &str) -> String {
    let parts = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|part| !part.is_empty());
    let name: String = parts.collect::<Vec<_>>().join("-").chars().take(60).collect();
    if name.is_empty() { "untitled".into() } else { name }
}

/// The first of `name`, `name-2`, `name-3`... that is neither on disk nor `taken`.
pub fn free_path(folder: &Path, name: &str, ending: &str, taken: impl Fn(&Path) -> bool) -> PathBuf {
    let name = file_name(name);
    let (mut path, mut number) = (folder.join(format!("{name}{ending}")), 1);
    while path.exists() || taken(&path) {
        number += 1;
        path = folder.join(format!("{name}-{number}{ending}"));
    }
    path
}

/// A path without the quotes that file managers copy with it, and with `~` as the home folder.
pub fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches('"');
    match (typed.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// The file of a screenshot that a trace names. A trace may come from anyone, so it may not reach outside the project,
/// by `..` or through a link.
pub fn image_path(project: &Path, trace: &Path, image: &str) -> Result<PathBuf, Error> {
    let outside = || Error::new(format!("the image \"{image}\" is outside the project")).in_file(trace.display());
    if Path::new(image).components().any(|part| matches!(part, Component::RootDir | Component::Prefix(_))) {
        return Err(outside());
    }
    let real = |path: &Path| fs::canonicalize(path).map_err(|error| io_error(path, "read", &error));
    let path = real(&trace.with_file_name(image))?;
    if path.starts_with(real(project)?) { Ok(path) } else { Err(outside()) }
}
