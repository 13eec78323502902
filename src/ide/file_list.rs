//! The lists of files in the project panel, and the rows that they are made of.

use std::path::{Path, PathBuf};

use egui::{Color32, Response, Ui};
use lucide_icons::Icon;

use super::{
    command::{Command, DialogKind, Outbox, ProjectCommand},
    context::ViewContext,
    theme::{ROW, Tokens},
    widgets,
};

pub struct Listing {
    pub heading: &'static str,
    /// Starts the name of each row.
    pub noun: &'static str,
    pub icon: Icon,
    pub ending: &'static str,
    /// Shown while there is no such file.
    pub advice: &'static str,
    /// The name and the command of the button that makes one.
    pub new: (&'static str, Command),
    pub open: fn(PathBuf) -> Command,
    pub remove: fn(PathBuf) -> Command,
}

impl Listing {
    /// `shown` is the file that the author is looking at.
    pub fn show<S>(self, ui: &mut Ui, cx: ViewContext<'_, S>, shown: Option<&Path>) {
        let Self { heading, noun, icon, ending, advice, new: (name, new), open, remove } = self;
        let documents = || cx.model.project.texts(ending);
        let tools = |ui: &mut Ui| cx.out.on(widgets::tool(ui, Icon::Plus, name), new);
        list(ui, heading, tools, |ui| {
            let icon = (icon, Tokens::of(ui).weak);
            for document in documents() {
                let row =
                    file(ui, noun, &document.name(), icon, shown == Some(document.path.as_path()));
                offer_changes(&row, cx.out, &document.path, remove(document.path.clone()));
                cx.out.on(row, open(document.path.clone()));
            }
            if documents().next().is_none() {
                advise(ui, advice);
            }
        });
    }
}

/// A section whose rows lie close together, and reach a little into its margins.
pub fn list(ui: &mut Ui, heading: &str, tools: impl FnOnce(&mut Ui), rows: impl FnOnce(&mut Ui)) {
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        tools(ui);
    };
    widgets::section_with(ui, heading, tools, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        egui::Frame::new().outer_margin(egui::Margin::symmetric(-6, -3)).show(ui, rows);
    });
}

pub fn advise(ui: &mut Ui, advice: &str) {
    egui::Frame::new()
        .inner_margin(egui::Margin::symmetric(6, 3))
        .show(ui, |ui| widgets::note(ui, advice));
}

pub fn file(
    ui: &mut Ui,
    what: &str,
    name: &str,
    (icon, colour): (Icon, Color32),
    selected: bool,
) -> Response {
    widgets::row(ui, &format!("{what} {name}"), selected, ROW, |ui| {
        widgets::icon(ui, icon, colour);
        ui.add(egui::Label::new(name).truncate());
    })
}

/// The menu of a file's row.
pub fn offer_changes(row: &Response, out: &Outbox, path: &Path, removal: impl Into<Command>) {
    row.context_menu(|ui| {
        out.on(widgets::button(ui, Icon::Pencil, "Rename…"), DialogKind::Rename(path.into()));
        out.on(
            widgets::button(ui, Icon::Copy, "Duplicate"),
            ProjectCommand::Duplicate(path.into()),
        );
        removal_button(ui, out, removal);
    });
}

pub fn offer_removal(row: &Response, out: &Outbox, removal: impl Into<Command>) {
    row.context_menu(|ui| removal_button(ui, out, removal));
}

fn removal_button(ui: &mut Ui, out: &Outbox, removal: impl Into<Command>) {
    out.on(widgets::button(ui, Icon::Trash, "Remove from the project"), removal);
}
