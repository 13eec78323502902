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

/// The sample project in the user's own folder, which the first run puts there. A folder that
/// exists already is the author's, and is left alone.
pub fn in_home(home: &Path) -> Result<PathBuf, Error> {
    let folder = home.join("sample");
    if folder.exists() {
        return Ok(folder);
    }
    // Written under another name first, so that a run that is cut short leaves no half of a
    // project.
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
    let scenes =
        [(patterns::GUARD_POST, patterns::GUARD_POST_FILE), (heist::NAME, heist::SCENE_FILE)]
            .map(|(name, text)| (format!("scenes/{name}.scene.json"), text.to_owned()));
    for (path, text) in mystery::sample_files()?.into_iter().chain(scenes) {
        super::Output::any(&unfinished.join(path)).overwrite(text)?;
    }
    files::retry_while_in_use(|| std::fs::rename(&unfinished, &folder))
        .map_err(|error| files::io_error(&folder, "make", &error))?;
    Ok(folder)
}

/// The sample library was learned from suggested goals, so the traces are shown with them.
fn with_suggestions(text: &str) -> Result<String, Error> {
    let mut trace = Trace::from_jsonl("", text)?;
    learn::suggest(&rts::game(), &mut trace);
    Ok(trace.to_jsonl())
}
