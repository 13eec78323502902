//! What the author can do to maps.

use std::path::{Path, PathBuf};

use egui::Key;

use super::{
    canvas::{Brush, Tool},
    forms::NewMap,
};
use crate::{
    game::Error,
    ide::{
        App,
        command::{Binding, Play, Request},
        model::{Model, Workspace},
    },
    microrts::{Level, load_map, read_map},
    project::{
        Edit, Project, files,
        folder::{MAP_ENDING, MAPS},
    },
    sandbox::rts::Map,
};

#[derive(Clone, Debug)]
pub enum Command {
    AskNew,
    New {
        name: String,
        start: Start,
    },
    /// Copies a map file into the project as it is.
    Import(PathBuf),
    Select(PathBuf),
    Brush(Brush),
    /// Replaces the selected map. The label completes "Undo ...".
    Save(String, Level),
    /// Sets a game up on the selected map, in Demonstrate or Rehearse.
    PlayIn(Workspace),
}

/// What a new map starts as.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Empty([i32; 2]),
    /// A built-in map's name, a map of the project, or any map file.
    Copy(PathBuf),
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let (brush, open) = (model.levels.brush, model.levels.plan().is_some());
    let tools = Tool::all(model.levels.plan().map(|plan| &plan.level)).into_iter().map(
        |(tool, name, key)| {
            let binding =
                Binding::new(format!("Brush: {name}"), Command::Brush(Brush { tool, ..brush }));
            if let Some(key) = key { binding.key(key) } else { binding }
        },
    );
    let others = [
        Binding::new(
            "Paint for the other side",
            Command::Brush(Brush { side: 1 - brush.side, ..brush }),
        )
        .key(Key::X),
        Binding::new("Demonstrate on this map", Command::PlayIn(Workspace::Demonstrate)),
        Binding::new("Rehearse on this map", Command::PlayIn(Workspace::Rehearse)),
    ];
    let own = tools.chain(others).map(|binding| binding.within(&[Workspace::Levels]).when(open));
    own.chain([Binding::new("New map", Command::AskNew).when(model.project.is_rts())]).collect()
}

impl Request for Command {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let Model { project, levels, .. } = app.model()?;
        let selected = levels.selected.clone().ok_or_else(|| Error::new("no map is open"));
        match self {
            Self::AskNew => {
                let form = NewMap::new(project, selected.ok());
                app.ask(Box::new(form));
            }
            Self::New { name, start } => {
                let level = match start {
                    Start::Empty([width, height]) => Level::empty(width, height)?,
                    Start::Copy(path) => Level::of(&project.map(&path)?.world),
                };
                let path = project.free_path(MAPS, &name, MAP_ENDING);
                project.edit(
                    format!("make {}", files::stem(&path)),
                    Edit::text(path.clone(), level.to_xml()),
                );
                app.carry_out(Self::Select(path))?;
            }
            Self::Import(path) => {
                load_map(&path)?;
                let path = project.add_map(&path)?;
                app.carry_out(Self::Select(path))?;
            }
            Self::Select(path) => {
                levels.selected = Some(path);
                app.carry_out(Workspace::Levels)?;
            }

            Self::Brush(brush) => levels.brush = brush,
            Self::Save(_, level) if levels.plan().is_some_and(|plan| plan.level == level) => {}
            Self::Save(label, level) => project.edit(label, Edit::text(selected?, level.to_xml())),
            Self::PlayIn(workspace) => {
                let path = selected?;
                app.carry_out(workspace)?;
                app.carry_out(Play::Map(path))?;
            }
        }
        Ok(())
    }
}

impl Project {
    /// A map of the project as it now is, which its file may not yet be; or else a built-in map or a map file.
    pub fn map(&self, path: &Path) -> Result<Map, Error> {
        let Some(text) = self.text(path) else { return load_map(path) };
        read_map(&path.to_string_lossy(), text).map_err(|error| error.in_file(path.display()))
    }
}
