//! Learning a library again, to replace an earlier one.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::{
    game::{Error, Game, Name, limits, workers::Workers},
    learn::{Options, Settings, learn_with, prefer_named},
    library::Library,
    trace::Trace,
};

/// Learns without the cases that are switched off in `earlier`, and prefers what is named there.
/// The caller must still carry over its edits.
pub fn learn_after(
    earlier: Option<&Library>,
    game: &Game,
    traces: &[&Trace],
    options: Options,
    workers: &impl Workers,
) -> Result<Library, Error> {
    check_size(traces)?;
    let mut settings = Settings {
        options,
        cases_off: earlier.map(Library::cases_off).unwrap_or_default(),
        ..Settings::default()
    };
    let mut library = learn_with(game, traces, &settings, workers)?;
    // A case has another id once its trace or goal is renamed, and only learning tells which.
    let off = earlier.map(|earlier| earlier.cases_off_in(&library)).unwrap_or_default();
    if library
        .cases
        .iter()
        .any(|case| off.contains(&case.id) != settings.cases_off.contains(&case.id))
    {
        settings.cases_off = off;
        library = learn_with(game, traces, &settings, workers)?;
    }
    let named = earlier.map(Library::names).unwrap_or_default();
    prefer_named(&mut library, traces, &named, &settings.cases_off);
    Ok(library)
}

/// The names of the traces that a library was learned from.
pub fn source_traces(library: &Library) -> BTreeSet<Name> {
    let cases = library
        .cases
        .chunk_by(|a, b| a.start.trace == b.start.trace)
        .map(|run| run[0].start.trace.clone());
    cases.chain(library.states.keys().map(|name| name.as_str().into())).collect()
}

/// Whether a library has behaviors that learning cannot recreate. One exported for shipping does,
/// since its edits are applied.
pub fn needs_backup(earlier: &Library) -> bool {
    earlier.cases.is_empty() && !earlier.behaviors.is_empty()
}

/// Refuses traces that would run learning out of memory.
fn check_size(traces: &[&Trace]) -> Result<(), Error> {
    /// About the bytes that learning takes for each, beside the traces.
    const ENTRY: usize = 200;
    const ACTION: usize = 2500;
    let entries: usize = traces.iter().map(|trace| trace.entries.len()).sum();
    let actions: usize = traces.iter().map(|trace| trace.actions().count()).sum();
    let refuse = |cause: String| {
        Error::new(format!(
            "{cause}: the traces have {entries} entries and {actions} actions; learn from fewer"
        ))
    };
    limits::LEARNED_ENTRIES.check(entries).map_err(|_| refuse(limits::LEARNED_ENTRIES.cause()))?;
    limits::LEARNED_ACTIONS.check(actions).map_err(|_| refuse(limits::LEARNED_ACTIONS.cause()))?;
    let own = (ENTRY * entries).saturating_add(ACTION.saturating_mul(actions));
    let bytes = traces.iter().map(|trace| team_bytes(trace)).fold(own, usize::saturating_add);
    if limits::is_memory_free(bytes) {
        return Ok(());
    }
    Err(refuse(format!(
        "there is too little memory for learning, which needs about {} MiB more",
        bytes >> 20
    )))
}

/// About the bytes in which learning notes the actions that are under way at each entry.
fn team_bytes(trace: &Trace) -> usize {
    /// For each such action: an index at any entry, and a copy at one where an action is chosen.
    const INDEX: usize = 16;
    const COPY: usize = 160;
    let (mut busy, mut bytes) = (FxHashSet::default(), 0usize);
    for entry in &trace.entries {
        for ended in &entry.tick.ended {
            busy.remove(&ended.actor);
        }
        busy.extend(entry.actions.iter().map(|shown| &shown.action.actor));
        // An actor that vanishes may leave no end behind.
        let under_way = busy.len().min(entry.tick.state.entity_count());
        bytes = bytes.saturating_add(
            under_way * if entry.actions.is_empty() { INDEX } else { INDEX + COPY },
        );
    }
    bytes
}
