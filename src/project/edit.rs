//! Changes to a project, as values. Applying one gives the edit that takes it back, so undo is
//! never written by hand.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Document, Project, files, folder, game_file, saver::Contents};
use crate::{
    game::Game,
    library::Library,
    trace::{Override, Revision, Trace},
};

/// A change to a project's files. Apply one with [`Project::edit`].
#[derive(Clone, Debug)]
pub enum Edit {
    /// Annotates a trace, trims it or drops actions from it.
    Revise {
        trace: PathBuf,
        revision: Revision,
    },
    Overrides {
        trace: PathBuf,
        overrides: Vec<Override>,
    },
    /// Replaces the game of the same name.
    Game {
        path: PathBuf,
        game: Arc<Game>,
    },
    /// Adds a game and turns to it, or with `None` removes the one in this file.
    GameFile {
        path: PathBuf,
        game: Option<Arc<Game>>,
    },
    /// Adds or replaces a trace, or with `None` removes it.
    Trace {
        path: PathBuf,
        trace: Option<Arc<Trace>>,
    },
    Library {
        path: PathBuf,
        library: Option<Arc<Library>>,
    },
    Text {
        path: PathBuf,
        text: Option<Arc<String>>,
    },
    /// Several in turn, which are undone together.
    All(Vec<Edit>),
}

impl Edit {
    pub fn text(path: PathBuf, text: impl Into<String>) -> Self {
        Self::Text { path, text: Some(Arc::new(text.into())) }
    }
}

/// The edits that undo and redo would apply, each with the label of the author's gesture.
#[derive(Default)]
pub(super) struct UndoHistory {
    undo: Vec<(String, Edit)>,
    redo: Vec<(String, Edit)>,
}

impl UndoHistory {
    pub fn push(&mut self, label: String, inverse: Edit) {
        self.undo.push((label, inverse));
        self.redo.clear();
    }
}

