//! Edits to the selected trace. A short trace is edited at once. For a long one, the edit, the copy that it is made to
//! and the study that follows are all worked out in jobs.

use std::{
    collections::{BTreeSet, VecDeque},
    path::PathBuf,
    sync::Arc,
};

use crate::{
    game::{Error, Game},
    ide::{
        context::{Chore, CommandContext, Desk, Version},
        model::Model,
    },
    project::{
        Edit, Progress,
        annotate::{self, Change},
    },
    trace::{ActionId, Revision, Trace},
};

type Revise = Arc<dyn Fn(&Trace) -> Revision + Send + Sync>;

#[derive(Default)]
pub struct Revising {
    /// Oldest first, each with its label and its trace.
    waiting: VecDeque<(String, PathBuf, Revise)>,
    /// How many have been made, which tells the first that waits from the one before it.
    made: u64,
    edit: Chore<(u64, Version<Trace>)>,
    copy: Chore<Version<Trace>>,
    study: Chore<(Version<Trace>, Version<Game>, bool)>,
}

impl Revising {
    /// Whether the author cancelled the study of the trace as it now is.
    pub fn is_stalled(&self, desk: Desk<'_>) -> bool {
        desk.model.awaits_study() && !self.study.is_running(desk)
    }

    pub fn resume(&mut self) {
        self.study.redo();
    }
}

impl Model {
    /// Makes one undoable edit to the selected trace. `label` completes "Undo ...".
    pub fn revise(
        &mut self,
        label: impl Into<String>,
        revise: impl Fn(&Trace) -> Revision + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let document = self.trace().ok_or_else(|| Error::new("there is no trace to change"))?;
        let path = document.path.clone();
        if document.content.is_long() || !self.annotate.revising.waiting.is_empty() {
            self.annotate.revising.waiting.push_back((label.into(), path, Arc::new(revise)));
        } else {
            let revision = revise(&document.content);
            self.project.edit(label, Edit::Revise { trace: path, revision });
        }
        Ok(())
    }

    pub fn change_goals(
        &mut self,
        label: String,
        changes: Vec<(Change, BTreeSet<ActionId>)>,
    ) -> Result<(), Error> {
        let game = self.project.game().clone();
        let changes = match self.study.as_ref().filter(|study| study.shows_orders()) {
            Some(study) => changes
                .into_iter()
                .map(|(change, ids)| study.orders.stored_change(change, &ids))
                .collect(),
            None => changes,
        };
        self.revise(label, move |trace| annotate::revision(&game, trace, &changes))
    }
}

pub fn advance(app: &mut CommandContext<'_>) {
    let model = &mut *app.model;
    let Model { project, annotate, .. } = model;
    annotate.revising.waiting.retain(|(_, path, _)| project.trace(path).is_some());
    let edited = annotate.revising.waiting.front().and_then(|(_, path, _)| project.trace(path));
    let edited = edited.map(|document| (document.path.clone(), document.content.clone()));
    let shown =
        model.trace().map(|document| document.content.clone()).filter(|trace| trace.is_long());
    let unstudied = shown.as_ref().filter(|_| model.awaits_study());
    let unstudied = unstudied.map(|trace| {
        (Version::of(trace), Version::of(model.game_with_controls()), model.annotate.shows_keys)
    });

    let next = edited.as_ref().map(|(_, trace)| trace.clone()).or(shown);
    let key = next.as_ref().map(Version::of);
    let copy = |_: &Model| {
        let trace = next?;
        Some((format!("Copying {}", trace.name), move |_: &Progress| (Trace::clone(&trace), trace)))
    };
    app.keep_up(
        |model| &mut model.annotate.revising.copy,
        key,
        copy,
        |model, (copy, original)| {
            model.project.keep_spare(original, copy);
        },
    );

    edit(app, edited);

    let study = |model: &Model| {
        let work = model.study_work(model.trace()?);
        Some((format!("Reading {}", model.trace()?.name()), move |_: &Progress| work()))
    };
    app.keep_up(|model| &mut model.annotate.revising.study, unstudied, study, Model::take_study);
}

/// Works out the first edit that waits, once the copy to make it to is there.
fn edit(app: &mut CommandContext<'_>, edited: Option<(PathBuf, Arc<Trace>)>) {
    let Model { project, annotate, .. } = &*app.model;
    let revising = &annotate.revising;
    let ready =
        edited.filter(|(path, _)| project.has_spare(path) || !revising.copy.is_running_in(app));
    let key = ready.as_ref().map(|(_, trace)| (revising.made, Version::of(trace)));
    let work = |model: &Model| {
        let ((label, _, revise), (_, trace)) =
            (model.annotate.revising.waiting.front()?.clone(), ready?);
        Some((format!("About to {label}"), move |_: &Progress| {
            (revise(&trace), Version::of(&trace))
        }))
    };
    app.keep_up(
        |model| &mut model.annotate.revising.edit,
        key,
        work,
        |model, (revision, version)| {
            let Model { project, annotate: super::State { revising, .. }, .. } = model;
            let is_current = |path: &PathBuf| {
                project.trace(path).is_some_and(|it| Version::of(&it.content) == version)
            };
            if let Some((label, trace, _)) =
                revising.waiting.pop_front_if(|(_, path, _)| is_current(path))
            {
                revising.made += 1;
                project.edit(label, Edit::Revise { trace, revision });
            }
        },
    );
    // The author cancelled it, and the others must not wait for it.
    let revising = &app.model.annotate.revising;
    if !revising.waiting.is_empty()
        && !revising.copy.is_running_in(app)
        && !revising.edit.is_running_in(app)
    {
        app.model.annotate.revising.waiting.pop_front();
        app.model.annotate.revising.made += 1;
        app.egui.request_repaint();
    }
}
