//! Work that was cut short: a recording that was never ended, and changes that never reached their files.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Edit, Project,
    content::Content,
    journal::{self, Abandoned},
    recording,
};

#[derive(Default)]
pub(super) struct Recovery {
    recordings: Vec<PathBuf>,
    /// The files that the journals would change.
    changed: BTreeSet<PathBuf>,
    edits: Vec<Edit>,
    journals: Vec<Abandoned>,
    /// The author has taken the work back, and the journals go once it is saved.
    taken: bool,
}

impl Project {
    /// Notes unsaved work under the user's own folder from now on, and looks for any that an earlier run left.
    pub fn guard_work(&mut self, home: &Path) {
        let shelf = journal::shelf(home, &fs::canonicalize(&self.folder).unwrap_or_else(|_| self.folder.clone()));
        let mut recovery = Recovery { journals: Abandoned::all_on(&shelf), ..Recovery::default() };
        self.saver.journal().keep_on(shelf);
        for journal in &mut recovery.journals {
            for (path, text) in std::mem::take(&mut journal.spares) {
                let content = Content::parse(&path, text).ok();
                recovery.edits.extend(content.map(|content| self.edit_to(path, content)));
            }
            recovery.edits.append(&mut journal.edits);
        }
        recovery.changed = recovery.edits.iter().filter_map(|edit| self.would_change(edit)).collect();
        if recovery.changed.is_empty() {
            recovery.edits.clear();
            recovery.journals.drain(..).for_each(Abandoned::remove);
        }
        recovery.recordings =
            self.traces.iter().map(|it| it.path.clone()).filter(|it| recording::was_cut(it)).collect();
        self.recovery = recovery;
    }

    /// The file that an edit is for, unless it holds the result already.
    fn would_change(&self, edit: &Edit) -> Option<PathBuf> {
        let trace_at = |path: &Path| self.traces.iter().find(|trace| trace.path == path).map(|trace| &trace.content);
        let (path, differs) = match edit {
            Edit::Annotations { trace, actions } => {
                let mut all = trace_at(trace)?.actions();
                (trace, all.any(|(_, shown)| actions.get(&shown.id).is_some_and(|new| *new != shown.annotations)))
            }
            Edit::Overrides { trace, overrides } => (trace, trace_at(trace)?.header.overrides != *overrides),
            Edit::Trace { path, .. } | Edit::Library { path, .. } | Edit::Text { path, .. } => (path, true),
            Edit::Game { path, .. } => (path, true),
            _ => return None,
        };
        differs.then(|| path.clone())
    }

    /// The recordings that were cut short, and the files with changes that were never saved.
    pub fn recoverable(&self) -> (&[PathBuf], &BTreeSet<PathBuf>) {
        (&self.recovery.recordings, &self.recovery.changed)
    }

    /// Keeps the recordings as far as they went, and makes the changes again, as one step to undo.
    pub fn recover(&mut self) {
        for path in self.end_recordings() {
            // Saved again, it loses the line that was cut short.
            let torn = self.traces.iter().find(|trace| trace.path == path && !trace.unread.is_empty());
            if let Some(trace) = torn.map(|trace| Arc::clone(&trace.content)) {
                self.derive(Edit::Trace { path, trace: Some(trace) });
            }
        }
        let edits = std::mem::take(&mut self.recovery.edits);
        self.edit("recover unsaved work", Edit::All(edits));
        self.recovery.changed.clear();
        self.recovery.taken = true;
    }

    /// Drops the changes, and removes the recordings, which undo brings back.
    pub fn forgo_recovery(&mut self) {
        let removals = self.end_recordings().into_iter().map(|path| Edit::Trace { path, trace: None }).collect();
        self.edit("discard the cut recording", Edit::All(removals));
        std::mem::take(&mut self.recovery).journals.into_iter().for_each(Abandoned::remove);
    }

    fn end_recordings(&mut self) -> Vec<PathBuf> {
        let recordings = std::mem::take(&mut self.recovery.recordings);
        recordings.iter().for_each(|path| recording::unmark(path));
        recordings
    }

    pub(super) fn drop_recovered_journals(&mut self) {
        // A save that failed has left a spare in this window's own journal.
        if self.recovery.taken && !self.saver.is_busy() {
            std::mem::take(&mut self.recovery).journals.into_iter().for_each(Abandoned::remove);
        }
    }
}
