//! Finds the cast that is being worked on: the open scene's, or in an outside game a file of its
//! own.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{CAST_ENDING, CastState, PATTERN_ENDING, Selected, run::SceneRun};
use crate::{
    cast::{CastWithLibrary, Catalogue, Role},
    editing::cast::OpenCast,
    game::Error,
    ide::{model::Model, workspace::WorkspaceId},
    library::Library,
    project::scenes::library_for,
    sandbox::casting::patterns,
};

pub fn current_path<'a>(state: &CastState, model: &'a Model) -> Option<&'a PathBuf> {
    if model.project.adapter().has_scenes() {
        return model.scene().map(|open| &open.path);
    }
    let paths = || model.project.texts(CAST_ENDING).map(|document| &document.path);
    paths().find(|path| Some(*path) == state.chosen.as_ref()).or_else(|| paths().next())
}

pub fn refresh(state: &mut CastState, model: &Model) {
    if model.workspace != WorkspaceId::CAST {
        state.read_at = None;
        return;
    }
    let source = Some((model.project.revision(), current_path(state, model).cloned()));
    let library_changed = !model.project.adapter().has_scenes()
        && state
            .cast()
            .zip(model.library_index.as_ref())
            .is_some_and(|(cast, it)| !Arc::ptr_eq(&cast.library, &it.library));
    if state.read_at == source && !library_changed {
        return;
    }
    let open = current_path(state, model).map(|path| read(model, path));
    let new = open.as_ref().and_then(|open| open.as_ref().ok());
    if !state.cast().zip(new).is_some_and(|(old, new)| old.plays_as(new)) {
        state.run = new.and_then(|cast| SceneRun::new(cast, state.playback.seed));
        state.playback.playing = false;
    }
    let stays = |selected: &Selected| match (selected, new) {
        (Selected::Actor(actor), Some(cast)) => {
            cast.casting.part(actor).is_some() || cast.characters().contains(actor)
        }
        (Selected::Role(role), Some(cast)) => cast.role(role).is_some(),
        (_, None) => false,
    };
    let first = || Some(Selected::Actor(new?.casting.parts.first()?.actor.clone()));
    state.selected = state.selected.take().filter(stays).or_else(first);
    (state.open, state.read_at) = (open, source);
}

fn read(model: &Model, path: &Path) -> Result<OpenCast, Error> {
    let saved = model.project.texts(PATTERN_ENDING).map(|document| {
        (
            document.path.clone(),
            Role::from_json(&document.content).map_err(|it| it.in_file(document.path.display())),
        )
    });
    let scene = model
        .scene()
        .filter(|_| model.project.adapter().has_scenes())
        .map(|open| open.scene.clone())
        .transpose()?;
    let (casting, built_in, library) = match &scene {
        Some(scene) => {
            (scene.cast.clone(), patterns::catalogue(), library_for(&model.project, scene))
        }
        None => {
            let text = model.project.text(path).map_or("", |text| text.as_str());
            let (casting, _) =
                CastWithLibrary::parts(text).map_err(|error| error.in_file(path.display()))?;
            let learned = model.library_index.as_ref().map(|index| index.library.clone());
            (
                casting,
                Catalogue::default(),
                learned.unwrap_or_else(|| Library::empty(model.game().clone()).into()),
            )
        }
    };
    let cast = OpenCast {
        path: path.into(),
        scene,
        casting,
        built_in,
        saved: saved.collect(),
        library,
        faults: Vec::new(),
    };
    Ok(OpenCast { faults: cast.faults_of(&cast.casting), ..cast })
}
