//! What the inputs do to an actor that moves freely. Its velocity is fitted by least squares as a
//! share of the one before, plus a push from each input, in the world's frame or its own. The rate
//! at which it turns is fitted likewise.

use super::{TrackFrame, amount_in, rounded, wrapped};
use crate::{
    game::{
        Value,
        controls::{Controls, Heading, Movement, Vector},
    },
    learn::{
        keys::linear::{Equations, dot},
        quantile,
    },
};

/// The degrees that one unit of a heading may be: it is in degrees or radians, and runs either way.
pub(super) const SCALES: [f64; 4] = [1.0, -1.0, RADIAN, -RADIAN];
const RADIAN: f64 = 57.2958;
const ROUNDS: usize = 3;
/// No error below this marks a frame as an outlier. Otherwise, in a fit that is all but exact, the
/// few frames in which an input changes would count for nothing.
const NEGLIGIBLE: f64 = 1e-3;
/// An effect counts where it is this many times its own uncertainty.
const SIGNIFICANT: f64 = 5.0;
/// An effect must also be at least this share of the strongest.
const NOTABLE: f64 = 0.25;
/// A less usual model, such as the actor's own frame of reference, is preferred if its residual is
/// at most this share of the usual one's.
const CLEARLY_LESS: f64 = 0.7;

/// One least-squares fit.
struct MotionFit {
    /// The share that is kept from the frame before.
    inertia: f64,
    /// For each input. A turn has only an `x`.
    effects: Vec<Vector>,
    /// The square of the mean error.
    residual: f64,
}

pub(super) fn controls(frames: &[TrackFrame<'_>], inputs: &[Movement]) -> Controls {
    let velocity = |(track, entry): TrackFrame<'_>| track.velocity(entry);
    let Some(world) = best_fit(frames, inputs, &velocity, &|_| Some(0.0)) else {
        return Controls::default();
    };
    let numbers = frames.first().and_then(|(track, entry)| track.entity(*entry)).into_iter();
    let numbers = numbers
        .flat_map(|it| it.attributes.iter())
        .filter(|(_, it)| matches!(it, Value::Number(_)));
    let headings = numbers.take(30).flat_map(|(attribute, _)| {
        SCALES.map(|scale| Heading { attribute: attribute.clone(), scale, ..Heading::default() })
    });
    let in_own_frame = |heading: Heading| {
        let fit = best_fit(frames, inputs, &velocity, &|(track, entry)| {
            heading.of(track.entity(entry)?)
        })?;
        (fit.residual < CLEARLY_LESS * world.residual).then_some((heading, fit))
    };
    let own =
        headings.filter_map(in_own_frame).min_by(|a, b| a.1.residual.total_cmp(&b.1.residual));
    let (mut heading, MotionFit { inertia, effects, .. }) =
        own.map_or((None, world), |(heading, fit)| (Some(heading), fit));

    let turns = heading.as_ref().and_then(|heading| {
        let turned = |(track, entry): TrackFrame<'_>| {
            let [before, after] = [entry, entry + 1].map(|it| heading.of(track.entity(it)?));
            Some(Vector { x: wrapped(after? - before?), y: 0.0 })
        };
        best_fit(frames, inputs, &turned, &|_| Some(0.0))
    });
    let turn = |index: usize| {
        turns.as_ref().map_or(0.0, |it| it.effects[index].x / (1.0 - it.inertia.min(0.5)))
    };
    // A push that has no opposite is taken to be forward.
    let lone = |it: &&Vector| {
        **it != Vector::ZERO && effects.iter().all(|other| other.unit().dot(it.unit()) > -0.5)
    };
    let ahead = effects.iter().filter(lone).max_by(|a, b| a.length().total_cmp(&b.length()));
    let offset = ahead
        .filter(|_| heading.is_some())
        .map_or(0.0, |ahead| (ahead.degrees() / 90.0).round() * 90.0 + 0.0);
    if let Some(heading) = &mut heading {
        heading.offset = offset;
    }
    let learned = |(index, input): (usize, &Movement)| {
        let by = direction(effects[index].rotated(-offset));
        Movement {
            by,
            relative: heading.is_some() && by != [0.0; 2],
            turn: rounded(turn(index), 2),
            ..input.clone()
        }
    };
    let moves = effective_moves(inputs.iter().enumerate().map(learned).collect());
    Controls {
        moves,
        heading,
        inertia: (inertia.clamp(0.0, 1.0) * 20.0).round() / 20.0,
        ..Controls::default()
    }
}

/// The moves that do something, and the other values of their parameters.
pub(super) fn effective_moves(all: Vec<Movement>) -> Vec<Movement> {
    let acts = |it: &Movement| it.by != [0.0; 2] || it.turn != 0.0;
    let matters = |own: &&Movement| {
        all.iter().any(|it| acts(it) && (&it.action, &it.param) == (&own.action, &own.param))
    };
    all.iter().filter(matters).cloned().collect()
}

/// The effect as a unit vector, snapped to an axis if it is close to one.
fn direction(effect: Vector) -> [f64; 2] {
    const NEARLY: f64 = 0.35;
    let Vector { x, y } = effect.unit();
    let [x, y] = [x, y].map(|it| if it.abs() < NEARLY { 0.0 } else { it });
    let Vector { x, y } = Vector { x, y }.unit();
    [rounded(x, 2), rounded(y, 2)]
}

