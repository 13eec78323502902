//! Recognises a stick that showed only a few values, as one does that is worked by four keys.
//!
//! Each value could be fitted as an input of its own. But someone who always heads to the right
//! shows no other values to tell its effect by, and none with which to go left.

use super::{TrackFrame, open};
use crate::{
    game::{
        Game, Value,
        controls::{Controls, Movement, Vector},
    },
    learn::distinct,
};

/// The controls of an actor that moves freely, if two numbers of one action are such a stick.
pub(super) fn controls(
    game: &Game,
    frames: &[TrackFrame<'_>],
    inputs: &[Movement],
) -> Option<Controls> {
    let as_axis = |input: &Movement| match number(input) {
        Some(_) => Movement { value: None, ..input.clone() },
        None => input.clone(),
    };
    let axes = distinct(inputs.iter().map(as_axis));
    if axes == inputs || axes.iter().filter(|it| it.is_axis()).count() < 2 {
        return None;
    }
    let mut controls = open::controls(frames, &axes);
    let stick: Vec<Movement> = controls.moves.iter().filter(|it| it.is_axis()).cloned().collect();
    let shown = inputs.iter().filter(|it| stick.iter().any(|axis| is_same_param(it, axis)));
    // Numbers that count from zero may be codes, such as 1 for left and 2 for right.
    let is_code = |it: &Movement| number(it).is_some_and(|it| it >= 0.0 && it.fract() == 0.0);
    if !is_stick(&stick) || shown.clone().all(is_code) {
        return None;
    }
    // A game that was only ever given a few values may not take others.
    if let Some(values) = shown.map(number).collect::<Option<Vec<f64>>>() {
        controls.moves.retain(|it| !it.is_axis());
        controls.moves.extend(stick.iter().flat_map(|axis| positions(game, axis, &values)));
    }
    Some(controls)
}

fn number(input: &Movement) -> Option<f64> {
    input.value.as_ref().and_then(Value::as_number)
}

fn is_same_param(a: &Movement, b: &Movement) -> bool {
    (&a.action, &a.param) == (&b.action, &b.param)
}

fn is_stick(axes: &[Movement]) -> bool {
    let [a, b] = axes else { return false };
    let is_across = Vector::from(a.by).cross(b.by.into()).abs() > 0.9;
    a.action == b.action && is_across && !a.relative
}

/// A move for rest, and for each value that either axis showed, in both directions.
fn positions(game: &Game, axis: &Movement, shown: &[f64]) -> Vec<Movement> {
    let params = game.action(&axis.action).into_iter().flat_map(|action| &action.params);
    let range = params.filter(|it| Some(&it.name) == axis.param.as_ref()).find_map(|it| it.range);
    let mut values: Vec<f64> = shown.iter().flat_map(|it| [*it, 0.0 - it]).chain([0.0]).collect();
    values.retain(|it| range.is_none_or(|[least, most]| (least..=most).contains(it)));
    values.sort_by(f64::total_cmp);
    values.dedup();
    let position = |value: f64| Movement {
        value: Some(value.into()),
        by: axis.by.map(|it| if value == 0.0 { 0.0 } else { it * value.signum() + 0.0 }),
        ..axis.clone()
    };
    values.into_iter().map(position).collect()
}
