//! Carries out the shell's own commands, and passes the others to the part that they are for.

use std::path::PathBuf;

use egui::Theme;

use super::{App, palette::Palette};
use crate::{
    game::Error,
    ide::{
        command::{Command, Select},
        context::{CommandContext, ErrorSource, JobResult},
        dialogs::{self, Dialog},
        model::Model,
        picture::ThumbnailCache,
        timeline::Timeline,
        workspace::Workspace,
        workspaces,
    },
    project::{Project, folder, sample, scenes::SCENE_ENDING},
    sandbox::stage,
};

impl App {
    pub(super) fn dispatch(&mut self, command: Command) {
        let (answers_dialog, jobs_before) = (
            self.services.alerts.dialog.as_ref().is_some_and(Dialog::is_submitted),
            self.last_job(),
        );
        let revision = |app: &Self| app.model.as_ref().map(|model| model.project.revision());
        let before = revision(self);
        let outcome = self.carry_out(command);
        let is_changed = revision(self) != before;
        match &outcome {
            Err(error) => self.services.alerts.sources.push((error.clone(), ErrorSource::Command)),
            Ok(()) if is_changed => self.services.alerts.forget(&ErrorSource::Command),
            Ok(()) => {}
        }
        // A dialog stays until its work is done, so that a mistake in it can be corrected in place.
        if answers_dialog && outcome.is_ok() {
            let job = self.last_job().filter(|job| Some(*job) != jobs_before);
            self.services.alerts.dialog = self
                .services
                .alerts
                .dialog
                .take()
                .zip(job)
                .map(|(dialog, job)| dialog.waiting_for(job));
        }
        self.conclude(outcome);
    }

    fn last_job(&self) -> Option<u64> {
        self.services.jobs.running().last().map(|job| job.id)
    }

    pub(super) fn conclude(&mut self, outcome: Result<(), Error>) {
        self.refresh();
        outcome.unwrap_or_else(|error| self.services.alerts.report(error));
    }

    /// Brings the model, and then the workspaces, up to date with the project.
    fn refresh(&mut self) {
        let Some(model) = &mut self.model else { return };
        model.refresh();
        for workspace in &mut self.workspaces {
            workspace.refresh(model);
        }
    }

