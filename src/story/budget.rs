use std::sync::atomic::{AtomicBool, Ordering};

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    GaveUp,
    Cancelled,
}

/// How many simple operations, such as testing a fact, count as one step.
const OPERATIONS_PER_STEP: usize = 64;
/// The same in a long search, whose limit is mostly there to bound its memory.
const OPERATIONS_PER_LONG_STEP: usize = 384;

/// Limits a search, and lets it be cancelled. Both work and stored states cost steps, so the budget
/// bounds both time and memory.
#[derive(Debug)]
pub struct Budget<'a> {
    left: u64,
    /// Operations that do not yet add up to a step.
    operations: usize,
    is_long: bool,
    cancel: [&'a AtomicBool; 2],
}

impl<'a> Budget<'a> {
    /// Enough for ten seconds of classical search or more, and two of the search for reasons.
    pub const DEFAULT_STEPS: u64 = 30_000_000;

    pub fn new(steps: u64, cancel: &'a AtomicBool) -> Self {
        Self { left: steps, operations: 0, is_long: false, cancel: [cancel; 2] }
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

    /// Spends fractions of a step, for simple operations.
    pub fn work(&mut self, operations: usize) -> Result<(), Halt> {
        let rate = if self.is_long { OPERATIONS_PER_LONG_STEP } else { OPERATIONS_PER_STEP };
        self.operations += operations;
        if self.operations < rate {
            return Ok(());
        }
        let steps = self.operations / rate;
        self.operations %= rate;
        self.spend(steps)
    }

    /// Runs a search that has turned out to be long, in which a step pays for more operations.
    pub fn for_long_search<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let was_long = std::mem::replace(&mut self.is_long, true);
        let result = search(self);
        self.is_long = was_long;
        result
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
