//! Everything that is wrong with some files or projects, each file by itself and against the
//! others.
//!
//! Loading a file stops at its first fault. Here each file is read as far as it can be, so that one
//! run names them all.

mod by_field;
mod changes;
mod file_set;
mod fit;
mod others;
mod scripts;
mod spellings;
mod traces;

use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};

use file_set::FileSet;

use crate::{
    drama::DramaFile,
    game::{Error, Game},
    library::Library,
    load::drama::is_drama,
    project::{FileKind, files, folder, traces::MemoryBudget},
    schema::SchemaEntry,
    trace::Trace,
};

pub use fit::fit_report;
pub use spellings::lookalikes;
pub use traces::NO_POSITIONS;

/// An error, a warning or a note about a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub severity: Severity,
    pub what: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file cannot be used as it is.
    Error,
    /// It can, but may not do what its author meant.
    Warning,
    /// A change or a figure that may need nothing done.
    Note,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(f, "{severity}: {}", self.what)
    }
}

/// The findings for one file.
#[derive(Default)]
struct Report(Vec<Finding>);

impl Report {
    fn errors(&mut self, errors: impl IntoIterator<Item = Error>) {
        self.0.extend(errors.into_iter().map(|what| Finding { severity: Severity::Error, what }));
    }

    fn add(&mut self, is_error: bool, what: Error) {
        self.0.push(Finding {
            severity: if is_error { Severity::Error } else { Severity::Warning },
            what,
        });
    }

    fn warn(&mut self, what: Error) {
        self.0.push(Finding { severity: Severity::Warning, what });
    }

    fn note(&mut self, text: String) {
        self.0.push(Finding { severity: Severity::Note, what: Error::new(text) });
    }
}

enum Document {
    Game(Box<Game>),
    Trace(Box<Trace>),
    Library(Box<Library>),
    Script(String),
    Drama(Box<DramaFile>),
    Policy(String),
    /// One that has nothing to do with the others.
    Checked,
}

/// The result of [`check`].
pub struct Checked {
    /// File by file.
    pub findings: Vec<Finding>,
    pub files: usize,
}

/// A folder stands for its project's files. Where there are several files of one game, the first is
/// the one to fit. `subjects` are the formats that this build knows.
pub fn check(given: &[impl AsRef<Path>], subjects: &[&SchemaEntry]) -> Checked {
    let given: Vec<&Path> = given.iter().map(AsRef::as_ref).collect();
    let paths: Vec<PathBuf> = given.iter().flat_map(|path| files_at(path)).collect();
    let mut reports: Vec<Report> = paths.iter().map(|_| Report::default()).collect();
    let mut documents = Vec::new();
    let budget = MemoryBudget::for_reading(&paths);
    for (path, report) in paths.iter().zip(&mut reports) {
        documents.push(
            read(path, subjects, &budget, report).map_err(|error| report.errors([error])).ok(),
        );
    }
    let mut set =
        FileSet { nearby: games_around(&paths), ..FileSet::of(documents.iter().flatten()) };
    set.named = paths.iter().zip(&documents).find_map(|(path, document)| match document {
        Some(Document::Game(game)) if given.contains(&&**path) => Some(&**game),
        _ => None,
    });
    let mut findings = Vec::new();
    for ((path, document), mut report) in paths.iter().zip(&documents).zip(reports) {
        match document {
            Some(Document::Game(game)) => set.check_game(game, &mut report),
            Some(Document::Trace(trace)) => set.check_trace(trace, path, &mut report),
            Some(Document::Library(library)) => set.check_library(library, &mut report),
            Some(Document::Script(text)) => set.check_script(text, &mut report),
            Some(Document::Policy(text)) => {
                let error = set.check_policy(text, &mut report).err();
                report.errors(error);
            }
            Some(Document::Drama(_) | Document::Checked) | None => {}
        }
        findings.extend(
            report.0.into_iter().map(|it| Finding { what: it.what.in_file(path.display()), ..it }),
        );
    }
    Checked { findings, files: paths.len() }
}

/// A folder with none of our files stands for itself, so that it is refused.
fn files_at(path: &Path) -> Vec<PathBuf> {
    let within = if path.is_dir() { folder::finished_files(path) } else { Vec::new() };
    if within.is_empty() { vec![path.into()] } else { within }
}

/// The game files of the projects that these files are in.
fn games_around(paths: &[PathBuf]) -> Vec<Game> {
    let folders: BTreeSet<PathBuf> = paths
        .iter()
        .filter_map(|path| Some(std::path::absolute(path).ok()?.parent()?.into()))
        .collect();
    let projects: BTreeSet<PathBuf> = folders.iter().map(|it| folder::project_around(it)).collect();
    let paths = projects
        .iter()
        .flat_map(|it| folder::files(it))
        .filter(|it| folder::has_ending(it, files::GAME_ENDING));
    paths.filter_map(|path| files::load_game(&path).ok()).collect()
}

fn read(
    path: &Path,
    subjects: &[&SchemaEntry],
    budget: &MemoryBudget,
    report: &mut Report,
) -> Result<Document, Error> {
    if path.is_dir() {
        return Err(Error::new("this folder has none of Playact's files"));
    }
    if is_drama(path) {
        return others::drama(path, report).map(|drama| Document::Drama(drama.into()));
    }
    if let Some(checked) = others::by_name(path, report) {
        return checked.map(|()| Document::Checked);
    }
    // A recording's text may not fit into memory.
    if folder::has_ending(path, files::TRACE_ENDING) {
        return Ok(Document::Trace(traces::read(budget.load(path, true)?, report).into()));
    }
    let text = files::read_text(path)?;
    match FileKind::of(path, &text) {
        FileKind::Script => Ok(Document::Script(text)),
        // A script with a mistake in its first line.
        FileKind::Other if text.lines().any(|line| line.trim_start().starts_with("behavior ")) => {
            Ok(Document::Script(text))
        }
        FileKind::Tagged(kind) if kind == "game" => {
            by_field::game(&text, report).map(|game| Document::Game(Box::new(game)))
        }
        FileKind::Tagged(kind) if kind == "trace" => Ok(Document::Trace(
            traces::read(budget.loader(path, true).load_text(&files::stem(path), &text)?, report)
                .into(),
        )),
        FileKind::Tagged(kind) if kind == "library" => {
            by_field::library(&text, report).map(|it| Document::Library(it.into()))
        }
        FileKind::Tagged(kind) if kind == "policy" => Ok(Document::Policy(text)),
        kind => others::check(&kind, path, &text, subjects, report).map(|()| Document::Checked),
    }
}
