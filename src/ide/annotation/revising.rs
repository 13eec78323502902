//! Edits to the selected trace. A short trace is edited at once. For a long one, jobs work out the
//! edit, copy the trace to apply it to, and build the new index.

use std::{
    collections::{BTreeSet, VecDeque},
    path::PathBuf,
    sync::Arc,
};

use crate::{
    game::{Error, Game},
    ide::{
        context::{CommandContext, DerivedJob, Version, ViewContext},
        model::Model,
    },
    project::{
        Edit, PreparedTrim, Progress,
        annotate::{self, AnnotationChange},
    },
    trace::{ActionId, Revision, Trace},
};

type RevisionFn = Arc<dyn Fn(&Trace) -> Revision + Send + Sync>;

#[derive(Default)]
pub struct Revising {
    /// The edits that wait, oldest first, each with its label and its trace's path.
    waiting: VecDeque<(String, PathBuf, RevisionFn)>,
    /// How many edits have been applied. It is part of the job's key, so that each edit gets a job
    /// of its own.
    made: u64,
    edit: DerivedJob<(u64, Version<Trace>)>,
    copy: DerivedJob<Version<Trace>>,
    trace_index: DerivedJob<(Version<Trace>, Version<Game>, bool)>,
}

impl Revising {
    /// Whether the author cancelled the indexing of the trace's current version.
    pub fn is_stalled(&self, cx: ViewContext<'_>) -> bool {
        cx.model.awaits_trace_index() && !self.trace_index.is_running(cx)
    }

    pub fn resume(&mut self) {
        self.trace_index.redo();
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
        if document.content.is_long() || !self.annotation.revising.waiting.is_empty() {
            self.annotation.revising.waiting.push_back((label.into(), path, Arc::new(revise)));
        } else {
            let revision = revise(&document.content);
            self.project.edit(label, Edit::Revise { trace: path, revision });
        }
        Ok(())
    }

    pub fn change_goals(
        &mut self,
        label: String,
        changes: Vec<(AnnotationChange, BTreeSet<ActionId>)>,
    ) -> Result<(), Error> {
        let game = self.project.game().clone();
        let changes = match self.trace_index.as_ref().filter(|index| index.shows_orders()) {
            Some(trace_index) => changes
                .into_iter()
                .map(|(change, ids)| trace_index.orders.stored_change(change, &ids))
                .collect(),
            None => changes,
        };
        self.revise(label, move |trace| annotate::revision(&game, trace, &changes))
    }
}

pub fn advance(cx: &mut CommandContext<'_>) {
    let model = &mut *cx.model;
    let Model { project, annotation, .. } = model;
    annotation.revising.waiting.retain(|(_, path, _)| project.trace(path).is_some());
    let edited = annotation.revising.waiting.front().and_then(|(_, path, _)| project.trace(path));
    let edited = edited.map(|document| (document.path.clone(), document.content.clone()));
    let shown =
        model.trace().map(|document| document.content.clone()).filter(|trace| trace.is_long());
    let unindexed = shown.as_ref().filter(|_| model.awaits_trace_index());
    let unindexed = unindexed.map(|trace| {
        (Version::of(trace), Version::of(model.game_with_controls()), model.annotation.shows_keys)
    });

    let next = edited.as_ref().map(|(_, trace)| trace.clone()).or(shown);
    let key = next.as_ref().map(Version::of);
    let copy = |_: &Model| {
        let trace = next?;
        Some((format!("Copying {}", trace.name), move |_: &Progress| (Trace::clone(&trace), trace)))
    };
    cx.keep_derived(
        |model| &mut model.annotation.revising.copy,
        key,
        copy,
        |model, (copy, original)| {
            model.project.keep_spare(original, copy);
        },
    );

    edit(cx, edited);

    let trace_index = |model: &Model| {
        let work = model.trace_index_work(model.trace()?);
        Some((format!("Reading {}", model.trace()?.name()), move |_: &Progress| work()))
    };
    cx.keep_derived(
        |model| &mut model.annotation.revising.trace_index,
        unindexed,
        trace_index,
        Model::set_trace_index,
    );
}

/// Works out the first edit that waits, once the copy to make it to is there.
fn edit(cx: &mut CommandContext<'_>, edited: Option<(PathBuf, Arc<Trace>)>) {
    let Model { project, annotation, .. } = &*cx.model;
    let revising = &annotation.revising;
    let ready =
        edited.filter(|(path, _)| project.has_spare(path) || !revising.copy.is_running_in(cx));
    let key = ready.as_ref().map(|(_, trace)| (revising.made, Version::of(trace)));
    let work = |model: &Model| {
        let ((label, _, revise), (_, trace)) =
            (model.annotation.revising.waiting.front()?.clone(), ready?);
        Some((format!("About to {label}"), move |_: &Progress| {
            let revision = revise(&trace);
            (PreparedTrim::new(&trace, &revision), revision, Version::of(&trace))
        }))
    };
    cx.keep_derived(
        |model| &mut model.annotation.revising.edit,
        key,
        work,
        |model, (prepared, revision, version)| {
            let Model { project, annotation: super::State { revising, .. }, .. } = model;
            let is_current = |path: &PathBuf| {
                project.trace(path).is_some_and(|it| Version::of(&it.content) == version)
            };
            if let Some((label, trace, _)) =
                revising.waiting.pop_front_if(|(_, path, _)| is_current(path))
            {
                revising.made += 1;
                project.keep_prepared(prepared);
                project.edit(label, Edit::Revise { trace, revision });
            }
        },
    );
    // If no job is running, the author cancelled this edit. It is dropped, so that the others can
    // go on.
    let revising = &cx.model.annotation.revising;
    if !revising.waiting.is_empty()
        && !revising.copy.is_running_in(cx)
        && !revising.edit.is_running_in(cx)
    {
        cx.model.annotation.revising.waiting.pop_front();
        cx.model.annotation.revising.made += 1;
        cx.egui.request_repaint();
    }
}
