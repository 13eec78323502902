//! The sample project, which the binary carries.

use std::path::{Path, PathBuf};

use super::{files, folder};
use crate::{
    game::Error,
    learn,
    sandbox::{
        casting::patterns,
        rts,
        stage::{heist, mystery},
    },
    trace::Trace,
};

macro_rules! embed {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../../", $path)))),*]
    };
}

const FILES: [(&str, &str); 4] = embed![
    "behaviors/light-rush.library.json",
    "traces/light-rush-canyon.trace.jsonl",
    "traces/light-rush-crossing.trace.jsonl",
    "traces/light-rush-meadow.trace.jsonl"
];

/// The sample project in the user's own folder, which the first run puts there.
pub fn in_home(home: &Path) -> Result<PathBuf, Error> {
    let folder = home.join("sample");
    let stage = || {
        let post = (
            format!("scenes/{}.scene.json", patterns::GUARD_POST),
            patterns::GUARD_POST_FILE.into(),
        );
        let heist = (format!("scenes/{}.scene.json", heist::NAME), heist::SCENE_FILE.into());
        Ok(mystery::sample_files()?.into_iter().chain([post, heist]).collect())
    };
    unpack_with(&folder, stage).map(|()| folder)
}

/// Writes the sample of the RTS alone.
pub fn unpack(folder: &Path) -> Result<(), Error> {
    unpack_with(folder, || Ok(Vec::new()))
}

/// A folder that exists already is the author's, and is left alone.
fn unpack_with(
    folder: &Path,
    more: impl FnOnce() -> Result<Vec<(String, String)>, Error>,
) -> Result<(), Error> {
    if folder.exists() {
        return Ok(());
    }
    // Beside it first, so that a run that is cut short leaves no half of a project.
    let unfinished = folder.with_added_extension("unfinished");
    for (path, text) in FILES {
        let path = unfinished.join(path);
        let text = if folder::has_ending(&path, files::TRACE_ENDING) {
            with_suggestions(text)?
        } else {
            text.into()
        };
        super::Output::any(&path).overwrite(text)?;
    }
    more()?
        .into_iter()
        .try_for_each(|(path, text)| super::Output::any(&unfinished.join(path)).overwrite(text))?;
    files::patiently(|| std::fs::rename(&unfinished, folder))
        .map_err(|error| files::io_error(folder, "make", &error))
}

/// The sample library was learned from suggested goals, so the traces are shown with them.
fn with_suggestions(text: &str) -> Result<String, Error> {
    let mut trace = Trace::from_jsonl("", text)?;
    learn::suggest(&rts::game(), &mut trace);
    Ok(trace.to_jsonl())
}
