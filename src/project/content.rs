//! What any one file of a project holds.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Edit, Project,
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
    folder::has_ending,
    traces,
};
use crate::{
    game::{Error, Game},
    library::Library,
    trace::{Loader, Trace},
};

pub(super) enum Content {
    Game(Box<Game>),
    /// As far as it goes, with what is wrong with the rest.
    Trace(Box<Trace>, Vec<Error>),
    Library(Box<Library>),
    Text(String),
}

impl Content {
    pub fn read(path: &Path) -> Result<Self, Error> {
        if has_ending(path, TRACE_ENDING) {
            let (trace, unread) = traces::load(path, Loader { salvages: true, memory: None })?.with_faults();
            return Ok(Self::Trace(trace.into(), unread));
        }
        Self::parse(path, files::read_text(path)?)
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, Error> {
        let in_file = |error: Error| error.in_file(path.display());
        Ok(if has_ending(path, GAME_ENDING) {
            Self::Game(Game::from_json(&text).map_err(in_file)?.into())
        } else if has_ending(path, TRACE_ENDING) {
            let (trace, unread) = Trace::salvage(&files::stem(path), &text).map_err(in_file)?;
            Self::Trace(trace.into(), unread.into_iter().map(in_file).collect())
        } else if has_ending(path, LIBRARY_ENDING) {
            Self::Library(Library::from_json(&text).map_err(in_file)?.into())
        } else {
            Self::Text(text)
        })
    }
}

impl Project {
    /// The edit that makes a file hold this.
    pub(super) fn edit_to(&self, path: PathBuf, content: Content) -> Edit {
        match content {
            Content::Game(game) => Edit::Game { path, game: game.into() },
            Content::Trace(mut trace, _) => {
                if let Some(game) = self.games.iter().find(|game| game.content.name == trace.header.game) {
                    trace.conform(&game.content);
                }
                Edit::Trace { path, trace: Some(trace.into()) }
            }
            Content::Library(library) => Edit::Library { path, library: Some(library.into()) },
            Content::Text(text) => Edit::Text { path, text: Some(Arc::new(text)) },
        }
    }
}
