//! Changes a learned library so that it does what the author showed on taking over.
//!
//! A correction is too short to be a case of its own, and pooled with the demonstrations it would
//! be outvoted. So `replay` runs the planner beside it, to find the rows at which the two disagree.
//! For the first such `dispute`, `repairs`, `additions` and `redescribe` propose changes to the
//! behaviors, each limited by `scope` to similar situations. Every change is tested by replaying
//! again. The one with the least cost, counting the disputes that it leaves, is kept.

mod additions;
mod candidate_tests;
mod change;
mod dispute;
mod redescribe;
mod repairs;
mod replay;
mod run;
mod scope;
mod thresholds;

use std::collections::BTreeSet;

pub(super) use self::run::first_entry;
use self::{
    change::StepChange,
    dispute::Dispute,
    replay::{ReplayRow, RowLabel},
    run::ReplayRun,
};
use super::{Settings, corpus::Corpus, demo::Demo, generalise, sample_evenly};
use crate::{
    game::{
        Call, Error, Game, Name,
        workers::{DynWorkers, Workers},
    },
    library::{Behavior, Case, CaseStep, CaseTask, Id, Library, Moment, Snapshot},
    trace::Trace,
};

/// Bounds the changes that one correction makes.
const MAX_CHANGES: usize = 16;
/// How many demonstrations are replayed as examples of usual behavior.
const MAX_DEMONSTRATIONS: usize = 6;
/// What it costs, in bits, to leave a dispute in the correction at hand, and in an older one.
const OWN_DISPUTE: f64 = 30.0;
const OLDER_DISPUTE: f64 = 3.5;

/// The library while it is being corrected, with its replay beside each correction.
struct Corrector<'a> {
    corpus: &'a Corpus<'a>,
    /// The newest first.
    runs: Vec<ReplayRun>,
    library: Library,
    rows: Vec<Vec<ReplayRow>>,
    /// The rows of the demonstrations, replayed with the uncorrected library.
    usual: Vec<ReplayRow>,
}

/// Refuses a correction whose header does not fit its entries or its game.
pub(super) fn check(game: &Game, trace: &Trace) -> Result<(), Error> {
    let Some(correction) = &trace.header.correction else { return Ok(()) };
    let in_header = |error: Error| error.at("\"correction\"").at("line 1").in_file(&trace.name);
    correction
        .goal
        .iter()
        .try_for_each(|goal| game.conform_goal(goal).map(drop))
        .map_err(in_header)?;
    let is_absent =
        |actor: &&Name| trace.entries.iter().all(|entry| entry.tick.state.entity(actor).is_none());
    match correction.actors.iter().find(is_absent).filter(|_| !trace.entries.is_empty()) {
        Some(actor) => Err(in_header(Error::new(format!(
            "{actor} was taken over, and no state has that entity"
        )))),
        None => Ok(()),
    }
}

/// Applies the corrections to `library`, which was learned from `demonstrations`.
pub(super) fn apply(
    library: &mut Library,
    demonstrations: &[&Trace],
    corrections: &[&Trace],
    cases_off: &BTreeSet<Id>,
    workers: &DynWorkers<'_>,
) {
    let (game, Some(top)) = (library.game.clone(), library.top.clone()) else { return };
    // `states` lists every trace that the library was learned from, even one that changes nothing.
    library.states.extend(corrections.iter().map(|trace| (trace.name.clone(), Vec::new())));
    let mut corrections: Vec<&Trace> =
        corrections.iter().copied().filter(|it| !it.entries.is_empty()).collect();
    corrections
        .sort_by_key(|trace| trace.header.correction.as_ref().map(|correction| correction.order));
    corrections.reverse();
    for trace in &corrections {
        store(library, &Demo::new(&game, trace), &top);
    }
    corrections.retain(|trace| !cases_off.contains(&case_id(&trace.name)));
    learn_new_goals(library, &corrections, workers);
    let with_enough_stock: Vec<Trace> =
        corrections.iter().map(|trace| run::with_enough_stock(&game, trace)).collect();
    let traces =
        with_enough_stock.iter().chain(sample_evenly(demonstrations, MAX_DEMONSTRATIONS).copied());
    let mut corpus = Corpus::new(&game, &top, traces, false);
    corpus.metric = library.nearest;

    let mut bare = Library { cases: Vec::new(), states: Default::default(), ..library.clone() };
    // If the top goal was never demonstrated, new rules still need a behavior to go into.
    let spare = Behavior {
        id: Id::of("corrections"),
        goal: top.name.clone(),
        team: true,
        ..Behavior::default()
    };
    if bare.behaviors_for(&top.name).next().is_none() {
        bare.behaviors.insert(0, spare.clone());
    }
    let runs: Vec<ReplayRun> = (0..corrections.len())
        .flat_map(|demo| ReplayRun::of_correction(&corpus, demo, &bare))
        .collect();
    let usual = (corrections.len()..corpus.demos.len())
        .flat_map(|it| ReplayRun::of(&corpus, it).replay(&corpus, &bare));
    let rows = runs.iter().map(|run| run.replay(&corpus, &bare)).collect();
    let mut corrector =
        Corrector { corpus: &corpus, runs, usual: usual.collect(), library: bare, rows };
    let initial_disputes: Vec<Vec<(usize, Name)>> =
        corrector.rows.iter().map(|rows| disputed(rows).map(ReplayRow::key).collect()).collect();
    for (run, initial_disputes) in initial_disputes.iter().enumerate() {
        corrector.resolve_disputes(run, initial_disputes, workers);
    }
    library.behaviors = corrector.library.behaviors;
    library.behaviors.retain(|behavior| behavior.id != spare.id || !behavior.steps.is_empty());
}

