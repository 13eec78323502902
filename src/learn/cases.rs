//! Stores each goal interval as it was shown.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::corpus::{Corpus, Pursuit};
use crate::{
    library::{Case, CaseStep, Deed, Id, Snapshot},
    trace::{Link, Thinner},
};

/// The states are only for showing. With more entities than this over all of them, they are thinned to so many bytes.
const MOST_EXACT_ENTITIES: usize = 50_000;
const STATE_BYTES: usize = 64 << 20;

pub(super) fn of(corpus: &Corpus<'_>) -> (Vec<Case>, BTreeMap<String, Vec<Snapshot>>) {
    let mut shown: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for pursuit in &corpus.pursuits {
        let acts = &corpus.demos[pursuit.demo].acts;
        shown
            .entry(pursuit.demo)
            .or_default()
            .extend(pursuit.own.iter().map(|act| acts[*act].start));
    }
    let counts = shown.iter().flat_map(|(demo, entries)| {
        entries.iter().map(|it| corpus.demos[*demo].state(*it).entity_count())
    });
    let (count, is_large) = (counts.clone().count(), counts.sum::<usize>() > MOST_EXACT_ENTITIES);
    let states = shown.into_iter().map(|(demo, entries)| {
        let demo = &corpus.demos[demo];
        let mut thinner =
            is_large.then(|| Thinner::within(STATE_BYTES / count * entries.len(), entries.len()));
        let snapshots = entries.into_iter().map(|entry| {
            let mut kept = demo.trace.entries[entry].clone();
            if let Some(thinner) = &mut thinner {
                _ = thinner.thin(&mut kept);
            }
            Snapshot { entry, state: kept.tick.state }
        });
        (demo.name.to_string(), snapshots.collect())
    });
    (corpus.pursuits.iter().map(|pursuit| case(corpus, pursuit)).collect(), states.collect())
}

fn case(corpus: &Corpus<'_>, pursuit: &Pursuit) -> Case {
    let (demo, outline) = (&corpus.demos[pursuit.demo], &corpus.outlines[pursuit.demo]);
    let actions = pursuit.own.iter().map(|place| {
        let act = &demo.acts[*place];
        let id = Id::of(format_args!("{} {}", pursuit.id, act.shown.id.0));
        (*place, act.start..act.end, None, id, Deed::Action(act.shown.action.clone()))
    });
    let subgoals = pursuit.children.iter().map(|child| {
        let child = &corpus.pursuits[*child];
        let id = Id::of(format_args!("{} {}", pursuit.id, child.id));
        let deed = Deed::Subgoal { goal: child.goal.clone(), case: child.id };
        (child.acts[0], child.entries.clone(), Some(child.interval), id, deed)
    });
    let mut parts: Vec<_> = actions.chain(subgoals).collect();
    parts.sort_by_key(|(act, ..)| *act);
    let mut after = direct_predecessors(
        &parts.iter().map(|(_, entries, ..)| entries.clone()).collect::<Vec<_>>(),
    );
    for wish in outline.overrides() {
        let place = |interval| parts.iter().position(|part| part.2 == Some(interval));
        if let Some((first, second)) = place(wish.first).zip(place(wish.second)) {
            after[first].retain(|earlier| *earlier != second);
            after[second].retain(|earlier| *earlier != first);
            after[second].extend((wish.link == Link::Sequence).then_some(first));
        }
    }
    let step =
        |((act, _, _, id, deed), after)| CaseStep { id, deed, moment: demo.moment(act), after };
    Case {
        id: pursuit.id,
        goal: pursuit.goal.clone(),
        start: demo.moment(pursuit.acts[0]),
        end: outline.intervals[pursuit.interval].time.end,
        met: pursuit.met,
        steps: parts.into_iter().zip(after).map(step).collect(),
        waits: waits(corpus, pursuit),
    }
}

/// For each of these spans, which rise by their starts, those that were over before it with no other in between.
fn direct_predecessors(spans: &[Range<usize>]) -> Vec<Vec<usize>> {
    let mut by_end: Vec<usize> = (0..spans.len()).collect();
    by_end.sort_by_key(|place| spans[*place].end);
    let (mut over, mut latest_start) = (0, 0);
    let predecessors = |span: &Range<usize>| {
        while let Some(place) = by_end.get(over).filter(|place| spans[**place].end <= span.start) {
            latest_start = latest_start.max(spans[*place].start);
            over += 1;
        }
        let mut direct: Vec<usize> = by_end[..over]
            .iter()
            .rev()
            .copied()
            .take_while(|it| spans[*it].end > latest_start)
            .collect();
        direct.sort_unstable();
        direct
    };
    spans.iter().map(predecessors).collect()
}

fn waits(corpus: &Corpus<'_>, pursuit: &Pursuit) -> Vec<[usize; 2]> {
    let demo = &corpus.demos[pursuit.demo];
    let mut runs: Vec<[usize; 2]> = Vec::new();
    for entry in
        pursuit.entries.clone().filter(|entry| demo.trace.entries[*entry].actions.is_empty())
    {
        let (state, is_free) = (demo.state(entry), |actor| demo.act_at(entry, actor).is_none());
        // In a long game, far more have acted than are there at any one time.
        let any_is_free = if pursuit.actors.len() > state.entity_count() {
            state
                .of_kind(None)
                .any(|it| pursuit.actors.binary_search(&it.id).is_ok() && is_free(&it.id))
        } else {
            pursuit.actors.iter().any(|actor| is_free(actor) && state.entity(actor).is_some())
        };
        if any_is_free {
            match runs.last_mut().filter(|run| run[1] + 1 == entry) {
                Some(run) => run[1] = entry,
                None => runs.push([entry, entry]),
            }
        }
    }
    runs
}
