//! Infers what the keys do to an actor that moves on a grid.

use std::collections::BTreeMap;

use super::{TrackFrame, amount_in, rounded, wrapped};
use crate::{
    game::{
        Name, Point, Value,
        controls::{Cell, Controls, Heading, Lattice, Movement, Vector},
    },
    learn::{commonest, distinct, grouped, sample_evenly, share},
};

/// An effect must show in this share of the frames in which there was any.
const CONSISTENT: f64 = 0.8;

/// The width of a cell, if the actor moves by one at a time and the other entities stand on cells
/// too.
pub(super) fn cell_width(frames: &[TrackFrame<'_>]) -> Option<f64> {
    let steps = frames
        .iter()
        .filter_map(|(track, entry)| track.displacement(*entry))
        .filter(|it| *it != Vector::ZERO);
    let lengths: Vec<f64> = steps.map(|step| rounded(step.x.abs().max(step.y.abs()), 6)).collect();
    let width = commonest(sample_evenly(&lengths, 200).copied())?;
    let positions = sample_evenly(frames, 50)
        .filter_map(|(track, entry)| Some((track, entry, track.position(*entry)?)));
    let offsets = positions.flat_map(|(track, entry, here)| {
        let lattice = Lattice::through(here, width);
        let others = track.others(*entry).filter_map(|entity| entity.position).take(100);
        others.map(move |there| Vector::between(there, lattice.point(lattice.cell(there))).length())
    });
    let is_on_cells = share(offsets, |offset| offset > 1e-3 * width) <= 1.0 - CONSISTENT;
    (is_on_cells && share(&lengths, |length| *length == width) >= CONSISTENT).then_some(width)
}

/// One frame in which an input was given.
struct KeyUse<'a> {
    frame: TrackFrame<'a>,
    step: Cell,
}

pub(super) fn controls(frames: &[TrackFrame<'_>], inputs: &[Movement], width: f64) -> Controls {
    let uses = |input: &Movement| -> Vec<KeyUse<'_>> {
        let given = frames
            .iter()
            .filter(|(track, entry)| !input.is_axis() && amount_in(input, track, *entry) != 0.0);
        let step = |(track, entry): &TrackFrame<'_>| {
            Some(Point::from(track.displacement(*entry)? * (1.0 / width)).cell())
        };
        given.filter_map(|frame| Some(KeyUse { frame: *frame, step: step(frame)? })).collect()
    };
    let uses: Vec<Vec<KeyUse<'_>>> = inputs.iter().map(uses).collect();
    let in_the_world = |(input, uses): (&Movement, &Vec<KeyUse<'_>>)| {
        // Only frames with no other input count, so that the step can be attributed to this one.
        let steps: Vec<Cell> =
            moving(uses).filter(|it| is_alone(it, input)).map(|it| it.step).collect();
        Movement { by: usual(steps).unwrap_or_default().map(f64::from), ..input.clone() }
    };
    let mut moves: Vec<Movement> = inputs.iter().zip(&uses).map(in_the_world).collect();
    let attributes = frames.first().and_then(|(track, entry)| track.entity(*entry)).into_iter();
    let attributes = attributes.flat_map(|entity| entity.attributes.iter()).map(|(name, _)| name);
    let mut hypotheses: Vec<(Heading, Vec<Movement>)> = Vec::new();
    for attribute in attributes {
        hypotheses
            .extend(turning(attribute, inputs, &uses).or_else(|| facing(attribute, &moves, &uses)));
    }
    let best = hypotheses
        .into_iter()
        .rev()
        .max_by_key(|(_, moves)| moves.iter().filter(|it| has_effect(it)).count());
    let heading = best.map(|(heading, own)| {
        moves = own;
        heading
    });

    Controls {
        moves: super::open::effective_moves(moves),
        heading,
        cell: Some(width),
        ..Controls::default()
    }
}

fn has_effect(input: &Movement) -> bool {
    input.by != [0.0; 2] || input.turn != 0.0
}

fn moving<'a, 'b>(uses: &'a [KeyUse<'b>]) -> impl Iterator<Item = &'a KeyUse<'b>> {
    // A key that seldom coincides with movement is not its cause.
    let is_cause = share(uses, |it| it.step != [0, 0]) >= 0.1;
    uses.iter().filter(move |it| is_cause && it.step != [0, 0])
}

/// Whether no other input was given in the frame, where a number of 0 is none.
fn is_alone(used: &KeyUse<'_>, input: &Movement) -> bool {
    let (track, entry) = used.frame;
    track.held(entry).all(|press| {
        let mut others =
            press.shown.action.args.iter().filter(|(name, _)| Some(*name) != input.param.as_ref());
        press.call.name == input.action
            && others.all(|(_, value)| value.as_number().is_none_or(|it| it == 0.0))
    })
}

/// The value that nearly all of these have, if there is one.
fn usual<T: PartialEq + Clone>(items: Vec<T>) -> Option<T> {
    commonest(items.iter().cloned()).filter(|usual| share(&items, |it| it == usual) >= CONSISTENT)
}

fn value_of<'a>(
    (track, entry): TrackFrame<'a>,
    later: usize,
    attribute: &Name,
) -> Option<&'a Value> {
    track.entity(entry + later)?.attributes.value(attribute).filter(|it| it.as_bool().is_none())
}

fn degrees(step: Cell) -> f64 {
    Vector::from(step.map(f64::from)).degrees().round().rem_euclid(360.0)
}