impl Corrector<'_> {
    /// Settles a run's disputes in order of time. `initial_disputes` are those that it had before
    /// any correction was applied.
    fn resolve_disputes(
        &mut self,
        run: usize,
        initial_disputes: &[(usize, Name)],
        workers: &DynWorkers<'_>,
    ) {
        let is_new = |row: &&ReplayRow| !initial_disputes.contains(&row.key());
        // A dispute that a newer correction caused is left alone, since the newer one takes
        // precedence.
        let mut given_up: Vec<(usize, Name)> =
            disputed(&self.rows[run]).filter(is_new).map(ReplayRow::key).collect();
        for _ in 0..MAX_CHANGES {
            let anchor = disputed(&self.rows[run]).find(|row| !given_up.contains(&row.key()));
            let Some(anchor) = anchor.filter(|_| !workers.is_cancelled()).cloned() else { break };
            match self.best_repair(run, &anchor) {
                Some((library, rows)) => (self.library, self.rows) = (library, rows),
                None => {
                    self.note_left_out(run, &anchor);
                    given_up.push(anchor.key());
                }
            }
        }
    }

    fn best_repair(
        &self,
        run: usize,
        anchor: &ReplayRow,
    ) -> Option<(Library, Vec<Vec<ReplayRow>>)> {
        let mut changes: Vec<StepChange> =
            Dispute::all(self, run, anchor).iter().flat_map(Dispute::changes).collect();
        changes.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        let mut best: Option<(f64, Library, Vec<Vec<ReplayRow>>)> = None;
        for change in changes {
            let most = best.as_ref().map_or(f64::INFINITY, |(least, ..)| least - change.bits);
            if most <= 0.0 {
                break;
            }
            let mut library = self.library.clone();
            change.apply(&mut library);
            let Some((left, rows)) = self.trial(&library, run, anchor, most) else { continue };
            if left < most {
                best = Some((left + change.bits, library, rows));
            }
        }
        best.map(|(_, library, rows)| (library, rows))
    }

    /// The cost in bits of the disputes that a changed library leaves, with its rows. `None` if it
    /// does not settle the anchor, breaks a newer correction, or is sure to cost more than `most`.
    fn trial(
        &self,
        library: &Library,
        run: usize,
        anchor: &ReplayRow,
        most: f64,
    ) -> Option<(f64, Vec<Vec<ReplayRow>>)> {
        let own = self.runs[run].replay(self.corpus, library);
        let now =
            disputed(&own).find(|row| row.actor() == anchor.actor() && row.entry >= anchor.entry);
        // Where the author waited, blocking one step may only let the next one start. That still
        // counts as progress.
        let moved_on = |row: &ReplayRow| {
            row.entry > anchor.entry || (anchor.act.is_none() && row.steps().ne(anchor.steps()))
        };
        let is_known =
            |row: &ReplayRow| disputed(&self.rows[run]).any(|known| known.key() == row.key());
        let spoils = disputed(&own).any(|row| row.entry < anchor.entry && !is_known(row));
        let is_worse = disputed(&own).count() as f64 * OWN_DISPUTE >= most;
        if !now.is_none_or(moved_on) || spoils || is_worse || !library.problems().is_empty() {
            return None;
        }
        let (mut left, mut all, mut own) = (0.0, Vec::new(), Some(own));
        for (index, other) in self.runs.iter().enumerate() {
            let rows =
                own.take_if(|_| index == run).unwrap_or_else(|| other.replay(self.corpus, library));
            let disputes = disputed(&rows).count();
            if index < run && disputes > disputed(&self.rows[index]).count() {
                return None;
            }
            left += disputes as f64
                * if other.demo == self.runs[run].demo { OWN_DISPUTE } else { OLDER_DISPUTE };
            all.push(rows);
        }
        Some((left, all))
    }

    /// Records for the script that something was shown and not learned, unless a newer correction
    /// may be the reason.
    fn note_left_out(&mut self, run: usize, anchor: &ReplayRow) {
        let name =
            anchor.shown(self.corpus).map_or_else(|| Name::new("Wait"), |call| call.name.clone());
        let top = anchor.intent.goals.first().filter(|_| run == 0).map(|frame| frame.behavior);
        if let Some(behavior) =
            self.library.behaviors.iter_mut().find(|behavior| Some(behavior.id) == top)
        {
            match behavior.left_out.iter_mut().find(|(known, _)| *known == name) {
                Some((_, times)) => *times += 1,
                None => behavior.left_out.push((name, 1)),
            }
        }
    }
}

