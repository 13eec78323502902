//! Keeps the selected library true to the annotations, by learning it again whenever one of its
//! traces changes. That is no step to undo: undoing the change to the trace learns again too.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
    sync::Arc,
};

use crate::{
    game::{Error, Game, Name},
    ide::{
        context::{CommandContext, DerivedJob, Version},
        model::Model,
        workspace::WorkspaceId,
    },
    index::LibraryIndex,
    library::{Library, Moment},
    project::{Document, Edit, Progress, Project, annotate::discard, learning::source_traces},
    trace::Trace,
    wording::Paragraph,
};

#[derive(Default)]
pub struct Relearning {
    /// The author has turned off learning again after each change.
    pub is_off: bool,
    /// The library that is kept up to date, as it was last seen. Without one, a preview is learned
    /// from every trace.
    library: Option<(PathBuf, Version<Library>)>,
    /// The names of its traces. One stays among them when it loses its last goal, and so its last
    /// case.
    pub sources: BTreeSet<Name>,
    /// The sources that were added with no step to undo. Undoing an earlier edit to the library
    /// must not remove them.
    pub joined: BTreeSet<Name>,
    /// The traces that the project has had since it was opened. One that is missing was removed by
    /// the author, and is no longer learned from.
    known: BTreeSet<String>,
    /// The versions of the game and the traces from which it was, or is being, learned.
    inputs: Option<(Version<Game>, Vec<Version<Trace>>)>,
    /// Its traces have changed since, and it was not learned again.
    pub stale: bool,
    /// The key of the learning job, which is new for each request. `None` while no learning is
    /// needed.
    round: Option<u64>,
    rounds: u64,
    pub derived_job: DerivedJob<u64>,
    pub preview: Vec<Paragraph>,
    /// The sentences that are new since the last learning.
    pub new_lines: HashSet<String>,
    error: Option<Error>,
    /// The author asked for this round, perhaps from where the library is not shown, and so is told
    /// if it fails.
    awaited: bool,
}

impl Relearning {
    pub fn ask(&mut self) {
        self.rounds += 1;
        (self.round, self.stale, self.error) = (Some(self.rounds), true, None);
    }

    /// Replaces each missing source with the trace that has its contents, if there is one.
    fn follow_renamed(&mut self, library: &Library, project: &Project, newcomers: &[&String]) {
        let traces = || project.traces().map(|trace| &*trace.content);
        let missing =
            self.sources.iter().filter(|name| traces().all(|trace| trace.name != name.as_str()));
        for old in missing.cloned().collect::<Vec<_>>() {
            // A copy that was there all along does not stand in for one that the author removed.
            let may_be = |trace: &&Trace| {
                !self.known.contains(old.as_str()) || newcomers.contains(&&trace.name)
            };
            let mut others = traces()
                .filter(may_be)
                .filter(|it| !self.sources.contains(&Name::from(it.name.as_str())));
            if let Some(new) = others.find(|trace| was_shown_in(library, &old, trace)) {
                self.sources.remove(&old);
                self.sources.insert(new.name.as_str().into());
            }
        }
    }
}

impl Model {
    /// The traces to learn from, or the name of one that the project does not have.
    fn sources(&self) -> Result<Vec<&Arc<Trace>>, &Name> {
        let traces = || self.project.traces().map(|trace| &trace.content);
        if self.library_index.is_none() {
            return Ok(traces().collect());
        }
        let own = &self.annotation.relearning;
        let named = |name| match traces().find(|trace| Name::as_str(name) == trace.name) {
            None if own.known.contains(Name::as_str(name)) => None,
            found => Some(found.ok_or(name)),
        };
        own.sources.iter().filter_map(named).collect()
    }

    /// Learns the selected library again, with one more trace.
    pub fn learn_from(&mut self, trace: Name) {
        self.watch_sources();
        let own = &mut self.annotation.relearning;
        own.joined.insert(trace.clone());
        own.sources.insert(trace);
        own.ask();
        own.awaited = true;
    }

    pub fn learn_again(&mut self) -> Result<(), Error> {
        self.library()?;
        self.annotation.relearning.ask();
        self.annotation.relearning.awaited = true;
        Ok(())
    }

    /// Why the library is not, or was not, learned again.
    pub fn relearn_error(&self) -> Option<Error> {
        let cause = match self.sources() {
            Err(name) => format!("it was learned from {name}, which the project does not have"),
            Ok(traces) if traces.is_empty() => {
                "the project has none of the traces that it was learned from".into()
            }
            Ok(_) => return self.annotation.relearning.error.clone(),
        };
        Some(Error::new(cause))
    }

    fn watch_sources(&mut self) {
        let (own, project) = (&mut self.annotation.relearning, &self.project);
        let mut newcomers = Vec::new();
        for trace in project.traces().map(|trace| &trace.content.name) {
            if !own.known.contains(trace) {
                own.known.insert(trace.clone());
                newcomers.push(trace);
            }
        }
        let library = self.selection.library.as_ref().and_then(|path| project.library(path));
        let seen = library.map(|it| (it.path.clone(), Version::of(&it.content)));
        let (replaced, mut lacks_one) = (own.library != seen, false);
        if replaced {
            if own.library.as_ref().map(|(path, _)| path) != library.map(|it| &it.path) {
                (own.inputs, own.round, own.stale, own.error, own.new_lines, own.joined) =
                    Default::default();
            }
            (own.sources, own.library) =
                (library.map(|it| source_traces(&it.content)).unwrap_or_default(), seen);
            lacks_one = !own.joined.is_subset(&own.sources);
            own.sources.extend(own.joined.iter().cloned());
        }
        if let Some(library) = library.filter(|_| replaced || !newcomers.is_empty()) {
            own.follow_renamed(&library.content, project, &newcomers);
        }
        let traces = self.sources().unwrap_or_default().into_iter().map(Version::of).collect();
        let (inputs, own) =
            (Some((Version::of(project.game()), traces)), &mut self.annotation.relearning);
        if own.inputs == inputs && !lacks_one {
            return;
        }
        own.inputs = inputs;
        if library.is_some() && replaced && !lacks_one {
            // The library and its traces changed together, as by Learn or by undoing that, so they
            // match.
            (own.round, own.stale, own.error) = (None, false, None);
        } else if own.is_off && library.is_some() {
            own.stale = true;
        } else {
            own.ask();
        }
    }

