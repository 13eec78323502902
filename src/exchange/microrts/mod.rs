//! The files and the socket protocol of microRTS.

mod document;
mod maps;
mod schema;

pub use maps::{BUILT_IN_MAPS, built_in_map, built_in_maps, load_map, read_map};
pub use schema::read_unit_table;
