//! What the author can do to the things of the open scene.

use egui::{Key, Modifiers};

use super::{ScenesWorkspace, script};
use crate::{
    game::{Error, Name},
    ide::{
        command::Binding,
        context::CommandContext,
        model::Model,
        scenes::SceneCommand,
        workspace::{Request, WorkspaceId},
    },
    sandbox::{
        casting::patterns,
        stage::{self, Kind, Piece, Scene, heist, mystery},
    },
};

#[derive(Clone)]
pub(super) enum SceneEdit {
    Select(Option<Name>),
    /// Replaces the open scene. One that `joins_last_edit`, as typing does, joins the last edit of the same
    /// label.
    Change {
        label: String,
        scene: Box<Scene>,
        joins_last_edit: bool,
    },
    Add(Box<Piece>),
    Rename(Name),
    Duplicate,
    Delete,
    Nudge([i32; 2]),
    /// Asks for the condition of a line of the selected character's script.
    AskCondition(usize),
}

impl Request for SceneEdit {
    type Workspace = ScenesWorkspace;

    fn carry_out(
        self,
        workspace: &mut ScenesWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let model = &mut *cx.model;
        let selected = workspace.selected_piece(model).cloned();
        match (self, selected) {
            (Self::Select(id), _) => workspace.selected = id,
            (Self::Change { label, scene, joins_last_edit }, _) => {
                model.change_scene(label, joins_last_edit, |old| *old = *scene)
            }
            (Self::Add(piece), _) => workspace.add_piece(model, *piece),

            (_, None) => {}
            (Self::Rename(id), Some(piece)) => {
                let mut renamed = Ok(());
                model.change_scene(format!("rename {}", piece.id), false, |scene| {
                    renamed = scene.rename(&piece.id, &id)
                });
                renamed?;
                workspace.selected = Some(id);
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
                workspace.add_piece(model, Piece { at: beside, ..piece });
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
                    cx.open_dialog(Box::new(form));
                }
            }
        }
        Ok(())
    }
}

pub(super) fn new_scenes() -> [(&'static str, SceneCommand); 4] {
    [
        ("Add an empty scene", SceneCommand::New),
        ("Add Murder Mystery", SceneCommand::AddSample(mystery::NAME, mystery::SCENE_FILE)),
        ("Add the guard post", SceneCommand::AddSample("guard-post", patterns::GUARD_POST_FILE)),
        ("Add the heist", SceneCommand::AddSample(heist::NAME, heist::SCENE_FILE)),
    ]
}

pub fn bindings(model: &Model, has_selection: bool) -> Vec<Binding> {
    let on_piece = [
        Binding::new("Delete the thing", SceneEdit::Delete).key(Key::Delete),
        Binding::new("Duplicate the thing", SceneEdit::Duplicate).keys(Modifiers::COMMAND, Key::D),
        Binding::new("Move left", SceneEdit::Nudge([-1, 0])).key(Key::ArrowLeft),
        Binding::new("Move right", SceneEdit::Nudge([1, 0])).key(Key::ArrowRight),
        Binding::new("Move up", SceneEdit::Nudge([0, -1])).key(Key::ArrowUp),
        Binding::new("Move down", SceneEdit::Nudge([0, 1])).key(Key::ArrowDown),
    ];
    let play = SceneCommand::Perform(model.scene().map(|open| open.path.clone()), None);
    let own = on_piece.map(|binding| binding.when(has_selection)).into_iter();
    let own = own.chain([Binding::new("Play the scene", play)
        .keys(Modifiers::COMMAND, Key::R)
        .when(model.open_scene().is_some())]);
    let new = new_scenes().map(|(label, edit)| Binding::new(label, edit));
    own.chain(new).map(|binding| binding.within(&[WorkspaceId::SCENES])).collect()
}

impl ScenesWorkspace {
    /// Adds a thing under an id that is free, and selects it.
    fn add_piece(&mut self, model: &mut Model, mut piece: Piece) {
        let Some(id) = model.open_scene().map(|scene| scene.free_id(&piece.id)) else { return };
        if piece.kind == Kind::Character && piece.name.is_empty() {
            piece.name = format!(
                "Character {}",
                model.open_scene().map_or(0, |scene| scene.of_kind(Kind::Character).count()) + 1
            );
        }
        model.change_scene(format!("add {}", piece.title()), false, |scene| {
            let at = piece.at.take();
            scene.things.push(Piece { id: id.clone(), ..piece });
            if let Some(at) = at {
                scene.shift(&id, at);
            }
        });
        self.selected = Some(id);
    }
}
