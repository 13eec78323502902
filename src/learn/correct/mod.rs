//! Mends a learned library so that it does what the author showed on taking over.
//!
//! A correction is too short to be a case of its own, and pooled with the demonstrations it would be outvoted. So the
//! planner is run beside it, in `replay`, to find the moments in dispute. For the first of those, `repairs`,
//! `additions` and `redescribe` propose changes to the behaviors, each confined by `likeness` to situations like the ones shown.
//! Every change is tried by replaying again, and the one that leaves the least in dispute, and is shortest, is kept.

mod additions;
mod brief;
mod change;
mod clues;
mod likeness;
mod redescribe;
mod repairs;
mod replay;
mod take;
mod thresholds;

use std::collections::BTreeSet;

pub(super) use self::take::first_entry;
use self::{
    brief::Brief,
    change::Change,
    replay::{Row, Verdict},
    take::Take,
};
use super::{Settings, corpus::Corpus, demo::Demo, generalise, spread};
use crate::{
    game::{
        Call, Error, Game, Name,
        workers::{Shared, Workers},
    },
    library::{Behavior, Case, CaseStep, Deed, Id, Library, Moment, Snapshot},
    trace::Trace,
};

/// Bounds the changes that one correction makes.
const MOST_CHANGES: usize = 16;
/// How many of the demonstrations stand for the usual run of things.
const MOST_DEMONSTRATIONS: usize = 6;
/// What it costs, in bits, to leave a dispute in the correction at hand, and in an older one.
const OWN_DISPUTE: f64 = 30.0;
const OLDER_DISPUTE: f64 = 3.5;

/// The library as it stands, and how it fares beside each take.
struct Mending<'a> {
    corpus: &'a Corpus<'a>,
    /// The newest first.
    takes: Vec<Take>,
    library: Library,
    rows: Vec<Vec<Row>>,
    /// The demonstrations, beside the library as they taught it.
    usual: Vec<Row>,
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

/// `library` is what `demonstrations` taught.
pub(super) fn apply(
    library: &mut Library,
    demonstrations: &[&Trace],
    corrections: &[&Trace],
    cases_off: &BTreeSet<Id>,
    workers: &Shared<'_>,
) {
    let (game, Some(top)) = (library.game.clone(), library.top.clone()) else { return };
    // Even one that teaches nothing is among the library's teachers.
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
    let funded: Vec<Trace> = corrections.iter().map(|trace| take::funded(&game, trace)).collect();
    let traces = funded.iter().chain(spread(demonstrations, MOST_DEMONSTRATIONS).copied());
    let mut corpus = Corpus::new(&game, &top, traces, false);
    corpus.metric = library.nearest;

    let mut bare = Library { cases: Vec::new(), states: Default::default(), ..library.clone() };
    // With no demonstration of the top goal, rules still need a behavior to stand in.
    let spare = Behavior {
        id: Id::of("corrections"),
        goal: top.name.clone(),
        team: true,
        ..Behavior::default()
    };
    if bare.behaviors_for(&top.name).next().is_none() {
        bare.behaviors.insert(0, spare.clone());
    }
    let takes: Vec<Take> =
        (0..corrections.len()).flat_map(|demo| Take::of_correction(&corpus, demo, &bare)).collect();
    let usual = (corrections.len()..corpus.demos.len())
        .flat_map(|it| Take::of(&corpus, it).replay(&corpus, &bare));
    let rows = takes.iter().map(|take| take.replay(&corpus, &bare)).collect();
    let mut mending =
        Mending { corpus: &corpus, takes, usual: usual.collect(), library: bare, rows };
    let at_first: Vec<Vec<(usize, Name)>> =
        mending.rows.iter().map(|rows| disputed(rows).map(Row::key).collect()).collect();
    for (take, at_first) in at_first.iter().enumerate() {
        mending.mend(take, at_first, workers);
    }
    library.behaviors = mending.library.behaviors;
    library.behaviors.retain(|behavior| behavior.id != spare.id || !behavior.steps.is_empty());
}

