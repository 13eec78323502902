//! What the author can do to scenes.

use std::path::PathBuf;

use egui::{Key, Modifiers};

use super::script;
use crate::{
    game::{ActionType, Error, Game, Name},
    ide::{
        App,
        command::{Binding, Play, Request, Select},
        model::{Model, Workspace},
        stage::{SCENE_ENDING, play::StageSetup},
    },
    project::{Edit, files},
    sandbox::{
        casting::patterns,
        stage::{self, Kind, Piece, Scene, heist, mystery},
    },
};

#[derive(Clone)]
pub enum SceneEdit {
    New,
    /// A built-in scene, by its name and its text.
    AddSample(&'static str, &'static str),
    /// Gives the keys to a project whose game file was written without them.
    AddKeys,
    Open(PathBuf),
    Select(Option<Name>),
    /// Replaces the open scene. One that `goes_on`, as typing does, joins the last edit of the same label.
    Change {
        label: String,
        scene: Box<Scene>,
        goes_on: bool,
    },
    Add(Box<Piece>),
    Rename(Name),
    Duplicate,
    Delete,
    Nudge([i32; 2]),
    /// Asks for the condition of a line of the selected character's script.
    AskCondition(usize),
    /// Plays a scene with its cast, as this character or the first that is playable.
    Perform(Option<PathBuf>, Option<Name>),
}

impl Request for SceneEdit {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        let selected = model.selected_piece().cloned();
        match (self, selected) {
            (Self::New, _) => {
                let room = Piece {
                    name: "room".into(),
                    ..Piece::new(Kind::Room, "room_1").at([1, 1]).sized([9, 6])
                };
                let actor = Piece {
                    name: "Ada".into(),
                    playable: true,
                    ..Piece::new(Kind::Character, "ada").at([5, 4])
                };
                app.add_scene(
                    "scene",
                    Scene { name: "scene".into(), things: vec![room, actor], ..Scene::default() }
                        .to_json(),
                )?;
            }
            (Self::AddSample(name, text), _) => app.add_scene(name, text.into())?,
            (Self::AddKeys, _) => {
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
            (Self::Open(path), _) => {
                let stays = model.workspace == Workspace::Cast
                    && model.scene().is_some_and(|open| open.path != path);
                (model.stage.chosen, model.stage.selected) = (Some(path), None);
                app.turn_to_stage()?;
                app.carry_out(if stays { Workspace::Cast } else { Workspace::Scenes })?;
            }

            (Self::Select(id), _) => model.stage.selected = id,
            (Self::Change { label, scene, goes_on }, _) => {
                model.change_scene(label, goes_on, |old| *old = *scene)
            }
            (Self::Add(piece), _) => model.add_piece(*piece),
            (Self::Perform(scene, actor), _) => {
                let setup = StageSetup::party(&model.project, scene, actor);
                app.carry_out(Workspace::Demonstrate)?;
                app.carry_out(Play::Setup(setup))?;
                app.carry_out(Play::Record { name: "performance".into() })?;
                app.carry_out(Play::TogglePause)?;
            }
            (_, None) => {}
            (Self::Rename(id), Some(piece)) => {
                let mut renamed = Ok(());
                model.change_scene(format!("rename {}", piece.id), false, |scene| {
                    renamed = scene.rename(&piece.id, &id)
                });
                renamed?;
                model.stage.selected = Some(id);
            }
            (Self::Duplicate, Some(piece)) => {
                let beside = piece.area().map(|area| {
                    [
                        area.at[0]
                            .saturating_add(area.size[0])
                            .saturating_add((piece.kind == Kind::Room).into()),
                        area.at[1],
                    ]
                });
                model.add_piece(Piece { at: beside, ..piece });
            }
            (Self::Delete, Some(piece)) => {
                model.change_scene(format!("delete {}", piece.title()), false, |scene| {
                    scene.remove(&piece.id)
                })
            }
            (Self::Nudge([across, down]), Some(piece)) => {
                let to = piece.at.map(|[x, y]| {
                    [x.saturating_add(across), y.saturating_add(down)]
                        .map(|at| at.clamp(0, stage::LONGEST_SIDE))
                });
                model.change_scene(format!("nudge {}", piece.title()), true, |scene| {
                    if let Some(to) = to {
                        scene.shift(&piece.id, to);
                    }
                });
            }
            (Self::AskCondition(line), Some(piece)) => {
                let form = script::condition_form(model, &piece, line);
                if let Some(form) = form {
                    app.ask(Box::new(form));
                }
            }
        }
        Ok(())
    }
}

