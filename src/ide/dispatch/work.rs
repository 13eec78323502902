//! Commands that start a background job, and what is done when one ends.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
};

use crate::{
    exchange::{
        export,
        microrts::{self, Replay, load_map},
    },
    game::{Error, Game},
    ide::{
        App,
        command::{Select, Work},
        model::{Model, Scores, Workspace},
        picture::Gallery,
        theme::Tokens,
        widgets::count,
    },
    learn,
    library::Library,
    project::{Edit, Project, annotate, files},
    sandbox::rts::{Player, Rehearsal},
    trace::Trace,
};

/// What a job hands back.
pub enum Finished {
    Opened(Box<Project>),
    /// A trace from outside the project.
    Trace(Trace),
    /// A copy of a trace, with suggestions.
    Suggested(PathBuf, Trace),
    /// With the suggestions that it was learned from, as copies of their traces.
    Learned(PathBuf, Box<Library>, Vec<(PathBuf, Trace)>),
    Wrote(PathBuf),
    /// A library that was exported whole.
    Copied(PathBuf, Arc<Library>),
    Rehearsed(Scores),
}

impl App {
    pub(super) fn start(&mut self, work: Work) -> Result<(), Error> {
        let (model, jobs) = (self.model.as_ref().ok_or_else(|| Error::new("no project is open"))?, &mut self.jobs);
        let game = model.project.game().clone();
        match work {
            Work::Import { replay, side } => jobs.start(format!("Importing {}", files::stem(&replay)), move |_| {
                let imported = microrts::import(&Replay::load(&replay)?, side, &files::stem(&replay));
                Ok(Finished::Trace(imported.map_err(|error| error.in_file(replay.display()))?.trace))
            }),
            Work::Suggest => {
                let document = model.trace().ok_or_else(|| Error::new("there is no trace to suggest goals for"))?;
                let (path, trace) = (document.path.clone(), document.content.clone());
                jobs.start(format!("Suggesting goals for {}", trace.name), move |_| {
                    Ok(Finished::Suggested(path, with_suggestions(&game, trace)))
                })
            }
            Work::Learn { traces, suggest, library: path } => {
                let documents = traces.iter().filter_map(|path| model.project.trace(path));
                let sources: Vec<_> =
                    documents.map(|document| (document.path.clone(), document.content.clone())).collect();
                jobs.start(format!("Learning {}", files::stem(&path)), move |cancel| {
                    let traces: Vec<&Trace> = sources.iter().map(|(_, trace)| &**trace).collect();
                    let library = learn::learn(&game, &traces, learn::Options { suggest }, cancel)?;
                    let suggested = sources
                        .into_iter()
                        .filter(|_| suggest)
                        .map(|(path, trace)| (path, with_suggestions(&game, trace)));
                    Ok(Finished::Learned(path, Box::new(library), suggested.collect()))
                })
            }
            Work::Export { format, path } => {
                let library = model.library()?.library.clone();
                jobs.start(format!("Exporting {}", model.library()?.name), move |_| {
                    files::write_atomically(&path, export::render(&library, format))?;
                    Ok(if format == export::Format::Json {
                        Finished::Copied(path, library)
                    } else {
                        Finished::Wrote(path)
                    })
                })
            }
            Work::SavePicture(path) => {
                let moment = model.selected_moment().ok_or_else(|| Error::new("no moment is selected"))?;
                let tokens = Tokens::of_theme(self.ctx.theme());
                jobs.start("Saving the picture".into(), move |_| {
                    moment.save_png(&path, tokens).map(|()| Finished::Wrote(path))
                })
            }
            Work::Rehearse => {
                let (library, opponent) = (model.library()?.library.clone(), model.setup().opponent.clone());
                let (maps, opponents) = (model.maps().collect::<Vec<_>>(), vec![opponent.entrant(&model.project)?]);
                jobs.start(format!("Rehearsing {}", model.library()?.name), move |cancel| {
                    let maps = maps.iter().map(load_map).collect::<Result<_, _>>()?;
                    let go_on = || !cancel.load(Ordering::Relaxed);
                    let games =
                        Rehearsal { maps, opponents, seeds: 0..1 }.run(&Player::Library(library.clone()), go_on)?;
                    Ok(Finished::Rehearsed(Scores { library, opponent, games }))
                })
            }
        };
        Ok(())
    }

