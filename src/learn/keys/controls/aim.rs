//! Finds the heading of an actor that turns but stays in its place, as a turret does. No movement
//! shows which way it faces, but a person turns toward things.

use super::{TrackFrame, wrapped};
use crate::{
    game::{
        Name,
        controls::{Heading, Vector},
    },
    learn::{distinct, sample_evenly},
};

/// A heading needs at least this share of the turning to go toward the nearest thing of one kind.
const TOWARD: f64 = 0.75;
const MAX_FRAMES: usize = 300;

/// Of these headings, each at any right angle, the one by which the actor turned most often toward
/// something.
pub(super) fn heading(
    frames: &[TrackFrame<'_>],
    headings: impl Iterator<Item = Heading>,
) -> Option<Heading> {
    let frames: Vec<TrackFrame<'_>> = sample_evenly(frames, MAX_FRAMES).copied().collect();
    let kinds =
        distinct(frames.iter().flat_map(|(track, entry)| track.others(*entry)).map(|it| &it.kind));
    let targets: Vec<Vec<Option<f64>>> = kinds
        .iter()
        .map(|kind| frames.iter().map(|it| way_to_nearest(*it, kind)).collect())
        .collect();
    let turned = headings
        .flat_map(|it| [0.0, 90.0, 180.0, -90.0].map(|offset| Heading { offset, ..it.clone() }));
    let scored = turned.map(|heading| {
        let shares = targets.iter().map(|ways| share_toward(&frames, ways, &heading));
        (shares.fold(0.0, f64::max), heading)
    });
    scored.filter(|(share, _)| *share >= TOWARD).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// In degrees.
fn way_to_nearest((track, entry): TrackFrame<'_>, kind: &Name) -> Option<f64> {
    let here = track.position(entry)?;
    let others = track.others(entry).filter(|it| it.kind == *kind);
    let ways = others.filter_map(|it| Some(Vector::between(here, it.position?)));
    ways.min_by(|a, b| a.length().total_cmp(&b.length())).map(Vector::degrees)
}

/// The share of turns that went toward the target, counting one for each side beforehand so that
/// few turns prove little. It is the lesser of the shares for turning left and turning right, since
/// a target that is always on one side shows nothing.
fn share_toward(frames: &[TrackFrame<'_>], targets: &[Option<f64>], heading: &Heading) -> f64 {
    let mut counts = [[1.0, 2.0]; 2];
    for ((track, entry), target) in frames.iter().zip(targets) {
        let [before, after] = [*entry, entry + 1].map(|it| heading.of(track.entity(it)?));
        let (Some(before), Some(after), Some(target)) = (before, after, target) else { continue };
        let turn = wrapped(after - before);
        if turn != 0.0 {
            let [toward, all] = &mut counts[usize::from(turn > 0.0)];
            *toward += f64::from(turn * wrapped(target - before) > 0.0);
            *all += 1.0;
        }
    }
    counts.iter().map(|[toward, all]| toward / all).fold(1.0, f64::min)
}
