//! The Scenes workspace: a board to place things on, a palette, and a form for each thing.

mod board;
mod character;
mod commands;
mod fields;
mod overview;
mod palette;
mod piece;
mod script;

pub use commands::{SceneEdit, bindings};
use egui::Ui;
use lucide_icons::Icon;

use crate::{
    ide::{
        command::Desk,
        shell,
        view::{Place, View},
        widgets,
    },
    sandbox::stage::mystery,
};

#[derive(Default)]
pub struct ScenesView {
    board: board::EditBoard,
}

impl View for ScenesView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Desk { model, out, .. } = desk;
        match model.scene().map(|open| (open, &open.scene)) {
            None => widgets::canvas(ui, |ui| {
                widgets::empty(
                    ui,
                    Icon::Armchair,
                    "No scene yet",
                    "A scene holds rooms, props and characters to play.",
                    |ui| {
                        out.on(widgets::primary(ui, Icon::Plus, "Make a scene"), SceneEdit::New);
                        out.on(
                            widgets::button(ui, Icon::Drama, "Start from Murder Mystery"),
                            SceneEdit::AddSample(mystery::NAME, mystery::SCENE_FILE),
                        );
                    },
                );
            }),
            Some((_, Err(error))) => widgets::canvas(ui, |ui| {
                let advice = format!(
                    "{}. Mend the file, or remove it from the project.",
                    shell::worded(Some(model), error)
                );
                widgets::empty(ui, Icon::CircleAlert, "This scene cannot be read", &advice, |_| {});
            }),
            Some((open, Ok(scene))) => {
                widgets::toolbar(ui, "scenes", |ui| overview::toolbar(ui, desk, open));
                widgets::canvas(ui, |ui| self.board.show(ui, desk, open, scene));
            }
        }
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Some((open, scene)) = desk.model.scene().zip(desk.model.open_scene()) else {
            return widgets::section(ui, "Scene", |ui| {
                widgets::note(ui, "Make or open a scene to edit its things here.")
            });
        };
        match desk.model.selected_piece() {
            Some(piece) => {
                drop(ui.push_id(&piece.id, |ui| piece::form(ui, desk, open, scene, piece)))
            }
            None => overview::form(ui, desk, open, scene),
        }
    }

    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[("Things to place", Place::Below)]
    }

    fn panel(&mut self, _: &str, ui: &mut Ui, desk: Desk<'_>) {
        ui.add_enabled_ui(desk.model.open_scene().is_some(), |ui| {
            palette::show(ui, &mut self.board.brush)
        });
    }
}
