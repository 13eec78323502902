//! What surrounds the workspaces: the frame loop, the bars, the docks, the menus and the settings.
//! It knows a workspace only through the trait.

mod accessibility;
mod app;
mod bars;
mod bindings;
mod dispatch;
mod dock;
mod files;
mod guide;
mod launch;
mod layout;
mod schemas;
mod settings;
mod stored_workspace;

mod menus;
mod notices;
mod palette;

use egui::{Align2, Color32, IconData, Pos2, Rect, Ui, Vec2};
use lucide_icons::Icon;

pub use app::App;
pub use schemas::SCHEMAS;
pub use settings::Settings;

use super::{
    command::{Command, DialogKind, Outbox},
    model::{Model, error_text},
    picture::{Figure, Pen, Rasterizer},
    theme::Tokens,
    widgets,
};
use crate::game::Error;

/// A play button, and the steps that follow from it.
fn logo(tokens: &Tokens) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut pen = Pen::new(&mut figures, Pos2::ZERO, 1.0);
    pen.slab([-0.5, -0.5, 0.5, 0.5], 0.24, tokens.accent);
    pen.polygon(&[[-0.29, -0.25], [0.08, 0.0], [-0.29, 0.25]], tokens.on_accent);
    for y in [-0.19, 0.0, 0.19] {
        pen.disc(if y == 0.0 { 0.26 } else { 0.17 }, y, 0.065, tokens.on_accent);
    }
    figures
}

const LOGO_BOUNDS: Rect = Rect::from_min_max(Pos2::new(-0.5, -0.5), Pos2::new(0.5, 0.5));

pub fn window_icon() -> IconData {
    const SIDE: u32 = 128;
    let figures = logo(Tokens::of_theme(egui::Theme::Dark));
    let image = Rasterizer::new().draw(&figures, LOGO_BOUNDS, [SIDE; 2], Color32::TRANSPARENT);
    image
        .map(|image| IconData { rgba: image.into_raw(), width: SIDE, height: SIDE })
        .unwrap_or_default()
}

/// The window without a project.
pub fn welcome(ui: &mut Ui, opening: bool, recent: &[std::path::PathBuf], out: &Outbox) {
    widgets::canvas(ui, |ui| {
        if !opening {
            let advice =
                "A project is a folder of demonstrations and of the behaviors learned from them.";
            widgets::empty(ui, Icon::FolderOpen, "No project is open", advice, |ui| {
                out.on(
                    widgets::primary(ui, Icon::FolderPlus, "New project"),
                    DialogKind::NewProject,
                );
                out.on(
                    widgets::button(ui, Icon::FolderOpen, "Open project"),
                    DialogKind::OpenProject,
                );
                out.on(ui.link("Open the sample project"), Command::OpenSample);
                for folder in recent {
                    out.on(
                        ui.link(folder.display().to_string()),
                        Command::OpenProject(folder.clone()),
                    );
                }
            });
        }
    });
}

/// The newest error, which stays until it is dismissed.
pub fn errors(ui: &Ui, model: Option<&Model>, errors: &[Error], out: &Outbox) {
    let Some(error) = errors.last() else { return };
    let over = ui.ctx().content_rect().shrink2(Vec2::new(0.0, 28.0));
    widgets::overlay(ui, "errors", over, Align2::CENTER_BOTTOM, |ui| {
        ui.vertical(|ui| {
            ui.set_width(520.0);
            ui.add_space(4.0);
            widgets::failure(ui, &error_text(model, error));
            let more = |ui: &mut Ui| {
                (errors.len() > 1).then(|| widgets::aside(ui, format!("{} more", errors.len() - 1)))
            };
            widgets::line(ui, more, |ui| out.on(ui.button("Dismiss"), Command::DismissError));
        });
    });
}
