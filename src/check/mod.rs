//! Everything that is wrong with some files or projects, each file by itself and against the others.
//!
//! Loading a file stops at its first fault. Here each file is read as far as it can be, so that one run names them all.

mod changes;
mod fit;
mod others;
mod by_field;
mod scripts;
mod spellings;
mod traces;

use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};

pub use fit::fit_report;
pub use spellings::lookalikes;
pub use traces::NO_POSITIONS;

use crate::{
    drama::DramaFile,
    game::{Error, Game, Name},
    library::{Library, terms::Vocabulary},
    load::drama::is_drama,
    project::{Kind, files, folder, traces::Budget},
    sandbox::built_in_game,
    schema::Subject,
    trace::Trace,
};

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

/// A folder stands for its project's files. Where there are several files of one game, the first is the one to fit.
/// `subjects` are the formats that this build knows.
pub fn check(given: &[impl AsRef<Path>], subjects: &[&Subject]) -> Checked {
    let given: Vec<&Path> = given.iter().map(AsRef::as_ref).collect();
    let paths: Vec<PathBuf> = given.iter().flat_map(|path| files_at(path)).collect();
    let mut reports: Vec<Report> = paths.iter().map(|_| Report::default()).collect();
    let mut documents = Vec::new();
    let budget = Budget::for_reading(&paths);
    for (path, report) in paths.iter().zip(&mut reports) {
        documents.push(
            read(path, subjects, &budget, report).map_err(|error| report.errors([error])).ok(),
        );
    }
    let mut set = FileSet { nearby: games_around(&paths), ..FileSet::of(documents.iter().flatten()) };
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
    subjects: &[&Subject],
    budget: &Budget,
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
    match Kind::of(path, &text) {
        Kind::Script => Ok(Document::Script(text)),
        // A script with a mistake in its first line.
        Kind::Other if text.lines().any(|line| line.trim_start().starts_with("behavior ")) => {
            Ok(Document::Script(text))
        }
        Kind::Tagged(kind) if kind == "game" => {
            by_field::game(&text, report).map(|game| Document::Game(Box::new(game)))
        }
        Kind::Tagged(kind) if kind == "trace" => Ok(Document::Trace(
            traces::read(budget.loader(path, true).load_text(&files::stem(path), &text)?, report)
                .into(),
        )),
        Kind::Tagged(kind) if kind == "library" => {
            by_field::library(&text, report).map(|it| Document::Library(it.into()))
        }
        Kind::Tagged(kind) if kind == "policy" => Ok(Document::Policy(text)),
        kind => others::check(&kind, path, &text, subjects, report).map(|()| Document::Checked),
    }
}

/// The files that are checked together.
#[derive(Default)]
struct FileSet<'a> {
    games: Vec<&'a Game>,
    /// The first game file that was given by itself, which the others are meant to be for. A folder may have several.
    named: Option<&'a Game>,
    /// The game files of the files' projects, which are not checked themselves.
    nearby: Vec<Game>,
    libraries: Vec<&'a Library>,
    traces: Vec<(&'a Trace, Vocabulary)>,
    dramas: Vec<&'a DramaFile>,
}

impl<'a> FileSet<'a> {
    fn of(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut set = Self::default();
        for document in documents {
            match document {
                Document::Game(game) => set.games.push(game),
                Document::Drama(drama) => set.dramas.push(drama),
                Document::Library(library) => set.libraries.push(library),
                Document::Trace(trace) => {
                    let ticks = || trace.entries.iter().map(|entry| &entry.tick);
                    let vocabulary = Vocabulary::of_states(ticks().map(|tick| &tick.state));
                    set.traces.push((
                        trace,
                        vocabulary.with_events(ticks().flat_map(|tick| &tick.events)),
                    ));
                }
                Document::Script(_) | Document::Policy(_) | Document::Checked => {}
            }
        }
        set
    }

    fn game_called(&self, name: &Name) -> Option<Game> {
        let given = self.games.iter().find(|game| game.name == *name);
        given.map(|game| (*game).clone()).or_else(|| self.built_in_with_additions(name))
    }

    /// A built-in game, with the goals and actions that the author has added in a library's copy or a project's file.
    fn built_in_with_additions(&self, name: &Name) -> Option<Game> {
        let mut game = built_in_game(name)?;
        for own in self
            .libraries
            .iter()
            .map(|library| &library.game)
            .chain(&self.nearby)
            .filter(|it| it.name == *name)
        {
            let goals: Vec<_> =
                own.goals.iter().filter(|it| game.goal(&it.name).is_none()).cloned().collect();
            let actions: Vec<_> =
                own.actions.iter().filter(|it| game.action(&it.name).is_none()).cloned().collect();
            game.goals.extend(goals);
            game.actions.extend(actions);
        }
        Some(game)
    }

    fn seen_in_traces(&self, game: &Name) -> Vec<(&str, &Vocabulary)> {
        let own = self
            .traces
            .iter()
            .filter(|(trace, _)| trace.header.game == *game && !trace.entries.is_empty());
        own.map(|(trace, vocabulary)| (trace.name.as_str(), vocabulary)).collect()
    }

    fn check_game(&self, game: &Game, report: &mut Report) {
        report.errors(game.problems());
        for (things, missing) in
            [("actions", game.actions.is_empty()), ("goals", game.goals.is_empty())]
        {
            if missing {
                report.warn(Error::new(format!(
                    "the game has no {things}, so nothing can be learned"
                )));
            }
        }
        changes::of_conditions(game, &self.seen_in_traces(&game.name), report);
    }

    fn check_trace(&self, trace: &Trace, path: &Path, report: &mut Report) {
        let name = &trace.header.game;
        let of_library =
            || self.libraries.iter().map(|library| &library.game).find(|game| game.name == *name);
        // Against a game of another name, the finding is that the names differ.
        let game = self.game_called(name).or_else(|| of_library().or(self.named).cloned());
        traces::check(trace, game.as_ref(), path, report);
        // Reported once, at the game's first trace.
        let mut kin = self.traces.iter().filter(|(other, _)| other.header.game == *name).peekable();
        if kin.peek().is_some_and(|(first, _)| std::ptr::eq(*first, trace)) {
            let seen = kin.flat_map(|(_, vocabulary)| vocabulary.terms()).cloned();
            let terms = seen.chain(game.iter().flat_map(spellings::spoken_of)).collect();
            for warning in spellings::among(terms) {
                report.warn(warning);
            }
        }
    }

    fn check_library(&self, library: &Library, report: &mut Report) {
        let own = library.problems();
        report.errors(own.clone());
        match (self.game_called(&library.game.name), self.named) {
            (Some(game), _) => {
                report.errors(
                    library.problems_in(&game).into_iter().filter(|problem| !own.contains(problem)),
                );
                changes::of_game(library, &game, report);
            }
            (None, Some(other)) => {
                let cause = format!(
                    "this is a library for {}, and the game is {}",
                    library.game.name, other.name
                );
                report.errors([Error::new(cause)]);
            }
            (None, None) => {}
        }
        changes::of_states(library, &self.seen_in_traces(&library.game.name), report);
        changes::of_behaviors(library, report);
        report.0.extend(fit_report(library));
    }
}
