//! The states of ticks that were refused. A game that goes on to a later tick has sent their
//! changes, and will not send them again.

use crate::game::{Error, RawState, State, StateReader, json};

/// Empty while the last tick was accepted.
#[derive(Clone, Debug, Default)]
pub(super) struct RefusedStates {
    ahead: Option<StateReader>,
    /// The time of the first tick that was refused. A tick that is no later is a resend, and
    /// replaces it.
    since: Option<f64>,
}

impl RefusedStates {
    /// Reads a tick's state, which `states` then has as its last.
    pub fn read(
        &self,
        states: &mut StateReader,
        time: f64,
        state: RawState<'_>,
    ) -> Result<State, Error> {
        match self
            .ahead
            .clone()
            .filter(|_| state.is_changes() && self.since.is_none_or(|since| time > since))
        {
            Some(mut ahead) => Ok(states.follow(ahead.read_at(Some(time), state)?)),
            None => states.read(state),
        }
    }

    /// `accepted` is the state of the last tick that was not refused.
    pub fn note_refused(&mut self, line: &str, accepted: Option<&State>) {
        if line.contains("\"state\"") {
            let start = || StateReader::resume(accepted.cloned().unwrap_or_default(), Vec::new());
            let time = self.ahead.get_or_insert_with(start).skip_line(&json::finite(line));
            self.since = self.since.or(time);
        }
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
