//! What each actor was doing through a case, as stretches in which that did not change, and the moments that stand for
//! a stretch in which it was given nothing new.

use std::{collections::HashMap, ops::Range};

use crate::{
    game::Name,
    learn::{demo::Demo, generalise::Lesson, hash_grouped, spread},
    trace::Ending,
};

/// How many moments stand for a stretch.
const SAMPLES: usize = 6;
/// What a moment weighs that may be no more than the time to react, against one decision.
pub(super) const HESITATION: f64 = 0.2;
/// What each doubling of a person's wait adds to its weight, in decisions.
const LATENESS: f64 = 0.5;
/// The most decisions that one stretch of waiting stands for.
const LONGEST_WAIT: f64 = 2.0;

/// What an actor was doing at an entry, by the places of the pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Doings {
    /// What it was at as the entry began.
    pub running: Option<usize>,
    /// What it was given there.
    pub taken: Option<usize>,
}

pub(super) struct Stretch<'a> {
    pub case: usize,
    pub actor: Option<&'a Name>,
    pub doings: Doings,
    pub entries: Range<usize>,
    /// The piece that the actor was given when it was over.
    pub next: Option<usize>,
}

/// A moment at which an actor was given nothing new.
pub(in crate::learn) struct Sample {
    pub entry: usize,
    /// In decisions.
    pub weight: f64,
    /// It is so soon before an order that the demonstrator may have been about to give that.
    pub is_hesitation: bool,
}

/// The moments that stand for these entries. A wait counts for more the longer it is, but ever less so. If the
/// demonstrator was `about_to_act` at their end, the time to react is no wait.
pub(in crate::learn) fn samples(
    demo: &Demo<'_>,
    entries: Range<usize>,
    allowance: f64,
    about_to_act: bool,
) -> Vec<Sample> {
    let (from, until) = (demo.time(entries.start), demo.time(entries.end));
    let firm_until = if about_to_act { until - allowance } else { until };
    let entries: Vec<usize> = entries.collect();
    let (firm, late) =
        entries.split_at(entries.partition_point(|entry| demo.time(*entry) < firm_until));
    let mut chosen: Vec<usize> = spread(firm, SAMPLES - 1).chain(firm.last()).copied().collect();
    chosen.dedup();
    // A person is now and then much later than usual, so a wait must be longer to say as much.
    let doubling = if demo.reaction > 0.0 { LATENESS } else { 1.0 };
    let weight = (doubling * (1.0 + (firm_until - from) / allowance).log2()).min(LONGEST_WAIT)
        / chosen.len() as f64;
    let firm = chosen.into_iter().map(|entry| Sample { entry, weight, is_hesitation: false });
    let late = crate::learn::distinct(late.get(late.len() / 2).into_iter().chain(late.last()));
    let weight = doubling * HESITATION / late.len() as f64;
    let late = late.into_iter().map(|entry| Sample { entry: *entry, weight, is_hesitation: true });
    firm.chain(late).collect()
}

/// Those of every actor of a kind, actor by actor. With no kind, those of the team as it takes up these pieces.
pub(super) fn stretches<'a>(
    lesson: &'a Lesson<'_>,
    kind: Option<&Name>,
    team_pieces: &[usize],
) -> Vec<Stretch<'a>> {
    let (mut stretches, mut first) = (Vec::new(), 0);
    for pieces in lesson.pieces.chunk_by(|a, b| a.case == b.case) {
        let (case, numbered) = (pieces[0].case, || (first..).zip(pieces));
        let piece_of: HashMap<usize, usize> = numbered()
            .flat_map(|(place, piece)| piece.acts.iter().map(move |act| (*act, place)))
            .collect();
        for (actor, mut own) in
            hash_grouped(numbered().map(|(place, piece)| (piece.actor.as_ref(), place)))
        {
            if own.iter().all(|piece: &usize| lesson.pieces[*piece].kind.as_ref() != kind) {
                continue;
            }
            own.retain(|piece| actor.is_some() || team_pieces.binary_search(piece).is_ok());
            let timeline = timeline(lesson, case, actor, &own, &piece_of);
            let runs: Vec<_> = timeline.chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0).collect();
            for (place, run) in runs.iter().enumerate() {
                let entries = run[0].0..run[run.len() - 1].0 + 1;
                let next = runs
                    .get(place + 1)
                    .filter(|next| next[0].0 == entries.end)
                    .and_then(|next| next[0].1.taken);
                stretches.push(Stretch { case, actor, doings: run[0].1, entries, next });
            }
        }
        first += pieces.len();
    }
    stretches
}

/// An actor's doings at each entry of a case, but for those at which it was absent or at work for some other goal.
fn timeline(
    lesson: &Lesson<'_>,
    case: usize,
    actor: Option<&Name>,
    own: &[usize],
    piece_of: &HashMap<usize, usize>,
) -> Vec<(usize, Doings)> {
    let case = lesson.cases[case];
    let (demo, span) = (&lesson.corpus.demos[case.demo], lesson.span(case));
    let (mut timeline, mut coming, mut open) =
        (Vec::new(), own.iter().copied().peekable(), Vec::<usize>::new());
    let mut last_act: Option<usize> = None;
    let lifetime = actor.map_or(span.clone(), |actor| demo.lifetime(actor));
    for entry in span.start.max(lifetime.start).max(demo.opening())..span.end.min(lifetime.end) {
        open.retain(|piece| lesson.pieces[*piece].entries.end > entry);
        let act = actor.and_then(|actor| demo.act_at(entry, actor));
        let begun = std::iter::from_fn(|| {
            coming.next_if(|piece| lesson.pieces[*piece].entries.start <= entry)
        })
        .last();
        let was_replaced = |act: &usize| {
            matches!(demo.acts[*act].ending, Ending::Replaced(_)) && demo.acts[*act].end == entry
        };
        let doings = match (begun, act) {
            (Some(piece), _) => {
                let replaced =
                    last_act.filter(was_replaced).and_then(|act| piece_of.get(&act).copied());
                match replaced.or(open.last().copied()) {
                    // An order that is given again while it runs is no new decision.
                    Some(same) if lesson.pieces[same].call == lesson.pieces[piece].call => {
                        Some(Doings { running: Some(piece), taken: None })
                    }
                    running => Some(Doings { running, taken: Some(piece) }),
                }
            }
            // Nothing is decided at the moment when the recording stops.
            _ if entry + 1 == demo.len() => None,
            (None, Some(act)) => {
                piece_of.get(&act).map(|piece| Doings { running: Some(*piece), taken: None })
            }
            _ if actor.is_some_and(|actor| demo.state(entry).entity(actor).is_none()) => None,
            (None, None) => Some(Doings { running: open.last().copied(), taken: None }),
        };
        timeline.extend(doings.map(|doings| (entry, doings)));
        open.extend(begun);
        last_act = act;
    }
    timeline
}
