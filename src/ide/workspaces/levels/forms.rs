//! The form for a new map.

use std::path::PathBuf;

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{
    commands::{MapCommand, MapTemplate},
    inspector::SIDES,
};
use crate::{
    ide::{
        dialogs::{
            Buttons, Form,
            path_field::{PathField, PathKind},
        },
        theme::ROW,
        widgets,
    },
    microrts::BUILT_IN_MAPS,
    project::{Project, files},
};

#[derive(Clone, PartialEq)]
enum Source {
    Empty,
    Known(PathBuf),
    File,
}

pub struct NewMap {
    name: String,
    source: Source,
    sources: Vec<(Source, String)>,
    size: [i32; 2],
    file: PathField,
}

impl NewMap {
    /// It starts from the map that is open, or else from the first built-in one.
    pub fn new(project: &Project, open: Option<PathBuf>) -> Self {
        let own = project
            .maps()
            .map(|path| (Source::Known(path.into()), format!("A copy of {}", files::stem(path))));
        let built_in = BUILT_IN_MAPS
            .iter()
            .map(|(name, _)| (Source::Known(name.into()), format!("The built-in {name}")));
        let others =
            [(Source::Empty, "An empty map".into()), (Source::File, "A microRTS map file".into())];
        Self {
            name: "my-map".into(),
            source: Source::Known(open.unwrap_or(BUILT_IN_MAPS[0].0.into())),
            sources: others.into_iter().chain(own).chain(built_in).collect(),
            size: [12, 12],
            file: PathField::new(PathKind::File, project.folder(), ""),
        }
    }
}

impl Form for NewMap {
    fn title(&self) -> String {
        "New map".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::field(ui, "Name", |ui, width| {
            widgets::text_field(ui, "Map name", &mut self.name, "", width)
        });
        widgets::field(ui, "Start from", |ui, width| {
            let current = self
                .sources
                .iter()
                .find(|(source, _)| *source == self.source)
                .map_or("", |(_, label)| label);
            if let Some(source) =
                widgets::menu(ui, "Start from", current, width, self.sources.clone())
            {
                self.source = source;
            }
        });
        let start = match &self.source {
            Source::Empty => {
                widgets::field(ui, "Size", |ui, _| {
                    for (name, side) in ["New width", "New height"].into_iter().zip(&mut self.size)
                    {
                        ui.add_sized([64.0, ROW], DragValue::new(side).range(SIDES).speed(0.2))
                            .accessible_name(name);
                    }
                    widgets::aside(ui, "cells across and down");
                });
                Some(MapTemplate::Empty(self.size))
            }
            Source::Known(path) => Some(MapTemplate::Copy(path.clone())),
            Source::File => {
                self.file.show(ui, "Map file");
                self.file.path().map(MapTemplate::Copy)
            }
        };
        widgets::note(
            ui,
            "It is saved in the project's maps folder as you paint, as a microRTS map.",
        );
        let name = self.name.trim().to_owned();
        Buttons::confirm(
            Icon::MapPlus,
            "Make the map",
            start.filter(|_| !name.is_empty()).map(|start| MapCommand::New { name, start }),
        )
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.source = Source::File;
        self.file.set(&path);
    }
}
