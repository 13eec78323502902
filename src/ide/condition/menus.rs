//! The small menus that an expression is a row of. Each is as wide as its words.

use egui::{Button, RichText, ScrollArea, Ui, containers::menu::MenuButton, vec2};
use lucide_icons::Icon;

use crate::ide::{
    theme::{ROW, Tokens},
    widgets,
};

/// A menu that shows `current`, or with no words, a quiet sign that there can be more.
pub(super) fn open<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    items: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    let weak = Tokens::of(ui).weak;
    let button = match current {
        "" => Button::new(widgets::glyph(Icon::Ellipsis).color(weak)).frame_when_inactive(false),
        _ => Button::new((current, widgets::glyph(Icon::ChevronDown).size(11.0).color(weak))),
    };
    let button = button.min_size(vec2(0.0, ROW)).wrap_mode(egui::TextWrapMode::Extend);
    let (response, shown) = MenuButton::from_button(button).ui(ui, |ui| scrolled(ui, items));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(current));
    let response = response.accessible_name(name);
    if current.is_empty() {
        response.on_hover_text("Go on from this");
    }
    shown.and_then(|shown| shown.inner)
}

fn scrolled<T>(ui: &mut Ui, items: impl FnOnce(&mut Ui) -> T) -> T {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.interact_size.y, spacing.button_padding) =
        (1.0, 22.0, vec2(7.0, 2.0));
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.62).show(ui, items).inner
}

/// Gives the one that was clicked.
pub(super) fn items<T, S: AsRef<str>>(
    ui: &mut Ui,
    choices: impl IntoIterator<Item = (T, S)>,
) -> Option<T> {
    choices.into_iter().fold(None, |clicked, (choice, label)| {
        ui.button(label.as_ref()).clicked().then_some(choice).or(clicked)
    })
}

pub(super) fn submenu<T>(ui: &mut Ui, label: &str, choices: Vec<(T, String)>) -> Option<T> {
    if choices.is_empty() {
        return None;
    }
    let shown = ui.menu_button(label, |ui| scrolled(ui, |ui| items(ui, choices)));
    shown.response.accessible_name(label);
    shown.inner.flatten()
}

pub(super) fn choose<T, S: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = (T, S)>,
) -> Option<T> {
    open(ui, name, current, |ui| items(ui, choices))
}

/// A word between menus.
pub(super) fn word(ui: &mut Ui, word: &str) {
    if !word.is_empty() {
        ui.add(egui::Label::new(RichText::new(word).weak()).extend());
    }
}

/// A quiet button that adds a part.
pub(super) fn offer(ui: &mut Ui, name: &str, label: &str) -> bool {
    let tint = Tokens::of(ui).keyword;
    let button =
        Button::new((widgets::mark(Icon::Plus).color(tint), RichText::new(label).color(tint)));
    ui.add(button.frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend))
        .accessible_name(name)
        .clicked()
}
