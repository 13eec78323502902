//! Everything that is wrong with some game files, traces, libraries and scripts, each by itself and against the others.
//!
//! Loading a file stops at its first fault. Here each file is read as far as it can be, so that one run names them all.

mod changes;
mod fit;
mod piecemeal;
mod scripts;
mod spellings;
mod traces;

use std::{fmt, path::Path};

pub use fit::fit_report;
pub use spellings::lookalikes;

use super::drama::{is_drama, read_drama};
use crate::{
    drama,
    game::{Error, Game, Name},
    library::{Library, terms::Vocabulary},
    project::{files, folder},
    sandbox::built_in_game,
    trace::Trace,
};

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

    fn warn(&mut self, what: Error) {
        self.0.push(Finding { severity: Severity::Warning, what });
    }

    fn note(&mut self, text: String) {
        self.0.push(Finding { severity: Severity::Note, what: Error::new(text) });
    }
}

enum Document {
    Game(Game),
    Trace(Trace),
    Library(Box<Library>),
    Script(String),
    /// One that has nothing to do with the others.
    Checked,
}

/// The findings file by file. Where there are several files of one game, the first is the one to fit.
pub fn check(paths: &[impl AsRef<Path>]) -> Vec<Finding> {
    let mut reports: Vec<Report> = paths.iter().map(|_| Report::default()).collect();
    let read = |(path, report): (_, &mut Report)| read(path, report).map_err(|error| report.errors([error])).ok();
    let documents: Vec<Option<Document>> = paths.iter().map(AsRef::as_ref).zip(&mut reports).map(read).collect();
    let set = Set::of(documents.iter().flatten());
    let mut findings = Vec::new();
    for ((path, document), mut report) in paths.iter().map(AsRef::as_ref).zip(&documents).zip(reports) {
        match document {
            Some(Document::Game(game)) => set.check_game(game, &mut report),
            Some(Document::Trace(trace)) => set.check_trace(trace, path, &mut report),
            Some(Document::Library(library)) => set.check_library(library, &mut report),
            Some(Document::Script(text)) => set.check_script(text, &mut report),
            Some(Document::Checked) | None => {}
        }
        findings.extend(report.0.into_iter().map(|it| Finding { what: it.what.in_file(path.display()), ..it }));
    }
    findings
}

/// A file is what its format tag says, and where that is missing, what its name says.
fn read(path: &Path, report: &mut Report) -> Result<Document, Error> {
    let text = files::read_text(path)?;
    if scripts::is_script(path, &text) {
        return Ok(Document::Script(text));
    }
    if is_drama(path) {
        for finding in drama::check(&read_drama(path)?) {
            if finding.is_error { report.errors([finding.error]) } else { report.warn(finding.error) }
        }
        return Ok(Document::Checked);
    }
    let tagged = |kind: &str| text.find(&format!("\"playact-{kind}/"));
    let kinds = [("game", files::GAME_ENDING), ("trace", files::TRACE_ENDING), ("library", files::LIBRARY_ENDING)];
    let by_tag = kinds.iter().filter_map(|(kind, _)| Some((tagged(kind)?, *kind))).min().map(|(_, kind)| kind);
    let by_name = || kinds.iter().find(|(_, ending)| folder::has_ending(path, ending)).map(|(kind, _)| *kind);
    match by_tag.or_else(by_name) {
        Some("game") => piecemeal::game(&text, report).map(Document::Game),
        Some("trace") => traces::read(&files::stem(path), &text, report).map(Document::Trace),
        Some(_) => piecemeal::library(&text, report).map(|library| Document::Library(Box::new(library))),
        None if text.trim().is_empty() => Err(Error::new("the file is empty")),
        None => Err(Error::new("this is no Playact game file, trace, library, script or drama")),
    }
}

/// The files that are checked together.
#[derive(Default)]
struct Set<'a> {
    games: Vec<&'a Game>,
    libraries: Vec<&'a Library>,
    traces: Vec<(&'a Trace, Vocabulary)>,
}

impl<'a> Set<'a> {
    fn of(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut set = Self::default();
        for document in documents {
            match document {
                Document::Game(game) => set.games.push(game),
                Document::Library(library) => set.libraries.push(library),
                Document::Trace(trace) => {
                    let ticks = || trace.entries.iter().map(|entry| &entry.tick);
                    let vocabulary = Vocabulary::of_states(ticks().map(|tick| &tick.state));
                    set.traces.push((trace, vocabulary.with_events(ticks().flat_map(|tick| &tick.events))));
                }
                Document::Script(_) | Document::Checked => {}
            }
        }
        set
    }

    fn game_called(&self, name: &Name) -> Option<Game> {
        let given = self.games.iter().find(|game| game.name == *name);
        given.map(|game| (*game).clone()).or_else(|| built_in_game(name))
    }

    fn seen_in_traces(&self, game: &Name) -> Vec<(&str, &Vocabulary)> {
        let own = self.traces.iter().filter(|(trace, _)| trace.header.game == *game && !trace.entries.is_empty());
        own.map(|(trace, vocabulary)| (trace.name.as_str(), vocabulary)).collect()
    }

    fn check_game(&self, game: &Game, report: &mut Report) {
        report.errors(game.problems());
        for (things, missing) in [("actions", game.actions.is_empty()), ("goals", game.goals.is_empty())] {
            if missing {
                report.warn(Error::new(format!("the game has no {things}, so nothing can be learned")));
            }
        }
        changes::of_conditions(game, &self.seen_in_traces(&game.name), report);
    }

    fn check_trace(&self, trace: &Trace, path: &Path, report: &mut Report) {
        let name = &trace.header.game;
        let of_library = || self.libraries.iter().map(|library| &library.game).find(|game| game.name == *name);
        // Against a game of another name, the finding is that the names differ.
        let game = self.game_called(name).or_else(|| of_library().or(self.games.first().copied()).cloned());
        traces::check(trace, game.as_ref(), path, report);
        // Told at the game's first trace, for all of them.
        let mut kin = self.traces.iter().filter(|(other, _)| other.header.game == *name).peekable();
        if kin.peek().is_some_and(|(first, _)| std::ptr::eq(*first, trace)) {
            let seen = kin.flat_map(|(_, vocabulary)| vocabulary.terms()).cloned();
            let terms = seen.chain(game.iter().flat_map(spellings::spoken_of)).collect();
            spellings::among(terms).into_iter().for_each(|warning| report.warn(warning));
        }
    }

    fn check_library(&self, library: &Library, report: &mut Report) {
        let own = library.problems();
        report.errors(own.clone());
        match (self.game_called(&library.game.name), self.games.first()) {
            (Some(game), _) => {
                report.errors(library.problems_in(&game).into_iter().filter(|problem| !own.contains(problem)));
                changes::of_game(library, &game, report);
            }
            (None, Some(other)) => {
                let cause = format!("this is a library for {}, and the game is {}", library.game.name, other.name);
                report.errors([Error::new(cause)]);
            }
            (None, None) => {}
        }
        changes::of_states(library, &self.seen_in_traces(&library.game.name), report);
        changes::of_behaviors(library, report);
        report.0.extend(fit_report(library));
    }
}
