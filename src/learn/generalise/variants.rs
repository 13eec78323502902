//! Parts a goal's cases into the different ways of going about it.

use std::collections::BTreeMap;

use super::Lesson;
use crate::{
    game::Name,
    learn::{
        corpus::Spot,
        grouped,
        guard::{self, Column, Topic},
        spread,
    },
    library::Behavior,
};

/// Two strategies differ in more than this share of what they do.
const APART: f64 = 0.45;

/// How often each kind of actor did each sort of thing.
type Profile<'a> = BTreeMap<(Option<&'a Name>, &'a str), f64>;

pub(super) fn split<'a>(whole: &Lesson<'a>) -> Vec<Lesson<'a>> {
    let mut profiles = vec![Profile::new(); whole.cases.len()];
    for piece in &whole.pieces {
        *profiles[piece.case].entry((piece.kind.as_ref(), &piece.label)).or_default() += 1.0;
    }
    let mut cases: Vec<usize> =
        (0..profiles.len()).filter(|case| !profiles[*case].is_empty()).collect();
    let loops =
        !whole.thin && profiles.iter().any(|profile| profile.values().any(|count| *count > 2.0));
    let mut groups: Vec<(Profile<'_>, Vec<usize>)> = Vec::new();
    // The fullest cases found the groups, so that one cut short does not draw two strategies together.
    cases.sort_by_key(|case| std::cmp::Reverse(profiles[*case].len()));
    for case in cases {
        let own = &profiles[case];
        let fits = |all: &Profile<'_>| {
            if loops { !are_rivals(whole, all, own) } else { have_a_step_in_common(all, own) }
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

/// The share of the one's doings that would have to change to give the other's.
fn distance(a: &Profile<'_>, b: &Profile<'_>) -> f64 {
    // Roots, so that a thing done a hundred times does not hide one done five times.
    let part = |profile: &Profile<'_>, count: f64| {
        count.sqrt() / profile.values().map(|it| it.sqrt()).sum::<f64>()
    };
    1.0 - a
        .iter()
        .map(|(key, count)| part(a, *count).min(part(b, b.get(key).copied().unwrap_or(0.0))))
        .sum::<f64>()
}

/// Whether each spends itself on something that the other had the means to do and did not. Lessons that merely show
/// different occasions are no rivals, and teach one behavior between them.
fn are_rivals(whole: &Lesson<'_>, a: &Profile<'_>, b: &Profile<'_>) -> bool {
    let goes_its_own_way = |own: &Profile<'_>, other: &Profile<'_>| {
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
                && had_the_means(whole, label, own, other)
        })
    };
    distance(a, b) > APART && goes_its_own_way(a, b) && goes_its_own_way(b, a)
}

/// Whether the kind of thing that `label` is done to was about while the other did what is peculiar to it.
fn had_the_means(whole: &Lesson<'_>, label: &str, own: &Profile<'_>, other: &Profile<'_>) -> bool {
    let piece = whole.pieces.iter().find(|piece| piece.label == label);
    let target = piece.and_then(|it| {
        whole.corpus.entity(it.spot.demo, it.spot.entry, it.call.args.first()?.as_text()?)
    });
    target.is_none_or(|target| {
        whole.pieces.iter().any(|piece| {
            let key = (piece.kind.as_ref(), piece.label.as_str());
            let state = whole.corpus.demos[piece.spot.demo].state(piece.spot.entry);
            other.contains_key(&key)
                && !own.contains_key(&key)
                && state.of_kind(Some(&target.kind)).next().is_some()
        })
    })
}

/// One lesson for each sequence of steps that was shown.
pub(super) fn by_sequence<'a>(lesson: &Lesson<'a>) -> Vec<Lesson<'a>> {
    let mut sequences = vec![Vec::new(); lesson.cases.len()];
    for piece in &lesson.pieces {
        sequences[piece.case].push(&piece.label);
    }
    grouped(sequences.into_iter().zip(0..)).iter().map(|(_, cases)| lesson.of(cases)).collect()
}

/// Finds when each behavior of one goal was preferred to the others that its actors also used.
pub(super) fn tell_apart(variants: &mut [(Behavior, f64, Lesson<'_>)]) {
    let [(_, _, first), _, ..] = variants else { return };
    let (corpus, is_top) = (first.corpus, first.goal.name == first.corpus.top.name);
    let mut starts: Vec<(usize, Option<Name>, Spot)> = Vec::new();
    for (variant, (_, _, lesson)) in variants.iter().enumerate() {
        let openings: Vec<_> =
            lesson.pieces.chunk_by(|a, b| a.case == b.case).map(|pieces| &pieces[0]).collect();
        starts.extend(
            spread(&openings, 100).map(|piece| (variant, piece.kind.clone(), piece.spot.clone())),
        );
    }
    // Whole strategies are too few for a condition. Retrieval compares their situations and outcomes.
    if is_top
        || !starts.iter().any(|one| starts.iter().any(|other| other.0 != one.0 && other.1 == one.1))
    {
        return;
    }
    let spots: Vec<&Spot> = starts.iter().map(|(.., spot)| spot).collect();
    let rows: Vec<_> = spots.iter().copied().map(Some).collect();
    let columns =
        Column::table(corpus, guard::features(corpus, &spots, &Topic::default(), &[]), &rows);
    for (variant, (behavior, length, lesson)) in variants.iter_mut().enumerate() {
        let weights: Vec<f64> =
            starts.iter().map(|(own, ..)| if *own == variant { 1.0 } else { -1.0 }).collect();
        let guard = guard::separate(&columns.iter().collect::<Vec<_>>(), &weights);
        let params: Vec<Name> = lesson.goal.params.iter().map(|param| param.name.clone()).collect();
        *length += guard.bits;
        behavior.suits = guard
            .condition
            .filter(|_| guard.explains)
            .map(|it| super::tidy::shortened(&it, &params));
    }
}
