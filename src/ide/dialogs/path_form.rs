//! The forms that ask for a path and nothing else.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    Buttons, Form,
    path_field::{PathField, PathKind},
};
use crate::ide::{
    command::{Command, JobCommand, PlayCommand},
    model::Model,
    widgets,
};

pub struct PathForm {
    title: &'static str,
    advice: &'static str,
    label: &'static str,
    field: PathField,
    button: (Icon, &'static str),
    command: fn(PathBuf) -> Command,
    writes: bool,
}

impl PathForm {
    pub fn project(model: Option<&Model>) -> Self {
        let beside = model
            .and_then(|model| model.project.folder().parent())
            .map_or_else(|| std::env::home_dir().unwrap_or_default(), Into::into);
        Self {
            title: "Open a project",
            advice: "A project is a folder with traces, behaviors and, for a game of your own, its game file.",
            label: "Folder",
            field: PathField::new(PathKind::Folder, &beside, ""),
            button: (Icon::FolderOpen, "Open"),
            command: Command::OpenProject,
            writes: false,
        }
    }

    pub fn map(model: &Model) -> Self {
        Self {
            title: "Open a microRTS map",
            advice: "The map is copied into the project's maps folder.",
            label: "Map file",
            field: PathField::new(PathKind::File, model.project.folder(), ""),
            button: (Icon::Map, "Open"),
            command: |path| PlayCommand::Map(path).into(),
            writes: false,
        }
    }

    pub fn picture(model: &Model) -> Self {
        let trace = model.trace().map(|trace| &trace.content);
        let moment = trace.and_then(|trace| {
            Some(format!("{}-{}", trace.name, trace.entries.get(model.selection.entry)?.tick.time))
        });
        Self {
            title: "Save this moment as PNG",
            advice: "A path that is not absolute starts at the project folder.",
            label: "File",
            field: PathField::for_new(
                PathKind::FileToWrite,
                &model.project,
                "pictures",
                &moment.unwrap_or_default(),
                ".png",
            ),
            button: (Icon::ImageDown, "Save"),
            command: |path| JobCommand::SavePicture(path).into(),
            writes: true,
        }
    }
}

impl Form for PathForm {
    fn title(&self) -> String {
        self.title.into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        self.field.show(ui, self.label);
        widgets::note(ui, self.advice);
        if self.writes {
            self.field.warn_of_replacing(ui);
        }
        Buttons::confirm(self.button.0, self.button.1, self.field.path().map(self.command))
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.field.set(&path);
    }
}