/// Tests the hypothesis that each key also turns the actor in its direction, and that the attribute
/// is the heading.
fn facing(
    attribute: &Name,
    moves: &[Movement],
    uses: &[Vec<KeyUse<'_>>],
) -> Option<(Heading, Vec<Movement>)> {
    let (mut ways, mut moves) = (Vec::new(), moves.to_vec());
    for (input, uses) in moves.iter_mut().zip(uses).filter(|(input, _)| has_effect(input)) {
        let value = usual(uses.iter().filter_map(|it| value_of(it.frame, 1, attribute)).collect())?;
        ways.push((value, degrees(input.by.map(|it| it as i32))));
        input.faces = true;
    }
    Some((heading(attribute, &ways)?, moves))
}

/// Tests the hypothesis that the attribute is the heading, some keys move the actor relative to it,
/// and others turn it.
fn turning(
    attribute: &Name,
    inputs: &[Movement],
    uses: &[Vec<KeyUse<'_>>],
) -> Option<(Heading, Vec<Movement>)> {
    let forward = uses.iter().rev().max_by_key(|uses| moving(uses).count())?;
    let steps = grouped(
        moving(forward).filter_map(|it| Some((value_of(it.frame, 0, attribute)?, it.step))),
    );
    let way = |(value, steps): (_, Vec<Cell>)| Some((value, degrees(usual(steps)?)));
    let mut ways: Vec<(&Value, f64)> = steps.into_iter().map(way).collect::<Option<_>>()?;
    let changes = |uses: &[KeyUse<'_>]| -> Vec<[Value; 2]> {
        let both =
            uses.iter().map(|it| [0, 1].map(|later| value_of(it.frame, later, attribute).cloned()));
        both.filter_map(|[from, to]| Some([from?, to?])).filter(|[from, to]| from != to).collect()
    };
    let turns: Vec<Vec<[Value; 2]>> = uses.iter().map(|uses| changes(uses)).collect();
    let way_of =
        |ways: &[(&Value, f64)], value: &Value| ways.iter().find(|it| it.0 == value).map(|it| it.1);
    let angle = |ways: &[(&Value, f64)], turns: &[[Value; 2]]| {
        usual(
            turns
                .iter()
                .filter_map(|[from, to]| Some(wrapped(way_of(ways, to)? - way_of(ways, from)?)))
                .collect(),
        )
    };
    // A heading in which the actor never walked is inferred from a turn into it or out of it.
    for own in turns.iter().cycle().take(3 * turns.len()) {
        let Some(angle) = angle(&ways, own) else { continue };
        for [from, to] in own {
            match (way_of(&ways, from), way_of(&ways, to)) {
                (Some(way), None) => ways.push((to, (way + angle).rem_euclid(360.0))),
                (None, Some(way)) => ways.push((from, (way - angle).rem_euclid(360.0))),
                _ => {}
            }
        }
    }
    let relative = |((input, uses), turns): ((&Movement, &Vec<KeyUse<'_>>), &Vec<[Value; 2]>)| {
        let own = |it: &KeyUse<'_>| {
            let way = way_of(&ways, value_of(it.frame, 0, attribute)?)?;
            Some(Point::from(Vector::from(it.step.map(f64::from)).rotated(-way)).cell())
        };
        let by = usual(moving(uses).filter_map(own).collect()).unwrap_or_default().map(f64::from);
        let turn = angle(&ways, turns).filter(|_| 2 * turns.len() > uses.len()).unwrap_or(0.0);
        Movement { by, relative: by != [0.0; 2], turn, ..input.clone() }
    };
    let moves: Vec<Movement> = inputs.iter().zip(uses).zip(&turns).map(relative).collect();
    Some((heading(attribute, &ways)?, moves))
        .filter(|(_, moves)| moves.iter().any(|it| it.turn != 0.0))
}

/// The mapping from an attribute's values to directions. `None` unless there are several values,
/// each with its own direction.
fn heading(attribute: &Name, ways: &[(&Value, f64)]) -> Option<Heading> {
    let is_telling = distinct(ways.iter().map(|it| it.0)).len() == ways.len();
    if ways.len() < 2 || !is_telling || distinct(ways.iter().map(|it| it.1)).len() < ways.len() {
        return None;
    }
    let plain = Heading { attribute: attribute.clone(), ..Heading::default() };
    let words = ways.iter().map(|(value, way)| Some((value.as_text()?.clone(), *way)));
    if let Some(words) = words.collect::<Option<BTreeMap<_, _>>>() {
        return Some(Heading { words, ..plain });
    }
    let numbers: Vec<[f64; 2]> =
        ways.iter().map(|(it, way)| Some([it.as_number()?, *way])).collect::<Option<_>>()?;
    let scales = super::open::SCALES.into_iter().chain([90.0, -90.0]);
    let linear = scales
        .map(|scale| (scale, wrapped(numbers[0][1] - scale * numbers[0][0]).round()))
        .find(|(scale, offset)| {
            numbers.iter().all(|[number, way]| wrapped(number * scale + offset - way).abs() < 1.0)
        });
    // Numbers may also be arbitrary codes for the directions.
    let listed =
        || numbers.iter().map(|[number, way]| (number.to_string().as_str().into(), *way)).collect();
    Some(match linear {
        Some((scale, offset)) => Heading { scale, offset, ..plain },
        None => Heading { words: listed(), ..plain },
    })
}
