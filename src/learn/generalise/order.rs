//! Puts a behavior's steps in their order of urgency, and finds the order in time that held in
//! every case.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{
    StepDraft, StepOccurrence, TrainingSet,
    clusters::{ClusterForm, StepCluster},
};
use crate::{
    learn::sample_evenly,
    library::{Performer, Task},
    trace::{ActionEnding, Link},
};

/// Orders the steps and sets their `after`. Rules that interrupt the sequence come first, then the
/// sequence, with the other rules within it.
pub(super) fn arrange(
    training: &TrainingSet<'_>,
    mut once: Vec<StepDraft>,
    rules: Vec<StepDraft>,
) -> Vec<StepDraft> {
    let mut urgent = rules;
    // A subgoal that needs every actor takes each as soon as it is free, so the rules for single
    // actors must come first.
    urgent.sort_by_cached_key(|rule| {
        let subgoal = training.occurrences[rule.occurrences[0]].subgoal;
        subgoal.is_some_and(|subgoal| {
            super::occurrences::member_condition(training.corpus, &training.corpus.cases[subgoal])
                .is_some()
        })
    });
    let last_urgent = urgent.iter().rposition(|rule| {
        rule.step.interrupt && once.iter().any(|step| interrupts_step(training, rule, step))
    });
    let rules = urgent.split_off(last_urgent.map_or(0, |last| last + 1));
    let after_a_loop =
        once.iter().position(|step| rules.iter().any(|rule| precedes(training, rule, step)));
    let closing = once.split_off(after_a_loop.filter(|_| !training.team).unwrap_or(once.len()));
    let first_ordered = if training.team { 0 } else { urgent.len() };
    let mut drafts: Vec<StepDraft> = [urgent, once, rules, closing].into_iter().flatten().collect();
    // A team's rule is ordered only against subgoals, which the author annotated. Any other order
    // may be chance.
    let is_free = |draft: &StepDraft| {
        draft.step.repeats() && training.team && draft.step.by != Performer::Team
    };
    let binds =
        |a: &StepDraft, b: &StepDraft| !is_free(a) || training.is_deliberate(b.occurrences[0]);
    let mut earlier: Vec<Vec<usize>> = vec![Vec::new(); drafts.len()];
    // For each step, all that come before it by the links so far.
    let mut before = vec![FixedBitSet::with_capacity(drafts.len()); drafts.len()];
    for (b, second) in drafts.iter().enumerate().skip(first_ordered) {
        for (a, first) in drafts.iter().enumerate().skip(first_ordered) {
            let counts = a != b
                && !(first.step.repeats() && second.step.repeats())
                && binds(first, second)
                && binds(second, first);
            // One actor does one thing at a time, so steps that never occurred in the same case can
            // keep their listed order.
            let follows = || {
                if training.team || a > b {
                    precedes(training, first, second)
                } else {
                    may_precede(training, first, second)
                }
            };
            if counts && follows() && !before[a].contains(b) {
                earlier[b].push(a);
            }
        }
        let mut gained = before_any(&before, &earlier[b]);
        gained.extend(earlier[b].iter().copied());
        for later in before.iter_mut().filter(|later| later.contains(b)) {
            later.union_with(&gained);
        }
        before[b] = gained;
    }
    for index in 0..drafts.len() {
        let implied = before_any(&before, &earlier[index]);
        let is_direct = |a: &&usize| !implied.contains(**a);
        drafts[index].step.after =
            earlier[index].iter().filter(is_direct).map(|a| drafts[*a].step.id).collect();
        let own = &drafts[index];
        let must_take_over = |other: &StepDraft| {
            is_free(other) && training.kinds(&other.occurrences) == training.kinds(&own.occurrences)
        };
        if !own.step.repeats()
            && training.team
            && (drafts[index + 1..].iter().any(must_take_over) || is_called_away(training, own))
        {
            drafts[index].step.interrupt = true;
        }
    }
    drafts
}

/// The steps that come before any of these.
fn before_any(before: &[FixedBitSet], steps: &[usize]) -> FixedBitSet {
    let mut all = FixedBitSet::with_capacity(before.len());
    for step in steps {
        all.union_with(&before[*step]);
    }
    all
}

/// For each case that has both, the occurrence of `a` that ends last and the first occurrence of
/// `b`.
fn shared_cases<'a>(
    training: &'a TrainingSet<'_>,
    a: &'a [usize],
    b: &'a [usize],
) -> impl Iterator<Item = (&'a StepOccurrence, &'a StepOccurrence)> {
    let same_case =
        |x: &usize, y: &usize| training.occurrences[*x].case == training.occurrences[*y].case;
    a.chunk_by(same_case).filter_map(move |own| {
        let case = training.occurrences[own[0]].case;
        let first = b
            .get(b.partition_point(|occurrence| training.occurrences[*occurrence].case < case))
            .map(|occurrence| &training.occurrences[*occurrence]);
        own.iter()
            .map(|occurrence| &training.occurrences[*occurrence])
            .max_by_key(|occurrence| occurrence.entries.end)
            .zip(first.filter(|it| it.case == case))
    })
}

