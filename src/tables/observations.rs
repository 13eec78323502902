//! The columns of a table that describe the state in which a row's action was chosen.

use std::sync::Arc;

use super::{
    headings::{ColumnRole, Heading, without_asides},
    names::{Spellings, is_blank, is_formula_error, key},
    numbers::Decimal,
    sheet::Sheet,
};
use crate::game::{Entity, Name, Point, State, Value, json, limits};

/// Columns that are about the table and not the game, and those that an entity has already.
const NOT_STATE: &str =
    "note notes comment comments remark remarks description row line no nr index id kind x y z";
const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug)]
pub struct Column {
    /// Its index in a row.
    pub index: usize,
    /// What stands before the dot of a heading such as `oven.hot`.
    pub owner: Option<String>,
    pub attribute: Name,
    /// The whole heading, as the name of an argument.
    pub name: String,
}

pub fn columns(sheet: &Sheet<'_>) -> Vec<Column> {
    let is_state = |name: &str| !name.is_empty() && !NOT_STATE.split(' ').any(|word| word == name);
    let can_be_owned = |name: &str| is_state(name) || AXES.contains(&name);
    let column = |(heading, index): (&Heading, usize)| {
        let written = without_asides(sheet.header.cell(index));
        let dotted = written
            .split_once('.')
            .filter(|(owner, rest)| !owner.is_empty() && can_be_owned(&spelled(rest)));
        let (owner, attribute) =
            dotted.map_or((None, &*written), |(owner, rest)| (Some(spelled(owner)), rest));
        Column { index, owner, attribute: spelled(attribute).into(), name: heading.name.clone() }
    };
    let mut columns: Vec<_> =
        sheet.columns(ColumnRole::Other).filter(|(it, _)| is_state(&it.name)).map(column).collect();
    columns.sort_by(|a, b| a.name.cmp(&b.name));
    columns.truncate(limits::ATTRIBUTES.max);
    columns
}

/// `Hit points` becomes `hit_points`. One that starts in lower case, as `hitPoints` does, is
/// spelled as in the game.
fn spelled(heading: &str) -> String {
    let words = heading
        .split(|letter: char| !letter.is_alphanumeric() && letter != '.')
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(char::is_lowercase) { name } else { name.to_lowercase() }
}

/// One cell, with the entity that it is about. `None` is the globals.
pub struct Observation {
    pub owner: Option<Name>,
    pub attribute: Name,
    pub value: Value,
}

pub fn value(cell: &str, mark: Decimal, names: &Spellings) -> Value {
    match key(cell).as_str() {
        "true" | "yes" => true.into(),
        "false" | "no" => false.into(),
        "n/a" | "nan" | "null" => Value::Null,
        _ if is_blank(cell) || is_formula_error(cell) => Value::Null,
        _ if let Some(sign) = infinite(cell) => (sign * json::INFINITY).into(),
        _ => match mark.read(cell.trim_end_matches('%').trim_end()) {
            Some(number) => number.into(),
            None => names.find(cell).map_or_else(|| cell.into(), |name| name.clone().into()),
        },
    }
}

/// The sign of `inf` or `-Infinity`, as pandas and R write them.
fn infinite(cell: &str) -> Option<f64> {
    cell.parse::<f64>().ok().filter(|number| number.is_infinite()).map(f64::signum)
}

/// What was observed holds until it is observed again.
pub fn apply(state: &State, observations: Vec<Observation>) -> State {
    let (mut changed, mut globals) = (Vec::<Entity>::new(), state.globals().clone());
    for Observation { owner, attribute, value } in observations {
        let Some(owner) = owner else {
            globals.set(attribute, value);
            continue;
        };
        if changed.iter().all(|entity| entity.id != owner) {
            changed.extend(state.entity(&owner).cloned());
        }
        if let Some(entity) = changed.iter_mut().find(|entity| entity.id == owner) {
            observe(entity, attribute, value);
        }
    }
    changed.retain(|entity| state.entity(&entity.id) != Some(entity));
    state.patched(&changed.into_iter().map(Arc::new).collect::<Vec<_>>(), &[], globals)
}

/// A coordinate that is no number leaves the entity where it was.
fn observe(entity: &mut Entity, attribute: Name, value: Value) {
    let Some(axis) = AXES.iter().position(|axis| attribute == *axis) else {
        entity.attributes.set(attribute, value);
        return;
    };
    if let Some(number) = value.as_number() {
        let Point { x, y, z } = entity.position.get_or_insert_default();
        *[x, y, z][axis] = number;
    }
}
