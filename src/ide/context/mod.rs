//! What a workspace or a shared part may touch: a [`ViewContext`] while it is laid out, and a
//! [`CommandContext`] while it carries out a command. Neither leads to any workspace.

mod derived_job;
mod edit;
mod jobs;
mod view;

use egui::Context;

pub use derived_job::{DerivedJob, Version};
pub use jobs::JobResult;
pub use view::ViewContext;

use super::{
    command::{Command, Outbox, Select, SharedCommand},
    dialogs::{Dialog, Form},
    model::Model,
    workspace::{Event, WorkspaceId},
};
use crate::{
    game::Error,
    project::{Job, Jobs},
};

/// What commands use beside the model. The shell owns it, and it outlives any one project.
pub struct Services {
    pub egui: Context,
    pub jobs: Jobs<JobResult>,
    /// What happened last, for the status bar.
    pub status: String,
    pub alerts: Alerts,
    /// Commands that were sent while another was being carried out.
    pub follow_ups: Outbox,
}

/// The open dialog, and the errors that are shown.
pub struct Alerts {
    pub dialog: Option<Dialog>,
    /// The errors that the author has not dismissed, oldest first.
    pub errors: Vec<Error>,
    /// Those of the errors that go away by themselves.
    pub sources: Vec<(Error, ErrorSource)>,
}

#[derive(Clone, PartialEq)]
pub enum ErrorSource {
    /// A command was refused. That is out of date once the project has been changed.
    Command,
    /// A job of this name failed. That is out of date once one of the same name has succeeded.
    Job(String),
}

impl Alerts {
    /// Shows an error in the dialog that waits for its command, or else in the window.
    pub fn report(&mut self, error: Error) {
        match &mut self.dialog {
            Some(dialog) if dialog.is_submitted() => dialog.refuse(error),
            _ => self.show_error(error),
        }
    }

    pub fn forget(&mut self, source: &ErrorSource) {
        for (error, _) in self.sources.extract_if(.., |(_, own)| own == source) {
            self.errors.retain(|shown| *shown != error);
        }
    }

    /// Shows an error that has nothing to do with a dialog.
    pub fn show_error(&mut self, error: Error) {
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}

/// What a command may change: the model and the status bar. It can also start jobs, open a dialog
/// and send further commands.
pub struct CommandContext<'a> {
    pub model: &'a mut Model,
    pub status: &'a mut String,
    pub egui: &'a Context,
    jobs: &'a mut Jobs<JobResult>,
    alerts: &'a mut Alerts,
    follow_ups: &'a Outbox,
}

impl<'a> CommandContext<'a> {
    pub fn new(model: &'a mut Model, services: &'a mut Services) -> Self {
        let Services { egui, jobs, status, alerts, follow_ups } = services;
        Self { model, status, egui, jobs, alerts, follow_ups }
    }

    /// Carries out a shared command at once, as a part of the present one.
    pub fn carry_out(&mut self, command: impl Into<SharedCommand>) -> Result<(), Error> {
        match command.into() {
            SharedCommand::Show(workspace) => {
                self.show(workspace);
                Ok(())
            }
            SharedCommand::Select(select) => self.select(select),
            SharedCommand::Edit(edit) => self.edit(edit),
            SharedCommand::Work(work) => self.start(work),
            SharedCommand::Play(command) => command.carry_out(self),
            SharedCommand::Debug(command) => command.carry_out(self),
            SharedCommand::Annotate(command) => command.carry_out(self),
            SharedCommand::Timeline(command) => command.carry_out(self),
            SharedCommand::Suggest(command) => command.carry_out(self),
            SharedCommand::Learn(command) => command.carry_out(self),
            SharedCommand::Pins(command) => command.carry_out(self),
            SharedCommand::Scene(command) => command.carry_out(self),
            SharedCommand::Table(command) => command.carry_out(self),
        }
    }

    /// Has the shell carry out a command as soon as the present one is done.
    pub fn send(&self, command: impl Into<Command>) {
        self.follow_ups.send(command);
    }

    /// Opens a dialog.
    pub fn open_dialog(&mut self, form: Box<dyn Form>) {
        self.pause_all();
        self.alerts.dialog = Some(Dialog::new(form));
    }

    /// Pauses whatever is playing, since the author's attention goes elsewhere.
    pub fn pause_all(&mut self) {
        if let Some(live) = self.model.live_mut() {
            live.paused = true;
        }
        self.model.timeline.pause();
        self.send(Event::FocusLost);
    }

    /// See [`Alerts::report`].
    pub fn report(&mut self, error: Error) {
        self.alerts.report(error);
    }

    /// See [`Alerts::show_error`].
    pub fn show_error(&mut self, error: Error) {
        self.alerts.show_error(error);
    }

    pub fn running_jobs(&self) -> &[Job<JobResult>] {
        self.jobs.running()
    }

    fn show(&mut self, workspace: WorkspaceId) {
        if self.model.offers(workspace) && workspace != self.model.workspace {
            self.pause_all();
            self.model.workspace = workspace;
        }
    }

    fn select(&mut self, select: Select) -> Result<(), Error> {
        if let Select::Game(name) = &select {
            self.close_recording()?;
            self.model.project.offer_game(name);
        }
        self.model.select(select);
        Ok(())
    }
}