    pub(in crate::ide) fn take_finished(&mut self) {
        let failed_saves = self.model.as_mut().map(|model| model.project.save_errors());
        self.errors.extend(failed_saves.into_iter().flatten());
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
            Finished::Trace(trace) => add_trace(self.model()?, trace)?,
            Finished::Suggested(path, copy) => {
                let model = self.model()?;
                let edit = model.project.trace(&path).map(|trace| annotate::take_suggestions(trace, &copy));
                edit.into_iter().for_each(|edit| model.project.edit("suggest goals", edit));
                model.refresh();
                let found = model.study.as_ref().map_or(0, |study| study.suggestions.len());
                self.views.annotate.show_suggestions();
                format!("Suggested {}", count(found, "goal"))
            }
            Finished::Learned(path, library, suggested) => add_library(self.model()?, path, *library, &suggested),
            Finished::Wrote(path) => format!("Wrote {}", self.model()?.project.shorten(&path)),
            Finished::Copied(path, library) => {
                self.model()?.project.add_exported(&path, library);
                return self.receive(Finished::Wrote(path));
            }
            Finished::Rehearsed(scores) => {
                format!("Played {}", count(self.model()?.scores.insert(scores).games.len(), "game"))
            }
        };
        Ok(())
    }

    fn move_to(&mut self, project: Project) -> Result<String, Error> {
        self.close_recording()?;
        let mut model = Model::new(project)?;
        if let Some(before) = self.model.take().filter(|before| before.project.folder() == model.project.folder()) {
            model.select(Select::Game(before.game().name.clone()));
            (model.selection.trace, model.selection.library) = (before.selection.trace, before.selection.library);
            model.workspace = before.workspace;
        }
        let name = model.project.name();
        self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(format!("{name} - Playact")));
        self.jobs.cancel_all();
        self.errors.clear();
        (self.views, self.gallery, self.model) = (Default::default(), Gallery::new(self.ctx.clone()), Some(model));
        Ok(format!("Opened {name}"))
    }
}

fn add_trace(model: &mut Model, mut trace: Trace) -> Result<String, Error> {
    if trace.header.game != model.game().name {
        let cause = format!("this is a trace of {}, and the game is {}", trace.header.game, model.game().name);
        return Err(Error::new(cause).in_file(&trace.name));
    }
    let path = model.project.new_trace_path(&trace.name);
    trace.name = files::stem(&path);
    trace.conform(model.game());
    let status = format!("Added {}, with {}", trace.name, count(trace.actions().count(), "action"));
    model.project.edit(format!("add {}", trace.name), Edit::Trace { path: path.clone(), trace: Some(trace.into()) });
    model.select(Select::Trace(path));
    model.workspace = Workspace::Annotate;
    Ok(status)
}

fn with_suggestions(game: &Game, trace: Arc<Trace>) -> Trace {
    let mut copy = Arc::unwrap_or_clone(trace);
    learn::suggest(game, &mut copy);
    copy
}

/// The suggestions go onto their traces, so that the author can see what was learned from, and correct it.
fn add_library(model: &mut Model, path: PathBuf, mut library: Library, suggested: &[(PathBuf, Trace)]) -> String {
    if let Some(earlier) = model.project.library(&path) {
        library.inherit(&earlier.content);
    }
    let (name, behaviors) = (files::stem(&path), count(library.behaviors.len(), "behavior"));
    let suggestions =
        suggested.iter().filter_map(|(path, copy)| Some(annotate::take_suggestions(model.project.trace(path)?, copy)));
    let edits = suggestions.chain([Edit::Library { path: path.clone(), library: Some(library.into()) }]).collect();
    model.project.edit(format!("learn {name}"), Edit::All(edits));
    model.select(Select::Library(path));
    model.workspace = Workspace::Behaviors;
    format!("Learned {behaviors} into {name}")
}
