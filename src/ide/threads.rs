//! A background job's work, shared among all cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::project::{Progress, Threads};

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
