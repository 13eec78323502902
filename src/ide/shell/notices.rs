//! Strips across the window that ask the author to decide something.

use std::path::{Path, PathBuf};

use egui::{Color32, Label, Margin, Panel, Ui};
use lucide_icons::Icon;

use crate::{
    ide::{
        command::{Outbox, ProjectCommand},
        theme::Tokens,
        widgets,
    },
    project::{Keep, Project, files},
};

/// The buttons are laid out from the right.
pub fn strip(
    ui: &mut Ui,
    id: &str,
    (icon, colour): (Icon, Color32),
    text: &str,
    buttons: impl FnOnce(&mut Ui),
) {
    let tokens = Tokens::of(ui);
    let frame =
        tokens.panel_frame(Margin::symmetric(14, 0)).fill(tokens.panel.lerp_to_gamma(colour, 0.14));
    Panel::top(("notice", id)).exact_size(40.0).resizable(false).frame(frame).show(ui, |ui| {
        let message = |ui: &mut Ui| {
            widgets::icon(ui, icon, colour);
            ui.add(Label::new(text).truncate());
        };
        ui.horizontal_centered(|ui| widgets::ends(ui, message, buttons));
    });
}

pub fn notices(ui: &mut Ui, project: &Project, out: &Outbox) {
    let (tokens, (recordings, changed)) = (Tokens::of(ui), project.recoverable());
    let names = |paths: &mut dyn Iterator<Item = &PathBuf>| {
        paths.map(|it| files::stem(it)).collect::<Vec<_>>().join(", ")
    };
    let left = [
        ("the recording", names(&mut recordings.iter())),
        ("unsaved changes to", names(&mut changed.iter())),
    ];
    let left: Vec<_> = left
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(it, names)| format!("{it} {names}"))
        .collect();
    if !left.is_empty() {
        let text = format!(
            "Playact stopped in the middle of your work, and has kept {}.",
            left.join(" and ")
        );
        strip(ui, "recovery", (Icon::LifeBuoy, tokens.accent), &text, |ui| {
            out.on(widgets::primary(ui, Icon::Check, "Recover"), ProjectCommand::Recover);
            out.on(ui.button("Discard"), ProjectCommand::DiscardRecovery);
        });
    }
    if let Some(path) = project.conflicts().next().map(Path::to_path_buf) {
        let text = format!(
            "{} was also changed outside this window, so your change is not saved yet.",
            project.shorten(&path)
        );
        strip(ui, "conflict", (Icon::GitCompareArrows, tokens.warning), &text, |ui| {
            for (label, keep) in [("Take theirs", Keep::Theirs), ("Keep mine", Keep::Mine)] {
                let button =
                    ui.button(label).on_hover_text("The other version is kept as a backup");
                out.on(button, ProjectCommand::SettleConflict(path.clone(), keep));
            }
        });
    }
}
