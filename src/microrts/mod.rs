//! The files and the socket protocol of microRTS.

mod document;
mod flaws;
mod level;
mod lift;
mod maps;
mod replay;
mod schema;
mod socket;
mod verify;

pub use flaws::{Flaw, SIDE_NAMES, flaws};
pub use level::{Level, Paint, Symmetry};
pub use lift::{LiftedReplay, import, import_under_fog};
pub use maps::{BUILT_IN_MAPS, built_in_map, built_in_maps, load_map, read_map};
pub use replay::Replay;
pub use schema::read_unit_table;
pub use socket::serve_connection;
pub use verify::{Verification, verify};
