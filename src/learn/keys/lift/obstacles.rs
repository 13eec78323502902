//! Which kinds of entity the demonstrator walked through, and which it kept away from.

use std::collections::{BTreeMap, BTreeSet};

use super::{LiftedOrder, stride};
use crate::{
    game::{
        Context, Entity, Expr, Game, Name, Point,
        controls::{Obstacle, Vector},
    },
    learn::{
        correct::first_entry,
        keys::{controls::rounded, track::Track},
        median, quantile, sample_evenly, share,
    },
};

/// A kind counts as avoided if, in at least this share of the frames, the straight path would have
/// passed well inside the distance that was kept.
const IN_THE_WAY: f64 = 0.08;
/// An author who takes over is fleeing from an entity if it is within `NEAR` strides, and the next
/// `FLEEING` steps all lead away.
const NEAR: f64 = 4.0;
const FLEEING: usize = 3;

/// What the tracks show about one kind of entity.
#[derive(Default)]
struct KindStats<'a> {
    /// Those whose cells the actor entered, as they were just before.
    entered: Vec<&'a Entity>,
    /// How often each flag had each value.
    flags: BTreeMap<(&'a Name, bool), usize>,
    /// The flags that were seen to change.
    changing: BTreeSet<&'a Name>,
    moves: bool,
    /// For each frame of walking to something else: the nearest one's distance from the actor, and
    /// from the straight path.
    distances: Vec<[f64; 2]>,
}

pub(super) fn of(game: &Game, tracks: &[Track<'_>], orders: &[Vec<LiftedOrder>]) -> Vec<Obstacle> {
    let mut kinds: BTreeMap<&Name, KindStats<'_>> = BTreeMap::new();
    for (track, orders) in tracks.iter().zip(orders) {
        for entry in track.active() {
            note_step(track, entry, &mut kinds);
        }
        for order in orders.iter().filter(|_| track.trace.header.correction.is_none()) {
            note_distances(game, track, order, &mut kinds);
        }
    }
    let stride = median(tracks.iter().map(|track| stride(game, track)).collect());
    let obstacle = |(kind, stats): (&Name, KindStats<'_>)| {
        let passable =
            (game.controls.cell.is_some() && !stats.entered.is_empty()).then(|| stats.condition());
        // Distances are measured after the other entity has moved, so on a grid one cell is added.
        let step = game.controls.cell.filter(|_| stats.moves).unwrap_or(0.0);
        let usual = stats.clearance(stride, step);
        let fled = tracks
            .iter()
            .filter_map(|track| fled_at(track, kind))
            .filter(|it| *it <= flee_distance(usual, stats.moves, stride));
        let clearance = fled.map(|distance| rounded(distance + stride, 2)).fold(usual, f64::max);
        Obstacle { kind: kind.clone(), passable, moves: stats.moves, clearance }
    };
    let tells_something = |it: &Obstacle| {
        it.passable.is_some() || it.clearance > 0.0 || (it.moves && game.controls.cell.is_some())
    };
    kinds.into_iter().map(obstacle).filter(tells_something).collect()
}

fn note_step<'a>(track: &Track<'a>, entry: usize, kinds: &mut BTreeMap<&'a Name, KindStats<'a>>) {
    let [here, there] = [entry, entry + 1].map(|entry| track.position(entry));
    for entity in track.others(entry).filter(|it| it.position.is_some() && it.position != here) {
        let (stats, next) =
            (kinds.entry(&entity.kind).or_default(), track.state(entry + 1).entity(&entity.id));
        let has_left = next.is_some_and(|next| next.position != entity.position);
        // What comes to the actor's own position was picked up.
        stats.moves |= has_left && next.is_some_and(|next| next.position != there);
        stats.entered.extend((entity.position == there && !has_left).then_some(entity));
        for (name, value) in entity.attributes.iter() {
            let Some(truth) = value.as_bool() else { continue };
            *stats.flags.entry((name, truth)).or_default() += 1;
            stats.changing.extend(
                next.filter(|next| next.attributes.value(name) != Some(value)).map(|_| name),
            );
        }
    }
}