impl App {
    pub(in crate::ide::stage) fn add_scene(
        &mut self,
        name: &str,
        text: String,
    ) -> Result<(), Error> {
        let project = &mut self.model()?.project;
        let path = project.free_path("scenes", name, SCENE_ENDING);
        project.edit(format!("add {}", files::stem(&path)), Edit::text(path.clone(), text));
        self.carry_out(SceneEdit::Open(path))
    }

    fn turn_to_stage(&mut self) -> Result<(), Error> {
        if self.model()?.game().name == stage::NAME {
            Ok(())
        } else {
            self.carry_out(Select::Game(stage::NAME.into()))
        }
    }
}

impl Model {
    pub(super) fn open_scene(&self) -> Option<&Scene> {
        self.scene()?.scene.as_deref().ok()
    }

    pub(super) fn selected_piece(&self) -> Option<&Piece> {
        self.open_scene()?.piece(self.stage.selected.as_ref()?)
    }

    /// Edits the open scene, as one step to undo.
    pub fn change_scene(&mut self, label: String, goes_on: bool, change: impl FnOnce(&mut Scene)) {
        let Some((open, before)) = self.scene().zip(self.open_scene()) else { return };
        let (mut scene, path) = (before.clone(), open.path.clone());
        change(&mut scene);
        if scene != *before {
            let edit = Edit::text(path, scene.to_json());
            if goes_on { self.project.edit_on(label, edit) } else { self.project.edit(label, edit) }
        }
    }

    /// Under an id of its own, and selected.
    fn add_piece(&mut self, mut piece: Piece) {
        let Some(id) = self.open_scene().map(|scene| scene.free_id(&piece.id)) else { return };
        if piece.kind == Kind::Character && piece.name.is_empty() {
            piece.name = format!(
                "Character {}",
                self.open_scene().map_or(0, |scene| scene.of_kind(Kind::Character).count()) + 1
            );
        }
        self.change_scene(format!("add {}", piece.title()), false, |scene| {
            let at = piece.at.take();
            scene.things.push(Piece { id: id.clone(), ..piece });
            if let Some(at) = at {
                scene.shift(&id, at);
            }
        });
        self.stage.selected = Some(id);
    }
}

pub(super) fn new_scenes() -> [(&'static str, SceneEdit); 4] {
    [
        ("Add an empty scene", SceneEdit::New),
        ("Add Murder Mystery", SceneEdit::AddSample(mystery::NAME, mystery::SCENE_FILE)),
        ("Add the guard post", SceneEdit::AddSample("guard-post", patterns::GUARD_POST_FILE)),
        ("Add the heist", SceneEdit::AddSample(heist::NAME, heist::SCENE_FILE)),
    ]
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let on_piece = [
        Binding::new("Delete the thing", SceneEdit::Delete).key(Key::Delete),
        Binding::new("Duplicate the thing", SceneEdit::Duplicate).keys(Modifiers::COMMAND, Key::D),
        Binding::new("Move left", SceneEdit::Nudge([-1, 0])).key(Key::ArrowLeft),
        Binding::new("Move right", SceneEdit::Nudge([1, 0])).key(Key::ArrowRight),
        Binding::new("Move up", SceneEdit::Nudge([0, -1])).key(Key::ArrowUp),
        Binding::new("Move down", SceneEdit::Nudge([0, 1])).key(Key::ArrowDown),
    ];
    let play = SceneEdit::Perform(model.scene().map(|open| open.path.clone()), None);
    let own = on_piece.map(|binding| binding.when(model.selected_piece().is_some())).into_iter();
    let own = own.chain([Binding::new("Play the scene", play)
        .keys(Modifiers::COMMAND, Key::R)
        .when(model.open_scene().is_some())]);
    let new = new_scenes().map(|(label, edit)| Binding::new(label, edit));
    own.chain(new).map(|binding| binding.within(&[Workspace::Scenes])).collect()
}
