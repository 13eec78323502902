use super::{
    scores::record::{GRID, Grid, SCORES, Scores},
    settings::{self, Settings},
};
use crate::exchange::schema::Subject;

/// The files that only the window reads and writes.
pub const SCHEMAS: &[Subject] = &[
    Subject::new("grid", "The maps and opponents that a project rehearses with", |it| GRID.schema::<Grid>(it)),
    Subject::new("scores", "The results of a library's last rehearsal", |it| SCORES.schema::<Scores>(it)),
    Subject::new("settings", "What the window remembers", |it| settings::FORMAT.schema::<Settings>(it)),
];
