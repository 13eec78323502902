//! The project folder on disk: its game, traces, libraries and maps, edits to them with undo, and
//! background jobs.

pub mod annotate;
mod content;
mod contents;
mod edit;
mod encoding;
pub mod files;
mod flushing;
pub mod folder;
mod game_file;
mod goal_calls;
mod goals;
mod jobs;
mod journal;
pub mod json_edits;
mod kind;
pub mod learning;
pub mod naming;
mod open;
pub mod output;
mod path_scope;
mod recording;
mod recovery;
pub mod sample;
mod saver;
pub mod scenes;
mod spare;
mod stamps;
mod texts;
mod threads;
mod trace_file;
pub mod traces;
pub mod unused;
mod watcher;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use content::trace_budget;
pub use edit::Edit;
pub use jobs::{Job, Jobs, Progress, Waker};
pub(crate) use journal::schema as journal_schema;
pub use kind::{ANNOTATIONS_KEY, FileKind};
pub use output::Output;
pub use path_scope::PathScope;
pub use recording::Recording;
pub use saver::Keep;
pub use spare::PreparedTrim;
pub use threads::Threads;

use self::{edit::UndoHistory, recovery::Recovery, saver::Saver, stamps::Stamps, watcher::Watcher};
use crate::{
    adapter::{self, GameAdapter},
    game::{Error, Game, Name},
    library::Library,
    trace::Trace,
};

/// An open project. Every change goes through [`Project::edit`], which saves it.
pub struct Project {
    folder: PathBuf,
    /// Never empty. A built-in game has the path at which it is saved once it has goals of the
    /// author's.
    games: Vec<Document<Game>>,
    chosen_game: usize,
    traces: Vec<Document<Trace>>,
    libraries: Vec<Document<Library>>,
    /// Every other file of ours, which whoever uses it reads from its text.
    texts: Vec<Document<String>>,
    damaged: Vec<Damaged>,
    /// Files that hold more than was read from them, and so are backed up before they are first
    /// replaced.
    partly_read: BTreeSet<PathBuf>,
    /// The traces that have lost entries or actions since the project was opened. The first time,
    /// they are backed up.
    cut: BTreeSet<PathBuf>,
    spare: spare::SpareTrace,
    prepared: Option<PreparedTrim>,
    history: UndoHistory,
    saver: Saver,
    stamps: Stamps,
    watcher: Option<Watcher>,
    /// A change from outside was ignored while its file was being saved, so the folder must be
    /// checked again.
    look_again_later: bool,
    recovery: Recovery,
    revision: u64,
}

/// A file and what it holds.
#[derive(Debug)]
pub struct Document<T> {
    pub path: PathBuf,
    pub content: Arc<T>,
    /// What is wrong with the parts that could not be read.
    pub unread: Vec<Error>,
}

/// A file of which nothing can be used.
#[derive(Clone, Debug)]
pub struct Damaged {
    pub path: PathBuf,
    pub error: Error,
}

impl<T> Document<T> {
    fn new(path: PathBuf, content: impl Into<Arc<T>>) -> Self {
        Self { path, content: content.into(), unread: Vec::new() }
    }

    pub fn name(&self) -> String {
        files::stem(&self.path)
    }
}

impl Project {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or(self.folder.as_os_str()).to_string_lossy().into()
    }

    /// Rises with every change, so that whatever is worked out from the project can be kept until
    /// it does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.games[self.chosen_game].content
    }

    /// What the chosen game offers.
    pub fn adapter(&self) -> &'static dyn GameAdapter {
        adapter::of(&self.game().name)
    }

    pub fn game_names(&self) -> impl Iterator<Item = &Name> {
        self.games.iter().map(|game| &game.content.name)
    }

    /// Turns to another of the folder's games, with its traces and libraries.
    pub fn choose_game(&mut self, name: &Name) {
        let index = self.game_names().position(|other| other == name);
        self.chosen_game = index.unwrap_or(self.chosen_game);
        self.revision += 1;
    }

    /// The chosen game's traces, by name.
    pub fn traces(&self) -> impl Iterator<Item = &Document<Trace>> {
        self.traces.iter().filter(|trace| trace.content.header.game == self.game().name)
    }

    pub fn trace(&self, path: &Path) -> Option<&Document<Trace>> {
        self.traces().find(|trace| trace.path == path)
    }

    /// The chosen game's libraries, by name.
    pub fn libraries(&self) -> impl Iterator<Item = &Document<Library>> {
        self.libraries.iter().filter(|library| library.content.game.name == self.game().name)
    }

    pub fn library(&self, path: &Path) -> Option<&Document<Library>> {
        self.libraries().find(|library| library.path == path)
    }

    /// The name of the game that one of its traces, libraries or game files is for.
    pub fn game_of(&self, path: &Path) -> Option<&Name> {
        let traces = self.traces.iter().map(|it| (&it.path, &it.content.header.game));
        let libraries = self.libraries.iter().map(|it| (&it.path, &it.content.game.name));
        let games = self.games.iter().map(|it| (&it.path, &it.content.name));
        traces.chain(libraries).chain(games).find(|(own, _)| *own == path).map(|(_, game)| game)
    }

    pub fn damaged(&self) -> &[Damaged] {
        &self.damaged
    }

    /// A free path for a new trace with a name like `name`.
    pub fn new_trace_path(&self, name: &str) -> PathBuf {
        self.free_path(folder::TRACES, name, files::TRACE_ENDING)
    }

    /// A free path for a new library with a name like `name`.
    pub fn new_library_path(&self, name: &str) -> PathBuf {
        self.free_path(folder::BEHAVIORS, name, files::LIBRARY_ENDING)
    }

    /// A name is taken by a file of that name in any of the folders, since cases know their trace
    /// by name alone.
    pub fn free_path(&self, subfolder: &str, name: &str, ending: &str) -> PathBuf {
        let held = self
            .traces
            .iter()
            .map(|trace| &trace.path)
            .chain(self.libraries.iter().map(|it| &it.path));
        let held = held.chain(self.texts.iter().map(|text| &text.path));
        let taken: BTreeSet<_> = held.map(|path| naming::key(path)).collect();
        naming::free_path(&self.folder.join(subfolder), name, ending, |path| {
            taken.contains(&naming::key(path))
        })
    }

    /// A path as it is shown: from the project folder and with `/`, if it is inside.
    pub fn shorten(&self, path: &Path) -> String {
        let inside = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        path.strip_prefix(&self.folder).map_or_else(|_| path.display().to_string(), inside)
    }

    pub fn is_saving(&self) -> bool {
        self.saver.is_busy()
    }

    /// A function that returns once the changes made so far are on disk, or have failed to get
    /// there.
    pub fn pending_saves(&self) -> impl FnOnce() + Send + use<> {
        self.saver.pending()
    }

    /// Whether a save has failed, so that some work is only in memory.
    pub fn has_unsaved_work(&self) -> bool {
        self.saver.has_failed()
    }

    /// Tries the failed saves again.
    pub fn save_again(&mut self) {
        self.saver.retry();
    }

    /// The files that were changed both here and outside, and wait for the author to choose a
    /// version.
    pub fn conflicts(&self) -> impl Iterator<Item = &Path> {
        self.saver.conflicts()
    }

    pub fn settle_conflict(&mut self, path: &Path, keep: Keep) {
        self.saver.settle(path, keep);
        self.look_again_later = true;
    }

    /// The saves that failed since the last call.
    pub fn save_errors(&mut self) -> Vec<Error> {
        let errors = self.saver.poll();
        self.drop_recovered_journals();
        errors
    }
}
