//! A background job's work, shared among all cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{
    game::{Error, workers::DynWorkers},
    project::{Progress, Threads},
};

/// Runs work on every core, for a job.
pub(super) fn for_job<T, E>(
    progress: &Progress,
    work: impl FnOnce(&Threads<'_>) -> Result<T, E>,
) -> Result<T, E> {
    const TICKS: usize = 1000;
    progress.set_total(TICKS);
    let reached = AtomicUsize::new(0);
    let report = |_: &str, share: f64| {
        let now = (share * TICKS as f64) as usize;
        progress.add(now.saturating_sub(reached.fetch_max(now, Relaxed)));
    };
    work(&Threads { is_cancelled: &|| progress.is_cancelled(), report: &report })
}

/// Runs work on a pool of its own, with a core to spare, so that the window and its other jobs
/// never wait behind a long run of games.
pub(super) fn for_games<T: Send>(
    progress: &Progress,
    work: impl FnOnce(&DynWorkers<'_>) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let count = std::thread::available_parallelism()
        .map_or(1, |cores| cores.get().saturating_sub(1).max(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().map_err(Error::new)?;
    let threads = Threads { is_cancelled: &|| progress.is_cancelled(), ..Threads::UNWATCHED };
    pool.install(|| work(&DynWorkers::new(&threads)))
}
