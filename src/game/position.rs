//! Recognises the ways in which games write a position other than as `x`, `y` and `z`.

use serde::{Deserialize, Deserializer};

use super::{Name, Point, Record, Value, name::NameInterner, record_reader::Fields};

/// In any letter case. Each may be a list of two or three numbers, or an object with the axes.
const NAMES: [&str; 4] = ["position", "pos", "location", "transform.position"];

/// The coordinates that were given.
pub(super) type Axes = [Option<f64>; 3];

/// The point with these coordinates, and those of `before` for the rest.
pub(super) fn point(axes: Axes, before: Option<Point>) -> Option<Point> {
    let ([x, y, z], old) = (axes, before.unwrap_or_default());
    (axes != [None; 3])
        .then(|| Point { x: x.unwrap_or(old.x), y: y.unwrap_or(old.y), z: z.unwrap_or(old.z) })
        .or(before)
}

pub(super) fn is_name(name: &[u8]) -> bool {
    NAMES.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name))
}

/// 0 for `x` or `X`, and so on.
pub(super) fn axis(name: &[u8]) -> Option<usize> {
    [b"x", b"y", b"z"].iter().position(|axis| axis.eq_ignore_ascii_case(name))
}

/// Whether an entity's position, or a part of it, answers to this name in a condition.
pub(crate) fn names_position(name: &str) -> bool {
    is_name(name.as_bytes()) || axis(name.as_bytes()).is_some()
}

/// Removes an entity's position from `fields` and returns it. In an update, `updated` holds the
/// entity's existing attributes, which are never taken for a position.
pub(super) fn take(fields: &mut Fields, updated: Option<&Record>) -> Axes {
    let is_free = |name: &Name| updated.is_none_or(|attributes| attributes.value(name).is_none());
    let list = fields
        .find(|name, value| value.as_point().is_some() && is_name(name.utf8()) && is_free(name));
    if let Some(Point { x, y, z }) = list.and_then(|index| fields.remove(index).as_point()) {
        return [Some(x), Some(y), Some(z)];
    }
    let coordinate = fields
        .find(|name, _| owner(name).is_some_and(|it| is_name(it.as_bytes())) && is_free(name));
    if let Some(name) = coordinate.map(|index| fields.names()[index].clone()) {
        return take_axes(fields, &name[..name.len() - 1], is_free);
    }
    // An `X` without a `Y` is not assumed to be a coordinate.
    let has = |axis: &str| {
        fields.find(|name, value| *name == axis && value.as_number().is_some()).is_some()
    };
    if updated.is_some() || (has("X") && has("Y")) {
        take_axes(fields, "", is_free)
    } else {
        [None; 3]
    }
}

/// `to` for `to.x`.
fn owner(name: &Name) -> Option<&str> {
    match name.utf8() {
        [.., b'.', last] if axis(&[*last]).is_some() => Some(&name[..name.len() - 2]),
        _ => None,
    }
}

fn take_axes(fields: &mut Fields, prefix: &str, is_free: impl Fn(&Name) -> bool) -> Axes {
    [0, 1, 2].map(|wanted| {
        let is_axis = |name: &Name| {
            name.utf8().strip_prefix(prefix.as_bytes()).and_then(axis) == Some(wanted)
        };
        let index = fields
            .find(|name, value| is_axis(name) && value.as_number().is_some() && is_free(name))?;
        fields.remove(index).as_number()
    })
}

/// Reads an action's arguments, among which a position may be an object.
pub(crate) fn arguments<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Record, D::Error> {
    let given = Record::deserialize(deserializer)?;
    let owners: Vec<&str> = given
        .iter()
        .filter_map(|(name, _)| owner(name))
        .take(super::limits::PARAMETERS.max)
        .collect();
    if owners.is_empty() {
        return Ok(given);
    }
    let (mut fields, mut known) = (Fields::default(), NameInterner::default());
    for (name, value) in given.iter() {
        fields.push(name, value.clone(), &mut known);
    }
    for owner in owners {
        if let Some(point) = point(take_axes(&mut fields, &format!("{owner}."), |_| true), None) {
            fields.push(owner, Value::from(point), &mut known);
        }
    }
    Ok(Record::of(fields.names().into(), &fields.values))
}
