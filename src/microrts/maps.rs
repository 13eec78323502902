use std::{path::Path, sync::Arc};

use super::{document::Node, schema};
use crate::{
    game::{Error, did_you_mean},
    project::files,
    sandbox::rts::{Map, UnitTable},
};

macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/maps/", $name, ".xml")))),*]
    };
}

/// The names and files of the maps that the binary carries, smallest first.
pub const BUILT_IN_MAPS: [(&str, &str); 7] = embed![
    "meadow-8",
    "orchard-10",
    "crossing-12",
    "plains-16",
    "ridge-16",
    "twin-forts-20",
    "canyon-24"
];

/// Reads a map, to be played with the standard unit table.
pub fn read_map(name: &str, text: &str) -> Result<Map, Error> {
    let node = Node::from_xml(text, schema::STATE, "map")?;
    Ok(Map {
        name: name.into(),
        world: schema::world(&node, &Arc::new(UnitTable::standard()), 0, None)?,
    })
}

pub fn built_in_map(name: &str) -> Option<Map> {
    BUILT_IN_MAPS
        .iter()
        .find(|(known, _)| *known == name)
        .and_then(|(name, text)| read_map(name, text).ok())
}

pub fn built_in_maps() -> Vec<Map> {
    BUILT_IN_MAPS.iter().filter_map(|(name, _)| built_in_map(name)).collect()
}

/// The built-in map of this name, or else the map file at this path.
pub fn load_map(name: impl AsRef<Path>) -> Result<Map, Error> {
    let path = name.as_ref();
    let name = path.to_string_lossy();
    if let Some(map) = built_in_map(&name) {
        return Ok(map);
    }
    if !path.exists() {
        let hint = did_you_mean(&name, BUILT_IN_MAPS.map(|(name, _)| name));
        return Err(Error::new(format!(
            "there is no such file, and no built-in map of this name; {hint}"
        ))
        .in_file(name));
    }
    read_map(&name, &files::read_text(path)?).map_err(|error| error.in_file(name))
}
