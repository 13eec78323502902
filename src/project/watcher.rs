//! Files that another program or window changes while the project is open.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc, Weak,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread,
    time::{Duration, Instant},
};

use notify::{RecursiveMode, Watcher as _};

use super::{
    Damaged, Document, Edit, Project, Waker,
    content::{Content, trace_budget},
    files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
    folder,
    stamps::{Stamp, Stamps},
};
use crate::{game::Error, sandbox::built_in_game};

/// An editor's save causes several events, so files are read only after this long without any.
const DEBOUNCE: Duration = Duration::from_millis(150);
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often the folder is polled where the system cannot report changes.
const POLL_PERIOD: Duration = Duration::from_secs(2);

struct FileChange {
    path: PathBuf,
    before: Option<Stamp>,
    after: Option<Stamp>,
    /// `None` if the file is gone.
    content: Option<Result<Content, Error>>,
}

pub(super) struct Watcher {
    /// Wakes the thread to check the folder. The thread holds it weakly, and so ends with the
    /// project.
    nudges: Arc<Sender<()>>,
    changes: Receiver<Vec<FileChange>>,
}

fn watch(
    folder: &Path,
    stamps: &Stamps,
    nudges: Weak<Sender<()>>,
    nudged: &Receiver<()>,
    tell: impl Fn(Vec<FileChange>),
) {
    let mut system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if let Some(nudges) =
            nudges.upgrade().filter(|_| !event.is_ok_and(|event| event.kind.is_access()))
        {
            let _ = nudges.send(());
        }
    });
    loop {
        // Folder by folder, since a project may lie in the root of a game with a great many other
        // files.
        let mut watch = |it: &PathBuf| {
            system.as_mut().is_ok_and(|on| on.watch(it, RecursiveMode::NonRecursive).is_ok())
        };
        let is_watched =
            folder::folders(folder).iter().filter(|folder| !watch(folder)).count() == 0;
        tell(changes(folder, stamps));
        if nudged.recv_timeout(if is_watched { Duration::MAX } else { POLL_PERIOD })
            == Err(RecvTimeoutError::Disconnected)
        {
            return;
        }
        let since = Instant::now();
        while since.elapsed() < LONGEST_WAIT && nudged.recv_timeout(DEBOUNCE).is_ok() {}
    }
}

fn changes(folder: &Path, stamps: &Stamps) -> Vec<FileChange> {
    // A folder that cannot be reached has not lost its files.
    let is_there = |path: &PathBuf| path.exists() || path.parent().is_some_and(Path::is_dir);
    let paths: BTreeSet<_> = folder::files(folder)
        .into_iter()
        .chain(stamps.paths().into_iter().filter(is_there))
        .collect();
    let budget = trace_budget(folder);
    let change = |path: PathBuf| {
        let (before, after) = (stamps.get(&path), Stamp::of(&path));
        (before != after).then(|| FileChange {
            content: after.map(|_| Content::read(&path, &budget)),
            path,
            before,
            after,
        })
    };
    paths.into_iter().filter_map(change).collect()
}

impl Project {
    /// From now on, `waker` is called when there is something for [`Self::take_outside_changes`].
    pub fn watch(&mut self, waker: Waker) {
        let ((nudges, nudged), (outbox, changes)) = (channel(), channel());
        let (nudges, folder, stamps) = (Arc::new(nudges), self.folder.clone(), self.stamps.clone());
        let weak = Arc::downgrade(&nudges);
        thread::spawn(move || {
            watch(&folder, &stamps, weak, &nudged, |changes| {
                if !changes.is_empty() && outbox.send(changes).is_ok() {
                    waker();
                }
            });
        });
        self.watcher = Some(Watcher { nudges, changes });
    }

    pub(super) fn look_again(&self) {
        let _ = self.watcher.as_ref().map(|watcher| watcher.nudges.send(()));
    }

