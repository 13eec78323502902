//! What the inputs do to an actor that moves freely. Its velocity is fitted by least squares as a
//! share of the one before, plus a push from each input, in the world's frame or its own. The rate
//! at which it turns is fitted likewise.

use super::{TrackFrame, aim, amount_in, rounded, wrapped};
use crate::{
    game::{
        Value,
        controls::{Controls, Heading, Movement, Vector},
    },
    learn::{
        keys::linear::{Equations, dot},
        quantile, share,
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
const NEARLY_ALWAYS: f64 = 0.9;

/// One least-squares fit.
struct MotionFit {
    /// The share that is kept from the frame before.
    inertia: f64,
    /// For each input. A turn has only an `x`.
    effects: Vec<Vector>,
    /// What happens whatever the inputs are, such as falling.
    drift: Vector,
    /// The square of the mean error.
    residual: f64,
}

impl MotionFit {
    /// How many numbers it takes to state the drift and the effects.
    fn size(&self) -> usize {
        let directions = self.effects.iter().chain([&self.drift]).flat_map(|it| direction(*it));
        directions.filter(|it| *it != 0.0).count()
    }
}

pub(super) fn controls(frames: &[TrackFrame<'_>], inputs: &[Movement]) -> Controls {
    let velocity = |(track, entry): TrackFrame<'_>| track.velocity(entry);
    // An input that is always given looks like a drift, so a fit without one is tried first.
    // Otherwise the drift must stay, to take up what inputs that replace each other have in common.
    let is_always_given = |input: &Movement| {
        share(frames, |(track, entry)| amount_in(input, track, *entry) != 0.0) >= NEARLY_ALWAYS
    };
    let drifts: &[bool] = if inputs.iter().any(is_always_given) { &[false, true] } else { &[true] };
    let numbers = frames.first().and_then(|(track, entry)| track.entity(*entry)).into_iter();
    let numbers = numbers
        .flat_map(|it| it.attributes.iter())
        .filter(|(_, it)| matches!(it, Value::Number(_)));
    let headings = numbers.take(30).flat_map(|(attribute, _)| {
        SCALES.map(|scale| Heading { attribute: attribute.clone(), scale, ..Heading::default() })
    });
    let (mut heading, inertia, effects) =
        match best_fit(frames, inputs, drifts, &velocity, &|_| Some(0.0)) {
            Some(world) => {
                let in_own_frame = |heading: Heading| {
                    let fit = best_fit(frames, inputs, &[true], &velocity, &|(track, entry)| {
                        heading.of(track.entity(entry)?)
                    })?;
                    (fit.residual < CLEARLY_LESS * world.residual).then_some((Some(heading), fit))
                };
                let own = headings.filter_map(in_own_frame);
                let own = own.min_by(|a, b| a.1.residual.total_cmp(&b.1.residual));
                let (heading, fit) = own.unwrap_or((None, world));
                (heading, fit.inertia, fit.effects)
            }
            None => (aim::heading(frames, headings), 0.0, vec![Vector::ZERO; inputs.len()]),
        };

    let turns = heading.as_ref().and_then(|heading| {
        let turned = |(track, entry): TrackFrame<'_>| {
            let [before, after] = [entry, entry + 1].map(|it| heading.of(track.entity(it)?));
            Some(Vector { x: wrapped(after? - before?), y: 0.0 })
        };
        best_fit(frames, inputs, drifts, &turned, &|_| Some(0.0))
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
        heading.offset += offset;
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
    let inertia = (inertia.clamp(0.0, 1.0) * 20.0).round() / 20.0;
    Controls { moves, heading, inertia, ..Controls::default() }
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

/// What a fit assumes.
#[derive(Clone, Copy)]
struct MotionModel<'a> {
    /// The frames after which an input's effect shows.
    delay: usize,
    has_inertia: bool,
    has_drift: bool,
    speed: Speed<'a>,
}

/// How hard the inputs that are given together push.
#[derive(Clone, Copy)]
enum Speed<'a> {
    /// Each by its amount.
    Added,
    /// The marked ones share one speed, so that a diagonal is no faster than a straight line.
    Shared(&'a [bool]),
    /// Each at full strength, as where a game reads a stick as four keys.
    Full,
}

impl Speed<'_> {
    fn pushes(self, amounts: Vec<f64>) -> Vec<f64> {
        match self {
            Self::Added => amounts,
            Self::Shared(marks) => {
                let shared = amounts.iter().zip(marks).filter(|(_, shares)| **shares);
                let total = shared.map(|(amount, _)| amount * amount).sum::<f64>().sqrt().max(1.0);
                amounts.iter().map(|amount| amount / total).collect()
            }
            Self::Full => amounts.iter().map(|it| f64::from(*it != 0.0).copysign(*it)).collect(),
        }
    }
}

/// Of the fits that are about as good as the best, the first that takes the fewest numbers. `drifts`
/// says whether to try without a drift, with one, or both.
fn best_fit(
    frames: &[TrackFrame<'_>],
    inputs: &[Movement],
    drifts: &[bool],
    rate: &dyn Fn(TrackFrame<'_>) -> Option<Vector>,
    heading: &dyn Fn(TrackFrame<'_>) -> Option<f64>,
) -> Option<MotionFit> {
    const MAX_ROWS: usize = 600;
    let sample: Vec<TrackFrame<'_>> =
        crate::learn::sample_evenly(frames, MAX_ROWS).copied().filter(|it| it.1 > 0).collect();
    // A jump across the level is no effect of an input.
    let rates =
        sample.iter().filter_map(|frame| rate(*frame)).map(Vector::length).filter(|it| *it > 0.0);
    let fastest = Some(5.0 * quantile(rates.collect(), 0.9)).filter(|it| *it > 0.0)?;
    let fit = |model: MotionModel<'_>| {
        let MotionModel { delay, has_inertia, has_drift, speed } = model;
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
            let amounts = inputs.iter().map(|input| amount_in(input, track, entry - delay));
            let amounts = speed.pushes(amounts.collect());
            for axis in [Vector { x: 1.0, y: 0.0 }, Vector { x: 0.0, y: 1.0 }] {
                let pushes =
                    amounts.iter().flat_map(|it| [it * ahead.dot(axis), it * aside.dot(axis)]);
                let kept = f64::from(has_inertia) * before.dot(axis) / fastest;
                let drift = axis * f64::from(has_drift);
                let row = [kept, drift.x, drift.y].into_iter().chain(pushes).collect();
                rows.push((row, now.dot(axis) / fastest));
            }
        }
        fitted(&rows, inputs.len(), fastest)
    };
    // A key that moves nothing, such as one that fires, takes no share of the speed. A rough fit
    // finds those keys. It has no inertia, which could stand in for all that are held for long.
    let pushing: Vec<bool> = inputs.iter().map(|it| it.value != Some(0.into())).collect();
    let rough = MotionModel {
        delay: 0,
        has_inertia: false,
        has_drift: false,
        speed: Speed::Shared(&pushing),
    };
    let effects = fit(rough)?.effects.into_iter().zip(&pushing);
    let moving: Vec<bool> = effects.map(|(it, pushes)| *pushes && it != Vector::ZERO).collect();
    let speeds = [
        Some(Speed::Added),
        (moving.iter().filter(|it| **it).count() > 1).then_some(Speed::Shared(&moving)),
        inputs.iter().any(Movement::is_axis).then_some(Speed::Full),
    ];
    let mut fits = Vec::new();
    for &has_drift in drifts {
        for speed in speeds.into_iter().flatten() {
            let model = |delay| MotionModel { delay, has_inertia: true, has_drift, speed };
            let delayed = (0..2).map(model).filter_map(fit);
            fits.extend(delayed.min_by(|a, b| a.residual.total_cmp(&b.residual)));
        }
    }
    let least = fits.iter().map(|it| it.residual).fold(f64::INFINITY, f64::min);
    let is_good = |it: &MotionFit| CLEARLY_LESS * it.residual <= least.max(NEGLIGIBLE.powi(2));
    fits.into_iter().filter(is_good).min_by_key(MotionFit::size)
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
    let drift = Vector { x: weights[1], y: weights[2] };
    let drift = if drift.length() >= NOTABLE * strongest { drift * unit } else { Vector::ZERO };
    let effects = (0..inputs).map(effect).collect();
    residual.is_finite().then_some(MotionFit { inertia: weights[0], effects, drift, residual })
}
