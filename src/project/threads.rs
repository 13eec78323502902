use rayon::prelude::*;

use crate::drama::Workers;

/// [`Workers`] on the current rayon pool, which by default has a thread for each core.
#[derive(Clone, Copy)]
pub struct Threads<'a> {
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Called with what is being done, and the fraction that is finished.
    pub report: &'a (dyn Fn(&str, f64) + Sync),
}

impl Threads<'_> {
    /// Nobody cancels the work or follows it.
    pub const UNWATCHED: Self = Self { is_cancelled: &|| false, report: &|_, _| {} };
}

impl Workers for Threads<'_> {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        // Through `dyn`, so that rayon is compiled once for each type of result and not for each
        // closure.
        let work: &(dyn Fn(usize) -> T + Sync) = &work;
        share_out(count, work)
    }

    fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }

    fn report(&self, doing: &str, share: f64) {
        (self.report)(doing, share);
    }
}

fn share_out<T: Send>(count: usize, work: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    (0..count).into_par_iter().map(work).collect()
}
