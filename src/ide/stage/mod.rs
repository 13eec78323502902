//! The stage in the window: its pictures, playing a character on it, and the editor of its scenes.

mod call_fields;
mod draw;
mod editor;
mod play;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;
use lucide_icons::Icon;

pub use call_fields::label_of;
pub use draw::{from_state, paint, portrait};
pub use editor::{SceneEdit, ScenesView};
pub use play::setup;

use super::{
    App,
    command::{Desk, Edit},
    model::{Model, Workspace},
    parts::Part,
    shell,
};
use crate::{
    game::{self, Error, Name},
    library::Library,
    project::{Project, files},
    sandbox::stage::{self, Problem, Scene},
};

pub const PART: Part = Part {
    bindings: editor::bindings,
    refresh,
    advance: |app, _| play::advance(app),
    files,
    take_in,
    show: |path| {
        crate::project::folder::has_ending(path, SCENE_ENDING)
            .then(|| SceneEdit::Open(path.into()).into())
    },
    ..Part::NONE
};

pub const SCENE_ENDING: &str = ".scene.json";

#[derive(Default)]
pub struct State {
    /// The scene that the author chose. It is kept while it is gone, so that undoing its removal opens it again.
    chosen: Option<PathBuf>,
    open: Option<OpenScene>,
    selected: Option<Name>,
}

/// The project's current scene.
pub struct OpenScene {
    pub path: PathBuf,
    text: Arc<String>,
    /// It may have problems. `Err` is for a file that cannot be read at all.
    pub scene: Result<Arc<Scene>, Error>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    sketch: game::State,
}

impl OpenScene {
    fn read(path: &Path, text: &Arc<String>) -> Self {
        let scene = Scene::draft(text).map(Arc::new).map_err(|error| error.in_file(path.display()));
        let (problems, warnings, sketch) = scene
            .as_ref()
            .map(|it| (it.problems(), it.warnings(), it.sketch()))
            .unwrap_or_default();
        Self { path: path.into(), text: text.clone(), scene, problems, warnings, sketch }
    }
}

impl Model {
    /// `None` if the project has none.
    pub fn scene(&self) -> Option<&OpenScene> {
        self.stage.open.as_ref()
    }
}

/// The scene to begin with: the one with the most playable characters.
fn first_scene(project: &Project) -> Option<PathBuf> {
    let playable = |text: &str| {
        Scene::draft(text).map_or(0, |it| it.things.iter().filter(|it| it.playable).count())
    };
    project
        .texts(SCENE_ENDING)
        .max_by_key(|text| playable(&text.content))
        .map(|text| text.path.clone())
}

/// The library that a scene names: the project's of that name, or a built-in one. If it names none, the project's first.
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

fn refresh(Model { project, stage, .. }: &mut Model) {
    stage.chosen = stage.chosen.take().or_else(|| first_scene(project));
    let chosen = project.texts(SCENE_ENDING).find(|text| Some(&text.path) == stage.chosen.as_ref());
    let Some(document) = chosen.or_else(|| project.texts(SCENE_ENDING).next()) else {
        stage.open = None;
        return;
    };
    if stage.open.as_ref().is_none_or(|open| {
        open.path != document.path || !Arc::ptr_eq(&open.text, &document.content)
    }) {
        stage.open = Some(OpenScene::read(&document.path, &document.content));
    }
}

fn files(ui: &mut Ui, desk: Desk<'_>) {
    let model = desk.model;
    if model.game().name != stage::NAME && model.scene().is_none() {
        return;
    }
    let is_shown = matches!(model.workspace, Workspace::Scenes | Workspace::Cast);
    let listing = shell::Listing {
        heading: "Scenes",
        noun: "Scene",
        icon: Icon::Armchair,
        ending: SCENE_ENDING,
        advice: "Make one, or drop a scene here.",
        new: ("New scene", SceneEdit::New.into()),
        open: |path| SceneEdit::Open(path).into(),
        remove: |path| Edit::RemoveText(path).into(),
    };
    listing.show(ui, desk, model.scene().filter(|_| is_shown).map(|open| open.path.as_path()));
}

fn take_in(app: &mut App, path: &Path) -> Option<Result<(), Error>> {
    path.to_string_lossy().ends_with(SCENE_ENDING).then(|| {
        let text = files::read_text(path)?;
        Scene::draft(&text).map_err(|error| error.in_file(path.display()))?;
        app.add_scene(&files::stem(path), text)
    })
}
