//! Converts the corpus's cases to the form in which a library stores them.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::corpus::{Corpus, DemoCase};
use crate::{
    library::{Case, CaseStep, CaseTask, Id, Snapshot},
    trace::{Link, Thinner},
};

/// States are stored only for display. Above this many entities in all, they are reduced to fit
/// `STATE_BYTES`.
const MAX_EXACT_ENTITIES: usize = 50_000;
const STATE_BYTES: usize = 64 << 20;

/// The cases, and by trace the states in which their actions started.
pub(super) fn of(corpus: &Corpus<'_>) -> (Vec<Case>, BTreeMap<String, Vec<Snapshot>>) {
    let mut shown: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for case in &corpus.cases {
        let acts = &corpus.demos[case.demo].acts;
        shown.entry(case.demo).or_default().extend(case.own.iter().map(|act| acts[*act].start));
    }
    let counts = shown.iter().flat_map(|(demo, entries)| {
        entries.iter().map(|it| corpus.demos[*demo].state(*it).entity_count())
    });
    let (count, is_large) = (counts.clone().count(), counts.sum::<usize>() > MAX_EXACT_ENTITIES);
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
    (corpus.cases.iter().map(|case| stored(corpus, case)).collect(), states.collect())
}

fn stored(corpus: &Corpus<'_>, case: &DemoCase) -> Case {
    let (demo, outline) = (&corpus.demos[case.demo], &corpus.outlines[case.demo]);
    let actions = case.own.iter().map(|index| {
        let act = &demo.acts[*index];
        let id = Id::of(format_args!("{} {}", case.id, act.shown.id.0));
        (*index, act.start..act.end, None, id, CaseTask::Action(act.shown.action.clone()))
    });
    let subgoals = case.children.iter().map(|child| {
        let child = &corpus.cases[*child];
        let id = Id::of(format_args!("{} {}", case.id, child.id));
        let deed = CaseTask::Subgoal { goal: child.goal.clone(), case: child.id };
        (child.acts[0], child.entries.clone(), Some(child.interval), id, deed)
    });
    let mut parts: Vec<_> = actions.chain(subgoals).collect();
    parts.sort_by_key(|(act, ..)| *act);
    let mut after = direct_predecessors(
        &parts.iter().map(|(_, entries, ..)| entries.clone()).collect::<Vec<_>>(),
    );
    for link_override in outline.overrides() {
        let index = |interval| parts.iter().position(|part| part.2 == Some(interval));
        if let Some((first, second)) = index(link_override.first).zip(index(link_override.second)) {
            after[first].retain(|earlier| *earlier != second);
            after[second].retain(|earlier| *earlier != first);
            after[second].extend((link_override.link == Link::Sequence).then_some(first));
        }
    }
    let step =
        |((act, _, _, id, deed), after)| CaseStep { id, deed, moment: demo.moment(act), after };
    Case {
        id: case.id,
        goal: case.goal.clone(),
        start: demo.moment(case.acts[0]),
        end: outline.intervals[case.interval].time.end,
        met: case.met,
        steps: parts.into_iter().zip(after).map(step).collect(),
        waits: waits(corpus, case),
    }
}

/// For each span, the spans that ended before it started with no other wholly in between. `spans`
/// are sorted by start.
fn direct_predecessors(spans: &[Range<usize>]) -> Vec<Vec<usize>> {
    let mut by_end: Vec<usize> = (0..spans.len()).collect();
    by_end.sort_by_key(|index| spans[*index].end);
    let (mut over, mut latest_start) = (0, 0);
    let predecessors = |span: &Range<usize>| {
        while let Some(index) = by_end.get(over).filter(|index| spans[**index].end <= span.start) {
            latest_start = latest_start.max(spans[*index].start);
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

/// The runs of entries in which one of the case's actors was free and no action was given, as first
/// and last entry.
fn waits(corpus: &Corpus<'_>, case: &DemoCase) -> Vec<[usize; 2]> {
    let demo = &corpus.demos[case.demo];
    let mut runs: Vec<[usize; 2]> = Vec::new();
    for entry in case.entries.clone().filter(|entry| demo.trace.entries[*entry].actions.is_empty())
    {
        let (state, is_free) = (demo.state(entry), |actor| demo.act_at(entry, actor).is_none());
        // Iterate over the smaller set: in a long game, far more actors have acted than exist at
        // any one time.
        let any_is_free = if case.actors.len() > state.entity_count() {
            state
                .of_kind(None)
                .any(|it| case.actors.binary_search(&it.id).is_ok() && is_free(&it.id))
        } else {
            case.actors.iter().any(|actor| is_free(actor) && state.entity(actor).is_some())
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
