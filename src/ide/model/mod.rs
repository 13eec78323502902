//! What all workspaces share: the project, the one selection, the running games, and the indexes
//! that are derived from those. What only one workspace needs is kept by that workspace.

mod controls;
mod selection;

use std::sync::Arc;

pub use selection::{Select, SelectMode, Selection};

use super::{
    annotation, pins,
    play::{self, LiveGames},
    scenes, timeline,
    workspace::{WorkspaceId, WorkspaceTab},
};
use crate::{
    game::{Error, Game, count},
    index::{LibraryIndex, TraceIndex},
    library::Library,
    project::{Document, Edit, Project, files},
    trace::Trace,
};

pub struct Model {
    pub project: Project,
    /// The workspace that is shown.
    pub workspace: WorkspaceId,
    tabs: Vec<WorkspaceTab>,
    pub selection: Selection,
    /// The selected trace's index. `None` while a job is building it.
    pub trace_index: Option<TraceIndex>,
    /// The selected library's index. `None` if the project has no library.
    pub library_index: Option<LibraryIndex>,
    controls: controls::LearnedControls,
    pub games: LiveGames,
    pub annotation: annotation::State,
    pub timeline: timeline::State,
    /// The library whose ids the selection has, with its name.
    selected_in: Option<(String, Arc<Library>)>,
    pub pins: pins::State,
    pub scenes: scenes::State,
}

impl Model {
    pub fn new(project: Project, tabs: Vec<WorkspaceTab>) -> Self {
        let begins = project.traces().next().is_none();
        let mut model = Self {
            workspace: if begins { WorkspaceId::DEMONSTRATE } else { WorkspaceId::ANNOTATE },
            project,
            selection: Selection::default(),
            trace_index: None,
            library_index: None,
            controls: controls::LearnedControls::default(),
            games: LiveGames::new(),
            annotation: annotation::State::default(),
            timeline: timeline::State::default(),
            selected_in: None,
            tabs,
            pins: pins::State::default(),
            scenes: scenes::State::default(),
        };
        model.refresh();
        model
    }

    /// The tabs of the workspaces that are of use for the project's game.
    pub fn tabs(&self) -> impl Iterator<Item = WorkspaceTab> {
        self.tabs.iter().copied().filter(|tab| (tab.is_available)(self.project.adapter()))
    }

    pub fn offers(&self, workspace: WorkspaceId) -> bool {
        self.tabs().any(|tab| tab.id == workspace)
    }

    /// Adds a trace and shows it, and gives a line for the status bar. A `game` that is new, or was
    /// enlarged for the trace, is part of the same step to undo.
    pub fn add_trace(&mut self, mut trace: Trace, game: Option<Game>) -> Result<String, Error> {
        if trace.header.game != game.as_ref().unwrap_or(self.game()).name {
            let cause = format!(
                "this is a trace of {}, and the game is {}",
                trace.header.game,
                self.game().name
            );
            return Err(Error::new(cause).in_file(&trace.name));
        }
        let path = self.project.new_trace_path(&trace.name);
        trace.name = files::stem(&path);
        trace.conform(game.as_ref().unwrap_or(self.game()));
        let status =
            format!("Added {}, with {}", trace.name, count(trace.actions().count(), "action"));
        let label = format!("add {}", trace.name);
        let added = Edit::Trace { path: path.clone(), trace: Some(trace.into()) };
        let edit = match game {
            Some(game) if game.name != self.game().name => {
                Edit::All(vec![self.project.game_addition(game), added])
            }
            Some(game) => Edit::All(vec![self.project.game_edit(game), added]),
            None => added,
        };
        self.project.edit(label, edit);
        self.select(Select::Trace(path));
        self.workspace = WorkspaceId::ANNOTATE;
        Ok(status)
    }

    pub fn game(&self) -> &Game {
        self.project.game()
    }

    pub fn trace(&self) -> Option<&Document<Trace>> {
        self.project.trace(self.selection.trace.as_ref()?)
    }

    /// The selected library, for what cannot be done without one.
    pub fn library(&self) -> Result<&LibraryIndex, Error> {
        self.library_index
            .as_ref()
            .ok_or_else(|| Error::new("there is no library yet; learn one first"))
    }

    /// Brings the selection, and what is worked out from it, up to date with the project.
    pub fn refresh(&mut self) {
        if !self.offers(self.workspace) {
            self.workspace = WorkspaceId::ANNOTATE;
        }
        self.refresh_controls();
        self.refresh_trace_index();
        self.refresh_library_index();
        play::refresh(self);
        annotation::refresh(self);
        pins::refresh(self);
        scenes::refresh(self);
    }
}

/// An error as the window shows it, with paths from the project folder.
pub fn error_text(model: Option<&Model>, error: &Error) -> String {
    let folder = model.map(|model| model.project.folder().join("").display().to_string());
    let text = error.to_string();
    folder.and_then(|folder| text.strip_prefix(&folder).map(String::from)).unwrap_or(text)
}
