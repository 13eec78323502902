//! Checks files against each other: traces, libraries and scripts against their games.

use std::path::Path;

use super::{Document, Report, changes, fit_report, spellings, traces};
use crate::{
    drama::DramaFile,
    game::{Error, Game, Name, vocabulary::Vocabulary},
    library::Library,
    sandbox::built_in_game,
    trace::Trace,
};

/// The files that are checked together.
#[derive(Default)]
pub(super) struct FileSet<'a> {
    pub games: Vec<&'a Game>,
    /// The first game file that was given by itself, which the others are meant to be for. A folder
    /// may have several.
    pub named: Option<&'a Game>,
    /// The game files of the files' projects, which are not checked themselves.
    pub nearby: Vec<Game>,
    pub libraries: Vec<&'a Library>,
    pub traces: Vec<(&'a Trace, Vocabulary)>,
    pub dramas: Vec<&'a DramaFile>,
}

impl<'a> FileSet<'a> {
    pub fn of(documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut set = Self::default();
        for document in documents {
            match document {
                Document::Game(game) => set.games.push(game),
                Document::Drama(drama) => set.dramas.push(drama),
                Document::Library(library) => set.libraries.push(library),
                Document::Trace(trace) => {
                    let ticks = || trace.entries.iter().map(|entry| &entry.tick);
                    let mut vocabulary = Vocabulary::of_states(ticks().map(|tick| &tick.state));
                    for tick in ticks() {
                        for event in &tick.events {
                            vocabulary.add_event(event, &tick.state);
                        }
                    }
                    set.traces.push((trace, vocabulary));
                }
                Document::Script(_) | Document::Policy(_) | Document::Checked => {}
            }
        }
        set
    }

    pub fn game_called(&self, name: &Name) -> Option<Game> {
        let given = self.games.iter().find(|game| game.name == *name);
        given.map(|game| (*game).clone()).or_else(|| self.built_in_with_additions(name))
    }

    /// A built-in game, with the goals and actions that the author has added in a library's copy or
    /// a project's file.
    pub fn built_in_with_additions(&self, name: &Name) -> Option<Game> {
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

    pub fn seen_in_traces(&self, game: &Name) -> Vec<(&str, &Vocabulary)> {
        let own = self
            .traces
            .iter()
            .filter(|(trace, _)| trace.header.game == *game && !trace.entries.is_empty());
        own.map(|(trace, vocabulary)| (trace.name.as_str(), vocabulary)).collect()
    }

    pub fn check_game(&self, game: &Game, report: &mut Report) {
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

    pub fn check_trace(&self, trace: &Trace, path: &Path, report: &mut Report) {
        let name = &trace.header.game;
        let of_library =
            || self.libraries.iter().map(|library| &library.game).find(|game| game.name == *name);
        // Against a game of another name, the finding is that the names differ.
        let game = self.game_called(name).or_else(|| of_library().or(self.named).cloned());
        traces::check(trace, game.as_ref(), path, report);
        // Reported once, at the game's first trace.
        let mut kin = self.traces.iter().filter(|(other, _)| other.header.game == *name).peekable();
        if kin.peek().is_some_and(|(first, _)| std::ptr::eq(*first, trace)) {
            let seen = kin.flat_map(|(_, vocabulary)| vocabulary.terms());
            let terms = seen.chain(game.iter().flat_map(spellings::spoken_of)).collect();
            for warning in spellings::among(terms) {
                report.warn(warning);
            }
        }
    }

    pub fn check_library(&self, library: &Library, report: &mut Report) {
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
