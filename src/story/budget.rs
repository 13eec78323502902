use std::sync::atomic::{AtomicBool, Ordering};

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    GaveUp,
    Cancelled,
}

/// Limits a search, and lets it be cancelled. A step is about the work of making one state, so the
/// budget bounds both time and memory.
#[derive(Debug)]
pub struct Budget<'a> {
    left: u64,
    cancel: [&'a AtomicBool; 2],
}

impl<'a> Budget<'a> {
    /// Enough for some seconds of search.
    pub const DEFAULT_STEPS: u64 = 30_000_000;

    pub fn new(steps: u64, cancel: &'a AtomicBool) -> Self {
        Self { left: steps, cancel: [cancel; 2] }
    }

    /// The same budget, cancelled by `flag` as well.
    #[must_use]
    pub fn or_until(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: [self.cancel[0], flag], ..self }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        if self.cancel.iter().any(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Halt::Cancelled);
        }
        let left = self.left.checked_sub(steps as u64);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or(Halt::GaveUp)
    }

    /// Runs `work` with at most `most` of the remaining steps. Returns `None` if they were not
    /// enough.
    pub fn with_limit<T>(
        &mut self,
        most: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let kept = self.left.saturating_sub(most);
        self.left -= kept;
        let result = work(self);
        self.left += kept;
        match result {
            Err(Halt::GaveUp) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn left(&self) -> u64 {
        self.left
    }
}
