//! Reading a project folder. A file that cannot be used is listed with its error, and the rest
//! opens.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    Damaged, Document, Project, Saver, UndoHistory, Waker,
    content::{Content, trace_budget},
    files::{self, GAME_ENDING},
    folder, naming,
    recovery::Recovery,
    stamps::Stamps,
};
use crate::{
    game::{Error, Game, Name},
    library::Library,
    sandbox::{built_in_game, rts},
    trace::Trace,
};

impl Project {
    /// `waker` is called whenever a save ends.
    pub fn open(folder: &Path, waker: Waker) -> Result<Self, Error> {
        folder::check(folder)?;
        let folder = &std::path::absolute(folder)
            .map_err(|error| files::io_error(folder, "open", &error))?;
        folder::remove_leftovers(folder);
        let (stamps, budget, mut damaged) = (Stamps::default(), trace_budget(folder), Vec::new());
        let read = |path: PathBuf| {
            stamps.renew(&path);
            (Content::read(&path, &budget), path)
        };
        let (mut games, mut traces, mut libraries, mut texts) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (content, path) in folder::files(folder).into_par_iter().map(read).collect::<Vec<_>>() {
            match content {
                Ok(Content::Game(game)) => games.push(Document::<Game>::new(path, game)),
                Ok(Content::Trace(trace, unread)) => {
                    traces.push(Document::<Trace> { unread, ..Document::new(path, trace) })
                }
                Ok(Content::Library(library)) => {
                    libraries.push(Document::<Library>::new(path, library))
                }
                Ok(Content::Text(text)) => texts.push(Document::new(path, text)),
                Err(error) => damaged.push(Damaged { path, error }),
            }
        }

        let mut names = BTreeSet::new();
        set_aside(&mut games, &mut damaged, |game| {
            (!names.insert(game.name.clone()))
                .then(|| format!("another file already defines the game {}", game.name))
        });
        for library in libraries.iter_mut().filter(|it| !names.contains(&it.content.game.name)) {
            if let Some(name) = new_name_of_game(&library.content, &games, &traces) {
                std::sync::Arc::make_mut(&mut library.content).game.name = name;
            }
        }
        // Without its game file, a game is known from the built-in ones, or from a library's copy
        // of it.
        let built_in = traces.iter().map(|trace| &trace.content.header.game);
        let built_in = built_in
            .chain(libraries.iter().map(|it| &it.content.game.name))
            .collect::<BTreeSet<_>>();
        let copies = libraries.iter().map(|library| library.content.game.clone());
        for game in built_in.into_iter().filter_map(|name| built_in_game(name)).chain(copies) {
            if names.insert(game.name.clone()) {
                games.push(Document::unsaved_game(folder, game, &games));
            }
        }
        if games.is_empty() {
            games.push(Document::unsaved_game(folder, rts::game(), &[]));
        }
        set_aside(&mut traces, &mut damaged, |trace| {
            let game = &trace.header.game;
            (!names.contains(game)).then(|| missing_game_error(game).to_string())
        });
        for trace in &mut traces {
            if let Some(game) = game_named(&games, &trace.content.header.game) {
                std::sync::Arc::make_mut(&mut trace.content).conform(game);
            }
        }

        let cut_short =
            traces.iter().filter(|trace| !trace.unread.is_empty()).map(|trace| &trace.path);
        Ok(Self {
            partly_read: cut_short.chain(damaged.iter().map(|file| &file.path)).cloned().collect(),
            texts,
            folder: folder.clone(),
            games,
            chosen_game: 0,
            traces,
            libraries,
            damaged,
            cut: BTreeSet::new(),
            spare: Default::default(),
            prepared: None,
            history: UndoHistory::default(),
            saver: Saver::new(folder.clone(), stamps.clone(), &waker),
            stamps,
            watcher: None,
            look_again_later: false,
            recovery: Recovery::default(),
            revision: 0,
        })
    }
}

pub(super) fn missing_game_error(game: &Name) -> Error {
    Error::new(format!("this is a trace of {game}, and the project has no game file for it"))
}

/// A library's game was renamed if the traces that it was learned from are now of another with the
/// same actions.
fn new_name_of_game(
    library: &Library,
    games: &[Document<Game>],
    traces: &[Document<Trace>],
) -> Option<Name> {
    let source = traces.iter().find(|trace| library.states.contains_key(&trace.content.name))?;
    let game = game_named(games, &source.content.header.game)?;
    (built_in_game(&library.game.name).is_none() && game.is_version_of(&library.game))
        .then(|| game.name.clone())
}

/// Moves the documents for which `fault` gives a cause into `damaged`.
fn set_aside<T>(
    documents: &mut Vec<Document<T>>,
    damaged: &mut Vec<Damaged>,
    mut fault: impl FnMut(&T) -> Option<String>,
) {
    documents.retain(|Document { path, content, .. }| {
        let error = fault(content).map(|cause| Error::new(cause).in_file(path.display()));
        error.map(|error| damaged.push(Damaged { path: path.clone(), error })).is_none()
    });
}

fn game_named<'a>(games: &'a [Document<Game>], name: &Name) -> Option<&'a Game> {
    games.iter().map(|game| &*game.content).find(|game| game.name == *name)
}

impl Document<Game> {
    pub(super) fn unsaved_game(project: &Path, game: Game, others: &[Self]) -> Self {
        let taken =
            |path: &Path| others.iter().any(|other| naming::key(&other.path) == naming::key(path));
        Self::new(folder::free_path(project, &game.name, GAME_ENDING, taken), game)
    }
}
