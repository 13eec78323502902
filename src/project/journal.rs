//! A journal of what a window has changed and not yet saved, kept outside the project for the next
//! start to find.
//!
//! A long trace takes a while to save, so a change to it is noted here first. A file that cannot be
//! saved is copied here whole. Each window has a folder of its own, which it holds locked and
//! removes once all is saved. The journal is only a safety net, so its own failures are ignored.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    sync::Mutex,
};

use serde::{Deserialize, Serialize};

use super::{Edit, Output, contents::FileContents, flushing::Flusher, stamps::locked};
use crate::{
    game::{json::Format, stable_hash},
    trace::Amendment,
};

const FORMAT: Format = Format { kind: "journal", version: 2 };
const NOTES: &str = "notes.jsonl";

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Note {
    Format(#[schemars(schema_with = "tag_schema")] String),
    Amend(PathBuf, Amendment),
    /// The trace's last trim or drop was undone.
    Restore(PathBuf),
    Spare(PathBuf),
}

#[derive(Default)]
pub(super) struct Journal(Mutex<JournalFiles>);

#[derive(Default)]
struct JournalFiles {
    /// The folder for this project's journals. Without it, nothing is written.
    journal_folder: Option<PathBuf>,
    /// This window's folder and its notes, while there are any.
    open: Option<(PathBuf, File, Flusher)>,
}

/// The journal of a window that has gone. It is held locked, so that only one other window offers
/// to recover it.
pub(super) struct AbandonedJournal {
    folder: PathBuf,
    notes: File,
    /// Each unsaved file with its copy in the journal. The amendments apply on top of these.
    pub copies: Vec<(PathBuf, PathBuf)>,
    pub amendments: Vec<(PathBuf, Amendment)>,
}

pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    <Note as schemars::JsonSchema>::json_schema(generator)
}

fn tag_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    FORMAT.tag_schema()
}

pub(super) fn journal_folder(home: &Path, project: &Path) -> PathBuf {
    home.join("recovery").join(hashed(project))
}

fn hashed(path: &Path) -> String {
    format!("{:016x}", stable_hash(&path.to_string_lossy()))
}

impl Journal {
    pub fn keep_in(&self, journal_folder: PathBuf) {
        locked(&self.0).journal_folder = Some(journal_folder);
    }

    pub fn note(&self, edit: &Edit) {
        let note = match edit {
            Edit::Revise { trace, revision } if !revision.is_empty() => revision
                .amendment()
                .map_or(Note::Restore(trace.clone()), |it| Note::Amend(trace.clone(), it)),
            Edit::Overrides { trace, overrides } => {
                Note::Amend(trace.clone(), Amendment::Overrides(overrides.clone()))
            }
            _ => return,
        };
        locked(&self.0).write(&note);
    }

    /// Keeps a copy of a file that could not be saved, or with `None` drops that copy.
    pub fn spare(&self, path: &Path, version: Option<FileContents<'_>>) -> Option<()> {
        let mut files = locked(&self.0);
        if version.is_some() {
            files.write(&Note::Spare(path.into()))?;
        }
        let copy = files.open.as_ref()?.0.join(hashed(path));
        drop(files);
        version.map_or_else(
            || fs::remove_file(&copy).ok(),
            |it| Output::any(&copy).replace(it, false).ok().map(drop),
        )
    }

    /// Removes the journal, once all is saved.
    pub fn clear(&self) {
        if let Some((folder, notes, _)) = locked(&self.0).open.take() {
            remove(&folder, notes);
        }
    }
}

impl JournalFiles {
    fn write(&mut self, note: &Note) -> Option<()> {
        if self.open.is_none() {
            let journal_folder = self.journal_folder.as_ref()?;
            fs::create_dir_all(journal_folder).ok()?;
            let folder =
                tempfile::Builder::new().prefix("window-").tempdir_in(journal_folder).ok()?.keep();
            let notes = File::create_new(folder.join(NOTES)).ok()?;
            notes.lock().ok()?;
            let flusher = Flusher::start(&folder.join(NOTES));
            self.open = Some((folder, notes, flusher));
            self.write(&Note::Format(FORMAT.tag()))?;
        }
        // Serde refuses a path that is not Unicode.
        let line = serde_json::to_string(note).ok()? + "\n";
        self.open.as_mut()?.1.write_all(line.as_bytes()).ok()
    }
}

/// Emptied before it is unlocked, so that no other window takes it for abandoned work.
fn remove(folder: &Path, notes: File) {
    let _ = notes.set_len(0);
    drop(notes);
    let _ = fs::remove_dir_all(folder);
}

impl AbandonedJournal {
    /// Oldest first.
    pub fn all_in(journal_folder: &Path) -> Vec<Self> {
        let folders = fs::read_dir(journal_folder).into_iter().flatten().flatten();
        let mut all: Vec<_> = folders.filter_map(|folder| Self::read(folder.path())).collect();
        all.sort_by_key(|journal| journal.notes.metadata().and_then(|file| file.modified()).ok());
        all
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let notes = File::options().read(true).write(true).open(folder.join(NOTES)).ok()?;
        notes.try_lock().ok()?;
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut &notes, &mut bytes).ok()?;
        // The last line may have been cut short.
        let mut lines =
            bytes.split(|byte| *byte == b'\n').map_while(|line| serde_json::from_slice(line).ok());
        // Each version has only added kinds of notes.
        if !matches!(lines.next()?, Note::Format(tag) if FORMAT.check(Some(&tag)).is_ok()) {
            return None;
        }
        let mut journal = Self { folder, notes, copies: Vec::new(), amendments: Vec::new() };
        for note in lines {
            journal.take(note);
        }
        Some(journal)
    }

    fn take(&mut self, note: Note) {
        match note {
            Note::Amend(trace, amendment) => self.amendments.push((trace, amendment)),
            Note::Restore(trace) => {
                let cut = self
                    .amendments
                    .iter()
                    .rposition(|(path, amendment)| *path == trace && amendment.is_cut());
                cut.map(|index| self.amendments.remove(index));
            }
            Note::Spare(path) if self.copies.iter().all(|(other, _)| *other != path) => {
                let copy = self.folder.join(hashed(&path));
                self.copies.push((path, copy));
            }
            Note::Spare(_) | Note::Format(_) => {}
        }
    }

    pub fn remove(self) {
        remove(&self.folder, self.notes);
    }
}
