//! Work that was cut short: a recording that was never ended, and changes that never reached their
//! files.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Edit, Project,
    content::{Content, trace_budget},
    journal::{self, AbandonedJournal},
    path_scope, recording,
};
use crate::trace::{Amendment, Trace};

/// The unsaved work that earlier runs left, until the author recovers or discards it.
#[derive(Default)]
pub(super) struct Recovery {
    recordings: Vec<PathBuf>,
    /// The files that the journals would change.
    changed: BTreeSet<PathBuf>,
    /// Whole files, and the changes to traces that came after those.
    edits: Vec<Edit>,
    amendments: Vec<(PathBuf, Amendment)>,
    journals: Vec<AbandonedJournal>,
    /// The author has recovered the work. The journals are removed once it is saved.
    taken: bool,
}

impl Project {
    /// Starts a journal of unsaved work under `home`, and looks for any that an earlier run left.
    pub fn guard_work(&mut self, home: &Path) {
        let journal_folder = journal::journal_folder(
            home,
            &fs::canonicalize(&self.folder).unwrap_or_else(|_| self.folder.clone()),
        );
        let mut recovery =
            Recovery { journals: AbandonedJournal::all_in(&journal_folder), ..Recovery::default() };
        self.saver.journal().keep_in(journal_folder);
        let budget = trace_budget(&self.folder);
        for journal in &mut recovery.journals {
            for (path, copy) in std::mem::take(&mut journal.copies) {
                let content = Content::read_copy(&path, &copy, &budget)
                    .ok()
                    .filter(|_| path_scope::belongs_to(&self.folder, &path));
                recovery.edits.extend(content.map(|content| self.edit_to(path, content)));
            }
            recovery.amendments.append(&mut journal.amendments);
        }
        recovery.changed = self.recovered(&recovery).iter().filter_map(file_of).collect();
        if recovery.changed.is_empty() {
            recovery.amendments.clear();
            recovery.journals.drain(..).for_each(AbandonedJournal::remove);
        }
        recovery.recordings = self
            .traces
            .iter()
            .map(|it| it.path.clone())
            .filter(|it| recording::was_interrupted(it))
            .collect();
        self.recovery = recovery;
    }

    /// The edits that bring the work back. A trace that holds the result already gets none.
    fn recovered(&self, Recovery { edits, amendments, .. }: &Recovery) -> Vec<Edit> {
        let amended = amendments
            .iter()
            .map(|(path, _)| path)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter_map(|path| {
                let spared = edits.iter().rev().find_map(|edit| match edit {
                    Edit::Trace { path: other, trace } if other == path => trace.as_ref(),
                    _ => None,
                });
                let before = spared.or_else(|| {
                    self.traces.iter().find(|it| it.path == *path).map(|it| &it.content)
                })?;
                let mut trace = Trace::clone(before);
                for (_, amendment) in amendments.iter().filter(|(other, _)| other == path) {
                    amendment.make(&mut trace);
                }
                (trace != **before)
                    .then(|| Edit::Trace { path: path.clone(), trace: Some(trace.into()) })
            });
        edits.iter().cloned().chain(amended).collect()
    }

    /// The recordings that were cut short, and the files with changes that were never saved.
    pub fn recoverable(&self) -> (&[PathBuf], &BTreeSet<PathBuf>) {
        (&self.recovery.recordings, &self.recovery.changed)
    }

    /// Keeps the recordings as far as they went, and makes the changes again, as one step to undo.
    pub fn recover(&mut self) {
        for path in self.end_recordings() {
            // Saved again, it loses the line that was cut short.
            let torn =
                self.traces.iter().find(|trace| trace.path == path && !trace.unread.is_empty());
            if let Some(trace) = torn.map(|trace| Arc::clone(&trace.content)) {
                self.derive(Edit::Trace { path, trace: Some(trace) });
            }
        }
        let edits = self.recovered(&self.recovery);
        (self.recovery.edits, self.recovery.amendments) = Default::default();
        self.edit("recover unsaved work", Edit::All(edits));
        self.recovery.changed.clear();
        self.recovery.taken = true;
    }

    /// Drops the changes, and removes the recordings, which undo brings back.
    pub fn forgo_recovery(&mut self) {
        let removals = self
            .end_recordings()
            .into_iter()
            .map(|path| Edit::Trace { path, trace: None })
            .collect();
        self.edit("discard the cut recording", Edit::All(removals));
        std::mem::take(&mut self.recovery).journals.into_iter().for_each(AbandonedJournal::remove);
    }

    fn end_recordings(&mut self) -> Vec<PathBuf> {
        let recordings = std::mem::take(&mut self.recovery.recordings);
        for path in &recordings {
            recording::remove_marker(path);
        }
        recordings
    }

    pub(super) fn drop_recovered_journals(&mut self) {
        // A save that failed has left a copy in this window's own journal.
        if self.recovery.taken && !self.saver.is_busy() {
            std::mem::take(&mut self.recovery)
                .journals
                .into_iter()
                .for_each(AbandonedJournal::remove);
        }
    }
}

fn file_of(edit: &Edit) -> Option<PathBuf> {
    match edit {
        Edit::Trace { path, .. }
        | Edit::Library { path, .. }
        | Edit::Text { path, .. }
        | Edit::Game { path, .. } => Some(path.clone()),
        _ => None,
    }
}
