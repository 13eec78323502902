//! Parallelism, progress and cancellation for long jobs, without any threads of its own.

use std::{ops::Range, sync::Mutex};

/// How a long job runs in parallel, reports progress and is cancelled. The caller implements it,
/// and so owns the threads. No result may depend on how the work is divided.
pub trait Workers: Sync {
    /// Calls `work` with each number below `count`, in any order and on any thread, and returns the
    /// results in order.
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T>;

    fn is_cancelled(&self) -> bool {
        false
    }

    /// Reports what is being done, and the fraction of it that is finished.
    fn report(&self, _doing: &str, _share: f64) {}

    fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Runs everything on the calling thread, and is never cancelled.
#[derive(Clone, Copy, Debug)]
pub struct Sequential;

impl Workers for Sequential {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..count).map(work).collect()
    }
}

/// Type-erased [`Workers`], so that generic code that uses them is compiled only once.
pub struct DynWorkers<'a> {
    each: Box<dyn Fn(usize, Work<'_>) + Sync + 'a>,
    is_cancelled: Box<dyn Fn() -> bool + Sync + 'a>,
}

type Work<'a> = &'a (dyn Fn(usize) + Sync);

impl<'a> DynWorkers<'a> {
    pub fn new(workers: &'a impl Workers) -> Self {
        Self {
            each: Box::new(|count, work| drop(workers.map(count, work))),
            is_cancelled: Box::new(|| workers.is_cancelled()),
        }
    }
}

impl Workers for DynWorkers<'_> {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        if count < 2 {
            return Sequential.map(count, work);
        }
        let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
        (self.each)(count, &|index| {
            let result = work(index);
            if let Ok(mut slot) = results[index].lock() {
                *slot = Some(result);
            }
        });
        results.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
    }

    fn is_cancelled(&self) -> bool {
        (self.is_cancelled)()
    }
}

/// The workers for one stage of a job. The stage's progress is reported as a range of the whole
/// job's.
pub struct Subtask<'a, W> {
    workers: &'a W,
    shares: Range<f64>,
}

impl<'a, W: Workers> Subtask<'a, W> {
    pub fn new(workers: &'a W, shares: Range<f64>) -> Self {
        Self { workers, shares }
    }

    /// The stage at `index`, of `count` equal ones.
    pub fn nth(workers: &'a W, index: usize, count: usize) -> Self {
        Self::new(workers, index as f64 / count as f64..(index + 1) as f64 / count as f64)
    }
}

impl<W: Workers> Workers for Subtask<'_, W> {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.workers.map(count, work)
    }

    fn is_cancelled(&self) -> bool {
        self.workers.is_cancelled()
    }

    fn report(&self, doing: &str, share: f64) {
        self.workers
            .report(doing, self.shares.start + share * (self.shares.end - self.shares.start));
    }
}

/// The workers for code that already runs on a worker thread: sequential, but cancellable.
pub(crate) struct Nested<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl Workers for Nested<'_> {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        Sequential.map(count, work)
    }

    fn is_cancelled(&self) -> bool {
        self.0()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;
