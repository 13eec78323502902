//! Learning in place of an earlier library.

use crate::{
    game::{Error, Game, workers::Workers},
    learn::{Options, Settings, learn_with},
    library::Library,
    trace::Trace,
};

/// Learns without the cases that are off in the earlier library. Its edits are still to be inherited.
pub fn learn_after(
    earlier: Option<&Library>,
    game: &Game,
    traces: &[&Trace],
    options: Options,
    workers: &impl Workers,
) -> Result<Library, Error> {
    let mut settings =
        Settings { options, cases_off: earlier.map(Library::cases_off).unwrap_or_default(), ..Settings::default() };
    let library = learn_with(game, traces, &settings, workers)?;
    // A case has another id once its trace or goal is renamed, and only learning tells which.
    let off = earlier.map(|earlier| earlier.cases_off_in(&library)).unwrap_or_default();
    if library.cases.iter().all(|case| off.contains(&case.id) == settings.cases_off.contains(&case.id)) {
        return Ok(library);
    }
    settings.cases_off = off;
    learn_with(game, traces, &settings, workers)
}
