//! The window.

use std::path::PathBuf;

use crate::game::Error;

/// Opens the IDE on a project folder, or on the sample project.
pub fn run(_folder: Option<PathBuf>) -> Result<(), Error> {
    Err(Error::new("the window is not built yet"))
}
