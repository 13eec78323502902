//! The schemas that only a build with the window offers.

use super::settings::{self, Settings};
use crate::{
    schema::SchemaEntry,
    scores::files::{GRID, Grid, SCORES, Scores},
};

/// The files that only the window reads and writes.
pub const SCHEMAS: &[SchemaEntry] = &[
    SchemaEntry::new("grid", "The maps and opponents that a project rehearses with", |it| {
        GRID.schema::<Grid>(it)
    })
    .read_by(|text| Grid::from_json(text).map(drop)),
    SchemaEntry::new("scores", "The results of a library's last rehearsal", |it| {
        SCORES.schema::<Scores>(it)
    })
    .read_by(|text| Scores::from_json(text).map(drop)),
    SchemaEntry::new("settings", "What the window remembers", |it| {
        settings::FORMAT.schema::<Settings>(it)
    })
    .read_by(|text| Settings::from_json(text).map(drop)),
];