fn note_distances<'a>(
    game: &Game,
    track: &Track<'a>,
    order: &LiftedOrder,
    kinds: &mut BTreeMap<&'a Name, KindStats<'a>>,
) {
    let Some(end) = track.position(order.end) else { return };
    let target = order
        .call
        .args
        .first()
        .and_then(|arg| Context::new(game, track.state(order.start)).entity(&arg.into()));
    for entry in sample_evenly(&(order.start..order.end).collect::<Vec<_>>(), 400) {
        let Some(here) = track.position(*entry) else { continue };
        let mut nearest: BTreeMap<&Name, [f64; 2]> = BTreeMap::new();
        for entity in
            track.others(*entry).filter(|it| target.is_none_or(|target| target.id != it.id))
        {
            let Some(at) = entity.position else { continue };
            let least = nearest.entry(&entity.kind).or_insert([f64::INFINITY; 2]);
            *least = [
                least[0].min(Vector::between(here, at).length()),
                least[1].min(from_segment(at, here, end)),
            ];
        }
        for (kind, least) in nearest
            .into_iter()
            .filter(|(kind, _)| target.is_none_or(|target| target.kind != **kind))
        {
            kinds.entry(kind).or_default().distances.push(least);
        }
    }
}

/// The distance within which turning away counts as fleeing. It is 0 for what never moves and was
/// never avoided.
fn flee_distance(clearance: f64, moves: bool, stride: f64) -> f64 {
    (2.0 * clearance).max(if moves { NEAR * stride } else { 0.0 })
}

/// Whether the author took over to get away from something.
pub(super) fn has_fled(game: &Game, track: &Track<'_>) -> bool {
    let is_fled =
        |it: &Obstacle| fled_at(track, &it.kind).is_some_and(|distance| distance < it.clearance);
    game.controls.obstacles.iter().any(is_fled)
}

/// How near the nearest of a kind was, if the author took over from a walk toward it and went the
/// other way.
fn fled_at(track: &Track<'_>, kind: &Name) -> Option<f64> {
    track.trace.header.correction.as_ref()?;
    let offset = |entry: usize| {
        let offsets = track
            .others(entry)
            .filter(|it| it.kind == *kind)
            .filter_map(|it| Some(Vector::between(track.position(entry)?, it.position?)));
        offsets.min_by(|a, b| a.length().total_cmp(&b.length()))
    };
    let nearing = |entry: usize| {
        Some((
            entry,
            track.displacement(entry).filter(|it| *it != Vector::ZERO)?.dot(offset(entry)?),
        ))
    };
    let from = first_entry(track.trace);
    let steps: Vec<(usize, f64)> = (from..track.last()).filter_map(nearing).take(FLEEING).collect();
    let was_nearing = (0..from).rev().find_map(nearing).is_some_and(|(_, along)| along > 0.0);
    let flees =
        was_nearing && steps.len() == FLEEING && steps.iter().all(|(_, along)| *along <= 0.0);
    offset(steps.first().filter(|_| flees)?.0).map(Vector::length)
}

fn from_segment(point: Point, from: Point, to: Point) -> f64 {
    let (way, offset) = (Vector::between(from, to), Vector::between(from, point));
    let along = (offset.dot(way) / way.dot(way).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (offset - way * along).length()
}

impl KindStats<'_> {
    /// When the kind is passable: the changing flag that had one value whenever an entity was
    /// entered, and most often the other value elsewhere.
    fn condition(&self) -> Expr {
        let is_always = |name: &Name, truth: bool| {
            self.entered.iter().all(|it| it.attributes.value(name) == Some(&truth.into()))
        };
        let lacked = self
            .flags
            .iter()
            .filter(|((name, truth), _)| self.changing.contains(name) && is_always(name, !truth));
        lacked.max_by_key(|(_, count)| **count).map_or(Expr::TRUE, |((name, truth), _)| {
            if *truth { Expr::Name((*name).clone()).negated() } else { Expr::Name((*name).clone()) }
        })
    }

    fn clearance(&self, stride: f64, margin: f64) -> f64 {
        let kept = quantile(self.distances.iter().map(|it| it[0]).collect(), 0.02);
        let is_avoided =
            kept > 1.5 * stride && share(&self.distances, |it| it[1] < 0.6 * kept) >= IN_THE_WAY;
        if is_avoided { rounded(kept + margin, 2) } else { 0.0 }
    }
}
