//! Background jobs: starting them, and bringing their results back into the window.

use std::path::{Path, PathBuf};

use super::CommandContext;
use crate::{
    export,
    game::Error,
    ide::{
        command::JobCommand,
        theme::Tokens,
        workspace::{Workspace, recipient},
    },
    microrts::{self, Replay},
    project::{Output, Progress, Project, files, output::Backup},
    trace::Trace,
};

/// What a job hands back.
pub enum JobResult {
    Opened(Box<Project>),
    /// What is left to do on the window's thread.
    Then(Box<Continuation>),
}

type Continuation =
    dyn FnOnce(&mut [Box<dyn Workspace>], &mut CommandContext<'_>) -> Result<(), Error> + Send;

impl CommandContext<'_> {
    /// Does `work` in a job, and gives the job's id. Unless that is cancelled, `then` gets its
    /// result.
    pub fn in_background<T: Send + 'static>(
        &mut self,
        name: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T, Error> + Send + 'static,
        then: impl FnOnce(&mut CommandContext<'_>, T) -> Result<(), Error> + Send + 'static,
    ) -> u64 {
        self.jobs.start(name.into(), |progress| {
            let result = work(progress)?;
            Ok(JobResult::Then(Box::new(|_, cx| then(cx, result))))
        })
    }

    /// As [`Self::in_background`], for a result that a workspace keeps in its own state.
    pub fn in_background_for<W: Workspace, T: Send + 'static>(
        &mut self,
        name: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T, Error> + Send + 'static,
        then: impl FnOnce(&mut W, &mut CommandContext<'_>, T) -> Result<(), Error> + Send + 'static,
    ) -> u64 {
        self.jobs.start(name.into(), |progress| {
            let result = work(progress)?;
            Ok(JobResult::Then(Box::new(|all, cx| then(recipient(all)?, cx, result))))
        })
    }

    pub fn cancel(&mut self, job: u64) {
        self.jobs.cancel(job);
    }

    /// Makes cancelling a job only ask it to stop, so that it can hand back its work so far.
    pub fn keep_result_if_cancelled(&mut self, job: u64) {
        self.jobs.keep_result_if_cancelled(job);
    }

    /// Cancels the jobs of this name, whose results would be out of date.
    pub fn cancel_named(&mut self, name: &str) {
        let named: Vec<u64> =
            self.jobs.running().iter().filter(|job| job.name == name).map(|job| job.id).collect();
        for job in named {
            self.jobs.cancel(job);
        }
    }

    pub(super) fn start(&mut self, work: JobCommand) -> Result<(), Error> {
        match work {
            JobCommand::Import { replay, side } => {
                let name = files::stem(&replay);
                self.add_trace_from(format!("Importing {name}"), move || {
                    let imported = microrts::import(&Replay::load(&replay)?, side, &name);
                    Ok(imported.map_err(|error| error.in_file(replay.display()))?.trace)
                });
            }
            JobCommand::Export { format, path } => self.export(format, path)?,
            JobCommand::SavePicture(path) => {
                let moment = self
                    .model
                    .selected_moment()
                    .ok_or_else(|| Error::new("no moment is selected"))?;
                let tokens = Tokens::of_theme(self.egui.theme());
                self.write_file("Saving the picture", path, move |path| {
                    moment.save_png(path, tokens)
                });
            }
        }
        Ok(())
    }

    fn export(&mut self, format: export::Format, path: PathBuf) -> Result<(), Error> {
        let library_index = self.model.library()?;
        let (name, library) =
            (format!("Exporting {}", library_index.name), library_index.library.clone());
        let source = self.model.selection.library.clone().unwrap_or_default();
        let write = move |_: &Progress| {
            let output = Output::new(&path, &format.kind(), &[&source])?;
            let backup = output.write(export::render_file(&library, &source, format)?)?;
            Ok((path, backup, library))
        };
        self.in_background(name, write, move |cx, (path, backup, library)| {
            if format == export::Format::Json {
                cx.model.project.add_exported(&path, library);
            }
            cx.report_written(&path, backup);
            Ok(())
        });
        Ok(())
    }

    /// Reads a trace in a job, and adds it to the project.
    pub fn add_trace_from(
        &mut self,
        job: String,
        read: impl FnOnce() -> Result<Trace, Error> + Send + 'static,
    ) {
        self.in_background(
            job,
            |_| read(),
            |cx, trace| {
                *cx.status = cx.model.add_trace(trace, None)?;
                Ok(())
            },
        );
    }

    /// Writes a file in a job, and then says so in the status bar.
    pub fn write_file(
        &mut self,
        job: impl Into<String>,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<Backup, Error> + Send + 'static,
    ) {
        self.in_background(
            job,
            |_| write(&path).map(|backup| (path, backup)),
            |cx, (path, backup)| {
                cx.report_written(&path, backup);
                Ok(())
            },
        );
    }

    fn report_written(&mut self, path: &Path, backup: Backup) {
        let project = &self.model.project;
        let kept =
            backup.map(|backup| format!("; what it held is kept as {}", project.shorten(&backup)));
        *self.status = format!("Wrote {}{}", project.shorten(path), kept.unwrap_or_default());
    }
}
