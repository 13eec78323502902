//! Long work on all cores, with a bar that draws itself only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

use super::pool;
use crate::{game::Error, project::Threads};

/// Runs `work` on so many threads, or one for each core.
pub(super) fn with_progress<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce(&Threads<'_>, &ProgressBar) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    const TICKS: u64 = 1000;
    let pool = pool(threads)?;
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed:>3} {wide_msg}")
        .map_err(Error::new)?;
    let bar = ProgressBar::new(TICKS).with_style(style);
    let report = |doing: &str, share: f64| {
        let position = (share * TICKS as f64) as u64;
        if position > bar.position() {
            bar.set_position(position);
            bar.set_message(doing.to_string());
        }
    };
    let done = pool.install(|| work(&Threads { report: &report, ..Threads::UNWATCHED }, &bar));
    bar.finish_and_clear();
    done
}