impl Project {
    /// Makes a change and saves it. `label` completes "Undo ...".
    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        if let Some(inverse) = self.apply(edit) {
            self.history.push(label.into(), inverse);
        }
    }

    /// As [`Self::edit`], for a gesture that makes many edits, as typing or dragging does. If the
    /// last edit had this label, one undo takes back both.
    pub fn edit_on(&mut self, label: impl Into<String>, edit: Edit) {
        let label = label.into();
        if self.undo_label() != Some(&label) || !self.history.redo.is_empty() {
            return self.edit(label, edit);
        }
        let Some(inverse) = self.apply(edit) else { return };
        match (self.history.undo.last_mut(), inverse) {
            (Some((_, Edit::Text { path, .. })), Edit::Text { path: same, .. })
                if *path == same => {}
            (Some((_, Edit::Library { path, .. })), Edit::Library { path: same, .. })
                if *path == same => {}
            (_, inverse) => self.history.undo.push((label, inverse)),
        }
    }

    /// Makes and saves a change that follows from others, without adding a step to the undo
    /// history.
    pub fn derive(&mut self, edit: Edit) {
        self.apply(edit);
    }

    /// Has the file kept as a backup when it is next saved.
    pub fn back_up_before_saving(&mut self, path: &Path) {
        self.partly_read.insert(path.into());
    }

    /// Adds a trace that was recorded straight to its file. This cannot be undone.
    pub fn add_recorded(&mut self, path: PathBuf, trace: Trace) {
        self.stamps.renew(&path);
        self.apply(Edit::Trace { path, trace: Some(Arc::new(trace)) });
    }

    /// Adds a copy of the library that was read from this file, and says where it is.
    pub fn add_library_from(&mut self, source: &Path, library: Library) -> PathBuf {
        let name = files::stem(source);
        let path = self.new_library_path(&name);
        self.saver.note_origin(&path, source);
        self.edit(
            format!("add {name}"),
            Edit::Library { path: path.clone(), library: Some(library.into()) },
        );
        path
    }

    /// Has a library that is about to be added keep the unused fields of the one that it copies.
    pub fn note_copy_of_library(&self, copy: &Path, original: &Path) {
        self.saver.note_origin(copy, original);
    }

    /// Adds a library that was just exported, if it was written to a folder where the project keeps
    /// libraries.
    pub fn add_exported(&mut self, path: &Path, library: Arc<Library>) {
        let inside = path.parent().is_some_and(|parent| {
            parent == self.folder || parent == self.folder.join(folder::BEHAVIORS)
        });
        if inside && folder::has_ending(path, files::LIBRARY_ENDING) {
            self.damaged.retain(|file| file.path != path);
            self.stamps.renew(path);
            swap_document(&mut self.libraries, path, &mut Some(library));
            self.revision += 1;
        }
    }

    /// The labels of what undo would take back, last first, and of what redo would do, next first.
    pub fn history(&self) -> [impl Iterator<Item = &str>; 2] {
        [&self.history.undo, &self.history.redo]
            .map(|stack| stack.iter().rev().map(|(label, _)| label.as_str()))
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo.last().map(|(label, _)| label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo.last().map(|(label, _)| label.as_str())
    }

    /// Takes back the last edit, and gives its label.
    pub fn undo(&mut self) -> Option<String> {
        self.step_history(|history| (&mut history.undo, &mut history.redo))
    }

    pub fn redo(&mut self) -> Option<String> {
        self.step_history(|history| (&mut history.redo, &mut history.undo))
    }

    fn step_history(
        &mut self,
        from_and_to: fn(&mut UndoHistory) -> (&mut Stack, &mut Stack),
    ) -> Option<String> {
        let (label, edit) = from_and_to(&mut self.history).0.pop()?;
        let inverse = self.apply(edit)?;
        from_and_to(&mut self.history).1.push((label.clone(), inverse));
        Some(label)
    }

    /// Makes a change and saves it. `None` if there is nothing to change.
    fn apply(&mut self, edit: Edit) -> Option<Edit> {
        if let Edit::All(edits) = edit {
            let mut inverses: Vec<_> =
                edits.into_iter().filter_map(|edit| self.apply(edit)).collect();
            inverses.reverse();
            return (!inverses.is_empty()).then_some(Edit::All(inverses));
        }
        self.saver.journal().note(&edit);
        let inverse = self.change(edit)?;
        match &inverse {
            Edit::Revise { trace: path, .. }
            | Edit::Overrides { trace: path, .. }
            | Edit::Trace { path, .. } => {
                self.save(path, content(&self.traces, path).map(Contents::Trace));
            }
            Edit::Game { path, .. } | Edit::GameFile { path, .. } => {
                let (game, file) = (content(&self.games, path), path.clone());
                self.save(path, game.map(|game| text(move || game_file::text(&file, &game))));
            }
            Edit::Library { path, .. } => {
                self.save(
                    path,
                    content(&self.libraries, path).map(|library| text(move || library.to_json())),
                );
            }
            Edit::Text { path, .. } => self.save(
                path,
                content(&self.texts, path).map(|own| text(move || String::clone(&own))),
            ),
            Edit::All(_) => {}
        }
        Some(inverse)
    }

    /// Makes a single change in memory, and gives the edit that takes it back.
    pub(super) fn change(&mut self, mut edit: Edit) -> Option<Edit> {
        match &mut edit {
            Edit::All(_) => return None,
            Edit::Revise { revision, .. } if revision.is_empty() => return None,
            Edit::Revise { trace, revision } => {
                // The undo history is lost when the window closes, so the uncut recording is backed
                // up.
                if revision.is_cut() && self.cut.insert(trace.clone()) {
                    self.partly_read.insert(trace.clone());
                }
                let content = &mut self.traces.iter_mut().find(|it| it.path == *trace)?.content;
                if !self.prepared.as_mut().is_some_and(|it| it.swap_with(content, revision)) {
                    self.keep_prepared(None);
                    revision.swap_with(self.trace_mut(trace)?);
                }
            }
            Edit::Overrides { trace, overrides } => {
                mem::swap(&mut self.trace_mut(trace)?.header.overrides, overrides)
            }
            Edit::Game { path, game } => {
                let document =
                    self.games.iter_mut().find(|other| other.content.name == game.name)?;
                mem::swap(&mut document.content, game);
                document.path.clone_from(path);
            }
            Edit::GameFile { path, game } => self.swap_game(path, game)?,
            Edit::Trace { path, trace } => swap_document(&mut self.traces, path, trace),
            Edit::Library { path, library } => swap_document(&mut self.libraries, path, library),
            Edit::Text { path, text } if self.text(path) == text.as_ref() => return None,
            Edit::Text { path, text } => swap_document(&mut self.texts, path, text),
        }
        self.revision += 1;
        Some(edit)
    }

    /// `None` if the game has to stay: a trace or a library is of it, or it is the only one.
    fn swap_game(&mut self, path: &Path, game: &mut Option<Arc<Game>>) -> Option<()> {
        if let Some(new) = game.take() {
            self.games.push(Document::new(path.into(), new));
            self.chosen_game = self.games.len() - 1;
            return Some(());
        }
        let index = self.games.iter().position(|it| it.path == path)?;
        let name = &self.games[index].content.name;
        let is_used = self.traces.iter().any(|it| it.content.header.game == *name)
            || self.libraries.iter().any(|it| it.content.game.name == *name);
        if is_used || self.games.len() == 1 {
            return None;
        }
        *game = Some(self.games.remove(index).content);
        self.chosen_game = self.chosen_game.saturating_sub(usize::from(self.chosen_game >= index));
        Some(())
    }

    fn trace_mut(&mut self, path: &Path) -> Option<&mut Trace> {
        self.traces
            .iter_mut()
            .find(|trace| trace.path == path)
            .map(|trace| self.spare.unshare(&mut trace.content))
    }

    /// Without contents, the file is removed, and kept as a backup.
    fn save(&mut self, path: &Path, contents: Option<Contents>) {
        self.damaged.retain(|file| file.path != path);
        let backup = self.partly_read.remove(path) || contents.is_none();
        self.saver.save(path.into(), contents, backup);
    }
}

type Stack = Vec<(String, Edit)>;

fn text(make: impl Fn() -> String + Send + 'static) -> Contents {
    Contents::Text(Box::new(make))
}

fn content<T>(documents: &[Document<T>], path: &Path) -> Option<Arc<T>> {
    documents.iter().find(|document| document.path == path).map(|document| document.content.clone())
}

fn swap_document<T>(documents: &mut Vec<Document<T>>, path: &Path, content: &mut Option<Arc<T>>) {
    let old = documents
        .iter()
        .position(|document| document.path == path)
        .map(|index| documents.remove(index).content);
    documents.extend(mem::replace(content, old).map(|content| Document::new(path.into(), content)));
    documents.sort_by_key(|document| files::stem(&document.path));
}
