//! Suggesting goals and learning, in the background.

use std::{path::PathBuf, sync::Arc};

use super::{
    App,
    command::{Request, Select},
    model::{Model, Workspace},
    widgets::count,
};
use crate::{
    game::{Error, Game},
    learn,
    library::Library,
    project::{Edit, annotate, files},
    trace::Trace,
};

pub const PART: super::parts::Part = super::parts::Part::NONE;

#[derive(Default)]
pub struct State {}

/// Proposes goals for the selected trace.
#[derive(Clone)]
pub struct Suggest;

#[derive(Clone)]
pub struct Learn {
    pub traces: Vec<PathBuf>,
    pub suggest: bool,
    pub library: PathBuf,
}

impl Request for Suggest {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        let document = model.trace().ok_or_else(|| Error::new("there is no trace to suggest goals for"))?;
        let (game, path, trace) = (model.project.game().clone(), document.path.clone(), document.content.clone());
        let name = format!("Suggesting goals for {}", trace.name);
        app.in_background(
            name,
            move |_| Ok(with_suggestions(&game, trace)),
            move |app, copy| {
                let model = app.model()?;
                let edit = model.project.trace(&path).map(|trace| annotate::take_suggestions(trace, &copy));
                edit.into_iter().for_each(|edit| model.project.edit("suggest goals", edit));
                model.refresh();
                let found = model.study.as_ref().map_or(0, |study| study.suggestions.len());
                app.views.annotate.show_suggestions();
                app.status = format!("Suggested {}", count(found, "goal"));
                Ok(())
            },
        );
        Ok(())
    }
}

impl Request for Learn {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let (Self { traces, suggest, library: path }, project) = (self, &app.model()?.project);
        let (game, documents) = (project.game().clone(), traces.iter().filter_map(|path| project.trace(path)));
        let sources: Vec<_> = documents.map(|document| (document.path.clone(), document.content.clone())).collect();
        let work = move |progress: &crate::project::Progress| {
            let traces: Vec<&Trace> = sources.iter().map(|(_, trace)| &**trace).collect();
            let library = learn::learn(&game, &traces, learn::Options { suggest }, &progress.cancelled)?;
            let suggested =
                sources.into_iter().filter(|_| suggest).map(|(path, trace)| (path, with_suggestions(&game, trace)));
            Ok((library, suggested.collect::<Vec<_>>()))
        };
        app.in_background(format!("Learning {}", files::stem(&path)), work, |app, (library, suggested)| {
            app.status = add_library(app.model()?, path, library, &suggested);
            Ok(())
        });
        Ok(())
    }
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
