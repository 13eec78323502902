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

pub use draw::{from_state, paint, portrait};
pub use editor::{SceneEdit, ScenesView};
pub use play::{library_for, setup};

use super::{
    App,
    command::Desk,
    model::{Model, Workspace},
    parts::Part,
    shell,
    theme::Tokens,
    widgets,
};
use crate::{
    game::{self, Error, Name},
    project::{Project, files},
    sandbox::stage::{self, Problem, Scene},
};

pub const PART: Part = Part { bindings: editor::bindings, refresh, files, take_in, ..Part::NONE };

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
        let (problems, warnings, sketch) =
            scene.as_ref().map(|it| (it.problems(), it.warnings(), it.sketch())).unwrap_or_default();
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
    let playable = |text: &str| Scene::draft(text).map_or(0, |it| it.things.iter().filter(|it| it.playable).count());
    project.texts(SCENE_ENDING).max_by_key(|text| playable(&text.content)).map(|text| text.path.clone())
}

fn refresh(Model { project, stage, .. }: &mut Model) {
    stage.chosen = stage.chosen.take().or_else(|| first_scene(project));
    let chosen = project.texts(SCENE_ENDING).find(|text| Some(&text.path) == stage.chosen.as_ref());
    let Some(document) = chosen.or_else(|| project.texts(SCENE_ENDING).next()) else {
        stage.open = None;
        return;
    };
    if stage.open.as_ref().is_none_or(|open| open.path != document.path || !Arc::ptr_eq(&open.text, &document.content))
    {
        stage.open = Some(OpenScene::read(&document.path, &document.content));
    }
}

fn files(ui: &mut Ui, desk: Desk<'_>) {
    let Desk { model, out, .. } = desk;
    if model.game().name != stage::NAME && model.scene().is_none() {
        return;
    }
    let tools = |ui: &mut Ui| out.on(widgets::tool(ui, Icon::Plus, "New scene"), SceneEdit::New);
    shell::list(ui, "Scenes", tools, |ui| {
        let shown = matches!(model.workspace, Workspace::Scenes | Workspace::Cast);
        for document in model.project.texts(SCENE_ENDING) {
            let selected = shown && model.scene().is_some_and(|open| open.path == document.path);
            let row = shell::file(ui, "Scene", &document.name(), (Icon::Armchair, Tokens::of(ui).weak), selected);
            shell::offer_removal(&row, desk, SceneEdit::RemoveScene(document.path.clone()));
            out.on(row, SceneEdit::Open(document.path.clone()));
        }
        if model.scene().is_none() {
            shell::advise(ui, "Make one, or drop a scene here.");
        }
    });
}

fn take_in(app: &mut App, path: &Path) -> Option<Result<(), Error>> {
    path.to_string_lossy().ends_with(SCENE_ENDING).then(|| {
        let text = files::read_text(path)?;
        Scene::draft(&text).map_err(|error| error.in_file(path.display()))?;
        app.add_scene(&files::stem(path), text)
    })
}
