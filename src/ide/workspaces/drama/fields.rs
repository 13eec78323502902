//! The inspector's controls. Each gives its new value at the moment that it changes.

use egui::Ui;
use lucide_icons::Icon;

use crate::ide::{theme::ROW, widgets};

pub(super) fn text(ui: &mut Ui, label: &str, value: &str, hint: &str) -> Option<String> {
    widgets::field(ui, label, |ui, width| widgets::settled_text(ui, label, value, hint, width))
}

pub(super) fn pick<T>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    choices: impl Iterator<Item = (T, String)>,
) -> Option<T> {
    widgets::field(ui, label, |ui, width| widgets::menu(ui, label, current, width, choices))
}

/// A choice among names.
pub(super) fn name<'a>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    names: impl Iterator<Item = &'a String>,
) -> Option<String> {
    pick(ui, label, current, names.map(|name| (name.clone(), name.clone())))
}

pub(super) fn tick(ui: &mut Ui, label: &str, mut value: bool) -> Option<bool> {
    ui.checkbox(&mut value, label).changed().then_some(value)
}

/// A list of names, each with a button that removes it, and a menu that adds one of `all`.
pub(super) fn names<'a>(
    ui: &mut Ui,
    (adding, between): (&str, &str),
    listed: &[String],
    all: impl Iterator<Item = &'a String>,
) -> Option<Vec<String>> {
    let mut changed = None;
    for (index, name) in listed.iter().enumerate() {
        let words = format!("{}{name}", if index == 0 { "" } else { between });
        let remove = |ui: &mut Ui| {
            if widgets::tool(ui, Icon::X, &format!("Remove {name}")).clicked() {
                changed = Some([&listed[..index], &listed[index + 1..]].concat());
            }
        };
        widgets::line(ui, |ui| ui.add(egui::Label::new(words).truncate()), remove);
    }
    let others = all.filter(|name| !listed.contains(name)).map(|name| (name.clone(), name.clone()));
    let width = if between.is_empty() { ui.available_width() } else { 4.0 * ROW };
    let shown = if between.is_empty() { adding } else { "or else…" };
    changed
        .or(widgets::menu(ui, adding, shown, width, others).map(|name| [listed, &[name]].concat()))
}
