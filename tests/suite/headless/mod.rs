//! What the window does, done without one: live games, editing rules and scores.

mod carrying;
mod editing;
mod live;
#[cfg(feature = "ide")]
mod manual;
mod scores;

use std::{path::Path, sync::Arc};

use playact::internal::project::{Project, sample};

/// The sample project, which is for the RTS and has three traces and a library.
fn sample_project(home: &Path) -> Project {
    Project::open(&sample::in_home(home).unwrap(), Arc::new(|| {})).unwrap()
}
