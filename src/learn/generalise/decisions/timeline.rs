//! Cuts each actor's part in a case into segments in which its status did not change, and samples
//! the segments in which it was given no order.

use std::{collections::HashMap, ops::Range};

use crate::{
    game::Name,
    learn::{demo::Demo, generalise::TrainingSet, hash_grouped, sample_evenly},
    trace::ActionEnding,
};

/// How many entries are sampled from a segment.
const SAMPLES: usize = 6;
/// The weight of a delay that is within the reaction time. One decision weighs 1.
pub(super) const HESITATION: f64 = 0.2;
/// What each doubling of a person's wait adds to its weight, in decisions.
const LATENESS: f64 = 0.5;
/// The greatest weight of one wait.
const LONGEST_WAIT: f64 = 2.0;

/// What an actor was doing at an entry, as indices of occurrences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ActorStatus {
    /// What it was doing when the entry began.
    pub running: Option<usize>,
    /// What it was given there.
    pub taken: Option<usize>,
}

/// Consecutive entries over which one actor's status was the same.
pub(super) struct Segment<'a> {
    pub case: usize,
    pub actor: Option<&'a Name>,
    pub status: ActorStatus,
    pub entries: Range<usize>,
    /// The occurrence that the actor was given right after it.
    pub next: Option<usize>,
}

/// A sampled entry at which an actor was given no order.
pub(in crate::learn) struct Sample {
    pub entry: usize,
    /// One ordinary decision weighs 1.
    pub weight: f64,
    /// It is so soon before an order that the demonstrator may have been about to give that.
    pub is_hesitation: bool,
}

/// Samples a wait. Its total weight grows with the logarithm of its length. If the demonstrator was
/// `about_to_act` at its end, the reaction time counts as hesitation instead.
pub(in crate::learn) fn samples(
    demo: &Demo<'_>,
    entries: Range<usize>,
    reaction_window: f64,
    about_to_act: bool,
) -> Vec<Sample> {
    let (from, until) = (demo.time(entries.start), demo.time(entries.end));
    let firm_until = if about_to_act { until - reaction_window } else { until };
    let entries: Vec<usize> = entries.collect();
    let (firm, late) =
        entries.split_at(entries.partition_point(|entry| demo.time(*entry) < firm_until));
    let mut chosen: Vec<usize> =
        sample_evenly(firm, SAMPLES - 1).chain(firm.last()).copied().collect();
    chosen.dedup();
    // A person is sometimes much later than usual, so a wait is weaker evidence than a program's.
    let doubling = if demo.reaction > 0.0 { LATENESS } else { 1.0 };
    let weight = (doubling * (1.0 + (firm_until - from) / reaction_window).log2())
        .min(LONGEST_WAIT)
        / chosen.len() as f64;
    let firm = chosen.into_iter().map(|entry| Sample { entry, weight, is_hesitation: false });
    let late = crate::learn::distinct(late.get(late.len() / 2).into_iter().chain(late.last()));
    let weight = doubling * HESITATION / late.len() as f64;
    let late = late.into_iter().map(|entry| Sample { entry: *entry, weight, is_hesitation: true });
    firm.chain(late).collect()
}

/// The segments of every actor of a kind, actor by actor. With no kind, those of the team for
/// `team_occurrences`.
pub(super) fn segments<'a>(
    training: &'a TrainingSet<'_>,
    kind: Option<&Name>,
    team_occurrences: &[usize],
) -> Vec<Segment<'a>> {
    let (mut segments, mut first) = (Vec::new(), 0);
    for occurrences in training.occurrences.chunk_by(|a, b| a.case == b.case) {
        let (case, numbered) = (occurrences[0].case, || (first..).zip(occurrences));
        let occurrence_of: HashMap<usize, usize> = numbered()
            .flat_map(|(index, occurrence)| occurrence.acts.iter().map(move |act| (*act, index)))
            .collect();
        for (actor, mut own) in
            hash_grouped(numbered().map(|(index, occurrence)| (occurrence.actor.as_ref(), index)))
        {
            if own
                .iter()
                .all(|occurrence: &usize| training.occurrences[*occurrence].kind.as_ref() != kind)
            {
                continue;
            }
            own.retain(|occurrence| {
                actor.is_some() || team_occurrences.binary_search(occurrence).is_ok()
            });
            let timeline = timeline(training, case, actor, &own, &occurrence_of);
            let runs: Vec<_> = timeline.chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0).collect();
            for (index, run) in runs.iter().enumerate() {
                let entries = run[0].0..run[run.len() - 1].0 + 1;
                let next = runs
                    .get(index + 1)
                    .filter(|next| next[0].0 == entries.end)
                    .and_then(|next| next[0].1.taken);
                segments.push(Segment { case, actor, status: run[0].1, entries, next });
            }
        }
        first += occurrences.len();
    }
    segments
}

/// An actor's status at each entry of a case, except where it was absent or working for another
/// goal.
fn timeline(
    training: &TrainingSet<'_>,
    case: usize,
    actor: Option<&Name>,
    own: &[usize],
    occurrence_of: &HashMap<usize, usize>,
) -> Vec<(usize, ActorStatus)> {
    let case = training.cases[case];
    let (demo, span) = (&training.corpus.demos[case.demo], training.span(case));
    let (mut timeline, mut coming, mut open) =
        (Vec::new(), own.iter().copied().peekable(), Vec::<usize>::new());
    let mut last_act: Option<usize> = None;
    let lifetime = actor.map_or(span.clone(), |actor| demo.lifetime(actor));
    for entry in
        span.start.max(lifetime.start).max(demo.first_order_entry())..span.end.min(lifetime.end)
    {
        open.retain(|occurrence| training.occurrences[*occurrence].entries.end > entry);
        let act = actor.and_then(|actor| demo.act_at(entry, actor));
        let begun = std::iter::from_fn(|| {
            coming.next_if(|occurrence| training.occurrences[*occurrence].entries.start <= entry)
        })
        .last();
        let was_replaced = |act: &usize| {
            matches!(demo.acts[*act].ending, ActionEnding::Replaced(_))
                && demo.acts[*act].end == entry
        };
        let status = match (begun, act) {
            (Some(occurrence), _) => {
                let replaced =
                    last_act.filter(was_replaced).and_then(|act| occurrence_of.get(&act).copied());
                match replaced.or(open.last().copied()) {
                    // An order that is given again while it runs is no new decision.
                    Some(same)
                        if training.occurrences[same].call
                            == training.occurrences[occurrence].call =>
                    {
                        Some(ActorStatus { running: Some(occurrence), taken: None })
                    }
                    running => Some(ActorStatus { running, taken: Some(occurrence) }),
                }
            }
            // Nothing is decided at the moment when the recording stops.
            _ if entry + 1 == demo.len() => None,
            (None, Some(act)) => occurrence_of
                .get(&act)
                .map(|occurrence| ActorStatus { running: Some(*occurrence), taken: None }),
            _ if actor.is_some_and(|actor| demo.state(entry).entity(actor).is_none()) => None,
            (None, None) => Some(ActorStatus { running: open.last().copied(), taken: None }),
        };
        timeline.extend(status.map(|status| (entry, status)));
        open.extend(begun);
        last_act = act;
    }
    timeline
}
