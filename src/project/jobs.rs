//! Slow work, on threads of its own. The frame polls for what has finished, and never waits.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{Receiver, channel},
    },
    thread,
};

use crate::game::Error;

/// Tells whoever polls that there is something to find.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// The jobs under way. Each ends with a `T` or an error.
pub struct Jobs<T> {
    running: Vec<Job<T>>,
    started: u64,
    waker: Waker,
}

pub struct Job<T> {
    pub id: u64,
    /// What it does, as in "Learning light-rush".
    pub name: String,
    pub progress: Arc<Progress>,
    result: Receiver<Result<T, Error>>,
    /// Cancelling only asks it to stop, and its result is still delivered.
    keeps_result: bool,
}

/// What a job and the window tell each other while it runs.
#[derive(Debug, Default)]
pub struct Progress {
    /// Raised when the job should stop.
    pub cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Progress {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn set_total(&self, total: usize) {
        self.total.store(total, Ordering::Relaxed);
    }

    pub fn add(&self, done: usize) {
        self.done.fetch_add(done, Ordering::Relaxed);
    }

    /// From 0 to 1; `None` if the job does not know how much there is to do.
    pub fn share(&self) -> Option<f32> {
        let [done, total] = [&self.done, &self.total].map(|count| count.load(Ordering::Relaxed));
        (total > 0).then(|| (done as f32 / total as f32).min(1.0))
    }
}

impl<T: Send + 'static> Jobs<T> {
    pub fn new(waker: Waker) -> Self {
        Self { running: Vec::new(), started: 0, waker }
    }

    /// Starts a job and gives its id.
    pub fn start(
        &mut self,
        name: String,
        work: impl FnOnce(&Progress) -> Result<T, Error> + Send + 'static,
    ) -> u64 {
        let (progress, (sender, result)) = (Arc::new(Progress::default()), channel());
        let (shared, waker, title) = (progress.clone(), self.waker.clone(), name.clone());
        thread::spawn(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&shared)));
            let outcome = outcome.unwrap_or_else(|_| {
                Err(Error::new(format!("{title} stopped on a fault in Playact")))
            });
            if sender.send(outcome).is_ok() {
                waker();
            }
        });
        self.started += 1;
        self.running.push(Job { id: self.started, name, progress, result, keeps_result: false });
        self.started
    }

    pub fn running(&self) -> &[Job<T>] {
        &self.running
    }

    /// For a job whose work so far is worth having.
    pub fn keep_result_if_cancelled(&mut self, id: u64) {
        for job in self.running.iter_mut().filter(|job| job.id == id) {
            job.keeps_result = true;
        }
    }

    /// A cancelled job gives no result, unless [`Self::keep_result_if_cancelled`] asked for it.
    pub fn cancel(&mut self, id: u64) {
        for job in self.running.iter().filter(|job| job.id == id) {
            job.progress.cancelled.store(true, Ordering::Relaxed);
        }
        self.running.retain(|job| job.id != id || job.keeps_result);
    }

    pub fn cancel_all(&mut self) {
        self.running.clear();
    }

    /// The id and the result of a job that has ended, if any has.
    pub fn poll(&mut self) -> Option<(Job<T>, Result<T, Error>)> {
        let mut jobs = self.running.iter().enumerate();
        let (index, result) =
            jobs.find_map(|(index, job)| Some((index, job.result.try_recv().ok()?)))?;
        Some((self.running.remove(index), result))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}
