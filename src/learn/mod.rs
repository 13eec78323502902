//! Learns a library of behaviors from annotated traces.
//!
//! 1. `intent` turns input into decisions, and `outline` finds each trace's goal intervals, which
//!    `cases` stores.
//! 2. `generalise` clusters each goal's steps and puts its decisions into a table.
//! 3. `guard` and `describe` propose conditions and descriptions, at the costs in `priors`.
//! 4. `score` prefers the minimum description length: the bits to write a behavior, plus those for
//!    the decisions that it gets wrong.
//! 5. `evaluate` runs the planner beside the demonstrations, to choose among the finalists and to
//!    report what differs.
//!
//! Before those stages, play with `keys` is turned into orders. After them, `correct` changes the
//! behaviors to fit what the author showed on taking over.
//!
//! Words that are used throughout:
//!
//! - An *entry* is one tick of a trace, and an *act* is one demonstrated action. Both are usually
//!   passed as indices.
//! - A *case* is one demonstrated pursuit of a goal.
//! - A *decision point* is an entry as one actor saw it.
//! - A *guard* says when a step starts, and a *description* computes one of its arguments.
//! - A *slip* is an order that was corrected at once, such as a misclick.

mod alternatives;
mod cases;
mod corpus;
mod correct;
mod demo;
mod describe;
mod evaluate;
mod generalise;
mod guard;
mod intent;
mod judge;
mod keys;
mod lists;
mod outline;
mod priors;
mod score;
mod statistics;
mod suggest;
mod team;
mod terms;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashSet},
    sync::atomic::{AtomicBool, Ordering},
};

pub use alternatives::{Alternative, Alternatives, alternatives, prefer_named};
pub use evaluate::leads_to;
pub use judge::{Agreement, Judge, ShownDecision, with_judge};
pub use keys::{Lifted, lift, rounded, with_controls};
pub use outline::{Allen, Interval, IntervalLink, Outline};
pub use priors::Prior;
pub use suggest::{fill_gaps, suggest};

use self::{
    corpus::Corpus,
    evaluate::Evaluator,
    keys::{OrderView, Reflexes},
    lists::{
        commonest, correlation, distinct, grouped, hash_grouped, median, quantile, round_between,
        sample_evenly, share,
    },
};
use crate::{
    game::{
        Error, Game,
        workers::{DynWorkers, Nested, Workers},
    },
    library::{Id, Library},
    trace::Trace,
};

/// The choices about learning that a user makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Fills in suggested goals where actions have none.
    pub suggest: bool,
}

/// All that learning can be told beside the traces.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub options: Options,
    /// Cases that are not learned from. They stay in the library, to be switched on again.
    pub cases_off: BTreeSet<Id>,
    /// A prior to do without, to find out what it is worth.
    pub without: Option<Prior>,
}

/// Learns one library from all the traces, on the calling thread. An error about a trace has its
/// name as the file.
pub fn learn(
    game: &Game,
    traces: &[&Trace],
    options: Options,
    cancel: &AtomicBool,
) -> Result<Library, Error> {
    learn_with(
        game,
        traces,
        &Settings { options, ..Settings::default() },
        &Nested(&|| cancel.load(Ordering::Relaxed)),
    )
}

/// As [`learn`], on the caller's workers. The library is the same however many there are.
pub fn learn_with(
    game: &Game,
    traces: &[&Trace],
    settings: &Settings,
    workers: &impl Workers,
) -> Result<Library, Error> {
    learn_in_stages(game, traces, settings, &DynWorkers::new(workers), &|doing, share| {
        workers.report(doing, share)
    })
}

