//! Applies the author's filter to the selected trace, in a job. The table and the timeline show the
//! result.

use std::sync::Arc;

use crate::{
    ide::{
        context::{CommandContext, DerivedJob, Version},
        model::Model,
    },
    index::{FilterMatches, TraceFilter},
    project::Progress,
    trace::Trace,
};

#[derive(Default)]
pub struct Search {
    pub filter: TraceFilter,
    pub found: Option<FilterMatches>,
    derived_job: DerivedJob<(Version<Trace>, TraceFilter)>,
}

pub fn advance(cx: &mut CommandContext<'_>) {
    let Model { trace_index, annotation: super::State { search, .. }, .. } = &mut *cx.model;
    let indexed = trace_index.as_ref().filter(|_| search.filter != TraceFilter::default());
    let key = indexed.map(|index| (Version::of(&index.trace), search.filter.clone()));
    search.found.take_if(|_| key.is_none());
    let work = |model: &Model| {
        let (trace_index, filter) =
            (model.trace_index.as_ref()?, model.annotation.search.filter.clone());
        let (game, trace, labels) =
            (Arc::clone(&trace_index.game), trace_index.trace.clone(), trace_index.labels.clone());
        Some(("Searching".into(), move |_: &Progress| filter.find(&game, &trace, &labels)))
    };
    cx.keep_derived(
        |model| &mut model.annotation.search.derived_job,
        key,
        work,
        |model, found| {
            model.annotation.search.found = Some(found);
        },
    );
}
