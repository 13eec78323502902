//! What any one file of a project holds.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Edit, Project,
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
    folder::{self, has_ending},
    traces::MemoryBudget,
};
use crate::{
    game::{Error, Game},
    library::Library,
    trace::Trace,
};

pub(super) enum Content {
    Game(Box<Game>),
    /// The part that could be read, and what is wrong with the rest.
    Trace(Box<Trace>, Vec<Error>),
    Library(Box<Library>),
    Text(String),
}

impl Content {
    pub fn read(path: &Path, budget: &MemoryBudget) -> Result<Self, Error> {
        Self::read_copy(path, path, budget)
    }

    /// What the file at `path` would hold if it were this copy.
    pub fn read_copy(path: &Path, copy: &Path, budget: &MemoryBudget) -> Result<Self, Error> {
        if has_ending(path, TRACE_ENDING) {
            let (trace, unread) = budget.load(copy, true)?.with_faults();
            return Ok(Self::Trace(Trace { name: files::stem(path), ..trace }.into(), unread));
        }
        let (text, in_file) =
            (files::read_text(copy)?, |error: Error| error.in_file(path.display()));
        Ok(if has_ending(path, GAME_ENDING) {
            Self::Game(Game::from_json(&text).map_err(in_file)?.into())
        } else if has_ending(path, LIBRARY_ENDING) {
            Self::Library(Library::from_json(&text).map_err(in_file)?.into())
        } else {
            Self::Text(text)
        })
    }
}

/// The memory for the traces of a project.
pub fn trace_budget(project: &Path) -> MemoryBudget {
    let mut paths = folder::files(project);
    paths.retain(|path| has_ending(path, TRACE_ENDING));
    MemoryBudget::for_editing(&paths)
}

impl Project {
    /// The edit that makes a file hold this.
    pub(super) fn edit_to(&self, path: PathBuf, content: Content) -> Edit {
        match content {
            Content::Game(game) => Edit::Game { path, game: game.into() },
            Content::Trace(mut trace, _) => {
                if let Some(game) =
                    self.games.iter().find(|game| game.content.name == trace.header.game)
                {
                    trace.conform(&game.content);
                }
                Edit::Trace { path, trace: Some(trace.into()) }
            }
            Content::Library(library) => Edit::Library { path, library: Some(library.into()) },
            Content::Text(text) => Edit::Text { path, text: Some(Arc::new(text)) },
        }
    }
}
