use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use crate::game::{Error, Name, State, StateReader};

/// What a run of ticks has shown so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(super) struct Level {
    states: StateReader,
    /// Every id that some state has had.
    known: HashSet<Name>,
    time: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    time: Option<f64>,
    state: State,
    vanished: BTreeSet<Name>,
}

impl Level {
    pub fn time(&self) -> Option<f64> {
        self.time
    }

    pub fn state(&self) -> &State {
        self.states.last()
    }

    pub fn has_had(&self, id: &Name) -> bool {
        self.known.contains(id)
    }

    /// Moves on to the state that `read` gives, unless `check` refuses it.
    pub fn advance(
        &mut self,
        time: f64,
        read: impl FnOnce(&mut StateReader) -> Result<State, Error>,
        check: impl FnOnce(&Self, &State) -> Result<(), Error>,
    ) -> Result<State, Error> {
        let before = self.state().clone();
        let state = read(&mut self.states).map_err(|error| error.at("\"state\""))?;
        if let Err(error) = check(self, &state) {
            let vanished = self.known.iter().filter(|id| before.entity(id).is_none()).cloned().collect();
            self.states = StateReader::resume(before, vanished);
            return Err(error);
        }
        if !state.shares_cast_with(&before) {
            self.known.extend(state.of_kind(None).map(|entity| entity.id.clone()));
        }
        self.time = Some(time);
        Ok(state)
    }
}

impl From<Level> for Stored {
    fn from(level: Level) -> Self {
        Self { time: level.time, state: level.state().clone(), vanished: level.states.vanished() }
    }
}

impl From<Stored> for Level {
    fn from(Stored { time, state, vanished }: Stored) -> Self {
        let known = state.of_kind(None).map(|entity| &entity.id).chain(&vanished).cloned().collect();
        Self { states: StateReader::resume(state, vanished), known, time }
    }
}
