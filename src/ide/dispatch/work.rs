//! Commands that start a background job, and what is done when one ends.

use std::{path::PathBuf, sync::Arc};

use crate::{
    export,
    game::{Error, Game},
    ide::{
        App,
        command::{Select, Work},
        model::{Model, Workspace},
        picture::Gallery,
        theme::Tokens,
        widgets::count,
    },
    library::Library,
    microrts,
    microrts::Replay,
    project::{Edit, Output, Progress, Project, files, output::Backup},
    trace::Trace,
};

/// What a job hands back.
pub enum Finished {
    Opened(Box<Project>),
    /// A trace from outside the project.
    Trace(Box<Trace>),
    Wrote(PathBuf, Backup),
    /// A library that was exported whole.
    Copied(PathBuf, Backup, Arc<Library>),
    /// What is left to do in the window.
    Then(Rest),
}

type Rest = Box<dyn FnOnce(&mut App) -> Result<(), Error> + Send>;

impl App {
    /// Does `work` in a job, and gives the job's id. Unless it is cancelled, `then` takes its result into the window.
    pub(in crate::ide) fn in_background<T: Send + 'static>(
        &mut self,
        name: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T, Error> + Send + 'static,
        then: impl FnOnce(&mut Self, T) -> Result<(), Error> + Send + 'static,
    ) -> u64 {
        self.jobs.start(name.into(), |progress| {
            work(progress).map(|result| Finished::Then(Box::new(|app| then(app, result))))
        })
    }

    /// Cancels the jobs of this name, whose results would be out of date.
    pub(in crate::ide) fn cancel_named(&mut self, name: &str) {
        let named: Vec<u64> =
            self.jobs.running().iter().filter(|job| job.name == name).map(|job| job.id).collect();
        for job in named {
            self.jobs.cancel(job);
        }
    }

    pub(super) fn start(&mut self, work: Work) -> Result<(), Error> {
        let (model, jobs) =
            (self.model.as_ref().ok_or_else(|| Error::new("no project is open"))?, &mut self.jobs);
        match work {
            Work::Import { replay, side } => {
                jobs.start(format!("Importing {}", files::stem(&replay)), move |_| {
                    let imported =
                        microrts::import(&Replay::load(&replay)?, side, &files::stem(&replay));
                    Ok(Finished::Trace(
                        imported.map_err(|error| error.in_file(replay.display()))?.trace.into(),
                    ))
                })
            }
            Work::Export { format, path } => {
                let (library, own) = (
                    model.library()?.library.clone(),
                    model.selection.library.clone().unwrap_or_default(),
                );
                jobs.start(format!("Exporting {}", model.library()?.name), move |_| {
                    let output = Output::new(&path, &format.kind(), &[&own])?;
                    let backup = output.write(export::render_file(&library, &own, format)?)?;
                    Ok(if format == export::Format::Json {
                        Finished::Copied(path, backup, library)
                    } else {
                        Finished::Wrote(path, backup)
                    })
                })
            }
            Work::SavePicture(path) => {
                let moment =
                    model.selected_moment().ok_or_else(|| Error::new("no moment is selected"))?;
                let tokens = Tokens::of_theme(self.ctx.theme());
                jobs.start("Saving the picture".into(), move |_| {
                    moment.save_png(&path, tokens).map(|backup| Finished::Wrote(path, backup))
                })
            }
        };
        Ok(())
    }

    pub(in crate::ide) fn take_finished(&mut self) {
        let failed_saves = self.model.as_mut().map(|model| model.project.save_errors());
        for error in failed_saves.into_iter().flatten() {
            self.tell(error);
        }
        let reloaded = self
            .model
            .as_mut()
            .map(|model| model.project.take_outside_changes())
            .unwrap_or_default();
        if !reloaded.is_empty() {
            self.status = format!("Reloaded after a change outside: {}", reloaded.join(", "));
            self.conclude(Ok(()));
        }
        while let Some((job, result)) = self.jobs.poll() {
            let outcome = result.and_then(|finished| self.receive(finished));
            if outcome.is_ok() {
                self.dialog.take_if(|dialog| dialog.job == Some(job));
            }
            self.conclude(outcome);
        }
    }

    fn receive(&mut self, finished: Finished) -> Result<(), Error> {
        self.status = match finished {
            Finished::Opened(project) => self.move_to(*project)?,
            Finished::Trace(trace) => add_trace(self.model()?, *trace, None)?,
            Finished::Wrote(path, backup) => {
                let project = &self.model()?.project;
                let kept = backup.map(|backup| {
                    format!("; what it held is kept as {}", project.shorten(&backup))
                });
                format!("Wrote {}{}", project.shorten(&path), kept.unwrap_or_default())
            }
            Finished::Copied(path, backup, library) => {
                self.model()?.project.add_exported(&path, library);
                return self.receive(Finished::Wrote(path, backup));
            }
            Finished::Then(rest) => return rest(self),
        };
        Ok(())
    }

    fn move_to(&mut self, project: Project) -> Result<String, Error> {
        self.close_recording()?;
        let mut model = Model::new(project);
        if let Some(before) =
            self.model.take().filter(|before| before.project.folder() == model.project.folder())
        {
            model.select(Select::Game(before.game().name.clone()));
            (model.selection.trace, model.selection.library) =
                (before.selection.trace, before.selection.library);
            model.workspace = before.workspace;
        }
        let name = model.project.name();
        self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(format!("{name} - Playact")));
        self.settings.remember(model.project.folder());
        self.jobs.cancel_all();
        self.errors.retain(|error| Some(error) == self.unreadable_settings.as_ref());
        (self.views, self.gallery, self.model) =
            (Default::default(), Gallery::new(self.ctx.clone()), Some(model));
        self.launched_with.take().map_or(Ok(()), |file| self.show_file(&file))?;
        Ok(format!("Opened {name}"))
    }
}

/// With the game `enlarged` for it, in the same step to undo.
pub fn add_trace(
    model: &mut Model,
    mut trace: Trace,
    enlarged: Option<Game>,
) -> Result<String, Error> {
    if trace.header.game != model.game().name {
        let cause = format!(
            "this is a trace of {}, and the game is {}",
            trace.header.game,
            model.game().name
        );
        return Err(Error::new(cause).in_file(&trace.name));
    }
    let path = model.project.new_trace_path(&trace.name);
    trace.name = files::stem(&path);
    trace.conform(enlarged.as_ref().unwrap_or(model.game()));
    let status = format!("Added {}, with {}", trace.name, count(trace.actions().count(), "action"));
    let label = format!("add {}", trace.name);
    let added = Edit::Trace { path: path.clone(), trace: Some(trace.into()) };
    let edit = match enlarged {
        Some(game) => Edit::All(vec![model.project.game_edit(game), added]),
        None => added,
    };
    model.project.edit(label, edit);
    model.select(Select::Trace(path));
    model.workspace = Workspace::Annotate;
    Ok(status)
}
