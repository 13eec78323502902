//! Applies the author's filter to the selected trace, in a job. The table and the timeline show the result.

use std::sync::Arc;

use crate::{
    ide::{
        context::{Chore, CommandContext, Version},
        model::Model,
    },
    index::{Filter, Found},
    project::Progress,
    trace::Trace,
};

#[derive(Default)]
pub struct Search {
    pub filter: Filter,
    pub found: Option<Found>,
    chore: Chore<(Version<Trace>, Filter)>,
}

pub fn advance(app: &mut CommandContext<'_>) {
    let Model { study, annotate: super::State { search, .. }, .. } = &mut *app.model;
    let studied = study.as_ref().filter(|_| search.filter != Filter::default());
    let key = studied.map(|study| (Version::of(&study.trace), search.filter.clone()));
    search.found.take_if(|_| key.is_none());
    let work = |model: &Model| {
        let (study, filter) = (model.study.as_ref()?, model.annotate.search.filter.clone());
        let (game, trace, roster) =
            (Arc::clone(&study.game), study.trace.clone(), study.roster.clone());
        Some(("Searching".into(), move |_: &Progress| filter.find(&game, &trace, &roster)))
    };
    app.keep_up(
        |model| &mut model.annotate.search.chore,
        key,
        work,
        |model, found| {
            model.annotate.search.found = Some(found);
        },
    );
}
