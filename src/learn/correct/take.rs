//! What is to be made of one trace: who plays it, which of it is the author's, and how much of that is meant.

use std::collections::BTreeSet;

use super::replay::{Row, Verdict};
use crate::{
    game::{Call, Game, Name},
    learn::{corpus::Corpus, distinct, median, prove},
    library::Library,
    trace::{Ending, Trace},
};

/// People react late. This many entries before a start say nothing of when it was meant.
pub(super) const LAG: usize = 3;
/// How many seeds are tried, to find each top behavior that a run may have drawn.
const SEEDS: u64 = 6;

/// A trace with one run of the planner beside it.
#[derive(Clone)]
pub(super) struct Take {
    pub demo: usize,
    pub goal: Call,
    pub actors: Vec<Name>,
    pub seed: u64,
    /// The trace starts later in its game than the demonstrations do.
    pub joins_late: bool,
    /// The first entry that is the author's. None of a demonstration is.
    pub from: usize,
    /// The actors whose doings are the author's word from then on.
    pub concerned: Vec<Name>,
    /// An actor that is left alone for this long is meant to wait.
    pub patience: f64,
    /// A choice that the library could as well have made is a correction too.
    pub fussy: bool,
}

pub(in crate::learn) fn first_entry(trace: &Trace) -> usize {
    let from = trace.header.correction.as_ref().and_then(|correction| correction.from);
    from.map_or(0, |from| trace.entries.partition_point(|entry| entry.tick.time < from))
}

/// The correction as if the stock had covered each of the author's orders.
pub(super) fn funded(game: &Game, trace: &Trace) -> Trace {
    let mut funded = trace.clone();
    for entry in &mut funded.entries[first_entry(trace)..] {
        entry.tick = prove::funded(game, entry).into_owned();
    }
    funded
}

impl Take {
    pub fn of(corpus: &Corpus<'_>, place: usize) -> Self {
        let actors = distinct(corpus.demos[place].acts.iter().map(|act| act.actor().clone()));
        let (goal, concerned) = (corpus.top.clone(), Vec::new());
        Self {
            demo: place,
            goal,
            actors,
            seed: 0,
            joins_late: false,
            from: usize::MAX,
            concerned,
            patience: 0.0,
            fussy: false,
        }
    }

    /// One for each top behavior that the run may have had.
    pub fn of_correction(corpus: &Corpus<'_>, place: usize, library: &Library) -> Vec<Self> {
        let (demo, mut take) = (&corpus.demos[place], Self::of(corpus, place));
        let Some(correction) = &demo.trace.header.correction else { return Vec::new() };
        take.from = first_entry(demo.trace);
        let demonstrations =
            corpus.demos.iter().filter(|other| other.trace.header.correction.is_none());
        take.joins_late = demonstrations
            .map(|other| other.time(0))
            .reduce(f64::min)
            .is_some_and(|it| it < demo.time(0));
        take.goal = correction.goal.clone().unwrap_or(take.goal);
        let ordered = distinct(
            demo.acts.iter().filter(|act| act.start >= take.from).map(|act| act.actor().clone()),
        );
        let context = demo.context(take.from, None);
        let side = context.state.of_kind(None).filter(|entity| {
            corpus.actor_kinds.contains(&entity.kind)
                && corpus.own_side.iter().all(|it| context.eval_on(it, entity).holds())
        });
        let choices =
            [correction.actors.clone(), ordered, side.map(|entity| entity.id.clone()).collect()];
        take.concerned = choices.into_iter().find(|actors| !actors.is_empty()).unwrap_or_default();
        take.actors = distinct(take.actors.iter().chain(&take.concerned).cloned());
        take.patience = (2.0 * usual_duration(corpus)).max((LAG as f64 + 0.5) * demo.beat);

        let rivals = library.behaviors_for(&take.goal.name).count();
        let mut drawn = BTreeSet::new();
        let calibrated = |seed| {
            let take = Self { seed, ..take.clone() };
            let rows = take.replay(corpus, library);
            let top = rows.iter().find_map(|row| Some(row.intent.frames.first()?.behavior));
            drawn.insert(top).then(|| take.calibrated(&rows))
        };
        (0..if rivals > 1 { SEEDS } else { 1 }).filter_map(calibrated).collect()
    }

    /// The author took over for a reason. If nothing plain is in dispute, then a short wait or a fine choice was it.
    fn calibrated(self, rows: &[Row]) -> Self {
        if rows.iter().any(|row| matches!(row.verdict, Verdict::Disputed { .. })) {
            return self;
        }
        let waits = rows.iter().filter_map(|row| {
            if let Verdict::Hesitant(time) = row.verdict { Some(time) } else { None }
        });
        match waits.reduce(f64::max) {
            _ if rows.iter().any(|row| row.verdict == Verdict::Near) => {
                Self { fussy: true, ..self }
            }
            Some(longest) => Self { patience: longest / 2.0, ..self },
            None => self,
        }
    }
}

fn usual_duration(corpus: &Corpus<'_>) -> f64 {
    let durations = corpus.demos.iter().flat_map(|demo| {
        let finished = demo.acts.iter().filter(|act| act.ending == Ending::Finished);
        finished.map(|act| demo.time(act.end) - demo.time(act.start))
    });
    median(durations.collect())
}
