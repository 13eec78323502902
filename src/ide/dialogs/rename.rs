//! The form that gives one of the project's files another name.

use std::path::PathBuf;

use egui::{Key, Ui};
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    ide::{command::ProjectCommand, widgets},
    project::{files, folder},
};

pub struct RenameForm {
    path: PathBuf,
    name: String,
    /// The field takes the keyboard when it is next shown.
    grabs_focus: bool,
}

impl RenameForm {
    pub fn new(path: PathBuf) -> Self {
        Self { name: files::stem(&path), path, grabs_focus: true }
    }
}

impl Form for RenameForm {
    fn title(&self) -> String {
        format!("Rename {}", files::stem(&self.path))
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let field = widgets::field(ui, "Name", |ui, width| {
            widgets::text_field(ui, "New name", &mut self.name, "", width)
        });
        // The Enter that opened the dialog from a menu would leave the field at once.
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        if !ui.is_sizing_pass() && !is_entered && std::mem::take(&mut self.grabs_focus) {
            field.request_focus();
        }
        let name = Some(self.name.trim()).filter(|name| !name.is_empty()).map(folder::file_name);
        widgets::note(
            ui,
            name.as_ref().map_or("Type a name.".into(), |name| {
                format!("Whatever refers to it in the project will say {name}.")
            }),
        );
        let name = name.filter(|name| *name != files::stem(&self.path));
        Buttons::confirm(
            Icon::Check,
            "Rename",
            name.map(|name| ProjectCommand::Rename(self.path.clone(), name)),
        )
    }
}