/// The row that opens each dispute.
fn disputed(rows: &[ReplayRow]) -> impl Iterator<Item = &ReplayRow> {
    rows.iter().filter(|row| matches!(row.label, RowLabel::Disputed { opens: true }))
}

pub(super) fn case_id(trace: &str) -> Id {
    Id::of(format_args!("correction {trace}"))
}

/// Learns, in the ordinary way, the goals that the author declared while in control and that have
/// no behavior yet.
fn learn_new_goals(library: &mut Library, corrections: &[&Trace], workers: &DynWorkers<'_>) {
    let is_new = |goal: &Name| {
        library.behaviors_for(goal).next().is_none()
            && library.top.as_ref().is_some_and(|top| top.name != *goal)
    };
    let own_part = |trace: &&Trace| {
        let entries = trace.entries[run::first_entry(trace)..].to_vec();
        let mut own = Trace { entries, ..Trace::new(&trace.name, &trace.header.game) };
        for shown in own.actions_mut() {
            shown.annotations.retain(|it| is_new(&it.goal.name));
        }
        let declares = own.actions().any(|(_, shown)| shown.goals().next().is_some());
        declares.then_some(own)
    };
    let parts: Vec<Trace> = corrections.iter().filter_map(own_part).collect();
    let Ok(taught) = super::learn_in_stages(
        &library.game,
        &parts.iter().collect::<Vec<_>>(),
        &Settings::default(),
        workers,
        &|_, _| {},
    ) else {
        return;
    };
    let mut behaviors: Vec<Behavior> =
        taught.behaviors.into_iter().filter(|it| is_new(&it.goal)).collect();
    for behavior in &mut behaviors {
        // The correction is stored as one case, whose entries count from the start of its lead-up.
        behavior.cases.clear();
        for source in behavior.steps.iter_mut().flat_map(|step| &mut step.sources) {
            source.entry += corrections
                .iter()
                .find(|it| source.trace == *it.name)
                .map_or(0, |it| run::first_entry(it));
        }
    }
    library.behaviors.extend(behaviors);
    if let Some(top) = &library.top {
        library.behaviors =
            generalise::callers_first(std::mem::take(&mut library.behaviors), &top.name);
    }
}

/// Keeps a correction as one case, so that its moments can be shown and it can be switched off.
fn store(library: &mut Library, demo: &Demo<'_>, top: &Call) {
    let (id, first) = (case_id(&demo.name), run::first_entry(demo.trace).min(demo.len() - 1));
    let acts: Vec<usize> =
        (0..demo.acts.len()).filter(|act| demo.acts[*act].start >= first).collect();
    let step = |act: &usize| {
        let (shown, moment) = (demo.acts[*act].shown, demo.moment(*act));
        let id = Id::of(format_args!("{id} {}", shown.id.0));
        CaseStep { id, deed: CaseTask::Action(shown.action.clone()), moment, after: Vec::new() }
    };
    let entries: BTreeSet<usize> =
        acts.iter().map(|act| demo.acts[*act].start).chain([first]).collect();
    let snapshots =
        entries.into_iter().map(|entry| Snapshot { entry, state: demo.state(entry).clone() });
    library.states.insert(demo.name.to_string(), snapshots.collect());
    library.cases.push(Case {
        id,
        goal: top.clone(),
        start: acts.first().map_or_else(|| idle_moment(demo, first), |act| demo.moment(*act)),
        end: demo.time(demo.len()),
        met: false,
        steps: acts.iter().map(step).collect(),
        waits: Vec::new(),
    });
}

/// A moment at which no action started.
fn idle_moment(demo: &Demo<'_>, entry: usize) -> Moment {
    Moment { trace: demo.name.clone(), entry, time: demo.time(entry), action: u32::MAX }
}
