//! Reading a project folder. A file that cannot be used is listed with its error, and the rest opens.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    Damaged, Document, History, Project, Saver, Waker,
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
    folder::{self, BEHAVIORS, TRACES},
};
use crate::{
    game::{Error, Game, Name},
    sandbox::{built_in_game, rts},
    trace::Trace,
};

impl Project {
    /// `waker` is called whenever a save ends.
    pub fn open(folder: &Path, waker: Waker) -> Result<Self, Error> {
        folder::check(folder)?;
        let folder = &std::path::absolute(folder).map_err(|error| files::io_error(folder, "open", &error))?;
        let mut damaged = Vec::new();
        let mut games = read_all(folder::list(&[folder], GAME_ENDING), &mut damaged, |path| {
            Ok(Document::new(path.into(), files::load_game(path)?))
        });
        let mut traces =
            read_all(folder::list(&[folder, &folder.join(TRACES)], TRACE_ENDING), &mut damaged, Document::read_trace);
        let libraries =
            read_all(folder::list(&[folder, &folder.join(BEHAVIORS)], LIBRARY_ENDING), &mut damaged, |path| {
                Ok(Document::new(path.into(), files::load_library(path)?))
            });

        let texts = read_all(super::texts::paths(folder), &mut damaged, |path| {
            Ok(Document::new(path.into(), files::read_text(path)?))
        });

        let mut names = BTreeSet::new();
        set_aside(&mut games, &mut damaged, |game| {
            (!names.insert(game.name.clone())).then(|| format!("another file already defines the game {}", game.name))
        });
        // Without its game file, a game is known from the built-in ones, or from a library's copy of it.
        let built_in = traces.iter().map(|trace| &trace.content.header.game);
        let built_in = built_in.chain(libraries.iter().map(|it| &it.content.game.name)).collect::<BTreeSet<_>>();
        let copies = libraries.iter().map(|library| library.content.game.clone());
        for game in built_in.into_iter().filter_map(|name| built_in_game(name)).chain(copies) {
            if names.insert(game.name.clone()) {
                games.push(unsaved_game(folder, game, &games));
            }
        }
        if games.is_empty() {
            games.push(unsaved_game(folder, rts::game(), &[]));
        }
        set_aside(&mut traces, &mut damaged, |trace| {
            let game = &trace.header.game;
            (!names.contains(game))
                .then(|| format!("this is a trace of {game}, and the project has no game file for it"))
        });
        for trace in &mut traces {
            if let Some(game) = game_named(&games, &trace.content.header.game) {
                std::sync::Arc::make_mut(&mut trace.content).conform(game);
            }
        }

        let cut_short = traces.iter().filter(|trace| !trace.unread.is_empty()).map(|trace| &trace.path);
        Ok(Self {
            partly_read: cut_short.chain(damaged.iter().map(|file| &file.path)).cloned().collect(),
            texts,
            folder: folder.clone(),
            games,
            chosen_game: 0,
            traces,
            libraries,
            damaged,
            history: History::default(),
            saver: Saver::new(waker),
            revision: 0,
        })
    }
}

impl Document<Trace> {
    /// Reads a trace as far as it goes.
    fn read_trace(path: &Path) -> Result<Self, Error> {
        let in_file = |error: Error| error.in_file(path.display());
        // A crash can cut a file in the middle of a letter, which spoils only its last line.
        let mut bytes = files::read_bytes(path)?;
        if let Some(cut) = std::str::from_utf8(&bytes).err().filter(|error| error.error_len().is_none()) {
            bytes.truncate(cut.valid_up_to());
        }
        let text = files::decode(bytes).map_err(in_file)?;
        let (trace, unread) = Trace::salvage(&files::stem(path), &text).map_err(in_file)?;
        Ok(Self { unread: unread.into_iter().map(in_file).collect(), ..Self::new(path.into(), trace) })
    }
}

fn read_all<T: Send + Sync>(
    paths: Vec<PathBuf>,
    damaged: &mut Vec<Damaged>,
    read: impl Fn(&Path) -> Result<Document<T>, Error> + Sync,
) -> Vec<Document<T>> {
    let results: Vec<_> =
        paths.into_par_iter().map(|path| read(&path).map_err(|error| Damaged { path, error })).collect();
    results.into_iter().filter_map(|result| result.map_err(|file| damaged.push(file)).ok()).collect()
}

/// Moves the documents that have a fault among the damaged.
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

fn unsaved_game(project: &Path, game: Game, others: &[Document<Game>]) -> Document<Game> {
    let taken = |path: &Path| others.iter().any(|other| other.path == path);
    Document::new(folder::free_path(project, &game.name, GAME_ENDING, taken), game)
}