/// Fits with no delay and with a delay of one frame, since some games show an input's effect late.
/// It also tries inputs that share one speed, as where a diagonal is no faster than a straight line.
fn best_fit(
    frames: &[TrackFrame<'_>],
    inputs: &[Movement],
    rate: &dyn Fn(TrackFrame<'_>) -> Option<Vector>,
    heading: &dyn Fn(TrackFrame<'_>) -> Option<f64>,
) -> Option<MotionFit> {
    const MAX_ROWS: usize = 600;
    let sample: Vec<TrackFrame<'_>> =
        crate::learn::sample_evenly(frames, MAX_ROWS).copied().filter(|it| it.1 > 0).collect();
    // A jump across the level is no effect of an input.
    let rates =
        sample.iter().filter_map(|frame| rate(*frame)).map(Vector::length).filter(|it| *it > 0.0);
    let fastest = 5.0 * quantile(rates.collect(), 0.9);
    let fit = |delay: usize, shares_speed: bool| {
        let mut rows: Vec<(Vec<f64>, f64)> = Vec::new();
        for &(track, entry) in &sample {
            let both = rate((track, entry))
                .zip(rate((track, entry - 1)))
                .zip(heading((track, entry - delay)));
            let Some(((now, before), degrees)) =
                both.filter(|((a, b), _)| a.length().max(b.length()) <= fastest)
            else {
                continue;
            };
            let (ahead, aside) = (Vector::at(degrees), Vector::at(degrees + 90.0));
            let amounts: Vec<f64> =
                inputs.iter().map(|input| amount_in(input, track, entry - delay)).collect();
            let pushed = inputs.iter().zip(&amounts).filter(|(it, _)| it.value != Some(0.into()));
            let length = pushed.map(|(_, amount)| amount * amount).sum::<f64>().sqrt();
            let total = if shares_speed { length.max(1.0) } else { 1.0 };
            let amounts: Vec<f64> = amounts.iter().map(|amount| amount / total).collect();
            for axis in [Vector { x: 1.0, y: 0.0 }, Vector { x: 0.0, y: 1.0 }] {
                let pushes =
                    amounts.iter().flat_map(|it| [it * ahead.dot(axis), it * aside.dot(axis)]);
                let row = [before.dot(axis) / fastest, axis.x, axis.y]
                    .into_iter()
                    .chain(pushes)
                    .collect();
                rows.push((row, now.dot(axis) / fastest));
            }
        }
        fitted(&rows, inputs.len(), fastest)
    };
    let best = |shares_speed: bool| {
        let fits = (0..2).filter(|_| fastest > 0.0).filter_map(|delay| fit(delay, shares_speed));
        fits.min_by(|a, b| a.residual.total_cmp(&b.residual))
    };
    let added = best(false)?;
    let shared = (inputs.len() > 1).then(|| best(true)).flatten();
    Some(shared.filter(|it| it.residual < CLEARLY_LESS * added.residual).unwrap_or(added))
}

/// Iteratively reweighted least squares. A row has the previous rate, a constant drift along each
/// axis, and each input's two pushes.
fn fitted(rows: &[(Vec<f64>, f64)], inputs: usize, unit: f64) -> Option<MotionFit> {
    let (mut weights, mut error) = (vec![0.0; 3 + 2 * inputs], f64::INFINITY);
    // Each round gives less weight to the frames that fitted worst, such as those of a collision.
    for _ in 0..ROUNDS {
        let mut equations = Equations::new(weights.len());
        for (row, target) in rows {
            equations.add(
                row,
                *target,
                1.0 / (1.0 + ((target - dot(row, &weights)) / error.max(NEGLIGIBLE)).powi(2)),
            );
        }
        // The drift is barely regularised, so that it absorbs what all the inputs have in common.
        for index in 0..weights.len() {
            equations.regularise(index, if index < 3 { 1e-9 } else { 1e-3 }, 0.0);
        }
        weights = equations.solve()?;
        error = rows.iter().map(|(row, it)| (it - dot(row, &weights)).abs()).sum::<f64>()
            / rows.len() as f64
            + 1e-9;
    }
    let residual = error * error;
    let effects: Vec<Vector> =
        weights[3..].chunks(2).map(|pair| Vector { x: pair[0], y: pair[1] }).collect();
    let uses = |index: usize| rows.iter().map(|(row, _)| row[3 + 2 * index].powi(2)).sum::<f64>();
    let is_sure = |index: &usize| {
        effects[*index].length() * uses(*index).sqrt() > SIGNIFICANT * residual.sqrt()
    };
    let strongest =
        (0..inputs).filter(is_sure).map(|index| effects[index].length()).fold(1e-4, f64::max);
    let effect = |index: usize| {
        let counts = is_sure(&index) && effects[index].length() >= NOTABLE * strongest;
        if counts { effects[index] * unit } else { Vector::ZERO }
    };
    Some(MotionFit { inertia: weights[0], effects: (0..inputs).map(effect).collect(), residual })
        .filter(|_| residual.is_finite())
}
