//! Keeps the selected library true to the annotations, by learning it again whenever one of its traces changes. That is
//! no step to undo: undoing the change to the trace learns again too.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
    sync::Arc,
};

use super::chore::{Chore, Version};
use crate::{
    game::{Error, Game, Name},
    ide::{
        App,
        model::{Model, Workspace},
    },
    learn,
    library::{Library, script},
    project::{Edit, Progress, annotate::discard},
    trace::Trace,
};

#[derive(Default)]
pub struct Relearning {
    /// The author has asked for the library to be left as it is.
    pub held: bool,
    /// The library that is watched, as it was last seen. Without one, a preview is learned from every trace.
    library: Option<(PathBuf, Version<Library>)>,
    /// The names of its traces. One stays among them when it loses its last goal, and so its last case.
    pub sources: BTreeSet<Name>,
    /// What it was learned from, or is being.
    inputs: Option<(Version<Game>, Vec<Version<Trace>>)>,
    /// Its traces have changed since, and it was not learned again.
    pub stale: bool,
    /// Rises each time that it is to be learned, and is `None` while it need not be.
    round: Option<u64>,
    rounds: u64,
    pub chore: Chore<u64>,
    pub preview: Vec<script::Line>,
    /// The lines that the last learning brought.
    pub fresh: HashSet<String>,
    pub trouble: Option<Error>,
}

impl Relearning {
    pub fn ask(&mut self) {
        self.rounds += 1;
        (self.round, self.stale) = (Some(self.rounds), true);
    }
}

impl Model {
    /// The traces to learn from, or the name of one that the project does not have.
    pub(super) fn sources(&self) -> Result<Vec<&Arc<Trace>>, &Name> {
        let traces = || self.project.traces().map(|trace| &trace.content);
        if self.reading.is_none() {
            return Ok(traces().collect());
        }
        let named = |name| traces().find(|trace| Name::as_str(name) == trace.name).ok_or(name);
        self.annotate.relearning.sources.iter().map(named).collect()
    }

    /// Learns the selected library again, with one more trace.
    pub fn learn_from(&mut self, trace: Name) {
        self.watch_sources();
        self.annotate.relearning.sources.insert(trace);
        self.annotate.relearning.ask();
    }

    fn watch_sources(&mut self) {
        let library = self.selection.library.as_ref().and_then(|path| self.project.library(path));
        let (seen, own) =
            (library.map(|it| (it.path.clone(), Version::of(&it.content))), &mut self.annotate.relearning);
        let replaced = own.library != seen;
        if replaced {
            if own.library.as_ref().map(|(path, _)| path) != library.map(|it| &it.path) {
                (own.inputs, own.round, own.stale, own.trouble, own.fresh) = Default::default();
            }
            let cases = library.iter().flat_map(|it| it.content.cases.chunk_by(|a, b| a.start.trace == b.start.trace));
            let states = library.iter().flat_map(|it| it.content.states.keys()).map(|name| name.as_str().into());
            (own.sources, own.library) = (cases.map(|run| run[0].start.trace.clone()).chain(states).collect(), seen);
        }
        let traces = self.sources().unwrap_or_default().into_iter().map(Version::of).collect();
        let (inputs, own) = (Some((Version::of(self.project.game()), traces)), &mut self.annotate.relearning);
        if own.inputs == inputs {
            return;
        }
        own.inputs = inputs;
        if library.is_some() && replaced {
            // Changed together, as by Learn or by undoing it, they fit each other.
            (own.round, own.stale, own.trouble) = (None, false, None);
        } else if own.held && library.is_some() {
            own.stale = true;
        } else {
            own.ask();
        }
    }

    fn take_relearned(&mut self, earlier: Option<&Arc<Library>>, (mut library, lines): (Library, Vec<script::Line>)) {
        let own = &mut self.annotate.relearning;
        let before = self.reading.as_ref().map_or(&own.preview, |reading| &reading.lines);
        let before: HashSet<&String> = before.iter().map(|line| &line.code).collect();
        let fresh = lines.iter().map(|line| &line.code).filter(|code| !before.is_empty() && !before.contains(code));
        (own.fresh, own.stale) = (fresh.cloned().collect(), false);
        let Some(document) = self.selection.library.as_ref().and_then(|path| self.project.library(path)) else {
            own.preview = lines;
            return discard(library);
        };
        if earlier.is_none_or(|earlier| !Arc::ptr_eq(earlier, &document.content)) {
            library.inherit(&document.content);
        }
        let (path, library) = (document.path.clone(), Arc::new(library));
        own.library = Some((path.clone(), Version::of(&library)));
        discard(document.content.clone());
        self.project.derive(Edit::Library { path, library: Some(library) });
    }
}

pub fn advance(app: &mut App) {
    let Some(model) = &mut app.model else { return };
    model.watch_sources();
    // A preview is not worth learning until it would be seen.
    let wanted = model.reading.is_some() || model.workspace == Workspace::Annotate;
    let own = &model.annotate.relearning;
    let (round, earlier) = (own.round.filter(|_| wanted), model.reading.as_ref().map(|it| it.library.clone()));
    let kept = earlier.clone();
    let work = |model: &Model| {
        let traces: Vec<Arc<Trace>> = model.sources().ok().filter(|it| !it.is_empty())?.into_iter().cloned().collect();
        let (game, name) = (model.project.game().clone(), model.reading.as_ref().map_or("a preview", |it| &it.name));
        Some((format!("Learning {name}"), move |progress: &Progress| {
            learn_again(&game, &traces, earlier.as_deref(), progress)
        }))
    };
    app.keep_up(
        |model| &mut model.annotate.relearning.chore,
        round,
        work,
        move |model, learned| {
            // The author sees the trouble beside the script, and is not interrupted by it at each edit.
            model.annotate.relearning.trouble = learned.map(|it| model.take_relearned(kept.as_ref(), it)).err();
        },
    );
}

fn learn_again(
    game: &Game,
    traces: &[Arc<Trace>],
    earlier: Option<&Library>,
    progress: &Progress,
) -> Result<(Library, Vec<script::Line>), Error> {
    // A trace with no goal adds nothing to a preview, and may be an hour long.
    let teaches =
        |trace: &&Trace| earlier.is_some() || trace.actions().any(|(_, shown)| shown.goals().next().is_some());
    let traces: Vec<&Trace> = traces.iter().map(|trace| &**trace).filter(teaches).collect();
    let options = learn::Options { suggest: earlier.is_some_and(|earlier| earlier.suggested) };
    let off = earlier.map(Library::cases_off).unwrap_or_default();
    let mut library = learn::learn_without(game, &traces, options, &off, &progress.cancelled)?;
    earlier.into_iter().for_each(|earlier| library.inherit(earlier));
    let lines = script::lines(&library);
    Ok((library, lines))
}
