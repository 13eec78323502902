//! Finds a project's scenes of the stage, and the libraries that they name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Edit, Project, files};
use crate::{
    game::Error,
    library::Library,
    sandbox::stage::{self, Scene},
};

pub const SCENE_ENDING: &str = ".scene.json";

/// The scene to begin with: the one with the most playable characters.
pub fn first_scene(project: &Project) -> Option<PathBuf> {
    let playable = |text: &str| {
        Scene::draft(text).map_or(0, |it| it.things.iter().filter(|it| it.playable).count())
    };
    project
        .texts(SCENE_ENDING)
        .max_by_key(|text| playable(&text.content))
        .map(|text| text.path.clone())
}

/// The project's scene of this name. One with problems is refused.
pub fn named_scene(project: &Project, name: &str) -> Result<Scene, Error> {
    let document = project.texts(SCENE_ENDING).find(|document| document.name() == name);
    let document =
        document.ok_or_else(|| Error::new(format!("the project has no scene called {name}")))?;
    Scene::from_json(&document.content).map_err(|error| error.in_file(document.path.display()))
}

/// The library that a scene names: the project's of that name, or a built-in one. If it names
/// none, the project's first.
pub fn named_library(project: &Project, scene: &Scene) -> Option<Arc<Library>> {
    let name = scene.library.as_deref().map(|name| files::stem(Path::new(name)));
    let own = project
        .libraries()
        .find(|library| name.as_ref().is_none_or(|name| library.name() == *name));
    own.map(|own| own.content.clone())
        .or_else(|| stage::built_in_library(name.as_deref()?).map(Arc::new))
}

/// As [`named_library`], for a scene that has to play even if that is gone.
pub fn library_for(project: &Project, scene: &Scene) -> Arc<Library> {
    let first = || Some(project.libraries().next()?.content.clone());
    named_library(project, scene)
        .or_else(first)
        .unwrap_or_else(|| Library::empty(stage::game()).into())
}

/// For a scene that names no library, the edit that names the one with which it plays. It then
/// plays the same when other libraries are added.
pub fn naming_library(project: &Project, path: &Path) -> Option<Edit> {
    let scene = Scene::draft(project.text(path)?).ok().filter(|scene| scene.library.is_none())?;
    let library = Some(project.libraries().next()?.name());
    Some(Edit::text(path.into(), Scene { library, ..scene }.to_json()))
}
