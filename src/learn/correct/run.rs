//! The settings for replaying one trace: which actors the planner gets, where the author is in
//! control, and how strictly the two are compared.

use std::collections::BTreeSet;

use super::replay::{ReplayRow, RowLabel};
use crate::{
    game::{Call, Game, Name},
    learn::{corpus::Corpus, distinct, evaluate, median},
    library::Library,
    trace::{ActionEnding, Trace},
};

/// People react late, so this many entries before an order are not evidence against it.
pub(super) const LAG: usize = 3;
/// How many random seeds are tried, to cover each top behavior that the planner may have chosen.
const SEEDS: u64 = 6;

/// One run of the planner beside one trace.
#[derive(Clone)]
pub(super) struct ReplayRun {
    pub demo: usize,
    pub goal: Call,
    pub actors: Vec<Name>,
    pub seed: u64,
    /// The trace starts later in its game than the demonstrations do.
    pub joins_late: bool,
    /// The first entry at which the author is in control. For a demonstration it is `usize::MAX`.
    pub from: usize,
    /// The actors that the author controls from then on.
    pub controlled: Vec<Name>,
    /// An actor that is left alone for this long is meant to wait.
    pub patience: f64,
    /// A choice that the library's description fits equally well counts as a dispute too.
    pub is_strict: bool,
}

/// The entry at which the author took over, or 0 if the trace does not say.
pub(in crate::learn) fn first_entry(trace: &Trace) -> usize {
    let from = trace.header.correction.as_ref().and_then(|correction| correction.from);
    from.map_or(0, |from| trace.entries.partition_point(|entry| entry.tick.time < from))
}

/// The correction with enough stock for each of the author's orders.
pub(super) fn with_enough_stock(game: &Game, trace: &Trace) -> Trace {
    let mut with_enough_stock = trace.clone();
    for entry in &mut with_enough_stock.entries[first_entry(trace)..] {
        entry.tick = evaluate::with_enough_stock(game, entry).into_owned();
    }
    with_enough_stock
}

impl ReplayRun {
    pub fn of(corpus: &Corpus<'_>, demo_index: usize) -> Self {
        let actors = distinct(corpus.demos[demo_index].acts.iter().map(|act| act.actor().clone()));
        let (goal, controlled) = (corpus.top.clone(), Vec::new());
        Self {
            demo: demo_index,
            goal,
            actors,
            seed: 0,
            joins_late: false,
            from: usize::MAX,
            controlled,
            patience: 0.0,
            is_strict: false,
        }
    }

    /// One run for each top behavior that the planner may have been following.
    pub fn of_correction(corpus: &Corpus<'_>, demo_index: usize, library: &Library) -> Vec<Self> {
        let (demo, mut run) = (&corpus.demos[demo_index], Self::of(corpus, demo_index));
        let Some(correction) = &demo.trace.header.correction else { return Vec::new() };
        run.from = first_entry(demo.trace);
        let demonstrations =
            corpus.demos.iter().filter(|other| other.trace.header.correction.is_none());
        run.joins_late = demonstrations
            .map(|other| other.time(0))
            .reduce(f64::min)
            .is_some_and(|it| it < demo.time(0));
        run.goal = correction.goal.clone().unwrap_or(run.goal);
        let ordered = distinct(
            demo.acts.iter().filter(|act| act.start >= run.from).map(|act| act.actor().clone()),
        );
        let context = demo.context(run.from, None);
        let side = context.state.of_kind(None).filter(|entity| {
            corpus.actor_kinds.contains(&entity.kind)
                && corpus.own_side.iter().all(|it| context.eval_on(it, entity).holds())
        });
        let choices =
            [correction.actors.clone(), ordered, side.map(|entity| entity.id.clone()).collect()];
        run.controlled = choices.into_iter().find(|actors| !actors.is_empty()).unwrap_or_default();
        run.actors = distinct(run.actors.iter().chain(&run.controlled).cloned());
        run.patience = (2.0 * usual_duration(corpus)).max((LAG as f64 + 0.5) * demo.tick_length);

        let top_behaviors = library.behaviors_for(&run.goal.name).count();
        let mut drawn = BTreeSet::new();
        let calibrated = |seed| {
            let run = Self { seed, ..run.clone() };
            let rows = run.replay(corpus, library);
            let top = rows.iter().find_map(|row| Some(row.intent.goals.first()?.behavior));
            drawn.insert(top).then(|| run.calibrated(&rows))
        };
        (0..if top_behaviors > 1 { SEEDS } else { 1 }).filter_map(calibrated).collect()
    }

    /// The author took over for a reason. If nothing is disputed, this tightens the comparison
    /// until a near choice or a short wait is.
    fn calibrated(self, rows: &[ReplayRow]) -> Self {
        if rows.iter().any(|row| matches!(row.label, RowLabel::Disputed { .. })) {
            return self;
        }
        let waits = rows.iter().filter_map(|row| {
            if let RowLabel::Hesitant(time) = row.label { Some(time) } else { None }
        });
        match waits.reduce(f64::max) {
            _ if rows.iter().any(|row| row.label == RowLabel::Near) => {
                Self { is_strict: true, ..self }
            }
            Some(longest) => Self { patience: longest / 2.0, ..self },
            None => self,
        }
    }
}

fn usual_duration(corpus: &Corpus<'_>) -> f64 {
    let durations = corpus.demos.iter().flat_map(|demo| {
        let finished = demo.acts.iter().filter(|act| act.ending == ActionEnding::Finished);
        finished.map(|act| demo.time(act.end) - demo.time(act.start))
    });
    median(durations.collect())
}
