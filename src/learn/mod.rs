//! From annotated demonstrations to a library.
//!
//! `outline` finds each trace's goal intervals, and `cases` stores each interval as it was shown. `generalise` then
//! draws a behavior from each group of like cases, asking `describe` how the demonstrator picked arguments and `guard`
//! when the demonstrator acted. Both searches prefer the explanation that is shortest, counted in bits together with
//! the moments that it gets wrong. Last, `correct` mends the behaviors to fit what the author showed on taking over.

mod alternatives;
mod cases;
mod corpus;
mod correct;
mod demo;
mod describe;
mod generalise;
mod guard;
mod outline;
mod suggest;
mod team;
mod terms;
mod vocabulary;

use std::{
    borrow::Cow,
    collections::BTreeSet,
    sync::atomic::{AtomicBool, Ordering},
};

pub use alternatives::{Alternative, Alternatives, alternatives};
pub use correct::leads_to;
pub use outline::{Allen, Interval, Outline, Reduced};
pub use suggest::suggest;

use self::corpus::Corpus;
use crate::{
    game::{Error, Game},
    library::{Id, Library},
    trace::Trace,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Fills in suggested goals where actions have none.
    pub suggest: bool,
}

/// Learns one library from all the traces. An error about a trace has the trace's name as its file.
pub fn learn(game: &Game, traces: &[&Trace], options: Options, cancel: &AtomicBool) -> Result<Library, Error> {
    learn_without(game, traces, options, &BTreeSet::new(), cancel)
}

/// As [`learn`], but the cases in `cases_off` teach nothing. They stay in the library, to be switched on again.
pub fn learn_without(
    game: &Game,
    traces: &[&Trace],
    options: Options,
    cases_off: &BTreeSet<Id>,
    cancel: &AtomicBool,
) -> Result<Library, Error> {
    let cancelled = || if cancel.load(Ordering::Relaxed) { Err(Error::new("learning was cancelled")) } else { Ok(()) };
    let mut prepared: Vec<Cow<'_, Trace>> = Vec::new();
    for trace in traces {
        cancelled()?;
        if let Some(problem) = trace.problems(game).into_iter().next() {
            return Err(problem.in_file(&trace.name));
        }
        let mut trace = Cow::Borrowed(*trace);
        if options.suggest && trace.header.correction.is_none() {
            suggest(game, trace.to_mut());
        }
        // Cases name their trace, and files in different folders can share a name.
        while prepared.iter().any(|other| other.name == trace.name) {
            trace.to_mut().name.push('+');
        }
        prepared.push(trace);
    }
    // So that the same traces give the same library, in whatever order they come.
    prepared.sort_by(|a, b| a.name.cmp(&b.name));
    let (game, top) = Library::with_top(game);
    prepared.iter().try_for_each(|trace| correct::check(&game, trace))?;
    let (corrections, demonstrations): (Vec<&Trace>, Vec<&Trace>) =
        prepared.iter().map(|trace| &**trace).partition(|trace| trace.header.correction.is_some());
    let corpus = Corpus::new(&game, &top, demonstrations.iter().copied(), options.suggest);
    let behaviors = generalise::behaviors(&corpus, cases_off, cancel);
    cancelled()?;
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
        correct::apply(&mut library, &demonstrations, &corrections, cases_off, cancel);
    }
    library.check_limits()?;
    cancelled().map(|()| library)
}

/// The middle one, or the lower of the two in the middle. Zero if there are none.
fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

/// The number with the fewest digits in `low < n <= high`, near the middle.
fn round_between(low: f64, high: f64) -> f64 {
    let middle = low / 2.0 + high / 2.0;
    let rounded = |digits: i32| (middle * 10f64.powi(digits)).round() / 10f64.powi(digits);
    (0..12).map(rounded).find(|number| low < *number && *number <= high).unwrap_or(high)
}

/// At most `most` of the items, evenly spread.
fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |place| &items[place * items.len() / count])
}

/// The share of the items for which the test holds; zero if there are none.
fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    let (hits, all) = items.into_iter().fold((0u32, 0u32), |(hits, all), item| (hits + u32::from(test(item)), all + 1));
    f64::from(hits) / f64::from(all.max(1))
}

/// The item that occurs most often, and among equals the first.
fn commonest<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let groups = grouped(items.into_iter().map(|item| (item, ())));
    groups.into_iter().rev().max_by_key(|(_, members)| members.len()).map(|(item, _)| item)
}

/// The values by their keys, in the order in which the keys first occur.
fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, members)) => members.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

/// As [`grouped`], for keys that may be many.
fn hash_grouped<K: Eq + std::hash::Hash + Copy, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut places) = (Vec::new(), rustc_hash::FxHashMap::default());
    for (key, value) in pairs {
        let place = *places.entry(key).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(value);
    }
    groups
}

/// Each item once, in the order in which they first occur.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    grouped(items.into_iter().map(|item| (item, ()))).into_iter().map(|(item, _)| item).collect()
}
