//! Reads a cast from its own file or from a scene, and finds the library that it plays.

use std::path::Path;

use crate::{
    cast::{self, CastFault, CastWithLibrary, Casting, Catalogue},
    game::Error,
    library::Library,
    project::{PathScope, files, folder},
    sandbox::{
        casting::{self, patterns},
        stage::{self, Scene},
    },
};

/// A cast with all that it needs.
pub struct LoadedCast {
    pub casting: Casting,
    pub catalogue: Catalogue,
    pub library: Library,
    pub faults: Vec<CastFault>,
}

impl LoadedCast {
    pub fn of_scene(scene: Scene, library: &Library) -> Self {
        let (faults, library) =
            (casting::faults(&scene, library), patterns::supplemented(library, &scene.cast));
        Self { casting: scene.cast, catalogue: patterns::catalogue(), library, faults }
    }

    pub fn of_cast(casting: Casting, library: Library) -> Self {
        let catalogue = Catalogue::default();
        Self {
            faults: cast::faults(&casting, &catalogue, &library, None),
            casting,
            catalogue,
            library,
        }
    }

    /// Reads a cast or a scene. `library` replaces the one that the file names or holds.
    pub fn read(path: &Path, library: Option<&Path>) -> Result<Self, Error> {
        let text = files::read_text(path)?;
        if !CastWithLibrary::is_in(&text) {
            return read_scene(path, library)
                .map(|(scene, library)| Self::of_scene(scene, &library));
        }
        let (casting, held) =
            CastWithLibrary::parts(&text).map_err(|error| error.in_file(path.display()))?;
        let lack = || {
            Error::new("this cast has no library in it; name one with --library")
                .in_file(path.display())
        };
        Ok(Self::of_cast(
            casting,
            library.map(files::load_library).transpose()?.or(held).ok_or_else(lack)?,
        ))
    }
}

/// A scene, with the given library or else its own.
pub fn read_scene(path: &Path, library: Option<&Path>) -> Result<(Scene, Library), Error> {
    let scene = Scene::from_json(&files::read_text(path)?)
        .map_err(|error| error.in_file(path.display()))?;
    let library = library.map_or_else(|| library_of(&scene, path), load_stage_library)?;
    Ok((scene, library))
}

/// The library that the scene at this path names.
pub fn library_of(scene: &Scene, path: &Path) -> Result<Library, Error> {
    let Some(name) = scene.library.as_deref() else { return Ok(Library::empty(stage::game())) };
    let reach = PathScope::of(path);
    let beside = reach.find(name).map_err(|error| error.at("\"library\""))?;
    let in_project =
        reach.find(&format!("../{}/{name}{}", folder::BEHAVIORS, files::LIBRARY_ENDING));
    match [beside].into_iter().chain(in_project).find(|path| path.is_file()) {
        Some(file) => load_stage_library(&file),
        None => stage::built_in_library(name).ok_or_else(|| {
            let cause =
                format!("{name} is neither a file beside the scene, a library of its project nor a built-in one");
            Error::new(cause).at("\"library\"").in_file(path.display())
        }),
    }
}

fn load_stage_library(path: &Path) -> Result<Library, Error> {
    let library = files::load_library(path)?;
    if !crate::adapter::of(&library.game.name).has_scenes() {
        let cause = format!(
            "this is a library for {}, and a scene needs one for {}",
            library.game.name,
            stage::NAME
        );
        return Err(Error::new(cause).in_file(path.display()));
    }
    Ok(library)
}
