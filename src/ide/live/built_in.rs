use std::sync::Arc;

use super::{Purpose, RtsSetup, Setup, outside::OutsideSetup};
use crate::{game::Error, project::Project, sandbox};

/// How the project's game is set up until the author says otherwise. Any that is not built in has to connect.
pub fn setup(project: &Project, purpose: Purpose) -> Result<Arc<dyn Setup>, Error> {
    Ok(match project.game().name.as_str() {
        sandbox::rts::NAME => Arc::new(RtsSetup::first(purpose)?),
        sandbox::stage::NAME => crate::ide::stage::setup(project)?,
        _ => Arc::new(OutsideSetup::default()),
    })
}
