//! Suggesting goals and learning, in the background.

use std::{path::PathBuf, sync::Arc};

use super::{
    command::Select,
    context::CommandContext,
    model::Model,
    widgets::count,
    workspace::{Event, WorkspaceId},
};
use crate::{
    game::{Error, Game},
    learn,
    library::Library,
    project::{
        Edit, Progress, Project, annotate, files,
        learning::{learn_after, needs_backup},
    },
    trace::{Revision, Trace},
};

/// Proposes goals for the selected trace.
#[derive(Clone)]
pub struct Suggest;

#[derive(Clone)]
pub struct Learn {
    pub traces: Vec<PathBuf>,
    pub suggest: bool,
    pub library: PathBuf,
}

impl Suggest {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *cx.model;
        let document =
            model.trace().ok_or_else(|| Error::new("there is no trace to suggest goals for"))?;
        let (game, path, trace) =
            (model.project.game().clone(), document.path.clone(), document.content.clone());
        let name = format!("Suggesting goals for {}", trace.name);
        cx.in_background(
            name,
            move |_| Ok(Suggestions::of(&game, path, trace, learn::suggest)),
            move |cx, suggestions| {
                let (found, project) = (suggestions.goals, &mut cx.model.project);
                if let Some(edit) = suggestions.edit(project) {
                    project.edit("suggest goals", edit);
                }
                cx.send(Event::GoalsSuggested);
                *cx.status = format!("Suggested {}", count(found, "goal"));
                Ok(())
            },
        );
        Ok(())
    }
}

impl Learn {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let (Self { traces, suggest, library: path }, project) = (self, &cx.model.project);
        let (game, documents) =
            (project.game().clone(), traces.iter().filter_map(|path| project.trace(path)));
        let sources: Vec<_> =
            documents.map(|document| (document.path.clone(), document.content.clone())).collect();
        let earlier = project.library(&path).map(|earlier| earlier.content.clone());
        let work = move |progress: &Progress| {
            let traces: Vec<&Trace> = sources.iter().map(|(_, trace)| &**trace).collect();
            let library = learned(&game, &traces, suggest, earlier.as_deref(), progress)?;
            let suggested = sources
                .into_iter()
                .filter(|_| suggest)
                .map(|(path, trace)| Suggestions::of(&game, path, trace, learn::fill_gaps));
            Ok((library, suggested.collect::<Vec<_>>()))
        };
        cx.in_background(
            format!("Learning {}", files::stem(&path)),
            work,
            |cx, (library, suggested)| {
                *cx.status = add_library(cx.model, path, library, suggested);
                Ok(())
            },
        );
        Ok(())
    }
}

/// Learns on all cores, for a job.
pub(super) fn learned(
    game: &Game,
    traces: &[&Trace],
    suggest: bool,
    earlier: Option<&Library>,
    progress: &Progress,
) -> Result<Library, Error> {
    super::threads::for_job(progress, |threads| {
        learn_after(earlier, game, traces, learn::Options { suggest }, threads)
    })
}

/// The goals that a job proposed for a trace.
struct Suggestions {
    path: PathBuf,
    /// The trace as it was then, a copy with the suggestions, and the way from one to the other.
    original: Arc<Trace>,
    copy: Trace,
    revision: Revision,
    goals: usize,
}

impl Suggestions {
    fn of(
        game: &Game,
        path: PathBuf,
        original: Arc<Trace>,
        suggest: fn(&Game, &mut Trace) -> usize,
    ) -> Self {
        let mut copy = Trace::clone(&original);
        suggest(game, &mut copy);
        let goals = learn::Outline::of(game, &copy, true)
            .intervals
            .iter()
            .filter(|it| !it.authored)
            .count();
        Self { revision: annotate::suggesting(&original, &copy), path, original, copy, goals }
    }

    /// `None` if the trace has been removed.
    fn edit(self, project: &Project) -> Option<Edit> {
        let trace = project.trace(&self.path)?;
        let edit = match Arc::ptr_eq(&trace.content, &self.original) {
            true => Edit::Revise { trace: self.path, revision: self.revision },
            false => annotate::take_suggestions(trace, &self.copy),
        };
        annotate::discard(self.copy);
        Some(edit)
    }
}

/// The suggestions go onto their traces, so that the author can see what was learned from, and
/// correct it.
fn add_library(
    model: &mut Model,
    path: PathBuf,
    mut library: Library,
    suggested: Vec<Suggestions>,
) -> String {
    if let Some(earlier) = model.project.library(&path) {
        library.inherit(&earlier.content);
        if needs_backup(&earlier.content) {
            model.project.back_up_before_saving(&path);
        }
    }
    let (name, behaviors) = (files::stem(&path), count(library.behaviors.len(), "behavior"));
    let suggestions =
        suggested.into_iter().filter_map(|suggestions| suggestions.edit(&model.project));
    let edits = suggestions
        .chain([Edit::Library { path: path.clone(), library: Some(library.into()) }])
        .collect();
    model.project.edit(format!("learn {name}"), Edit::All(edits));
    model.annotation.relearning.joined.clear();
    model.select(Select::Library(path));
    model.workspace = WorkspaceId::BEHAVIORS;
    format!("Learned {behaviors} into {name}")
}
