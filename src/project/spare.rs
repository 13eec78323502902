//! Keeps the copying of long traces off the UI thread.

use std::{path::Path, sync::Arc};

use super::{Project, annotate::discard};
use crate::trace::Trace;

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

impl Project {
    pub fn keep_spare(&mut self, original: Arc<Trace>, copy: Trace) {
        self.spare.0.replace((original, copy)).into_iter().for_each(discard);
    }

    pub fn has_spare(&self, path: &Path) -> bool {
        self.trace(path)
            .zip(self.spare.0.as_ref())
            .is_some_and(|(trace, (of, _))| Arc::ptr_eq(of, &trace.content))
    }
}
