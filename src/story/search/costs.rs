//! The acts' costs as whole numbers, so that sums do not depend on their order.

use crate::story::{ActId, Task};

pub type Cost = u64;

/// What the dearest act costs. Every act costs 1 more, so that of two equally cheap plans the
/// shorter wins.
const DEAREST: Cost = 1 << 40;
/// The distance that the dearest act adds in an estimate, whose queue needs small numbers.
const LONGEST: Cost = 8;

/// Empty if all acts cost the same, which then counts as 1.
#[derive(Clone, Debug)]
pub struct Costs(Vec<Cost>);

impl Costs {
    pub fn new(task: &Task, acts: &[ActId]) -> Self {
        let amounts = || acts.iter().map(|act| task.act(*act).cost);
        let dearest = amounts().fold(0.0, f64::max);
        if amounts().all(|amount| amount == dearest) {
            return Self(Vec::new());
        }
        // A power of two keeps whole amounts exact.
        let scale = (DEAREST as f64 / dearest).log2().floor().exp2();
        Self(task.acts.iter().map(|act| ((act.cost * scale) as Cost).min(DEAREST) + 1).collect())
    }

    pub fn differ(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn of(&self, act: ActId) -> Cost {
        self.0.get(act as usize).copied().unwrap_or(1)
    }

    pub fn total(&self, acts: &[ActId]) -> Cost {
        acts.iter().map(|act| self.of(*act)).sum()
    }

    /// A rough cost, from 1 up.
    pub fn length(&self, act: ActId) -> u32 {
        1 + (self.of(act) * LONGEST / DEAREST) as u32
    }
}