impl Mending<'_> {
    /// Settles a take's disputes in the order of time. `at_first` are those that it had before any change.
    fn mend(&mut self, take: usize, at_first: &[(usize, Name)], workers: &Shared<'_>) {
        let is_new = |row: &&Row| !at_first.contains(&row.key());
        // What a newer correction changed, it changed knowing of this one.
        let mut given_up: Vec<(usize, Name)> =
            disputed(&self.rows[take]).filter(is_new).map(Row::key).collect();
        for _ in 0..MOST_CHANGES {
            let seed = disputed(&self.rows[take]).find(|row| !given_up.contains(&row.key()));
            let Some(seed) = seed.filter(|_| !workers.is_cancelled()).cloned() else { break };
            match self.best_repair(take, &seed) {
                Some((library, rows)) => (self.library, self.rows) = (library, rows),
                None => {
                    self.note_left_out(take, &seed);
                    given_up.push(seed.key());
                }
            }
        }
    }

    fn best_repair(&self, take: usize, seed: &Row) -> Option<(Library, Vec<Vec<Row>>)> {
        let mut changes: Vec<Change> =
            Brief::all(self, take, seed).iter().flat_map(Brief::changes).collect();
        changes.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        let mut best: Option<(f64, Library, Vec<Vec<Row>>)> = None;
        for change in changes {
            let most = best.as_ref().map_or(f64::INFINITY, |(least, ..)| least - change.bits);
            if most <= 0.0 {
                break;
            }
            let mut library = self.library.clone();
            change.apply(&mut library);
            let Some((left, rows)) = self.trial(&library, take, seed, most) else { continue };
            if left < most {
                best = Some((left + change.bits, library, rows));
            }
        }
        best.map(|(_, library, rows)| (library, rows))
    }

    /// What a changed library leaves in dispute, in bits, unless it is no help, spoils a newer correction, or is
    /// sure to leave more than `most`.
    fn trial(
        &self,
        library: &Library,
        take: usize,
        seed: &Row,
        most: f64,
    ) -> Option<(f64, Vec<Vec<Row>>)> {
        let own = self.takes[take].replay(self.corpus, library);
        let now = disputed(&own).find(|row| row.actor() == seed.actor() && row.entry >= seed.entry);
        // Where the author waited, holding one step back may only let the next one in.
        let moved_on = |row: &Row| {
            row.entry > seed.entry || (seed.act.is_none() && row.steps().ne(seed.steps()))
        };
        let is_known = |row: &Row| disputed(&self.rows[take]).any(|known| known.key() == row.key());
        let spoils = disputed(&own).any(|row| row.entry < seed.entry && !is_known(row));
        let is_worse = disputed(&own).count() as f64 * OWN_DISPUTE >= most;
        if !now.is_none_or(moved_on) || spoils || is_worse || !library.problems().is_empty() {
            return None;
        }
        let (mut left, mut all, mut own) = (0.0, Vec::new(), Some(own));
        for (place, other) in self.takes.iter().enumerate() {
            let rows = own
                .take_if(|_| place == take)
                .unwrap_or_else(|| other.replay(self.corpus, library));
            let disputes = disputed(&rows).count();
            if place < take && disputes > disputed(&self.rows[place]).count() {
                return None;
            }
            left += disputes as f64
                * if other.demo == self.takes[take].demo { OWN_DISPUTE } else { OLDER_DISPUTE };
            all.push(rows);
        }
        Some((left, all))
    }

    /// Says in the script that something was shown and not learned, unless a newer correction may be the reason.
    fn note_left_out(&mut self, take: usize, seed: &Row) {
        let name =
            seed.shown(self.corpus).map_or_else(|| Name::new("Wait"), |call| call.name.clone());
        let top = seed.intent.frames.first().filter(|_| take == 0).map(|frame| frame.behavior);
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
fn disputed(rows: &[Row]) -> impl Iterator<Item = &Row> {
    rows.iter().filter(|row| matches!(row.verdict, Verdict::Disputed { opens: true }))
}

pub(super) fn case_id(trace: &str) -> Id {
    Id::of(format_args!("correction {trace}"))
}

/// A goal that the author declared while in control, and that nothing else teaches, is learned as any is.
fn learn_new_goals(library: &mut Library, corrections: &[&Trace], workers: &Shared<'_>) {
    let is_new = |goal: &Name| {
        library.behaviors_for(goal).next().is_none()
            && library.top.as_ref().is_some_and(|top| top.name != *goal)
    };
    let own_part = |trace: &&Trace| {
        let entries = trace.entries[take::first_entry(trace)..].to_vec();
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
        // Their cases are within the corrections' own, whose entries are counted from the start of the lead-up.
        behavior.cases.clear();
        for source in behavior.steps.iter_mut().flat_map(|step| &mut step.sources) {
            source.entry += corrections
                .iter()
                .find(|it| source.trace == *it.name)
                .map_or(0, |it| take::first_entry(it));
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
    let (id, first) = (case_id(&demo.name), take::first_entry(demo.trace).min(demo.len() - 1));
    let acts: Vec<usize> =
        (0..demo.acts.len()).filter(|act| demo.acts[*act].start >= first).collect();
    let step = |act: &usize| {
        let (shown, moment) = (demo.acts[*act].shown, demo.moment(*act));
        let id = Id::of(format_args!("{id} {}", shown.id.0));
        CaseStep { id, deed: Deed::Action(shown.action.clone()), moment, after: Vec::new() }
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
