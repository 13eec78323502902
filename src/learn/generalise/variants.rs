//! Splits a goal's cases into variants that each follow one strategy, and so become one behavior.

use std::collections::BTreeMap;

use super::TrainingSet;
use crate::{
    game::Name,
    learn::{
        corpus::DecisionPoint,
        grouped,
        guard::{self, Column, StepTraits},
        sample_evenly,
    },
    library::Behavior,
};

/// Two strategies differ in more than this share of what they do.
const MIN_DISTANCE: f64 = 0.45;

/// How often each kind of actor did each labelled step.
type Profile<'a> = BTreeMap<(Option<&'a Name>, &'a str), f64>;

/// Clusters the cases by how often they do each step, and returns a training set for each cluster.
pub(super) fn split<'a>(whole: &TrainingSet<'a>) -> Vec<TrainingSet<'a>> {
    let mut profiles = vec![Profile::new(); whole.cases.len()];
    for occurrence in &whole.occurrences {
        *profiles[occurrence.case]
            .entry((occurrence.kind.as_ref(), &occurrence.label))
            .or_default() += 1.0;
    }
    let mut cases: Vec<usize> =
        (0..profiles.len()).filter(|case| !profiles[*case].is_empty()).collect();
    let loops = !whole.is_wrapper
        && profiles.iter().any(|profile| profile.values().any(|count| *count > 2.0));
    let mut groups: Vec<(Profile<'_>, Vec<usize>)> = Vec::new();
    // The cases with the most distinct steps go first, so that an incomplete case does not join two
    // strategies.
    cases.sort_by_key(|case| std::cmp::Reverse(profiles[*case].len()));
    for case in cases {
        let own = &profiles[case];
        let fits = |all: &Profile<'_>| {
            if loops {
                let does_without = whole.cases[case].met && lacks_main_actors(whole, own, all);
                !does_without && !are_different_strategies(whole, all, own)
            } else {
                have_a_step_in_common(all, own)
            }
        };
        let fitting = groups.iter_mut().filter(|(all, _)| fits(all));
        match fitting.min_by(|a, b| distance(&a.0, own).total_cmp(&distance(&b.0, own))) {
            Some((all, members)) => {
                for (key, count) in own {
                    *all.entry(*key).or_default() += count;
                }
                members.push(case);
            }
            None => groups.push((own.clone(), vec![case])),
        }
    }
    let mut groups: Vec<Vec<usize>> = groups.into_iter().map(|(_, members)| members).collect();
    for members in &mut groups {
        members.sort_unstable();
    }
    groups.sort();
    groups.iter().map(|members| whole.of(members)).collect()
}

fn have_a_step_in_common(a: &Profile<'_>, b: &Profile<'_>) -> bool {
    a.keys().any(|(_, label)| b.keys().any(|(_, other)| label == other))
}

/// The total variation distance between two profiles, from 0 to 1.
fn distance(a: &Profile<'_>, b: &Profile<'_>) -> f64 {
    // Square roots keep a step that was done a hundred times from hiding one that was done five
    // times.
    let part = |profile: &Profile<'_>, count: f64| {
        count.sqrt() / profile.values().map(|it| it.sqrt()).sum::<f64>()
    };
    1.0 - a
        .iter()
        .map(|(key, count)| part(a, *count).min(part(b, b.get(key).copied().unwrap_or(0.0))))
        .sum::<f64>()
}

/// Whether each often does something that the other could have done and did not. Cases that only
/// met different situations teach one behavior together.
fn are_different_strategies(whole: &TrainingSet<'_>, a: &Profile<'_>, b: &Profile<'_>) -> bool {
    let is_distinctive = |own: &Profile<'_>, other: &Profile<'_>| {
        own.iter().any(|(key @ (kind, label), count)| {
            let of_kind = |profile: &Profile<'_>| {
                profile
                    .iter()
                    .filter(|((it, _), _)| it == kind)
                    .map(|(_, count)| count)
                    .sum::<f64>()
            };
            let (here, there) =
                (count / of_kind(own), other.get(key).unwrap_or(&0.0) / of_kind(other).max(1.0));
            of_kind(other) > 0.0
                && here > 0.2
                && there < here / 5.0
                && had_a_target(whole, label, own, other)
        })
    };
    distance(a, b) > MIN_DISTANCE && is_distinctive(a, b) && is_distinctive(b, a)
}

