//! The list that a workspace has in the project panel, of the files that it edits.

use std::path::{Path, PathBuf};

use egui::Ui;
use lucide_icons::Icon;

use super::{advise, file, list, offer_removal};
use crate::ide::{
    command::{Command, Desk},
    theme::Tokens,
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
    pub fn show(self, ui: &mut Ui, desk: Desk<'_>, shown: Option<&Path>) {
        let Self { heading, noun, icon, ending, advice, new: (name, new), open, remove } = self;
        let documents = || desk.model.project.texts(ending);
        let tools = |ui: &mut Ui| desk.out.on(widgets::tool(ui, Icon::Plus, name), new);
        list(ui, heading, tools, |ui| {
            let icon = (icon, Tokens::of(ui).weak);
            for document in documents() {
                let row =
                    file(ui, noun, &document.name(), icon, shown == Some(document.path.as_path()));
                offer_removal(&row, desk, remove(document.path.clone()));
                desk.out.on(row, open(document.path.clone()));
            }
            if documents().next().is_none() {
                advise(ui, advice);
            }
        });
    }
}
