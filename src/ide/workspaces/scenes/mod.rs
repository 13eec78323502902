//! The Scenes workspace: a board to place things on, a palette, and a form for each thing.

mod board;
mod character;
mod commands;
mod fields;
mod overview;
mod palette;
mod piece;
mod script;

use std::path::Path;

use egui::Ui;
use lucide_icons::Icon;

use crate::{
    game::Name,
    ide::{
        command::{Binding, Command, ProjectCommand},
        context::ViewContext,
        file_list,
        model::{Model, error_text},
        scenes::SceneCommand,
        widgets,
        workspace::{Event, PanelLocation, Workspace, WorkspaceId, WorkspaceTab},
    },
    project::{folder, scenes::SCENE_ENDING},
    sandbox::stage::{Piece, mystery},
};

#[derive(Default)]
struct ScenesWorkspace {
    board: board::EditBoard,
    /// The id of the thing that the inspector shows.
    selected: Option<Name>,
}

impl ScenesWorkspace {
    fn selected_piece<'a>(&self, model: &'a Model) -> Option<&'a Piece> {
        model.open_scene()?.piece(self.selected.as_ref()?)
    }
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<ScenesWorkspace>::default()
}

impl Workspace for ScenesWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab {
            is_available: |game| game.has_scenes(),
            ..WorkspaceTab::new(WorkspaceId::SCENES, Icon::Armchair)
        }
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        commands::bindings(model, self.selected_piece(model).is_some())
    }

    fn on_event(&mut self, event: &Event, _: &mut Model) {
        if matches!(event, Event::SceneOpened) {
            self.selected = None;
        }
    }

    fn list_files(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        let model = cx.model;
        if !model.project.adapter().has_scenes() && model.scene().is_none() {
            return;
        }
        let is_shown = matches!(model.workspace, WorkspaceId::SCENES | WorkspaceId::CAST);
        let listing = file_list::Listing {
            heading: "Scenes",
            noun: "Scene",
            icon: Icon::Armchair,
            ending: SCENE_ENDING,
            advice: "Make one, or drop a scene here.",
            new: ("New scene", SceneCommand::New.into()),
            open: |path| SceneCommand::Open(path).into(),
            remove: |path| ProjectCommand::RemoveText(path).into(),
        };
        listing.show(ui, cx, model.scene().filter(|_| is_shown).map(|open| open.path.as_path()));
    }

    fn open_file(&self, path: &Path) -> Option<Command> {
        folder::has_ending(path, SCENE_ENDING).then(|| SceneCommand::Open(path.into()).into())
    }

    fn import_file(&self, path: &Path, _: &Model) -> Option<Command> {
        path.to_string_lossy()
            .ends_with(SCENE_ENDING)
            .then(|| SceneCommand::Import(path.into()).into())
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let ViewContext { model, out, .. } = cx;
        match model.scene().map(|open| (open, &open.scene)) {
            None => widgets::canvas(ui, |ui| {
                widgets::empty(
                    ui,
                    Icon::Armchair,
                    "No scene yet",
                    "A scene holds rooms, props and characters to play.",
                    |ui| {
                        out.on(widgets::primary(ui, Icon::Plus, "Make a scene"), SceneCommand::New);
                        out.on(
                            widgets::button(ui, Icon::Drama, "Start from Murder Mystery"),
                            SceneCommand::AddSample(mystery::NAME, mystery::SCENE_FILE),
                        );
                    },
                );
            }),
            Some((_, Err(error))) => widgets::canvas(ui, |ui| {
                let advice = format!(
                    "{}. Mend the file, or remove it from the project.",
                    error_text(Some(model), error)
                );
                widgets::empty(ui, Icon::CircleAlert, "This scene cannot be read", &advice, |_| {});
            }),
            Some((open, Ok(scene))) => {
                widgets::toolbar(ui, "scenes", |ui| overview::toolbar(ui, cx, open));
                let selected = self.selected_piece(model);
                widgets::canvas(ui, |ui| self.board.show(ui, cx, open, scene, selected));
            }
        }
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let Some((open, scene)) = cx.model.scene().zip(cx.model.open_scene()) else {
            return widgets::section(ui, "Scene", |ui| {
                widgets::note(ui, "Make or open a scene to edit its things here.")
            });
        };
        match self.selected_piece(cx.model) {
            Some(piece) => {
                drop(ui.push_id(&piece.id, |ui| piece::form(ui, cx, open, scene, piece)))
            }
            None => overview::form(ui, cx, open, scene),
        }
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[("Things to place", PanelLocation::Below)]
    }

    fn panel(&mut self, _: &str, ui: &mut Ui, cx: ViewContext<'_>) {
        ui.add_enabled_ui(cx.model.open_scene().is_some(), |ui| palette::show(ui, &mut self.board));
    }
}