fn is_over_before(training: &TrainingSet<'_>, a: &StepOccurrence, b: &StepOccurrence) -> bool {
    let corpus = training.corpus;
    let interval = |occurrence: &StepOccurrence| {
        occurrence.subgoal.or(occurrence.wrapper).map(|case| corpus.cases[case].interval)
    };
    let link_override = interval(a)
        .zip(interval(b))
        .and_then(|(first, second)| corpus.outlines[a.point.demo].overridden(first, second));
    match link_override {
        Some(link_override) => {
            link_override.link == Link::Sequence && Some(link_override.first) == interval(a)
        }
        // An action that ends only when it is replaced would keep the next step waiting for ever.
        None if training.team
            && matches!(&a.task, Task::Action(name) if corpus.is_endless(name)) =>
        {
            false
        }
        None => a.entries.end <= b.entries.start,
    }
}

/// Whether all of `a` was over before any of `b` in every case that has both, of which there is at
/// least one.
pub(super) fn always_before(training: &TrainingSet<'_>, a: &[usize], b: &[usize]) -> bool {
    shared_cases(training, a, b).next().is_some()
        && shared_cases(training, a, b).all(|(a, b)| is_over_before(training, a, b))
}

/// Whether `a` was over before `b` in every case that has both, of which there is at least one.
fn precedes(training: &TrainingSet<'_>, a: &StepDraft, b: &StepDraft) -> bool {
    shared_cases(training, &a.occurrences, &b.occurrences).next().is_some()
        && may_precede(training, a, b)
}

fn may_precede(training: &TrainingSet<'_>, a: &StepDraft, b: &StepDraft) -> bool {
    // A pause shares the occurrences of the step that it precedes.
    if a.occurrences == b.occurrences {
        return matches!(a.step.task, Task::Wait(_));
    }
    shared_cases(training, &a.occurrences, &b.occurrences)
        .all(|(a, b)| is_over_before(training, a, b))
}

/// Whether a rule was seen to take its actor away from a step.
fn interrupts_step(training: &TrainingSet<'_>, rule: &StepDraft, step: &StepDraft) -> bool {
    let label = &training.occurrences[step.occurrences[0]].label;
    sample_evenly(&rule.occurrences, 60).any(|index| {
        let occurrence = &training.occurrences[*index];
        let before = training.occurrences[..*index]
            .iter()
            .rev()
            .take_while(|it| it.case == occurrence.case)
            .take(50);
        let mut theirs = before.filter(|it| it.label == *label && it.actor == occurrence.actor);
        theirs.any(|it| {
            it.last_act() > occurrence.acts[0]
                || (!it.finished && it.entries.end == occurrence.entries.start)
        })
    })
}

/// Whether its actor was called away from other work, as a builder is from hauling.
fn is_called_away(training: &TrainingSet<'_>, draft: &StepDraft) -> bool {
    sample_evenly(&draft.occurrences, 60).any(|occurrence| {
        let occurrence = &training.occurrences[*occurrence];
        let demo = &training.corpus.demos[occurrence.point.demo];
        let before = occurrence.actor.as_ref().zip(occurrence.entries.start.checked_sub(1));
        let before = before
            .and_then(|(actor, entry)| training.corpus.act_of(occurrence.point.demo, entry, actor));
        before
            .is_some_and(|act| demo.acts[act].ending == ActionEnding::Replaced(occurrence.acts[0]))
    })
}

/// For each case, the entries between the steps that always precede a cluster and those that always
/// follow it.
pub(super) fn window(
    training: &TrainingSet<'_>,
    clusters: &[StepCluster],
    cluster: &StepCluster,
) -> Vec<Range<usize>> {
    let mut window: Vec<Range<usize>> =
        training.cases.iter().map(|case| training.span(case)).collect();
    let binds = |other: &&StepCluster| {
        other.form == ClusterForm::Once
            && (!training.team || training.is_deliberate(other.occurrences[0]))
    };
    for other in clusters.iter().filter(binds) {
        let before = always_before(training, &other.occurrences, &cluster.occurrences);
        let after = always_before(training, &cluster.occurrences, &other.occurrences);
        for occurrence in
            other.occurrences.iter().map(|occurrence| &training.occurrences[*occurrence])
        {
            let own = &mut window[occurrence.case];
            own.start = if before { own.start.max(occurrence.entries.end) } else { own.start };
            // The entry at which the loop was left is included, since it shows when to leave.
            own.end = if after { own.end.min(occurrence.entries.start + 1) } else { own.end };
        }
    }
    window
}
