//! What the author can do to maps.

use std::path::PathBuf;

use egui::Key;

use super::{
    ID, LevelsState, LevelsWorkspace,
    canvas::{Brush, Tool},
    forms::NewMap,
};
use crate::{
    game::Error,
    ide::{
        command::{Binding, PlayCommand},
        context::CommandContext,
        model::Model,
        workspace::{Request, WorkspaceId},
    },
    live::rts::project_map,
    microrts::{Level, load_map},
    project::{
        Edit, files,
        folder::{MAP_ENDING, MAPS},
    },
};

#[derive(Clone, Debug)]
pub(super) enum MapCommand {
    AskNew,
    New {
        name: String,
        start: MapTemplate,
    },
    /// Copies a map file into the project as it is.
    Import(PathBuf),
    Select(PathBuf),
    Brush(Brush),
    /// Replaces the selected map. The label completes "Undo ...".
    Save(String, Level),
    /// Sets a game up on the selected map, in Demonstrate or Rehearse.
    PlayIn(WorkspaceId),
}

/// What a new map starts as.
#[derive(Clone, Debug, PartialEq)]
pub enum MapTemplate {
    Empty([i32; 2]),
    /// A built-in map's name, a map of the project, or any map file.
    Copy(PathBuf),
}

pub fn bindings(state: &LevelsState, model: &Model) -> Vec<Binding> {
    let (brush, open) = (state.brush, state.open_map().is_some());
    let tools = Tool::all(state.open_map().map(|open_map| &open_map.level)).into_iter().map(
        |(tool, name, key)| {
            let binding =
                Binding::new(format!("Brush: {name}"), MapCommand::Brush(Brush { tool, ..brush }));
            if let Some(key) = key { binding.key(key) } else { binding }
        },
    );
    let others = [
        Binding::new(
            "Paint for the other side",
            MapCommand::Brush(Brush { side: 1 - brush.side, ..brush }),
        )
        .key(Key::X),
        Binding::new("Demonstrate on this map", MapCommand::PlayIn(WorkspaceId::DEMONSTRATE)),
        Binding::new("Rehearse on this map", MapCommand::PlayIn(WorkspaceId::REHEARSE)),
    ];
    let own = tools.chain(others).map(|binding| binding.within(&[ID]).when(open));
    own.chain(
        [Binding::new("New map", MapCommand::AskNew).when(model.project.adapter().has_maps())],
    )
    .collect()
}

impl Request for MapCommand {
    type Workspace = LevelsWorkspace;

    fn carry_out(
        self,
        workspace: &mut LevelsWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (project, state) = (&mut cx.model.project, &mut workspace.state);
        let selected = state.selected.clone().ok_or_else(|| Error::new("no map is open"));
        match self {
            Self::AskNew => {
                let form = NewMap::new(project, selected.ok());
                cx.open_dialog(Box::new(form));
            }
            Self::New { name, start } => {
                let level = match start {
                    MapTemplate::Empty([width, height]) => Level::empty(width, height)?,
                    MapTemplate::Copy(path) => Level::of(&project_map(project, &path)?.world),
                };
                let path = project.free_path(MAPS, &name, MAP_ENDING);
                project.edit(
                    format!("make {}", files::stem(&path)),
                    Edit::text(path.clone(), level.to_xml()),
                );
                Self::Select(path).carry_out(workspace, cx)?;
            }
            Self::Import(path) => {
                load_map(&path)?;
                let path = project.add_map(&path)?;
                Self::Select(path).carry_out(workspace, cx)?;
            }
            Self::Select(path) => {
                state.selected = Some(path);
                cx.carry_out(ID)?;
            }

            Self::Brush(brush) => state.brush = brush,
            Self::Save(_, level)
                if state.open_map().is_some_and(|open_map| open_map.level == level) => {}
            Self::Save(label, level) => project.edit(label, Edit::text(selected?, level.to_xml())),
            Self::PlayIn(target) => {
                let path = selected?;
                cx.carry_out(target)?;
                cx.carry_out(PlayCommand::Map(path))?;
            }
        }
        Ok(())
    }
}