fn learn_in_stages(
    game: &Game,
    traces: &[&Trace],
    Settings { options, cases_off, without }: &Settings,
    workers: &DynWorkers<'_>,
    report: &dyn Fn(&str, f64),
) -> Result<Library, Error> {
    let begin = |stage: &str, share: f64| {
        report(stage, share);
        workers.check_cancelled().map_err(|_| Error::new("learning was cancelled"))
    };
    begin("reading the demonstrations", 0.0)?;
    let recalled: Vec<Cow<'_, Trace>> = traces.iter().map(|trace| trace.recalled(game)).collect();
    let mut traces: Vec<&Trace> = recalled.iter().map(|trace| &**trace).collect();
    traces.sort_by(|a, b| a.name.cmp(&b.name));
    let orders = OrderView::of(&with_controls(game, &traces));
    let (prepared, played): (Vec<_>, Vec<_>) =
        prepared(&orders, &traces, *options, workers)?.into_iter().unzip();
    let stated = game;
    let (game, top) = Library::with_top(&orders.game);
    prepared.iter().try_for_each(|trace| correct::check(&game, trace))?;
    let (corrections, demonstrations): (Vec<&Trace>, Vec<&Trace>) =
        prepared.iter().map(|trace| &**trace).partition(|trace| trace.header.correction.is_some());
    let corpus =
        Corpus::without(*without, &game, &top, demonstrations.iter().copied(), options.suggest);

    begin("searching for rules", 0.15)?;
    let finalists = generalise::finalists(&corpus, cases_off, workers);
    begin("running the finalists", 0.7)?;
    let evaluator = Evaluator::new(&corpus, cases_off, workers);
    let mut behaviors = evaluator.choose(finalists);
    generalise::add_replacements(&corpus, &mut behaviors);
    let (cases, states) = cases::of(&corpus);
    let mut library = Library {
        top: Some(corpus.top.clone()),
        nearest: corpus.metric,
        suggested: options.suggest,
        behaviors,
        cases,
        states,
        ..Library::empty(game.clone())
    };
    if !corrections.is_empty() {
        begin("taking in the corrections", 0.8)?;
        // Corrections use each step's evidence, so that is counted first.
        evaluator.report(&mut library.behaviors);
        correct::apply(&mut library, &demonstrations, &corrections, cases_off, workers);
    }
    begin("checking the library", 0.9)?;
    library.report = evaluator.report(&mut library.behaviors);
    if let Some(placeholder) = &orders.placeholder {
        let named = prepared.iter().map(|trace| trace.name.as_str()).zip(played);
        let teaching = named.filter(|(name, _)| !cases_off.contains(&correct::case_id(name)));
        Reflexes::new(&corpus, placeholder, teaching).write(&mut library, workers);
        library.game = Library::with_top(stated).0.with_controls_of(&library.game);
    }
    library.check_limits()?;
    begin("done", 1.0).map(|()| library)
}

/// The traces as orders, with their suggestions, each beside its original. They get unique names
/// and are sorted by them, so that the library does not depend on the order of the input.
fn prepared<'a>(
    orders: &OrderView,
    traces: &[&'a Trace],
    options: Options,
    workers: &DynWorkers<'_>,
) -> Result<Vec<(Cow<'a, Trace>, &'a Trace)>, Error> {
    let prepare = |index: usize| {
        if let Some(problem) = traces[index].problems(&orders.game).into_iter().next() {
            return Err(problem.in_file(&traces[index].name));
        }
        let mut trace = orders.trace(traces[index]);
        if options.suggest && trace.header.correction.is_none() && !workers.is_cancelled() {
            fill_gaps(&orders.game, trace.to_mut());
        }
        Ok((trace, traces[index]))
    };
    let mut prepared =
        workers.map(traces.len(), prepare).into_iter().collect::<Result<Vec<_>, Error>>()?;
    let mut names = HashSet::new();
    for (trace, _) in &mut prepared {
        // Cases name their trace, and files in different folders can share a name.
        while !names.insert(trace.name.clone()) {
            trace.to_mut().name.push('+');
        }
    }
    prepared.sort_by(|a, b| a.0.name.cmp(&b.0.name));
    Ok(prepared)
}