    /// `earlier` is the library whose edits it has inherited.
    fn take_relearned(&mut self, earlier: Option<Version<Library>>, new: LibraryIndex) {
        let own = &mut self.annotation.relearning;
        if earlier != self.library_index.as_ref().map(|index| Version::of(&index.library)) {
            discard(new);
            return own.ask();
        }
        let before = self.library_index.as_ref().map_or(&own.preview[..], LibraryIndex::paragraphs);
        let (before, mut new_lines) = (sentences(before), sentences(new.paragraphs()));
        new_lines.retain(|line| !before.is_empty() && !before.contains(line));
        (own.new_lines, own.stale, own.awaited) = (new_lines, false, false);
        let Some(path) = self.selection.library.clone() else {
            own.preview = new.paragraphs().to_vec();
            return discard(new);
        };
        own.library = Some((path.clone(), Version::of(&new.library)));
        self.project.derive(Edit::Library { path, library: Some(new.library.clone()) });
        discard(self.library_index.replace(new));
    }
}

fn sentences(paragraphs: &[Paragraph]) -> HashSet<String> {
    let steps = paragraphs.iter().flat_map(|it| &it.steps).map(|step| &step.sentence);
    paragraphs.iter().map(|it| &it.heading).chain(steps).map(ToString::to_string).collect()
}

/// Whether a trace has the actions that a library has from the one of this name, and the first in
/// the same state.
fn was_shown_in(library: &Library, name: &Name, trace: &Trace) -> bool {
    let mut cases = library.cases.iter().filter(|case| case.start.trace == *name).peekable();
    let entry = |moment: &Moment| {
        trace.entries.get(moment.entry).filter(|entry| entry.tick.time == moment.time)
    };
    // An order that was lifted from keys is in no entry of the stored trace.
    let is_lifted = library.game.has_controls();
    let has = |moment: &Moment| {
        entry(moment)
            .is_some_and(|it| is_lifted || it.actions.iter().any(|it| it.id.0 == moment.action))
    };
    let first = cases.peek().map(|case| &case.start);
    first.is_some_and(|first| {
        entry(first).is_some_and(|it| Some(&it.tick.state) == library.state_at(first))
    }) && cases.flat_map(|case| &case.steps).all(|step| has(&step.moment))
}

pub fn advance(cx: &mut CommandContext<'_>) {
    let model = &mut *cx.model;
    model.watch_sources();
    // A preview is not worth learning until it would be seen.
    let wanted = model.library_index.is_some() || model.workspace == WorkspaceId::ANNOTATE;
    let round = model.annotation.relearning.round.filter(|_| wanted);
    let version = model.library_index.as_ref().map(|index| Version::of(&index.library));
    let work = |model: &Model| {
        let traces: Vec<Arc<Trace>> =
            model.sources().ok().filter(|it| !it.is_empty())?.into_iter().cloned().collect();
        let (game, path) =
            (model.project.game().clone(), model.selection.library.clone().unwrap_or_default());
        let earlier = model.library_index.as_ref().map(|index| index.library.clone());
        let work = move |progress: &Progress| {
            let content = learn_again(&game, &traces, earlier.as_deref(), progress)?.into();
            Ok(LibraryIndex::of(&Document { path, content, unread: Vec::new() }))
        };
        Some((
            format!("Learning {}", model.library_index.as_ref().map_or("a preview", |it| &it.name)),
            work,
        ))
    };
    let then = move |model: &mut Model, learned: Result<LibraryIndex, Error>| {
        // The author sees the trouble beside the sentences, and is not interrupted by it at each edit.
        model.annotation.relearning.error =
            learned.map(|index| model.take_relearned(version, index)).err();
    };
    cx.keep_derived(|model| &mut model.annotation.relearning.derived_job, round, work, then);

    let model = &mut *cx.model;
    if !model.annotation.relearning.awaited {
        return;
    }
    if let Some((error, library_index)) = model.relearn_error().zip(model.library_index.as_ref()) {
        let error = Error::new(format!("{} cannot be learned again: {error}", library_index.name));
        model.annotation.relearning.awaited = false;
        cx.report(error);
    }
}

fn learn_again(
    game: &Game,
    traces: &[Arc<Trace>],
    earlier: Option<&Library>,
    progress: &Progress,
) -> Result<Library, Error> {
    // A trace with no goal adds nothing to a preview, and may be an hour long.
    let teaches = |trace: &&Trace| {
        earlier.is_some() || trace.actions().any(|(_, shown)| shown.goals().next().is_some())
    };
    let traces: Vec<&Trace> = traces.iter().map(|trace| &**trace).filter(teaches).collect();
    let suggest = earlier.is_some_and(|earlier| earlier.suggested);
    let mut library = crate::ide::learning::learned(game, &traces, suggest, earlier, progress)?;
    if let Some(earlier) = earlier {
        library.inherit(earlier);
    }
    Ok(library)
}