/// Whether most of `other`'s work was done by kinds of actor that it chose to make, and that `own`
/// never had. To reach the goal without those is another strategy.
fn lacks_main_actors(whole: &TrainingSet<'_>, own: &Profile<'_>, other: &Profile<'_>) -> bool {
    let is_made = |kind: &Name| {
        let mut args = whole.occurrences.iter().flat_map(|occurrence| &occurrence.call.args);
        args.any(|arg| arg.as_text() == Some(kind))
    };
    let is_lacking = |kind: &Name| own.keys().all(|(it, _)| *it != Some(kind)) && is_made(kind);
    let lacking = other.iter().filter(|((kind, _), _)| kind.is_some_and(is_lacking));
    2.0 * lacking.map(|(_, count)| count).sum::<f64>() > other.values().sum::<f64>()
}

/// Whether a target of the kind that `label` needs existed while `other` was doing its own
/// distinctive steps.
fn had_a_target(
    whole: &TrainingSet<'_>,
    label: &str,
    own: &Profile<'_>,
    other: &Profile<'_>,
) -> bool {
    let occurrence = whole.occurrences.iter().find(|occurrence| occurrence.label == label);
    let target = occurrence.and_then(|it| {
        whole.corpus.entity(it.point.demo, it.point.entry, it.call.args.first()?.as_text()?)
    });
    target.is_none_or(|target| {
        whole.occurrences.iter().any(|occurrence| {
            let key = (occurrence.kind.as_ref(), occurrence.label.as_str());
            let state = whole.corpus.demos[occurrence.point.demo].state(occurrence.point.entry);
            other.contains_key(&key)
                && !own.contains_key(&key)
                && state.of_kind(Some(&target.kind)).next().is_some()
        })
    })
}

/// One training set for each distinct sequence of steps.
pub(super) fn by_sequence<'a>(training: &TrainingSet<'a>) -> Vec<TrainingSet<'a>> {
    let mut sequences = vec![Vec::new(); training.cases.len()];
    for occurrence in &training.occurrences {
        sequences[occurrence.case].push(&occurrence.label);
    }
    grouped(sequences.into_iter().zip(0..)).iter().map(|(_, cases)| training.of(cases)).collect()
}

/// Learns each variant's `suits` condition, if some kind of actor used more than one variant.
pub(super) fn learn_preferences(variants: &mut [(Behavior, f64, TrainingSet<'_>)]) {
    let [(_, _, first), _, ..] = variants else { return };
    let (corpus, is_top) = (first.corpus, first.goal.name == first.corpus.top.name);
    let mut starts: Vec<(usize, Option<Name>, DecisionPoint)> = Vec::new();
    for (variant, (_, _, training)) in variants.iter().enumerate() {
        let firsts: Vec<_> = training
            .occurrences
            .chunk_by(|a, b| a.case == b.case)
            .map(|occurrences| &occurrences[0])
            .collect();
        starts.extend(
            sample_evenly(&firsts, 100)
                .map(|occurrence| (variant, occurrence.kind.clone(), occurrence.point.clone())),
        );
    }
    // The top goal has too few cases to learn a condition from. Retrieval compares their situations
    // and outcomes instead.
    if is_top
        || !starts.iter().any(|one| starts.iter().any(|other| other.0 != one.0 && other.1 == one.1))
    {
        return;
    }
    let points: Vec<&DecisionPoint> = starts.iter().map(|(.., point)| point).collect();
    let rows: Vec<_> = points.iter().copied().map(Some).collect();
    let columns =
        Column::table(corpus, guard::features(corpus, &points, &StepTraits::default(), &[]), &rows);
    for (variant, (behavior, length, training)) in variants.iter_mut().enumerate() {
        let weights: Vec<f64> =
            starts.iter().map(|(own, ..)| if *own == variant { 1.0 } else { -1.0 }).collect();
        let guard = guard::separate(&columns.iter().collect::<Vec<_>>(), &weights);
        let params: Vec<Name> =
            training.goal.params.iter().map(|param| param.name.clone()).collect();
        *length += guard.bits;
        behavior.suits = guard
            .condition
            .filter(|_| guard.explains)
            .map(|it| super::tidy::shortened(&it, &params));
    }
}
