//! Exporting a library.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    Buttons, Form,
    path_field::{PathField, PathKind},
};
use crate::{
    export::Format,
    game::Error,
    ide::{command::JobCommand, model::Model, widgets},
    project::folder::EXPORTS,
};

pub struct ExportLibraryForm {
    name: String,
    /// The library's own file.
    own: Option<PathBuf>,
    /// For each format, a path at which there is no file.
    offered: [(Format, String); Format::ALL.len()],
    format: Format,
    file: PathField,
}

impl ExportLibraryForm {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let name = model.library()?.name.clone();
        let format = Format::default();
        let new = |format: Format| {
            PathField::for_new(
                PathKind::FileToWrite,
                &model.project,
                EXPORTS,
                &name,
                format.ending(),
            )
        };
        let offered = Format::ALL.map(|format| (format, new(format).text));
        Ok(Self { file: new(format), name, offered, own: model.selection.library.clone(), format })
    }

    /// A path that the author typed only gets the new ending.
    fn choose(&mut self, format: Format) {
        let offered = |wanted: Format| {
            self.offered.iter().find(|(format, _)| *format == wanted).map(|(_, path)| path)
        };
        if offered(self.format) == Some(&self.file.text) {
            self.file.text = offered(format).cloned().unwrap_or_default();
        } else if let Some(bare) = self.file.text.strip_suffix(self.format.ending()) {
            self.file.text = format!("{bare}{}", format.ending());
        }
        self.format = format;
    }
}

impl Form for ExportLibraryForm {
    fn title(&self) -> String {
        format!("Export {}", self.name)
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for format in Format::ALL {
                let (icon, purpose) = match format {
                    Format::Json => (Icon::Braces, "Runs with no other file beside it"),
                    Format::Shipping => (Icon::Package, "The same, without the demonstrations"),
                    Format::Script => (Icon::ScrollText, "To read, and to compare"),
                    Format::Dot => (Icon::Network, "For Graphviz"),
                    Format::Svg => (Icon::Image, "The hierarchy, for a document"),
                };
                let row = widgets::row(ui, format.label(), format == self.format, 32.0, |ui| {
                    widgets::icon(ui, icon, ui.visuals().weak_text_color());
                    widgets::entry(ui, format.label(), purpose);
                });
                if row.clicked() {
                    self.choose(format);
                }
            }
        });
        self.file.show(ui, "File");
        let (path, format) = (self.file.path(), self.format);
        let spoils_own = path == self.own;
        if spoils_own {
            widgets::failure(ui, "That is the library's own file. Choose another name.");
        } else {
            self.file.warn_of_replacing(ui);
        }
        Buttons::confirm(
            Icon::Share,
            "Export",
            path.filter(|_| !spoils_own).map(|path| JobCommand::Export { format, path }),
        )
    }

    /// A folder is where the file is to go.
    fn take_dropped(&mut self, path: PathBuf) {
        self.file.set(&if path.is_dir() {
            path.join(format!("{}{}", self.name, self.format.ending()))
        } else {
            path
        });
    }
}
