//! Something that is worked out in a job, and again whenever what it depends on changes.

use std::sync::{Arc, Mutex, Weak};

use super::{CommandContext, Desk};
use crate::{game::Error, ide::model::Model, project::Progress};

pub struct Chore<K> {
    /// What it was last begun for.
    key: Option<K>,
    job: Option<u64>,
    /// Held while it works. A cancelled job takes a while to notice, and a run of edits must not pile them up.
    turn: Arc<Mutex<()>>,
}

impl<K> Default for Chore<K> {
    fn default() -> Self {
        Self { key: None, job: None, turn: Arc::default() }
    }
}

impl<K> Chore<K> {
    pub fn is_running(&self, desk: Desk<'_>) -> bool {
        desk.jobs.iter().any(|job| Some(job.id) == self.job)
    }

    pub fn is_running_in(&self, app: &CommandContext<'_>) -> bool {
        app.running_jobs().iter().any(|job| Some(job.id) == self.job)
    }

    /// It is begun again, though nothing has changed.
    pub fn redo(&mut self) {
        self.key = None;
    }
}

/// One version of a document, told from the others without being kept alive.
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
    /// Unless the chore was begun for this key already, cancels its job and, if there is a key, starts the named work
    /// that `prepare` gives.
    pub fn keep_up<K: PartialEq, T: Send + 'static, W>(
        &mut self,
        chore: fn(&mut Model) -> &mut Chore<K>,
        key: Option<K>,
        prepare: impl FnOnce(&Model) -> Option<(String, W)>,
        then: impl FnOnce(&mut Model, T) + Send + 'static,
    ) where
        W: FnOnce(&Progress) -> T + Send + 'static,
    {
        let model = &mut *self.model;
        if chore(model).key == key {
            return;
        }
        let work = key.as_ref().and_then(|_| prepare(model));
        let Chore { key: begun, job, turn } = chore(model);
        *begun = key;
        if let Some(stale) = job.take() {
            self.jobs.cancel(stale);
        }
        let (Some((name, work)), turn) = (work, turn.clone()) else { return };
        let in_turn = move |progress: &Progress| {
            let _turn = turn.lock();
            if progress.is_cancelled() {
                Err(Error::new("it was cancelled"))
            } else {
                Ok(work(progress))
            }
        };
        let job = self.in_background(name, in_turn, |app, result| {
            then(app.model, result);
            Ok(())
        });
        chore(self.model).job = Some(job);
    }
}
