//! Changes to a project, as values. Applying one gives the edit that takes it back, so undo is never written by hand.

use std::{
    collections::BTreeMap,
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Document, Project, files, folder, goals};
use crate::{
    game::{GoalType, Name},
    library::Library,
    trace::{ActionId, Annotation, Override, Trace},
};

#[derive(Clone, Debug)]
pub enum Edit {
    /// Gives some actions of a trace these annotations, in place of those that they have.
    Annotations {
        trace: PathBuf,
        actions: BTreeMap<ActionId, Vec<Annotation>>,
    },
    Overrides {
        trace: PathBuf,
        overrides: Vec<Override>,
    },
    Goals {
        game: Name,
        goals: Vec<GoalType>,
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
pub(super) struct History {
    undo: Vec<(String, Edit)>,
    redo: Vec<(String, Edit)>,
}

impl Project {
    /// Makes a change and saves it. `label` completes "Undo ...".
    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        if let Some(inverse) = self.apply(edit) {
            self.history.undo.push((label.into(), inverse));
            self.history.redo.clear();
        }
    }

    /// As [`Self::edit`], for a gesture that makes many edits, as typing or dragging does. If the last edit had this
    /// label, one undo takes back both.
    pub fn edit_on(&mut self, label: impl Into<String>, edit: Edit) {
        let label = label.into();
        if self.undo_label() != Some(&label) || !self.history.redo.is_empty() {
            return self.edit(label, edit);
        }
        let Some(inverse) = self.apply(edit) else { return };
        match (self.history.undo.last_mut(), inverse) {
            (Some((_, Edit::Text { path, .. })), Edit::Text { path: same, .. }) if *path == same => {}
            (Some((_, Edit::Library { path, .. })), Edit::Library { path: same, .. }) if *path == same => {}
            (_, inverse) => self.history.undo.push((label, inverse)),
        }
    }

    /// Makes and saves a change that follows from others, and so is no step to undo.
    pub fn derive(&mut self, edit: Edit) {
        self.apply(edit);
    }

    /// Takes in a trace that was recorded straight to its file. Undo leaves it alone.
    pub fn add_recorded(&mut self, path: PathBuf, trace: Trace) {
        self.apply(Edit::Trace { path, trace: Some(Arc::new(trace)) });
    }

    /// Takes in a library that was just written, if that was to a place where the project keeps its libraries.
    pub fn add_exported(&mut self, path: &Path, library: Arc<Library>) {
        let inside =
            path.parent().is_some_and(|parent| parent == self.folder || parent == self.folder.join(folder::BEHAVIORS));
        if inside && folder::has_ending(path, files::LIBRARY_ENDING) {
            self.damaged.retain(|file| file.path != path);
            swap_document(&mut self.libraries, path, &mut Some(library));
            self.revision += 1;
        }
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo.last().map(|(label, _)| label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo.last().map(|(label, _)| label.as_str())
    }

    /// Takes back the last edit, and gives its label.
    pub fn undo(&mut self) -> Option<String> {
        self.travel(|history| (&mut history.undo, &mut history.redo))
    }

    pub fn redo(&mut self) -> Option<String> {
        self.travel(|history| (&mut history.redo, &mut history.undo))
    }

    fn travel(&mut self, from_and_to: fn(&mut History) -> (&mut Stack, &mut Stack)) -> Option<String> {
        let (label, edit) = from_and_to(&mut self.history).0.pop()?;
        let inverse = self.apply(edit)?;
        from_and_to(&mut self.history).1.push((label.clone(), inverse));
        Some(label)
    }

    /// `None` if there is nothing to change.
    fn apply(&mut self, mut edit: Edit) -> Option<Edit> {
        match &mut edit {
            Edit::All(edits) => {
                *edits = mem::take(edits).into_iter().filter_map(|edit| self.apply(edit)).collect();
                edits.reverse();
            }
            Edit::Annotations { actions, .. } if actions.is_empty() => return None,
            Edit::Annotations { trace, actions } => {
                for shown in self.trace_mut(trace)?.actions_mut() {
                    if let Some(annotations) = actions.get_mut(&shown.id) {
                        mem::swap(&mut shown.annotations, annotations);
                    }
                }
                self.save_trace(trace);
            }
            Edit::Overrides { trace, overrides } => {
                mem::swap(&mut self.trace_mut(trace)?.header.overrides, overrides);
                self.save_trace(trace);
            }
            Edit::Goals { game, goals } => {
                let document = self.games.iter_mut().find(|other| other.content.name == *game)?;
                mem::swap(&mut Arc::make_mut(&mut document.content).goals, goals);
                let (path, game) = (document.path.clone(), document.content.clone());
                self.save(&path.clone(), Some(move || goals::game_file(&path, &game)));
            }
            Edit::Trace { path, trace } => {
                swap_document(&mut self.traces, path, trace);
                self.save_trace(path);
            }
            Edit::Text { path, text } if self.text(path) == text.as_ref() => return None,
            Edit::Text { path, text } => {
                let written = text.clone().map(|text| move || String::clone(&text));
                swap_document(&mut self.texts, path, text);
                self.save(path, written);
            }
            Edit::Library { path, library } => {
                let text = library.clone().map(|library| move || library.to_json());
                swap_document(&mut self.libraries, path, library);
                self.save(path, text);
            }
        }
        self.revision += 1;
        Some(edit)
    }

    fn trace_mut(&mut self, path: &Path) -> Option<&mut Trace> {
        self.traces.iter_mut().find(|trace| trace.path == path).map(|trace| Arc::make_mut(&mut trace.content))
    }

    fn save_trace(&mut self, path: &Path) {
        let trace = self.traces.iter().find(|trace| trace.path == path).map(|trace| trace.content.clone());
        self.save(path, trace.map(|trace| move || trace.to_jsonl()));
    }

    /// Without a text, the file is removed, and kept as a backup.
    fn save(&mut self, path: &Path, text: Option<impl Fn() -> String + Send + 'static>) {
        self.damaged.retain(|file| file.path != path);
        let backup = self.partly_read.remove(path) || text.is_none();
        self.saver.save(path.into(), text.map(|text| Box::new(text) as _), backup);
    }
}

type Stack = Vec<(String, Edit)>;

fn swap_document<T>(documents: &mut Vec<Document<T>>, path: &Path, content: &mut Option<Arc<T>>) {
    let old = documents.iter().position(|document| document.path == path).map(|place| documents.remove(place).content);
    documents.extend(mem::replace(content, old).map(|content| Document::new(path.into(), content)));
    documents.sort_by_key(|document| files::stem(&document.path));
}