    /// Reloads the files that were changed outside, as one step to undo, and returns their names. A
    /// file with unsaved changes is not reloaded; its save will report the conflict.
    pub fn take_outside_changes(&mut self) -> Vec<String> {
        let mut changes: Vec<_> =
            self.watcher.iter().flat_map(|watcher| watcher.changes.try_iter()).flatten().collect();
        // Traces are read against their game.
        changes.sort_by_key(|change| !folder::has_ending(&change.path, GAME_ENDING));
        let (mut names, mut inverses) = (Vec::new(), Vec::new());
        for FileChange { path, before, after, content } in changes {
            if self.stamps.get(&path) != before || self.saver.has_unsaved(&path) {
                self.look_again_later = true;
                continue;
            }
            self.stamps.set(&path, after);
            self.damaged.retain(|file| file.path != path);
            self.partly_read.remove(&path);
            names.push(files::stem(&path));
            match content
                .map(|content| content.and_then(|content| self.admit(content, &path)))
                .transpose()
            {
                Ok(content) => inverses.extend(self.reload(path, content)),
                Err(error) => {
                    self.partly_read.insert(path.clone());
                    self.damaged.push(Damaged { path, error });
                }
            }
        }
        if !self.saver.is_busy()
            && !self.saver.has_failed()
            && std::mem::take(&mut self.look_again_later)
        {
            self.look_again();
        }
        if !inverses.is_empty() {
            inverses.reverse();
            self.history.push(format!("reload {}", names.join(", ")), Edit::All(inverses));
        }
        names
    }

    /// Adds the built-in game of this name to the project's, unless it is among them.
    pub fn offer_game(&mut self, name: &str) {
        if let Some(game) =
            built_in_game(name).filter(|game| self.game_names().all(|other| *other != game.name))
        {
            self.games.push(Document::unsaved_game(&self.folder, game, &self.games));
        }
    }

    /// Makes sure that the project has the game that a file is for.
    fn admit(&mut self, content: Content, path: &Path) -> Result<Content, Error> {
        let (name, game) = match &content {
            Content::Trace(trace, _) => (&trace.header.game, built_in_game(&trace.header.game)),
            Content::Library(library) => (&library.game.name, Some(library.game.clone())),
            Content::Game(game) => (&game.name, Some((**game).clone())),
            Content::Text(_) => return Ok(content),
        };
        if self.game_names().all(|other| other != name) {
            let game = built_in_game(name)
                .or(game)
                .ok_or_else(|| super::open::missing_game_error(name).in_file(path.display()))?;
            self.games.push(Document::unsaved_game(&self.folder, game, &self.games));
        }
        Ok(content)
    }

    /// Applies a file's new content, and returns the inverse edit.
    fn reload(&mut self, path: PathBuf, mut content: Option<Content>) -> Option<Edit> {
        let unread = match &mut content {
            Some(Content::Trace(_, unread)) => std::mem::take(unread),
            _ => Vec::new(),
        };
        let (is, target) = (|ending| folder::has_ending(&path, ending), path.clone());
        let edit = match content {
            Some(content) => self.edit_to(target, content),
            None if is(GAME_ENDING) => return None,
            None if is(TRACE_ENDING) => Edit::Trace { path: target, trace: None },
            None if is(LIBRARY_ENDING) => Edit::Library { path: target, library: None },
            None => Edit::Text { path: target, text: None },
        };
        // A game that writes its trace here would otherwise leave a whole copy of it to undo, every
        // second.
        let inverse = self.change(edit).filter(|inverse| !self.has_only_grown(inverse));
        if let Some(trace) =
            self.traces.iter_mut().find(|trace| trace.path == path && !unread.is_empty())
        {
            trace.unread = unread;
            self.partly_read.insert(path);
        }
        inverse
    }

    fn has_only_grown(&self, inverse: &Edit) -> bool {
        let Edit::Trace { path, trace: Some(old) } = inverse else { return false };
        self.traces.iter().filter(|it| it.path == *path).map(|it| &it.content).any(|new| {
            let mut pairs = old.entries.iter().zip(&new.entries);
            (new.header == old.header && new.entries.len() > old.entries.len())
                && pairs.all(|(old, new)| {
                    (old.tick.time, &old.actions) == (new.tick.time, &new.actions)
                })
        })
    }
}
