//! Murder Mystery: the sample scene, its scripted demonstrations and the library that was learned
//! from them.

use super::{Lessons, Scene};
use crate::{game::Error, library::Library, trace::Trace};

pub const NAME: &str = "mystery";

pub const SCENE_FILE: &str = include_str!("../../../assets/scenes/mystery.scene.json");
const LESSONS_FILE: &str = include_str!("../../../assets/mystery/mystery.lessons.json");
const LIBRARY_FILE: &str = include_str!("../../../assets/mystery/mystery.library.json");

pub fn scene() -> Result<Scene, Error> {
    Scene::from_json(SCENE_FILE)
}

pub fn library() -> Result<Library, Error> {
    Library::from_json(LIBRARY_FILE)
}

/// The sample demonstrations. The stage is deterministic, so they are replayed instead of stored.
pub fn demonstrations() -> Result<Vec<Trace>, Error> {
    Lessons::from_json(LESSONS_FILE)?.record(&scene()?)
}

/// What a sample project holds of the mystery: each file's path in the project, and its text.
pub fn sample_files() -> Result<Vec<(String, String)>, Error> {
    let mut files = vec![
        (format!("scenes/{NAME}.scene.json"), SCENE_FILE.into()),
        (format!("behaviors/{NAME}.library.json"), LIBRARY_FILE.into()),
    ];
    files.extend(
        demonstrations()?
            .iter()
            .map(|trace| (format!("traces/{}.trace.jsonl", trace.name), trace.to_jsonl())),
    );
    Ok(files)
}
