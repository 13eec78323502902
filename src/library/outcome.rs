use serde::{Deserialize, Serialize};

use super::{Id, Library, Situation};

/// How a behavior fared when it was started in one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Outcome {
    pub behavior: Id,
    pub situation: Situation,
    pub runs: u32,
    /// The sum over the runs: 1 for a success, 0 for a failure, and a half where neither came.
    pub score: f64,
}

impl Library {
    /// Adds to the record of outcomes.
    pub fn remember(&mut self, outcome: Outcome) {
        let same = |known: &&mut Outcome| {
            known.behavior == outcome.behavior && known.situation == outcome.situation
        };
        match self.outcomes.iter_mut().find(same) {
            Some(known) => {
                (known.runs, known.score) =
                    (known.runs.saturating_add(outcome.runs), known.score + outcome.score)
            }
            None => self.outcomes.push(outcome),
        }
    }
}
