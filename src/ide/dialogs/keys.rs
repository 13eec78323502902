//! The dialog that lists the keyboard shortcuts.

use egui::Ui;

use super::{Buttons, Form};
use crate::ide::{
    command::{Binding, keys_text},
    widgets,
};

/// The list of keys, made from the bindings themselves.
pub struct KeysForm(pub Vec<Binding>);

impl Form for KeysForm {
    fn title(&self) -> String {
        "Keys".into()
    }

    fn width(&self) -> f32 {
        640.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let group = |ui: &mut Ui, heading: &str, everywhere: bool| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.horizontal(|ui| widgets::title(ui, heading));
            for binding in self.0.iter().filter(|binding| {
                binding.workspaces.is_empty() == everywhere && binding.keys.is_some()
            }) {
                let keys = keys_text(ui.ctx(), binding);
                widgets::line(ui, |ui| ui.weak(&binding.label), |ui| widgets::keycap(ui, &keys));
            }
        };
        ui.spacing_mut().item_spacing.x = 32.0;
        ui.columns_const(|[left, right]| {
            group(left, "Everywhere", true);
            group(right, "In this workspace", false);
        });
        Buttons::default()
    }
}
