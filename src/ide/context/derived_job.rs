//! A value that is computed in a job, and again whenever its inputs change.

use std::sync::{Arc, Mutex, Weak};

use super::{CommandContext, ViewContext};
use crate::{game::Error, ide::model::Model, project::Progress};

pub struct DerivedJob<K> {
    /// The key for which its job was last started.
    key: Option<K>,
    job: Option<u64>,
    /// Locked while the job works. A cancelled job takes a while to stop, and rapid edits must not
    /// pile up such jobs.
    lock: Arc<Mutex<()>>,
}

impl<K> Default for DerivedJob<K> {
    fn default() -> Self {
        Self { key: None, job: None, lock: Arc::default() }
    }
}

impl<K> DerivedJob<K> {
    pub fn is_running(&self, cx: ViewContext<'_>) -> bool {
        cx.jobs.iter().any(|job| Some(job.id) == self.job)
    }

    pub fn is_running_in(&self, cx: &CommandContext<'_>) -> bool {
        cx.running_jobs().iter().any(|job| Some(job.id) == self.job)
    }

    /// Makes the job start again, although its inputs have not changed.
    pub fn redo(&mut self) {
        self.key = None;
    }
}

/// Identifies one version of a document, without keeping it in memory.
pub struct Version<T>(Weak<T>);

impl<T> Version<T> {
    pub fn of(document: &Arc<T>) -> Self {
        Self(Arc::downgrade(document))
    }
}

impl<T> PartialEq for Version<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl CommandContext<'_> {
    /// Keeps a derived value up to date. If `key` differs from the last one, cancels the running
    /// job and starts the work that `prepare` gives. With no key, nothing is started.
    pub fn keep_derived<K: PartialEq, T: Send + 'static, W>(
        &mut self,
        derived_job: fn(&mut Model) -> &mut DerivedJob<K>,
        key: Option<K>,
        prepare: impl FnOnce(&Model) -> Option<(String, W)>,
        then: impl FnOnce(&mut Model, T) + Send + 'static,
    ) where
        W: FnOnce(&Progress) -> T + Send + 'static,
    {
        let model = &mut *self.model;
        if derived_job(model).key == key {
            return;
        }
        let work = key.as_ref().and_then(|_| prepare(model));
        let DerivedJob { key: begun, job, lock } = derived_job(model);
        *begun = key;
        if let Some(stale) = job.take() {
            self.jobs.cancel(stale);
        }
        let (Some((name, work)), lock) = (work, lock.clone()) else { return };
        let work_alone = move |progress: &Progress| {
            let _guard = lock.lock();
            if progress.is_cancelled() {
                Err(Error::new("it was cancelled"))
            } else {
                Ok(work(progress))
            }
        };
        let job = self.in_background(name, work_alone, |cx, result| {
            then(cx.model, result);
            Ok(())
        });
        derived_job(self.model).job = Some(job);
    }
}
