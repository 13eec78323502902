//! The part of a run that is stored at the start of a correction or a pin.

use super::history::{GameFrame, RunHistory};
use crate::{
    game::Error,
    trace::{Entry, ShownAction},
};

/// Plays the end of a run again, as the entries of a trace.
pub struct LeadUp {
    pub frame: GameFrame,
    /// The first step that is wanted.
    first: usize,
    has_begun: bool,
}

impl LeadUp {
    pub fn new(history: &RunHistory, first: usize) -> Self {
        Self { frame: history.before(first).clone(), first, has_begun: false }
    }

    /// The entries of one more step. In the very first, what was under way is given again, so that
    /// nobody seems idle.
    pub fn next(&mut self, history: &RunHistory) -> Result<Vec<Entry>, Error> {
        let mut entries = history.replay(&mut self.frame)?.entries;
        if self.frame.step <= self.first {
            entries.clear();
        }
        if !self.has_begun && !entries.is_empty() {
            let is_older = |shown: &&ShownAction| {
                entries.iter().flat_map(|it| &it.actions).all(|new| new.id != shown.id)
            };
            let carried: Vec<ShownAction> =
                self.frame.controller.under_way().filter(is_older).cloned().collect();
            entries[0].actions.splice(..0, carried);
            entries[0].tick.ended.clear();
            self.has_begun = true;
        }
        Ok(entries)
    }
}
