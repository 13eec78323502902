//! Reads fields as other programs write them: whole numbers with a point, and null for what is left
//! out.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de};

use super::Cell;
use crate::game::{Name, json::Whole};

pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

pub fn cell<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Cell>, D::Error> {
    Ok(Option::<[Whole; 2]>::deserialize(from)?.map(|cell| cell.map(|number| number.0)))
}

pub fn cells<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Name, Cell>, D::Error> {
    let cells: BTreeMap<Name, [Whole; 2]> = or_default(from)?;
    Ok(cells.into_iter().map(|(id, cell)| (id, cell.map(|number| number.0))).collect())
}

pub fn feelings<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Name, i32>, D::Error> {
    let feelings: BTreeMap<Name, Whole> = or_default(from)?;
    Ok(feelings.into_iter().map(|(id, feeling)| (id, feeling.0)).collect())
}

pub fn ticks<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let ticks = Option::<Whole>::deserialize(from)?.map_or(0, |ticks| ticks.0);
    ticks
        .try_into()
        .map_err(|_| de::Error::custom(format!("ticks are counted from 0, and {ticks} is less")))
}
