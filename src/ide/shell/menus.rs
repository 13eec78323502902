//! The menus, which are made from the bindings.

use egui::{Button, Popup, ScrollArea, Ui};

use crate::ide::command::{Binding, Menu, Outbox, keys_text};

/// `bindings` is called only while a menu is open.
pub fn menus(ui: &mut Ui, bindings: &dyn Fn() -> Vec<Binding>, out: &Outbox) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = 7.0;
    let all = [
        (Menu::Project, "Project"),
        (Menu::Edit, "Edit"),
        (Menu::View, "View"),
        (Menu::Tools, "Tools"),
        (Menu::Help, "Help"),
    ];
    let buttons = all.map(|(_, name)| {
        ui.add(Button::new(name).frame_when_inactive(false)).accessible_name(format!("{name} menu"))
    });
    let is_open = |button| Popup::is_id_open(ui.ctx(), Popup::default_response_id(button));
    // With one open, the pointer opens whichever it passes over.
    if let Some(hovered) = buttons
        .iter()
        .find(|it| it.hovered() && !is_open(it))
        .filter(|_| buttons.iter().any(is_open))
        && ui.input(|input| {
            input.pointer.is_moving() && !input.pointer.any_down() && !input.pointer.any_released()
        })
    {
        Popup::open_id(ui.ctx(), Popup::default_response_id(hovered));
    }
    for ((menu, _), button) in all.into_iter().zip(&buttons) {
        Popup::menu(button).width(250.0).show(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 7.0;
            let tallest = ui.ctx().content_rect().height() - 80.0;
            let items = bindings().into_iter().filter(|binding| binding.menu == menu);
            ScrollArea::vertical()
                .max_height(tallest)
                .min_scrolled_height(tallest)
                .show(ui, |ui| list(ui, items, out));
        });
    }
    ui.spacing_mut().item_spacing.x = 8.0;
}

fn list(ui: &mut Ui, items: impl Iterator<Item = Binding>, out: &Outbox) {
    let mut is_empty = true;
    for binding in items {
        if binding.starts_group && !is_empty {
            ui.separator();
        }
        is_empty = false;
        let item = Button::new(binding.label.as_str()).shortcut_text(keys_text(ui.ctx(), &binding));
        out.on(
            ui.add_enabled(binding.enabled, item).accessible_name(&binding.label),
            binding.command,
        );
    }
    if is_empty {
        ui.weak("This workspace has no tools of its own.");
    }
}
