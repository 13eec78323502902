//! Starting on a file, as when one is opened from the desktop.

use std::path::{Path, PathBuf};

use crate::{
    game::Error,
    ide::{
        App,
        command::Command,
        model::{Select, Workspace},
        parts::PARTS,
    },
    project::{
        files::{LIBRARY_ENDING, TRACE_ENDING},
        folder,
    },
};

impl App {
    /// Opens a project folder or the project of a file. A file of no project goes to the last one, or else the sample.
    pub(in crate::ide) fn launch(&mut self, path: Option<PathBuf>) {
        self.launched_with =
            path.as_ref().filter(|path| path.is_file()).and_then(|it| std::path::absolute(it).ok());
        let project = self.launched_with.as_deref().map_or(path, folder::project_of);
        let project = project.or_else(|| self.settings.recent.first().cloned());
        self.dispatch(project.map_or(Command::OpenSample, Command::OpenProject));
    }

    /// Shows one of the project's files, and takes in any other as if it had been dropped on the window.
    pub(super) fn show_file(&mut self, path: &Path) -> Result<(), Error> {
        let project = &self.model()?.project;
        let commands: Vec<Command> = match project.game_of(path).cloned().map(Select::Game) {
            Some(game) if folder::has_ending(path, TRACE_ENDING) => {
                vec![game.into(), Select::Trace(path.into()).into(), Workspace::Annotate.into()]
            }
            Some(game) if folder::has_ending(path, LIBRARY_ENDING) => {
                vec![game.into(), Select::Library(path.into()).into(), Workspace::Behaviors.into()]
            }
            Some(game) => vec![game.into()],
            _ if folder::files(project.folder()).iter().any(|own| own == path) => {
                PARTS.iter().filter_map(|part| (part.show)(path)).collect()
            }
            _ => vec![Command::TakeIn(path.into())],
        };
        commands.into_iter().try_for_each(|command| self.carry_out(command))
    }
}
