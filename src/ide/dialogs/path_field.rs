//! A field for a path. Some desktops have no file dialog, so a path can always be typed or dropped
//! as well.

use std::path::{Path, PathBuf};

use egui::Ui;
use lucide_icons::Icon;

use crate::{
    ide::{theme::GAP, widgets},
    project::{Project, folder},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Folder,
    File,
    FileToWrite,
}

pub struct PathField {
    pub text: String,
    wanted: PathKind,
    /// Where a path that is not absolute starts.
    base: PathBuf,
    /// It takes the keyboard when it is next shown.
    grabs_focus: bool,
    /// The file dialog returned nothing. On a desktop that has no such dialog, this is the only
    /// sign.
    browsed_in_vain: bool,
}

impl PathField {
    pub fn new(wanted: PathKind, base: &Path, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            wanted,
            base: base.into(),
            grabs_focus: true,
            browsed_in_vain: false,
        }
    }

    /// For something to write, in a folder of the project. It offers a name that nothing has yet.
    pub fn for_new(
        wanted: PathKind,
        project: &Project,
        subfolder: &str,
        name: &str,
        ending: &str,
    ) -> Self {
        let path = folder::free_path(&project.folder().join(subfolder), name, ending, |_| false);
        Self::new(wanted, project.folder(), project.shorten(&path))
    }

    #[must_use]
    pub fn unfocused(self) -> Self {
        Self { grabs_focus: false, ..self }
    }

    /// `None` while it is empty.
    pub fn path(&self) -> Option<PathBuf> {
        (!self.text.trim().is_empty()).then(|| self.base.join(folder::typed_path(&self.text)))
    }

    pub fn set(&mut self, path: &Path) {
        self.text = path.display().to_string();
    }

    pub fn show(&mut self, ui: &mut Ui, label: &str) {
        widgets::field(ui, label, |ui, width| {
            let field = widgets::text_field(
                ui,
                label,
                &mut self.text,
                "Type a path, or drop it here",
                width - 94.0 - GAP,
            );
            if !ui.is_sizing_pass() && std::mem::take(&mut self.grabs_focus) {
                field.request_focus();
            }
            if widgets::button(ui, Icon::FolderOpen, "Browse").clicked() {
                let chosen = self.browse();
                self.browsed_in_vain = chosen.is_none();
                chosen.inspect(|path| self.set(path));
            }
        });
        if self.browsed_in_vain {
            widgets::note(
                ui,
                "If no file dialog opened, this desktop has none: type the path, or drop the file here.",
            );
        }
    }

    /// Warns if writing would replace a file.
    pub fn warn_of_replacing(&self, ui: &mut Ui) {
        if self.path().is_some_and(|path| path.is_file()) {
            widgets::warning(
                ui,
                "There is a file of this name already. If it is of this kind, it is replaced and kept as a backup.",
            );
        }
    }

    fn browse(&self) -> Option<PathBuf> {
        let typed = self.path().unwrap_or_else(|| self.base.clone());
        let dialog = rfd::FileDialog::new()
            .set_directory(typed.ancestors().find(|it| it.is_dir()).unwrap_or(&self.base));
        match self.wanted {
            PathKind::Folder => dialog.pick_folder(),
            PathKind::File => dialog.pick_file(),
            PathKind::FileToWrite => dialog
                .set_file_name(typed.file_name().unwrap_or_default().to_string_lossy())
                .save_file(),
        }
    }
}
