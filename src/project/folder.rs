//! Where things are in a project folder.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub use super::naming::{file_name, free_path};
use super::{
    FileKind,
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING, io_error},
    output::{COPY_PREFIX, Output},
    recording,
    saver::LOCK_FILE,
};
use crate::{game::Error, sandbox::stage};

pub const TRACES: &str = "traces";
pub const BEHAVIORS: &str = "behaviors";
pub const EXPORTS: &str = "exports";
pub const MAPS: &str = "maps";
pub const MAP_ENDING: &str = ".xml";

/// Refuses a path that is not a folder that can be read.
pub fn check(folder: &Path) -> Result<(), Error> {
    if folder.is_file() {
        return Err(Error::new("this is a file, where a project folder was expected")
            .in_file(folder.display()));
    }
    fs::read_dir(folder).map(drop).map_err(|error| io_error(folder, "open", &error))
}

/// The game that a new project starts with.
#[derive(Clone, Debug, PartialEq)]
pub enum NewProjectGame {
    Rts,
    Stage,
    GameFile(PathBuf),
}

pub fn create(folder: &Path, start: &NewProjectGame) -> Result<(), Error> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::new("this folder is not empty; open it, or choose another")
            .in_file(folder.display()));
    }
    let game = match start {
        NewProjectGame::Rts => None,
        NewProjectGame::Stage => Some((stage::game(), stage::GAME_FILE.into())),
        NewProjectGame::GameFile(path) => Some((files::load_game(path)?, files::read_text(path)?)),
    };
    for subfolder in [TRACES, BEHAVIORS] {
        fs::create_dir_all(folder.join(subfolder))
            .map_err(|error| io_error(folder, "make", &error))?;
    }
    game.map_or(Ok(()), |(game, text)| {
        Output::any(&folder.join(file_name(&game.name) + GAME_ENDING)).overwrite(text)
    })
}

/// In any letter case, as Windows and macOS see it.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let Some(name) = path.file_name().map(OsStr::as_encoded_bytes) else { return false };
    name[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}

/// The folders that hold the files which are kept as text, directly or a folder down.
const TEXT_FOLDERS: [&str; 8] =
    [MAPS, "pins", "rehearsals", "scenes", "casts", "stories", "dramas", "drafts"];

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

fn is_project(folder: &Path) -> bool {
    [TRACES, BEHAVIORS, LOCK_FILE].iter().any(|name| folder.join(name).exists())
        || within(folder).any(|path| has_ending(&path, GAME_ENDING))
}

/// The project that this file belongs to, if any.
pub fn project_of(file: &Path) -> Option<PathBuf> {
    Some(project_around(file.parent()?))
        .filter(|folder| is_project(folder) || files(folder).iter().any(|it| it == file))
}

/// Guesses the project folder for a file in `folder`, when no project is open. It goes up only
/// through folders that have the names of a project's own.
pub fn project_around(folder: &Path) -> PathBuf {
    let is_one_of = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.ends_with(name));
    // A project may itself have the name of one of its folders.
    let holds_others =
        |folder: &&Path| [TRACES, BEHAVIORS].iter().any(|name| folder.join(name).is_dir());
    let subfolder = Some(folder)
        .filter(|it| is_one_of(it, &[TRACES, BEHAVIORS]) || is_one_of(it, &TEXT_FOLDERS));
    let subfolder = subfolder.or(folder.parent().filter(|it| is_one_of(it, &TEXT_FOLDERS)));
    let around = subfolder
        .map(|subfolder| subfolder.parent().filter(|it| is_project(it)).unwrap_or(subfolder));
    Some(folder).filter(holds_others).or(around).unwrap_or(folder).into()
}

/// The files of a project, by name, without traces that are still being recorded.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let is_ours = |folder: &Path, path: &Path| {
        let ends = |endings: &[&str]| endings.iter().any(|ending| has_ending(path, ending));
        match folder.strip_prefix(project).ok().and_then(Path::to_str) {
            // The resource files that macOS writes beside each file on a foreign disk or in a zip.
            _ if path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"._")) =>
            {
                false
            }
            Some("") => ends(&[GAME_ENDING, TRACE_ENDING, LIBRARY_ENDING]),
            Some(TRACES) => ends(&[GAME_ENDING, TRACE_ENDING]),
            Some(BEHAVIORS) => ends(&[LIBRARY_ENDING]),
            _ => {
                ends(&[".json", ".pddl", ".txt", MAP_ENDING])
                    && !ends(&[GAME_ENDING, LIBRARY_ENDING])
            }
        }
    };
    let folders = folders(project);
    let ours =
        folders.iter().flat_map(|folder| within(folder).filter(move |path| is_ours(folder, path)));
    let mut paths: Vec<_> = ours.filter(|path| !recording::is_under_way(path)).collect();
    paths.sort_by_cached_key(|path| files::stem(path));
    paths
}

/// The files of a project that must be valid: all but drafts, and also those directly in it whose
/// names end like one of Playact's formats.
pub fn finished_files(project: &Path) -> Vec<PathBuf> {
    let mut paths = files(project);
    paths.retain(|path| !has_ending(path, ".txt"));
    let is_named =
        |path: &PathBuf| matches!(FileKind::of_name(path), FileKind::Tagged(_) | FileKind::Script);
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    paths.extend(
        within(project)
            .filter(|path| is_named(path) && !is_hidden(path) && !recording::is_under_way(path)),
    );
    paths.sort();
    paths.dedup();
    paths
}

/// Removes the leftovers of a crash that hold no work: half-written copies, and empty recordings.
pub(super) fn remove_leftovers(project: &Path) {
    const LONGEST_SAVE: Duration = Duration::from_secs(600);
    for path in folders(project).iter().flat_map(|folder| within(folder)) {
        let Ok(file) = fs::metadata(&path) else { continue };
        let is_copy =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(COPY_PREFIX));
        let is_old =
            file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_SAVE));
        if (is_copy && is_old || file.len() == 0 && recording::was_interrupted(&path))
            && fs::remove_file(&path).is_ok()
        {
            recording::remove_marker(&path);
        }
    }
}

/// A path without the quotes that file managers copy with it, and with `~` as the home folder.
pub fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches('"');
    match (
        typed.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator)),
        std::env::home_dir(),
    ) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}