    /// Runs a handler that needs an open project, and then the commands that it has sent.
    pub(super) fn with_context(
        &mut self,
        handle: impl FnOnce(&mut [Box<dyn Workspace>], &mut CommandContext<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let model = self.model.as_mut().ok_or_else(no_project)?;
        let mut outcome =
            handle(&mut self.workspaces, &mut CommandContext::new(model, &mut self.services));
        for command in self.services.follow_ups.take() {
            outcome = outcome.and(self.carry_out(command));
        }
        outcome
    }

    fn pause_all(&mut self) -> Result<(), Error> {
        if self.model.is_none() {
            return Ok(());
        }
        self.with_context(|_, cx| {
            cx.pause_all();
            Ok(())
        })
    }

    pub(super) fn close_recording(&mut self) -> Result<(), Error> {
        if self.model.is_none() {
            return Ok(());
        }
        self.with_context(|_, cx| cx.close_recording())
    }

    pub(super) fn model(&mut self) -> Result<&mut Model, Error> {
        self.model.as_mut().ok_or_else(no_project)
    }

    /// Carries out a command as a part of another.
    pub(super) fn carry_out(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        match command.into() {
            Command::Ask(topic) => {
                let form = dialogs::about(topic, self.model.as_ref(), || self.bindings())?;
                self.pause_all()?;
                self.services.alerts.dialog = Some(Dialog::new(form));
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
            Command::ImportDropped(path) => self.import_dropped(path)?,
            Command::CancelJob(job) => self.services.jobs.cancel(job),
            Command::DismissError => {
                self.services.alerts.errors.pop();
            }
            Command::ToggleTheme => {
                self.settings.dark = Some(self.services.egui.theme() == Theme::Light);
                self.settings.apply(&self.services.egui);
            }
            Command::Rescale(steps) => {
                self.settings.rescale(steps);
                self.settings.apply(&self.services.egui);
            }
            Command::OpenSample => self.open(sample::in_home(&self.home)?)?,
            Command::Quit => self.services.egui.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Palette => {
                self.pause_all()?;
                self.palette =
                    Some(Palette::new(&self.services.egui, self.bindings(), self.model.as_ref()));
            }
            Command::ShowPanel(title) => self.docks.bring_forward(title),
            Command::ResetPanels => {
                let workspace = self.shown_workspace().ok_or_else(no_project)?;
                self.settings.layouts.remove(&workspace);
            }
            Command::ZoomTimeline(factor) => self.timeline.zoom_by(factor),
            Command::Guide(lesson) => self.start_guide(lesson)?,
            Command::Notify(event) => {
                let model = self.model.as_mut().ok_or_else(no_project)?;
                for workspace in &mut self.workspaces {
                    workspace.on_event(&event, model);
                }
            }
            Command::Shared(command) => self.with_context(|_, cx| cx.carry_out(command))?,
            Command::ToWorkspace(deliver) => self.with_context(|all, cx| deliver(all, cx))?,
        }
        Ok(())
    }

    pub(super) fn open(&mut self, folder: PathBuf) -> Result<(), Error> {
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
        self.services.jobs.start(name, move |_| {
            // The same folder may be read again, and must not be read before it is written.
            if let Some(wait) = saved {
                wait();
            }
            let mut project = Project::open(&folder, waker.clone())?;
            if project.texts(SCENE_ENDING).next().is_some() {
                project.offer_game(stage::NAME);
            }
            project.guard_work(&home);
            project.watch(waker);
            Ok(JobResult::Opened(Box::new(project)))
        });
        Ok(())
    }

    /// Takes in what has happened off the window's thread: failed saves, changed files and ended
    /// jobs.
    pub(super) fn take_finished(&mut self) {
        if let Some(model) = &mut self.model {
            for error in model.project.save_errors() {
                self.services.alerts.show_error(error);
            }
            let reloaded = model.project.take_outside_changes();
            if !reloaded.is_empty() {
                self.services.status =
                    format!("Reloaded after a change outside: {}", reloaded.join(", "));
                self.refresh();
            }
        }
        while let Some((job, result)) = self.services.jobs.poll() {
            let outcome = result.and_then(|finished| match finished {
                JobResult::Opened(project) => self.move_to(*project),
                JobResult::Then(then) => self.with_context(then),
            });
            let (alerts, source) = (&mut self.services.alerts, ErrorSource::Job(job.name.clone()));
            match &outcome {
                Ok(()) => {
                    alerts.dialog.take_if(|dialog| dialog.job == Some(job.id));
                    alerts.forget(&source);
                }
                Err(error) => alerts.sources.push((error.clone(), source)),
            }
            self.conclude(outcome);
        }
    }

    /// Replaces the open project. If it is the same folder read again, the selection is kept.
    fn move_to(&mut self, project: Project) -> Result<(), Error> {
        self.close_recording()?;
        self.workspaces = workspaces::all();
        let mut model = Model::new(project, self.workspaces.iter().map(|it| it.tab()).collect());
        if let Some(before) =
            self.model.take().filter(|before| before.project.folder() == model.project.folder())
        {
            model.select(Select::Game(before.game().name.clone()));
            (model.selection.trace, model.selection.library) =
                (before.selection.trace, before.selection.library);
            model.workspace = before.workspace;
        }
        let name = model.project.name();
        self.services
            .egui
            .send_viewport_cmd(egui::ViewportCommand::Title(format!("{name} - Playact")));
        self.settings.remember(model.project.folder());
        self.services.jobs.cancel_all();
        self.services
            .alerts
            .errors
            .retain(|error| Some(error) == self.unreadable_settings.as_ref());
        (self.timeline, self.thumbnails, self.model) =
            (Timeline::default(), ThumbnailCache::new(self.services.egui.clone()), Some(model));
        self.refresh();
        self.launched_with.take().map_or(Ok(()), |file| self.show_file(&file))?;
        self.services.status = format!("Opened {name}");
        Ok(())
    }
}

fn no_project() -> Error {
    Error::new("no project is open")
}
