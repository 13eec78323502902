//! Cross-validation: how much of a test's gain is not confirmed by held-out rows.
//!
//! A gain is discounted if it lies in one part of one trace, or if the test only separates one
//! trace from the others. A pattern that recurs within a trace, and separates that trace's own
//! rows, needs no second trace.

/// Traces are held out one at a time, or in this many groups if there are more.
pub(super) const TRACE_GROUPS: usize = 5;
/// The parts that a trace's time is cut into.
const PARTS: usize = 4;
/// A gain in the other folds confirms one this many times as large.
const CONFIRMATION_FACTOR: f64 = 2.0;

/// A row's fold: the group that its trace is held out with, and the part of that trace.
#[derive(Clone, Copy, Debug)]
pub(in crate::learn) struct Fold {
    pub trace_group: u8,
    part: u8,
}

impl Fold {
    pub fn of(trace: usize, entry: usize, entries: usize) -> Self {
        Self { trace_group: (trace % TRACE_GROUPS) as u8, part: (entry * PARTS / entries) as u8 }
    }
}

/// What a change gains in each fold.
#[derive(Default)]
pub(in crate::learn) struct FoldGains {
    gains: [[f64; PARTS]; TRACE_GROUPS],
    /// For each group of traces, what a rule got right before the change and after it.
    right: [[f64; 2]; TRACE_GROUPS],
}

impl FoldGains {
    pub fn add(&mut self, fold: Fold, gain: f64) {
        self.gains[usize::from(fold.trace_group)][usize::from(fold.part)] += gain;
    }

    /// Notes what a row is worth to a rule before it is narrowed.
    pub(super) fn add_before(&mut self, fold: Fold, value: f64) {
        self.add(fold, -value);
        self.right[usize::from(fold.trace_group)][0] += value.max(0.0);
    }

    pub(super) fn add_after(&mut self, fold: Fold, value: f64) {
        self.add(fold, value);
        self.right[usize::from(fold.trace_group)][1] += value.max(0.0);
    }

    /// The gain that the other folds do not confirm.
    pub fn unconfirmed(&self) -> f64 {
        let by_trace_group = self.gains.map(|parts| parts.iter().sum::<f64>());
        let best = (0..TRACE_GROUPS)
            .max_by(|a, b| by_trace_group[*a].total_cmp(&by_trace_group[*b]))
            .unwrap_or_default();
        let [before, after] = self.right[best];
        let kept = if before > 0.0 { (after / before).min(1.0) } else { 0.0 };
        ((1.0 - kept) * lone_gain(&by_trace_group)).max(self.in_one_part())
    }

    /// The gain that lies in one part of one trace.
    pub fn in_one_part(&self) -> f64 {
        lone_gain(self.gains.as_flattened())
    }
}

/// How far the greatest of these gains exceeds what the others confirm.
fn lone_gain(gains: &[f64]) -> f64 {
    let (all, most) = (gains.iter().sum::<f64>(), gains.iter().copied().fold(0.0, f64::max));
    (most.min(all) - CONFIRMATION_FACTOR * (all - most).max(0.0)).max(0.0)
}
