//! The author's edits, each of which can be taken back, and the library's warnings.

use egui::{Label, RichText, Sense, Ui};
use lucide_icons::Icon;

use super::commands::{LibraryCommand, Target};
use crate::{
    ide::{context::ViewContext, theme::Tokens, widgets},
    index::LibraryIndex,
    library::{Edit, Warning},
};

pub(super) fn show(ui: &mut Ui, cx: ViewContext<'_>) {
    let library_index = cx.model.library_index.as_ref();
    widgets::scrolled(ui, "edits", |ui| {
        if let Some(library_index) = library_index {
            warnings(ui, cx, library_index);
        }
        match library_index.filter(|index| !index.library.edits.changes.is_empty()) {
            Some(library_index) => edits(ui, cx, library_index, |_| true),
            None => widgets::section(ui, "No edits", |ui| {
                widgets::note(
                    ui,
                    "Click a part of a sentence to change it. Your edits are listed here, and outlast learning again.",
                )
            }),
        }
    });
}

/// All but those about edits, which stand with the edits.
pub(super) fn warnings(ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
    let own: Vec<&Warning> =
        library_index.warnings.iter().filter(|warning| warning.edit.is_none()).collect();
    if own.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(own.len(), "warning"), |ui| {
        for warning in own {
            let behavior = warning.behavior.and_then(|id| library_index.behavior(id));
            let step = behavior.and_then(|it| it.step(warning.step?)).map(|step| step.task.name());
            let location = step.or(behavior.map(|it| it.goal.as_str())).unwrap_or("The top goal");
            let target = warning.behavior.map(|behavior| Target { behavior, step: warning.step });
            ui.horizontal_top(|ui| {
                widgets::icon(ui, Icon::TriangleAlert, Tokens::of(ui).warning);
                leading_to(ui, cx, target, RichText::new(format!("{location}: {}", warning.text)));
            });
        }
    });
}

pub(super) fn edits(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    wanted: impl Fn(&Edit) -> bool,
) {
    let library = &library_index.library;
    let own: Vec<(usize, &Edit)> =
        library.edits.changes.iter().enumerate().filter(|(_, edit)| wanted(edit)).collect();
    if own.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(own.len(), "edit"), |ui| {
        for (index, edit) in own {
            let words = library_index.describe_edit(edit);
            let target = edit.behavior.map(|behavior| Target { behavior, step: edit.step });
            ui.horizontal_top(|ui| {
                let revert = widgets::tool_with_tip(
                    ui,
                    Icon::Undo2,
                    &format!("Revert {words}"),
                    "Revert this edit",
                );
                cx.out.on(revert, LibraryCommand::Revert(index));
                ui.vertical(|ui| {
                    ui.add_space(4.0);
                    leading_to(
                        ui,
                        cx,
                        target.filter(|it| library_index.has(it.behavior, it.step)),
                        RichText::new(words),
                    );
                    if let Some((_, why)) =
                        library_index.stray.iter().find(|(stray, _)| *stray == index)
                    {
                        widgets::warning(ui, &format!("Kept, but not made: {why}."));
                    }
                });
            });
        }
    });
}

fn leading_to(ui: &mut Ui, cx: ViewContext<'_>, target: Option<Target>, text: RichText) {
    let sense = if target.is_some() { Sense::click() } else { Sense::hover() };
    let response = ui.add(Label::new(text.size(12.0)).wrap().selectable(false).sense(sense));
    if let Some(target) = target {
        cx.out.on(response.clone().on_hover_cursor(egui::CursorIcon::PointingHand), target.select())
    }
}
