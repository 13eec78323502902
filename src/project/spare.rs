//! Keeps the copying of long traces off the UI thread.

use std::{mem, path::Path, sync::Arc};

use super::{Project, annotate::discard};
use crate::trace::{Revision, Trace};

/// A long trace and a copy of it that was made in the background. The saver and other jobs share
/// the trace while they read it, so an edit would have to copy it during a frame. It takes this
/// copy instead.
#[derive(Default)]
pub struct SpareTrace(Option<(Arc<Trace>, Trace)>);

impl SpareTrace {
    pub(super) fn unshare<'a>(&mut self, trace: &'a mut Arc<Trace>) -> &'a mut Trace {
        if let Some((original, copy)) = self.0.take_if(|(original, _)| Arc::ptr_eq(original, trace))
        {
            *trace = Arc::new(copy);
            discard(original);
        }
        Arc::make_mut(trace)
    }
}

/// A trim of a long trace, or its undoing, that has been made already to a copy. Making it during a
/// frame would move every entry.
pub struct PreparedTrim {
    of: Arc<Trace>,
    /// As [`Revision::trim`] gives it.
    trim: ([f64; 2], bool),
    result: Arc<Trace>,
    inverse: Revision,
}

impl PreparedTrim {
    /// Does the work, on any thread. `None` for a revision that is no trim.
    pub fn new(of: &Arc<Trace>, revision: &Revision) -> Option<Self> {
        let trim = revision.trim()?;
        let (mut result, mut inverse) = (Trace::clone(of), revision.clone());
        inverse.swap_with(&mut result);
        Some(Self { of: of.clone(), trim, result: result.into(), inverse })
    }

    /// Makes the revision if it is this one, and then stands for its inverse.
    pub(super) fn swap_with(&mut self, trace: &mut Arc<Trace>, revision: &mut Revision) -> bool {
        if !Arc::ptr_eq(&self.of, trace) || revision.trim() != Some(self.trim) {
            return false;
        }
        mem::swap(&mut self.of, &mut self.result);
        mem::swap(&mut self.inverse, revision);
        (*trace, self.trim.1) = (self.of.clone(), !self.trim.1);
        true
    }
}

impl Project {
    pub fn keep_prepared(&mut self, trim: Option<PreparedTrim>) {
        mem::replace(&mut self.prepared, trim).into_iter().for_each(discard);
    }

    pub fn keep_spare(&mut self, original: Arc<Trace>, copy: Trace) {
        self.spare.0.replace((original, copy)).into_iter().for_each(discard);
    }

    pub fn has_spare(&self, path: &Path) -> bool {
        self.trace(path)
            .zip(self.spare.0.as_ref())
            .is_some_and(|(trace, (of, _))| Arc::ptr_eq(of, &trace.content))
    }
}
