//! Carries out commands. Nothing else changes the model.

mod edit;
mod launch;
mod work;

use std::path::PathBuf;

use egui::Theme;

pub use work::{Finished, add_trace};

use super::{
    App,
    command::{Command, Play, Select, Topic},
    dialogs::{Dialog, Form},
    model::{Model, Workspace},
    parts::PARTS,
    shell::Palette,
};
use crate::{
    game::Error,
    microrts::load_map,
    project::{
        Project, files,
        files::{GAME_ENDING, LIBRARY_ENDING, TRACE_ENDING},
        folder,
        folder::MAP_ENDING,
        sample, trace_budget,
    },
    sandbox::stage,
};

impl App {
    pub(super) fn dispatch(&mut self, command: Command) {
        let (answers_dialog, jobs_before) =
            (self.dialog.as_ref().is_some_and(Dialog::is_submitted), self.last_job());
        let outcome = self.carry_out(command);
        // A dialog stays until its work is done, so that a mistake in it can be mended in place.
        if answers_dialog && outcome.is_ok() {
            let job = self.last_job().filter(|job| Some(*job) != jobs_before);
            self.dialog = self.dialog.take().zip(job).map(|(dialog, job)| dialog.waiting_for(job));
        }
        self.conclude(outcome);
    }

    fn last_job(&self) -> Option<u64> {
        self.jobs.running().last().map(|job| job.id)
    }

    pub(super) fn conclude(&mut self, outcome: Result<(), Error>) {
        self.model.iter_mut().for_each(Model::refresh);
        outcome.unwrap_or_else(|error| self.report(error));
    }

    pub(super) fn report(&mut self, error: Error) {
        match &mut self.dialog {
            Some(dialog) if dialog.is_submitted() => dialog.refuse(error),
            _ => self.tell(error),
        }
    }

    /// Shows an error that is no dialog's.
    pub(super) fn tell(&mut self, error: Error) {
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    pub(super) fn model(&mut self) -> Result<&mut Model, Error> {
        self.model.as_mut().ok_or_else(|| Error::new("no project is open"))
    }

    /// Opens a dialog.
    pub(super) fn ask(&mut self, form: Box<dyn Form>) {
        self.model.iter_mut().for_each(pause);
        self.dialog = Some(Dialog::new(form));
    }

    /// Carries out a command as a part of another.
    pub(super) fn carry_out(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        match command.into() {
            Command::Show(workspace) => {
                let model = self.model()?;
                if workspace.suits(&model.project) && workspace != model.workspace {
                    pause(model);
                    model.workspace = workspace;
                }
            }
            Command::Ask(topic) => {
                self.ask(super::dialogs::about(topic, self.model.as_ref(), &self.settings)?)
            }
            Command::OpenProject(folder) => self.open(folder)?,
            Command::NewProject { folder, game } => {
                folder::create(&folder, &game)?;
                self.open(folder)?;
            }
            Command::Reload => {
                let folder = self.model()?.project.folder().into();
                self.open(folder)?;
            }
            Command::TakeIn(path) => self.take_in(path)?,
            Command::CancelJob(job) => self.jobs.cancel(job),
            Command::DismissError => {
                self.errors.pop();
            }
            Command::ToggleTheme => {
                self.settings.dark = Some(self.ctx.theme() == Theme::Light);
                self.settings.apply(&self.ctx);
            }
            Command::Rescale(steps) => {
                self.settings.rescale(steps);
                self.settings.apply(&self.ctx);
            }
            Command::OpenSample => self.open(sample::in_home(&self.home)?)?,
            Command::Quit => self.ctx.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Palette => {
                self.model.iter_mut().for_each(pause);
                let model = self.model.as_ref();
                self.palette = Some(Palette::new(
                    &self.ctx,
                    super::command::bindings(model, &self.settings),
                    model,
                ));
            }
            Command::ShowPanel(title) => self.docks.bring_forward(title),
            Command::ResetPanels => {
                let workspace = self.model()?.workspace;
                self.settings.layouts.remove(&workspace);
            }
            Command::Select(select) => {
                if let Select::Game(name) = &select {
                    self.close_recording()?;
                    self.model()?.project.offer_game(name);
                }
                self.model()?.select(select);
            }
            Command::Edit(edit) => self.edit(edit)?,
            Command::Request(deed) => deed(self)?,
            Command::Start(work) => self.start(work)?,
        }
        Ok(())
    }

    fn open(&mut self, folder: PathBuf) -> Result<(), Error> {
        self.close_recording()?;
        let saves = self.model.as_ref().map(|model| &model.project);
        if saves.is_some_and(Project::has_unsaved_work) {
            return Err(Error::new(
                "some changes could not be saved, and would be lost; save them again first",
            ));
        }
        let (saved, waker, home) =
            (saves.map(Project::pending_saves), self.waker.clone(), self.home.clone());
        let name =
            format!("Opening {}", folder.file_name().unwrap_or(folder.as_os_str()).display());
        self.jobs.start(name, move |_| {
            // The same folder may be read again, and must not be read before it is written.
            if let Some(wait) = saved {
                wait();
            }
            let mut project = Project::open(&folder, waker.clone())?;
            if project.texts(".scene.json").next().is_some() {
                project.offer_game(stage::NAME);
            }
            project.guard_work(&home);
            project.watch(waker);
            Ok(Finished::Opened(Box::new(project)))
        });
        Ok(())
    }

    /// Does the obvious thing with a file that was dropped on the window.
    fn take_in(&mut self, path: PathBuf) -> Result<(), Error> {
        let is = |ending| folder::has_ending(&path, ending);
        if path.is_dir() || is(GAME_ENDING) {
            return self.open(path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).into());
        }
        self.model()?;
        if let Some(taken) = PARTS.iter().find_map(|part| (part.take_in)(self, &path)) {
            return taken;
        }
        let project = &mut self.model()?.project;
        let (name, game) = (files::stem(&path), project.game().name.clone());
        if is(TRACE_ENDING) {
            let folder = project.folder().to_owned();
            let read = move |_: &_| {
                Ok(Finished::Trace(trace_budget(&folder).load_copy(&path, &folder)?.trace.into()))
            };
            self.jobs.start(format!("Reading {name}"), read);
        } else if is(LIBRARY_ENDING) {
            let library = files::load_library(&path)?;
            if library.game.name != game {
                let cause =
                    format!("this is a library for {}, and the game is {game}", library.game.name);
                return Err(Error::new(cause).in_file(path.display()));
            }
            let path = project.add_library_from(&path, library);
            self.model()?.select(Select::Library(path));
            self.carry_out(Workspace::Behaviors)?;
        } else if is(MAP_ENDING) && load_map(&path).is_ok() {
            if self.model()?.workspace != Workspace::Rehearse {
                self.carry_out(Workspace::Demonstrate)?;
            }
            self.carry_out(Play::Map(path))?;
        } else {
            self.carry_out(Topic::Import(Some(path)))?;
        }
        Ok(())
    }
}

/// A game that the author looks away from waits for them.
fn pause(model: &mut Model) {
    for part in &PARTS {
        (part.pause)(model);
    }
}
