//! Files that come from the desktop: the one that Playact was started on, and those that are
//! dropped.

use std::path::{Path, PathBuf};

use super::App;
use crate::{
    game::Error,
    ide::{
        command::{Command, DialogKind, PlayCommand},
        context::CommandContext,
        model::{Model, Select},
        pins::PinCommand,
        tables::TableCommand,
        workspace::WorkspaceId,
    },
    microrts::load_map,
    project::{
        files::{self, GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
        folder::{self, MAP_ENDING},
        trace_budget,
    },
};

impl App {
    /// Opens a project folder or the project of a file. A file of no project goes to the last one,
    /// or else the sample.
    pub(super) fn launch(&mut self, path: Option<PathBuf>) {
        self.launched_with =
            path.as_ref().filter(|path| path.is_file()).and_then(|it| std::path::absolute(it).ok());
        let project = self.launched_with.as_deref().map_or(path, folder::project_of);
        let project = project.or_else(|| self.settings.recent.first().cloned());
        self.dispatch(project.map_or(Command::OpenSample, Command::OpenProject));
    }

    /// Shows one of the project's files, and takes in any other as if it had been dropped on the
    /// window.
    pub(super) fn show_file(&mut self, path: &Path) -> Result<(), Error> {
        let Some(Model { project, .. }) = &self.model else { return Ok(()) };
        let commands: Vec<Command> = match project.game_of(path).cloned().map(Select::Game) {
            Some(game) if folder::has_ending(path, TRACE_ENDING) => {
                vec![game.into(), Select::Trace(path.into()).into(), WorkspaceId::ANNOTATE.into()]
            }
            Some(game) if folder::has_ending(path, LIBRARY_ENDING) => {
                vec![
                    game.into(),
                    Select::Library(path.into()).into(),
                    WorkspaceId::BEHAVIORS.into(),
                ]
            }
            Some(game) => vec![game.into()],
            _ if folder::files(project.folder()).iter().any(|own| own == path) => {
                self.workspaces.iter().filter_map(|it| it.open_file(path)).collect()
            }
            _ => vec![Command::ImportDropped(path.into())],
        };
        commands.into_iter().try_for_each(|command| self.carry_out(command))
    }

    /// Does the obvious thing with a file or folder that was dropped on the window.
    pub(super) fn import_dropped(&mut self, path: PathBuf) -> Result<(), Error> {
        if path.is_dir() || folder::has_ending(&path, GAME_ENDING) {
            return self.open(path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).into());
        }
        self.with_context(|workspaces, cx| {
            match workspaces.iter().find_map(|it| it.import_file(&path, cx.model)) {
                Some(command) => {
                    cx.send(command);
                    Ok(())
                }
                None => import_shared(cx, path),
            }
        })
    }
}

/// Imports a file of a kind that belongs to no one workspace.
fn import_shared(cx: &mut CommandContext<'_>, path: PathBuf) -> Result<(), Error> {
    let is = |ending| folder::has_ending(&path, ending);
    if is(crate::pins::ENDING) {
        cx.carry_out(PinCommand::Import(path))?;
    } else if crate::tables::is_named_as_table(&path) {
        cx.carry_out(TableCommand::Open(path))?;
    } else if is(TRACE_ENDING) {
        let (job, folder) =
            (format!("Reading {}", files::stem(&path)), cx.model.project.folder().to_owned());
        cx.add_trace_from(job, move || Ok(trace_budget(&folder).load_copy(&path, &folder)?.trace));
    } else if is(LIBRARY_ENDING) {
        let (library, game) = (files::load_library(&path)?, &cx.model.game().name);
        if library.game.name != *game {
            let cause =
                format!("this is a library for {}, and the game is {game}", library.game.name);
            return Err(Error::new(cause).in_file(path.display()));
        }
        let path = cx.model.project.add_library_from(&path, library);
        cx.model.select(Select::Library(path));
        cx.carry_out(WorkspaceId::BEHAVIORS)?;
    } else if is(MAP_ENDING) && load_map(&path).is_ok() {
        if cx.model.workspace != WorkspaceId::REHEARSE {
            cx.carry_out(WorkspaceId::DEMONSTRATE)?;
        }
        cx.carry_out(PlayCommand::Map(path))?;
    } else {
        cx.send(DialogKind::Import(Some(path)));
    }
    Ok(())
}
