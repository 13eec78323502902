//! The author's edits, each of which can be taken back, and the library's warnings.

use egui::{Label, RichText, Sense, Ui};
use lucide_icons::Icon;

use super::commands::{Command, Target};
use crate::{
    ide::{context::Desk, theme::Tokens, widgets},
    index::Reading,
    library::{Edit, Warning},
};

pub(super) fn show(ui: &mut Ui, desk: Desk<'_>) {
    let reading = desk.model.reading.as_ref();
    widgets::scrolled(ui, "edits", |ui| {
        if let Some(reading) = reading {
            warnings(ui, desk, reading);
        }
        match reading.filter(|reading| !reading.library.edits.changes.is_empty()) {
            Some(reading) => edits(ui, desk, reading, |_| true),
            None => widgets::section(ui, "No edits", |ui| {
                widgets::note(
                    ui,
                    "Type in the script, or change a step in the graph. Your edits are listed here, and outlast learning again.",
                )
            }),
        }
    });
}

/// All but those about edits, which stand with the edits.
pub(super) fn warnings(ui: &mut Ui, desk: Desk<'_>, reading: &Reading) {
    let own: Vec<&Warning> =
        reading.warnings.iter().filter(|warning| warning.edit.is_none()).collect();
    if own.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(own.len(), "warning"), |ui| {
        for warning in own {
            let behavior = warning.behavior.and_then(|id| reading.behavior(id));
            let step = behavior.and_then(|it| it.step(warning.step?)).map(|step| step.task.name());
            let place = step.or(behavior.map(|it| it.goal.as_str())).unwrap_or("The top goal");
            let target = warning.behavior.map(|behavior| Target { behavior, step: warning.step });
            ui.horizontal_top(|ui| {
                widgets::icon(ui, Icon::TriangleAlert, Tokens::of(ui).warning);
                leading_to(ui, desk, target, RichText::new(format!("{place}: {}", warning.text)));
            });
        }
    });
}

pub(super) fn edits(
    ui: &mut Ui,
    desk: Desk<'_>,
    reading: &Reading,
    wanted: impl Fn(&Edit) -> bool,
) {
    let library = &reading.library;
    let own: Vec<(usize, &Edit)> =
        library.edits.changes.iter().enumerate().filter(|(_, edit)| wanted(edit)).collect();
    if own.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(own.len(), "edit"), |ui| {
        for (place, edit) in own {
            let words = library.describe_edit(edit);
            let target = edit.behavior.map(|behavior| Target { behavior, step: edit.step });
            ui.horizontal_top(|ui| {
                let revert = widgets::tool_with_tip(
                    ui,
                    Icon::Undo2,
                    &format!("Revert {words}"),
                    "Revert this edit",
                );
                desk.out.on(revert, Command::Revert(place));
                ui.vertical(|ui| {
                    ui.add_space(4.0);
                    leading_to(
                        ui,
                        desk,
                        target.filter(|it| reading.has(it.behavior, it.step)),
                        RichText::new(words),
                    );
                    if let Some((_, why)) = reading.stray.iter().find(|(stray, _)| *stray == place)
                    {
                        widgets::warning(ui, &format!("Kept, but not made: {why}."));
                    }
                });
            });
        }
    });
}

fn leading_to(ui: &mut Ui, desk: Desk<'_>, target: Option<Target>, text: RichText) {
    let sense = if target.is_some() { Sense::click() } else { Sense::hover() };
    let response = ui.add(Label::new(text.size(12.0)).wrap().selectable(false).sense(sense));
    if let Some(target) = target {
        desk.out
            .on(response.clone().on_hover_cursor(egui::CursorIcon::PointingHand), target.select())
    }
}
