//! The project's current scene, which Scenes edits and in which a cast plays, and the commands that
//! make, open and play scenes.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    command::{PlayCommand, Select},
    context::CommandContext,
    games,
    model::Model,
    workspace::{Event, WorkspaceId},
};
use crate::{
    editing::renamed_things,
    game::{self, ActionType, Error, Game, Name},
    live::stage::StageSetup,
    project::{
        Edit, files,
        scenes::{SCENE_ENDING, first_scene, naming_library},
    },
    sandbox::stage::{self, Kind, Piece, Problem, Scene},
};

#[derive(Default)]
pub struct State {
    /// The scene that the author chose. It is kept while it is gone, so that undoing its removal
    /// opens it again.
    chosen: Option<PathBuf>,
    open: Option<OpenScene>,
}

/// The project's current scene.
pub struct OpenScene {
    pub path: PathBuf,
    text: Arc<String>,
    /// It may have problems. `Err` is for a file that cannot be read at all.
    pub scene: Result<Arc<Scene>, Error>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The scene as a state, to draw it from.
    pub sketch: game::State,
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
        self.scenes.open.as_ref()
    }

    pub fn open_scene(&self) -> Option<&Scene> {
        self.scene()?.scene.as_deref().ok()
    }

    /// Keeps a scene open whose file was renamed.
    pub fn follow_renamed_scene(&mut self, old: &Path, new: &Path) {
        if self.scene().is_some_and(|open| open.path == old) {
            self.scenes.chosen = Some(new.into());
        }
    }

    /// Edits the open scene, as one step to undo. Other files follow a thing that is renamed.
    pub fn change_scene(
        &mut self,
        label: String,
        joins_last_edit: bool,
        change: impl FnOnce(&mut Scene),
    ) {
        let Some((open, before)) = self.scene().zip(self.open_scene()) else { return };
        let (mut scene, path) = (before.clone(), open.path.clone());
        change(&mut scene);
        if scene != *before {
            let mut edit = Edit::text(path.clone(), scene.to_json());
            let following = renamed_things::following(&self.project, &path, before, &scene);
            if !following.is_empty() {
                edit = Edit::All([edit].into_iter().chain(following).collect());
            }
            if joins_last_edit {
                self.project.edit_on(label, edit)
            } else {
                self.project.edit(label, edit)
            }
        }
    }
}

pub fn refresh(Model { project, scenes, .. }: &mut Model) {
    scenes.chosen = scenes.chosen.take().or_else(|| first_scene(project));
    let chosen =
        project.texts(SCENE_ENDING).find(|text| Some(&text.path) == scenes.chosen.as_ref());
    let Some(document) = chosen.or_else(|| project.texts(SCENE_ENDING).next()) else {
        scenes.open = None;
        return;
    };
    if scenes.open.as_ref().is_none_or(|open| {
        open.path != document.path || !Arc::ptr_eq(&open.text, &document.content)
    }) {
        scenes.open = Some(OpenScene::read(&document.path, &document.content));
    }
}

#[derive(Clone)]
pub enum SceneCommand {
    New,
    /// A built-in scene, by its name and its text.
    AddSample(&'static str, &'static str),
    /// Gives the keys to a project whose game file was written without them.
    AddKeys,
    Open(PathBuf),
    /// Copies a scene's file into the project.
    Import(PathBuf),
    /// Plays a scene with its cast, as this character or as its lead.
    Perform(Option<PathBuf>, Option<Name>),
}

impl SceneCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *cx.model;
        match self {
            Self::New => {
                let room = Piece {
                    name: "room".into(),
                    ..Piece::new(Kind::Room, "room_1").at([1, 1]).sized([9, 6])
                };
                let actor = Piece {
                    name: "Ada".into(),
                    playable: true,
                    ..Piece::new(Kind::Character, "ada").at([5, 4])
                };
                add_scene(
                    cx,
                    "scene",
                    Scene { name: "scene".into(), things: vec![room, actor], ..Scene::default() }
                        .to_json(),
                )?;
            }
            Self::AddSample(name, text) => add_scene(cx, name, text.into())?,
            Self::AddKeys => {
                let (mut game, built_in) = (Game::clone(model.project.game()), stage::game());
                let is_lacking = |key: &&ActionType| {
                    stage::is_key(&key.name) && game.action(&key.name).is_none()
                };
                game.actions.extend(
                    built_in.actions.iter().filter(is_lacking).cloned().collect::<Vec<_>>(),
                );
                game.controls = built_in.controls;
                let edit = model.project.game_edit(game);
                model.project.edit("add the keys", edit);
            }
            Self::Open(path) => {
                let stays = model.workspace == WorkspaceId::CAST
                    && model.scene().is_some_and(|open| open.path != path);
                model.scenes.chosen = Some(path);
                if !model.project.adapter().has_scenes() {
                    cx.carry_out(Select::Game(stage::NAME.into()))?;
                }
                cx.send(Event::SceneOpened);
                cx.carry_out(if stays { WorkspaceId::CAST } else { WorkspaceId::SCENES })?;
            }
            Self::Import(path) => {
                let text = files::read_text(&path)?;
                Scene::draft(&text).map_err(|error| error.in_file(path.display()))?;
                add_scene(cx, &files::stem(&path), text)?;
            }
            Self::Perform(scene, actor) => {
                let naming = scene.as_deref().and_then(|path| naming_library(&model.project, path));
                if let Some(edit) = naming {
                    model.project.edit("name the scene's library", edit);
                }
                let setup = games::stage::shared(StageSetup::party(&model.project, scene, actor));
                cx.carry_out(WorkspaceId::DEMONSTRATE)?;
                cx.carry_out(PlayCommand::Setup(setup))?;
                cx.carry_out(PlayCommand::Record { name: "performance".into() })?;
                cx.carry_out(PlayCommand::TogglePause)?;
            }
        }
        Ok(())
    }
}

fn add_scene(cx: &mut CommandContext<'_>, name: &str, text: String) -> Result<(), Error> {
    let project = &mut cx.model.project;
    let path = project.free_path("scenes", name, SCENE_ENDING);
    project.edit(format!("add {}", files::stem(&path)), Edit::text(path.clone(), text));
    cx.carry_out(SceneCommand::Open(path))
}
