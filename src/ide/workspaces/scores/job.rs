//! The workspace's one job at a time, since its games take the cores and an outside game's port.

use std::net::SocketAddr;

use super::{ID, Page, ScoresState, ScoresWorkspace};
use crate::{
    game::Error,
    ide::context::{CommandContext, JobResult},
    project::Job,
    scores::LevelSource,
};

pub(super) struct GamesJob {
    pub id: u64,
    pub kind: JobKind,
    /// Where an outside game is awaited.
    pub address: Option<SocketAddr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    Rehearsal,
    Practice,
    Other,
}

impl ScoresState {
    pub(super) fn running<'a>(
        &'a self,
        jobs: &'a [Job<JobResult>],
    ) -> Option<(&'a GamesJob, &'a Job<JobResult>)> {
        let own = self.job.as_ref()?;
        Some((own, jobs.iter().find(|job| job.id == own.id)?))
    }
}

impl ScoresWorkspace {
    /// Shows the page on which a new job will be followed, unless another is under way.
    pub(super) fn prepare_job(
        &mut self,
        cx: &mut CommandContext<'_>,
        page: Page,
    ) -> Result<(), Error> {
        if let Some((_, job)) = self.state.running(cx.running_jobs()) {
            return Err(Error::new(format!("{} is under way; stop that first", job.name)));
        }
        (self.state.page, self.replay) = (page, None);
        cx.release_port()?;
        cx.carry_out(ID)
    }

    /// The levels of the selected library, with the grid and the set-up as they are now.
    pub(super) fn open_levels(&self, cx: &CommandContext<'_>) -> Result<LevelSource, Error> {
        let model = &*cx.model;
        let library = &model.library()?.library;
        LevelSource::open(&model.project, library, &self.state.grid, model.run_setup())
    }
}
