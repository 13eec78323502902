//! How much of a test's gain does not carry over to the rows that are left out.
//!
//! A gain is doubted where it lies in one part of one trace, or where the test does no more than tell one trace from
//! the others. What recurs within a trace, and tells its own moments apart, needs no second trace.

/// Traces are left out one at a time, or in this many turns where there are more.
pub(super) const TURNS: usize = 5;
/// The parts that a trace's time is cut into.
const PARTS: usize = 4;
/// A gain elsewhere bears out one this many times as large.
const BORNE_OUT: f64 = 2.0;

/// Where a row lies: the turn in which its trace is left out, and the part of that trace.
#[derive(Clone, Copy, Debug)]
pub(in crate::learn) struct Fold {
    pub turn: u8,
    part: u8,
}

impl Fold {
    pub fn of(trace: usize, entry: usize, entries: usize) -> Self {
        Self { turn: (trace % TURNS) as u8, part: (entry * PARTS / entries) as u8 }
    }
}

/// What a change gains in each fold.
#[derive(Default)]
pub(in crate::learn) struct Gains {
    gains: [[f64; PARTS]; TURNS],
    /// For each turn, what a rule got right before the change and after it.
    right: [[f64; 2]; TURNS],
}

impl Gains {
    pub fn add(&mut self, fold: Fold, gain: f64) {
        self.gains[usize::from(fold.turn)][usize::from(fold.part)] += gain;
    }

    /// Notes what a row is worth to a rule before it is narrowed.
    pub(super) fn add_before(&mut self, fold: Fold, value: f64) {
        self.add(fold, -value);
        self.right[usize::from(fold.turn)][0] += value.max(0.0);
    }

    pub(super) fn add_after(&mut self, fold: Fold, value: f64) {
        self.add(fold, value);
        self.right[usize::from(fold.turn)][1] += value.max(0.0);
    }

    /// The gain that the other folds do not bear out.
    pub fn unconfirmed(&self) -> f64 {
        let by_turn = self.gains.map(|parts| parts.iter().sum::<f64>());
        let best =
            (0..TURNS).max_by(|a, b| by_turn[*a].total_cmp(&by_turn[*b])).unwrap_or_default();
        let [before, after] = self.right[best];
        let kept = if before > 0.0 { (after / before).min(1.0) } else { 0.0 };
        ((1.0 - kept) * lone_gain(&by_turn)).max(self.in_one_part())
    }

    /// The gain that lies in one part of one trace.
    pub fn in_one_part(&self) -> f64 {
        lone_gain(self.gains.as_flattened())
    }
}

/// How far the greatest of these gains exceeds what the others bear out.
fn lone_gain(gains: &[f64]) -> f64 {
    let (all, most) = (gains.iter().sum::<f64>(), gains.iter().copied().fold(0.0, f64::max));
    (most.min(all) - BORNE_OUT * (all - most).max(0.0)).max(0.0)
}
